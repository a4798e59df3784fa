//! The results of the frameworks' models, each kept until a file that it read is edited.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{FrameworkEdges, packing::encode};
use crate::{
    extract::{
        Env,
        analyses::Half,
        frameworks::laravel::{self, RouteTable},
        frontend::{clients, vue},
        graph::{Edge, Graph, Renumbering},
        modules::Scripts,
        stack_edges,
        workspace::{FileId, Workspace},
    },
    facts::{Call, Route},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stages {
    /// The files that may register routes, once they have been searched for. The search reads all
    /// PHP, so it is kept apart from the reads of the routes.
    route_candidates: Option<Vec<FileId>>,
    routes: Option<Stage<RouteTable>>,
    /// The calls that have a handler.
    calls: Option<Stage<Vec<Call>>>,
    /// A digest of the latest routes, which are those that the calls were paired with.
    routes_digest: u128,
    components: Option<Stage<Vec<Edge>>>,
}

/// A result, and the files that were read for it apart from their analyses.
#[derive(Serialize, Deserialize)]
struct Stage<T> {
    result: T,
    reads: Vec<FileId>,
}

impl<T> Stage<T> {
    fn run(workspace: &Workspace, work: impl FnOnce(&Workspace) -> T) -> Self {
        let view = workspace.recording();
        let result = work(&view);
        Self { result, reads: view.recorded().map(|(file, _)| file).collect() }
    }

    fn has_read(&self, files: &[FileId]) -> bool {
        files.iter().any(|file| self.reads.binary_search(file).is_ok())
    }
}

impl Stages {
    pub fn at_hand(&self) -> FrameworkEdges {
        let routes = self.routes.is_some();
        FrameworkEdges {
            routes,
            calls: routes && self.calls.is_some(),
            components: self.components.is_some(),
        }
    }

    pub fn served_routes(&self) -> Vec<Route> {
        let routes = self.routes.iter().flat_map(|stage| stage.result.facts());
        routes.filter(|route| route.status.serves()).collect()
    }

    /// Drops the results that the `edited` files, which are in order, may have changed.
    pub fn forget(&mut self, workspace: &Workspace, edited: &[FileId]) {
        if let Some(candidates) = &mut self.route_candidates {
            let earlier = candidates.clone();
            candidates.retain(|file| edited.binary_search(file).is_err());
            candidates.extend(edited.iter().filter(|&&it| laravel::is_candidate(workspace, it)));
            candidates.sort_unstable();
            self.routes.take_if(|_| *candidates != earlier);
        }
        self.routes.take_if(|stage| stage.has_read(edited));
        let in_script = edited.iter().any(|&file| Half::of(workspace, file) == Half::Scripts);
        self.calls.take_if(|stage| in_script || stage.has_read(edited));
        self.components.take_if(|stage| in_script || stage.has_read(edited));
    }

    pub fn renumber(&mut self, renumbering: &Renumbering) {
        for edge in self.components.iter_mut().flat_map(|stage| &mut stage.result) {
            *edge = renumbering.edge(*edge);
        }
    }

    /// Works out the routes, if they are needed and not at hand.
    pub fn run_backend(&mut self, workspace: &Workspace, env: &Env, needed: FrameworkEdges) {
        if self.routes.is_some() || !(needed.routes || needed.calls) {
            return;
        }
        let known = self.route_candidates.take().map_or_else(OnceLock::new, OnceLock::from);
        let find = || known.get_or_init(|| laravel::candidates(workspace)).clone();
        let mut routes = Stage::run(workspace, |view| laravel::extract_among(view, env, find));
        routes.result.diagnostics.clear();
        let digest = xxh3_128(&encode(&routes.result));
        self.calls.take_if(|_| digest != self.routes_digest);
        (self.routes, self.routes_digest) = (Some(routes), digest);
        self.route_candidates = known.into_inner();
    }

    /// The same for the calls, which need the routes, and for the components.
    pub fn run_frontend(
        &mut self,
        graph: &Graph,
        scripts: Scripts,
        needed: FrameworkEdges,
    ) -> anyhow::Result<()> {
        let routes = self.routes.as_ref().filter(|_| needed.calls && self.calls.is_none());
        let needs_components = needed.components && self.components.is_none();
        if routes.is_none() && !needs_components {
            return Ok(());
        }
        scripts.analyses.load(Half::Scripts);
        let pair = |routes: &Stage<RouteTable>| {
            Stage::run(scripts.workspace, |workspace| {
                clients::extract(Scripts { workspace, ..scripts }, &routes.result)
            })
        };
        let link = || {
            Stage::run(scripts.workspace, |workspace| {
                vue::link(graph, Scripts { workspace, ..scripts }).edges
            })
        };
        let (calls, components) = rayon::join(|| routes.map(pair), || needs_components.then(link));
        if let Some(Stage { result, reads }) = calls {
            let mut calls = result?.facts();
            calls.retain(|call| call.handler.is_some());
            self.calls = Some(Stage { result: calls, reads });
        }
        self.components = components.or(self.components.take());
        Ok(())
    }

    pub fn add_edges(&self, graph: &mut Graph, workspace: &Workspace) {
        graph.edges.extend(self.components.iter().flat_map(|stage| &stage.result));
        if let Some(routes) = &self.routes {
            let calls = self.calls.as_ref().map_or(&[][..], |stage| &stage.result);
            stack_edges::add(graph, workspace, &routes.result, calls);
        }
    }
}
