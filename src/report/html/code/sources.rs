//! The symbol graph cut down to source files, and numbered so that the page stays small.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;
use strum::VariantNames;

use super::{
    columns::{Lists, Repeated},
    uses,
};
use crate::extract::{
    graph::{EdgeType, Graph, Node, SymbolId, SymbolKind},
    workspace::{FileId, Language, paths},
};

#[derive(Serialize)]
pub(super) struct Sources<'a> {
    files: Files<'a>,
    /// For each file, the other files that it uses.
    links: Lists,
    /// The files of each import cycle, the largest first.
    cycles: Vec<Vec<usize>>,
    symbols: Symbols<'a>,
    /// For each symbol, and then each file, its edges. One number holds a target, which counts
    /// likewise, and a type.
    edges: Lists,
    /// Each package with the number of files that use it, the most used first.
    packages: Vec<(&'a str, usize)>,
}

#[derive(Serialize)]
struct Files<'a> {
    folder: Repeated<&'a str>,
    name: Vec<&'a str>,
    language: Repeated<Language>,
    layers: Repeated<&'a [SmolStr]>,
    /// How many it declares. The symbols are in the order of their files.
    symbols: Vec<usize>,
}

#[derive(Serialize)]
struct Symbols<'a> {
    name: Repeated<&'a str>,
    kind: Repeated<SymbolKind>,
    line: Vec<u32>,
    lines: Vec<u32>,
    /// How far before it the declaration around it is; 0 for none.
    above: Vec<i64>,
    #[serde(flatten)]
    uses: uses::Counts,
}

/// Gives each source file of a graph its place in [`Sources::files`].
struct Numbering<'a> {
    graph: &'a Graph,
    numbers: Vec<Option<usize>>,
}

impl<'a> Sources<'a> {
    pub fn new(graph: &'a Graph, layers: impl Fn(&str) -> &'a [SmolStr]) -> Self {
        let mut files = Vec::new();
        let numbers = (0..).map(FileId).zip(&graph.paths).map(|(id, path)| {
            files.push((id, path, Language::of(path)?));
            Some(files.len() - 1)
        });
        let numbering = Numbering { graph, numbers: numbers.collect() };
        let imports = numbering.imports();
        Self {
            cycles: cycles(&imports),
            links: Lists::new(files.len(), numbering.links(imports)),
            symbols: Symbols::new(graph),
            edges: Lists::new(graph.symbols.len() + files.len(), numbering.edges()),
            packages: packages(graph),
            files: Files {
                folder: files.iter().map(|(_, path, _)| paths::parent(path)).collect(),
                name: files.iter().map(|(_, path, _)| paths::file_name(path)).collect(),
                language: files.iter().map(|&(.., language)| language).collect(),
                layers: files.iter().map(|(_, path, _)| layers(path)).collect(),
                symbols: files.iter().map(|&(id, ..)| graph.symbols_in(id).count()).collect(),
            },
        }
    }
}

impl<'a> Symbols<'a> {
    fn new(graph: &'a Graph) -> Self {
        let all = || graph.symbols.iter();
        let above = all().zip(0..).map(|(it, id)| it.parent.map_or(0, |it| id - i64::from(it.0)));
        Self {
            name: all().map(|it| it.name.as_str()).collect(),
            kind: all().map(|it| it.kind).collect(),
            line: all().map(|it| it.line).collect(),
            lines: all().map(|it| it.end_line.saturating_sub(it.line) + 1).collect(),
            above: above.collect(),
            uses: uses::Counts::new(graph),
        }
    }
}

impl Numbering<'_> {
    fn number(&self, file: FileId) -> Option<usize> {
        self.numbers[file.index()]
    }

    fn file_of(&self, node: Node) -> Option<usize> {
        self.number(self.graph.file_of(node)?)
    }

    fn imports(&self) -> Vec<(usize, usize)> {
        let dependencies = self.graph.dependencies.iter();
        dependencies.filter_map(|it| self.number(it.from).zip(self.file_of(it.to))).collect()
    }

    fn links(&self, imports: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        let edges = self.graph.edges.iter();
        let uses = edges.filter_map(|it| self.file_of(it.source).zip(self.file_of(it.target)));
        let mut links: FxHashSet<_> = uses.chain(imports).collect();
        // A Go import names no file. Unless a use of it does, the package's first file stands in.
        for dependency in &self.graph.dependencies {
            if let (Some(from), Node::Package(id)) = (self.number(dependency.from), dependency.to) {
                let files = self.graph.package(id).files.iter();
                let targets = files.filter_map(|&file| Some((from, self.number(file)?)));
                links.extend(targets.find_or_first(|link| links.contains(link)));
            }
        }
        links.into_iter().filter(|(from, to)| from != to).collect()
    }

    fn edges(&self) -> Vec<(usize, usize)> {
        let end = |node| match node {
            Node::Symbol(SymbolId(id)) => Some(id as usize),
            _ => Some(self.graph.symbols.len() + self.file_of(node)?),
        };
        let edges = self.graph.edges.iter().filter_map(|it| {
            let target = end(it.target)? * EdgeType::VARIANTS.len() + it.edge_type as usize;
            Some((end(it.source)?, target))
        });
        edges.collect()
    }
}

fn cycles(imports: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut cycles = kosaraju_scc(&DiGraphMap::<_, ()>::from_edges(imports));
    cycles.retain(|files| files.len() > 1);
    cycles.iter_mut().for_each(|files| files.sort_unstable());
    cycles.sort_unstable_by_key(|files| (Reverse(files.len()), files[0]));
    cycles
}

fn packages(graph: &Graph) -> Vec<(&str, usize)> {
    let uses = graph.dependencies.iter().filter_map(|dependency| match dependency.to {
        Node::External(id) => Some((graph.external(id).package.as_deref()?, dependency.from)),
        _ => None,
    });
    let counts = uses.unique().counts_by(|(package, _)| package);
    counts.into_iter().sorted_by_key(|&(package, files)| (Reverse(files), package)).collect()
}
