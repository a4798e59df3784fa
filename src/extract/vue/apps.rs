//! Which registrations apply to a file, in a tree that holds several apps or entry points.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::{
    Direction,
    graph::{DiGraph, NodeIndex},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::extract::{
    graph::Graph,
    modules::NuxtLayer,
    scripts::Scripts,
    workspace::{FileId, Language, Workspace, paths},
};

pub(super) struct Apps<'p> {
    graph: &'p Graph,
    scripts: Scripts<'p>,
    imports: Option<DiGraph<(), ()>>,
    /// By file, the files that are not imported and that lead to it.
    entries: FxHashMap<FileId, Vec<FileId>>,
    /// By entry point, the files that it loads.
    loaded: FxHashMap<FileId, FxHashSet<FileId>>,
    packages: FxHashMap<&'p str, Option<FileId>>,
    manifests: FxHashMap<FileId, Manifest>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    name: String,
    dependencies: BTreeMap<String, String>,
    dev_dependencies: BTreeMap<String, String>,
}

impl<'p> Apps<'p> {
    pub fn new(graph: &'p Graph, scripts: Scripts<'p>) -> Self {
        let (entries, loaded, packages, manifests) = Default::default();
        Self { graph, scripts, imports: None, entries, loaded, packages, manifests }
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
    pub fn dependency(&mut self, file: FileId, name: &str) -> Option<String> {
        let workspace = self.scripts.workspace;
        paths::ancestors(workspace.path(file)).find_map(|folder| {
            let manifest = workspace.find_in(folder, "package.json")?;
            let read = || workspace.read_json(manifest).unwrap_or_default();
            let manifest = self.manifests.entry(manifest).or_insert_with(read);
            manifest.dependencies.get(name).or(manifest.dev_dependencies.get(name)).cloned()
        })
    }

    pub fn is_vue2(&mut self, file: FileId) -> bool {
        let is_2 = |range: String| range.trim_start_matches(['^', '~', '=', 'v']).starts_with('2');
        self.dependency(file, "vue").or_else(|| self.dependency(file, "nuxt")).is_some_and(is_2)
    }

    fn package(&mut self, file: FileId) -> Option<FileId> {
        let (workspace, path) = (self.scripts.workspace, self.graph.path(file));
        let nearest = || workspace.nearest(path, "package.json");
        *self.packages.entry(paths::parent(path)).or_insert_with(nearest)
    }

    fn share_entry(&mut self, origin: FileId, file: FileId) -> bool {
        let graph = self.graph;
        let imports = self.imports.get_or_insert_with(|| imports(graph));
        let entries = self.entries.entry(origin).or_insert_with(|| {
            let is_entry = |&it: &FileId| {
                it == origin
                    || imports.neighbors_directed(it.0.into(), Direction::Incoming).next().is_none()
            };
            reach(petgraph::visit::Reversed(&*imports), origin).filter(is_entry).collect()
        });
        entries.iter().any(|&entry| {
            let loaded = self.loaded.entry(entry);
            loaded.or_insert_with(|| reach(&*imports, entry).collect()).contains(&file)
        })
    }
}

/// The files of Vue's own packages, where the tree holds them. They are modelled, not run.
pub(super) fn framework_files(workspace: &Workspace) -> FxHashSet<FileId> {
    let is_vue = |&manifest: &FileId| {
        let Manifest { name, .. } = workspace.read_json(manifest).unwrap_or_default();
        name == "vue" || name.starts_with("@vue/")
    };
    let files = |manifest| workspace.files_under(paths::parent(workspace.path(manifest)));
    let is_app = |manifest| files(manifest).any(|it| workspace.language(it) == Some(Language::Vue));
    let libraries = workspace.files_named("package.json").filter(|&it| !is_app(it));
    libraries.filter(is_vue).flat_map(files).collect()
}

fn imports(graph: &Graph) -> DiGraph<(), ()> {
    let mut imports = DiGraph::new();
    for _ in &graph.paths {
        imports.add_node(());
    }
    for dependency in graph.dependencies.iter().filter(|it| !is_test(graph.path(it.from))) {
        if let Some(to) = graph.file_of(dependency.to) {
            imports.add_edge(dependency.from.0.into(), to.0.into(), ());
        }
    }
    imports
}

fn reach<G>(imports: G, from: FileId) -> impl Iterator<Item = FileId>
where
    G: petgraph::visit::IntoNeighbors<NodeId = NodeIndex> + petgraph::visit::Visitable,
{
    let mut walk = petgraph::visit::Dfs::new(imports, from.0.into());
    std::iter::from_fn(move || walk.next(imports)).map(|node| FileId(node.index() as u32))
}

/// Tests and stories set up apps of their own, whose registrations are stand-ins.
pub(super) fn is_test(path: &str) -> bool {
    let name = paths::file_name(path);
    [".spec.", ".test.", ".test-d.", ".stories.", ".story.", ".cy."]
        .iter()
        .any(|mark| name.contains(mark))
        || path.split('/').any(|it| matches!(it, "__tests__" | "__mocks__" | ".storybook"))
}
