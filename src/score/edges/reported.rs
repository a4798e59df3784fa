//! The edges and symbols of the facts, with paths from the fixture and names as the labels spell them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    claims::edge_sighting,
    file::{EdgeClaim, Label},
};
use crate::{
    facts::{Edge, Facts, Symbol},
    score::{Score, Tree, spelling},
};

/// The declarations of each file and name, by line.
type Namesakes<'a> = FxHashMap<(&'a str, &'a str), Vec<&'a Symbol>>;

/// The names that labels state, as they are written, by their file and their parts.
struct Stated<'a>(FxHashMap<(&'a str, String), &'a SmolStr>);

/// Sorted.
pub(super) fn symbols(scans: &[(&Tree, &Facts)]) -> Vec<Symbol> {
    let symbols = scans.iter().flat_map(|(tree, facts)| {
        let in_fixture =
            |it: &Symbol| Symbol { file: spelling::path_in(&tree.folder, &it.file), ..it.clone() };
        facts.symbols.iter().flatten().map(in_fixture)
    });
    symbols.sorted().collect()
}

/// Gives each symbol the qualified name that a label has for it, if one has.
pub(super) fn as_labelled(mut symbols: Vec<Symbol>, labels: &[&Label]) -> Vec<Symbol> {
    let claims = labels.iter().filter_map(|label| label.symbol.as_ref());
    let stated = Stated::new(claims.filter_map(|it| Some((&it.file, it.name.as_ref()?))));
    for symbol in &mut symbols {
        let names = stated.names(&symbol.file, &symbol.name, symbol.qualified_name.as_ref());
        symbol.name = names[0].clone();
    }
    symbols
}

/// The edges that can be judged, sorted, without those that differ only in line.
pub(super) fn edges(
    scans: &[(&Tree, &Facts)],
    symbols: &[Symbol],
    labels: &[Label],
    score: &mut Score,
) -> Vec<Edge> {
    let claims: FxHashSet<&EdgeClaim> = labels.iter().filter_map(|it| it.edge.as_ref()).collect();
    let judges_externals = claims.iter().any(|claim| spelling::is_external(&claim.target_file));
    let is_outside = |path: &str| spelling::path(path).starts_with("../");
    let mut edges = Vec::new();
    for (tree, facts) in scans {
        for edge in facts.edges.iter().flatten() {
            let is_external = spelling::is_external(&edge.target_file);
            if is_outside(&edge.source_file) || is_outside(&edge.target_file) {
                score.leave_unscored("outside the tree", || edge_sighting(edge));
            } else if is_external && !judges_externals {
                score.leave_unscored("external", || edge_sighting(edge));
            } else {
                let target_folder = if is_external { "" } else { &tree.folder };
                edges.push(Edge {
                    source_file: spelling::path_in(&tree.folder, &edge.source_file),
                    target_file: spelling::path_in(target_folder, &edge.target_file),
                    ..edge.clone()
                });
            }
        }
    }
    qualify(&mut edges, symbols, &claims);
    edges.sort();
    edges.dedup_by(|a, b| EdgeClaim::exactly(a) == EdgeClaim::exactly(b));
    edges
}

/// Renames the ends of each edge to fit the narrowest claim that can fit it.
fn qualify(edges: &mut [Edge], symbols: &[Symbol], claims: &FxHashSet<&EdgeClaim>) {
    let ends = claims.iter().flat_map(|claim| {
        [(&claim.source_file, &claim.source_symbol), (&claim.target_file, &claim.target_symbol)]
    });
    let stated =
        Stated::new(ends.filter_map(|(file, name)| Some((file, name.as_ref()?.as_ref()?))));
    let mut namesakes = Namesakes::default();
    for symbol in symbols.iter().sorted_by_key(|symbol| symbol.line) {
        namesakes.entry((&symbol.file, &symbol.name)).or_default().push(symbol);
    }
    let tells_apart = symbols.iter().any(|symbol| {
        *stated.names(&symbol.file, &symbol.name, symbol.qualified_name.as_ref())[0] != symbol.name
    });
    for edge in edges {
        let ends = [
            (&edge.source_file, &edge.source_symbol, edge.line),
            (&edge.target_file, &edge.target_symbol, edge.target_line),
        ];
        let [(source, sources), (target, targets)] = ends.map(|(file, name, line)| {
            let Some(name) = name else { return (None, vec![None]) };
            let qualified =
                declaration(&namesakes, file, name, line).and_then(|it| it.qualified_name.as_ref());
            let names = stated.names(file, name, qualified).into_iter().cloned().map(Some);
            (Some(qualified.filter(|_| tells_apart).unwrap_or(name).clone()), names.collect())
        });
        let named =
            |(source_symbol, target_symbol)| Edge { source_symbol, target_symbol, ..edge.clone() };
        let spellings = sources.into_iter().cartesian_product(targets).map(named);
        let fitting = spellings.filter_map(|edge| {
            let width = EdgeClaim::all_of(&edge).iter().position(|claim| claims.contains(claim))?;
            Some((width, edge))
        });
        let narrowest = fitting.min_by_key(|(width, _)| *width);
        *edge = narrowest.map_or_else(|| named((source, target)), |(_, edge)| edge);
    }
}

/// The innermost one of that name that holds the line, or else the only one.
fn declaration<'a>(
    namesakes: &Namesakes<'a>,
    file: &str,
    name: &str,
    line: Option<u32>,
) -> Option<&'a Symbol> {
    let namesakes = namesakes.get(&(file, name))?;
    let begun = &namesakes[..namesakes.partition_point(|symbol| symbol.line <= line)];
    let holder = begun.iter().rfind(|symbol| symbol.end_line.is_none() || symbol.end_line >= line);
    holder.filter(|_| line.is_some()).or(namesakes.iter().exactly_one().ok()).copied()
}

impl<'a> Stated<'a> {
    fn new(names: impl Iterator<Item = (&'a SmolStr, &'a SmolStr)>) -> Self {
        let names =
            names.sorted().map(|(file, name)| ((file.as_str(), parts(name).join(".")), name));
        Self(names.collect())
    }

    /// Each stated ending of the qualified name that has two parts or more, the longest first, and
    /// then the name itself.
    fn names<'n>(
        &'n self,
        file: &'n str,
        name: &'n SmolStr,
        qualified: Option<&SmolStr>,
    ) -> Vec<&'n SmolStr> {
        let parts = parts(qualified.unwrap_or(name));
        let endings = (2..=parts.len()).rev().map(|count| parts[parts.len() - count..].join("."));
        let stated = endings.filter_map(|ending| self.0.get(&(file, ending)).copied());
        stated.chain([name]).collect()
    }
}

fn parts(name: &str) -> Vec<&str> {
    name.split(spelling::NAME_JOINTS).filter(|part| !part.is_empty()).collect()
}
