//! What every kind of label file offers to the harness.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, bail};
use itertools::Itertools;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use smol_str::SmolStr;

use super::{Options, ReadText, Score, UNLABELLED};
use crate::{facts::Facts, files};

/// The loaded labels of one suite.
pub trait Labels: Send + Sync {
    fn entries(&self) -> Vec<Entry>;

    /// The names that a floor may bound.
    fn patterns(&self) -> BTreeSet<SmolStr> {
        let entries = self.entries().into_iter();
        entries.filter(|it| it.standing != Standing::Waived).map(|it| it.pattern).collect()
    }

    /// The projects to scan.
    fn trees(&self) -> Vec<Tree> {
        vec![Tree::default()]
    }

    fn reach(&self) -> Reach {
        Reach::default()
    }

    /// The files that are scored, where the labels list them one by one.
    fn files(&self) -> BTreeSet<SmolStr> {
        BTreeSet::new()
    }

    /// The labels are a draft that nobody has checked.
    fn unreviewed(&self) -> bool {
        false
    }

    /// Scores the facts of each tree, whose paths are relative to that tree. After `--app`, the
    /// other trees are missing, and their labels do not count. Misses and extras may come in any
    /// order.
    fn score(&self, scans: &[(&Tree, &Facts)], options: Options) -> Score;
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
    /// The further things that it asserts, such as `handler`.
    pub aspects: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Required,
    Forbidden,
    /// Optional, ignored or out of scope.
    Waived,
}

/// Which facts a label file judges.
#[derive(Debug, Clone, Default)]
pub struct Reach {
    /// Folders; none stands for the whole tree.
    pub scope: Vec<SmolStr>,
    /// Each setting that lets wrong facts pass, in words.
    pub exemptions: Vec<String>,
}

pub(super) fn parse<T: DeserializeOwned>(path: &Path, read: ReadText) -> anyhow::Result<T> {
    files::parse_jsonc(&read(path)?).with_context(|| path.display().to_string())
}

/// Tells a `null` (`Some(None)`) from a missing key (`None`).
pub(super) fn stated<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

pub(super) fn check_entries(path: &Path, entries: &[Entry]) -> anyhow::Result<()> {
    let path = path.display();
    let repeated: Vec<&str> = entries.iter().map(|entry| entry.id.as_str()).duplicates().collect();
    if !repeated.is_empty() {
        let ids = repeated.iter().take(10).map(|id| format!("`{id}`")).join(", ");
        bail!("{path}: repeated label id {ids}; give each label its own");
    }
    let is_reserved = |name: &str| ["", "*", UNLABELLED].contains(&name) || name.starts_with('$');
    if let Some(entry) = entries.iter().find(|entry| is_reserved(&entry.pattern)) {
        bail!("{path}: label `{}` cannot have the pattern `{}`", entry.id, entry.pattern);
    }
    let patterns = entries.iter().map(|entry| &entry.pattern).unique().sorted();
    let mut spellings = BTreeMap::new();
    for pattern in patterns {
        if let Some(other) = spellings.insert(pattern.trim().to_lowercase(), pattern) {
            bail!("{path}: the patterns `{other}` and `{pattern}` differ only in case or spaces");
        }
    }
    Ok(())
}
