//! Keeps results between runs, outside the scanned tree. A stale or damaged entry is never used.

mod store;

use std::path::Path;

use rayon::{iter::Either, prelude::*};
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};

use self::store::Store;
use super::workspace::{FileId, Listing, Stamp, Watch, Workspace};
use crate::{
    facts::Diagnostic,
    files::{self, Decoded},
};

/// Names the cache's folder, in place of `assay` in the user's cache folder.
pub const FOLDER_VARIABLE: &str = "ASSAY_CACHE_DIR";

/// An entry is written again once one file in this many is out of date. Until then, redoing those costs less.
const REWRITE_SHARE: usize = 50;

pub struct Cache {
    store: Store,
    tree: String,
}

/// One file's result in an entry: its path, its stamp and the serialised result.
type Packed<'a> = (&'a str, Stamp, Bytes<'a>);

#[derive(Clone, Copy, serde::Deserialize)]
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Cache {
    /// `None` when `folder` lies inside the tree, which a scan must leave as it is.
    pub fn open(folder: &Path, root: &Path) -> Option<Self> {
        let root = root.canonicalize().ok()?;
        let folder = files::real_path(folder).ok().filter(|folder| !folder.starts_with(&root))?;
        Some(Self { store: Store::new(folder)?, tree: format!("{root:?}") })
    }

    /// The files under `root`, without a walk when no folder has changed.
    pub fn listing(&self, root: &Path) -> Listing {
        let key = format!("{} listing", self.tree);
        let stored = self
            .store
            .load(&key)
            .and_then(|bytes| postcard::from_bytes::<(Watch, Listing)>(&bytes).ok());
        if let Some((_, listing)) = stored.filter(|(watch, _)| watch.holds(root)) {
            return listing;
        }
        let (listing, watch) = Listing::watched(root);
        if let Some(watch) = watch {
            self.save(&key, &(watch, &listing));
        }
        listing
    }

    /// `compute` for each of `files`, reusing the results for those whose path and text are unchanged.
    pub fn per_file<T: Serialize + DeserializeOwned + Send + Sync>(
        &self,
        name: &str,
        workspace: &Workspace,
        files: &[FileId],
        compute: impl Fn(FileId, Result<Decoded, Diagnostic>) -> T + Sync,
    ) -> Vec<T> {
        let key = format!("{} files {name}", self.tree);
        let bytes = self.store.load(&key).unwrap_or_default();
        let entry: Vec<Packed> = postcard::from_bytes(&bytes).unwrap_or_default();
        let mut packed: FxHashMap<FileId, Packed> = entry
            .into_iter()
            .filter_map(|packed| Some((workspace.find(packed.0)?, packed)))
            .collect();
        packed.retain(|&file, (path, ..)| workspace.path(file) == path);

        let reuse = |file| {
            let &(_, earlier, Bytes(result)) = packed.get(&file)?;
            let stamp = workspace.confirm(file, earlier)?;
            Some((postcard::from_bytes(result).ok()?, (stamp != earlier).then_some(stamp)))
        };
        let redo = |file| {
            let (read, stamp) = workspace.read_stamped(file);
            (compute(file, read), Some(stamp))
        };
        let (results, new_stamps): (Vec<T>, Vec<Option<Stamp>>) = files
            .par_iter()
            .with_max_len(8)
            .map(|&file| reuse(file).unwrap_or_else(|| redo(file)))
            .unzip();

        if new_stamps.iter().flatten().count() * REWRITE_SHARE > files.len() {
            let renewed = files.par_iter().zip(&results).zip(new_stamps);
            let renewed: Vec<_> = renewed
                .filter_map(|((&file, result), stamp)| {
                    Some((file, stamp?, postcard::to_stdvec(result).ok()?))
                })
                .collect();
            for (file, stamp, result) in &renewed {
                packed.insert(*file, (workspace.path(*file), *stamp, Bytes(result)));
            }
            self.save(&key, &packed.into_values().collect::<Vec<_>>());
        }
        results
    }

    /// The result of `compute`, reused while the listing and every file that it read are unchanged.
    /// When some are not, `mend` may bring the earlier result up to date with the edited files.
    pub fn whole<T: Serialize + DeserializeOwned + Send>(
        &self,
        name: &str,
        workspace: &Workspace,
        mend: impl FnOnce(T, &[FileId]) -> Option<T>,
        compute: impl FnOnce(Workspace) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let key = format!("{} whole {name}", self.tree);
        let listing = workspace.listing_digest();
        let reused = match self.earlier(&key, listing, workspace) {
            Some((result, edited)) if edited.is_empty() => Some(result),
            Some((result, edited)) => mend(result, &edited),
            None => None,
        };
        if let Some(result) = reused {
            return Ok(result);
        }
        let (result, stamps) = workspace.recording(compute);
        let result = result?;
        if let Some(stamps) = stamps {
            self.save(&key, &((listing, stamps), &result));
        }
        Ok(result)
    }

    /// The result stored for this listing, and those of the files it read that have been edited since.
    fn earlier<T: Serialize + DeserializeOwned + Send>(
        &self,
        key: &str,
        listing: u128,
        workspace: &Workspace,
    ) -> Option<(T, Vec<FileId>)> {
        let bytes = self.store.load(key)?;
        let ((earlier_listing, earlier), rest): ((u128, Vec<(FileId, Stamp)>), _) =
            postcard::take_from_bytes(&bytes).ok()?;
        if earlier_listing != listing {
            return None;
        }
        let confirm = |&(file, stamp): &(FileId, Stamp)| match workspace.confirm(file, stamp) {
            Some(stamp) => Either::Left((file, stamp)),
            None => Either::Right(file),
        };
        let (result, (stamps, edited)): (Option<T>, (Vec<_>, Vec<_>)) = rayon::join(
            || postcard::from_bytes(rest).ok(),
            || earlier.par_iter().partition_map(confirm),
        );
        let result = result?;
        let outdated = stamps.iter().zip(&earlier).filter(|(now, then)| now != then).count();
        if edited.is_empty() && outdated * REWRITE_SHARE > stamps.len() {
            self.save(key, &((listing, stamps), &result));
        }
        Some((result, edited))
    }

    fn save(&self, key: &str, entry: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(entry) {
            self.store.save(key, &bytes);
        }
    }
}
