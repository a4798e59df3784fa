//! The kinds of file that a frontend has.

use crate::extract::{
    interpret::Scripts,
    lang::{
        script::{FunctionId, Node, NodeId},
        sfc::Component,
    },
    workspace::{FileId, Language},
};

impl<'p, R: ?Sized> Scripts<'p, R> {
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
