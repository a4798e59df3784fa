//! Holds a score against the floors of its suite.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bound, Kind, Scope, Spec};
use crate::{
    facts::List,
    score::{Counts, Metric, Score, UNLABELLED},
};

/// A score, and the lists that the extractor left out.
pub struct Measured {
    pub score: Score,
    pub unsupported: Vec<List>,
}

/// One floor, held against one value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// `total`, or a pattern.
    pub scope: String,
    /// Null for the totals.
    pub pattern: Option<String>,
    pub metric: String,
    pub kind: Kind,
    pub floor: f64,
    /// Null for 0/0, and for a list that the extractor does not support.
    pub value: Option<f64>,
    pub ok: bool,
}

impl Measured {
    fn supports(&self, metric: &Metric) -> bool {
        let is_unknown = self.score.partial && metric.judges_facts();
        !is_unknown && !self.unsupported.contains(&metric.needs)
    }

    pub fn value(&self, metric: &Metric, counts: &Counts) -> Option<f64> {
        metric.value(counts).filter(|_| self.supports(metric))
    }

    pub fn checks(&self, spec: &Spec) -> Vec<Check> {
        let checks = spec.bounds.iter().flat_map(|bound| {
            self.bounded_by(spec, bound).into_iter().map(move |(scope, counts)| {
                let value = self.value(bound.metric, &counts);
                Check {
                    scope: scope.to_string(),
                    pattern: (scope != Scope::Total).then(|| scope.to_string()),
                    metric: bound.metric.name.to_owned(),
                    kind: bound.kind,
                    floor: bound.floor,
                    value,
                    ok: value.is_some_and(|value| bound.kind.allows(bound.floor, value)),
                }
            })
        });
        checks.collect()
    }

    /// The scopes that a bound holds in, with their counts.
    pub(super) fn bounded_by(&self, spec: &Spec, bound: &Bound) -> Vec<(Scope, Counts)> {
        let patterns = &self.score.patterns;
        match &bound.scope {
            Scope::Total => vec![(Scope::Total, self.score.totals.clone())],
            Scope::Pattern(name) => {
                let counts = patterns.get(name).cloned().unwrap_or_default();
                // To have no unlabelled fact is the best case, and no missing value.
                let is_void = name == UNLABELLED && !bound.metric.applies_to(&counts);
                if is_void { Vec::new() } else { vec![(bound.scope.clone(), counts)] }
            }
            Scope::Every => patterns
                .iter()
                .filter(|(_, counts)| bound.metric.applies_to(counts))
                .filter(|(name, _)| *name != UNLABELLED || !bound.asks_for_a_least_count())
                .map(|(name, counts)| (Scope::Pattern(name.clone()), counts.clone()))
                .filter(|(scope, _)| {
                    spec.bound_for(scope, bound).is_some_and(|it| it.scope == Scope::Every)
                })
                .collect(),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, metric, kind, floor, .. } = self;
        let relation = match (self.ok, kind) {
            (true, _) => "within",
            (false, Kind::Min) => "below",
            (false, Kind::Max) => "above",
        };
        match self.value {
            Some(value) => {
                let value = kind.rounded(value);
                write!(f, "{scope}: {metric} is {value}, {relation} the {kind} of {floor}")
            }
            None => write!(f, "{scope}: {metric} is n/a, which fails the {kind} of {floor}"),
        }
    }
}
