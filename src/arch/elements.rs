//! The files, symbols and externals that rules judge, and the edges between them that count.

use std::{ops::Range, sync::OnceLock};

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, ToSmolStr};

use super::{
    config::{Config, EdgeTypes, Handling},
    externals,
};
use crate::{
    extract::{
        Project,
        graph::{
            Edge, EdgeType, ExternalId, Graph, MissingImport, Naming, Node, PackageId, SymbolId,
        },
        manifests::is_test_by_name,
        packages::Packages,
        workspace::{FileId, Language, Workspace, paths},
    },
    facts::{End, ExternalEnd},
};

/// Numbers files, then symbols, externals and Go packages, so that a set of them is a bitset.
pub struct Elements<'a> {
    pub workspace: &'a Workspace,
    pub graph: &'a Graph,
    pub config: &'a Config,
    pub packages: Packages<'a>,
    /// The files, symbols and externals in scope.
    pub present: FixedBitSet,
    /// The edges in scope, layered or not. An import joins files, whatever it names.
    pub edges: Vec<Edge>,
    /// The ends of those imports among them that no statement makes.
    pub implied: FxHashSet<(Node, Node)>,
    /// How often each edge is repeated on further lines.
    repeats: OnceLock<FxHashMap<(Node, Node, EdgeType, bool), u32>>,
    repos: &'a [String],
    /// For each external, the one that stands for it, and its name.
    externals: Vec<(ExternalId, SmolStr)>,
    /// The first symbol of each file, and one more entry for the end.
    first_symbols: Vec<u32>,
    /// The top-level symbol of each file that has exactly one.
    sole_symbols: Vec<Option<SymbolId>>,
}

/// Source code and Blade templates are elements. Another file is one when an edge ends in it.
pub fn is_code(path: &str) -> bool {
    Language::of(path).is_some() || path.ends_with(".blade.php")
}

impl<'a> Elements<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph, config: &'a Config) -> Self {
        let (workspace, repos) = (&project.workspace, &project.options.repos);
        let first_symbol =
            |file| graph.symbols.partition_point(|symbol| symbol.file.0 < file) as u32;
        let mut elements = Self {
            workspace,
            graph,
            config,
            packages: Packages::new(workspace, repos),
            present: FixedBitSet::new(),
            edges: Vec::new(),
            implied: FxHashSet::default(),
            repeats: OnceLock::new(),
            repos,
            externals: externals::elements(&graph.externals, config),
            first_symbols: (0..=workspace.paths().len() as u32).map(first_symbol).collect(),
            sole_symbols: Vec::new(),
        };
        elements.sole_symbols =
            workspace.files().map(|file| elements.top_level(file).exactly_one().ok()).collect();
        elements.edges = graph
            .edges
            .iter()
            .filter(|it| !it.is_repeat)
            .filter_map(|edge| elements.counted(edge))
            .collect();
        elements.add_implied_imports();

        let mut present = elements.empty_set();
        for file in config.scope.ones().filter(|&file| is_code(&workspace.paths()[file])) {
            present.insert(file);
            present.insert_range(elements.symbol_range(FileId(file as u32)));
        }
        let targets = elements.edges.iter().map(|edge| edge.target);
        present.extend(
            targets.filter(|end| !matches!(end, Node::Package(_))).map(|end| elements.index(end)),
        );
        Self { present, ..elements }
    }

    /// Adds an import for each pair of files that depend on each other with no edge that counts.
    /// A pair that has one gains no further finding, which its baseline would lack.
    fn add_implied_imports(&mut self) {
        let graph = self.graph;
        // The files of a Go package use each other's names with no import.
        let in_go_package = graph.edges.iter().filter(|edge| {
            let folder = |node| self.path(node).strip_suffix(".go").map(paths::parent);
            edge.edge_type == EdgeType::Reference
                && !graph.packages.is_empty()
                && folder(edge.source).is_some_and(|it| Some(it) == folder(edge.target))
        });
        let in_go_package = in_go_package.map(|it| Edge { edge_type: EdgeType::Import, ..*it });
        let implied = graph.implied_imports.iter().copied().chain(in_go_package);
        let mut implied = implied.filter_map(|edge| self.counted(&edge)).collect_vec();
        if implied.is_empty() {
            return;
        }
        let pair = |edge: &Edge| (self.unit(edge.source), self.unit(edge.target));
        let mut pairs: FxHashSet<_> = self.edges.iter().map(pair).collect();
        implied.sort_by_key(|edge| (edge.inferred, edge.type_only, edge.line));
        implied.retain(|edge| pairs.insert(pair(edge)));
        self.implied = implied.iter().map(|edge| (edge.source, edge.target)).collect();
        self.edges.extend(implied);
    }

    /// On how many lines an edge is made.
    pub fn uses(&self, edge: &Edge) -> u32 {
        let key = |edge: &Edge| (edge.source, edge.target, edge.edge_type, edge.type_only);
        let repeats = self.repeats.get_or_init(|| {
            let mut repeats = FxHashMap::default();
            let edges = self.graph.edges.iter().filter(|it| it.is_repeat);
            edges
                .filter_map(|it| self.counted(it))
                .for_each(|it| *repeats.entry(key(&it)).or_default() += 1);
            repeats
        });
        1 + repeats.get(&key(edge)).unwrap_or(&0)
    }

    /// The imports in scope that lead nowhere.
    pub fn missing_imports(&self) -> impl Iterator<Item = &'a MissingImport> {
        let Config { scope, settings, .. } = self.config;
        (self.graph.missing_imports.iter())
            .filter(|it| scope[it.file.index()] && (settings.type_only || !it.type_only))
    }

    /// Every file, symbol, external and Go package of the graph.
    pub fn by_name(&self) -> FxHashMap<SmolStr, Node> {
        let nodes = (0..self.empty_set().len()).rev().map(|index| self.node(index));
        nodes.map(|node| (self.name(node), node)).collect()
    }

    /// The file that holds a symbol; any other element itself.
    pub fn unit(&self, node: Node) -> Node {
        self.graph.file_of(node).map_or(node, Node::File)
    }

    fn counted(&self, edge: &Edge) -> Option<Edge> {
        let settings = &self.config.settings;
        let counts = settings.types.has(edge.edge_type)
            && (settings.type_only || !edge.type_only)
            && !(edge.inferred && settings.inferred == Handling::Ignore)
            && self.in_scope(edge.source)
            && self.in_scope(edge.target);
        let end = |node| match node {
            Node::External(id) => Node::External(self.externals[id.0 as usize].0),
            _ if EdgeTypes::IMPORTS.has(edge.edge_type) => self.unit(node),
            _ => node,
        };
        let (source, target) = (end(edge.source), end(edge.target));
        (counts && source != target).then_some(Edge { source, target, ..*edge })
    }

    pub fn in_scope(&self, node: Node) -> bool {
        match node {
            Node::Package(package) => self.package_files(package).next().is_some(),
            _ => {
                self.graph.file_of(node).is_none_or(|file| self.config.scope.contains(file.index()))
            }
        }
    }

    pub fn index(&self, node: Node) -> usize {
        match node {
            Node::File(file) => file.index(),
            Node::Symbol(symbol) => self.file_count() + symbol.0 as usize,
            Node::External(external) => self.first_external() + external.0 as usize,
            Node::Package(package) => self.first_package() + package.0 as usize,
        }
    }

    pub fn node(&self, index: usize) -> Node {
        let from = |start: usize| (index - start) as u32;
        match index {
            _ if index < self.file_count() => Node::File(FileId(from(0))),
            _ if index < self.first_external() => Node::Symbol(SymbolId(from(self.file_count()))),
            _ if index < self.first_package() => {
                Node::External(ExternalId(from(self.first_external())))
            }
            _ => Node::Package(PackageId(from(self.first_package()))),
        }
    }

    pub fn empty_set(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.first_package() + self.graph.packages.len())
    }

    pub fn file_count(&self) -> usize {
        self.first_symbols.len() - 1
    }

    pub fn first_external(&self) -> usize {
        self.file_count() + self.graph.symbols.len()
    }

    pub fn first_package(&self) -> usize {
        self.first_external() + self.graph.externals.len()
    }

    /// The files that are elements.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let files = self.present.ones().take_while(|&index| index < self.file_count());
        files.map(|index| FileId(index as u32))
    }

    /// The indices of a file's symbols.
    pub fn symbol_range(&self, file: FileId) -> Range<usize> {
        let start = |file: usize| self.file_count() + self.first_symbols[file] as usize;
        start(file.index())..start(file.index() + 1)
    }

    pub fn symbols(&self, file: FileId) -> impl Iterator<Item = SymbolId> + use<> {
        (self.first_symbols[file.index()]..self.first_symbols[file.index() + 1]).map(SymbolId)
    }

    pub fn top_level(&self, file: FileId) -> impl Iterator<Item = SymbolId> {
        self.symbols(file).filter(|&symbol| self.graph.symbol(symbol).parent.is_none())
    }

    /// The symbol, then the declarations around it.
    pub fn lineage(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(symbol), |&symbol| self.graph.symbol(symbol).parent)
    }

    /// The files in scope that importing a Go package brings in, which leaves out its tests.
    pub fn package_files(&self, package: PackageId) -> impl Iterator<Item = FileId> {
        self.graph.package(package).files.iter().copied().filter(|&file| {
            self.config.scope.contains(file.index()) && !is_test_by_name(self.workspace.path(file))
        })
    }

    pub fn has_tag(&self, symbol: SymbolId, wanted: impl Fn(&str, &str) -> bool) -> bool {
        let details = self.graph.symbol(symbol).details.iter();
        details.flat_map(|details| &details.doc_tags).any(|(tag, text)| wanted(tag, text))
    }

    /// The end that a finding shows: a member's top-level declaration, or a file's only one.
    pub fn shown(&self, node: Node) -> Node {
        let symbol = match node {
            Node::File(file) => self.sole_symbols[file.index()],
            Node::Symbol(symbol) => self.lineage(symbol).last(),
            Node::Package(_) | Node::External(_) => None,
        };
        symbol.map_or(node, Node::Symbol)
    }

    pub fn name(&self, node: Node) -> SmolStr {
        match node {
            Node::File(file) => self.workspace.path(file).clone(),
            Node::Symbol(symbol) => self.graph.qualified_name(symbol).into(),
            Node::Package(package) => self.graph.package(package).import_path.clone(),
            Node::External(external) => self.externals[external.0 as usize].1.clone(),
        }
    }

    /// The file of an element; the folder of a Go package; nothing for an external.
    pub fn path(&self, node: Node) -> &'a str {
        match (node, self.graph.file_of(node)) {
            (_, Some(file)) => self.workspace.path(file),
            (Node::Package(package), _) => match self.graph.package(package).folder.as_str() {
                "" => ".",
                folder => folder,
            },
            _ => "",
        }
    }

    /// The path of the member repo that holds an element.
    pub fn repo(&self, node: Node) -> Option<&'a str> {
        self.repo_of(self.path(node))
    }

    pub fn repo_of(&self, path: &str) -> Option<&'a str> {
        let holds = |repo: &&String| *repo == path || paths::below(repo, path).is_some();
        self.repos.iter().filter(holds).max_by_key(|repo| repo.len()).map(String::as_str)
    }

    /// An end of a finding, without its layers and line.
    pub fn end(&self, node: Node) -> End {
        let external = match node {
            Node::External(external) => Some(self.graph.external(external)),
            _ => None,
        };
        End {
            element: self.name(node),
            file: self.path(node).into(),
            repo: self.repo(node).map(|repo| paths::file_name(repo).into()),
            external: external.map(|external| {
                Box::new(ExternalEnd {
                    ecosystem: external.ecosystem.to_smolstr(),
                    origin: external.origin.to_smolstr(),
                    package: external.package.clone(),
                    direct: external.direct,
                    dev: external.dev,
                })
            }),
            ..End::default()
        }
    }
}
