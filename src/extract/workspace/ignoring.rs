//! What the ignore files of a tree and of its repository say of its paths. The user's global ones do not count.

use std::{fs, path::Path};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{MAX_FILE_BYTES, Workspace, paths};
use crate::files;

/// Git's, and one with the same syntax for Assay alone, which outranks it.
pub(super) const IGNORE_FILES: [&str; 2] = [".gitignore", ".assayignore"];

/// The rules of one folder, by [`IGNORE_FILES`], and those of the folders around it.
#[derive(Default)]
pub(super) struct Rules<'a> {
    /// The later ones outrank the earlier.
    pub own: [Vec<Gitignore>; 2],
    pub outer: Option<&'a Self>,
    /// The folder is a repository of its own, in which git's outer rules do not apply.
    pub is_top: bool,
    /// Git ignores the folder, and so all that is in it.
    pub is_ignored_by_git: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ignored {
    No,
    ByGit,
    ByAssay,
}

impl Rules<'_> {
    pub fn judge(&self, path: &Path, is_folder: bool) -> Ignored {
        let [by_git, by_assay] = [0, 1].map(|kind| self.ignores(kind, path, is_folder));
        match (by_assay, by_git) {
            (Some(true), _) => Ignored::ByAssay,
            _ if self.is_ignored_by_git => Ignored::ByGit,
            (None, Some(true)) => Ignored::ByGit,
            _ => Ignored::No,
        }
    }

    /// What the files of one kind say; nothing when no line matches.
    pub fn ignores(&self, kind: usize, path: &Path, is_folder: bool) -> Option<bool> {
        let folders =
            std::iter::successors(Some(self), |it| it.outer.filter(|_| kind != 0 || !it.is_top));
        let files = folders.flat_map(|it| it.own[kind].iter().rev());
        let mut matches = files.map(|file| file.matched(path, is_folder));
        matches.find(|found| !found.is_none()).map(|found| found.is_ignore())
    }
}

/// The rules in a file for `folder`. No link may lead it out of `bounds`.
pub(super) fn read(file: &Path, folder: &Path, bounds: &Path) -> anyhow::Result<Gitignore> {
    let target = fs::canonicalize(file)?;
    anyhow::ensure!(target.starts_with(bounds), "the link leaves the scanned tree");
    anyhow::ensure!(target.is_file(), "it is not a regular file");
    parse(&files::read_decoded(&target, MAX_FILE_BYTES)?.text, folder)
}

/// As in git, a line that is no valid pattern matches nothing.
fn parse(text: &str, folder: &Path) -> anyhow::Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.lines() {
        // The builder would read braces as alternatives, which git does not.
        let unescaped = line.replace(r"\{", "{").replace(r"\}", "}");
        let _ = builder.add_line(None, &unescaped.replace('{', r"\{").replace('}', r"\}"));
    }
    Ok(builder.build()?)
}

/// Whether Assay's own ignore files, from `top` down, hide a file. It need not exist.
pub(super) fn is_ignored_by_assay(file: &Path, top: &Path) -> bool {
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let mut rules =
        folders.filter_map(|folder| read(&folder.join(IGNORE_FILES[1]), folder, top).ok());
    rules.find_map(|rules| verdict(&rules, file, false)) == Some(true)
}

impl Workspace {
    /// Whether the tree's `.gitignore` files leave a place out. It need not exist.
    pub fn is_ignored_by_git(&self, place: &str, is_folder: bool) -> bool {
        let in_folder = |folder| {
            let text = self.read(self.find_in(folder, IGNORE_FILES[0])?).ok()?;
            let rules = parse(&text, Path::new("")).ok()?;
            verdict(&rules, Path::new(paths::below(folder, place)?), is_folder)
        };
        paths::ancestors(place).find_map(in_folder) == Some(true)
    }
}

/// Whether rules ignore a path or a folder above it; nothing when no line matches.
fn verdict(rules: &Gitignore, path: &Path, is_folder: bool) -> Option<bool> {
    let found = rules.matched_path_or_any_parents(path, is_folder);
    (!found.is_none()).then(|| found.is_ignore())
}
