//! Labels and facts to metrics. Nothing here knows an extractor.
//!
//! A scorer is one file that defines a [`Scorer`], and one entry in [`SCORERS`].

mod arch;
mod charging;
mod deps;
mod edges;
mod http;
mod labels;
mod marks;
mod matching;
mod metric;
mod nearest;
mod outcome;
mod partial;
mod reading;
mod refs;
mod routes;
pub mod spelling;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::{
    labels::{Entry, Found, Labels, Look, Reach, Standing, Status, Tree},
    marks::{DIRECTIVE_PATTERN, NoLabels, TODO_FOUND},
    metric::{Counts, Formula, Metric},
    outcome::{Extra, Miss, Score, Sighting, UNLABELLED, Unscored, WHOLE_ASPECTS, WRONG_FACTS},
    reading::Ids,
    refs::CALL_TYPES,
    store::Store,
};
use crate::facts::List;

pub static SCORERS: &[&Scorer] = &[
    &routes::SCORER,
    &http::SCORER,
    &edges::SCORER,
    &arch::SCORER,
    &deps::SCORER,
    &refs::SCORER,
    &marks::SCORER,
];

/// The JSON Schema of one label file, with its name for `assay schema`.
pub type NamedSchema = (&'static str, fn() -> schemars::Schema);

pub struct Scorer {
    pub name: &'static str,
    /// The lists of the facts that it reads.
    pub lists: &'static [List],
    /// Drives validation, checking and printing. The first is the share of labels that were found at all.
    pub metrics: &'static [Metric],
    pub headline: Headline,
    /// Where a fixture holds its labels; empty for the fixture's folder itself.
    pub default_labels: &'static str,
    pub load: fn(&Path, Store) -> anyhow::Result<Box<dyn Labels>>,
    pub schemas: &'static [NamedSchema],
}

/// The metrics behind `--min-recall` and `--min-precision`.
pub struct Headline {
    /// The count that a table shows as "labels".
    pub labels: &'static str,
    pub recall: &'static str,
    pub precision: &'static str,
    /// A ratio given on the command line bounds each pattern as well as the total.
    pub bounds_patterns: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Route parameters compare by name and optional mark.
    pub strict_params: bool,
}

impl Scorer {
    pub fn named(name: &str) -> Option<&'static Self> {
        SCORERS.iter().copied().find(|scorer| scorer.name == name)
    }

    pub fn metric(&self, name: &str) -> Option<&'static Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// Loads labels, and refuses those that cannot be told apart.
    pub fn labels(&self, path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
        let labels = (self.load)(path, store)?;
        labels::check_names(path, &*labels)?;
        Ok(if labels.status().partial { Box::new(partial::Partial(labels)) } else { labels })
    }
}
