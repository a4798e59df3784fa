//! Runs the stages of extraction that a question needs, and no others.

mod against;
mod handlers;
mod stack_edges;
mod stages;
mod update;

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::Context;
use itertools::Itertools;

use self::stages::Stages;
use super::{
    Extraction, Needs, Options,
    analyses::{Analyses, Half},
    cache::Cache,
    frontend::vue,
    graph::{self, Graph, Sources},
    index::{Index, Tables},
    lang::Wanted,
    manifests::is_test_by_name,
    modules::{Modules, Scripts},
    on_workers,
    packages::Packages,
    pairing::CallTable,
    routes::RouteTable,
    workspace::{Language, Workspace},
};

/// A tree to extract from.
pub struct Project {
    pub workspace: Workspace,
    pub options: Options,
    /// The trees that were named as backends, apart from the scanned one.
    others: Vec<Workspace>,
    /// No tree was named as a backend, or the scanned one was too.
    is_own_backend: bool,
    cache: Option<Cache>,
    /// The commit that it is read at; `None` for the work tree.
    pub commit: Option<String>,
}

impl Project {
    pub fn open(root: &Path, options: Options) -> anyhow::Result<Self> {
        let cache = options.cache.as_deref().and_then(|folder| Cache::open(folder, root));
        let workspace = match &cache {
            Some(cache) => on_workers(|| Workspace::listed_by(root, |root| cache.listing(root))),
            None => Workspace::open(root),
        };
        Ok(Self { cache, ..Self::new(workspace?, options)? })
    }

    /// A project that uses no cache.
    pub fn new(mut workspace: Workspace, mut options: Options) -> anyhow::Result<Self> {
        workspace.is_confined = options.is_confined;
        for repo in &mut options.repos {
            *repo = workspace.folder_named(repo).with_context(|| {
                format!("repository {repo} is not a sub-folder of the scanned tree")
            })?;
        }
        let named: Vec<_> = options.backends.iter().map(|it| Workspace::open(it)).try_collect()?;
        let is_own = |tree: &Workspace| tree.root() == workspace.root();
        let is_own_backend = named.is_empty() || named.iter().any(is_own);
        let others = named
            .into_iter()
            .filter(|it| !is_own(it))
            .unique_by(|it| it.root().map(Path::to_owned))
            .collect();
        Ok(Self { workspace, options, others, is_own_backend, cache: None, commit: None })
    }

    /// The trees that were named as backends and have no route.
    pub fn trees_without_routes(&self, routes: &RouteTable) -> impl Iterator<Item = &Path> {
        let has_routes =
            |tree| routes.backends.iter().any(|it| it.tree == tree && it.routes().next().is_some());
        (1..)
            .zip(&self.others)
            .filter(move |&(tree, _)| !has_routes(tree))
            .filter_map(|it| it.1.root())
    }

    pub fn routes(&self) -> RouteTable {
        let mut stages = Stages::cold();
        on_workers(|| self.run_backends(&mut stages, Needs::ROUTES));
        stages.routes().map(std::mem::take).unwrap_or_default()
    }

    /// The calls, whose diagnostics include the scripts that could not be parsed.
    pub fn calls(&self) -> anyhow::Result<(RouteTable, CallTable)> {
        let Extraction { routes, calls, .. } = self.run(Needs::CALLS)?;
        Ok((routes.unwrap_or_default(), calls.unwrap_or_default()))
    }

    /// The graph, whose diagnostics include the files that could not be parsed.
    pub fn graph(&self, needs: Needs) -> anyhow::Result<Graph> {
        Ok(self.run(needs)?.graph)
    }

    /// The results of the stages in `needs`.
    pub fn run(&self, needs: Needs) -> anyhow::Result<Extraction> {
        self.run_on_files(needs, &|_| true)
    }

    /// The same, with only some source files analysed. The others can still be the target of an import.
    pub fn run_on_files(
        &self,
        needs: Needs,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> anyhow::Result<Extraction> {
        if Needs::ROUTES.includes(needs) {
            let routes = needs.includes(Needs::ROUTES).then(|| self.routes());
            return Ok(Extraction { routes, ..Extraction::default() });
        }
        on_workers(|| self.run_cold(needs, is_wanted))
    }

    /// All that any query reads.
    pub fn index(&self) -> anyhow::Result<Index> {
        self.index_with(|_| Needs::ALL)
    }

    /// An index with the stages that `needs` asks for. It is asked again as the index grows.
    pub fn index_with(&self, needs: impl Fn(&Tables) -> Needs + Send) -> anyhow::Result<Index> {
        self.index_of(Wanted::ALL, needs)
    }

    /// An index of which only the dependencies may be read. A whole one is used if it is stored.
    pub fn dependency_index(&self) -> anyhow::Result<Index> {
        let has_whole = self.cache.as_ref().is_some_and(|it| it.has(&self.index_name(Wanted::ALL)));
        self.index_of(if has_whole { Wanted::ALL } else { Needs::DEPENDENCIES.wanted() }, |_| {
            Needs::NONE
        })
    }

    fn index_name(&self, wanted: Wanted) -> String {
        let name = if self.commit.is_some() { "earlier index" } else { "index" };
        format!("{name} {wanted:?} {:?}", self.options)
    }

    fn index_of(
        &self,
        wanted: Wanted,
        needs: impl Fn(&Tables) -> Needs + Send,
    ) -> anyhow::Result<Index> {
        let Self { workspace, options, cache, .. } = self;
        let update = move |workspace: &Workspace, earlier| {
            update::update(workspace, options, cache.as_ref(), earlier, wanted, needs)
        };
        let bytes = on_workers(|| match cache {
            Some(cache) => cache.whole(&self.index_name(wanted), workspace, update),
            None => Ok(update(workspace, None)?.into_bytes()),
        });
        bytes.map(Index)
    }

    fn run_cold(
        &self,
        needs: Needs,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> anyhow::Result<Extraction> {
        let (workspace, env) = (&self.workspace, &self.options.env);
        let has_graph = needs.includes(Needs::GRAPH);
        let wanted = needs.wanted();
        let is_kept = |path: &str, language: Language| {
            is_wanted(path) && (has_graph || (language.is_script() && !is_test_by_name(path)))
        };
        let mut analyses = Analyses::on_demand(workspace, wanted, is_kept, self.cache.as_ref());
        let mut stages = Stages::cold();
        let has_routes = AtomicBool::new(false);
        let find_routes = || {
            self.run_backends(&mut stages, needs);
            has_routes.store(true, Ordering::Relaxed);
        };
        let load_scripts = || {
            let (modules, ()) =
                rayon::join(|| Modules::new(workspace), || analyses.load(Half::Scripts));
            analyses.store(Half::Scripts);
            modules
        };
        // Scripts are large, so the rest is parsed later, into the memory that the routes' syntax
        // trees and the tests leave. Only a core that would wait for the routes starts on it.
        let is_due = || !wanted.scripts || !has_routes.load(Ordering::Relaxed);
        let load = || rayon::join(load_scripts, || analyses.load_while(Half::Others, is_due)).0;
        let ((), modules) = rayon::join(find_routes, load);
        if let deeper = modules.enough_for(wanted)
            && deeper != wanted
        {
            analyses = Analyses::on_demand(workspace, deeper, is_kept, self.cache.as_ref());
            analyses.load(Half::Scripts);
            analyses.store(Half::Scripts);
        }
        let packages = has_graph.then(|| Packages::new(workspace, &self.options.repos));
        if has_graph && wanted.scripts {
            let scripts = Scripts { workspace, analyses: &analyses, modules: &modules, env };
            analyses.drop_scripts(&vue::needless_scripts(scripts));
        }
        let scripts = Scripts { workspace, analyses: &analyses, modules: &modules, env };
        let link = || {
            let Some(packages) = &packages else { return Graph::default() };
            analyses.load(Half::Others);
            analyses.store(Half::Others);
            let sources = Sources { workspace, analyses: &analyses, modules: &modules, packages };
            graph::link(sources, needs.includes(Needs::UNRESOLVED))
        };
        let graph = stages.run_frontends(scripts, &self.others, needs, link)?;
        let mut extraction = stages.finish(graph, workspace);
        let diagnostics = match &mut extraction.calls {
            Some(calls) if !has_graph => &mut calls.diagnostics,
            _ => &mut extraction.graph.diagnostics,
        };
        diagnostics.extend(analyses.diagnostics().chain(workspace.diagnostics()).cloned());
        diagnostics.extend(modules.diagnostics());
        diagnostics.extend(packages.iter().flat_map(Packages::diagnostics));
        // Freeing these need not delay the answer.
        rayon::spawn(move || drop(analyses));
        Ok(extraction)
    }

    fn run_backends(&self, stages: &mut Stages, needs: Needs) {
        let env = &self.options.env;
        let complete = |routes: &mut RouteTable, index: usize, tree: &Workspace| {
            routes.diagnostics.extend_from_slice(tree.diagnostics());
            for backend in &mut routes.backends {
                backend.tree = index;
                handlers::locate(backend, tree);
            }
        };
        stages.run_backends(&self.workspace, env, needs);
        let Some(routes) = stages.routes() else { return };
        if !self.is_own_backend {
            routes.backends.retain(|backend| backend.is_of_frontend);
            routes.diagnostics.clear();
        }
        complete(routes, 0, &self.workspace);
        for (index, tree) in (1..).zip(&self.others) {
            let mut stages = Stages::cold();
            stages.run_backends(tree, env, needs);
            let mut more = stages.routes().map(std::mem::take).unwrap_or_default();
            complete(&mut more, index, tree);
            *routes = std::mem::take(routes).joined(more);
        }
    }
}
