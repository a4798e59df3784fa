//! Runs an extractor again on copies that were rewritten without a change of meaning.

mod copy;
mod rewrite;
mod sites;
#[cfg(test)]
mod tests;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use strum::VariantArray;

use self::{copy::RewrittenTree, rewrite::Rewrite};
use super::{
    Flip, Results, Runner, SuiteResult, diff::SuiteDiff, extractor::Scan, measure, scans::Shared,
};
use crate::{extract::workspace::Language, floors::Suite, score::spelling, text::counted};

impl Runner {
    /// Adds the flips to the results of an ordinary run. Any flip is a failure, and a suite
    /// whose code no rewrite changed is not judged.
    pub fn perturb(&self, suites: &[&Suite], results: &mut Results) {
        // A fixture at a time, so that few copies are on the disk at once.
        let mut by_fixture: IndexMap<&Path, Vec<&Suite>> = IndexMap::new();
        for &suite in suites.iter().filter(|suite| results.is_scanned(&suite.spec.name)) {
            by_fixture.entry(&suite.spec.fixture).or_default().push(suite);
        }
        for suites in by_fixture.values() {
            let mut tried = FxHashSet::default();
            for &rewrite in Rewrite::VARIANTS {
                let trials = self.try_rewrite(suites, rewrite);
                let trials =
                    trials.unwrap_or_else(|error| vec![Err(format!("{error:#}")); suites.len()]);
                for (suite, trial) in suites.iter().zip(trials) {
                    let name = &suite.spec.name;
                    // A failed scan leaves the run unjudged by itself.
                    if trial.as_ref().map_or(true, |trial| trial.changed_what_is_read) {
                        tried.insert(name);
                    }
                    match trial {
                        Ok(trial) => add_flips(results, name, rewrite, &trial),
                        Err(error) => results.add_scan_error(
                            name,
                            format!("after the rewrite `{rewrite}`: {error}"),
                        ),
                    }
                }
            }
            for suite in suites.iter().filter(|suite| !tried.contains(&suite.spec.name)) {
                results.add_scan_error(&suite.spec.name, NOTHING_REWRITTEN);
            }
        }
    }

    fn try_rewrite(
        &self,
        suites: &[&Suite],
        rewrite: Rewrite,
    ) -> anyhow::Result<Vec<Result<Trial, String>>> {
        let folders = suites.iter().flat_map(|it| it.spec.backend.iter().chain([&it.spec.fixture]));
        let copies: IndexMap<&PathBuf, RewrittenTree> = folders
            .unique()
            .map(|it| anyhow::Ok((it, RewrittenTree::new(it, rewrite)?)))
            .try_collect()?;
        let scans = self.scan(suites, &|folder| copies[&folder.to_owned()].root.clone());
        let trial = |(suite, scans): (&&Suite, Vec<Shared>)| {
            let scans: Vec<_> = scans.into_iter().try_collect()?;
            Ok(Trial::new(suite, &copies[&suite.spec.fixture], &scans))
        };
        Ok(suites.iter().zip(scans).map(trial).collect())
    }
}

const NOTHING_REWRITTEN: &str = "--perturb changed none of the code that the extractor reads, so it \
    tested nothing; it rewrites only the languages that Assay parses";

/// One suite on one rewritten copy.
#[derive(Clone)]
struct Trial {
    result: SuiteResult,
    changed_files: usize,
    /// A file that the facts name was changed or, if they name none, any source file.
    changed_what_is_read: bool,
}

impl Trial {
    fn new(suite: &Suite, copy: &RewrittenTree, scans: &[Arc<Scan>]) -> Self {
        let mut facts = scans.iter().map(|scan| scan.facts.clone()).collect_vec();
        let mut named = FxHashSet::default();
        for (tree, facts) in suite.trees.iter().zip(&mut facts) {
            facts.visit_places(|file, line| {
                let file = spelling::path_in(&tree.folder, file);
                if let Some(line) = line {
                    *line = copy.original_line(&file, *line);
                }
                named.insert(file);
            });
        }
        let is_read = |file: &SmolStr| match named.is_empty() {
            true => Language::of(file).is_some(),
            false => named.contains(file),
        };
        Self {
            result: SuiteResult::new(suite, measure(suite, suite.trees.iter().zip(&facts))),
            changed_files: copy.changed_files().count(),
            changed_what_is_read: copy.changed_files().any(is_read),
        }
    }
}

fn add_flips(results: &mut Results, name: &str, rewrite: Rewrite, trial: &Trial) {
    let original = &mut results.scorers[name];
    let SuiteDiff { broke, fixed, .. } = SuiteDiff::new(name, original, &trial.result);
    let count = broke.len() + fixed.len();
    let flip = |broke| move |fault| Flip { rewrite: rewrite.to_string(), broke, fault };
    let flips = broke.into_iter().map(flip(true)).chain(fixed.into_iter().map(flip(false)));
    original.flips.get_or_insert_default().extend(flips);
    original.rewritten_files.insert(rewrite.to_string(), trial.changed_files);
    if count > 0 {
        results.fail(name, format!("the rewrite `{rewrite}` flips {}", counted(count, "result")));
    }
}
