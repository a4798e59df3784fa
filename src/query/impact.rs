//! `impact`: what a change to a symbol can reach, across the stack.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use smol_str::SmolStr;

use super::{Definitions, Queries, node_symbol, rank::page_rank};
use crate::extract::graph::{Edge, EdgeType, Node, SymbolId};

const MAX_DEPTH: u32 = 4;
/// The most callers of one depth whose own callers are followed.
const MAX_FRONTIER: usize = 500;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    #[serde(flatten)]
    pub found: Definitions,
    pub total_affected: usize,
    pub affected: Vec<Affected>,
    /// The routes whose handlers are reached, as `METHOD /uri`, nearest first.
    pub routes: Vec<String>,
    pub total_routes: usize,
    /// Some depth had more callers than are followed, so deeper ones may be missing.
    pub capped: bool,
}

#[derive(Debug, Serialize)]
pub struct Affected {
    pub file: SmolStr,
    pub line: u32,
    pub symbol: Option<String>,
    pub depth: u32,
    /// The edge by which it was first reached.
    pub via: EdgeType,
    pub rank: f64,
}

/// Each node reached, in order, with its depth and the edge to it. The changed symbols come first.
type Reached = IndexMap<Node, Option<(u32, Edge)>, FxBuildHasher>;

impl Queries<'_> {
    pub fn impact(&self, name: &str, limit: usize) -> Impact {
        let ids = self.named(name);
        let mut reached = self.changed_with(&ids);
        let starts = reached.len();
        let (arcs, capped) = self.walk_callers(&mut reached);
        let ranks = page_rank(reached.len(), &arcs, starts);

        let callers = reached.values().zip(ranks).filter_map(|(step, rank)| Some(((*step)?, rank)));
        let callers = callers.sorted_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let affected = callers.take(limit).map(|((depth, edge), rank)| {
            let (file, symbol) = self.place(edge.source);
            Affected {
                file,
                line: edge.line,
                symbol,
                depth,
                via: edge.edge_type,
                rank: (rank * 1e6).round() / 1e6,
            }
        });
        let routes = self.routes_to(&reached);
        Impact {
            found: self.definitions(name, &ids, limit),
            total_affected: reached.len() - starts,
            affected: affected.collect(),
            total_routes: routes.len(),
            routes: routes.into_iter().take(limit).collect(),
            capped,
        }
    }

    /// Every node that a change to the symbols reaches, by the edges that the index has.
    pub(super) fn reach(&self, ids: &[SymbolId]) -> impl Iterator<Item = Node> + use<> {
        let mut reached = self.changed_with(ids);
        self.walk_callers(&mut reached);
        reached.into_keys()
    }

    fn changed_with(&self, ids: &[SymbolId]) -> Reached {
        self.with_members(ids).map(|id| (Node::Symbol(id), None)).collect()
    }

    /// Extends `reached` depth by depth. Returns the arcs from each node to its callers, and whether it was capped.
    fn walk_callers(&self, reached: &mut Reached) -> (Vec<(usize, usize)>, bool) {
        let (mut arcs, mut capped) = (Vec::new(), false);
        let mut frontier = 0..reached.len();
        for depth in 1..=MAX_DEPTH {
            let mut targets: FxHashMap<Node, Vec<usize>> = FxHashMap::default();
            for at in frontier {
                let (&node, _) = reached.get_index(at).expect("the frontier was reached");
                self.stand_ins(node)
                    .into_iter()
                    .for_each(|target| targets.entry(target).or_default().push(at));
            }
            let start = reached.len();
            for edge in self.graph.edges.iter().filter(|edge| targets.contains_key(&edge.target)) {
                let caller = reached.entry(edge.source);
                arcs.extend(targets[&edge.target].iter().map(|&callee| (callee, caller.index())));
                caller.or_insert(Some((depth, *edge)));
            }
            capped |= depth < MAX_DEPTH && reached.len() - start > MAX_FRONTIER;
            frontier = start..reached.len().min(start + MAX_FRONTIER);
        }
        (
            arcs.into_iter().filter(|(callee, caller)| callee != caller).sorted().dedup().collect(),
            capped,
        )
    }

    /// The nodes whose users also depend on `node`: itself, the methods that it overrides, and its component.
    pub(super) fn stand_ins(&self, node: Node) -> Vec<Node> {
        let Some(id) = node_symbol(node) else { return Vec::new() };
        let symbol = self.graph.symbol(id);
        let mut found = vec![id];
        found.extend(self.component_of(symbol.file));
        let mut types: indexmap::IndexSet<SymbolId> = symbol.parent.into_iter().collect();
        let mut next = 0;
        while let Some(&holder) = types.get_index(next) {
            let holding = self.graph.symbol(holder);
            types.extend(
                holding
                    .details
                    .iter()
                    .flat_map(|details| &details.bases)
                    .filter_map(|base| base.symbol),
            );
            let is_namesake = |&id: &SymbolId| {
                self.graph.symbol(id).parent == Some(holder)
                    && self.graph.symbol(id).name == symbol.name
            };
            found.extend(self.graph.symbols_in(holding.file).filter(is_namesake));
            next += 1;
        }
        if matches!(symbol.name.as_str(), "__construct" | "__init__" | "constructor") {
            found = [id].into_iter().chain(symbol.parent).collect();
        }
        found.into_iter().unique().map(Node::Symbol).collect()
    }

    fn routes_to(&self, reached: &Reached) -> Vec<String> {
        let routes = self.index.routes();
        let routes = routes.iter().filter(|route| route.status.serves());
        let by_place = routes.into_group_map_by(|route| (route.file.as_ref(), route.line));
        let edges = self.graph.edges.iter().filter(|edge| edge.edge_type == EdgeType::Route);
        let edges =
            edges.filter_map(|edge| Some((reached.get_index_of(&edge.target)?, edge))).sorted();
        let served = edges.flat_map(|(_, edge)| {
            let file = self.graph.file_of(edge.source).map(|file| self.graph.path(file));
            let method = node_symbol(edge.target).map(|id| self.graph.symbol(id).name.as_str());
            let routes = by_place.get(&(file, Some(edge.line))).into_iter().flatten();
            routes.filter(move |route| {
                route.handler.as_ref().and_then(|handler| handler.rsplit('@').next()) == method
            })
        });
        served
            .map(|route| format!("{} /{}", route.method, route.uri.trim_start_matches('/')))
            .unique()
            .collect()
    }
}
