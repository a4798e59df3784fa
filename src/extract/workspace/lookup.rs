//! Finds files by their paths, and notes each question, so that a result can outlive the listing.

use smol_str::SmolStr;

use super::{
    FileId, Language, Tree, paths,
    questions::{Question, QuestionLog},
};

/// The listing, as one part of a computation sees it.
#[derive(Clone, Copy)]
pub struct Lookup<'w> {
    pub(super) tree: &'w Tree,
    pub(super) log: Option<&'w QuestionLog>,
    /// The only file whose links depend on the answers. Without one, the whole result does.
    pub(super) asker: Option<FileId>,
}

impl<'w> Lookup<'w> {
    /// Notes a question that the caller answers from an index of its own.
    pub fn depend_on(self, question: Question) {
        if let Some(log) = self.log {
            log.note(question, self.asker);
        }
    }

    /// Every file, source or not, in path order.
    pub fn files(self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.paths().len() as u32).map(FileId)
    }

    /// Every path, indexed by [`FileId`].
    pub fn paths(self) -> &'w [SmolStr] {
        self.depend_on(Question::Under(""));
        &self.tree.paths
    }

    pub fn path(self, file: FileId) -> &'w SmolStr {
        &self.tree.paths[file.index()]
    }

    /// The file at a normalised path, which may lead through a link inside the tree.
    pub fn find(self, path: &str) -> Option<FileId> {
        let at = |path: &str| {
            if self.log.is_some() {
                self.depend_on(Question::File(paths::parent(path), paths::file_name(path)));
            }
            self.tree.ids.get(path).copied()
        };
        at(path).or_else(|| at(&self.through_link(path)?))
    }

    /// The file at `relative`, seen from `folder`.
    pub fn find_in(self, folder: &str, relative: &str) -> Option<FileId> {
        self.find(&paths::join(folder, relative)?)
    }

    /// The closest file called `name` in the folders above `path`.
    pub fn nearest(self, path: &str, name: &str) -> Option<FileId> {
        paths::ancestors(path).find_map(|folder| self.find_in(folder, name))
    }

    /// The files at any depth below a folder, in path order.
    pub fn files_under(self, folder: &str) -> impl ExactSizeIterator<Item = FileId> + use<> {
        self.below(folder, |folder| Question::Under(folder))
    }

    pub fn is_folder(self, path: &str) -> bool {
        self.below(path, |folder| Question::Folder(folder)).len() > 0
    }

    /// Whether there is a file or a folder at a path.
    pub fn exists(self, path: &str) -> bool {
        self.is_folder(path) || self.find(path).is_some()
    }

    /// Whether some file below a folder has a path that `fits`. Once one does, no other matters.
    pub fn has_under(self, folder: &str, fits: impl Fn(&str) -> bool) -> bool {
        let mut files = Self { log: None, ..self }.files_under(folder);
        match files.find(|&file| fits(self.path(file))) {
            Some(file) => self.find(self.path(file)).is_some(),
            None => self.files_under(folder).any(|file| fits(self.path(file))),
        }
    }

    /// Every file called `name`, in path order.
    pub fn files_named(self, name: &'w str) -> impl Iterator<Item = FileId> + 'w {
        let fits = move |path: &str| path.ends_with(name) && paths::file_name(path) == name;
        self.scan(Question::Named(name), fits)
    }

    /// Every file of a language, in path order.
    pub fn files_in(self, language: Language) -> impl Iterator<Item = FileId> + 'w {
        self.scan(Question::Language(language), move |path| Language::of(path) == Some(language))
    }

    /// Every file whose path holds `text`, in path order.
    pub fn files_holding(self, text: &'w str) -> impl Iterator<Item = FileId> + 'w {
        self.scan(Question::Holding(text), move |path| path.contains(text))
    }

    fn scan<F: Fn(&str) -> bool>(
        self,
        question: Question,
        fits: F,
    ) -> impl Iterator<Item = FileId> + use<'w, F> {
        self.depend_on(question);
        let files = self.tree.paths.iter().zip((0..).map(FileId));
        files.filter(move |(path, _)| fits(path)).map(|(_, file)| file)
    }

    fn below(
        self,
        folder: &str,
        question: fn(&str) -> Question,
    ) -> impl ExactSizeIterator<Item = FileId> + use<> {
        let target = self.through_link(folder);
        let folder = target.as_deref().unwrap_or(folder);
        self.depend_on(question(folder));
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        paths::starting_with(&self.tree.paths, &prefix, |it| it).map(|index| FileId(index as u32))
    }

    fn through_link(self, path: &str) -> Option<String> {
        self.tree.links.iter().find_map(|(link, target)| {
            let rest = if link == path { "" } else { paths::below(link, path)? };
            paths::join(target, rest)
        })
    }
}
