//! The ways in which a change spreads that no edge states.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Queries, symbol_set::SymbolSet};
use crate::extract::{
    graph::{Edge, EdgeType, Node, SymbolId},
    workspace::FileId,
};

pub(super) struct StandIns<'q, 'p> {
    queries: &'q Queries<'p>,
    /// The symbols that have a use, and those with a member that has one.
    used: Option<(SymbolSet, SymbolSet)>,
    /// The top-level variables of a file, by their first line.
    variables: FxHashMap<FileId, Vec<(u32, SymbolId)>>,
}

impl<'q, 'p> StandIns<'q, 'p> {
    pub fn new(queries: &'q Queries<'p>) -> Self {
        Self { queries, used: None, variables: FxHashMap::default() }
    }

    /// The symbols whose users also depend on `node`: itself, the methods that it overrides, its
    /// component, and what hands it on as a callback.
    pub fn of(&mut self, node: Node) -> Vec<SymbolId> {
        let Some(id) = node.symbol() else { return Vec::new() };
        let graph = self.queries.graph;
        let symbol = graph.symbol(id);
        if matches!(symbol.name, "__construct" | "__init__" | "constructor") {
            return [id].into_iter().chain(symbol.parent).collect();
        }
        let mut found = std::iter::successors(Some(id), |&id| self.handing_on(id)).collect_vec();
        found.extend(self.queries.component_of(symbol.file));
        let mut types: IndexSet<_, FxBuildHasher> = symbol.parent.into_iter().collect();
        let mut next = 0;
        while let Some(&holder) = types.get_index(next) {
            types.extend(graph.bases(holder));
            let is_namesake = |&id: &SymbolId| {
                graph.parent(id) == Some(holder) && graph.symbol(id).name == symbol.name
            };
            found.extend(graph.symbols_in(graph.symbol(holder).file).filter(is_namesake));
            next += 1;
        }
        found
    }

    /// A nested function that nothing names, such as a `queryFn`, is run by a library on behalf of
    /// the function around it, or of the variable if no member of that is named.
    fn handing_on(&mut self, id: SymbolId) -> Option<SymbolId> {
        let graph = self.queries.graph;
        let parent = graph.parent(id)?;
        let kind = graph.symbol(parent).kind;
        if !kind.holds_value() && !kind.is_function() {
            return None;
        }
        let (used, with_used_member) = self.used.get_or_insert_with(|| {
            let used = SymbolSet::of(graph, graph.edges().filter_map(|edge| edge.target.symbol()));
            let parents = SymbolSet::of(graph, used.iter().filter_map(|id| graph.parent(id)));
            (used, parents)
        });
        let is_named =
            used.contains(id) || (kind.holds_value() && with_used_member.contains(parent));
        (!is_named).then_some(parent)
    }

    /// What a use affects: for a call that gives a top-level variable its value, that variable.
    pub fn user(&mut self, edge: &Edge) -> Node {
        let (Node::File(file), EdgeType::Call | EdgeType::Instantiation | EdgeType::Http) =
            (edge.source, edge.edge_type)
        else {
            return edge.source;
        };
        let graph = self.queries.graph;
        let variables = self.variables.entry(file).or_insert_with(|| {
            let symbols = graph.symbols_in(file).map(|id| (graph.symbol(id), id));
            let own = symbols.filter(|(it, _)| it.parent.is_none() && it.kind.holds_value());
            own.map(|(it, id)| (it.line, id)).sorted_unstable().collect()
        });
        let last = variables[..variables.partition_point(|&(line, _)| line <= edge.line)].last();
        let around = last.filter(|&&(_, id)| edge.line <= graph.symbol(id).end_line);
        around.map_or(edge.source, |&(_, id)| Node::Symbol(id))
    }
}
