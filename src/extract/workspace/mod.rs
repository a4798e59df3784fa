//! The files of one scanned tree. All reading goes through here, so nothing outside it is read.

mod ignoring;
mod language;
mod listing;
mod lookup;
pub mod paths;
mod questions;
mod reads;
mod relisting;
mod repository;
mod revision;
mod stamp;
mod unread;
mod walk;
mod watch;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use smol_str::SmolStr;

pub use self::{
    language::Language,
    listing::Listing,
    lookup::Lookup,
    questions::{Asked, Question},
    relisting::Relisting,
    stamp::{CLOCK_TICK, Stamp},
    unread::{UnreadLanguages, unread_language},
    watch::Watch,
};
use crate::{facts::Diagnostic, files};

/// The largest source file or manifest that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file's place in its workspace. Ids are ordered as paths are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct Workspace {
    tree: Arc<Tree>,
    reads: Option<reads::Reads>,
    /// Whether the files that users name, such as rule files, must lie in the tree too.
    pub is_confined: bool,
}

struct Tree {
    storage: Storage,
    paths: Vec<SmolStr>,
    ids: FxHashMap<SmolStr, FileId>,
    links: Vec<(SmolStr, SmolStr)>,
    diagnostics: Vec<Diagnostic>,
}

enum Storage {
    Disk(PathBuf),
    /// The disk, but for the files that were different at a commit. One that is too large has no bytes.
    Earlier(PathBuf, FxHashMap<SmolStr, Option<Vec<u8>>>),
    Memory(FxHashMap<SmolStr, String>),
}

impl Workspace {
    pub fn open(root: &Path) -> anyhow::Result<Self> {
        Self::listed_by(root, Listing::new)
    }

    /// Opens a tree, given the means to list it from its absolute path.
    pub fn listed_by(root: &Path, list: impl FnOnce(&Path) -> Listing) -> anyhow::Result<Self> {
        super::workers::start_workers()?;
        let absolute =
            root.canonicalize().with_context(|| format!("cannot scan {}", root.display()))?;
        ensure!(absolute.is_dir(), "cannot scan {}: it is not a folder", root.display());
        let listing = list(&absolute);
        Ok(Self::new(Storage::Disk(absolute), listing))
    }

    /// A tree held in memory, written as one text in which a line `//- path` starts each file.
    pub fn from_text(text: &str) -> Self {
        let texts = (text.split("//- ").skip(1))
            .map(|file| file.split_once('\n').unwrap_or((file, "")))
            .map(|(path, text)| (path.trim().into(), text.to_owned()))
            .collect();
        Self::in_memory(texts)
    }

    fn in_memory(texts: FxHashMap<SmolStr, String>) -> Self {
        let listing = Listing { files: texts.keys().cloned().collect(), ..Default::default() };
        Self::new(Storage::Memory(texts), listing)
    }

    fn new(storage: Storage, listing: Listing) -> Self {
        let Listing { files: mut paths, mut links, mut diagnostics, .. } = listing;
        paths.sort_unstable();
        links.sort_unstable();
        links.dedup();
        diagnostics.sort_unstable();
        diagnostics.dedup();
        let ids = paths.iter().cloned().zip((0..).map(FileId)).collect();
        Self {
            tree: Arc::new(Tree { storage, paths, ids, links, diagnostics }),
            reads: None,
            is_confined: false,
        }
    }

    /// The absolute folder, unless the tree is held in memory.
    pub fn root(&self) -> Option<&Path> {
        match &self.tree.storage {
            Storage::Disk(root) | Storage::Earlier(root, _) => Some(root),
            Storage::Memory(_) => None,
        }
    }

    /// The listing. What a recording view is asked through this counts for its whole result.
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup { log: self.reads.as_ref().map(reads::Reads::questions), ..self.unwatched() }
    }

    /// The listing, for questions that only decide where the names in one file lead.
    pub fn on_behalf_of(&self, file: FileId) -> Lookup<'_> {
        Lookup { asker: Some(file), ..self.lookup() }
    }

    /// The listing, with no question noted. It is for a caller whose result no file can change by
    /// coming or going, or that is told of those files in another way.
    pub fn unwatched(&self) -> Lookup<'_> {
        Lookup { tree: &self.tree, log: None, asker: None }
    }

    /// Every file. A kept result that needs only some outlives more changes if it asks for those.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        self.lookup().files()
    }

    pub fn paths(&self) -> &[SmolStr] {
        self.lookup().paths()
    }

    pub fn path(&self, file: FileId) -> &SmolStr {
        &self.tree.paths[file.index()]
    }

    pub fn language(&self, file: FileId) -> Option<Language> {
        Language::of(self.path(file))
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.lookup().find(path)
    }

    pub fn find_in(&self, folder: &str, relative: &str) -> Option<FileId> {
        self.lookup().find_in(folder, relative)
    }

    pub fn nearest(&self, path: &str, name: &str) -> Option<FileId> {
        self.lookup().nearest(path, name)
    }

    pub fn files_under(&self, folder: &str) -> impl ExactSizeIterator<Item = FileId> + use<> {
        self.lookup().files_under(folder)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.lookup().is_folder(path)
    }

    pub fn files_named<'w>(&'w self, name: &'w str) -> impl Iterator<Item = FileId> + 'w {
        self.lookup().files_named(name)
    }

    /// The normalised path of the sub-folder that a user names: from the root, or as the shell completes it.
    pub fn folder_named(&self, written: &str) -> Option<String> {
        self.readings(written).find(|folder| !folder.is_empty() && self.is_folder(folder))
    }

    /// The paths in the tree that a user may mean by `written`.
    pub fn readings(&self, written: &str) -> impl Iterator<Item = String> {
        let on_disk = self
            .root()
            .and_then(|root| listing::relative(root, &std::fs::canonicalize(written).ok()?));
        paths::join("", &written.replace('\\', "/")).into_iter().chain(on_disk.map(String::from))
    }

    /// A file's text, without a byte-order mark. Bytes that are not UTF-8 are replaced.
    pub fn read(&self, file: FileId) -> Result<String, Diagnostic> {
        self.read_decoded(file).map(|decoded| decoded.text)
    }

    pub fn read_decoded(&self, file: FileId) -> Result<files::Decoded, Diagnostic> {
        if self.reads.is_some() { self.read_stamped(file).0 } else { self.read_storage(file) }
    }

    fn read_storage(&self, file: FileId) -> Result<files::Decoded, Diagnostic> {
        let path = self.path(file);
        let read = match &self.tree.storage {
            Storage::Memory(texts) => Ok(files::decode(texts[path].as_bytes())),
            Storage::Earlier(_, blobs) if blobs.contains_key(path) => {
                blobs[path].as_deref().map(files::decode).ok_or(files::too_large(MAX_FILE_BYTES))
            }
            Storage::Disk(root) | Storage::Earlier(root, _) => {
                files::read_decoded(&root.join(path), MAX_FILE_BYTES)
            }
        };
        read.map_err(|error| Diagnostic::unparsed(path.clone(), None, format!("not read: {error}")))
    }

    /// A JSON manifest, which may hold comments and trailing commas.
    pub fn read_json<T: DeserializeOwned>(&self, file: FileId) -> Result<T, Diagnostic> {
        files::parse_jsonc(&self.read(file)?).map_err(|error| {
            Diagnostic::unparsed(self.path(file).clone(), None, format!("not valid JSON: {error}"))
        })
    }

    /// What could not be listed.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.tree.diagnostics
    }
}
