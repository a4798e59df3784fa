//! Runs an extractor again on copies that were rewritten without a change of meaning.

mod copy;
mod rewrite;
mod sites;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use indexmap::IndexMap;
use itertools::Itertools;
use strum::VariantArray;

use self::{copy::RewrittenTree, rewrite::Rewrite};
use super::{Flip, Results, Runner, SuiteResult, diff::SuiteDiff, measure};
use crate::{floors::Suite, score::spelling, text::counted};

impl Runner {
    /// Adds the flips to the results of an ordinary run. Any flip is a failure.
    pub fn perturb(&self, suites: &[&Suite], results: &mut Results) {
        // A fixture at a time, so that few copies are on the disk at once.
        let mut by_fixture: IndexMap<&Path, Vec<&Suite>> = IndexMap::new();
        for &suite in suites.iter().filter(|suite| results.scorers.contains_key(&suite.spec.name)) {
            by_fixture.entry(&suite.spec.fixture).or_default().push(suite);
        }
        for (suites, &rewrite) in by_fixture.values().cartesian_product(Rewrite::VARIANTS) {
            let runs = self
                .run_rewritten(suites, rewrite)
                .unwrap_or_else(|error| suites.iter().map(|_| Err(anyhow!("{error:#}"))).collect());
            for (suite, run) in suites.iter().zip(runs) {
                let name = &suite.spec.name;
                match run {
                    Ok(run) => add_flips(results, name, rewrite, &run),
                    Err(error) => results.add_scan_error(
                        name,
                        error.context(format!("after the rewrite `{rewrite}`")),
                    ),
                }
            }
        }
    }

    fn run_rewritten(
        &self,
        suites: &[&Suite],
        rewrite: Rewrite,
    ) -> anyhow::Result<Vec<anyhow::Result<SuiteResult>>> {
        let folders = suites.iter().flat_map(|it| it.spec.backend.iter().chain([&it.spec.fixture]));
        let copies: IndexMap<&PathBuf, RewrittenTree> = folders
            .unique()
            .map(|it| anyhow::Ok((it, RewrittenTree::new(it, rewrite)?)))
            .try_collect()?;
        let scans = self.scan(suites, &|folder| copies[&folder.to_owned()].root.clone());
        let runs = suites.iter().zip(scans).map(|(suite, scans)| {
            let copy = &copies[&suite.spec.fixture];
            let mut facts =
                scans.map_err(|it| anyhow!(it))?.iter().map(|it| it.facts.clone()).collect_vec();
            for (tree, facts) in suite.trees.iter().zip(&mut facts) {
                facts.visit_places(|file, line| {
                    if let Some(line) = line {
                        *line = copy.original_line(&spelling::path_in(&tree.folder, file), *line);
                    }
                });
            }
            Ok(SuiteResult::new(suite, measure(suite, facts.iter())))
        });
        Ok(runs.collect())
    }
}

fn add_flips(results: &mut Results, name: &str, rewrite: Rewrite, rewritten: &SuiteResult) {
    let original = &mut results.scorers[name];
    let SuiteDiff { broke, fixed, .. } = SuiteDiff::new(name, original, rewritten);
    let count = broke.len() + fixed.len();
    let flip = |broke| move |fault| Flip { rewrite: rewrite.to_string(), broke, fault };
    let flips = broke.into_iter().map(flip(true)).chain(fixed.into_iter().map(flip(false)));
    original.flips.get_or_insert_default().extend(flips);
    if count > 0 {
        results.fail(name, format!("the rewrite `{rewrite}` flips {}", counted(count, "result")));
    }
}
