//! Finds the entries of a baseline whose violation has moved with its file.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Baseline, Identity, Violation};
use crate::{
    arch::config::documents::UserFile,
    extract::workspace::{Language, Workspace, paths},
    facts::End,
    files::git,
};

/// What git knows of the time since the baseline was last committed; without git, nothing.
#[derive(Default)]
pub(super) struct Moves {
    /// The files that were there already, and so are not where another has gone.
    earlier_files: FxHashSet<String>,
    /// The new name of each renamed file, by its old path.
    new_names: FxHashMap<String, String>,
    /// The same without folders and extensions, since a class is renamed with its file.
    new_stems: FxHashMap<String, String>,
}

impl Moves {
    pub fn since(workspace: &Workspace, baseline: &UserFile) -> Self {
        let known = || {
            let git = |arguments: &[&str]| git::output(workspace.root()?, arguments).ok();
            let commit = git(&["log", "-1", "--format=%H", "--", &baseline.name])?;
            let commit = Some(commit.trim()).filter(|commit| !commit.is_empty())?;
            let files = git(&["ls-tree", "-r", "-z", "--name-only", commit])?;
            let renames = ["-M", "-z", "--name-status", "--diff-filter=R", "--relative", commit];
            let renames = git(&[&["diff-index", "--cached"][..], &renames].concat())?;
            let renamed = |name: fn(&str) -> &str, key: fn(&str) -> &str| {
                let rows = renames.split('\0').tuples();
                rows.map(|(_, old, new)| (key(old).to_owned(), name(new).to_owned())).collect()
            };
            Some(Self {
                earlier_files: files.split('\0').map(str::to_owned).collect(),
                new_names: renamed(paths::file_name, |path| path),
                new_stems: renamed(paths::stem, paths::stem),
            })
        };
        known().unwrap_or_default()
    }

    /// Gives each such entry the identity that its violation has now, and counts them.
    pub fn follow(
        &self,
        baseline: &mut Baseline,
        violations: &[Violation],
        is_present: impl Fn(&str) -> bool,
    ) -> usize {
        let current: FxHashSet<&SmolStr> =
            violations.iter().map(|it| &it.finding.fingerprint).collect();
        let fresh =
            violations.iter().filter(|it| !baseline.entries.contains_key(&it.finding.fingerprint));
        let mut fresh = (fresh.unique_by(|it| &it.finding.fingerprint)).into_group_map_by(|it| {
            key(&it.identity, short_name(&it.identity.source), short_name(&it.identity.target))
        });
        let lost =
            baseline.entries.iter().filter(|(fingerprint, _)| !current.contains(fingerprint));
        let lost = lost.filter_map(|(_, entry)| entry.identity.clone()).collect_vec();

        let follows = |old: &str, new: &str, end: &Option<End>| {
            let file = end.as_ref().map_or("", |end| &end.file);
            let keeps_name = new != file || self.file_name(old) == paths::file_name(new);
            old == new
                || (!file.is_empty()
                    && keeps_name
                    && !is_present(old)
                    && !self.earlier_files.contains(file))
        };
        let mut followed = 0;
        for old in lost {
            let names = |name| [short_name(name), self.renamed(name)].into_iter().dedup();
            let mut keys = names(&old.source).cartesian_product(names(&old.target).collect_vec());
            let new = keys.find_map(|(source, target)| {
                let candidates = fresh.get_mut(&key(&old, source, target))?;
                let fitting = candidates.iter().enumerate().filter(|(_, new)| {
                    follows(&old.source, &new.identity.source, &new.finding.source)
                        && follows(&old.target, &new.identity.target, &new.finding.target)
                });
                let (place, _) = fitting.max_by_key(|(_, new)| likeness(&old, &new.identity))?;
                Some(candidates.remove(place))
            });
            if let Some(new) = new {
                baseline.replace(&old, &new.identity);
                followed += 1;
            }
        }
        followed
    }

    fn file_name<'a>(&'a self, old_path: &'a str) -> &'a str {
        self.new_names.get(old_path).map_or(paths::file_name(old_path), String::as_str)
    }

    /// The [`short_name`] that an element has after the renames.
    fn renamed<'a>(&'a self, name: &'a str) -> (&'a str, &'a str) {
        let (file, symbol) = short_name(name);
        let path = name.split('#').next().filter(|_| !file.is_empty()).unwrap_or_default();
        (self.file_name(path), self.new_stems.get(symbol).map_or(symbol, String::as_str))
    }
}

fn key(identity: &Identity, source: (&str, &str), target: (&str, &str)) -> [SmolStr; 6] {
    [&*identity.rule, &*identity.edge_type, source.0, source.1, target.0, target.1]
        .map(SmolStr::new)
}

/// What a move leaves of an element's name: that of its file, and its own. Either may be empty.
fn short_name(name: &str) -> (&str, &str) {
    match name.split_once('#') {
        Some((path, symbol)) => (paths::file_name(path), symbol),
        None if Language::of(name).is_some() => (paths::file_name(name), ""),
        None => ("", name.rsplit(['/', '\\', '.']).next().unwrap_or(name)),
    }
}

/// How much of their ends the names share, which tells apart the `index.ts` of several folders.
fn likeness(old: &Identity, new: &Identity) -> usize {
    let shared =
        |a: &str, b: &str| a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    shared(&old.source, &new.source) + shared(&old.target, &new.target)
}
