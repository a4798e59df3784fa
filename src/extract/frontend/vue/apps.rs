//! Which registrations apply to a file, in a tree that holds several apps or entry points.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::{
    graph::Graph,
    interpret::reached,
    manifests::{PackageJson, is_test_by_name},
    modules::{NuxtLayer, Scripts},
    workspace::{FileId, Language, Workspace, paths},
};

pub(super) struct Apps<'p> {
    graph: &'p Graph,
    scripts: Scripts<'p>,
    imports: Option<Imports>,
    /// By file, the files that are not imported and that lead to it.
    entries: FxHashMap<FileId, Vec<FileId>>,
    /// By entry point, the files that it loads.
    loaded: FxHashMap<FileId, FxHashSet<FileId>>,
    packages: FxHashMap<&'p str, Option<FileId>>,
}

struct Imports {
    forward: HashMap<FileId, Vec<FileId>>,
    backward: HashMap<FileId, Vec<FileId>>,
}

impl<'p> Apps<'p> {
    pub fn new(graph: &'p Graph, scripts: Scripts<'p>) -> Self {
        let (entries, loaded, packages) = Default::default();
        Self { graph, scripts, imports: None, entries, loaded, packages }
    }

    /// Whether what `origin` registers can be in force in `file`.
    pub fn share_app(&mut self, origin: FileId, file: FileId) -> bool {
        let path = self.graph.path(origin);
        let in_layer =
            |it: &NuxtLayer| !it.root.is_empty() && paths::below(&it.root, path).is_some();
        let nuxt = self.scripts.modules.nuxt(file);
        nuxt.is_some_and(|nuxt| nuxt.layers.iter().any(in_layer))
            || self.package(origin) == self.package(file)
            || self.share_entry(origin, file)
    }

    /// The candidates whose origin is closest to `file`: by entry point, then by shared folders.
    pub fn closest<T>(&mut self, file: FileId, mut candidates: Vec<(FileId, T)>) -> Vec<T> {
        candidates.retain(|&(origin, _)| self.share_app(origin, file));
        if !candidates.iter().map(|(origin, _)| origin).all_equal() {
            let folders = |file| paths::parent(self.graph.path(file)).split('/');
            let shared = |origin| folders(origin).zip(folders(file)).take_while(|(a, b)| a == b);
            let depths: Vec<_> = candidates.iter().map(|it| shared(it.0).count()).collect();
            let ranked = candidates.into_iter().zip(depths);
            let ranked: Vec<_> =
                ranked.map(|(it, depth)| ((self.share_entry(it.0, file), depth), it)).collect();
            candidates =
                ranked.into_iter().max_set_by_key(|it| it.0).into_iter().map(|it| it.1).collect();
        }
        candidates.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The version range of a dependency of the packages around a file.
    pub fn dependency(&self, file: FileId, name: &str) -> Option<&'p str> {
        self.scripts.modules.manifests_above(file).find_map(|manifest| manifest.installed(name))
    }

    pub fn is_vue2(&self, file: FileId) -> bool {
        let is_2 = |range: &str| range.trim_start_matches(['^', '~', '=', 'v']).starts_with('2');
        self.dependency(file, "vue").or_else(|| self.dependency(file, "nuxt")).is_some_and(is_2)
    }

    fn package(&mut self, file: FileId) -> Option<FileId> {
        let (workspace, path) = (self.scripts.workspace, self.graph.path(file));
        let nearest = || workspace.nearest(path, "package.json");
        *self.packages.entry(paths::parent(path)).or_insert_with(nearest)
    }

    fn share_entry(&mut self, origin: FileId, file: FileId) -> bool {
        let graph = self.graph;
        let imports = self.imports.get_or_insert_with(|| Imports::new(graph));
        let entries = self.entries.entry(origin).or_insert_with(|| {
            let is_entry = |it: &FileId| *it == origin || !imports.backward.contains_key(it);
            reached(&imports.backward, [origin]).into_iter().filter(is_entry).collect()
        });
        entries.iter().any(|&entry| {
            let loaded = self.loaded.entry(entry);
            loaded.or_insert_with(|| reached(&imports.forward, [entry])).contains(&file)
        })
    }
}

/// The files of Vue's own packages, where the tree holds them. They are modelled, not run.
pub(super) fn framework_files(workspace: &Workspace) -> FxHashSet<FileId> {
    let is_vue = |&manifest: &FileId| {
        let is_vue = |name: &str| name == "vue" || name.starts_with("@vue/");
        PackageJson::read(workspace, manifest).is_ok_and(|it| it.name().is_some_and(is_vue))
    };
    let files = |manifest| workspace.files_under(paths::parent(workspace.path(manifest)));
    let is_app = |manifest| files(manifest).any(|it| workspace.language(it) == Some(Language::Vue));
    let libraries = workspace.files_named("package.json").filter(|&it| !is_app(it));
    libraries.filter(is_vue).flat_map(files).collect()
}

impl Imports {
    fn new(graph: &Graph) -> Self {
        let own = graph.dependencies.iter().filter(|it| !is_test_by_name(graph.path(it.from)));
        let edges = || own.clone().filter_map(|it| Some((it.from, graph.file_of(it.to)?)));
        let backward = edges().map(|(from, to)| (to, from)).into_group_map();
        Self { forward: edges().into_group_map(), backward }
    }
}
