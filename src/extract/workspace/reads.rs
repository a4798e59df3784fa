//! Records which files a computation read, so that its result can be reused while they stay the same.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use rayon::prelude::*;

use super::{Asked, FileId, Stamp, Workspace, questions::QuestionLog, stamp};
use crate::{facts::Diagnostic, files::Decoded};

#[derive(Clone)]
pub(super) struct Reads(Arc<Log>);

#[derive(Default)]
struct Log {
    stamps: Vec<OnceLock<Stamp>>,
    /// The metadata of the files that were surveyed, by [`FileId`].
    surveyed: OnceLock<Vec<Option<u64>>>,
    questions: QuestionLog,
    /// Some file gave two different texts.
    torn: AtomicBool,
    /// The computation that this one is a part of.
    outer: Option<Reads>,
}

impl Reads {
    pub(super) fn questions(&self) -> &QuestionLog {
        &self.0.questions
    }

    fn record(&self, file: FileId, stamp: Stamp) {
        if !self.0.stamps[file.index()].get_or_init(|| stamp).has_content_of(stamp) {
            self.0.torn.store(true, Ordering::Relaxed);
        }
        if let Some(outer) = &self.0.outer {
            outer.record(file, stamp);
        }
    }

    /// The stamp under which this or a surrounding computation has already read a file.
    fn stamp(&self, file: FileId) -> Option<Stamp> {
        let own = self.0.stamps[file.index()].get().copied();
        own.or_else(|| self.0.outer.as_ref()?.stamp(file))
    }
}

impl Workspace {
    /// A view of the tree that notes what is read and asked through it and its clones.
    pub fn recording(&self) -> Self {
        let stamps = self.unwatched().files().map(|_| OnceLock::new()).collect();
        let log = Log { stamps, outer: self.reads.clone(), ..Log::default() };
        Self { tree: Arc::clone(&self.tree), reads: Some(Reads(Arc::new(log))), ..*self }
    }

    /// What has been read through this recording view, in path order.
    pub fn recorded(&self) -> impl Iterator<Item = (FileId, Stamp)> {
        let stamps = self.reads.iter().flat_map(|reads| &reads.0.stamps);
        self.unwatched().files().zip(stamps).filter_map(|(file, stamp)| Some((file, *stamp.get()?)))
    }

    /// What this recording view has been asked of the listing since the last call.
    pub fn take_asked(&self) -> Asked {
        self.reads.as_ref().map(|reads| reads.questions().take()).unwrap_or_default()
    }

    /// Whether a file changed between two reads through this recording view.
    pub fn is_torn(&self) -> bool {
        self.reads.as_ref().is_some_and(|reads| reads.0.torn.load(Ordering::Relaxed))
    }

    pub fn read_stamped(&self, file: FileId) -> (Result<Decoded, Diagnostic>, Stamp) {
        let metadata = self.settled_metadata(file);
        let read = self.read_storage(file);
        let stamp = Stamp::new(metadata, &read);
        self.record(file, stamp);
        (read, stamp)
    }

    /// Takes the metadata of the source files for [`Self::confirm`], ahead of their earlier stamps.
    pub fn survey_sources(&self) {
        let Some(reads) = &self.reads else { return };
        let files = (0..self.tree.paths.len() as u32).into_par_iter().map(FileId);
        let metadata =
            files.map(|file| self.language(file).and_then(|_| self.settled_metadata(file)));
        let _ = reads.0.surveyed.set(metadata.collect());
    }

    /// The file's present stamp, if it holds the same text as under `earlier`. This counts as a read.
    pub fn confirm(&self, file: FileId, earlier: Stamp) -> Option<Stamp> {
        let surveyed = self.reads.as_ref().and_then(|it| it.0.surveyed.get()?[file.index()]);
        let is_untouched = || {
            earlier.metadata.is_some()
                && earlier.metadata == surveyed.or_else(|| self.settled_metadata(file))
        };
        let present = (self.reads.as_ref().and_then(|reads| reads.stamp(file)))
            .unwrap_or_else(|| if is_untouched() { earlier } else { self.read_stamped(file).1 });
        self.record(file, present);
        present.has_content_of(earlier).then_some(present)
    }

    fn settled_metadata(&self, file: FileId) -> Option<u64> {
        let path = Some(self.path(file)).filter(|path| !self.is_from_git(path))?;
        stamp::settled_metadata(&self.root()?.join(path), std::time::SystemTime::now())
    }

    fn record(&self, file: FileId, stamp: Stamp) {
        if let Some(reads) = &self.reads {
            reads.record(file, stamp);
        }
    }
}
