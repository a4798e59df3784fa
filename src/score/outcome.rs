//! What a scorer hands back: counts, missed labels and wrong facts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Counts;

/// The pattern of the wrong facts that no other pattern can be charged with.
pub const UNLABELLED: &str = "(unlabelled)";

/// The count of every wrong fact, which each scorer has and `--max-fp` bounds.
pub const WRONG_FACTS: &str = "wrongFacts";

/// The aspects of a label that was not found at all, which hide what else it would miss.
pub const WHOLE_ASPECTS: [&str; 3] = ["route", "call", "symbol"];

#[derive(Debug, Default, PartialEq)]
pub struct Score {
    pub totals: Counts,
    pub patterns: BTreeMap<SmolStr, Counts>,
    /// Further splits that take no floor, as in `groups["version"]["vue3"]`.
    pub groups: BTreeMap<&'static str, BTreeMap<SmolStr, Counts>>,
    pub misses: Vec<Miss>,
    pub extras: Vec<Extra>,
    /// The facts that count as neither right nor wrong, by the reason for that.
    pub unscored: BTreeMap<SmolStr, Unscored>,
    /// Reasons to fail whatever the floors say.
    pub failures: Vec<String>,
    /// The labels list only some of what is there, so the metrics of wrong facts have no value.
    pub partial: bool,
}

impl Score {
    /// Adds one to a counter, in the totals and under a pattern.
    pub fn count(&mut self, pattern: &str, counter: &'static str) {
        self.totals.add(counter);
        self.patterns.entry(pattern.into()).or_default().add(counter);
    }

    pub fn count_if(&mut self, holds: bool, pattern: &str, counter: &'static str) {
        if holds {
            self.count(pattern, counter);
        }
    }

    pub fn add_extra(&mut self, extra: Extra) {
        self.count(&extra.pattern, WRONG_FACTS);
        self.extras.push(extra);
    }

    /// `reason` reads after a number, as in "3 out of scope". The first such fact is the example.
    pub fn leave_unscored(&mut self, reason: &'static str, fact: impl FnOnce() -> Sighting) {
        let unscored = self.unscored.entry(SmolStr::new_static(reason));
        unscored.or_insert_with(|| Unscored { count: 0, example: fact() }).count += 1;
    }

    pub fn group(&mut self, split: &'static str, name: &str) -> &mut Counts {
        self.groups.entry(split).or_default().entry(name.into()).or_default()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unscored {
    pub count: u64,
    pub example: Sighting,
}

/// A label or a fact in words, with its place in the scanned tree.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Sighting {
    pub file: Option<SmolStr>,
    pub line: Option<u32>,
    pub text: String,
}

/// A label that the facts do not satisfy.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Miss {
    #[serde(flatten)]
    pub expected: Sighting,
    pub id: SmolStr,
    pub pattern: SmolStr,
    /// What is missing or differs, such as `route` or `handler`.
    pub aspect: SmolStr,
    /// The most similar thing that was reported.
    pub nearest: Option<Sighting>,
    /// The fact gives the aspect another value, which is worse than none.
    #[serde(default)]
    pub contradicted: bool,
    /// The record holds it, or its label says that it is missed.
    #[serde(default)]
    pub known: bool,
    /// Its label says that it is missed, so the record need not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub todo: bool,
}

/// A fact that should not have been reported.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Extra {
    #[serde(flatten)]
    pub reported: Sighting,
    /// The label that forbids the fact, if one does.
    pub id: Option<SmolStr>,
    pub pattern: SmolStr,
    /// Why it is wrong, such as `unlabelled` or `repeated`.
    pub reason: SmolStr,
    /// The most similar label.
    pub nearest: Option<Sighting>,
    /// The record holds it.
    #[serde(default)]
    pub known: bool,
}
