//! A set of symbols that is quick enough to ask of every edge.

use fixedbitset::FixedBitSet;

use crate::extract::{graph::SymbolId, index::Tables};

pub(super) struct SymbolSet(FixedBitSet);

impl SymbolSet {
    pub fn of(graph: &Tables, ids: impl Iterator<Item = SymbolId>) -> Self {
        let mut set = Self(FixedBitSet::with_capacity(graph.symbol_ids().len()));
        ids.for_each(|id| set.insert(id));
        set
    }

    pub fn insert(&mut self, id: SymbolId) {
        self.0.insert(id.0 as usize);
    }

    pub fn contains(&self, id: SymbolId) -> bool {
        self.0.contains(id.0 as usize)
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = SymbolId> {
        self.0.ones().map(|index| SymbolId(index as u32))
    }
}
