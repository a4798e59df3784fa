//! Tells which parts of a listing still hold, from the metadata of what it was made from.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

use super::{Listing, listing::relative, paths, repository::Repository, stamp::settled_metadata};

/// A folder's times change whenever an entry in it is added, removed or renamed.
#[derive(Serialize, Deserialize)]
pub struct Watch {
    git_index: Option<PathBuf>,
    /// Each ignore file, and git's index. A change to one can reach any folder.
    origins: Vec<(PathBuf, u64)>,
    /// Each folder by its [`prefix`], in order.
    folders: Vec<(SmolStr, u64)>,
    /// The folders that hold a link, whose target may come or go in any other.
    linking: Vec<SmolStr>,
}

impl Listing {
    /// The present listing, walking only the folders that have changed since an `earlier` one. A new
    /// one comes with a watch, unless something changed too lately for its times to prove anything.
    pub fn watched(root: &Path, earlier: Option<(Watch, Self)>) -> (Self, Option<Watch>) {
        let (start, git_index) = (SystemTime::now(), git_index(root));
        let holds = |path: &Path, digest: u64| settled_metadata(path, start) == Some(digest);
        let earlier = earlier.filter(|(watch, _)| {
            watch.git_index == git_index && watch.origins.iter().all(|it| holds(&it.0, it.1))
        });
        let mut renewed = None;
        if let Some((watch, listing)) = earlier {
            let changed = watch.folders.par_iter().filter(|it| !holds(&root.join(&it.0), it.1));
            let changed: Vec<_> = changed.map(|(folder, _)| folder).collect();
            if changed.is_empty() {
                return (listing, None);
            }
            renewed = watch.renew(root, &listing, &changed);
        }
        let (listing, kept) = renewed.unwrap_or_else(|| (Self::new(root), Vec::new()));
        let watch = Watch::new(root, &listing, kept, start, git_index);
        (listing, watch)
    }
}

impl Watch {
    /// `folders` are those that were not walked again.
    fn new(
        root: &Path,
        listing: &Listing,
        mut folders: Vec<(SmolStr, u64)>,
        start: SystemTime,
        git_index: Option<PathBuf>,
    ) -> Option<Self> {
        // What could not be listed may come right without a change inside the tree.
        if !listing.diagnostics.is_empty() {
            return None;
        }
        for folder in &listing.walked {
            folders.push((prefix(root, folder)?, settled_metadata(folder, start)?));
        }
        folders.sort();
        let watched = |path: &PathBuf| Some((path.clone(), settled_metadata(path, start)?));
        let origins = listing.origins.iter().map(watched).collect::<Option<_>>()?;
        let linking = listing.linking.iter().map(|it| prefix(root, it)).collect::<Option<_>>()?;
        Some(Self { git_index, origins, folders, linking })
    }

    /// Walks down to the `changed` folders, and takes the rest from the earlier listing, with its
    /// part of the watch. `None` if that comes upon new rules.
    fn renew(
        &self,
        root: &Path,
        earlier: &Listing,
        changed: &[&SmolStr],
    ) -> Option<(Listing, Vec<(SmolStr, u64)>)> {
        let changed = changed.iter().copied().chain(&self.linking);
        let reached: FxHashSet<_> = changed.flat_map(|it| paths::ancestors(it)).collect();
        let is_unchanged = |folder: &Path| {
            prefix(root, folder).is_some_and(|prefix| {
                !reached.contains(prefix.trim_end_matches('/'))
                    && self.folders.binary_search_by(|it| it.0.cmp(&prefix)).is_ok()
            })
        };
        let mut listing = Listing::without(root, &is_unchanged);
        let known: FxHashSet<_> = self.origins.iter().map(|(path, _)| path).collect();
        if !listing.origins.iter().all(|path| known.contains(path)) {
            return None;
        }
        listing.origins = known.into_iter().cloned().collect();
        let mut kept = Vec::new();
        for folder in &listing.passed {
            let prefix = prefix(root, folder)?;
            let files = paths::starting_with(&earlier.files, &prefix, |it| it);
            listing.files.extend_from_slice(&earlier.files[files]);
            kept.extend_from_slice(
                &self.folders[paths::starting_with(&self.folders, &prefix, |it| &it.0)],
            );
        }
        // This sort merges the runs, which are in order.
        listing.files.sort();
        Some((listing, kept))
    }
}

/// What the paths below a folder start with.
fn prefix(root: &Path, folder: &Path) -> Option<SmolStr> {
    let path = relative(root, folder)?;
    Some(if path.is_empty() { path } else { format_smolstr!("{path}/") })
}

fn git_index(root: &Path) -> Option<PathBuf> {
    Repository::around(root).map(|repository| repository.index_path())
}
