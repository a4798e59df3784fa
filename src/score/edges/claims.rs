//! Whether an edge or a symbol is what a label claims, and both in words.

use std::collections::BTreeMap;

use itertools::Itertools;
use relative_path::RelativePath;
use smol_str::SmolStr;

use super::file::{EdgeClaim, Expect, Label, SymbolClaim};
use crate::{
    facts::{Edge, Symbol},
    score::{
        Sighting,
        labels::{claims, list_text},
        matching::Matching,
    },
};

impl EdgeClaim {
    pub fn exactly(edge: &Edge) -> Self {
        Self {
            source_file: edge.source_file.clone(),
            source_symbol: Some(edge.source_symbol.clone()),
            target_file: edge.target_file.clone(),
            target_symbol: Some(edge.target_symbol.clone()),
            edge_type: edge.edge_type.clone(),
        }
    }

    /// Every claim that the edge satisfies, the narrowest first.
    pub fn all_of(edge: &Edge) -> [Self; 4] {
        let exact = || Self::exactly(edge);
        [
            exact(),
            Self { source_symbol: None, ..exact() },
            Self { target_symbol: None, ..exact() },
            Self { source_symbol: None, target_symbol: None, ..exact() },
        ]
    }

    /// Whether it omits a symbol, and so may fit several edges.
    pub fn is_open(&self) -> bool {
        self.source_symbol.is_none() || self.target_symbol.is_none()
    }

    pub fn fits(&self, edge: &Edge) -> bool {
        Self::all_of(edge).contains(self)
    }

    fn symbol_names(&self) -> [Option<SmolStr>; 2] {
        [&self.source_symbol, &self.target_symbol]
            .map(|stated| stated.clone().map(|name| name.unwrap_or("(file)".into())))
    }

    fn text(&self) -> String {
        let [source, target] = self.symbol_names().map(|name| name.unwrap_or("*".into()));
        format!("{} {source} -> {}#{target}", self.edge_type, self.target_file)
    }
}

impl SymbolClaim {
    /// Whether it is the symbol that is meant, whatever its metadata.
    pub fn names(&self, symbol: &Symbol) -> bool {
        if self.name.is_none() && self.kind.is_none() {
            let stem = RelativePath::new(self.file.as_str()).file_stem();
            return symbol.metadata.is_some()
                || (symbol.kind == "class" && stem == Some(symbol.name.as_str()));
        }
        self.name.as_ref().is_none_or(|name| *name == symbol.name)
            && self.kind.as_ref().is_none_or(|kind| *kind == symbol.kind)
    }

    pub fn fits(&self, symbol: &Symbol, exact_metadata: bool) -> bool {
        let within = |part: &[SmolStr], all: &[SmolStr]| part.iter().all(|it| all.contains(it));
        let agrees = |claimed: &Option<Vec<SmolStr>>, reported: &[SmolStr]| {
            claimed.as_ref().is_none_or(|claimed| {
                within(claimed, reported) && (!exact_metadata || within(reported, claimed))
            })
        };
        let metadata = symbol.metadata.as_deref();
        self.names(symbol)
            && agrees(&self.metadata.props, metadata.map_or(&[], |it| &it.props))
            && agrees(&self.metadata.emits, metadata.map_or(&[], |it| &it.emits))
    }
}

impl Label {
    pub fn claims(&self) -> BTreeMap<&'static str, SmolStr> {
        match (&self.edge, &self.symbol) {
            (Some(edge), _) if self.expect == Expect::Present => {
                let [source_symbol, target_symbol] = edge.symbol_names();
                claims([
                    ("source_file", Some(edge.source_file.clone())),
                    ("source_symbol", source_symbol),
                    ("target_file", Some(edge.target_file.clone())),
                    ("target_symbol", target_symbol),
                    ("edge_type", Some(edge.edge_type.clone())),
                ])
            }
            // Here even a symbol that is added can ask for less, so the edge counts as a whole.
            (Some(edge), _) => {
                claims([("edge", Some(format!("{}: {}", edge.source_file, edge.text()).into()))])
            }
            (None, Some(symbol)) => claims([
                ("file", Some(symbol.file.clone())),
                ("name", symbol.name.clone()),
                ("kind", symbol.kind.clone()),
                ("props", symbol.metadata.props.as_deref().map(list_text)),
                ("emits", symbol.metadata.emits.as_deref().map(list_text)),
            ]),
            (None, None) => BTreeMap::new(),
        }
    }

    pub fn sighting(&self) -> Sighting {
        let (file, text) = match (&self.edge, &self.symbol) {
            (Some(edge), _) => (Some(&edge.source_file), edge.text()),
            (None, Some(SymbolClaim { file, name, kind, metadata })) => {
                let words =
                    [kind.as_deref().unwrap_or("component"), name.as_deref().unwrap_or("*")];
                (Some(file), symbol_text(words, [metadata.props.as_ref(), metadata.emits.as_ref()]))
            }
            (None, None) => (None, "(a label with neither edge nor symbol)".to_owned()),
        };
        Sighting { file: self.file.as_ref().or(file).cloned(), line: self.line, text }
    }
}

pub(super) fn edge_sighting(edge: &Edge) -> Sighting {
    let text = EdgeClaim::exactly(edge).text();
    Sighting { file: Some(edge.source_file.clone()), line: edge.line, text }
}

pub(super) fn symbol_sighting(symbol: &Symbol) -> Sighting {
    let metadata = symbol.metadata.as_deref();
    let lists = [metadata.map(|it| &it.props), metadata.map(|it| &it.emits)];
    let text = symbol_text([&symbol.kind, &symbol.name], lists);
    Sighting { file: Some(symbol.file.clone()), line: symbol.line, text }
}

fn symbol_text([kind, name]: [&str; 2], lists: [Option<&Vec<SmolStr>>; 2]) -> String {
    let lists = ["props", "emits"]
        .into_iter()
        .zip(lists)
        .filter_map(|(key, names)| Some(format!(" {key}={}", list_text(names?))));
    format!("{kind} {name}{}", lists.format(""))
}

pub(super) fn match_edges(claims: &[&EdgeClaim], edges: &[Edge]) -> Matching {
    let mut matching = Matching::new(claims.len(), edges.len());
    // A claim with both symbols fits one edge only, so serving it first loses no pair.
    matching.extend(
        |claim| Some(claims[claim].clone()),
        |edge| Some(EdgeClaim::exactly(&edges[edge])),
        |_, _| true,
    );
    matching.extend(
        |it| {
            Some((&claims[it].source_file, &claims[it].target_file, &claims[it].edge_type))
                .filter(|_| claims[it].is_open())
        },
        |it| Some((&edges[it].source_file, &edges[it].target_file, &edges[it].edge_type)),
        |claim, edge| claims[claim].fits(&edges[edge]),
    );
    matching
}
