//! Follows the edges backwards, to the end.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Starts;
use crate::{
    extract::{
        graph::{Edge, EdgeType, Node},
        workspace::FileId,
    },
    query::{Queries, stand_ins::StandIns},
};

pub(super) struct Walk {
    pub reached: IndexSet<Node, FxBuildHasher>,
    /// How many of them it did not start from.
    pub affected: usize,
    /// The lines that are touched, or that use something reached.
    pub lines: Vec<(FileId, u32)>,
}

impl Walk {
    pub fn new(queries: &Queries, starts: &Starts) -> Self {
        let graph = queries.graph;
        let ids = starts.symbols.iter().map(|it| it.1).collect_vec();
        let mut reached: IndexSet<_, FxBuildHasher> =
            queries.with_members(&ids).iter().map(Node::Symbol).collect();
        reached.extend(starts.files.iter().map(|&file| Node::File(file)));
        let own = reached.len();
        reached.extend(starts.users.iter().copied());
        reached.extend(importers(queries, &starts.files));

        // A link to a page does not depend on it, and routes are ends of their own.
        let carries = |edge: &Edge| {
            !matches!(edge.edge_type, EdgeType::Navigate | EdgeType::Route | EdgeType::Middleware)
        };
        let edges = graph
            .edges_to(|_| true)
            .filter(carries)
            .sorted_unstable_by_key(|edge| edge.target)
            .collect_vec();
        let (mut stand_ins, mut followed) = (StandIns::new(queries), FxHashSet::default());
        let (mut lines, mut next) = (starts.lines.clone(), 0);
        while let Some(&node) = reached.get_index(next) {
            for target in
                stand_ins.of(node).into_iter().map(Node::Symbol).filter(|&it| followed.insert(it))
            {
                let from = edges.partition_point(|edge| edge.target < target);
                for edge in edges[from..].iter().take_while(|edge| edge.target == target) {
                    reached.insert(stand_ins.user(edge));
                    lines.extend(graph.file_of(edge.source).map(|file| (file, edge.line)));
                }
            }
            next += 1;
        }
        Self { affected: reached.len() - own, reached, lines }
    }
}

/// The files that import one of `files`. Where that has no symbols, as data or a list of
/// re-exports, no edge says who uses it, so all the symbols of those files count.
fn importers(queries: &Queries, files: &[FileId]) -> Vec<Node> {
    let graph = queries.graph;
    let files: FxHashSet<_> = files.iter().map(|&file| Node::File(file)).collect();
    let mut found = Vec::new();
    for import in graph.dependencies().filter(|it| files.contains(&it.to)) {
        found.push(Node::File(import.from));
        if graph.file_of(import.to).is_some_and(|file| graph.symbols_in(file).next().is_none()) {
            found.extend(graph.symbols_in(import.from).map(Node::Symbol));
        }
    }
    found
}
