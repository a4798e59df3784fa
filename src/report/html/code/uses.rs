//! How often each symbol is used, and how often it may be.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::extract::{
    graph::{EdgeType, Graph, SymbolId, Unresolved},
    packages::Ecosystem,
    workspace::Language,
};

/// The methods that run when their class is instantiated.
const CONSTRUCTORS: [&str; 3] = ["__construct", "__init__", "constructor"];

/// Numbers of lines, for each symbol.
#[derive(Serialize)]
pub(super) struct Counts {
    /// A type's include those that use its members from outside it.
    uses: Vec<usize>,
    /// Those that use its name with no known declaration, or a member that it overrides.
    possible: Vec<usize>,
}

impl Counts {
    pub fn new(graph: &Graph) -> Self {
        let uses = known_uses(graph);
        let mut possible = unresolved_uses(graph);
        for (member, overridden) in overrides(graph) {
            possible[member.0 as usize] += uses[overridden.0 as usize];
        }
        Self { uses, possible }
    }
}

/// Each member with the declaration around it.
fn members(graph: &Graph) -> impl Iterator<Item = (SymbolId, SymbolId, &str)> {
    let symbols = (0..).map(SymbolId).zip(&graph.symbols);
    symbols.filter_map(|(id, symbol)| Some((id, symbol.parent?, symbol.name.as_str())))
}

fn known_uses(graph: &Graph) -> Vec<usize> {
    let constructors = members(graph).filter(|(.., name)| CONSTRUCTORS.contains(name));
    let constructors: FxHashMap<_, _> = constructors.map(|(id, class, _)| (class, id)).collect();
    let mut sites = Vec::new();
    for edge in graph.edges.iter().filter(|edge| edge.edge_type != EdgeType::Import) {
        let Some(target) = edge.target.symbol() else { continue };
        let is_inside = |owner: SymbolId| {
            let mut around =
                std::iter::successors(edge.source.symbol(), |&it| graph.symbol(it).parent);
            around.contains(&owner)
        };
        let owner = (graph.symbol(target).parent)
            .filter(|&owner| !graph.symbol(owner).kind.is_function() && !is_inside(owner));
        let constructor = (edge.edge_type == EdgeType::Instantiation)
            .then(|| graph.ancestry(target).find_map(|class| constructors.get(&class).copied()));
        let used = [Some(target), owner, constructor.flatten()].into_iter().flatten();
        sites.extend(used.map(|id| (id, graph.file_of(edge.source), edge.line)));
    }
    let mut counts = vec![0; graph.symbols.len()];
    sites.into_iter().sorted_unstable().dedup().for_each(|(id, ..)| counts[id.0 as usize] += 1);
    counts
}

fn unresolved_uses(graph: &Graph) -> Vec<usize> {
    let ecosystems = graph.paths.iter().map(|it| Language::of(it).map(Ecosystem::of)).collect_vec();
    let mut counts = FxHashMap::<_, usize>::default();
    for unresolved in &graph.unresolved {
        *counts.entry((unresolved.name, ecosystems[unresolved.file.index()])).or_default() += 1;
    }
    let of_symbols = graph.symbols.iter().map(|symbol| {
        // A template, which has no language of its own, may use any.
        let users = [ecosystems[symbol.file.index()], None];
        let name = Unresolved::digest(&symbol.name);
        users.into_iter().filter_map(|ecosystem| counts.get(&(name, ecosystem))).sum()
    });
    of_symbols.collect()
}

/// Each member with each of its name that its type inherits.
fn overrides(graph: &Graph) -> Vec<(SymbolId, SymbolId)> {
    let by_name: FxHashMap<_, _> = members(graph).map(|(id, of, name)| ((of, name), id)).collect();
    let mut pairs = Vec::new();
    let inheriting = members(graph).filter(|(_, of, name)| {
        !graph.symbol(*of).bases().is_empty() && !CONSTRUCTORS.contains(name)
    });
    for (owner, own) in &inheriting.chunk_by(|&(_, of, _)| of) {
        let bases = graph.ancestry(owner).skip(1).collect_vec();
        for (id, _, name) in own {
            pairs.extend(bases.iter().filter_map(|&base| Some((id, *by_name.get(&(base, name))?))));
        }
    }
    pairs
}
