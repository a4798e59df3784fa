//! The scripts of a workspace, and what kind of file each is.

use rustc_hash::FxHashSet;

use crate::extract::{
    Env,
    analyses::Analyses,
    lang::{
        script::{FunctionId, Node, NodeId, Script},
        sfc::Component,
    },
    modules::Modules,
    workspace::{FileId, Language, Workspace},
};

/// The scripts of a workspace, ready to be evaluated.
#[derive(Clone, Copy)]
pub struct Scripts<'p> {
    pub workspace: &'p Workspace,
    pub analyses: &'p Analyses,
    pub modules: &'p Modules<'p>,
    pub env: &'p Env,
}

impl<'p> Scripts<'p> {
    pub fn get(&self, file: FileId) -> Option<&'p Script> {
        self.analyses.get(file)?.script.as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &'p Script)> + use<'p> {
        self.analyses.iter().filter_map(|(file, it)| Some((file, it.script.as_deref()?)))
    }

    pub fn among(self, files: &[FileId]) -> impl Iterator<Item = (FileId, &'p Script)> {
        files.iter().filter_map(move |&file| Some((file, self.get(file)?)))
    }

    /// Whether it is a `.vue` file.
    pub fn is_component(&self, file: FileId) -> bool {
        self.workspace.language(file) == Some(Language::Vue)
    }

    /// Whether its script is what a Blade view or the like holds.
    pub fn is_page(&self, file: FileId) -> bool {
        self.workspace.language(file).is_none()
    }

    pub fn component(&self, file: FileId) -> Option<&'p Component> {
        self.analyses.get(file)?.component.as_deref()
    }

    pub fn has_script_setup(&self, file: FileId) -> bool {
        self.component(file).is_some_and(|component| component.has_script_setup)
    }

    /// Whether an identifier of a template is looked up on the component's instance.
    pub fn reads_instance(&self, file: FileId, identifier: NodeId) -> bool {
        self.get(file).is_some_and(|script| match script[identifier] {
            Node::Local(binding) => {
                script[binding].function == FunctionId::MODULE && !self.has_script_setup(file)
            }
            other => matches!(other, Node::Global(_)),
        })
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
