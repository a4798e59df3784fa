//! Which of the frameworks' edges can bear on an answer. The others need not be worked out.

use std::cell::LazyCell;

use super::{Queries, symbol_set::SymbolSet};
use crate::extract::{graph::SymbolId, index::FrameworkEdges, workspace::Language};

impl Queries<'_> {
    pub fn needs_of_references(&self, name: &str) -> FrameworkEdges {
        let ids = self.named(name);
        FrameworkEdges {
            calls: self.has_handler(|| self.with_members(&ids)),
            ..self.edges_into(&ids)
        }
    }

    pub fn needs_of_impact(&self, name: &str) -> FrameworkEdges {
        let ids = self.named(name);
        let direct = self.edges_into(&ids);
        let calls = self.has_handler(|| self.followed_from(&ids));
        FrameworkEdges { calls, components: direct.components || calls, ..direct }
    }

    fn edges_into(&self, ids: &[SymbolId]) -> FrameworkEdges {
        let language = |&id| self.workspace.language(self.graph.symbol(id).file);
        FrameworkEdges {
            routes: ids.iter().filter_map(language).any(|language| language == Language::Php),
            calls: false,
            components: ids.iter().filter_map(language).any(Language::is_script),
        }
    }

    /// Whether a route leads to one of some symbols, which are not worked out if no route leads anywhere.
    fn has_handler(&self, symbols: impl FnOnce() -> SymbolSet) -> bool {
        let symbols = LazyCell::new(symbols);
        self.graph
            .route_edges()
            .filter_map(|edge| edge.target.symbol())
            .any(|id| symbols.contains(id))
    }
}
