//! Charges a wrong fact to a pattern, so that the floors of patterns see it.

use std::cmp::Reverse;

use itertools::Itertools;
use relative_path::RelativePath;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{Sighting, UNLABELLED, reading::Members, spelling::Globs};

/// `patternGlobs` as a label file writes it: for each pattern, globs of its files.
pub(super) type WrittenGlobs = Members<Vec<SmolStr>>;

/// The patterns that a label file gives to files. The first that fits a file is its pattern.
pub(super) struct PatternGlobs {
    compiled: Vec<(SmolStr, Globs)>,
    pub written: Vec<(SmolStr, Vec<SmolStr>)>,
}

impl PatternGlobs {
    pub fn new(written: &WrittenGlobs) -> anyhow::Result<Self> {
        let written =
            written.iter().map(|(name, globs)| (name.clone(), globs.clone())).collect_vec();
        let compiled =
            written.iter().map(|(name, it)| anyhow::Ok((name.clone(), Globs::of_paths(it)?)));
        Ok(Self { compiled: compiled.try_collect()?, written })
    }

    pub fn pattern_of(&self, file: &str) -> Option<&SmolStr> {
        self.compiled.iter().find(|(_, globs)| globs.matches(file)).map(|(name, _)| name)
    }
}

/// Finds the pattern of a wrong fact that collides with no label.
pub(super) struct Charges<'a> {
    globs: &'a PatternGlobs,
    roots: FxHashSet<&'a str>,
    /// The labels that have a file, in order, each with its pattern.
    labels: Vec<(Sighting, &'a SmolStr)>,
}

impl<'a> Charges<'a> {
    pub fn new(
        globs: &'a PatternGlobs,
        roots: &'a [SmolStr],
        labels: impl Iterator<Item = (Sighting, &'a SmolStr)>,
    ) -> Self {
        Self {
            globs,
            roots: roots.iter().map(SmolStr::as_str).collect(),
            labels: labels.filter(|(label, _)| label.file.is_some()).sorted().collect(),
        }
    }

    /// By the globs, else by the nearest label of the fact's file, else by that of its root.
    pub fn pattern_of(&self, fact: &Sighting) -> &'a str {
        let Some(file) = &fact.file else { return UNLABELLED };
        self.globs.pattern_of(file).or_else(|| self.nearest(file, fact)).map_or(UNLABELLED, |it| it)
    }

    fn nearest(&self, file: &str, fact: &Sighting) -> Option<&'a SmolStr> {
        let mut folders = std::iter::successors(Some(RelativePath::new(file)), |it| it.parent());
        let home = folders.find(|it| self.roots.contains(it.as_str())).unwrap_or(file.as_ref());
        let after = self.labels.partition_point(|(label, _)| label <= fact);
        let neighbours = [after.checked_sub(1), Some(after)].into_iter().flatten();
        let neighbours = neighbours.filter_map(|index| {
            let (label, pattern) = self.labels.get(index)?;
            let label_file = label.file.as_deref()?;
            let shared_folders = shared_start(label_file.split('/'), file.split('/'));
            let lines_apart = label.line.zip(fact.line).map_or(u32::MAX, |(a, b)| a.abs_diff(b));
            let shared_text = shared_start(label.text.bytes(), fact.text.bytes());
            let distance = (Reverse(shared_folders), lines_apart, Reverse(shared_text));
            RelativePath::new(label_file).starts_with(home).then_some((distance, *pattern))
        });
        neighbours.min_by_key(|(distance, _)| *distance).map(|(_, pattern)| pattern)
    }
}

fn shared_start<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}
