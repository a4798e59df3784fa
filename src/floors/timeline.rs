//! The floors at each commit that changed them.

use super::{Floors, Kind, parse};

/// Only the latest commits are read.
const MAX_COMMITS: usize = 100;

/// The floors file at one commit.
#[derive(Debug, Clone)]
pub struct Moment {
    pub commit: String,
    /// `YYYY-MM-DD`.
    pub date: String,
    pub subject: String,
    pub floors: Vec<Level>,
}

#[derive(Debug, Clone)]
pub struct Level {
    pub suite: String,
    /// `total`, `*` or a pattern.
    pub scope: String,
    pub metric: &'static str,
    pub kind: Kind,
    pub value: f64,
}

/// Oldest first, and empty outside git.
pub fn timeline(floors: &Floors) -> Vec<Moment> {
    let head = floors.revision("HEAD");
    let log = head.and_then(|head| head.log(&floors.path, MAX_COMMITS));
    let moments = log.into_iter().flatten().rev().filter_map(|(revision, date, subject)| {
        let document = parse::document(&revision.read(&floors.path).ok()??, &floors.bases);
        let levels = document.specs.iter().flat_map(|(_, spec)| {
            spec.bounds.iter().map(|bound| Level {
                suite: spec.name.clone(),
                scope: bound.scope.to_string(),
                metric: bound.metric.name,
                kind: bound.kind,
                value: bound.floor,
            })
        });
        Some(Moment { commit: revision.commit, date, subject, floors: levels.collect() })
    });
    moments.collect()
}
