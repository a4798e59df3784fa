//! Tells a folder of scripts from a package where neither has an `__init__.py`.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::extract::workspace::{FileId, Language, Workspace};

/// Reads the text of the files, so that the answer does not depend on which were analysed. Few
/// trees ever ask.
#[derive(Default)]
pub(super) struct ImportedPackages(OnceLock<FxHashSet<String>>);

impl ImportedPackages {
    /// Whether `file` runs as a module of the dotted `package` around it, and not as a script.
    pub fn holds(&self, workspace: &Workspace, package: &str, file: FileId) -> bool {
        let text = workspace.read(file).unwrap_or_default();
        let is_script = text.starts_with("#!") || text.contains("__main__");
        text.lines().any(|line| line.starts_with("from ."))
            || (!is_script && self.0.get_or_init(|| imported(workspace)).contains(package))
    }
}

/// Each package that some file imports from.
fn imported(workspace: &Workspace) -> FxHashSet<String> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*(?:from|import)[ \t]+([\w.]+)").expect("it is valid")
    });
    let mut packages = FxHashSet::default();
    for file in workspace.lookup().files_in(Language::Python) {
        for found in IMPORT.captures_iter(&workspace.read(file).unwrap_or_default()) {
            let outer = std::iter::successors(Some(&found[1]), |it| Some(it.rsplit_once('.')?.0));
            packages.extend(outer.map(str::to_owned));
        }
    }
    packages
}
