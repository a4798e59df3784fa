//! Cuts suites down to some of their roots and patterns, for a closer look.

use std::collections::BTreeSet;

use anyhow::ensure;
use itertools::Itertools;
use smol_str::SmolStr;

use super::{Scope, Suite, unknown};
use crate::score::{Counts, Score, spelling::Globs};

/// Names or globs. An empty list lets all through.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub roots: Vec<SmolStr>,
    pub patterns: Vec<SmolStr>,
}

/// What a filter left of a suite, beside its trees.
#[derive(Debug, Clone, Default)]
pub struct Cut {
    /// `None` for all.
    pub patterns: Option<BTreeSet<SmolStr>>,
    pub lacks_roots: bool,
}

impl Filter {
    /// Drops the suites of which nothing is left, and fails on a name that fits nothing.
    pub fn apply(&self, suites: &mut Vec<Suite>) -> anyhow::Result<()> {
        if !self.roots.is_empty() {
            let roots = suites.iter().flat_map(|it| &it.trees).map(|tree| tree.folder.clone());
            let kept = chosen("app", &self.roots, roots.filter(|it| !it.is_empty()).collect())?;
            suites.retain_mut(|suite| {
                let all = suite.trees.len();
                suite.trees.retain(|tree| kept.contains(&tree.folder));
                suite.cut.lacks_roots = suite.trees.len() < all;
                !suite.trees.is_empty()
            });
        }
        if !self.patterns.is_empty() {
            let kept = chosen(
                "pattern",
                &self.patterns,
                suites.iter().flat_map(Suite::patterns).collect(),
            )?;
            suites.retain_mut(|suite| {
                !suite.cut.patterns.insert(&kept & &suite.patterns()).is_empty()
            });
        }
        Ok(())
    }
}

fn chosen(
    noun: &str,
    wanted: &[SmolStr],
    names: BTreeSet<SmolStr>,
) -> anyhow::Result<BTreeSet<SmolStr>> {
    let mut kept = BTreeSet::new();
    for wanted in wanted {
        let glob = Globs::of_paths(std::slice::from_ref(wanted))?;
        let fitting = names.iter().filter(|name| glob.matches(name)).cloned().collect_vec();
        ensure!(
            !fitting.is_empty(),
            "--{noun}: {}",
            unknown(noun, wanted, names.iter().map(|it| &**it))
        );
        kept.extend(fitting);
    }
    Ok(kept)
}

impl Suite {
    /// Drops each floor that was set for more than a filter has left.
    pub fn drop_floors_of_the_whole(&mut self) {
        let Cut { patterns, lacks_roots } = &self.cut;
        self.spec.bounds.retain(|bound| {
            let is_measured = patterns.as_ref().is_none_or(|kept| match &bound.scope {
                Scope::Total => false,
                Scope::Every => true,
                Scope::Pattern(name) => kept.contains(name),
            });
            is_measured && !lacks_roots
        });
    }
}

impl Cut {
    /// Leaves the chosen patterns, and makes the totals theirs.
    pub fn apply(&self, score: &mut Score) {
        let Some(kept) = &self.patterns else { return };
        score.patterns.retain(|pattern, _| kept.contains(pattern));
        score.totals = Counts::sum(score.patterns.values());
        score.misses.retain(|miss| kept.contains(&miss.pattern));
        score.extras.retain(|extra| kept.contains(&extra.pattern));
        score.groups.clear();
    }
}
