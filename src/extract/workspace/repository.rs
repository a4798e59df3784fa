//! What a git repository says of its work tree: the files that it tracks, and its submodules.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use gix_index::{File, decode::Options, file::init::OpenError, hash::Kind};

use super::{MAX_FILE_BYTES, listing::relative};
use crate::files;

pub(super) const SUBMODULES_FILE: &str = ".gitmodules";

pub(super) struct Repository {
    pub top: PathBuf,
    git_folder: PathBuf,
    /// Read only when some answer needs it. The error is why it could not be opened, if so.
    index: OnceLock<Result<File, Option<ErrorKind>>>,
}

impl Repository {
    /// The closest repository that holds `root`.
    pub fn around(root: &Path) -> Option<Self> {
        root.ancestors().find_map(Self::at)
    }

    pub fn at(top: &Path) -> Option<Self> {
        let mut git_folder = top.join(".git");
        if git_folder.is_file() {
            // A linked work tree or a submodule.
            git_folder =
                top.join(fs::read_to_string(git_folder).ok()?.strip_prefix("gitdir:")?.trim());
        }
        git_folder.is_dir().then(|| Self {
            top: top.to_owned(),
            git_folder,
            index: OnceLock::new(),
        })
    }

    pub fn index_path(&self) -> PathBuf {
        self.git_folder.join("index")
    }

    /// Linked work trees share this file.
    pub fn exclude_path(&self) -> PathBuf {
        let link = self.git_folder.join("commondir");
        let common = link.is_file().then(|| fs::read_to_string(link).ok()).flatten();
        self.git_folder.join(common.unwrap_or_default().trim()).join("info/exclude")
    }

    /// Whether git tracks this file, or one below this folder.
    pub fn tracks(&self, path: &Path) -> bool {
        self.index().zip(relative(&self.top, path)).is_some_and(|(index, path)| {
            index.entry_index_by_path(path.as_str().into()).is_ok()
                || index.prefixed_entries(format!("{path}/").as_str().into()).is_some()
        })
    }

    /// Whether the folder is a submodule; nothing when there is no index to tell.
    pub fn is_submodule(&self, folder: &Path) -> Option<bool> {
        let entry = self.index()?.entry_by_path(relative(&self.top, folder)?.as_str().into());
        Some(entry.is_some_and(|entry| entry.mode.is_submodule()))
    }

    /// Why the index was needed and could not be read, if it is there.
    pub fn fault(&self) -> Option<ErrorKind> {
        self.index.get()?.as_ref().err()?.filter(|&kind| kind != ErrorKind::NotFound)
    }

    fn index(&self) -> Option<&File> {
        let options = Options { thread_limit: Some(1), ..Options::default() };
        let read = || {
            File::at(self.index_path(), Kind::Sha1, true, options)
                .map_err(|error| error.downcast_any_ref::<OpenError>().map(|it| it.source.kind()))
        };
        self.index.get_or_init(read).as_ref().ok()
    }
}

/// The folders that the `.gitmodules` in `top` names.
pub(super) fn declared_submodules(top: &Path) -> io::Result<Vec<PathBuf>> {
    let file = top.join(SUBMODULES_FILE);
    if !file.symlink_metadata().is_ok_and(|it| it.is_file()) {
        return Ok(Vec::new());
    }
    let text = files::read_decoded(&file, MAX_FILE_BYTES)?.text;
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let folders = settings.filter(|(key, _)| key.trim().eq_ignore_ascii_case("path"));
    let folders =
        folders.filter_map(|(_, path)| super::paths::join("", path.trim().trim_matches('"')));
    Ok(folders.map(|folder| top.join(folder)).collect())
}
