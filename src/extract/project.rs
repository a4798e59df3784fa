//! Runs the stages of extraction that a question needs, and no others.

use std::path::Path;

use anyhow::Context;

use super::{
    Extraction, Options,
    analyses::{Analyses, Half},
    cache::Cache,
    frameworks::laravel::{self, RouteTable},
    frontend::{
        clients::{self, CallTable},
        vue,
    },
    graph::{self, Graph, Sources},
    index::{self, FrameworkEdges, Index, Tables},
    lang::Wanted,
    manifests::is_test_by_name,
    modules::{Modules, Scripts},
    on_workers,
    packages::Packages,
    stack_edges,
    workspace::{Language, Workspace},
};
use crate::{
    arch,
    facts::{Facts, List},
};

/// A tree to extract from.
pub struct Project {
    pub workspace: Workspace,
    pub options: Options,
    backend: Option<Workspace>,
    cache: Option<Cache>,
}

/// Which part of the graph a question needs. Less is quicker.
#[derive(Clone, Copy)]
pub struct GraphNeeds<'a> {
    /// Edges other than `import` and `require`.
    pub references: bool,
    /// `http`, `route`, `middleware`, `render` and `navigate` edges, and calls that Vue resolves.
    pub frameworks: bool,
    /// Which source files to analyse. The others can still be the target of an import.
    pub files: &'a (dyn Fn(&str) -> bool + Sync),
}

impl GraphNeeds<'_> {
    pub const ALL: Self = Self { references: true, frameworks: true, files: &|_| true };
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
    pub fn new(workspace: Workspace, mut options: Options) -> anyhow::Result<Self> {
        for repo in &mut options.repos {
            *repo = workspace.folder_named(repo).with_context(|| {
                format!("repository {repo} is not a sub-folder of the scanned tree")
            })?;
        }
        let backend = options.backend.as_deref().map(Workspace::open).transpose()?;
        let backend = backend.filter(|backend| backend.root() != workspace.root());
        Ok(Self { workspace, options, backend, cache: None })
    }

    /// The tree that holds the routes.
    pub fn backend(&self) -> &Workspace {
        self.backend.as_ref().unwrap_or(&self.workspace)
    }

    pub fn routes(&self) -> RouteTable {
        let mut routes = on_workers(|| laravel::extract(self.backend(), &self.options.env));
        routes.diagnostics.extend_from_slice(self.backend().diagnostics());
        routes
    }

    /// The calls, whose diagnostics include the scripts that could not be parsed.
    pub fn calls(&self) -> anyhow::Result<(RouteTable, CallTable)> {
        on_workers(|| {
            let wanted = Wanted { references: false, scripts: true };
            let is_kept =
                |path: &str, language: Language| language.is_script() && !is_test_by_name(path);
            let analyses =
                Analyses::on_demand(&self.workspace, wanted, is_kept, self.cache.as_ref());
            let (routes, modules) = rayon::join(|| self.routes(), || self.load_scripts(&analyses));
            let mut calls = clients::extract(self.scripts(&analyses, &modules), &routes)?;
            calls
                .diagnostics
                .extend(analyses.diagnostics().chain(self.workspace.diagnostics()).cloned());
            calls.diagnostics.extend(modules.diagnostics());
            Ok((routes, calls))
        })
    }

    /// The graph, whose diagnostics include the files that could not be parsed.
    pub fn graph(&self, needs: GraphNeeds) -> anyhow::Result<Graph> {
        on_workers(|| Ok(self.extract(needs)?.graph))
    }

    /// The results of every stage.
    pub fn extraction(&self) -> anyhow::Result<Extraction> {
        on_workers(|| self.extract(GraphNeeds::ALL))
    }

    /// All that any query reads.
    pub fn index(&self) -> anyhow::Result<Index> {
        self.index_with(|_| FrameworkEdges::ALL)
    }

    /// An index with the edges that `needs` asks for. It is asked again as the index grows.
    pub fn index_with(
        &self,
        needs: impl Fn(&Tables) -> FrameworkEdges + Send,
    ) -> anyhow::Result<Index> {
        let Self { workspace, options, cache, .. } = self;
        let update = move |workspace: &Workspace, earlier| {
            index::update(workspace, options, cache.as_ref(), earlier, needs)
        };
        let bytes = on_workers(|| match cache {
            Some(cache) => cache.whole(&format!("index {options:?}"), workspace, update),
            None => Ok(update(workspace, None)?.into_bytes()),
        });
        bytes.map(Index)
    }

    /// The given lists of the facts, with the diagnostics of the stages behind them.
    pub fn facts(&self, lists: &[List]) -> anyhow::Result<Facts> {
        let wants = |list| lists.contains(&list);
        let request = arch::Request::thorough();
        let has_rules =
            (wants(List::Findings) || wants(List::Smells)) && arch::is_configured(self, &request);
        let needs_symbols = has_rules || wants(List::Symbols) || wants(List::Edges);
        let mut extraction = Extraction::default();
        if needs_symbols || wants(List::Dependencies) {
            let frameworks = needs_symbols || wants(List::Calls);
            extraction = on_workers(|| self.extract(GraphNeeds { frameworks, ..GraphNeeds::ALL }))?;
        } else if wants(List::Calls) {
            let (routes, calls) = self.calls()?;
            (extraction.routes, extraction.calls) = (Some(routes), Some(calls));
        }
        extraction.routes =
            extraction.routes.or_else(|| wants(List::Routes).then(|| self.routes()));
        let checked = has_rules.then(|| arch::check_graph(self, &extraction.graph, &request));
        Ok(extraction.facts(lists, checked.transpose()?))
    }

    fn extract(&self, needs: GraphNeeds) -> anyhow::Result<Extraction> {
        let (workspace, cache) = (&self.workspace, self.cache.as_ref());
        let wanted = Wanted { references: needs.references, scripts: needs.frameworks };
        let mut analyses =
            Analyses::on_demand(workspace, wanted, |path, _| (needs.files)(path), cache);
        // The rest is parsed later, into the memory that the routes' syntax trees and the tests leave.
        let (routes, modules) = rayon::join(
            || needs.frameworks.then(|| self.routes()),
            || self.load_scripts(&analyses),
        );
        let packages = Packages::new(workspace, &self.options.repos);
        analyses.drop_scripts(&vue::needless_scripts(self.scripts(&analyses, &modules)));
        let scripts = self.scripts(&analyses, &modules);
        let pair = |routes| clients::extract(scripts, routes);
        let link = || {
            analyses.load(Half::Others);
            analyses.store(Half::Others);
            let sources =
                Sources { workspace, analyses: &analyses, modules: &modules, packages: &packages };
            let mut graph = graph::link(sources);
            if needs.frameworks {
                vue::link(&graph, scripts).add_to(&mut graph);
            }
            graph
        };
        let (calls, mut graph) = rayon::join(|| routes.as_ref().map(pair), link);
        let calls = calls.transpose()?;
        if let (Some(routes), Some(calls), None) = (&routes, &calls, &self.backend) {
            stack_edges::add(&mut graph, workspace, routes, &calls.facts());
        }
        graph.diagnostics.extend(analyses.diagnostics().chain(workspace.diagnostics()).cloned());
        graph.diagnostics.extend(modules.diagnostics().into_iter().chain(packages.diagnostics()));
        Ok(Extraction { routes, calls, graph })
    }

    /// Analyses the scripts, and reads the configs that say where their imports lead.
    fn load_scripts(&self, analyses: &Analyses) -> Modules<'_> {
        let (modules, ()) =
            rayon::join(|| Modules::new(&self.workspace), || analyses.load(Half::Scripts));
        analyses.store(Half::Scripts);
        modules
    }

    fn scripts<'p>(&'p self, analyses: &'p Analyses, modules: &'p Modules<'p>) -> Scripts<'p> {
        Scripts { workspace: &self.workspace, analyses, modules, env: &self.options.env }
    }
}
