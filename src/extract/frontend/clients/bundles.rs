//! Which files are loaded together, as the imports of one entry point.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{libraries, sources};
use crate::extract::{interpret::reached, modules::Scripts, workspace::FileId};

type Files = FxHashSet<FileId>;
type Links = std::collections::HashMap<FileId, Vec<FileId>>;

/// Nothing is worked out until it is asked for, which few apps need.
pub(super) struct Bundles<'p> {
    scripts: Scripts<'p>,
    files: &'p [FileId],
    graph: OnceCell<Graph>,
    /// What is loaded with each file.
    companions: FxHashMap<FileId, Files>,
    with_client: Option<Files>,
}

struct Graph {
    imports: Links,
    importers: Links,
    /// The scripts that nothing imports, and that export nothing.
    entries: Files,
    /// What the entries load.
    loaded: Files,
}

impl<'p> Bundles<'p> {
    pub fn new(scripts: Scripts<'p>, files: &'p [FileId]) -> Self {
        Self {
            scripts,
            files,
            graph: OnceCell::new(),
            companions: FxHashMap::default(),
            with_client: None,
        }
    }

    /// False if both files have entry points, and none in common.
    pub fn may_share(&mut self, setup: FileId, file: FileId) -> bool {
        let graph = self.graph.get_or_init(|| Graph::new(self.scripts, self.files));
        !graph.loaded.contains(&setup)
            || !graph.loaded.contains(&file)
            || self
                .companions
                .entry(setup)
                .or_insert_with(|| graph.loaded_with([setup]))
                .contains(&file)
    }

    /// Whether a bundle that holds the file imports a client, rather than finding one on the page.
    pub fn has_own_client(&mut self, file: FileId) -> bool {
        let graph = self.graph.get_or_init(|| Graph::new(self.scripts, self.files));
        let imports_client = |&file: &FileId| {
            self.scripts
                .get(file)
                .is_some_and(|script| sources::specifiers(script).any(libraries::is_client_package))
        };
        let importers = self.files.iter().copied().filter(imports_client);
        self.with_client.get_or_insert_with(|| graph.loaded_with(importers)).contains(&file)
    }
}

impl Graph {
    fn new(scripts: Scripts, files: &[FileId]) -> Self {
        let files = || scripts.among(files);
        let edges: Vec<(FileId, FileId)> = files()
            .flat_map(|(file, script)| {
                sources::imported(scripts, file, script).map(move |it| (file, it))
            })
            .collect();
        let imports = edges.iter().copied().into_group_map();
        let importers = edges.into_iter().map(|(from, to)| (to, from)).into_group_map();
        let entries: Files = files()
            .filter(|&(file, script)| {
                !importers.contains_key(&file)
                    && script.exports.is_empty()
                    && !scripts.is_component(file)
                    && !scripts.is_page(file)
            })
            .map(|it| it.0)
            .collect();
        let loaded = reached(&imports, entries.iter().copied());
        Self { imports, importers, entries, loaded }
    }

    fn loaded_with(&self, files: impl IntoIterator<Item = FileId>) -> Files {
        reached(&self.imports, reached(&self.importers, files).intersection(&self.entries).copied())
    }
}
