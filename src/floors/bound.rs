//! One floor: a bound on one metric in one scope.

use std::{fmt, ops::Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Spec;
use crate::score::Metric;

pub struct Bound {
    pub scope: Scope,
    pub metric: &'static Metric,
    pub kind: Kind,
    pub floor: f64,
    /// Where the number stands in the floors file.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Total,
    /// `"*"`: each pattern that has no such bound of its own.
    Every,
    Pattern(SmolStr),
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Min,
    Max,
}

impl Bound {
    /// Fails with the reason why the metric cannot take the number.
    pub fn new(
        scope: Scope,
        metric: &'static Metric,
        kind: Kind,
        floor: f64,
    ) -> Result<Self, String> {
        let name = metric.name;
        if metric.is_ratio() && !(0.0..=1.0).contains(&floor) {
            let cure = match floor {
                1.0..=100.0 => format!("; for {floor}% write {}", (floor * 1e4).round() / 1e6),
                _ => String::new(),
            };
            return Err(format!("{name} is a ratio from 0 to 1, not {floor}{cure}"));
        }
        if !metric.is_ratio() && (floor < 0.0 || floor.fract() != 0.0) {
            return Err(format!(
                "{name} is a count, so it takes a whole number from 0 up, not {floor}"
            ));
        }
        Ok(Self { scope, metric, kind, floor, span: 0..0 })
    }

    /// Such a bound speaks of labels or right facts, of which `(unlabelled)` has none.
    pub(super) fn asks_for_a_least_count(&self) -> bool {
        self.kind == Kind::Min && !self.metric.is_ratio()
    }

    pub(super) fn measures_as(&self, other: &Self) -> bool {
        self.metric.name == other.metric.name && self.kind == other.kind
    }
}

impl Kind {
    pub fn allows(self, floor: f64, value: f64) -> bool {
        match self {
            Self::Min => value >= floor,
            Self::Max => value <= floor,
        }
    }

    /// The strictest floor of four decimal places that allows the value.
    pub fn rounded(self, value: f64) -> f64 {
        // Flooring the product would turn 0.57 into 0.5699.
        let nearest = (value * 1e4).round();
        let step = match self {
            _ if self.allows(nearest / 1e4, value) => 0.0,
            Self::Min => -1.0,
            Self::Max => 1.0,
        };
        (nearest + step) / 1e4
    }
}

impl Scope {
    pub fn of_pattern(name: &str) -> Self {
        if name == "*" { Self::Every } else { Self::Pattern(name.into()) }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Total => "total",
            Self::Every => "*",
            Self::Pattern(name) => name,
        })
    }
}

impl Spec {
    /// The bound that holds in a scope for the metric and kind of `like`.
    pub(super) fn bound_for(&self, scope: &Scope, like: &Bound) -> Option<&Bound> {
        let at = |scope: &Scope| {
            self.bounds.iter().find(|it| it.scope == *scope && it.measures_as(like))
        };
        at(scope).or_else(|| at(&Scope::Every).filter(|_| *scope != Scope::Total))
    }
}
