//! What every kind of label file offers to the harness.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::bail;
use itertools::Itertools;
use smol_str::SmolStr;

use super::{Options, Score, UNLABELLED};
use crate::facts::Facts;

/// The loaded labels of one suite.
pub trait Labels: Send + Sync {
    fn entries(&self) -> Vec<Entry>;

    /// The names that a floor may bound.
    fn patterns(&self) -> BTreeSet<SmolStr> {
        let entries = self.entries().into_iter();
        entries.filter(|it| it.standing.is_scored()).map(|it| it.pattern).collect()
    }

    /// The projects to scan.
    fn trees(&self) -> Vec<Tree> {
        vec![Tree::default()]
    }

    fn reach(&self) -> Reach;

    /// Each label that is scored as it stands, but is likely a slip.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn status(&self) -> Status {
        Status::default()
    }

    /// Scores the facts of each tree, whose paths are relative to that tree. After `--app`, the
    /// other trees are missing, and their labels do not count. Misses and extras may come in any
    /// order.
    fn score(&self, scans: &[(&Tree, &Facts)], options: Options, look: Look) -> Score;
}

/// How far a label file can be trusted.
#[derive(Debug, Clone, Copy, Default)]
pub struct Status {
    /// The labels are a draft that nobody has checked.
    pub unreviewed: bool,
    /// The labels list only some of what is there.
    pub partial: bool,
}

/// Says what is at a path of the fixture, so that a fact about nothing can be told from one that
/// merely has no label.
pub type Look<'a> = &'a dyn Fn(&str) -> Found;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    File,
    Folder,
    Nothing,
}

impl Found {
    pub fn at(path: &Path) -> Self {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(_) => Self::File,
            Err(_) => Self::Nothing,
        }
    }
}

/// One project in a fixture.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tree {
    /// Relative to the fixture; empty for the fixture itself.
    pub folder: SmolStr,
    /// Its sub-folders that are repositories of their own.
    pub repos: Vec<String>,
}

/// One label, whatever its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub id: SmolStr,
    pub pattern: SmolStr,
    pub standing: Standing,
    /// What it asserts, by name and in one spelling, so that an edit can be told from a respelling.
    pub claims: BTreeMap<&'static str, SmolStr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Required,
    Forbidden,
    /// Lets a fact pass that would be wrong without it.
    Optional,
    /// Has no effect, as outside the scope.
    Ignored,
}

impl Standing {
    pub fn is_scored(self) -> bool {
        matches!(self, Self::Required | Self::Forbidden)
    }
}

/// Which facts a label file judges.
#[derive(Default)]
pub struct Reach {
    /// Folders; none stands for the whole tree.
    pub scope: Vec<SmolStr>,
    /// Each setting that lets wrong facts pass, in words.
    pub exemptions: Vec<String>,
    /// What the labels judge only because they list it, as in `("files", "a.ts")`.
    pub listed: BTreeSet<(&'static str, SmolStr)>,
    /// The patterns that the label file gives to files, in order, each with its globs.
    pub pattern_globs: Vec<(SmolStr, Vec<SmolStr>)>,
}

impl Reach {
    pub(super) fn exempting(setting: &str, values: &[SmolStr]) -> impl Iterator<Item = String> {
        values.iter().map(move |value| format!("{setting} {value}"))
    }
}

/// The claims of an [`Entry`], without those that the label does not state.
pub(super) fn claims(
    stated: impl IntoIterator<Item = (&'static str, Option<SmolStr>)>,
) -> BTreeMap<&'static str, SmolStr> {
    stated.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// A value that may be null, as a claim or a trait.
pub(super) fn or_none(value: Option<&str>) -> SmolStr {
    value.unwrap_or("(none)").into()
}

/// Names whose order does not matter.
pub(super) fn list_text(names: &[SmolStr]) -> SmolStr {
    format!("[{}]", names.iter().sorted().join(", ")).into()
}

/// Whether no pattern can have this name.
pub(super) fn is_reserved(name: &str) -> bool {
    ["", "*", UNLABELLED].contains(&name) || name.starts_with('$')
}

pub(super) fn check_names(path: &Path, labels: &dyn Labels) -> anyhow::Result<()> {
    let (path, entries, globs) = (path.display(), labels.entries(), labels.reach().pattern_globs);
    let repeated: Vec<&str> = entries.iter().map(|entry| entry.id.as_str()).duplicates().collect();
    if !repeated.is_empty() {
        let ids = repeated.iter().take(10).map(|id| format!("`{id}`")).join(", ");
        bail!("{path}: repeated label id {ids}; give each label its own");
    }
    if let Some(entry) = entries.iter().find(|entry| is_reserved(&entry.pattern)) {
        bail!("{path}: label `{}` cannot have the pattern `{}`", entry.id, entry.pattern);
    }
    let of_globs = globs.iter().map(|(name, _)| name);
    if let Some(name) = of_globs.clone().find(|name| is_reserved(name)) {
        bail!("{path}: `patternGlobs` cannot name the pattern `{name}`");
    }
    let patterns = entries.iter().map(|entry| &entry.pattern).chain(of_globs).unique().sorted();
    let mut spellings = BTreeMap::new();
    for pattern in patterns {
        if let Some(other) = spellings.insert(pattern.trim().to_lowercase(), pattern) {
            bail!("{path}: the patterns `{other}` and `{pattern}` differ only in case or spaces");
        }
    }
    Ok(())
}
