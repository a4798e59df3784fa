//! Pairs labels with facts, one to one.

use std::hash::Hash;

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// The best assignment takes cubic time, so beyond this many labels and as many facts of one key,
/// they are first split by their traits.
pub(super) const CROWD: usize = 100;

/// What a label and a fact may have in common, the most telling first. `None` agrees with nothing.
pub(super) type Traits<const N: usize> = [Option<SmolStr>; N];

/// The pairs found so far, by position in the two lists. Ties go by position, so sort both first.
pub(super) struct Matching {
    pub fact_of: Vec<Option<usize>>,
    pub label_of: Vec<Option<usize>>,
}

/// Labels and facts that compete for each other.
#[derive(Default)]
struct Bucket {
    labels: Vec<usize>,
    facts: Vec<usize>,
}

impl Matching {
    pub fn new(labels: usize, facts: usize) -> Self {
        Self { fact_of: vec![None; labels], label_of: vec![None; facts] }
    }

    /// Adds as many pairs as possible of a label and a fact that have equal keys and fit.
    pub fn extend<K: Hash + Eq>(
        &mut self,
        label_key: impl Fn(usize) -> Option<K>,
        fact_key: impl Fn(usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) {
        for bucket in self.unpaired().split(label_key, fact_key) {
            self.assign(&bucket, |label, fact| fits(label, fact).then_some(0));
        }
    }

    /// Adds as many pairs with equal keys as possible, such that they have the most in common.
    pub fn extend_by_likeness<K: Hash + Eq, const N: usize>(
        &mut self,
        label_key: impl Fn(usize) -> Option<K>,
        fact_key: impl Fn(usize) -> Option<K>,
        labels: &[Traits<N>],
        facts: &[Traits<N>],
    ) {
        for bucket in self.unpaired().split(label_key, fact_key) {
            self.pair_alike(bucket, 0, labels, facts);
        }
    }

    fn pair_alike<const N: usize>(
        &mut self,
        mut bucket: Bucket,
        first_trait: usize,
        labels: &[Traits<N>],
        facts: &[Traits<N>],
    ) {
        for index in first_trait..N {
            if bucket.labels.len().min(bucket.facts.len()) <= CROWD {
                return self.assign(&bucket, |it, fact| Some(likeness(&labels[it], &facts[fact])));
            }
            let parts =
                bucket.split(|it| labels[it][index].as_ref(), |it| facts[it][index].as_ref());
            for part in parts {
                self.pair_alike(part, index + 1, labels, facts);
            }
            bucket = self.unpaired_of(bucket);
        }
        for (label, fact) in bucket.labels.into_iter().zip(bucket.facts) {
            self.pair(label, fact);
        }
    }

    /// Takes the most pairs, and then the most `fit`. A `fit` of `None` forbids a pair.
    fn assign(&mut self, bucket: &Bucket, fit: impl Fn(usize, usize) -> Option<u32>) {
        let Bucket { labels, facts } = bucket;
        if labels.len() <= facts.len() {
            for (label, fact) in best_pairs(labels, facts, fit) {
                self.pair(label, fact);
            }
        } else {
            for (fact, label) in best_pairs(facts, labels, |fact, label| fit(label, fact)) {
                self.pair(label, fact);
            }
        }
    }

    fn pair(&mut self, label: usize, fact: usize) {
        self.fact_of[label] = Some(fact);
        self.label_of[fact] = Some(label);
    }

    fn unpaired(&self) -> Bucket {
        let (labels, facts) = (0..self.fact_of.len(), 0..self.label_of.len());
        self.unpaired_of(Bucket { labels: labels.collect(), facts: facts.collect() })
    }

    fn unpaired_of(&self, mut bucket: Bucket) -> Bucket {
        bucket.labels.retain(|&label| self.fact_of[label].is_none());
        bucket.facts.retain(|&fact| self.label_of[fact].is_none());
        bucket
    }
}

impl Bucket {
    /// A bucket for each key that a label has.
    fn split<K: Hash + Eq>(
        &self,
        label_key: impl Fn(usize) -> Option<K>,
        fact_key: impl Fn(usize) -> Option<K>,
    ) -> Vec<Self> {
        let mut parts: FxHashMap<K, Self> = FxHashMap::default();
        for &label in &self.labels {
            if let Some(key) = label_key(label) {
                parts.entry(key).or_default().labels.push(label);
            }
        }
        for &fact in &self.facts {
            if let Some(part) = fact_key(fact).and_then(|key| parts.get_mut(&key)) {
                part.facts.push(fact);
            }
        }
        parts.into_values().collect()
    }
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

/// Each shared trait outweighs all later ones.
fn likeness<const N: usize>(label: &Traits<N>, fact: &Traits<N>) -> u32 {
    let shared = label.iter().zip(fact).map(|(label, fact)| label.is_some() && label == fact);
    shared.fold(0, |likeness, is_shared| likeness * 16 + u32::from(is_shared))
}
