//! What a metric is, and the counts that it is worked out from.

use std::collections::BTreeMap;

use super::WRONG_FACTS;
use crate::facts::List;

pub struct Metric {
    pub name: &'static str,
    /// Without this list of the facts, the metric has no value.
    pub needs: List,
    pub formula: Formula,
}

/// Its fields name counters in [`Counts`], which need not be metrics themselves.
#[derive(Clone, Copy)]
pub enum Formula {
    /// The counter of the metric's own name.
    Count,
    /// `labels` counts the labels that the ratio has to say something about.
    Ratio { part: &'static str, whole: &'static str, labels: &'static str },
}

impl Metric {
    pub const fn count(name: &'static str, needs: List) -> Self {
        Self { name, needs, formula: Formula::Count }
    }

    /// A share of labels.
    pub const fn recall(
        name: &'static str,
        needs: List,
        part: &'static str,
        whole: &'static str,
    ) -> Self {
        Self::precision(name, needs, part, whole, whole)
    }

    /// A share of facts. `labels` counts the labels that call for such facts.
    pub const fn precision(
        name: &'static str,
        needs: List,
        part: &'static str,
        whole: &'static str,
        labels: &'static str,
    ) -> Self {
        Self { name, needs, formula: Formula::Ratio { part, whole, labels } }
    }

    pub fn is_ratio(&self) -> bool {
        matches!(self.formula, Formula::Ratio { .. })
    }

    /// Whether it tells right facts from wrong ones, which takes labels that leave nothing out.
    pub fn judges_facts(&self) -> bool {
        const COUNTS: [&str; 7] = [
            "reported",
            "correct",
            "negatives",
            "falsePositives",
            "unlabelled",
            "wrongPairs",
            WRONG_FACTS,
        ];
        match self.formula {
            Formula::Count => COUNTS.contains(&self.name),
            Formula::Ratio { whole, labels, .. } => whole != labels,
        }
    }

    /// `None` for 0/0.
    pub fn value(&self, counts: &Counts) -> Option<f64> {
        match self.formula {
            Formula::Count => Some(counts.get(self.name) as f64),
            Formula::Ratio { part, whole, .. } => {
                (counts.get(whole) > 0).then(|| counts.get(part) as f64 / counts.get(whole) as f64)
            }
        }
    }

    /// False for a ratio with neither labels nor facts behind it.
    pub fn applies_to(&self, counts: &Counts) -> bool {
        match self.formula {
            Formula::Count => true,
            Formula::Ratio { whole, labels, .. } => counts.get(whole) + counts.get(labels) > 0,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Counts(BTreeMap<&'static str, u64>);

impl Counts {
    pub fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for (counter, count) in parts.flat_map(Self::iter) {
            *sum.0.entry(counter).or_default() += count;
        }
        sum
    }

    pub fn add(&mut self, counter: &'static str) {
        *self.0.entry(counter).or_default() += 1;
    }

    pub fn get(&self, counter: &str) -> u64 {
        self.0.get(counter).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(&counter, &count)| (counter, count))
    }
}

#[cfg(test)]
mod tests {
    use super::{Counts, List, Metric};

    #[test]
    fn counts_add_up() {
        let mut counts = Counts::default();
        ["a", "a", "a", "b"].into_iter().for_each(|counter| counts.add(counter));
        let sum = Counts::sum([&counts, &counts].into_iter());
        assert_eq!(Vec::from_iter(sum.iter()), [("a", 6), ("b", 2)]);
    }

    #[test]
    fn a_ratio_has_a_value_with_facts_and_applies_with_labels_too() {
        let ratio = Metric::precision("precision", List::Routes, "right", "fact", "label");
        let count = Metric::count("fact", List::Routes);
        for (counters, value, applies, facts) in [
            ("", None, false, 0.0),
            ("label", None, true, 0.0),
            ("fact", Some(0.0), true, 1.0),
            ("right fact fact label label", Some(0.5), true, 2.0),
        ] {
            let mut counts = Counts::default();
            counters.split_whitespace().for_each(|counter| counts.add(counter));
            assert_eq!((ratio.value(&counts), ratio.applies_to(&counts)), (value, applies));
            assert_eq!((count.value(&counts), count.applies_to(&counts)), (Some(facts), true));
        }
    }
}
