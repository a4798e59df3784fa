//! The Go modules of a tree, and which of them an import path can lead to.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::resolver::paths_in_common;
use crate::extract::{
    manifests::GoManifest,
    workspace::{Workspace, paths},
};

pub struct GoModules<'a> {
    /// By folder.
    modules: FxHashMap<&'a str, Module>,
    /// The folders of the modules with each path.
    module_folders: FxHashMap<SmolStr, Vec<&'a str>>,
}

#[derive(Default)]
struct Module {
    path: SmolStr,
    /// The folder that `replace` or `go.work` gives for a module path; `None` is outside the tree.
    redirects: FxHashMap<SmolStr, Option<String>>,
}

impl<'a> GoModules<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let modules = read_modules(workspace);
        let mut module_folders = FxHashMap::<_, Vec<_>>::default();
        for (&folder, module) in &modules {
            module_folders.entry(module.path.clone()).or_default().push(folder);
        }
        Self { modules, module_folders }
    }

    /// The folder of the module that holds a folder.
    pub fn around<'f>(&self, folder: &'f str) -> Option<&'f str> {
        with_ancestors(folder).find(|it| self.modules.contains_key(it))
    }

    /// The path of the module in a folder.
    pub fn path(&self, module: &str) -> &SmolStr {
        &self.modules[module].path
    }

    /// The path and folder of each module that an import path starts with, the longest first.
    pub fn offering<'s>(
        &'s self,
        own: Option<&'s str>,
        import_path: &'s str,
    ) -> Vec<(&'s str, &'s str)> {
        let starts = with_ancestors(import_path).filter(|path| !path.is_empty());
        starts.filter_map(|path| Some((path, self.module_folder(own, path)?))).collect()
    }

    /// The folder of the module with this path, as the module in `own` sees it.
    fn module_folder<'s>(&'s self, own: Option<&'s str>, path: &str) -> Option<&'s str> {
        let module = own.map(|own| &self.modules[own]);
        if module.is_some_and(|module| module.path == path) {
            return own;
        }
        if let Some(folder) = module.and_then(|module| module.redirects.get(path)) {
            return folder.as_deref();
        }
        let closeness =
            |folder| (paths_in_common(own.unwrap_or_default(), folder), Reverse(folder));
        self.module_folders.get(path)?.iter().copied().max_by_key(|&folder| closeness(folder))
    }
}

fn with_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(paths::ancestors(path))
}

/// `Packages` reports the manifests that cannot be read.
fn read_modules(workspace: &Workspace) -> FxHashMap<&str, Module> {
    let read = |file| {
        let folder = paths::parent(workspace.path(file));
        (folder, GoManifest::parse(folder, &workspace.read(file).unwrap_or_default()))
    };
    let mut modules = FxHashMap::default();
    for (folder, manifest) in workspace.files_named("go.mod").map(read) {
        let redirects = manifest.replacements.into_iter().collect();
        modules.insert(folder, Module { path: manifest.module.unwrap_or_default(), redirects });
    }
    for (_, work) in workspace.files_named("go.work").map(read) {
        let place = |it: &String| Some((modules.get(it.as_str())?.path.clone(), Some(it.clone())));
        let redirects: Vec<_> =
            work.members.iter().filter_map(place).chain(work.replacements).collect();
        for member in &work.members {
            if let Some(module) = modules.get_mut(member.as_str()) {
                module.redirects.extend(redirects.iter().cloned());
            }
        }
    }
    modules
}
