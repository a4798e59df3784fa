//! Keeps results between runs, outside the scanned tree. A stale or damaged entry is never used.

mod per_file;
mod store;

use std::{
    ops::{Deref, DerefMut},
    path::Path,
};

use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

pub use self::per_file::PerFile;
use self::store::Store;
use super::workspace::{FileId, Listing, Relisting, Stamp, Watch, Workspace};
use crate::files;

/// Names the cache's folder, in place of `assay` in the user's cache folder.
pub const FOLDER_VARIABLE: &str = "ASSAY_CACHE_DIR";

/// An entry is written again once one file in this many is out of date. Until then, redoing those costs less.
const REWRITE_SHARE: usize = 50;

#[derive(Clone)]
pub struct Cache {
    store: Store,
    tree: String,
}

/// A stored result, and what has changed since.
pub struct Earlier {
    pub bytes: Bytes,
    /// Those of the files that it read which have been edited, in order, by their present ids.
    pub edited: Vec<FileId>,
    pub relisting: Relisting,
    /// So many stamps are out of date that the entry should be written again.
    pub is_outdated: bool,
}

/// A result that holds for the tree as it is.
pub enum Updated {
    AsStored(Bytes),
    /// Made from the stored one so quickly that it is not worth storing.
    Passing(Bytes),
    Changed(Bytes),
}

impl Updated {
    pub fn into_bytes(self) -> Bytes {
        let (Self::AsStored(bytes) | Self::Passing(bytes) | Self::Changed(bytes)) = self;
        bytes
    }
}

/// A serialised result: the end of a buffer.
pub struct Bytes {
    buffer: Vec<u8>,
    start: usize,
}

impl From<Vec<u8>> for Bytes {
    fn from(buffer: Vec<u8>) -> Self {
        Self { buffer, start: 0 }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

impl DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..]
    }
}

impl Bytes {
    /// Replaces the last `length` bytes.
    pub fn replace_end(&mut self, length: usize, end: &[u8]) {
        self.buffer.truncate(self.buffer.len() - length);
        self.buffer.reserve_exact(end.len());
        self.buffer.extend_from_slice(end);
    }
}

impl Cache {
    /// `None` when `folder` lies inside the tree, which a scan must leave as it is.
    pub fn open(folder: &Path, root: &Path) -> Option<Self> {
        let root = root.canonicalize().ok()?;
        let folder = files::real_path(folder).ok().filter(|folder| !folder.starts_with(&root))?;
        Some(Self { store: Store::new(folder)?, tree: format!("{root:?}") })
    }

    /// The files under `root`, with a walk of only the folders that have changed.
    pub fn listing(&self, root: &Path) -> Listing {
        let key = format!("{} listing", self.tree);
        let stored = self
            .store
            .load(&key)
            .and_then(|bytes| postcard::from_bytes::<(Watch, Listing)>(&bytes).ok());
        let (listing, watch) = Listing::watched(root, stored);
        if let Some(watch) = watch {
            self.save(&key, &(watch, &listing), &[]);
        }
        listing
    }

    /// The results that are kept under `name` for single files.
    pub fn per_file(&self, name: &str, workspace: &Workspace) -> PerFile {
        PerFile::load(self.store.clone(), format!("{} files {name}", self.tree), workspace)
    }

    /// Whether [`Self::whole`] has stored something under `name`, of use or not.
    pub fn has(&self, name: &str) -> bool {
        self.store.path(&self.whole_key(name)).exists()
    }

    fn whole_key(&self, name: &str) -> String {
        format!("{} whole {name}", self.tree)
    }

    /// A result for the whole tree. `update` gets the stored one, if it is of use, and a
    /// view of the tree through which it must do all its reading.
    pub fn whole(
        &self,
        name: &str,
        workspace: &Workspace,
        update: impl FnOnce(&Workspace, Option<Earlier>) -> anyhow::Result<Updated>,
    ) -> anyhow::Result<Bytes> {
        let (key, view) = (self.whole_key(name), workspace.recording());
        let (entry, (digest, listing)) = rayon::join(
            || self.store.load(&key),
            || {
                view.survey_sources();
                let listing = view.encoded_listing();
                (xxh3_128(&listing), listing)
            },
        );
        // The listing is an entry of its own, since only a run that finds another needs to read it.
        let listing_key = format!("{key} listing");
        let mut is_listing_stored = false;
        let relist = |earlier_digest| {
            is_listing_stored = earlier_digest == digest;
            if is_listing_stored {
                return Some(Relisting::default());
            }
            let stored = self.store.load(&listing_key).filter(|it| xxh3_128(it) == earlier_digest);
            Relisting::new(&stored?, workspace)
        };
        let earlier = entry.and_then(|entry| earlier(entry, relist, &view));
        let is_outdated = earlier.as_ref().is_some_and(|it| it.is_outdated);
        let updated = update(&view, earlier)?;
        let is_new = match updated {
            Updated::AsStored(_) => is_outdated,
            Updated::Passing(_) => false,
            Updated::Changed(_) => true,
        };
        let bytes = updated.into_bytes();
        if is_new && !view.is_torn() {
            if !is_listing_stored {
                self.store.save(&listing_key, &[&listing]);
            }
            self.save(&key, &(digest, view.recorded().collect::<Vec<_>>()), &bytes);
        }
        Ok(bytes)
    }

    fn save(&self, key: &str, head: &impl Serialize, tail: &[u8]) {
        if let Ok(head) = postcard::to_stdvec(head) {
            self.store.save(key, &[&head, tail]);
        }
    }
}

/// `relist` gets the digest of the listing that the entry was made for.
fn earlier(
    entry: Vec<u8>,
    relist: impl FnOnce(u128) -> Option<Relisting>,
    workspace: &Workspace,
) -> Option<Earlier> {
    let ((listing, mut stamps), result): ((u128, Vec<(FileId, Stamp)>), _) =
        postcard::take_from_bytes(&entry).ok()?;
    let relisting = relist(listing)?;
    if !relisting.is_empty() {
        stamps.retain_mut(|(file, _)| relisting.kept(*file).map(|now| *file = now).is_some());
    }
    let is_edited = |&&(file, stamp): &&(FileId, Stamp)| workspace.confirm(file, stamp).is_none();
    let edited = stamps.par_iter().filter(is_edited).map(|&(file, _)| file).collect();
    let outdated = workspace.recorded().zip(&stamps).filter(|(now, then)| now != *then).count();
    let bytes = Bytes { start: entry.len() - result.len(), buffer: entry };
    Some(Earlier { bytes, edited, relisting, is_outdated: outdated * REWRITE_SHARE > stamps.len() })
}
