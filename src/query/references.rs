//! `refs`: the places that use a symbol.

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Definitions, Queries, UnresolvedUses};
use crate::extract::graph::{Edge, EdgeType};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct References {
    #[serde(flatten)]
    pub found: Definitions,
    pub total_references: usize,
    pub references: Vec<Reference>,
    #[serde(flatten)]
    pub unresolved: UnresolvedUses,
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
        let targets = self.with_members(&ids);
        let is_use = |edge: &Edge| {
            edge.target.symbol().is_some_and(|id| ids.binary_search(&id).is_ok())
                || !edge.source.symbol().is_some_and(|id| targets.contains(id))
        };
        let uses = self.graph.edges_to(|id| targets.contains(id)).filter(is_use);
        let site = |edge: &Edge| (self.graph.file_of(edge.source), edge.line, edge.target);
        let mut edges =
            uses.sorted_by_key(|edge| (site(edge), edge.edge_type, edge.source)).collect_vec();
        // A framework's model may have found the same use.
        edges.dedup_by(|later, first| {
            site(later) == site(first)
                && [EdgeType::Reference, first.edge_type].contains(&later.edge_type)
        });
        // A line that uses a class is listed once, whichever of its methods a framework calls then.
        edges.dedup_by(|later, first| {
            let class = later.target.symbol().and_then(|id| self.graph.parent(id));
            later.edge_type == EdgeType::Reference
                && (later.source, later.line) == (first.source, first.line)
                && class.is_some_and(|class| first.target.symbol() == Some(class))
        });
        let total_references = edges.len();
        let references = edges.iter().take(limit).filter_map(|edge| {
            let (file, symbol) = self.place(edge.source);
            let target = self.member_name(edge.target.symbol()?);
            Some(Reference { file, line: edge.line, symbol, edge_type: edge.edge_type, target })
        });
        References {
            references: references.collect(),
            total_references,
            unresolved: self.unresolved_uses(&ids, limit),
            found: Definitions {
                unread_languages: self.unread_languages(total_references),
                ..self.definitions(name, &ids, limit)
            },
        }
    }
}
