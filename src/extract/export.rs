//! The graph in the facts format.

use rayon::prelude::*;
use smol_str::{SmolStr, ToSmolStr};

use super::graph::{Graph, Node};
use crate::facts;

pub(super) fn symbols(graph: &Graph) -> Vec<facts::Symbol> {
    let symbols = graph.symbols.iter().map(|symbol| facts::Symbol {
        file: graph.path(symbol.file).clone(),
        name: symbol.name.clone(),
        kind: SmolStr::new_static(symbol.kind.into()),
        line: Some(symbol.line),
        metadata: symbol
            .details
            .as_ref()
            .and_then(|details| details.component.clone())
            .map(Box::new),
    });
    symbols.collect()
}

/// Edges inside the workspace. Of those that differ only in line, the first stands for all.
pub(super) fn edges(graph: &Graph) -> Vec<facts::Edge> {
    let convert = |edge: &super::graph::Edge| {
        let (source_file, source_symbol) = end(graph, edge.source)?;
        let (target_file, target_symbol) = end(graph, edge.target)?;
        let edge_type = SmolStr::new_static(edge.edge_type.into());
        Some(facts::Edge {
            source_file,
            source_symbol,
            target_file,
            target_symbol,
            edge_type,
            line: Some(edge.line),
        })
    };
    let mut edges: Vec<_> = graph.edges.iter().filter_map(convert).collect();
    edges.par_sort_unstable();
    edges.dedup_by(|later, first| *first == facts::Edge { line: first.line, ..later.clone() });
    edges
}

pub(super) fn dependencies(graph: &Graph) -> Vec<facts::Dependency> {
    let convert = |dependency: &super::graph::Dependency| facts::Dependency {
        from: graph.path(dependency.from).clone(),
        to: end(graph, dependency.to).map(|(path, _)| path),
        external: match dependency.to {
            Node::External(id) => Some(graph.external(id).to_smolstr()),
            _ => None,
        },
    };
    let mut dependencies: Vec<_> = graph.dependencies.iter().map(convert).collect();
    dependencies.par_sort_unstable();
    dependencies.dedup();
    dependencies
}

fn end(graph: &Graph, node: Node) -> Option<(SmolStr, Option<SmolStr>)> {
    match node {
        Node::File(file) => Some((graph.path(file).clone(), None)),
        Node::Symbol(id) => {
            Some((graph.path(graph.symbol(id).file).clone(), Some(graph.symbol(id).name.clone())))
        }
        Node::Package(id) => {
            let folder = &graph.package(id).folder;
            Some((if folder.is_empty() { ".".into() } else { folder.clone() }, None))
        }
        Node::External(_) => None,
    }
}
