//! Resolves JS and TS module specifiers to files, with no `node_modules` present.

use super::workspace::Workspace;
use crate::facts::Diagnostic;

pub struct Modules<'w> {
    pub workspace: &'w Workspace,
}

impl<'w> Modules<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace }
    }

    /// Configuration that could not be understood so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
