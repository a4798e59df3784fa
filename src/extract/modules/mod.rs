//! Resolves JS and TS module specifiers to files, with no `node_modules` present.

mod config_value;

use smol_str::SmolStr;

pub use self::config_value::ConfigValue;
use super::workspace::{FileId, Workspace, paths};
use crate::facts::Diagnostic;

pub struct Modules<'w> {
    pub workspace: &'w Workspace,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolved {
    File(FileId),
    /// A package or built-in, with its sub-path: `axios`, `lodash/get`, `node:fs`, `#app`.
    Package(SmolStr),
    /// A path or alias that leads to no file of the tree.
    Missing,
}

/// Where a name that needs no import comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AutoImport {
    pub module: Resolved,
    /// The exported name: `default`, or `*` for the whole module.
    pub export: SmolStr,
}

/// A Nuxt app.
pub struct Nuxt {
    pub major: u32,
    /// The app itself, then the layers that it extends, from highest priority to lowest.
    pub layers: Vec<NuxtLayer>,
}

pub struct NuxtLayer {
    /// The `nuxt.config` file, which aliases in `config` resolve from.
    pub file: FileId,
    pub root: SmolStr,
    pub src_dir: SmolStr,
    pub config: ConfigValue,
}

/// One use of a bundler plugin.
pub struct Plugin {
    /// The bundler's config file. The plugin serves the files below its folder.
    pub file: FileId,
    /// The specifier that the plugin was imported by, such as `unplugin-vue-components/vite`.
    pub package: SmolStr,
    pub options: ConfigValue,
}

impl<'w> Modules<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace }
    }

    pub fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        let Some(path) = self.path(from, specifier) else {
            return Resolved::Package(specifier.into());
        };
        ["", ".ts", ".js", ".vue", "/index.ts", "/index.js", "/index.vue"]
            .iter()
            .find_map(|suffix| self.workspace.find(&format!("{path}{suffix}")))
            .map_or(Resolved::Missing, Resolved::File)
    }

    /// The place in the tree that a relative, aliased or absolute path names, existing or not.
    pub fn path(&self, from: FileId, specifier: &str) -> Option<String> {
        let folder = paths::parent(self.workspace.path(from));
        specifier.starts_with('.').then(|| paths::join(folder, specifier))?
    }

    /// The files of `import.meta.glob(patterns)`, each with its key, in key order.
    pub fn glob(&self, _from: FileId, _patterns: &[&str]) -> Vec<(String, FileId)> {
        Vec::new()
    }

    /// The files of `require.context(folder, recursive)`, each with its key such as `./a/b.js`.
    /// The caller applies the regular expression.
    pub fn context(&self, from: FileId, folder: &str, recursive: bool) -> Vec<(String, FileId)> {
        let Some(folder) = self.path(from, folder) else { return Vec::new() };
        (self.workspace.files_under(&folder))
            .filter_map(|file| Some((paths::below(&folder, self.workspace.path(file))?, file)))
            .filter(|(rest, _)| recursive || !rest.contains('/'))
            .map(|(rest, file)| (format!("./{rest}"), file))
            .collect()
    }

    /// What a name that `from` neither declares nor imports stands for.
    pub fn auto_import(&self, _from: FileId, _name: &str) -> Option<AutoImport> {
        None
    }

    pub fn nuxt_apps(&self) -> &[Nuxt] {
        &[]
    }

    /// The app that a file is part of.
    pub fn nuxt(&self, _from: FileId) -> Option<&Nuxt> {
        None
    }

    /// The plugins that the bundler configs of the tree call.
    pub fn plugins(&self) -> &[Plugin] {
        &[]
    }

    /// Configuration that could not be understood so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// Whether a specifier that is no file names a URL or what a bundler generates, not a package.
pub fn is_virtual(specifier: &str) -> bool {
    let scheme = specifier.split_once(':').map(|(scheme, _)| scheme);
    specifier.starts_with(['#', '~', '$', '/'])
        || scheme.is_some_and(|scheme| !matches!(scheme, "node" | "bun"))
}
