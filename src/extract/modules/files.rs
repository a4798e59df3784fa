//! Finds the file that a path without an extension, or with that of its build, stands for.

use super::tsconfig::TsConfig;
use crate::extract::workspace::{FileId, Language, Workspace, paths};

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
    pub importer: FileId,
    /// By `require`, and not by `import`.
    pub is_required: bool,
    pub ts_config: Option<&'w TsConfig>,
    /// The extensions that a bundler's config puts before the usual ones.
    pub extensions: &'w [String],
    pub adds_vue: bool,
    prefers_typescript: bool,
}

impl<'w> Finder<'w> {
    /// One that follows no config.
    pub fn plain(workspace: &'w Workspace, importer: FileId) -> Self {
        let path = workspace.path(importer);
        Self {
            workspace,
            importer,
            is_required: path.ends_with(".cjs") || path.ends_with(".cts"),
            ts_config: None,
            extensions: &[],
            adds_vue: true,
            prefers_typescript: workspace.language(importer) == Some(Language::TypeScript),
        }
    }

    pub fn file(self, path: &str) -> Option<FileId> {
        let exact = || match (self.suffixes(), path.rfind('.')) {
            ([_, ..], Some(dot)) => self.with_extension(&path[..dot], [&path[dot..]]),
            _ => self.find(path),
        };
        let source = || {
            let (stem, sources) =
                SOURCES.iter().find_map(|(built, all)| Some((path.strip_suffix(built)?, all)))?;
            self.with_extension(stem, sources.iter().copied())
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

    fn find(self, path: &str) -> Option<FileId> {
        self.workspace.on_behalf_of(self.importer).find(path)
    }

    fn is_declarations(self, file: FileId) -> bool {
        paths::stem(self.workspace.path(file)).ends_with(".d")
    }

    fn extensions(self) -> impl Iterator<Item = &'w str> {
        let usual = if self.prefers_typescript { TYPESCRIPT_FIRST } else { JAVASCRIPT_FIRST };
        self.extensions
            .iter()
            .map(String::as_str)
            .chain(usual.into_iter().filter(move |&it| self.adds_vue || it != ".vue"))
    }

    fn suffixes(self) -> &'w [String] {
        self.ts_config.and_then(|config| config.suffixes.as_deref()).unwrap_or_default()
    }

    fn with_extension<'e>(
        self,
        stem: &str,
        extensions: impl IntoIterator<Item = &'e str>,
    ) -> Option<FileId> {
        let mut path = String::with_capacity(stem.len() + 6);
        path.push_str(stem);
        extensions.into_iter().find_map(|extension| {
            self.suffixes().iter().map(String::as_str).chain([""]).find_map(|suffix| {
                path.replace_range(stem.len().., suffix);
                path.push_str(extension);
                self.find(&path)
            })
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
