//! A graph as rows of numbers, which are read where they lie.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{
    extract::{
        Needs,
        graph::{
            Dependency, Edge, EdgeType, ExternalId, GoPackage, Naming, Node, PackageId, SymbolId,
            SymbolKind, Unresolved,
        },
        packages::External,
        workspace::FileId,
    },
    facts::Route,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Tables<'a> {
    #[serde(skip)]
    pub paths: &'a [SmolStr],
    /// The file, the end of the name in `names`, the kind, the first and last line, and the parent.
    pub(super) symbols: Rows<'a, 6>,
    pub(super) names: &'a str,
    pub(super) namespaces: Vec<(SymbolId, &'a str)>,
    /// Each type with one of its bases, in order.
    pub(super) bases: Rows<'a, 2>,
    /// The source, the target, the type with its flags, and the line.
    pub(super) edges: Rows<'a, 4>,
    /// How many of the edges come from names. Those of the frameworks follow.
    pub(super) linked_edges: usize,
    pub(super) dependencies: Rows<'a, 2>,
    /// The file, the line and the digest of the name.
    pub(super) unresolved: Rows<'a, 3>,
    /// How many files could not be read or parsed in full.
    pub unparsed: usize,
    pub at_hand: Needs,
    // Few questions need the rest, so it is decoded on demand.
    #[serde(with = "serde_bytes")]
    pub(super) externals: &'a [u8],
    #[serde(with = "serde_bytes")]
    pub(super) routes: &'a [u8],
    #[serde(with = "serde_bytes")]
    pub(in crate::extract) upkeep: &'a [u8],
    /// They come last, since their length changes with the ids of their files.
    pub packages: Vec<GoPackage>,
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub file: FileId,
    pub name: &'a str,
    pub kind: SymbolKind,
    pub line: u32,
    pub end_line: u32,
    pub parent: Option<SymbolId>,
}

/// Rows of `N` numbers each.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rows<'a, const N: usize>(#[serde(with = "serde_bytes")] pub &'a [u8]);

type Row<const N: usize> = [[u8; 4]; N];

impl<'a, const N: usize> Rows<'a, N> {
    pub fn pack(rows: impl Iterator<Item = [u32; N]>) -> Vec<u8> {
        let rows: Vec<Row<N>> = rows.map(|row| row.map(u32::to_ne_bytes)).collect();
        rows.into_flattened().into_flattened()
    }

    /// Changes packed rows where they lie.
    pub fn change(bytes: &mut [u8], change: impl Fn(&mut [u32; N])) {
        for row in bytes.as_chunks_mut::<4>().0.as_chunks_mut::<N>().0 {
            let mut numbers = row.map(u32::from_ne_bytes);
            change(&mut numbers);
            *row = numbers.map(u32::to_ne_bytes);
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = [u32; N]> {
        self.rows().iter().map(|row| row.map(u32::from_ne_bytes))
    }

    fn get(self, index: usize) -> [u32; N] {
        self.rows()[index].map(u32::from_ne_bytes)
    }

    /// The rows with this first number, by which they must be ordered.
    fn starting_with(self, first: u32) -> Range<usize> {
        let before = |bound| self.rows().partition_point(|row| u32::from_ne_bytes(row[0]) < bound);
        before(first)..before(first + 1)
    }

    fn rows(self) -> &'a [Row<N>] {
        self.0.as_chunks().0.as_chunks().0
    }
}

/// Stands for a symbol's lack of a parent.
pub(super) const NO_PARENT: u32 = u32::MAX;

pub(super) fn pack_node(node: Node) -> u32 {
    match node {
        Node::File(id) => id.0 << 2,
        Node::Symbol(id) => id.0 << 2 | 1,
        Node::Package(id) => id.0 << 2 | 2,
        Node::External(id) => id.0 << 2 | 3,
    }
}

pub(super) fn unpack_node(number: u32) -> Node {
    match (number >> 2, number & 3) {
        (id, 0) => Node::File(FileId(id)),
        (id, 1) => Node::Symbol(SymbolId(id)),
        (id, 2) => Node::Package(PackageId(id)),
        (id, _) => Node::External(ExternalId(id)),
    }
}

pub(super) fn pack_edge(edge: &Edge) -> [u32; 4] {
    let sort =
        [edge.edge_type as u8, edge.type_only.into(), edge.inferred.into(), edge.is_repeat.into()];
    [pack_node(edge.source), pack_node(edge.target), u32::from_ne_bytes(sort), edge.line]
}

fn unpack_edge([source, target, sort, line]: [u32; 4]) -> Edge {
    let [edge_type, type_only, inferred, is_repeat] = sort.to_ne_bytes();
    Edge {
        source: unpack_node(source),
        target: unpack_node(target),
        edge_type: EdgeType::from_repr(edge_type.into()).expect("it was packed from one"),
        line,
        type_only: type_only != 0,
        inferred: inferred != 0,
        is_repeat: is_repeat != 0,
    }
}

impl<'a> Tables<'a> {
    pub fn path(&self, file: FileId) -> &'a SmolStr {
        &self.paths[file.index()]
    }

    pub fn symbol_ids(&self) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        (0..self.symbols.rows().len() as u32).map(SymbolId)
    }

    pub fn symbols_in(&self, file: FileId) -> impl Iterator<Item = SymbolId> + use<> {
        self.symbols.starting_with(file.0).map(|index| SymbolId(index as u32))
    }

    #[inline]
    pub fn symbol(&self, id: SymbolId) -> Symbol<'a> {
        let index = id.0 as usize;
        let [file, name_end, kind, line, end_line, _] = self.symbols.get(index);
        let name_start = index.checked_sub(1).map_or(0, |previous| self.symbols.get(previous)[1]);
        Symbol {
            file: FileId(file),
            name: &self.names[name_start as usize..name_end as usize],
            kind: SymbolKind::from_repr(kind as usize).expect("it was packed from one"),
            line,
            end_line,
            parent: self.parent(id),
        }
    }

    #[inline]
    pub fn parent(&self, id: SymbolId) -> Option<SymbolId> {
        let [.., parent] = self.symbols.get(id.0 as usize);
        (parent != NO_PARENT).then_some(SymbolId(parent))
    }

    /// The direct bases that the workspace declares.
    pub fn bases(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.bases.starting_with(id.0).map(|index| SymbolId(self.bases.get(index)[1]))
    }

    pub fn file_of(&self, node: Node) -> Option<FileId> {
        node.file(|id| self.symbol(id).file)
    }

    /// The edges inside the tree.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> + use<'a> {
        self.edges.iter().map(unpack_edge)
    }

    /// The edges to the symbols that `is_target` accepts.
    pub fn edges_to(&self, is_target: impl Fn(SymbolId) -> bool) -> impl Iterator<Item = Edge> {
        let leads_there =
            move |row: &[u32; 4]| unpack_node(row[1]).symbol().is_some_and(&is_target);
        self.edges.iter().filter(leads_there).map(unpack_edge)
    }

    /// The edges from routes to their handlers.
    pub fn route_edges(&self) -> impl Iterator<Item = Edge> {
        let of_frameworks = self.edges.iter().skip(self.linked_edges).map(unpack_edge);
        of_frameworks.filter(|edge| edge.edge_type == EdgeType::Route)
    }

    pub fn dependencies(&self) -> impl Iterator<Item = Dependency> + use<'a> {
        self.dependencies
            .iter()
            .map(|[from, to]| Dependency { from: FileId(from), to: unpack_node(to) })
    }

    pub fn unresolved(&self) -> impl Iterator<Item = Unresolved> + use<'a> {
        self.unresolved.iter().map(|[file, line, name]| Unresolved {
            file: FileId(file),
            line,
            name,
        })
    }

    /// By [`ExternalId`].
    pub fn externals(&self) -> Vec<External> {
        postcard::from_bytes(self.externals).expect("an index holds externals")
    }

    /// The routes that a request can reach, if they are at hand.
    pub fn served_routes(&self) -> Vec<Route> {
        postcard::from_bytes(self.routes).expect("an index holds routes")
    }
}

impl<'a> Naming for Tables<'a> {
    type Text = &'a str;

    fn namespaces(&self) -> &[(SymbolId, &'a str)] {
        &self.namespaces
    }

    fn place(&self, id: SymbolId) -> (&str, Option<SymbolId>, &str) {
        let symbol = self.symbol(id);
        (self.path(symbol.file), symbol.parent, symbol.name)
    }
}
