//! Tells whether a listing still holds, from the metadata of what it was made from.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Listing, repository::Repository, stamp::settled_metadata};

/// A folder's times change whenever an entry in it is added, removed or renamed.
#[derive(Serialize, Deserialize)]
pub struct Watch {
    git_index: Option<PathBuf>,
    /// Each folder and ignore file, and git's index.
    watched: Vec<(PathBuf, u64)>,
}

impl Listing {
    /// A new listing, with a watch on it unless something changed too lately for its times to prove anything.
    pub fn watched(root: &Path) -> (Self, Option<Watch>) {
        let (start, git_index) = (SystemTime::now(), git_index(root));
        let listing = Self::new(root);
        let paths = listing.origins.iter();
        let watched: Option<_> =
            paths.map(|path| Some((path.clone(), settled_metadata(path, start)?))).collect();
        // What could not be listed may come right without a change inside the tree.
        let watched = watched.filter(|_| listing.diagnostics.is_empty());
        (listing, watched.map(|watched| Watch { git_index, watched }))
    }
}

impl Watch {
    pub fn holds(&self, root: &Path) -> bool {
        let now = SystemTime::now();
        self.git_index == git_index(root)
            && self
                .watched
                .par_iter()
                .all(|(path, digest)| settled_metadata(path, now) == Some(*digest))
    }
}

fn git_index(root: &Path) -> Option<PathBuf> {
    Repository::around(root).map(|repository| repository.index_path())
}
