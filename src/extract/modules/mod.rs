//! Resolves JS and TS module specifiers to files, with no `node_modules` present.

mod aliases;
mod auto_imports;
mod bundlers;
mod config_value;
mod configs;
mod exports;
mod files;
mod globs;
mod host;
mod loads;
mod members;
mod node_paths;
mod nuxt;
mod presets;
mod proxies;
mod resolve;
mod resolver;
#[cfg(test)]
mod tests;
mod tsconfig;
pub mod utilities;

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::{aliases::Alias, auto_imports::AutoImports, members::Members, tsconfig::TsProject};
pub use self::{
    config_value::ConfigValue,
    globs::{matching, split_pattern},
    nuxt::{Nuxt, NuxtLayer},
    proxies::{Forward, forwards},
    resolver::Scripts,
};
pub use super::interpret::{AutoImport, Resolved};
use super::{
    lang::{self, Source, Summary, Wanted},
    manifests::PackageJson,
    workspace::{FileId, Workspace, paths},
};
use crate::facts::Diagnostic;

pub struct Modules<'w> {
    pub workspace: &'w Workspace,
    folders: FxHashMap<SmolStr, Folder>,
    nuxt_apps: Vec<Nuxt>,
    plugins: Vec<Plugin>,
    diagnostics: Vec<Diagnostic>,
}

/// What the files of one folder say of the specifiers below it.
#[derive(Default)]
struct Folder {
    manifest: Option<PackageJson>,
    /// The packages of the workspace that has its root here.
    members: Members,
    tsconfigs: Vec<FileId>,
    ts_project: OnceLock<TsProject>,
    aliases: Vec<Alias>,
    /// Folders in which bare specifiers are looked for.
    module_roots: Vec<String>,
    /// The extensions that a bundler is told to try, in order.
    extensions: Vec<String>,
    /// The conditions of `exports` that a bundler is told to follow.
    conditions: Vec<String>,
    /// What a specifier that starts with `/` is relative to.
    web_root: Option<String>,
    /// An index in `nuxt_apps`.
    nuxt: Option<usize>,
    /// Indexes in `plugins`.
    auto_import_plugins: Vec<usize>,
    auto_imports: OnceLock<AutoImports>,
}

/// One use of a bundler plugin.
pub struct Plugin {
    /// The bundler's config file.
    pub file: FileId,
    /// The folder whose files the plugin serves, and which its options are relative to.
    pub root: SmolStr,
    /// The specifier that the plugin was imported by, such as `unplugin-vue-components/vite`.
    pub package: SmolStr,
    pub options: ConfigValue,
}

impl<'w> Modules<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        let mut modules = Self {
            workspace,
            folders: FxHashMap::default(),
            nuxt_apps: Vec::new(),
            plugins: Vec::new(),
            diagnostics: Vec::new(),
        };
        let mut config_files = Vec::new();
        // The index starts afresh when a file comes or goes that has a `configured_folder`.
        for file in workspace.unwatched().files() {
            let path = workspace.path(file);
            match paths::file_name(path) {
                "package.json" => modules.add_manifest(file),
                name if tsconfig::is_config(name) => {
                    modules.folder_mut(paths::parent(path)).tsconfigs.push(file);
                }
                _ => config_files.extend(configs::ConfigFile::at(file, path)),
            }
        }
        modules.add_workspace_members();
        // Configs import without aliases, so what is known by now is enough to evaluate them.
        let (configs, diagnostics) = configs::evaluate(&modules, &config_files);
        modules.diagnostics.extend(diagnostics);
        modules.add_nuxt_apps(&configs);
        modules.add_bundlers(configs);
        modules
    }

    /// What a tool's config file evaluates to.
    pub fn config(&self, file: FileId) -> ConfigValue {
        let files = Vec::from_iter(configs::ConfigFile::at(file, self.workspace.path(file)));
        configs::evaluate(self, &files).0.pop().map(|config| config.value).unwrap_or_default()
    }

    pub fn nuxt_apps(&self) -> &[Nuxt] {
        &self.nuxt_apps
    }

    /// The app that a file is part of.
    pub fn nuxt(&self, from: FileId) -> Option<&Nuxt> {
        self.folders_above(from).find_map(|(_, folder)| Some(&self.nuxt_apps[folder.nuxt?]))
    }

    /// The plugins that the bundler configs of the tree call.
    pub fn plugins(&self) -> &[Plugin] {
        &self.plugins
    }

    /// Configuration that could not be understood so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let projects = self.folders.values().filter_map(|folder| folder.ts_project.get());
        let all = projects.flat_map(|project| &project.diagnostics).chain(&self.diagnostics);
        all.sorted().dedup().cloned().collect()
    }

    /// The imports and exports of a script, for what must be known before the tree is analysed.
    fn outline(&self, file: FileId) -> Option<Summary> {
        let language = self.workspace.language(file).filter(|it| it.is_script())?;
        let text = self.workspace.read(file).ok()?;
        let source = Source::new(self.workspace.path(file), language, &text);
        Some(lang::analyse(&source, Wanted::DECLARATIONS).summary)
    }

    fn folder_mut(&mut self, path: &str) -> &mut Folder {
        self.folders.entry(path.into()).or_default()
    }

    /// Nearest first.
    fn folders_above(&self, file: FileId) -> impl Iterator<Item = (&'w str, &Folder)> {
        let above = paths::ancestors(self.workspace.path(file));
        above.filter_map(|path| Some((path, self.folders.get(path)?)))
    }
}

/// The folder whose specifiers a manifest or config helps to resolve; `None` for any other file.
pub fn configured_folder(path: &str) -> Option<&str> {
    let name = paths::file_name(path);
    if matches!(name, "package.json" | members::PNPM_WORKSPACE) || tsconfig::is_config(name) {
        return Some(paths::parent(path));
    }
    configs::tool_and_root(path).map(|(_, root)| root)
}

/// Whether a specifier that is no file names a URL or what a bundler generates, not a package.
pub fn is_virtual(specifier: &str) -> bool {
    let scheme = specifier.split_once(':').map(|(scheme, _)| scheme);
    specifier.starts_with(['#', '~', '$', '/'])
        || scheme.is_some_and(|scheme| !matches!(scheme, "node" | "bun"))
}
