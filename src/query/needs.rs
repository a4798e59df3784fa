//! Which of the frameworks' edges can bear on an answer. The others need not be worked out.

use rustc_hash::FxHashSet;

use super::Queries;
use crate::extract::{
    FrameworkEdges,
    graph::{EdgeType, Node, SymbolId},
    workspace::Language,
};

impl Queries<'_> {
    pub fn needs_of_references(&self, name: &str) -> FrameworkEdges {
        let ids = self.named(name);
        let calls = self.has_handler(|| self.with_members(&ids).map(Node::Symbol).collect());
        FrameworkEdges { calls, ..self.edges_into(&ids) }
    }

    pub fn needs_of_impact(&self, name: &str) -> FrameworkEdges {
        let ids = self.named(name);
        let direct = self.edges_into(&ids);
        // The methods that one overrides are not reached, but their callers are.
        let calls =
            self.has_handler(|| self.reach(&ids).flat_map(|it| self.stand_ins(it)).collect());
        FrameworkEdges { calls, components: direct.components || calls, ..direct }
    }

    fn edges_into(&self, ids: &[SymbolId]) -> FrameworkEdges {
        let languages =
            ids.iter().filter_map(|&id| self.workspace.language(self.graph.symbol(id).file));
        FrameworkEdges {
            routes: languages.clone().any(|language| language == Language::Php),
            calls: false,
            components: languages.clone().any(Language::is_script),
        }
    }

    /// Whether a route leads to one of some nodes, which are not worked out if there are no routes.
    fn has_handler(&self, nodes: impl FnOnce() -> FxHashSet<Node>) -> bool {
        let nodes = std::cell::LazyCell::new(nodes);
        (self.graph.edges.iter())
            .any(|edge| edge.edge_type == EdgeType::Route && nodes.contains(&edge.target))
    }
}
