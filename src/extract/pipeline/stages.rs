//! The stages that model frameworks: routes, then calls and components, then their edges.
//!
//! A cold run goes through them once. The index keeps each result until a file that it read is
//! edited, or one that it looked for comes or goes.

use std::{borrow::Borrow, sync::OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::stack_edges;
use crate::{
    extract::{
        Env, Extraction, Needs,
        analyses::Half,
        frameworks::{FRAMEWORKS, Tree, unread_backends},
        frontend::vue,
        graph::{Graph, Renumbering},
        index::encode,
        modules::Scripts,
        pairing::{self, CallTable},
        routes::{Location, RouteTable},
        workspace::{Asked, FileId, Relisting, Workspace},
    },
    facts::{Call, Route},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stages {
    /// No result will be kept, so no read is noted.
    is_cold: bool,
    /// For each framework, the files that may register routes, once it has searched for them.
    candidates: Vec<Option<Vec<FileId>>>,
    routes: Option<Stage<RouteTable>>,
    /// A digest of the latest routes, which are those that the calls were paired with.
    routes_digest: u128,
    calls: Option<Stage<Calls>>,
    components: Option<Stage<vue::Links>>,
}

/// A result, the files that were read for it apart from their analyses, and what it asked of the listing.
#[derive(Serialize, Deserialize)]
struct Stage<T> {
    result: T,
    reads: Vec<FileId>,
    asked: Asked,
}

#[derive(Serialize, Deserialize)]
struct Calls {
    /// Each with the place of its route.
    served: Vec<(Call, Location)>,
    #[serde(skip)]
    table: CallTable,
}

impl<T> Stage<T> {
    /// Moves on to a new listing, and tells whether the result still holds.
    fn relist(&mut self, relisting: &Relisting) -> bool {
        relisting.keep(&mut self.reads) && self.asked.relist(relisting).is_some()
    }

    fn has_read(&self, files: &[FileId]) -> bool {
        files.iter().any(|file| self.reads.binary_search(file).is_ok())
    }
}

impl Stages {
    pub fn cold() -> Self {
        Self { is_cold: true, ..Self::default() }
    }

    fn run<T>(&self, workspace: &Workspace, work: impl FnOnce(&Workspace) -> T) -> Stage<T> {
        let view = if self.is_cold { workspace.clone() } else { workspace.recording() };
        let result = work(&view);
        let reads = view.recorded().map(|(file, _)| file).collect();
        Stage { result, reads, asked: view.take_asked().without_askers() }
    }

    /// The stages whose results are at hand.
    pub fn done(&self) -> Needs {
        Needs::ROUTES.when(self.routes.is_some())
            | Needs::CALLS.when(self.routes.is_some() && self.calls.is_some())
            | Needs::COMPONENTS.when(self.components.is_some())
    }

    fn lacks(&self, stage: Needs, needs: Needs) -> bool {
        needs.includes(stage) && !self.done().includes(stage)
    }

    /// Works out the routes, if they are needed and not at hand.
    pub fn run_backends(&mut self, workspace: &Workspace, env: &Env, needs: Needs) {
        if !self.lacks(Needs::ROUTES, needs) {
            return;
        }
        self.candidates.resize(FRAMEWORKS.len(), None);
        let known =
            self.candidates.drain(..).map(|it| it.map_or_else(OnceLock::new, OnceLock::from));
        let known: Vec<_> = known.collect();
        let mut routes = self.run(workspace, |view| {
            let tables = FRAMEWORKS.par_iter().zip(&known).map(|(framework, known)| {
                let search = || {
                    let files = (0..workspace.files().len() as u32).into_par_iter().map(FileId);
                    files.filter(|&file| (framework.is_candidate)(workspace, file)).collect()
                };
                framework.backends(&Tree {
                    workspace: view,
                    env,
                    candidates: &|| known.get_or_init(search).clone(),
                })
            });
            tables.reduce(RouteTable::default, RouteTable::joined).joined(unread_backends(view))
        });
        self.candidates = known.into_iter().map(OnceLock::into_inner).collect();
        if !self.is_cold {
            routes.result.diagnostics.clear();
            let digest = xxh3_128(&encode(&routes.result));
            self.calls.take_if(|_| digest != self.routes_digest);
            self.routes_digest = digest;
        }
        self.routes = Some(routes);
    }

    pub fn routes(&mut self) -> Option<&mut RouteTable> {
        self.routes.as_mut().map(|stage| &mut stage.result)
    }

    /// Works out the calls and the components that are needed and not at hand. The graph is linked
    /// while the calls are found.
    pub fn run_frontends<G: Borrow<Graph> + Send>(
        &mut self,
        scripts: Scripts,
        other_trees: &[Workspace],
        needs: Needs,
        link: impl FnOnce() -> G + Send,
    ) -> anyhow::Result<G> {
        let routes = self.routes.as_ref().filter(|_| self.lacks(Needs::CALLS, needs));
        let lacks_components = self.lacks(Needs::COMPONENTS, needs);
        if routes.is_some() || lacks_components {
            scripts.analyses.load(Half::Scripts);
        }
        let pair = |routes: &Stage<RouteTable>| {
            self.run(scripts.workspace, |workspace| {
                pairing::calls(Scripts { workspace, ..scripts }, other_trees, &routes.result)
            })
        };
        let link_components = || {
            let graph = link();
            let work =
                |workspace: &Workspace| vue::link(graph.borrow(), Scripts { workspace, ..scripts });
            (lacks_components.then(|| self.run(scripts.workspace, work)), graph)
        };
        let (calls, (components, graph)) = rayon::join(|| routes.map(pair), link_components);
        self.components = components.or(self.components.take());
        if let Some(Stage { result, reads, asked }) = calls {
            let table = result?;
            let served =
                table.rows.iter().filter_map(|row| Some((row.call.clone(), row.route_at.clone()?)));
            self.calls =
                Some(Stage { result: Calls { served: served.collect(), table }, reads, asked });
        }
        Ok(graph)
    }

    pub fn add_edges(&self, graph: &mut Graph, workspace: &Workspace) {
        graph.edges.extend(self.components.iter().flat_map(|stage| &stage.result.edges));
        if let Some(routes) = &self.routes {
            let calls = self.calls.as_ref().map_or(&[][..], |stage| &stage.result.served);
            stack_edges::add(graph, workspace, &routes.result, calls);
        }
    }

    /// Ends a cold run.
    pub fn finish(mut self, mut graph: Graph, workspace: &Workspace) -> Extraction {
        if let Some(components) = self.components.take() {
            components.result.add_to(&mut graph);
        }
        if !graph.paths.is_empty() {
            self.add_edges(&mut graph, workspace);
        }
        let calls = self.calls.map(|stage| stage.result.table);
        Extraction { routes: self.routes.map(|stage| stage.result), calls, graph }
    }

    pub fn served_routes(&self) -> Vec<Route> {
        let routes = self.routes.iter().flat_map(|stage| stage.result.facts());
        routes.filter(|route| route.status.serves()).collect()
    }

    /// Moves on to a new listing. The files that came are still to be passed to [`Self::forget`].
    pub fn relist(&mut self, relisting: &Relisting) {
        for candidates in self.candidates.iter_mut().flatten() {
            if !relisting.keep(candidates) {
                self.routes = None;
            }
        }
        self.routes.take_if(|stage| !stage.relist(relisting));
        let in_script = relisting.paths().any(|path| Half::at(path) == Half::Scripts);
        self.calls.take_if(|stage| in_script || !stage.relist(relisting));
        self.components.take_if(|stage| in_script || !stage.relist(relisting));
        for edge in self.components.iter_mut().flat_map(|stage| &mut stage.result.edges) {
            [edge.source, edge.target] =
                [edge.source, edge.target].map(|it| it.relisted(relisting));
        }
    }

    /// Drops the results that the `edited` files, which are in order, may have changed.
    pub fn forget(&mut self, workspace: &Workspace, edited: &[FileId]) {
        for (framework, candidates) in FRAMEWORKS.iter().zip(&mut self.candidates) {
            let Some(candidates) = candidates else { continue };
            let earlier = candidates.clone();
            candidates.retain(|file| edited.binary_search(file).is_err());
            candidates.extend(edited.iter().filter(|&&it| (framework.is_candidate)(workspace, it)));
            candidates.sort_unstable();
            self.routes.take_if(|_| *candidates != earlier);
        }
        self.routes.take_if(|stage| stage.has_read(edited));
        let in_script = edited.iter().any(|&file| Half::of(workspace, file) == Half::Scripts);
        self.calls.take_if(|stage| in_script || stage.has_read(edited));
        self.components.take_if(|stage| in_script || stage.has_read(edited));
    }

    pub fn renumber(&mut self, renumbering: &Renumbering) {
        for edge in self.components.iter_mut().flat_map(|stage| &mut stage.result.edges) {
            *edge = renumbering.edge(*edge);
        }
    }
}
