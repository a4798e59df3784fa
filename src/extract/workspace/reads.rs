//! Records which files a computation read, so that its result can be reused while they stay the same.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use xxhash_rust::xxh3::xxh3_128;

use super::{FileId, Stamp, Workspace, stamp};
use crate::{facts::Diagnostic, files::Decoded};

#[derive(Clone)]
pub(super) struct Reads(Arc<Log>);

struct Log {
    stamps: Vec<OnceLock<Stamp>>,
    /// Some file gave two different texts.
    torn: AtomicBool,
    /// The computation that this one is a part of.
    outer: Option<Reads>,
}

impl Reads {
    fn record(&self, file: FileId, stamp: Stamp) {
        if !self.0.stamps[file.index()].get_or_init(|| stamp).has_content_of(stamp) {
            self.0.torn.store(true, Ordering::Relaxed);
        }
        if let Some(outer) = &self.0.outer {
            outer.record(file, stamp);
        }
    }

    /// Each file read with its stamp, unless one changed between two reads.
    fn stamps(&self) -> Option<Vec<(FileId, Stamp)>> {
        let stamps = (0..)
            .map(FileId)
            .zip(&self.0.stamps)
            .filter_map(|(file, stamp)| Some((file, *stamp.get()?)));
        (!self.0.torn.load(Ordering::Relaxed)).then(|| stamps.collect())
    }
}

impl Workspace {
    /// Runs `work` on a view of the tree, and returns what it read, unless a file changed meanwhile.
    pub fn recording<T>(&self, work: impl FnOnce(Self) -> T) -> (T, Option<Vec<(FileId, Stamp)>>) {
        let stamps = self.files().map(|_| OnceLock::new()).collect();
        let reads = Reads(Arc::new(Log {
            stamps,
            torn: AtomicBool::new(false),
            outer: self.reads.clone(),
        }));
        let result = work(Self { tree: Arc::clone(&self.tree), reads: Some(reads.clone()) });
        (result, reads.stamps())
    }

    pub fn read_stamped(&self, file: FileId) -> (Result<Decoded, Diagnostic>, Stamp) {
        let metadata = self.settled_metadata(file);
        let read = self.read_storage(file);
        let stamp = Stamp::new(metadata, &read);
        self.record(file, stamp);
        (read, stamp)
    }

    /// The file's present stamp, if it holds the same text as under `earlier`. This counts as a read.
    pub fn confirm(&self, file: FileId, earlier: Stamp) -> Option<Stamp> {
        if earlier.metadata.is_some() && earlier.metadata == self.settled_metadata(file) {
            self.record(file, earlier);
            return Some(earlier);
        }
        Some(self.read_stamped(file).1).filter(|stamp| stamp.has_content_of(earlier))
    }

    /// Changes whenever a file or link is added, removed or renamed.
    pub fn listing_digest(&self) -> u128 {
        let listing = (&self.tree.paths, &self.tree.links, &self.tree.diagnostics);
        xxh3_128(&postcard::to_stdvec(&listing).expect("a listing can be serialised"))
    }

    fn settled_metadata(&self, file: FileId) -> Option<u64> {
        stamp::settled_metadata(&self.root()?.join(self.path(file)), std::time::SystemTime::now())
    }

    fn record(&self, file: FileId, stamp: Stamp) {
        if let Some(reads) = &self.reads {
            reads.record(file, stamp);
        }
    }
}
