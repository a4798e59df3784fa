//! The results of extraction, in the facts format.

use std::io::{self, Write};

use itertools::Itertools;
use rayon::prelude::*;
use smol_str::{SmolStr, ToSmolStr};
use strum::VariantArray;

use super::{
    graph::{Dependency, Edge, Graph, Naming, Node, SymbolId, order_sites},
    pairing::CallTable,
    routes::RouteTable,
    workspace::FileId,
};
use crate::facts::{self, Document, Facts, List};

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
            symbols: wants(List::Symbols).then(|| {
                (0..graph.symbols.len() as u32).map(|id| symbol(graph, SymbolId(id))).collect()
            }),
            edges: wants(List::Edges).then(|| {
                edges_by_file(graph).par_iter().flat_map_iter(|it| edges(graph, it)).collect()
            }),
            dependencies: wants(List::Dependencies).then(|| {
                dependencies_by_file(graph).flat_map(|it| dependencies(graph, it)).collect()
            }),
            findings: findings.filter(|_| wants(List::Findings)),
            smells: smells.filter(|_| wants(List::Smells)),
            marks: None,
            diagnostics: diagnostics.sorted().dedup().cloned().collect(),
        }
    }

    /// The type of each row that [`Self::facts`] gives as an edge, without keeping the rows.
    pub fn edge_types(&self) -> Vec<SmolStr> {
        let files = edges_by_file(&self.graph);
        let rows = files.par_iter().flat_map_iter(|it| edges(&self.graph, it));
        rows.map(|row| row.edge_type).collect()
    }

    /// Writes what [`Self::facts`] gives as JSON, with one row on each line. The rows of the graph
    /// are made a few at a time: they take several times the memory of the graph itself.
    pub fn write_json(
        &self,
        lists: &[List],
        checked: Option<Judgements>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let graph = &self.graph;
        let small = lists
            .iter()
            .copied()
            .filter(|it| !matches!(it, List::Symbols | List::Edges | List::Dependencies));
        let Facts { version, routes, calls, findings, smells, diagnostics, .. } =
            self.facts(&small.collect_vec(), checked);
        let mut document = Document::start(out, version)?;
        for &list in List::VARIANTS.iter().filter(|list| lists.contains(list)) {
            match list {
                List::Routes => document.list("routes", routes.as_deref().unwrap_or_default()),
                List::Calls => document.list("calls", calls.as_deref().unwrap_or_default()),
                List::Symbols => {
                    let files = (0..graph.paths.len() as u32).map(FileId).collect_vec();
                    let rows = |&file: &FileId| graph.symbols_in(file).map(|id| symbol(graph, id));
                    document.list_of_parts("symbols", &files, rows)
                }
                List::Edges => {
                    document.list_of_parts("edges", &edges_by_file(graph), |it| edges(graph, it))
                }
                List::Dependencies => {
                    let files = dependencies_by_file(graph).collect_vec();
                    document.list_of_parts("dependencies", &files, |it| dependencies(graph, it))
                }
                _ => Ok(()),
            }?;
        }
        findings.map_or(Ok(()), |findings| document.list("findings", &findings))?;
        smells.map_or(Ok(()), |smells| document.list("smells", &smells))?;
        document.list("diagnostics", &diagnostics)?;
        document.end()
    }
}

fn symbol(graph: &Graph, id: SymbolId) -> facts::Symbol {
    let symbol = graph.symbol(id);
    facts::Symbol {
        file: graph.path(symbol.file).clone(),
        name: symbol.name.clone(),
        kind: SmolStr::new_static(symbol.kind.into()),
        line: Some(symbol.line),
        end_line: Some(symbol.end_line),
        qualified_name: Some(graph.qualified_name(id).into()),
        metadata: symbol.details.as_ref().and_then(|it| it.component.clone()).map(Box::new),
    }
}

/// For each file, the runs of edges that start in it.
fn edges_by_file(graph: &Graph) -> Vec<Vec<&[Edge]>> {
    let mut by_file = vec![Vec::new(); graph.paths.len()];
    for run in graph.edges.chunk_by(|one, other| one.source == other.source) {
        if let Some(file) = graph.file_of(run[0].source) {
            by_file[file.index()].push(run);
        }
    }
    by_file
}

/// One file's edges inside the workspace, in order, each with all its lines.
fn edges(graph: &Graph, runs: &[&[Edge]]) -> Vec<facts::Edge> {
    let inside =
        runs.iter().copied().flatten().filter(|it| !matches!(it.target, Node::External(_)));
    let mut edges = inside.map(|&edge| Edge { type_only: false, ..edge }).collect();
    // A framework's model may have found some of the same sites.
    order_sites(&mut edges);
    let row = |sites: &[Edge]| {
        let Edge { source, target, edge_type, line, .. } = sites[0];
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
            lines: sites.iter().map(|site| site.line).collect(),
            inferred: sites.iter().all(|site| site.inferred),
        })
    };
    let rows = edges.chunk_by(|_, later| later.is_repeat).filter_map(row);
    rows.sorted_unstable().dedup().collect()
}

fn dependencies_by_file(graph: &Graph) -> impl Iterator<Item = &[Dependency]> {
    graph.dependencies.chunk_by(|one, other| one.from == other.from)
}

fn dependencies(graph: &Graph, of_file: &[Dependency]) -> Vec<facts::Dependency> {
    let convert = |dependency: &Dependency| facts::Dependency {
        from: graph.path(dependency.from).clone(),
        to: end(graph, dependency.to).map(|(path, _)| path.clone()),
        external: match dependency.to {
            Node::External(id) => Some(graph.external(id).to_smolstr()),
            _ => None,
        },
    };
    of_file.iter().map(convert).sorted().dedup().collect()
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
        let mut document = Vec::new();
        extraction.write_json(List::VARIANTS, checked(), &mut document).unwrap();
        let document: serde_json::Value = serde_json::from_slice(&document).unwrap();
        assert!(document == serde_json::to_value(&facts).unwrap());
        let (edges, dependencies) = (facts.edges.unwrap(), facts.dependencies.unwrap());
        assert!(edges.len() > 100 && edges.is_sorted_by(|a, b| a < b));
        assert!(dependencies.len() > 100 && dependencies.is_sorted_by(|a, b| a < b));
    }
}
