//! The files that git tracks, which belong to a project even where `.gitignore` matches them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use gix_index::{File, decode::Options, hash::Kind};

/// The tracked files below `root` that `is_listed` lacks, from the index of the repository around it.
pub(super) fn unlisted(root: &Path, is_listed: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let Some((top, index)) = index_around(root) else { return Vec::new() };
    let options = Options { thread_limit: Some(1), ..Options::default() };
    let Ok(index) = File::at(index, Kind::Sha1, true, options) else { return Vec::new() };
    let prefix = super::listing::relative(top, root).unwrap_or_default();
    let paths = index.entries().iter().filter_map(|entry| str::from_utf8(entry.path(&index)).ok());
    let below = paths.filter_map(|path| super::paths::below(&prefix, path));
    below.filter(|path| !is_listed(path)).map(|path| root.join(path)).collect()
}

/// The top folder of the closest repository, and the path of its index.
pub(super) fn index_around(root: &Path) -> Option<(&Path, PathBuf)> {
    root.ancestors().find_map(|folder| {
        let mut git = folder.join(".git");
        if git.is_file() {
            // A linked work tree or a submodule.
            git = folder.join(fs::read_to_string(git).ok()?.strip_prefix("gitdir:")?.trim());
        }
        Some((folder, git.join("index"))).filter(|(_, index)| index.is_file())
    })
}
