//! What the ignore files inside a tree say of its paths. No others count, so every machine lists the same.

use std::{fs, path::Path};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::MAX_FILE_BYTES;
use crate::files;

/// Git's, and one with the same syntax for Assay alone, which outranks it.
pub(super) const IGNORE_FILES: [&str; 2] = [".gitignore", ".assayignore"];

/// The rules of one folder, by [`IGNORE_FILES`], and those of the folders around it.
#[derive(Default)]
pub(super) struct Rules<'a> {
    pub own: [Option<Gitignore>; 2],
    pub outer: Option<&'a Self>,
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
        let [by_git, by_assay] = [0, 1].map(|kind| {
            let folders = std::iter::successors(Some(self), |rules| rules.outer);
            let mut matches =
                folders.flat_map(|it| &it.own[kind]).map(|it| it.matched(path, is_folder));
            matches.find(|found| !found.is_none()).map(|found| found.is_ignore())
        });
        match (by_assay, by_git) {
            (Some(true), _) => Ignored::ByAssay,
            _ if self.is_ignored_by_git => Ignored::ByGit,
            (None, Some(true)) => Ignored::ByGit,
            _ => Ignored::No,
        }
    }
}

/// The rules in a file. As in git, a line that is no valid pattern matches nothing.
pub(super) fn read(root: &Path, file: &Path) -> anyhow::Result<Gitignore> {
    let target = fs::canonicalize(file)?;
    anyhow::ensure!(target.starts_with(root), "the link leaves the scanned tree");
    anyhow::ensure!(target.is_file(), "it is not a regular file");
    let mut builder = GitignoreBuilder::new(file.parent().unwrap_or(root));
    for line in files::read_decoded(&target, MAX_FILE_BYTES)?.text.lines() {
        // The builder would read braces as alternatives, which git does not.
        let unescaped = line.replace(r"\{", "{").replace(r"\}", "}");
        let _ = builder.add_line(None, &unescaped.replace('{', r"\{").replace('}', r"\}"));
    }
    Ok(builder.build()?)
}
