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
mod scans;
mod tool;
pub mod weighing;

use std::sync::Arc;

use itertools::Itertools;

use self::extractor::Scan;
pub use self::{
    extractor::Extractor,
    gate::{Gate, ratchet},
    results::*,
    scans::Runner,
    tool::Tool,
};
use crate::{
    facts::Facts,
    floors::{Measured, Suite},
    score::Found,
};

impl Runner {
    /// A suite whose scan fails is left out of the scorers, and named under the scan errors.
    pub fn run(&self, suites: &[&Suite]) -> Results {
        let mut results = Results { extractor: Some(self.tool.name.clone()), ..Results::default() };
        for (suite, scans) in suites.iter().zip(self.scan(suites, &|path| path.to_owned())) {
            match scans {
                Ok(scans) => results.add(&suite.spec.name, suite_result(suite, &scans)),
                Err(error) => results.add_scan_error(&suite.spec.name, error),
            }
        }
        results
    }
}

fn suite_result(suite: &Suite, scans: &[Arc<Scan>]) -> SuiteResult {
    let measured = measure(suite, scans.iter().map(|scan| &scan.facts));
    let scanned = scans.iter().map(Arc::as_ref).collect_vec();
    SuiteResult {
        likely_cause: cause::of_finding_nothing(suite, &scanned, &measured),
        seconds: scans.iter().map(|scan| scan.seconds).sum(),
        peak_bytes: scans.iter().filter_map(|scan| scan.peak_bytes).max(),
        ..SuiteResult::new(suite, measured)
    }
}

/// Scores the facts of each of the suite's trees.
fn measure<'a>(suite: &'a Suite, facts: impl Iterator<Item = &'a Facts>) -> Measured {
    let scans = suite.trees.iter().zip(facts).collect_vec();
    let look = |path: &str| Found::at(&suite.spec.fixture.join(path));
    let mut score = suite.labels.score(&scans, suite.spec.options, &look);
    let lists = suite.spec.scorer.lists.iter().copied();
    let unsupported = lists.filter(|&list| !scans.iter().all(|(_, facts)| facts.supports(list)));
    score.misses.sort();
    score.extras.sort();
    Measured { score, unsupported: unsupported.collect() }
}
