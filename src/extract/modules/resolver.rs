//! The modules of a tree, as the evaluator asks for them.

use super::{AutoImport, Modules, Resolved};
use crate::extract::{
    interpret::{self, Resolver},
    workspace::FileId,
};

/// Scripts whose imports lead where Node and the bundlers take them.
pub type Scripts<'p> = interpret::Scripts<'p, Modules<'p>>;

impl Resolver for Modules<'_> {
    fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        Modules::resolve(self, from, specifier)
    }

    fn auto_import(&self, from: FileId, name: &str) -> Option<AutoImport> {
        Modules::auto_import(self, from, name)
    }

    fn offers_auto_imports(&self, specifier: &str) -> bool {
        specifier == "#imports"
    }

    fn glob(&self, from: FileId, patterns: &[&str]) -> Vec<(String, FileId)> {
        Modules::glob(self, from, patterns)
    }

    fn folder(&self, from: FileId, folder: &str, recursive: bool) -> Vec<(String, FileId)> {
        self.context(from, folder, recursive)
    }
}
