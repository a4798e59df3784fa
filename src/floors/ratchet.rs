//! Raises floors to what was measured, leaving the rest of the file as it is.

use std::{fmt, fs, ops::Range};

use anyhow::{Context, ensure};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bound, Floors, Kind, Measured, Spec};
use crate::files;

/// A floor that the score has left behind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Raise {
    /// `total`, `*` or a pattern.
    pub scope: String,
    pub metric: String,
    pub kind: Kind,
    pub from: f64,
    pub to: f64,
    #[serde(skip)]
    span: Range<usize>,
}

impl Measured {
    pub fn raises(&self, spec: &Spec) -> Vec<Raise> {
        spec.bounds.iter().filter_map(|bound| self.raise(spec, bound)).collect()
    }

    fn raise(&self, spec: &Spec, bound: &Bound) -> Option<Raise> {
        let scopes = self.bounded_by(spec, bound);
        let values: Vec<f64> = scopes
            .iter()
            .map(|(_, counts)| self.value(bound.metric, counts))
            .collect::<Option<_>>()?;
        let worst =
            values.into_iter().reduce(|a, b| if bound.kind.allows(a, b) { a } else { b })?;
        let to = bound.kind.rounded(worst);
        (!bound.kind.allows(to, bound.floor)).then(|| Raise {
            scope: bound.scope.to_string(),
            metric: bound.metric.name.to_owned(),
            kind: bound.kind,
            from: bound.floor,
            to,
            span: bound.span.clone(),
        })
    }
}

impl Floors {
    /// Writes the raises of this file's suites into it.
    pub fn raise<'a>(&self, raises: impl Iterator<Item = &'a Raise>) -> anyhow::Result<()> {
        let mut text = self.text.clone();
        for raise in raises.sorted_by_key(|raise| raise.span.start).rev() {
            text.replace_range(raise.span.clone(), &raise.to.to_string());
        }
        if text == self.text {
            return Ok(());
        }
        files::write_atomically(&self.path, self.encoded(&text)?)
    }

    /// The text that was loaded.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes to save for an edit of its text. Fails if saving them would lose anything.
    pub fn encoded(&self, text: &str) -> anyhow::Result<Vec<u8>> {
        let path = self.path.display();
        let saved = fs::read(&self.path).with_context(|| format!("cannot read {path}"))?;
        let decoded = files::decode(&saved);
        ensure!(
            decoded.text == self.text,
            "{path} changed during the run, so no floor was raised or added"
        );
        ensure!(
            !decoded.lossy,
            "{path} is not UTF-8, so no floor was raised or added; save it as UTF-8"
        );
        let byte_order_mark = saved.strip_suffix(self.text.as_bytes()).unwrap_or_default();
        Ok([byte_order_mark, text.as_bytes()].concat())
    }
}

impl fmt::Display for Raise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, metric, kind, from, to, .. } = self;
        write!(f, "{scope}: {kind} {metric} from {from} to {to}")
    }
}
