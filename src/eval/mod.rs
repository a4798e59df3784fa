//! Runs suites: scans their trees, scores the facts and checks the floors.

mod cause;
pub mod compare;
pub mod diff;
pub mod draft;
mod extractor;
mod gate;
mod perturb;
mod process;
mod results;
mod saved;
mod scans;
mod tool;
pub mod weighing;

use std::sync::Arc;

use itertools::Itertools;

use self::extractor::Scan;
pub use self::{
    extractor::Extractor,
    gate::{Gate, check_extractor, ratchet},
    process::Limits,
    results::*,
    saved::Saved,
    scans::Runner,
    tool::Tool,
};
use crate::{
    facts::Facts,
    floors::{Measured, Suite},
    score::{Found, Tree},
};

impl Runner {
    /// A failed scan is named under the scan errors. The suite's other trees are still scored, but
    /// held to no floor.
    pub fn run(&self, suites: &[&Suite]) -> Results {
        let mut results = Results { extractor: Some(self.tool.name.clone()), ..Results::default() };
        for (suite, scans) in suites.iter().zip(self.scan_or_read(suites)) {
            let scans = suite.trees.iter().zip(scans).map(|(tree, scan)| Ok((tree, scan?)));
            let (scans, errors): (Vec<_>, Vec<String>) = scans.partition_result();
            if !scans.is_empty() {
                results.add(&suite.spec.name, suite_result(suite, &scans));
            }
            errors.into_iter().unique().for_each(|it| results.add_scan_error(&suite.spec.name, it));
        }
        results
    }
}

fn suite_result(suite: &Suite, scans: &[(&Tree, Arc<Scan>)]) -> SuiteResult {
    let measured = measure(suite, scans.iter().map(|(tree, scan)| (*tree, &scan.facts)));
    let mut result = SuiteResult {
        likely_cause: cause::of_finding_nothing(suite, scans, &measured),
        seconds: scans.iter().map(|(_, scan)| scan.seconds).sum(),
        peak_bytes: scans.iter().filter_map(|(_, scan)| scan.peak_bytes).max(),
        ..SuiteResult::new(suite, measured)
    };
    if scans.len() < suite.trees.len() {
        (result.checks, result.failures) = Default::default();
    }
    if scans.len() < suite.trees.len() || suite.cut.lacks_roots {
        result.only_roots = Some(scans.iter().map(|(tree, _)| tree.folder.clone()).collect());
    }
    if !result.is_whole() {
        result.raises.clear();
    }
    result
}

fn measure<'a>(suite: &Suite, scans: impl Iterator<Item = (&'a Tree, &'a Facts)>) -> Measured {
    let scans = scans.collect_vec();
    let look = |path: &str| Found::at(&suite.spec.fixture.join(path));
    let mut score = suite.labels.score(&scans, suite.spec.options, &look);
    suite.cut.apply(&mut score);
    let lists = suite.spec.scorer.lists.iter().copied();
    let unsupported = lists.filter(|&list| !scans.iter().all(|(_, facts)| facts.supports(list)));
    score.misses.sort();
    score.extras.sort();
    Measured { score, unsupported: unsupported.collect() }
}
