//! The scripts of a workspace, and what kind of file each is.

use rustc_hash::FxHashSet;

use super::{Place, Resolver};
use crate::extract::{
    Env,
    analyses::Analyses,
    lang::script::{FunctionId, Script},
    workspace::{FileId, Workspace},
};

/// A function of the tree.
pub type Code = (FileId, FunctionId);

/// The scripts of a workspace, ready to be evaluated.
pub struct Scripts<'p, R: ?Sized = dyn Resolver + 'p> {
    pub workspace: &'p Workspace,
    pub analyses: &'p Analyses,
    pub modules: &'p R,
    pub env: &'p Env,
}

impl<R: ?Sized> Clone for Scripts<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: ?Sized> Copy for Scripts<'_, R> {}

impl<'p, R: ?Sized> Scripts<'p, R> {
    pub fn get(&self, file: FileId) -> Option<&'p Script> {
        self.analyses.get(file)?.script.as_deref()
    }

    pub fn function_name(&self, (file, function): Code) -> Option<&'p str> {
        self.get(file)?.function_name(function)
    }

    /// Where a function is written.
    pub fn place_of(&self, (file, function): Code) -> Option<Place> {
        Some(Place { file, node: self.get(file)?[function].node })
    }

    pub fn line(&self, place: Place) -> u32 {
        self.get(place.file).map_or(1, |script| script.line(place.node))
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &'p Script)> + use<'p, R> {
        self.analyses.iter().filter_map(|(file, it)| Some((file, it.script.as_deref()?)))
    }

    pub fn among(self, files: &[FileId]) -> impl Iterator<Item = (FileId, &'p Script)> {
        files.iter().filter_map(move |&file| Some((file, self.get(file)?)))
    }
}

/// `starts`, and all that `links` leads to from them.
pub fn reached<T: Copy + Eq + std::hash::Hash>(
    links: &std::collections::HashMap<T, Vec<T>>,
    starts: impl IntoIterator<Item = T>,
) -> FxHashSet<T> {
    let mut pending: Vec<T> = starts.into_iter().collect();
    let mut seen: FxHashSet<T> = pending.iter().copied().collect();
    while let Some(from) = pending.pop() {
        pending.extend(links.get(&from).into_iter().flatten().filter(|&&it| seen.insert(it)));
    }
    seen
}
