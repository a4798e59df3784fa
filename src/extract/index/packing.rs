//! A graph to tables, and back.

use serde::Serialize;

use super::{
    Index, Tables,
    tables::{NO_PARENT, Rows, pack_edge, pack_node},
};
use crate::{
    extract::{
        Needs,
        graph::{Base, Graph, Inheritance, Symbol, SymbolId},
    },
    facts::Route,
};

/// What [`Tables`] hold besides the graph.
pub struct State {
    pub unparsed: usize,
    pub at_hand: Needs,
    pub routes: Vec<Route>,
    pub upkeep: Vec<u8>,
}

/// The first `linked_edges` of the graph's edges are those that come from names.
pub fn pack(graph: &Graph, linked_edges: usize, state: &State) -> Index {
    let mut names = String::with_capacity(graph.symbols.iter().map(|it| it.name.len()).sum());
    let symbols = Rows::pack(graph.symbols.iter().map(|symbol| {
        names.push_str(&symbol.name);
        let Symbol { file, kind, line, end_line, parent, .. } = *symbol;
        [
            file.0,
            names.len() as u32,
            kind as u32,
            line,
            end_line,
            parent.map_or(NO_PARENT, |it| it.0),
        ]
    }));
    let bases = (0..).zip(&graph.symbols).flat_map(|(id, symbol)| {
        let bases = symbol.details.iter().flat_map(|details| &details.bases);
        bases.filter_map(move |base| Some([id, base.symbol?.0]))
    });
    let dependencies = graph.dependencies.iter().map(|it| [it.from.0, pack_node(it.to)]);
    let tables = Tables {
        paths: &graph.paths,
        symbols: Rows(&symbols),
        names: &names,
        namespaces: graph.namespaces.iter().map(|(first, name)| (*first, name.as_str())).collect(),
        bases: Rows(&Rows::pack(bases)),
        edges: Rows(&Rows::pack(graph.edges.iter().map(pack_edge))),
        linked_edges,
        dependencies: Rows(&Rows::pack(dependencies)),
        unresolved: Rows(&Rows::pack(
            graph.unresolved.iter().map(|it| [it.file.0, it.line, it.name]),
        )),
        packages: graph.packages.clone(),
        unparsed: state.unparsed,
        at_hand: state.at_hand,
        externals: &encode(&graph.externals),
        routes: &encode(&state.routes),
        upkeep: &state.upkeep,
    };
    // Growing a buffer of this size step by step costs more than counting first.
    let size = postcard::experimental::serialized_size(&tables).expect("tables can be serialised");
    let bytes = postcard::to_extend(&tables, Vec::with_capacity(size));
    Index(bytes.expect("tables can be serialised").into())
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the parts of an index can be serialised")
}

/// The graph, with the edges that come from names.
pub fn unpack(tables: &Tables) -> Graph {
    let symbols = tables.symbol_ids().map(|id| {
        let super::Symbol { file, name, kind, line, end_line, parent } = tables.symbol(id);
        Symbol { file, name: name.into(), kind, line, end_line, parent, details: None }
    });
    let mut symbols: Vec<_> = symbols.collect();
    for [owner, base] in tables.bases.iter() {
        let (relation, symbol) = (Inheritance::Extends, Some(SymbolId(base)));
        let details = symbols[owner as usize].details.get_or_insert_default();
        details.bases.push(Base { relation, name: <_>::default(), symbol });
    }
    Graph {
        paths: tables.paths.to_vec(),
        symbols,
        namespaces: tables.namespaces.iter().map(|&(first, name)| (first, name.into())).collect(),
        packages: tables.packages.clone(),
        externals: tables.externals(),
        edges: tables.edges().take(tables.linked_edges).collect(),
        dependencies: tables.dependencies().collect(),
        unresolved: tables.unresolved().collect(),
        ..Graph::default()
    }
}
