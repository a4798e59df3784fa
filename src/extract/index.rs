//! What queries read, and how it is kept up to date between runs.
//!
//! The edges that names give are always there, and are linked again where an edit can reach. Those
//! that take a model of a framework are worked out when a question needs them, and hold until a
//! file that they read is edited.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{
    Options,
    analyses::{Analyses, has_script},
    cache::{Cache, Earlier, Updated},
    graph::{self, Edge, Graph, Sources, Traces},
    http,
    lang::Wanted,
    laravel::{self, RouteTable},
    modules::Modules,
    packages::Packages,
    scripts::Scripts,
    stack_edges, vue,
    workspace::{FileId, Workspace},
};
use crate::facts::{Call, DiagnosticKind, Route};

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// It has the edges inside the tree, and of the diagnostics those of unparsed files.
    pub graph: Graph,
    /// How many of the graph's edges come from names. Those of the frameworks follow.
    linked_edges: usize,
    /// The graph's [`Traces`], which only an edit gives cause to decode.
    traces: ByteBuf,
    /// The manifests and configs that were read. An edit to one can change anything.
    configs: Vec<FileId>,
    /// The files that may register routes, once they have been searched for.
    route_candidates: Option<Vec<FileId>>,
    routes: Option<Stage<RouteTable>>,
    /// The calls that have a handler, and a digest of the routes that they were paired with.
    calls: Option<Stage<(Vec<Call>, u128)>>,
    components: Option<Stage<Vec<Edge>>>,
}

/// Which of the edges that frameworks give are needed, or at hand.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FrameworkEdges {
    /// `route` and `middleware`, which lead to PHP.
    pub routes: bool,
    /// `http`, which lead to the handlers of routes.
    pub calls: bool,
    /// Those that Vue resolves, which lead to scripts.
    pub components: bool,
}

impl FrameworkEdges {
    pub const NONE: Self = Self { routes: false, calls: false, components: false };
    pub const ALL: Self = Self { routes: true, calls: true, components: true };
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
}

fn overlap(sorted: &[FileId], others: &[FileId]) -> bool {
    others.iter().any(|file| sorted.binary_search(file).is_ok())
}

impl Index {
    /// An index of the tree as it is, with the edges that `needs` asks for when it sees those so far.
    pub(super) fn update(
        workspace: &Workspace,
        options: &Options,
        cache: Option<&Cache>,
        earlier: Option<Earlier<Self>>,
        needs: impl Fn(&Self) -> FrameworkEdges,
    ) -> anyhow::Result<Updated<Self>> {
        let usable = earlier.filter(|it| !overlap(&it.result.configs, &it.edited));
        let (mut index, edited) = match usable {
            Some(Earlier { result, edited })
                if edited.is_empty() && result.lacks(&needs).is_none() =>
            {
                return Ok(Updated::AsStored(result));
            }
            Some(Earlier { result, edited }) => (result, edited),
            None => (Self::default(), workspace.files().collect()),
        };

        let configs = workspace.recording();
        let (analyses, (modules, packages)) = rayon::join(
            || Analyses::on_demand(workspace, Wanted::ALL, |_, _| true, cache),
            || (Modules::new(&configs), Packages::new(&configs, &options.repos)),
        );
        let sources = Sources {
            workspace: &configs,
            analyses: &analyses,
            modules: &modules,
            packages: &packages,
        };
        if !edited.is_empty() {
            index.forget_stages(workspace, &edited);
            index.relink(sources, &edited)?;
            index.add_framework_edges(workspace);
        }
        let scripts =
            Scripts { workspace, analyses: &analyses, modules: &modules, env: &options.env };
        while let Some(lacking) = index.lacks(&needs) {
            index.run_stages(scripts, lacking)?;
            index.add_framework_edges(workspace);
        }
        analyses.store();
        index.configs.extend(configs.recorded().map(|(file, _)| file));
        index.configs.sort_unstable();
        index.configs.dedup();
        Ok(Updated::Changed(index))
    }

    /// The routes, if they were needed.
    pub fn routes(&self) -> Vec<Route> {
        self.routes.as_ref().map(|stage| stage.result.facts()).unwrap_or_default()
    }

    fn lacks(&self, needs: impl Fn(&Self) -> FrameworkEdges) -> Option<FrameworkEdges> {
        let [routes, calls, components] =
            [self.routes.is_none(), self.calls.is_none(), self.components.is_none()];
        let needed = (routes || calls || components).then(|| needs(self))?;
        let lacking = FrameworkEdges {
            routes: routes && (needed.routes || needed.calls),
            calls: calls && needed.calls,
            components: components && needed.components,
        };
        (lacking != FrameworkEdges::NONE).then_some(lacking)
    }

    fn forget_stages(&mut self, workspace: &Workspace, edited: &[FileId]) {
        if let Some(candidates) = &mut self.route_candidates {
            let earlier = candidates.clone();
            candidates.retain(|file| edited.binary_search(file).is_err());
            candidates.extend(edited.iter().filter(|&&it| laravel::is_candidate(workspace, it)));
            candidates.sort_unstable();
            self.routes.take_if(|_| *candidates != earlier);
        }
        self.routes.take_if(|stage| overlap(&stage.reads, edited));
        let in_script = edited.iter().any(|&it| has_script(workspace, it));
        self.calls.take_if(|stage| in_script || overlap(&stage.reads, edited));
        self.components.take_if(|stage| in_script || overlap(&stage.reads, edited));
    }

    fn relink(&mut self, sources: Sources, edited: &[FileId]) -> anyhow::Result<()> {
        let Sources { workspace, analyses, modules, packages } = sources;
        let edited: Vec<_> =
            analyses.files().filter(|it| edited.binary_search(it).is_ok()).collect();
        let mut traces: Traces = if self.traces.is_empty() {
            Traces::default()
        } else {
            postcard::from_bytes(&self.traces)?
        };
        self.graph.edges.truncate(self.linked_edges);
        let renumbering = graph::relink(&mut self.graph, &mut traces, sources, &edited);
        self.linked_edges = self.graph.edges.len();
        self.traces = ByteBuf::from(postcard::to_stdvec(&traces)?);
        for edge in self.components.iter_mut().flat_map(|stage| &mut stage.result) {
            *edge = renumbering.edge(*edge);
        }

        let unparsed = &mut self.graph.diagnostics;
        let is_edited =
            |path: &str| workspace.find(path).is_some_and(|it| edited.binary_search(&it).is_ok());
        unparsed.retain(|diagnostic| !is_edited(&diagnostic.file));
        unparsed.extend(analyses.diagnostics().chain(workspace.diagnostics()).cloned());
        unparsed.extend(modules.diagnostics().into_iter().chain(packages.diagnostics()));
        unparsed.retain(|diagnostic| diagnostic.kind == DiagnosticKind::Unparsed);
        unparsed.sort();
        unparsed.dedup();
        Ok(())
    }

    fn run_stages(&mut self, scripts: Scripts, lacking: FrameworkEdges) -> anyhow::Result<()> {
        let Self { graph, route_candidates, routes, calls, components, .. } = self;
        let workspace = scripts.workspace;
        rayon::join(
            || {
                if lacking.routes {
                    let table = run_routes(scripts, route_candidates);
                    calls.take_if(|stage| stage.result.1 != digest(&table.result));
                    *routes = Some(table);
                }
            },
            || {
                if lacking.calls || lacking.components {
                    scripts.analyses.load(|file| has_script(workspace, file));
                }
            },
        );
        let table = routes.as_ref().map(|stage| &stage.result).filter(|_| lacking.calls);
        let (paired, ()) = rayon::join(
            || table.map(|table| run_calls(scripts, table)).transpose(),
            || {
                if lacking.components {
                    *components = Some(Stage::run(workspace, |workspace| {
                        vue::link(graph, Scripts { workspace, ..scripts }).edges
                    }));
                }
            },
        );
        *calls = paired?.or(calls.take());
        Ok(())
    }

    fn add_framework_edges(&mut self, workspace: &Workspace) {
        self.graph.edges.truncate(self.linked_edges);
        self.graph.edges.extend(self.components.iter().flat_map(|stage| &stage.result));
        if let Some(routes) = &self.routes {
            let calls = self.calls.as_ref().map_or(&[][..], |stage| &stage.result.0);
            stack_edges::add(&mut self.graph, workspace, &routes.result, calls);
        }
    }
}

/// The search for candidates reads all PHP, so it is kept apart from the reads of the stage.
fn run_routes(scripts: Scripts, candidates: &mut Option<Vec<FileId>>) -> Stage<RouteTable> {
    let known = candidates.take().map_or_else(OnceLock::new, OnceLock::from);
    let find = || known.get_or_init(|| laravel::candidates(scripts.workspace)).clone();
    let stage =
        Stage::run(scripts.workspace, |view| laravel::extract_among(view, scripts.env, find));
    *candidates = known.into_inner();
    stage
}

fn run_calls(scripts: Scripts, routes: &RouteTable) -> anyhow::Result<Stage<(Vec<Call>, u128)>> {
    let Stage { result, reads } = Stage::run(scripts.workspace, |workspace| {
        http::extract(Scripts { workspace, ..scripts }, routes)
    });
    let mut calls = result?.facts();
    calls.retain(|call| call.handler.is_some());
    Ok(Stage { result: (calls, digest(routes)), reads })
}

fn digest(routes: &RouteTable) -> u128 {
    xxhash_rust::xxh3::xxh3_128(&postcard::to_stdvec(routes).expect("routes can be serialised"))
}
