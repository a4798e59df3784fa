//! Pairs labels with facts, one to one.

use std::hash::Hash;

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};
use rustc_hash::FxHashMap;

/// The pairs found so far, by position in the two lists.
pub(super) struct Matching {
    pub fact_of: Vec<Option<usize>>,
    pub label_of: Vec<Option<usize>>,
}

impl Matching {
    pub fn new(labels: usize, facts: usize) -> Self {
        Self { fact_of: vec![None; labels], label_of: vec![None; facts] }
    }

    /// Pairs as many of the unpaired labels and facts as possible, and among such assignments takes
    /// one with the most `fit`. Only those with equal keys are tried; a `fit` of `None` forbids
    /// a pair. Ties go by position, so sort both lists first.
    pub fn extend<K: Hash + Eq>(
        &mut self,
        label_key: impl Fn(usize) -> Option<K>,
        fact_key: impl Fn(usize) -> Option<K>,
        fit: impl Fn(usize, usize) -> Option<u32>,
    ) {
        let mut buckets: FxHashMap<K, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        for label in unpaired(&self.fact_of) {
            if let Some(key) = label_key(label) {
                buckets.entry(key).or_default().0.push(label);
            }
        }
        for fact in unpaired(&self.label_of) {
            if let Some(bucket) = fact_key(fact).and_then(|key| buckets.get_mut(&key)) {
                bucket.1.push(fact);
            }
        }
        for (labels, facts) in buckets.values() {
            let pairs = if labels.len() <= facts.len() {
                best_pairs(labels, facts, &fit)
            } else {
                let flipped = best_pairs(facts, labels, |fact, label| fit(label, fact));
                flipped.into_iter().map(|(fact, label)| (label, fact)).collect()
            };
            for (label, fact) in pairs {
                self.fact_of[label] = Some(fact);
                self.label_of[fact] = Some(label);
            }
        }
    }
}

fn unpaired(partners: &[Option<usize>]) -> impl Iterator<Item = usize> {
    (0..partners.len()).filter(|&index| partners[index].is_none())
}

/// There must be no more rows than columns.
fn best_pairs(
    rows: &[usize],
    columns: &[usize],
    fit: impl Fn(usize, usize) -> Option<u32>,
) -> Vec<(usize, usize)> {
    // One more pair outweighs any gain in fit.
    const PAIR: i64 = 1 << 40;
    if rows.is_empty() {
        return Vec::new();
    }
    let weights = Matrix::from_fn(rows.len(), columns.len(), |(row, column)| {
        fit(rows[row], columns[column]).map_or(0, |fit| PAIR + i64::from(fit))
    });
    let (_, chosen) = kuhn_munkres(&weights);
    let pairs = chosen.into_iter().enumerate().filter(|&cell| weights[cell] > 0);
    pairs.map(|(row, column)| (rows[row], columns[column])).collect()
}

/// A fit in which each criterion outweighs all later ones.
pub(super) fn ranked<const N: usize>(criteria: [bool; N]) -> u32 {
    criteria.into_iter().fold(0, |fit, holds| fit * 16 + u32::from(holds))
}
