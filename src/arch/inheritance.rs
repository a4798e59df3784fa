//! The dependencies that a type takes over from its ancestors, under `policy.inheritDependencies`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{ancestry, elements::Elements};
use crate::extract::graph::{Edge, Node, SymbolId};

/// Each derived edge, with the chain of ancestors that leads to the one that has it.
pub fn derived_edges(elements: &Elements) -> Vec<(Edge, Vec<SymbolId>)> {
    let graph = elements.graph;
    let by_source = elements.edges.iter().into_group_map_by(|edge| elements.shown(edge.source));
    let edges_of = |node| by_source.get(&elements.shown(node)).into_iter().flatten().copied();
    let file_of = |symbol| Node::File(graph.symbol(symbol).file);
    let mut derived = Vec::new();
    for subtype in elements.files().flat_map(|file| elements.top_level(file)) {
        let chains = ancestry::chains(graph, subtype);
        if chains.is_empty() {
            continue;
        }
        let source = Node::Symbol(subtype);
        let own = edges_of(source).chain(edges_of(file_of(subtype))).map(|edge| edge.target);
        let family = chains.iter().flatten().chain([&subtype]);
        let family = family.flat_map(|&symbol| [Node::Symbol(symbol), file_of(symbol)]);
        let known: FxHashSet<Node> = own.chain(family).map(|node| elements.shown(node)).collect();
        for chain in &chains {
            let inherited = chain.last().into_iter().flat_map(|&last| edges_of(Node::Symbol(last)));
            let new = inherited.filter(|edge| !known.contains(&elements.shown(edge.target)));
            derived.extend(new.map(|edge| (Edge { source, ..*edge }, chain.clone())));
        }
    }
    derived
}
