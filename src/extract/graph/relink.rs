//! Brings a graph up to date after edits, by linking again only the files that they can reach.
//!
//! A file's links depend on the files that were consulted for them, and on what is offered under
//! the names that it and those files seek. Both are kept as its trace.

use std::mem;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::StrExt;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Details, Edge, Graph, Node, Sources, SymbolId,
    file_links::FileLinks,
    index::symbols_of,
    link_files, merge,
    offers::{Offers, offers_of},
};
use crate::extract::{
    lang::summary::Path,
    workspace::{FileId, Language},
};

/// What is kept beside a graph. Each list is by [`FileId`].
#[derive(Default, Serialize, Deserialize)]
pub struct Traces {
    offers: Vec<Offers>,
    files: Vec<Trace>,
}

#[derive(Default, Serialize, Deserialize)]
struct Trace {
    /// The [`digest`] of each specifier and unbound name in it.
    sought: Vec<u32>,
    consulted: Vec<FileId>,
    /// How many of the graph's edges it gave. They are in the order of the files.
    edges: usize,
}

/// Updates a graph for the `edited` source files, which are in order. From an empty graph and all
/// source files it makes a first one. Such a graph has no diagnostics and no edges to externals,
/// and of the details only the bases that the workspace declares.
pub fn relink(
    graph: &mut Graph,
    traces: &mut Traces,
    sources: Sources,
    edited: &[FileId],
) -> Renumbering {
    if graph.paths.is_empty() {
        graph.paths = sources.workspace.paths().to_vec();
        traces.offers.resize_with(graph.paths.len(), Offers::default);
        traces.files.resize_with(graph.paths.len(), Trace::default);
    }
    let changed = traces.renew(graph, sources, edited);
    let is_stale: Vec<bool> = (traces.files.iter().zip(&changed))
        .map(|(trace, &own)| own || trace.consulted.iter().any(|file| changed[file.index()]))
        .collect();
    let stale: Vec<_> = sources.analyses.files().filter(|file| is_stale[file.index()]).collect();

    forget(graph, &is_stale);
    let renumbering = replace_symbols(graph, sources, edited);
    let mut links = link_files(graph, sources, &traces.offers, &stale);
    links.iter_mut().for_each(trim);

    let mut earlier = &graph.edges[..];
    let mut edges = Vec::with_capacity(earlier.len());
    let mut fresh = stale.iter().zip(&mut links).peekable();
    for (file, trace) in sources.workspace.files().zip(&mut traces.files) {
        let kept = earlier.split_off(..trace.edges).expect("the traces count the edges");
        match fresh.next_if(|(stale, _)| **stale == file) {
            Some((_, links)) => {
                (trace.edges, trace.consulted) =
                    (links.edges.len(), mem::take(&mut links.consulted));
                edges.extend(mem::take(&mut links.edges));
            }
            None => edges.extend(kept.iter().map(|&edge| renumbering.edge(edge))),
        }
    }
    graph.edges = edges;
    merge(graph, links);
    graph.dependencies.sort_by_key(|dependency| dependency.from);
    graph.namespaces.sort_by_key(|&(first, _)| first);
    renumbering
}

impl Traces {
    /// Notes what the edited files offer and seek now. Returns, for each file, whether any of its
    /// paths may lead elsewhere than before without passing through another file.
    fn renew(&mut self, graph: &Graph, sources: Sources, edited: &[FileId]) -> Vec<bool> {
        let workspace = sources.workspace;
        let renewed: Vec<_> = (edited.par_iter().with_max_len(8))
            .map(|&file| (file, offers_of(sources, file), sought(sources, file)))
            .collect();
        let mut changed = vec![false; self.files.len()];
        let (mut names, mut namespaces_changed) = (FxHashSet::default(), false);
        for (file, offers, sought) in renewed {
            let earlier = &self.offers[file.index()];
            let (before, after) = (earlier.names().counts(), offers.names().counts());
            let differ = |name: &_| before.get(name) != after.get(name);
            names.extend(earlier.names().chain(offers.names()).filter(differ).map(|it| digest(it)));
            namespaces_changed |= earlier.namespaces != offers.namespaces;
            self.offers[file.index()] = offers;
            self.files[file.index()].sought = sought;
            changed[file.index()] = true;
        }

        // The files of a Go package share their names, with each other and with its importers.
        let packages: Vec<bool> = (graph.packages.iter())
            .map(|package| package.files.iter().any(|file| changed[file.index()]))
            .collect();
        let members = graph.packages.iter().zip(&packages).filter(|(_, edited)| **edited);
        let importers = (graph.dependencies.iter())
            .filter(|it| matches!(it.to, Node::Package(id) if packages[id.0 as usize]));
        for file in members.flat_map(|it| &it.0.files).chain(importers.map(|it| &it.from)) {
            changed[file.index()] = true;
        }

        for (file, (trace, offers)) in workspace.files().zip(self.files.iter().zip(&self.offers)) {
            // A namesake in another file can make the choice of this one a guess.
            let offered = offers.names().map(|name| digest(name));
            changed[file.index()] |= (namespaces_changed
                && workspace.language(file) == Some(Language::Php))
                || (!names.is_empty()
                    && trace.sought.iter().copied().chain(offered).any(|it| names.contains(&it)));
        }
        changed
    }
}

fn sought(sources: Sources, file: FileId) -> Vec<u32> {
    let Some(analysis) = sources.analyses.get(file) else { return Vec::new() };
    let summary = &analysis.summary;
    let roots = summary.paths.iter().filter_map(|path| match *path {
        Path::Module(name) | Path::Global(name) => Some(name),
        _ => None,
    });
    let names = roots.chain(summary.imports.iter().map(|import| import.specifier));
    names.map(|name| digest(summary.name(name))).sorted_unstable().dedup().collect()
}

/// Is the same for all spellings of a name: with or without its namespace, in any case.
fn digest(name: &str) -> u32 {
    let words = name.rsplit(|it: char| it.is_ascii_punctuation() && it != '_');
    let last = words.into_iter().find(|word| !word.is_empty()).unwrap_or_default();
    xxh3_64(last.to_ascii_lowercase_smolstr().as_bytes()) as u32
}

/// Takes out what linking the stale files gave, but for their edges.
fn forget(graph: &mut Graph, is_stale: &[bool]) {
    let Graph { symbols, namespaces, dependencies, .. } = graph;
    dependencies.retain(|dependency| !is_stale[dependency.from.index()]);
    namespaces.retain(|(first, _)| !is_stale[symbols[first.0 as usize].file.index()]);
    symbols.iter_mut().filter(|it| is_stale[it.file.index()]).for_each(|it| it.details = None);
}

fn trim(links: &mut FileLinks) {
    links.edges.retain(|edge| !matches!(edge.target, Node::External(_)));
    links.diagnostics.clear();
    links.details.retain_mut(|(_, details)| {
        let mut bases = mem::take(&mut details.bases);
        bases.retain(|base| base.symbol.is_some());
        bases.iter_mut().for_each(|base| base.name = <_>::default());
        **details = Details { bases, ..Details::default() };
        !details.bases.is_empty()
    });
}

/// Gives the edited files their new symbols, and renumbers those of the others, except in edges.
fn replace_symbols(graph: &mut Graph, sources: Sources, edited: &[FileId]) -> Renumbering {
    let mut renumbering = Renumbering::default();
    let mut shift = 0;
    let places: Vec<_> = edited.iter().map(|&file| (file, graph.symbol_range(file))).collect();
    for (file, earlier) in &places {
        let count = sources.analyses.get(*file).map_or(0, |it| it.summary.declarations.len());
        shift += count as i32 - earlier.len() as i32;
        renumbering.shifts.push((SymbolId(earlier.end as u32), shift));
    }
    for symbol in &mut graph.symbols {
        let bases = symbol.details.iter_mut().flat_map(|details| &mut details.bases);
        for id in bases.flat_map(|base| &mut base.symbol).chain(&mut symbol.parent) {
            *id = renumbering.symbol(*id);
        }
    }
    graph.namespaces.iter_mut().for_each(|(first, _)| *first = renumbering.symbol(*first));

    let count = graph.symbols.len().saturating_add_signed(shift as isize);
    let mut earlier = mem::replace(&mut graph.symbols, Vec::with_capacity(count)).into_iter();
    let mut passed = 0;
    for (file, replaced) in places {
        graph.symbols.extend(earlier.by_ref().take(replaced.start - passed));
        earlier.by_ref().take(replaced.len()).for_each(drop);
        graph.symbols.extend(symbols_of(sources, file, graph.symbols.len()));
        passed = replaced.end;
    }
    graph.symbols.extend(earlier);
    renumbering
}

/// The new ids of the symbols in files that were not edited.
#[derive(Default)]
pub struct Renumbering {
    /// From each of these ids on, what is added to an id.
    shifts: Vec<(SymbolId, i32)>,
}

impl Renumbering {
    pub fn edge(&self, edge: Edge) -> Edge {
        let [source, target] = [edge.source, edge.target].map(|node| match node {
            Node::Symbol(id) => Node::Symbol(self.symbol(id)),
            _ => node,
        });
        Edge { source, target, ..edge }
    }

    fn symbol(&self, id: SymbolId) -> SymbolId {
        let passed = &self.shifts[..self.shifts.partition_point(|&(from, _)| from <= id)];
        SymbolId(id.0.wrapping_add_signed(passed.last().map_or(0, |&(_, shift)| shift)))
    }
}
