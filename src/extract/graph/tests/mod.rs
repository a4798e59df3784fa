//! Small trees and the edges that they must give, no more and no fewer.

mod go;
mod inference;
mod java;
mod laravel;
mod laravel_conventions;
mod limits;
mod php;
mod php_uses;
mod python;
mod uses;

use itertools::Itertools;

use super::{EdgeType, Graph, Naming, Node};
use crate::extract::{Needs, Options, Project, workspace::Workspace};

fn link(tree: &str, needs: Needs) -> Graph {
    link_files(tree, needs, |_| true)
}

fn link_files(tree: &str, needs: Needs, is_wanted: fn(&str) -> bool) -> Graph {
    let project = Project::new(Workspace::from_text(tree), Options::default()).unwrap();
    project.run_on_files(needs, &is_wanted).unwrap().graph
}

fn name(graph: &Graph, node: Node) -> String {
    match node {
        Node::File(file) => graph.path(file).to_string(),
        Node::Symbol(symbol) => graph.qualified_name(symbol),
        Node::Package(package) => graph.package(package).import_path.to_string(),
        Node::External(external) => graph.external(external).to_string(),
    }
}

/// Compares the edges of the given types with lines of `source type target`, in any order.
#[track_caller]
fn check(types: &[EdgeType], tree: &str, expected: &str) -> Graph {
    check_with(Needs::ALL, types, tree, expected)
}

#[track_caller]
fn check_with(needs: Needs, types: &[EdgeType], tree: &str, expected: &str) -> Graph {
    check_graph(link(tree, needs), types, expected)
}

#[track_caller]
fn check_graph(graph: Graph, types: &[EdgeType], expected: &str) -> Graph {
    let describe = |edge: &super::Edge| {
        let (source, target) = (name(&graph, edge.source), name(&graph, edge.target));
        let type_only = if edge.type_only { " (type only)" } else { "" };
        let inferred = if edge.inferred { " (inferred)" } else { "" };
        format!("{source} {} {target}{type_only}{inferred}", edge.edge_type)
    };
    let edges = graph.edges.iter().filter(|edge| types.contains(&edge.edge_type));
    let found = edges.map(describe).collect_vec();
    let expected = expected.lines().map(str::trim).filter(|line| !line.is_empty()).collect_vec();
    let missing = expected.iter().filter(|line| !found.iter().any(|it| it == *line)).join("\n");
    let extra = found.iter().filter(|line| !expected.contains(&line.as_str())).join("\n");
    assert!(missing.is_empty() && extra.is_empty(), "missing:\n{missing}\nextra:\n{extra}");
    graph
}

/// Each symbol as `kind name`, with its decorators and doc tags.
fn symbols(tree: &str) -> Vec<String> {
    let graph = link(tree, Needs::ALL);
    let describe = |(id, symbol): (u32, &super::Symbol)| {
        let details = symbol.details.as_deref().cloned().unwrap_or_default();
        let decorators = details.decorators.iter().map(|name| format!(" #{name}"));
        let tags = details.doc_tags.iter().map(|(tag, text)| format!(" @{tag}({text})"));
        let name = graph.qualified_name(super::SymbolId(id));
        format!("{} {name}{}", symbol.kind, decorators.chain(tags).join(""))
    };
    (0..).zip(&graph.symbols).map(describe).collect()
}

/// Each line that ends in the comment `=> a b` must have edges of these types to those symbols alone, and no
/// other line to any symbol that a mark names. A symbol is named with the declarations around it.
#[track_caller]
fn check_lines(types: &[EdgeType], tree: &str) {
    let graph = link(tree, Needs::ALL);
    assert_eq!(graph.diagnostics, []);
    let (mut expected, mut path, mut start) = (Vec::new(), "", 0);
    for (index, line) in tree.lines().enumerate() {
        if let Some(next) = line.strip_prefix("//- ") {
            (path, start) = (next, index);
        }
        let marked = line.rsplit_once(" => ").filter(|it| it.0.ends_with(['/', '#', '-']));
        let targets = marked.map_or("", |it| it.1.trim_end_matches("-->")).split_whitespace();
        expected.extend(targets.map(|target| format!("{path}:{} {target}", index - start)));
    }
    let site = |edge: &super::Edge| {
        let lineage = std::iter::successors(edge.target.symbol(), |&id| graph.symbol(id).parent);
        let target = lineage.map(|id| &graph.symbol(id).name).collect_vec().iter().rev().join(".");
        let is_marked = expected.iter().any(|it| it.ends_with(&format!(" {target}")));
        let path = graph.path(graph.file_of(edge.source)?);
        is_marked.then(|| format!("{path}:{} {target}", edge.line))
    };
    let found = graph.edges.iter().filter(|edge| types.contains(&edge.edge_type));
    let found = found.filter_map(site).collect_vec();
    let missing = expected.iter().filter(|it| !found.contains(it)).join("\n");
    let extra = found.iter().filter(|it| !expected.contains(it)).join("\n");
    assert!(
        !expected.is_empty() && missing.is_empty() && extra.is_empty(),
        "missing:\n{missing}\nextra:\n{extra}"
    );
}

const CALLS: &[EdgeType] = &[EdgeType::Call, EdgeType::Instantiation];
const TYPES: &[EdgeType] =
    &[EdgeType::Extends, EdgeType::Implements, EdgeType::ParamType, EdgeType::ReturnType];
const IMPORTS: &[EdgeType] = &[EdgeType::Import, EdgeType::Require];
