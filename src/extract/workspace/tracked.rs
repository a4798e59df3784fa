//! The files that git tracks, which belong to a project even where `.gitignore` matches them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use gix_index::{File, decode::Options, hash::Kind};

/// The index of the repository around a tree.
pub(super) struct Tracked {
    index: File,
    top: PathBuf,
}

impl Tracked {
    pub fn around(root: &Path) -> Option<Self> {
        let (top, index) = index_around(root)?;
        let options = Options { thread_limit: Some(1), ..Options::default() };
        Some(Self { index: File::at(index, Kind::Sha1, true, options).ok()?, top: top.to_owned() })
    }

    /// Whether git tracks this file, or one below this folder.
    pub fn holds(&self, path: &Path) -> bool {
        super::listing::relative(&self.top, path).is_some_and(|path| {
            self.index.entry_index_by_path(path.as_str().into()).is_ok()
                || self.index.prefixed_entries(format!("{path}/").as_str().into()).is_some()
        })
    }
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
