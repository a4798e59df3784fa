//! Finds the functions and constants of helper files that nothing was seen to load.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Interpreter, ScopeId, fold};
use crate::extract::{
    frameworks::laravel::layout::{is_for_editors, is_test_or_template},
    workspace::{FileId, Language, Workspace, paths},
};

/// The file that declares each folded name.
pub type HelperFiles = FxHashMap<SmolStr, FileId>;

impl Interpreter<'_> {
    /// Runs the helper file that declares a function or constant, and says whether there was one.
    /// The app uses the name, so a front controller, plug-in or package must have loaded it.
    pub(super) fn load_helper(&mut self, name: &str) -> bool {
        let files = self.helper_files.get_or_insert_with(|| index(self.workspace, &self.app.root));
        let Some(file) = files.remove(&fold(name)).filter(|&file| !self.files.has_run(file)) else {
            return false;
        };
        let scope = std::mem::replace(&mut self.scope, ScopeId::ALWAYS);
        self.entry(|this| this.include(file, &[]));
        self.scope = scope;
        true
    }
}

fn index(workspace: &Workspace, root: &str) -> HelperFiles {
    let mut files = HelperFiles::default();
    for file in workspace.lookup().files_in(Language::Php) {
        if paths::below(root, workspace.path(file)).is_some()
            && is_helper_file(workspace.path(file))
            && let Ok(text) = workspace.read(file)
        {
            for name in text.lines().filter_map(declared_name) {
                files.entry(fold(name)).or_insert(file);
            }
        }
    }
    files
}

fn is_helper_file(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let names_helpers = ["helper", "function", "constant"].iter().any(|word| lower.contains(word));
    (names_helpers || paths::file_name(path) == "autoload.php")
        && !is_test_or_template(path)
        && !is_for_editors(path)
}

/// The function or constant that a line may declare.
fn declared_name(line: &str) -> Option<&str> {
    let line = line.trim_start().trim_start_matches("<?php ");
    let rest = (line.strip_prefix("function ").or(line.strip_prefix("const ")))
        .or_else(|| Some(line.split_once("define(")?.1))?;
    let rest = rest.trim_start_matches([' ', '\'', '"']);
    rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
}
