//! `refs`: the places that use a symbol.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Definitions, Queries};
use crate::extract::graph::{EdgeType, Node};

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
    /// The qualified name of what it refers to.
    pub target: String,
}

impl Queries<'_> {
    /// Imports come last, as they say the least.
    pub fn references(&self, name: &str, limit: usize) -> References {
        let ids = self.named(name);
        let targets: FxHashSet<Node> = ids.iter().copied().map(Node::Symbol).collect();
        let edges = self.graph.edges.iter().filter(|edge| targets.contains(&edge.target));
        let edges = edges.sorted_by_key(|edge| {
            (edge.edge_type == EdgeType::Import, self.graph.file_of(edge.source), edge.line, **edge)
        });
        let total_references = edges.len();
        let references = edges.take(limit).filter_map(|edge| {
            let (file, symbol) = self.place(edge.source);
            let target = self.graph.qualified_name(super::node_symbol(edge.target)?);
            Some(Reference { file, line: edge.line, symbol, edge_type: edge.edge_type, target })
        });
        References {
            references: references.collect(),
            total_references,
            found: self.definitions(name, &ids, limit),
        }
    }
}
