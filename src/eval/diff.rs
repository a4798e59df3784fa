//! What broke and what was fixed between two runs.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Fault, Results, SuiteResult};
use crate::{facts, score::WHOLE_ASPECTS};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Diff {
    pub version: u32,
    /// Nothing broke.
    pub ok: bool,
    /// The names of the extractors of the old run and of the new.
    pub extractors: [String; 2],
    pub suites: Vec<SuiteDiff>,
    /// The suites that only the old run scored.
    pub gone: Vec<String>,
    /// The suites that only the new run scored.
    pub new: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SuiteDiff {
    pub suite: String,
    pub unreviewed: bool,
    pub broke: Vec<Fault>,
    pub fixed: Vec<Fault>,
    /// Ids of labels that only the old run has. They count as neither broken nor fixed.
    pub removed: Vec<SmolStr>,
    /// Ids of labels that only the new run has. They count as neither broken nor fixed.
    pub added: Vec<SmolStr>,
}

impl Diff {
    pub fn new(old: &Results, new: &Results) -> Self {
        let suites: Vec<SuiteDiff> = (new.scorers.iter())
            .filter_map(|(name, new)| Some(SuiteDiff::new(name, old.scorers.get(name)?, new)))
            .collect();
        let only = |these: &Results, others: &Results| {
            these.scorers.keys().filter(|it| !others.scorers.contains_key(*it)).cloned().collect()
        };
        Self {
            version: facts::VERSION,
            ok: suites.iter().all(|suite| suite.broke.is_empty()),
            extractors: [old, new].map(|run| run.extractor_name().to_owned()),
            suites,
            gone: only(old, new),
            new: only(new, old),
        }
    }
}

impl SuiteDiff {
    pub(super) fn new(name: &str, old: &SuiteResult, new: &SuiteResult) -> Self {
        let (broke, added) = only_in(new, old);
        let (fixed, removed) = only_in(old, new);
        let unreviewed = old.unreviewed || new.unreviewed;
        Self { suite: name.to_owned(), unreviewed, broke, fixed, removed, added }
    }
}

/// The faults, and the labels, that `run` has and `other` has not.
fn only_in(run: &SuiteResult, other: &SuiteResult) -> (Vec<Fault>, Vec<SmolStr>) {
    let shared: FxHashSet<&SmolStr> = other.labels.iter().collect();
    let mut others = other.faults().into_iter().counts_by(|fault| identity(&fault));
    let whole = other.misses.iter().filter(|miss| WHOLE_ASPECTS.contains(&miss.aspect.as_str()));
    let lost: FxHashSet<&SmolStr> = whole.map(|miss| &miss.id).collect();
    let misses = run.misses.iter().filter(|miss| {
        // A wrong handler is neither fixed by losing the route, nor broken by finding it.
        WHOLE_ASPECTS.contains(&miss.aspect.as_str()) || !lost.contains(&miss.id)
    });
    let mut faults: Vec<Fault> =
        misses.map(Fault::from).chain(run.extras.iter().map(Fault::from)).collect();
    faults.retain(|fault| match others.get_mut(&identity(fault)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => fault.id.as_ref().is_none_or(|id| shared.contains(id)),
    });
    (faults, run.labels.iter().filter(|id| !shared.contains(id)).cloned().collect())
}

/// Lines move as code is edited, so they play no part.
fn identity(fault: &Fault) -> impl Hash + Eq + use<> {
    let fact = || (fault.sighting.file.clone(), fault.sighting.text.clone());
    (fault.id.clone(), fault.problem.clone(), fault.id.is_none().then(fact))
}
