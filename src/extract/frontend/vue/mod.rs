//! Symbols and edges of Vue components, stores and routers, as Vue resolves them.
//!
//! The graph already holds the symbols and the calls that lexical scope explains. This adds what
//! takes a model of the framework: first its registries are filled by running the code that sets
//! the app up, then each file's tags and calls are looked up in them.

mod calls;

mod components;
mod doubts;
mod folders;
mod framework;
mod instance;
mod metadata;
pub(super) mod model;
mod names;
mod navigation;
mod options;
mod pages;
mod pinia;
mod render;
mod route_table;
mod routers;
mod startup;
mod symbols;

#[cfg(test)]
mod tests;
mod types;
mod vuex;

use crate::{
    extract::{
        graph::{Edge, EdgeType, Graph, Node, SymbolId},
        interpret::{Evaluator, Place},
        lang::script,
        manifests::is_test_by_name,
        modules::Scripts,
        workspace::FileId,
    },
    facts::{Diagnostic, Metadata},
};

/// What Vue adds to a graph. The index keeps only the edges.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Links {
    pub edges: Vec<Edge>,
    #[serde(skip)]
    diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    metadata: Vec<(SymbolId, Metadata)>,
}

pub fn link(graph: &Graph, scripts: Scripts) -> Links {
    if !has_components(scripts) {
        return Links::default();
    }
    let mut vue = Vue::new(graph, scripts);
    vue.start_up();
    let mut metadata = Vec::new();
    for (file, script) in scripts.iter().filter(|&(file, _)| !scripts.is_page(file)) {
        vue.link_calls(file, script);
        vue.link_navigation(file, script);
    }
    for (file, _) in scripts.analyses.iter() {
        if let Some((component, symbol)) = scripts.component(file).zip(vue.symbols.component(file))
        {
            vue.link_tags(file, component, symbol);
            metadata.push((symbol, vue.metadata(file)));
        }
    }
    let mut diagnostics = std::mem::take(&mut vue.evaluator.diagnostics);
    diagnostics.extend(vue.doubts.diagnostics(scripts.workspace));
    let mut edges = std::mem::take(&mut vue.edges);
    edges.sort_unstable();
    edges.dedup();
    Links { edges, diagnostics, metadata }
}

impl Links {
    pub fn add_to(self, graph: &mut Graph) {
        graph.edges.reserve_exact(self.edges.len());
        graph.edges.extend(self.edges);
        graph.diagnostics.extend(self.diagnostics);
        for (symbol, metadata) in self.metadata {
            let details = graph.symbols[symbol.0 as usize].details.get_or_insert_default();
            details.component = Some(metadata);
        }
    }
}

/// The tests whose scripts can give no edge. No other extractor runs a test, so they can be freed.
pub fn needless_scripts(scripts: Scripts) -> Vec<FileId> {
    let has_components = has_components(scripts);
    if has_components && startup::may_have_stores_or_routers(scripts) {
        return Vec::new();
    }
    let needless = scripts.iter().filter(|&(file, script)| {
        // It may define a component or a store module of its own.
        let may_define = || {
            (script.mentions(&["actions"]) && script.mentions(&["dispatch", "commit"]))
                || script.nodes().any(|(_, node)| node == script::Node::This)
        };
        is_test_by_name(scripts.workspace.path(file))
            && script.exports.is_empty()
            && !scripts.is_component(file)
            && !(has_components && may_define())
    });
    needless.map(|(file, _)| file).collect()
}

fn has_components(scripts: Scripts) -> bool {
    scripts.analyses.iter().any(|(_, analysis)| analysis.component.is_some())
}

/// What is known of the Vue apps of a tree.
struct Vue<'p> {
    scripts: Scripts<'p>,
    evaluator: Evaluator<'p, framework::Framework>,
    symbols: symbols::Symbols<'p>,
    apps: model::Apps<'p>,
    types: types::Types<'p>,
    options: options::Known,
    registry: render::Registry,
    routers: routers::Routers,

    pinia: pinia::Stores,
    edges: Vec<Edge>,
    doubts: doubts::Doubts,
}

impl<'p> Vue<'p> {
    fn new(graph: &'p Graph, scripts: Scripts<'p>) -> Self {
        let imports = || {
            let own = graph.dependencies.iter().filter(|it| !is_test_by_name(graph.path(it.from)));
            own.filter_map(|it| Some((it.from, graph.file_of(it.to)?))).collect()
        };
        Self {
            scripts,
            evaluator: Evaluator::new(scripts, framework::Framework::new(scripts.workspace)),
            symbols: symbols::Symbols::new(graph),
            apps: model::Apps::new(scripts, imports),
            types: types::Types::new(scripts),
            options: Default::default(),
            registry: Default::default(),
            routers: Default::default(),

            pinia: Default::default(),
            edges: Vec::new(),
            doubts: Default::default(),
        }
    }

    fn doubt(&mut self, place: Place, message: impl Into<String>) {
        self.doubts.add(place.file, self.scripts.line(place), message);
    }

    /// Adds an edge from the owner of the code at `from`.
    fn link(&mut self, from: Place, edge_type: EdgeType, target: SymbolId) {
        let edge =
            Edge::new(self.owner(from), Node::Symbol(target), edge_type, self.scripts.line(from));
        self.edges.push(edge);
    }
}
