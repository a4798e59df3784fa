//! Brings a graph up to date after edits, by linking again only the files that they can reach.
//!
//! A file's links depend on the files that were consulted for them, and on what is offered under
//! the names that it and those files seek. Both are kept as its trace. A file that came
//! counts as edited, and so does the heir of one that went.

use std::{collections::VecDeque, mem, ops::Range};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::StrExt;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Edge, Graph, Node, Sources, SymbolId,
    index::symbols_of,
    java, link_files, merge,
    offers::{Offers, offers_of, scopes},
    relisting::reshaped_languages,
};
use crate::extract::{
    interpret::reached,
    lang::summary::Path,
    workspace::{FileId, Language, Relisting, paths},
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
    starred: Vec<FileId>,
    /// How many of the graph's edges it gave. They are in the order of the files.
    edges: usize,
}

/// Updates a graph for the `edited` files, which are in order. From an empty graph and all files it
/// makes a first one. It has no diagnostics and no edges to externals, and its bases are not named.
///
/// The graph must have the ids of the present listing already. The traces get them here.
pub fn relink(
    graph: &mut Graph,
    traces: &mut Traces,
    sources: Sources,
    edited: &[FileId],
    relisting: &Relisting,
) -> Renumbering {
    let listing = sources.workspace.unwatched();
    let departed = traces.relist(relisting);
    if graph.paths.is_empty() {
        graph.paths = listing.paths().to_vec();
        traces.offers.resize_with(graph.paths.len(), Offers::default);
        traces.files.resize_with(graph.paths.len(), Trace::default);
    }
    let changed = traces.renew(graph, sources, edited, (relisting, &departed));
    let is_stale: Vec<bool> = (traces.files.iter().zip(&changed))
        .map(|(trace, &own)| own || trace.consulted.iter().any(|file| changed[file.index()]))
        .collect();
    let stale: Vec<_> = listing.files().filter(|file| is_stale[file.index()]).collect();

    forget(graph, &is_stale);
    let renumbering = replace_symbols(graph, sources, edited);
    let mut links = link_files(graph, sources, &traces.offers, &stale, true);
    for links in &mut links {
        links.edges.retain(|edge| !matches!(edge.target, Node::External(_)));
        (links.diagnostics, links.implied_imports, links.missing_imports) = Default::default();
    }

    let (mut places, mut start) = (Vec::with_capacity(stale.len()), 0);
    let mut fresh = stale.iter().zip(&mut links).peekable();
    for (file, trace) in listing.files().zip(&mut traces.files) {
        let place = start..start + trace.edges;
        start = place.end;
        if let Some((_, links)) = fresh.next_if(|(stale, _)| **stale == file) {
            (trace.edges, trace.consulted) = (links.edges.len(), mem::take(&mut links.consulted));
            trace.starred = mem::take(&mut links.starred);
            places.push((place, mem::take(&mut links.edges)));
        }
    }
    graph.edges.iter_mut().for_each(|edge| *edge = renumbering.edge(*edge));
    replace_runs(&mut graph.edges, places);
    merge(graph, links);
    graph.dependencies.sort_by_key(|dependency| dependency.from);
    graph.unresolved.sort_by_key(|it| it.file);
    graph.namespaces.sort_by_key(|&(first, _)| first);
    renumbering
}

impl Traces {
    /// Moves on to a new listing, and returns what the files that are gone offered.
    fn relist(&mut self, relisting: &Relisting) -> Vec<Offers> {
        let mut departed = Vec::new();
        if relisting.is_empty() {
            return departed;
        }
        let Self { offers, files } = mem::take(self);
        let count = files.len() + relisting.came.len() - relisting.gone.len();
        self.offers.resize_with(count, Offers::default);
        self.files.resize_with(count, Trace::default);
        for ((offers, mut trace), earlier) in offers.into_iter().zip(files).zip((0..).map(FileId)) {
            let place = relisting.place(earlier).index();
            // An heir takes over the edges, so that linking it again replaces them.
            self.files[place].edges += trace.edges;
            if relisting.kept(earlier).is_none() {
                departed.push(offers);
                continue;
            }
            let named = trace.consulted.iter_mut().chain(&mut trace.starred);
            named.for_each(|file| *file = relisting.place(*file));
            self.files[place] = Trace { edges: self.files[place].edges, ..trace };
            self.offers[place] = offers;
        }
        departed
    }

    /// Notes what the edited files offer and seek now. Returns, for each file, whether any of its
    /// paths may lead elsewhere than before without passing through another file.
    fn renew(
        &mut self,
        graph: &Graph,
        sources: Sources,
        edited: &[FileId],
        (relisting, departed): (&Relisting, &[Offers]),
    ) -> Vec<bool> {
        let workspace = sources.workspace;
        let reshaped = reshaped_languages(workspace, relisting);
        let renewed: Vec<_> = (edited.par_iter().with_max_len(8))
            .map(|&file| (file, offers_of(sources, file), sought(sources, file)))
            .collect();
        let mut changed = vec![false; self.files.len()];
        let mut names: FxHashSet<_> = departed.iter().flat_map(Offers::names).cloned().collect();
        let states_another = renewed.iter().any(|(file, offers, _)| {
            let earlier = &self.offers[file.index()];
            earlier.namespaces != offers.namespaces || earlier.package != offers.package
        });
        let earlier_scopes = (states_another || !departed.is_empty())
            .then(|| scopes(self.offers.iter().chain(departed)));
        for (file, offers, sought) in renewed {
            let earlier = &self.offers[file.index()];
            let (before, after) = (earlier.names().counts(), offers.names().counts());
            let differ = |name: &_| before.get(name) != after.get(name);
            names.extend(earlier.names().chain(offers.names()).filter(differ).cloned());
            self.offers[file.index()] = offers;
            self.files[file.index()].sought = sought;
            changed[file.index()] = true;
        }

        // Which of several namesakes is autoloaded depends on how each is spelled, even in case.
        let offered = self.offers.iter().flat_map(Offers::names);
        let shared: FxHashSet<_> = offered.duplicates().collect();
        let own = edited.iter().flat_map(|file| self.offers[file.index()].names());
        // Java's are told apart by the modules, and a module without Java is none.
        let of_java = reshaped.contains(&Language::Java).then_some(&self.offers);
        let of_java = of_java.into_iter().flatten().filter(|it| it.package.is_some());
        let own = own.chain(of_java.flat_map(Offers::names));
        names.extend(own.filter(|name| shared.contains(name)).cloned());

        // The files of a Go package share their names, with each other and with its importers.
        let of_go = relisting.paths().filter(|path| Language::of(path) == Some(Language::Go));
        let resized: FxHashSet<_> = of_go.map(paths::parent).collect();
        let packages: Vec<bool> = (graph.packages.iter())
            .map(|it| {
                resized.contains(&*it.folder) || it.files.iter().any(|file| changed[file.index()])
            })
            .collect();
        let members = graph.packages.iter().zip(&packages).filter(|(_, edited)| **edited);
        let importers = (graph.dependencies.iter())
            .filter(|it| matches!(it.to, Node::Package(id) if packages[id.0 as usize]));
        for file in members.flat_map(|it| &it.0.files).chain(importers.map(|it| &it.from)) {
            changed[file.index()] = true;
        }

        let mut digests: FxHashSet<_> = names.iter().map(|name| digest(name)).collect();
        let mut wholly = reshaped;
        wholly.retain(|language| matches!(language, Language::Python | Language::Go));
        if let Some(earlier) = earlier_scopes {
            for (language, scope) in earlier.symmetric_difference(&scopes(self.offers.iter())) {
                digests.insert(digest(scope));
                // An outermost one decides whether all the names below it are the tree's own.
                wholly.extend((!scope.contains(['\\', '.'])).then_some(*language));
            }
        }

        let files = workspace.unwatched().files();
        for (file, (trace, offers)) in files.zip(self.files.iter().zip(&self.offers)) {
            let in_wholly_changed = || {
                let of_view = workspace.path(file).ends_with(".php").then_some(Language::Php);
                of_view.or_else(|| workspace.language(file)).is_some_and(|it| wholly.contains(&it))
            };
            let seeks_one = trace.sought.iter().any(|sought| digests.contains(sought));
            // A namesake in another file can make the choice of this one a guess.
            let offers_one = offers.names().any(|name| names.contains(name));
            changed[file.index()] |=
                seeks_one || offers_one || (!wholly.is_empty() && in_wholly_changed());
        }
        let folders: FxHashSet<_> = relisting.paths().map(paths::parent).collect();
        self.spread_through_stars(&mut changed, |module| {
            let path = workspace.path(module);
            paths::stem(path) == "__init__" && folders.contains(paths::parent(path))
        });
        changed
    }

    /// A look-up consults only those modules behind a star that have the name. Another may gain it,
    /// by an edit or as a submodule.
    fn spread_through_stars(
        &self,
        changed: &mut [bool],
        may_gain_submodule: impl Fn(FileId) -> bool,
    ) {
        let stars = (self.files.iter().zip((0..).map(FileId)))
            .flat_map(|(trace, file)| trace.starred.iter().map(move |&module| (module, file)))
            .into_group_map();
        let modules = stars.keys().copied();
        for file in
            reached(&stars, modules.filter(|&it| changed[it.index()] || may_gain_submodule(it)))
        {
            changed[file.index()] = true;
        }
    }
}

fn sought(sources: Sources, file: FileId) -> Vec<u32> {
    let Some(summary) = sources.analyses.summary(file) else { return Vec::new() };
    if summary.java.is_some() {
        return java::sought(summary).map(digest).sorted_unstable().dedup().collect();
    }
    let roots = summary.paths.iter().filter_map(|path| match *path {
        Path::Module(name) | Path::Global(name) => Some(name),
        _ => None,
    });
    let names = roots.chain(summary.imports.iter().map(|import| import.specifier));
    names.map(|name| digest(summary.name(name))).sorted_unstable().dedup().collect()
}

/// Is the same for all spellings of a name: with or without its namespace, in any case.
fn digest(name: &str) -> u32 {
    let mut words = name.rsplit(|it: char| it.is_ascii_punctuation() && it != '_');
    let last = words.find(|word| !word.is_empty()).unwrap_or_default();
    xxh3_64(last.to_ascii_lowercase_smolstr().as_bytes()) as u32
}

/// Takes out what linking the stale files gave, but for their edges.
fn forget(graph: &mut Graph, is_stale: &[bool]) {
    let Graph { symbols, namespaces, dependencies, unresolved, .. } = graph;
    unresolved.retain(|it| !is_stale[it.file.index()]);
    dependencies.retain(|dependency| !is_stale[dependency.from.index()]);
    namespaces.retain(|(first, _)| !is_stale[symbols[first.0 as usize].file.index()]);
    symbols.iter_mut().filter(|it| is_stale[it.file.index()]).for_each(|it| it.details = None);
}

/// Gives the edited files their new symbols, and renumbers those of the others, except in edges.
fn replace_symbols(graph: &mut Graph, sources: Sources, edited: &[FileId]) -> Renumbering {
    let mut renumbering = Renumbering::default();
    let (mut places, mut shift) = (Vec::with_capacity(edited.len()), 0);
    for &file in edited {
        let place = graph.symbol_range(file);
        let symbols = symbols_of(sources, file, place.start.wrapping_add_signed(shift as isize));
        let symbols = symbols.collect_vec();
        shift += symbols.len() as i32 - place.len() as i32;
        renumbering.shifts.push((SymbolId(place.end as u32), shift));
        places.push((place, symbols));
    }
    for symbol in &mut graph.symbols {
        let bases = symbol.details.iter_mut().flat_map(|details| &mut details.bases);
        for id in bases.flat_map(|base| &mut base.symbol).chain(&mut symbol.parent) {
            *id = renumbering.symbol(*id);
        }
    }
    graph.namespaces.iter_mut().for_each(|(first, _)| *first = renumbering.symbol(*first));
    replace_runs(&mut graph.symbols, places);
    renumbering
}

/// Replaces runs of a list, which are in order. It works in place, as fresh memory is slow to get.
fn replace_runs<T>(list: &mut Vec<T>, runs: Vec<(Range<usize>, Vec<T>)>) {
    let (length, mut passed) = (list.len(), 0);
    let mut queue = VecDeque::from(mem::take(list));
    queue.reserve_exact(runs.iter().map(|(_, items)| items.len()).sum());
    for (place, items) in runs {
        queue.rotate_left(place.start - passed);
        queue.drain(..place.len());
        queue.extend(items);
        passed = place.end;
    }
    queue.rotate_left(length - passed);
    *list = queue.into();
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
