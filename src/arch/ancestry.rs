//! Walks the bases of a type. Broken code may inherit in a circle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::config::selector::Descent;
use crate::extract::graph::{Base, Graph, Inheritance, SymbolId};

pub fn bases(graph: &Graph, symbol: SymbolId) -> &[Base] {
    graph.symbol(symbol).details.as_ref().map_or(&[], |details| &details.bases)
}

/// Whether an ancestor that is reached by `descent` satisfies `wanted`.
pub fn has_ancestor(
    graph: &Graph,
    symbol: SymbolId,
    descent: Descent,
    wanted: impl Fn(&Base) -> bool,
) -> bool {
    // Each type to visit, and whether an `implements` step led to it.
    let mut open = vec![(symbol, false)];
    let mut seen = FxHashSet::default();
    while let Some((symbol, implemented)) = open.pop() {
        for base in bases(graph, symbol) {
            let implemented = implemented || base.relation == Inheritance::Implements;
            let counts = match descent {
                Descent::Extends if base.relation != Inheritance::Extends => continue,
                Descent::Extends | Descent::Inherits => true,
                Descent::Implements => implemented,
                Descent::Mixes => base.relation == Inheritance::Mixes,
            };
            if counts && wanted(base) {
                return true;
            }
            open.extend(
                base.symbol.map(|next| (next, implemented)).filter(|&next| seen.insert(next)),
            );
        }
    }
    false
}

/// The number of links in the longest chain of bases.
pub fn depth(graph: &Graph, symbol: SymbolId, known: &mut FxHashMap<SymbolId, u64>) -> u64 {
    if let Some(&depth) = known.get(&symbol) {
        return depth;
    }
    known.insert(symbol, 0);
    let chain = |base: &Base| 1 + base.symbol.map_or(0, |base| depth(graph, base, known));
    let longest = bases(graph, symbol).iter().map(chain).max().unwrap_or(0);
    known.insert(symbol, longest);
    longest
}

/// The shortest chain to each ancestor in the workspace, nearest first; a chain ends in its ancestor.
pub fn chains(graph: &Graph, symbol: SymbolId) -> Vec<Vec<SymbolId>> {
    let mut seen = FxHashSet::from_iter([symbol]);
    let mut chains = vec![Vec::new()];
    let mut next = 0;
    while let Some(chain) = chains.get(next).cloned() {
        let bases = bases(graph, chain.last().copied().unwrap_or(symbol));
        let new = bases.iter().filter_map(|base| base.symbol).filter(|&base| seen.insert(base));
        chains.extend(new.map(|base| [&chain[..], &[base]].concat()));
        next += 1;
    }
    chains.split_off(1)
}
