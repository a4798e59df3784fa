//! Which of the frameworks' edges can bear on an answer. The others need not be worked out.

use std::cell::LazyCell;

use super::{Queries, symbol_set::SymbolSet};
use crate::extract::{Needs, frameworks, graph::SymbolId, workspace::Language};

impl Queries<'_> {
    pub fn needs_of_references(&self, name: &str) -> Needs {
        let ids = self.named(name);
        self.edges_into(&ids) | Needs::CALLS.when(self.has_handler(|| self.with_members(&ids)))
    }

    pub fn needs_of_impact(&self, name: &str) -> Needs {
        let ids = self.named(name);
        // A change that reaches a handler goes on through its calls, to the components.
        self.edges_into(&ids) | Needs::ALL.when(self.has_handler(|| self.followed_from(&ids)))
    }

    fn edges_into(&self, ids: &[SymbolId]) -> Needs {
        let language = |&id| self.workspace.language(self.graph.symbol(id).file);
        Needs::ROUTES.when(ids.iter().filter_map(language).any(frameworks::may_handle))
            | Needs::COMPONENTS.when(ids.iter().filter_map(language).any(Language::is_script))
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
