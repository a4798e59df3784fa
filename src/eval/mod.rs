//! Runs suites: scans their trees, scores the facts and checks the floors.

pub mod compare;
pub mod diff;
pub mod draft;
mod extractor;
mod perturb;
mod process;
mod results;
mod scans;
pub mod weighing;

use std::sync::Arc;

use itertools::Itertools;

use self::extractor::Scan;
pub use self::{extractor::Extractor, results::*, scans::Runner};
use crate::{
    facts::Facts,
    floors::{Measured, Suite},
};

impl Runner {
    /// A suite whose scan fails is left out of the scorers, and named under the scan errors.
    pub fn run(&self, suites: &[&Suite]) -> Results {
        let mut results = Results::default();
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
    SuiteResult {
        seconds: scans.iter().map(|scan| scan.seconds).sum(),
        peak_bytes: scans.iter().filter_map(|scan| scan.peak_bytes).max(),
        ..SuiteResult::new(suite, measured)
    }
}

/// Scores the facts of each of the suite's trees.
fn measure<'a>(suite: &'a Suite, facts: impl Iterator<Item = &'a Facts>) -> Measured {
    let scans = suite.trees.iter().zip(facts).collect_vec();
    let mut score = suite.labels.score(&scans, suite.spec.options);
    let lists = suite.spec.scorer.lists.iter().copied();
    let unsupported = lists.filter(|&list| !scans.iter().all(|(_, facts)| facts.supports(list)));
    score.misses.sort();
    score.extras.sort();
    Measured { score, unsupported: unsupported.collect() }
}
