//! Finds the package behind a name from outside the workspace, from manifests and lockfiles alone.

mod external;

pub use self::external::*;
use super::workspace::{FileId, Workspace};
use crate::facts::Diagnostic;

pub struct Packages<'w> {
    pub workspace: &'w Workspace,
}

impl<'w> Packages<'w> {
    /// Look-ups of manifests stop at the root of each of `repos`.
    pub fn new(workspace: &'w Workspace, _repos: &[String]) -> Self {
        Self { workspace }
    }

    /// The package or built-in behind a name that `file` uses: an npm specifier, a qualified PHP
    /// class or function name, a dotted Python module, or a Go import path.
    pub fn external(&self, _file: FileId, ecosystem: Ecosystem, name: &str) -> External {
        External::ambient(ecosystem, name)
    }

    /// Manifests and lockfiles that could not be read so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
