//! The results of extraction, in the facts format.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use smol_str::{SmolStr, ToSmolStr};

use super::{
    frameworks::laravel::RouteTable,
    frontend::clients::CallTable,
    graph::{Edge, Graph, Node},
};
use crate::{
    arch,
    facts::{self, Diagnostic, Facts, List},
};

/// The results of the stages that ran.
#[derive(Default)]
pub struct Extraction {
    pub routes: Option<RouteTable>,
    pub calls: Option<CallTable>,
    pub graph: Graph,
}

/// Serialises as [`Facts`] does, making the rows of the graph one at a time: they take several
/// times the memory of the graph itself.
#[derive(Serialize)]
struct Document<S, E, D> {
    version: u32,
    routes: Vec<facts::Route>,
    calls: Vec<facts::Call>,
    symbols: S,
    edges: E,
    dependencies: D,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<facts::Finding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    smells: Option<Vec<facts::Smell>>,
    diagnostics: Vec<Diagnostic>,
}

struct Rows<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Extraction {
    /// The given lists, and the findings and smells of the rules if they were `checked`.
    pub fn facts(&self, lists: &[List], checked: Option<arch::Outcome>) -> Facts {
        let Self { routes, calls, graph } = self;
        let wants = |list| lists.contains(&list);
        let (findings, smells) =
            checked.map(|it| (it.findings, it.smells.unwrap_or_default())).unzip();
        let diagnostics = (graph.diagnostics.iter())
            .chain(routes.iter().flat_map(|routes| &routes.diagnostics))
            .chain(calls.iter().flat_map(|calls| &calls.diagnostics));
        Facts {
            version: facts::VERSION,
            routes: routes.as_ref().filter(|_| wants(List::Routes)).map(RouteTable::facts),
            calls: calls.as_ref().filter(|_| wants(List::Calls)).map(CallTable::facts),
            symbols: wants(List::Symbols).then(|| symbols(graph).collect()),
            edges: wants(List::Edges).then(|| edges(graph).collect()),
            dependencies: wants(List::Dependencies).then(|| dependencies(graph).collect()),
            findings,
            smells,
            marks: None,
            diagnostics: diagnostics.sorted().dedup().cloned().collect(),
        }
    }

    /// All the facts, for writing out.
    pub fn document(&self, checked: Option<arch::Outcome>) -> impl Serialize {
        let Facts { version, routes, calls, findings, smells, diagnostics, .. } =
            self.facts(&[List::Routes, List::Calls], checked);
        Document {
            version,
            routes: routes.unwrap_or_default(),
            calls: calls.unwrap_or_default(),
            symbols: Rows(|| symbols(&self.graph)),
            edges: Rows(|| edges(&self.graph)),
            dependencies: Rows(|| dependencies(&self.graph)),
            findings,
            smells,
            diagnostics,
        }
    }
}

fn symbols(graph: &Graph) -> impl Iterator<Item = facts::Symbol> {
    graph.symbols.iter().map(|symbol| facts::Symbol {
        file: graph.path(symbol.file).clone(),
        name: symbol.name.clone(),
        kind: SmolStr::new_static(symbol.kind.into()),
        line: Some(symbol.line),
        metadata: symbol.details.as_ref().and_then(|it| it.component.clone()).map(Box::new),
        ..Default::default()
    })
}

/// Edges inside the workspace, in order. Of those that differ only in line, the first stands for all.
fn edges(graph: &Graph) -> impl Iterator<Item = facts::Edge> {
    let inside = graph.edges.iter().filter(|edge| !matches!(edge.target, Node::External(_)));
    let by_file = inside.sorted_by_key(|edge| graph.file_of(edge.source));
    let mut edges: Vec<&Edge> = by_file.collect();
    let key = |edge: &Edge| {
        (end(graph, edge.source), end(graph, edge.target), <&str>::from(edge.edge_type))
    };
    let files = edges.par_chunk_by_mut(|a, b| graph.file_of(a.source) == graph.file_of(b.source));
    files.for_each(|edges| edges.sort_by_cached_key(|edge| (key(edge), edge.line)));
    let rows = edges.into_iter().map(move |edge| (key(edge), edge.line));
    rows.dedup_by(|a, b| a.0 == b.0).filter_map(|((source, target, edge_type), line)| {
        let ((source_file, source_symbol), (target_file, target_symbol)) = (source?, target?);
        Some(facts::Edge {
            source_file: source_file.clone(),
            source_symbol: source_symbol.cloned(),
            target_file: target_file.clone(),
            target_symbol: target_symbol.cloned(),
            edge_type: SmolStr::new_static(edge_type),
            line: Some(line),
            ..Default::default()
        })
    })
}

fn dependencies(graph: &Graph) -> impl Iterator<Item = facts::Dependency> {
    let convert = |dependency: &super::graph::Dependency| facts::Dependency {
        from: graph.path(dependency.from).clone(),
        to: end(graph, dependency.to).map(|(path, _)| path.clone()),
        external: match dependency.to {
            Node::External(id) => Some(graph.external(id).to_smolstr()),
            _ => None,
        },
    };
    let files = graph.dependencies.chunk_by(|a, b| a.from == b.from);
    files.flat_map(move |dependencies| dependencies.iter().map(convert).sorted().dedup())
}

/// The path and symbol name that stand for a node inside the workspace.
fn end(graph: &Graph, node: Node) -> Option<(&SmolStr, Option<&SmolStr>)> {
    static ROOT: SmolStr = SmolStr::new_static(".");
    match node {
        Node::File(file) => Some((graph.path(file), None)),
        Node::Symbol(id) => Some((graph.path(graph.symbol(id).file), Some(&graph.symbol(id).name))),
        Node::Package(id) => {
            let folder = &graph.package(id).folder;
            Some((if folder.is_empty() { &ROOT } else { folder }, None))
        }
        Node::External(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use strum::VariantArray;

    use super::*;
    use crate::extract::{Options, Project};

    #[test]
    fn the_document_is_the_facts_and_its_rows_are_in_order() {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        let extraction =
            Project::open(&fixtures, Options::default()).unwrap().extraction().unwrap();
        let checked = || Some(arch::Outcome::default());
        let facts = extraction.facts(List::VARIANTS, checked());
        let document = serde_json::to_string(&extraction.document(checked())).unwrap();
        assert!(document == serde_json::to_string(&facts).unwrap());
        let (edges, dependencies) = (facts.edges.unwrap(), facts.dependencies.unwrap());
        assert!(edges.len() > 100 && edges.is_sorted_by(|a, b| a < b));
        assert!(dependencies.len() > 100 && dependencies.is_sorted_by(|a, b| a < b));
    }
}
