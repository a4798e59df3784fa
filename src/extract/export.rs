//! The results of extraction, in the facts format.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use smol_str::{SmolStr, ToSmolStr};

use super::{
    graph::{Edge, EdgeType, Graph, Naming, Node, SymbolId},
    pairing::CallTable,
    routes::RouteTable,
};
use crate::facts::{self, Diagnostic, Facts, List};

/// The results of the stages that ran.
#[derive(Default)]
pub struct Extraction {
    pub routes: Option<RouteTable>,
    pub calls: Option<CallTable>,
    pub graph: Graph,
}

/// What the architecture rules made of the graph.
#[derive(Default)]
pub struct Judgements {
    pub findings: Vec<facts::Finding>,
    pub smells: Vec<facts::Smell>,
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
    pub fn facts(&self, lists: &[List], checked: Option<Judgements>) -> Facts {
        let Self { routes, calls, graph } = self;
        let wants = |list| lists.contains(&list);
        let (findings, smells) = checked.map(|it| (it.findings, it.smells)).unzip();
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
    pub fn document(&self, checked: Option<Judgements>) -> impl Serialize {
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
    (0..).map(SymbolId).zip(&graph.symbols).map(|(id, symbol)| facts::Symbol {
        file: graph.path(symbol.file).clone(),
        name: symbol.name.clone(),
        kind: SmolStr::new_static(symbol.kind.into()),
        line: Some(symbol.line),
        end_line: Some(symbol.end_line),
        qualified_name: Some(graph.qualified_name(id).into()),
        metadata: symbol.details.as_ref().and_then(|it| it.component.clone()).map(Box::new),
    })
}

/// Edges inside the workspace, in order, each with all its lines.
fn edges(graph: &Graph) -> impl Iterator<Item = facts::Edge> {
    const FILES_AT_ONCE: usize = 256;
    let mut by_file = vec![Vec::new(); graph.paths.len()];
    for edge in graph.edges.iter().filter(|edge| !matches!(edge.target, Node::External(_))) {
        if let Some(file) = graph.file_of(edge.source) {
            by_file[file.index()].push(edge);
        }
    }
    let batches = by_file.into_iter().batching(move |files| {
        let files = files.take(FILES_AT_ONCE).collect_vec();
        let rows = |edges| edges_of_file(graph, edges);
        (!files.is_empty()).then(|| files.into_par_iter().map(rows).collect::<Vec<_>>())
    });
    batches.flatten().flatten()
}

fn edges_of_file(graph: &Graph, mut edges: Vec<&Edge>) -> Vec<facts::Edge> {
    let key = |edge: &Edge| (edge.source, edge.target, edge.edge_type);
    // A framework's model may have given a plain use an edge of another type.
    let site = |edge: &Edge| (edge.source, edge.target, edge.line);
    edges.sort_unstable_by_key(|edge| (site(edge), edge.edge_type));
    edges.dedup_by(|later, first| {
        later.edge_type == EdgeType::Reference && site(later) == site(first)
    });
    edges.sort_by_key(|edge| key(edge));
    let row = |sites: &[&Edge]| {
        let Edge { source, target, edge_type, line, .. } = *sites[0];
        let (source_file, source_symbol) = end(graph, source)?;
        let (target_file, target_symbol) = end(graph, target)?;
        Some(facts::Edge {
            source_file: source_file.clone(),
            source_symbol: source_symbol.cloned(),
            target_file: target_file.clone(),
            target_symbol: target_symbol.cloned(),
            edge_type: SmolStr::new_static(edge_type.into()),
            target_line: target.symbol().map(|id| graph.symbol(id).line),
            line: Some(line),
            lines: sites.iter().map(|site| site.line).dedup().collect(),
            inferred: sites.iter().all(|site| site.inferred),
            ..Default::default()
        })
    };
    let rows = edges.chunk_by(|one, other| key(one) == key(other)).filter_map(row);
    rows.sorted_unstable().dedup().collect()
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
    use crate::extract::{Needs, Options, Project, workspace::Workspace};

    #[test]
    fn edges_join_declarations_and_keep_every_line() {
        let tree = "//- a.py
class Book:
    def save(self): ...
class Loan:
    def save(self): ...
def both(book: Book, loan: Loan):
    book.save()
    loan.save()
    book.save()
";
        let project = Project::new(Workspace::from_text(tree), Options::default()).unwrap();
        let facts = project.run(Needs::ALL).unwrap().facts(&[List::Symbols, List::Edges], None);
        let calls = facts.edges.iter().flatten().filter(|edge| edge.edge_type == "call");
        let calls = calls.map(|edge| (edge.target_line, edge.line, edge.lines.clone()));
        assert_eq!(
            calls.collect_vec(),
            [(Some(2), Some(6), vec![6, 8]), (Some(4), Some(7), vec![7])]
        );
        let last = facts.symbols.unwrap().pop().unwrap();
        assert_eq!((last.qualified_name.as_deref(), last.end_line), (Some("a.both"), Some(8)));
    }

    #[test]
    fn the_document_is_the_facts_and_its_rows_are_in_order() {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        let extraction =
            Project::open(&fixtures, Options::default()).unwrap().run(Needs::ALL).unwrap();
        let checked = || Some(Judgements::default());
        let facts = extraction.facts(List::VARIANTS, checked());
        let document = serde_json::to_string(&extraction.document(checked())).unwrap();
        assert!(document == serde_json::to_string(&facts).unwrap());
        let (edges, dependencies) = (facts.edges.unwrap(), facts.dependencies.unwrap());
        assert!(edges.len() > 100 && edges.is_sorted_by(|a, b| a < b));
        assert!(dependencies.len() > 100 && dependencies.is_sorted_by(|a, b| a < b));
    }
}
