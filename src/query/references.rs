//! `refs`: the places that use a symbol.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Definitions, Queries, node_symbol};
use crate::extract::graph::{Edge, EdgeType, Node};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct References {
    #[serde(flatten)]
    pub found: Definitions,
    pub total_references: usize,
    pub references: Vec<Reference>,
}

#[derive(Debug, Serialize)]
pub struct Reference {
    pub file: SmolStr,
    pub line: u32,
    /// The symbol around the reference.
    pub symbol: Option<String>,
    #[serde(rename = "type")]
    pub edge_type: EdgeType,
    /// What it refers to, with the declarations around that: `Loan.renew`.
    pub target: String,
}

impl Queries<'_> {
    /// The uses of a type include those of its members from outside it.
    pub fn references(&self, name: &str, limit: usize) -> References {
        let ids = self.named(name);
        let targets: FxHashSet<Node> = self.with_members(&ids).map(Node::Symbol).collect();
        let is_named = |node| node_symbol(node).is_some_and(|id| ids.binary_search(&id).is_ok());
        let is_use = |edge: &&Edge| {
            targets.contains(&edge.target)
                && (is_named(edge.target) || !targets.contains(&edge.source))
        };
        let edges = self
            .graph
            .edges
            .iter()
            .filter(is_use)
            .sorted_by_key(|edge| (self.graph.file_of(edge.source), edge.line, **edge));
        let total_references = edges.len();
        let references = edges.take(limit).filter_map(|edge| {
            let (file, symbol) = self.place(edge.source);
            let target = self.member_name(node_symbol(edge.target)?);
            Some(Reference { file, line: edge.line, symbol, edge_type: edge.edge_type, target })
        });
        References {
            references: references.collect(),
            total_references,
            found: self.definitions(name, &ids, limit),
        }
    }
}
