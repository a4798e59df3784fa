//! `impact`: what a change to a symbol can reach, across the stack.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smol_str::SmolStr;

use super::{
    Definitions, Queries, UnresolvedUses, rank::page_rank, route_places::RoutePlaces,
    stand_ins::StandIns, symbol_set::SymbolSet,
};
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
    #[serde(flatten)]
    pub unresolved: UnresolvedUses,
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
        let (arcs, capped) = self.walk_callers(&mut reached, &mut StandIns::new(self));
        let ranks = page_rank(reached.len(), &arcs, starts);

        let callers = reached.values().zip(ranks).filter_map(|(step, rank)| Some(((*step)?, rank)));
        let first = callers.k_smallest_by(limit.min(reached.len()), |a, b| {
            b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
        });
        let affected = first.map(|((depth, edge), rank)| {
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
            found: Definitions {
                unread_languages: self.unread_languages(reached.len() - starts),
                ..self.definitions(name, &ids, limit)
            },
            unresolved: self.unresolved_uses(&ids, limit),
            total_affected: reached.len() - starts,
            affected: affected.collect(),
            total_routes: routes.len(),
            routes: routes.into_iter().take(limit).collect(),
            capped,
        }
    }

    /// At least the symbols whose callers a change to these would reach, by the edges at hand.
    pub(super) fn followed_from(&self, ids: &[SymbolId]) -> SymbolSet {
        let mut reached = self.changed_with(ids);
        let mut stand_ins = StandIns::new(self);
        self.walk_callers(&mut reached, &mut stand_ins);
        SymbolSet::of(self.graph, reached.into_keys().flat_map(|node| stand_ins.of(node)))
    }

    fn changed_with(&self, ids: &[SymbolId]) -> Reached {
        self.with_members(ids).iter().map(|id| (Node::Symbol(id), None)).collect()
    }

    /// Extends `reached` depth by depth. Returns the arcs from each node to its callers, and whether it was capped.
    fn walk_callers(
        &self,
        reached: &mut Reached,
        stand_ins: &mut StandIns,
    ) -> (Vec<(usize, usize)>, bool) {
        let (mut arcs, mut capped) = (Vec::new(), false);
        let mut frontier = 0..reached.len();
        for depth in 1..=MAX_DEPTH {
            let callees = frontier.flat_map(|at| {
                let (&node, _) = reached.get_index(at).expect("the frontier was reached");
                stand_ins.of(node).into_iter().map(move |id| (id, at))
            });
            let callees = callees.sorted_unstable().collect_vec();
            let targets = SymbolSet::of(self.graph, callees.iter().map(|&(id, _)| id));
            let start = reached.len();
            for edge in self.graph.edges_to(|id| targets.contains(id)) {
                let edge = Edge { source: stand_ins.user(&edge), ..edge };
                let caller = reached.entry(edge.source);
                let from = callees.partition_point(|&(id, _)| Node::Symbol(id) < edge.target);
                let fitting =
                    callees[from..].iter().take_while(|it| Node::Symbol(it.0) == edge.target);
                arcs.extend(fitting.map(|&(_, callee)| (callee, caller.index())));
                caller.or_insert(Some((depth, edge)));
            }
            capped |= depth < MAX_DEPTH && reached.len() - start > MAX_FRONTIER;
            frontier = start..reached.len().min(start + MAX_FRONTIER);
        }
        arcs.retain(|(callee, caller)| callee != caller);
        arcs.sort_unstable();
        arcs.dedup();
        (arcs, capped)
    }

    fn routes_to(&self, reached: &Reached) -> Vec<String> {
        let edges = self.graph.route_edges();
        let edges = edges.filter_map(|it| Some((reached.get_index_of(&it.target)?, it))).sorted();
        let routes = self.graph.served_routes();
        let places = RoutePlaces::new(self, &routes);
        let served =
            edges.flat_map(|(_, edge)| places.with_same_handlers(&edge, places.named_by(&edge)));
        served.map(|route| route.spelled()).unique().collect()
    }
}
