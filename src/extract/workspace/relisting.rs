//! How a listing differs from an earlier one: the files that came and went, and the ids of the rest.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{FileId, Language, Question, Workspace, paths};

#[derive(Default)]
pub struct Relisting {
    /// By earlier id: see [`Self::place`].
    places: Vec<FileId>,
    /// In order, by their present ids.
    pub came: Vec<(FileId, SmolStr)>,
    /// In order, by their earlier ids.
    pub gone: Vec<(FileId, SmolStr)>,
    /// The digest of each question that may have another answer now.
    pub(super) changed_answers: FxHashSet<u32>,
}

impl Workspace {
    /// Changes whenever a file or link is added, removed or renamed.
    pub fn encoded_listing(&self) -> Vec<u8> {
        let listing = (&self.tree.paths, &self.tree.links, &self.tree.diagnostics);
        postcard::to_stdvec(&listing).expect("a listing can be serialised")
    }
}

impl Relisting {
    /// From an earlier [`Workspace::encoded_listing`]. `None` if more than the files differs, or
    /// none is left.
    pub fn new(earlier: &[u8], workspace: &Workspace) -> Option<Self> {
        let tree = &workspace.tree;
        let (paths, links, diagnostics): (Vec<&str>, Vec<_>, Vec<_>) =
            postcard::from_bytes(earlier).ok()?;
        if tree.links != links || tree.diagnostics != diagnostics || tree.paths.is_empty() {
            return None;
        }
        let (mut relisting, mut latest) = (Self::default(), FileId(0));
        let present = tree.paths.iter().zip((0..).map(FileId));
        for pair in paths.into_iter().merge_join_by(present, |then, now| (*then).cmp(now.0)) {
            latest = pair.as_ref().right().map_or(latest, |now| now.1);
            let earlier_id = FileId(relisting.places.len() as u32);
            relisting.places.extend(pair.has_left().then_some(latest));
            match pair {
                EitherOrBoth::Left(path) => relisting.gone.push((earlier_id, path.into())),
                EitherOrBoth::Right((path, file)) => relisting.came.push((file, path.clone())),
                EitherOrBoth::Both(..) => {}
            }
        }
        relisting.changed_answers = relisting.questions(workspace).map(Question::digest).collect();
        Some(relisting)
    }

    pub fn is_empty(&self) -> bool {
        self.came.is_empty() && self.gone.is_empty()
    }

    /// The paths of the files that came or went.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.came.iter().chain(&self.gone).map(|(_, path)| path.as_str())
    }

    /// The present id for an earlier one. A file that is gone gets that of a neighbour, its heir,
    /// so whatever was ordered by file stays so.
    pub fn place(&self, earlier: FileId) -> FileId {
        self.places[earlier.index()]
    }

    /// The present id of a file that is still there.
    pub fn kept(&self, earlier: FileId) -> Option<FileId> {
        let is_gone = self.gone.binary_search_by_key(&earlier, |it| it.0).is_ok();
        (!is_gone).then(|| self.place(earlier))
    }

    /// Gives some files their present ids, and tells whether all of them are still there.
    pub fn keep(&self, files: &mut Vec<FileId>) -> bool {
        let count = files.len();
        *files = files.iter().filter_map(|&file| self.kept(file)).collect();
        files.len() == count
    }

    /// The files below a folder that are in both listings.
    pub fn kept_under(&self, workspace: &Workspace, folder: &str) -> impl Iterator<Item = FileId> {
        let files = workspace.unwatched().files_under(folder);
        files.filter(|file| self.came.binary_search_by_key(file, |it| it.0).is_err())
    }

    fn questions(&self, workspace: &Workspace) -> impl Iterator<Item = Question<'_>> {
        let of_files = self.paths().flat_map(|path| {
            let name = paths::file_name(path);
            let file = Question::File(paths::parent(path), name);
            let language = Language::of(path).map(Question::Language);
            [file, Question::Named(name), Question::Stem(paths::stem(path))]
                .into_iter()
                .chain(language)
        });
        let of_folders = self.paths().flat_map(paths::ancestors).unique().flat_map(|folder| {
            let may_be_new_or_gone = self.kept_under(workspace, folder).next().is_none();
            may_be_new_or_gone
                .then_some(Question::Folder(folder))
                .into_iter()
                .chain([Question::Under(folder)])
        });
        of_files.chain(of_folders)
    }
}
