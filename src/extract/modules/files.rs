//! Finds the file that a path without an extension, or with that of its build, stands for.

use crate::extract::workspace::{FileId, Workspace, paths};

/// Stands for the tree's root in the absolute paths that configs compute.
pub(super) const ROOT: &str = "/<tree>";

const TYPESCRIPT_FIRST: [&str; 11] =
    [".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".vue", ".json", ".d.ts"];
const JAVASCRIPT_FIRST: [&str; 11] =
    [".js", ".mjs", ".ts", ".jsx", ".tsx", ".mts", ".cjs", ".cts", ".vue", ".json", ".d.ts"];
/// What each extension may be compiled from.
const SOURCES: [(&str, &[&str]); 4] = [
    (".js", &[".ts", ".tsx", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx"]),
    (".mjs", &[".mts", ".d.mts"]),
    (".cjs", &[".cts", ".d.cts"]),
];

/// Looks files up on behalf of one importer.
#[derive(Clone, Copy)]
pub(super) struct Finder<'w> {
    pub workspace: &'w Workspace,
    pub prefers_typescript: bool,
}

impl Finder<'_> {
    pub fn file(self, path: &str) -> Option<FileId> {
        let exact = || self.workspace.find(path);
        let source = || {
            let (stem, sources) =
                SOURCES.iter().find_map(|(built, all)| Some((path.strip_suffix(built)?, all)))?;
            self.with_extension(stem, sources)
        };
        let written = match self.prefers_typescript {
            true => source().filter(|&it| !self.is_declarations(it)).or_else(exact),
            false => exact(),
        };
        written.or_else(source).or_else(|| self.with_extension(path, self.extensions()))
    }

    pub fn index(self, folder: &str) -> Option<FileId> {
        self.with_extension(&paths::join(folder, "index")?, self.extensions())
    }

    fn is_declarations(self, file: FileId) -> bool {
        paths::stem(self.workspace.path(file)).ends_with(".d")
    }

    fn extensions(self) -> &'static [&'static str] {
        if self.prefers_typescript { &TYPESCRIPT_FIRST } else { &JAVASCRIPT_FIRST }
    }

    fn with_extension(self, stem: &str, extensions: &[&str]) -> Option<FileId> {
        let mut path = String::with_capacity(stem.len() + 6);
        path.push_str(stem);
        extensions.iter().find_map(|extension| {
            path.replace_range(stem.len().., extension);
            self.workspace.find(&path)
        })
    }
}

/// The place in the tree of a path that a config gives: computed, or written relative to `folder`.
pub(super) fn locate(folder: &str, path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    match path.strip_prefix(ROOT) {
        Some(inside) => paths::join("", inside),
        None => paths::join(folder, &path),
    }
}

pub(super) fn is_relative(specifier: &str) -> bool {
    matches!(specifier, "." | "..") || specifier.starts_with("./") || specifier.starts_with("../")
}
