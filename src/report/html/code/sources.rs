//! The symbol graph cut down to source files, and numbered so that the page stays small.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;

use crate::extract::{
    graph::{Graph, Node, SymbolId, SymbolKind},
    workspace::{FileId, Language},
};

#[derive(Serialize)]
pub(super) struct Sources<'a> {
    pub files: Vec<SourceFile<'a>>,
    /// Each file with each other file that it uses, sorted.
    pub links: Vec<(usize, usize)>,
    symbols: Vec<SymbolRow<'a>>,
    /// Source, target and type. An end counts through the symbols, and on through the files.
    edges: Vec<(usize, usize, usize)>,
    /// Each package with the number of files that use it, the most used first.
    packages: Vec<(&'a str, usize)>,
}

#[derive(Serialize)]
pub(super) struct SourceFile<'a> {
    pub path: &'a str,
    pub language: Language,
    pub layers: &'a [SmolStr],
    /// The number of files in its import cycle, or 0.
    cycle: usize,
}

/// Name, kind, file, line, length in lines, and parent.
#[derive(Serialize)]
struct SymbolRow<'a>(&'a str, SymbolKind, usize, u32, u32, Option<SymbolId>);

/// Gives each source file of a graph its place in [`Sources::files`].
struct Numbering<'a> {
    graph: &'a Graph,
    numbers: Vec<Option<usize>>,
}

impl<'a> Sources<'a> {
    pub fn new(graph: &'a Graph, layers: impl Fn(&str) -> &'a [SmolStr]) -> Self {
        let mut files = Vec::new();
        let numbers = graph.paths.iter().map(|path| {
            let language = Language::of(path)?;
            files.push(SourceFile { path, language, layers: layers(path), cycle: 0 });
            Some(files.len() - 1)
        });
        let numbering = Numbering { graph, numbers: numbers.collect() };

        let imports = numbering.imports();
        for cycle in kosaraju_scc(&DiGraphMap::<_, ()>::from_edges(&imports)) {
            if cycle.len() > 1 {
                cycle.iter().for_each(|&file| files[file].cycle = cycle.len());
            }
        }
        Self {
            files,
            links: numbering.links(imports),
            symbols: numbering.symbols(),
            edges: numbering.edges(),
            packages: packages(graph),
        }
    }
}

impl<'a> Numbering<'a> {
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
        links.into_iter().filter(|(from, to)| from != to).sorted_unstable().collect()
    }

    fn symbols(&self) -> Vec<SymbolRow<'a>> {
        let rows = self.graph.symbols.iter().map(|symbol| {
            let file = self.number(symbol.file).expect("only source files declare symbols");
            let lines = symbol.end_line.saturating_sub(symbol.line) + 1;
            SymbolRow(&symbol.name, symbol.kind, file, symbol.line, lines, symbol.parent)
        });
        rows.collect()
    }

    fn edges(&self) -> Vec<(usize, usize, usize)> {
        let end = |node| match node {
            Node::Symbol(SymbolId(id)) => Some(id as usize),
            _ => Some(self.graph.symbols.len() + self.file_of(node)?),
        };
        let edges = (self.graph.edges.iter())
            .filter_map(|it| Some((end(it.source)?, end(it.target)?, it.edge_type as usize)));
        edges.sorted_unstable().dedup().collect()
    }
}

fn packages(graph: &Graph) -> Vec<(&str, usize)> {
    let uses = graph.dependencies.iter().filter_map(|dependency| match dependency.to {
        Node::External(id) => Some((graph.external(id).package.as_deref()?, dependency.from)),
        _ => None,
    });
    let counts = uses.unique().counts_by(|(package, _)| package);
    counts.into_iter().sorted_by_key(|&(package, files)| (Reverse(files), package)).collect()
}
