//! Keeps results between runs, outside the scanned tree. A stale or damaged entry is never used.

mod per_file;
mod store;

use std::{ops::Deref, path::Path};

use rayon::prelude::*;
use serde::Serialize;

pub use self::per_file::PerFile;
use self::store::Store;
use super::workspace::{FileId, Listing, Stamp, Watch, Workspace};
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

/// A stored result, and those of the files that it read which have been edited since, in order.
pub struct Earlier {
    pub bytes: Bytes,
    pub edited: Vec<FileId>,
}

/// A result that holds for the tree as it is.
pub enum Updated {
    AsStored(Bytes),
    Changed(Bytes),
}

impl Updated {
    pub fn into_bytes(self) -> Bytes {
        let (Self::AsStored(bytes) | Self::Changed(bytes)) = self;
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

    /// A result for the whole tree. `update` gets the one stored for the same listing, if any,
    /// and a view of the tree through which it must do all its reading.
    pub fn whole(
        &self,
        name: &str,
        workspace: &Workspace,
        update: impl FnOnce(&Workspace, Option<Earlier>) -> anyhow::Result<Updated>,
    ) -> anyhow::Result<Bytes> {
        let (key, view) = (self.whole_key(name), workspace.recording());
        let (entry, listing) = rayon::join(
            || self.store.load(&key),
            || {
                view.survey_sources();
                view.listing_digest()
            },
        );
        let (earlier, is_outdated) = entry.and_then(|it| earlier(it, listing, &view)).unzip();
        let updated = update(&view, earlier)?;
        let is_new = matches!(updated, Updated::Changed(_)) || is_outdated == Some(true);
        let bytes = updated.into_bytes();
        if is_new && !view.is_torn() {
            self.save(&key, &(listing, view.recorded().collect::<Vec<_>>()), &bytes);
        }
        Ok(bytes)
    }

    fn save(&self, key: &str, head: &impl Serialize, tail: &[u8]) {
        if let Ok(head) = postcard::to_stdvec(head) {
            self.store.save(key, &[&head, tail]);
        }
    }
}

/// Also tells whether so many stamps are out of date that the entry should be written again.
fn earlier(entry: Vec<u8>, listing: u128, workspace: &Workspace) -> Option<(Earlier, bool)> {
    let ((earlier_listing, stamps), result): ((u128, Vec<(FileId, Stamp)>), _) =
        postcard::take_from_bytes(&entry).ok()?;
    if earlier_listing != listing {
        return None;
    }
    let is_edited = |&&(file, stamp): &&(FileId, Stamp)| workspace.confirm(file, stamp).is_none();
    let edited = stamps.par_iter().filter(is_edited).map(|&(file, _)| file).collect();
    let outdated = workspace.recorded().zip(&stamps).filter(|(now, then)| now != *then).count();
    let bytes = Bytes { start: entry.len() - result.len(), buffer: entry };
    Some((Earlier { bytes, edited }, outdated * REWRITE_SHARE > stamps.len()))
}
