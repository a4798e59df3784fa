//! The symbol graph of a workspace, as rules and queries read it.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

use super::Naming;
pub use crate::extract::lang::summary::{EdgeType, Inheritance, SymbolKind};
use crate::{
    extract::{packages::External, workspace::FileId},
    facts::{Diagnostic, Metadata},
};

#[derive(Debug, Default)]
pub struct Graph {
    /// The path of every file of the workspace, by [`FileId`].
    pub paths: Vec<SmolStr>,
    /// Ordered by file, each parent in that file before its members.
    pub symbols: Vec<Symbol>,
    /// The PHP namespace, Python module or Go import path of the symbols from this one to the
    /// next entry, or to the end of its file.
    pub namespaces: Vec<(SymbolId, SmolStr)>,
    pub packages: Vec<GoPackage>,
    pub externals: Vec<External>,
    pub edges: Vec<Edge>,
    /// What each file needs, as its specifiers and names resolve, without following re-exports.
    /// Ordered by that file.
    pub dependencies: Vec<Dependency>,
    /// What files use without importing it, as imports: a class of the same namespace, a type in a
    /// doc comment, the files of a glob. Only rules read these, and an index does not keep them.
    pub implied_imports: Vec<Edge>,
    /// Likewise, the imports that lead nowhere.
    pub missing_imports: Vec<MissingImport>,
    /// Ordered by file. Only the graph of an index has these, and one that was asked for them.
    pub unresolved: Vec<Unresolved>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A use of a name whose declaration is not known, such as a member of a value without a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unresolved {
    pub file: FileId,
    pub line: u32,
    /// The [`Self::digest`] of the name.
    pub name: u32,
}

impl Unresolved {
    /// Leaves out the marks that a front puts around a name.
    pub fn digest(name: &str) -> u32 {
        xxh3_64(name.trim_matches(|it: char| !it.is_alphanumeric() && it != '_').as_bytes()) as u32
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SymbolId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PackageId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExternalId(pub u32);

/// An end of an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Node {
    File(FileId),
    Symbol(SymbolId),
    Package(PackageId),
    External(ExternalId),
}

impl Node {
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Self::Symbol(id) => Some(id),
            _ => None,
        }
    }

    /// The file that it is or lies in, given the means to find that of a symbol.
    pub fn file(self, file_of: impl FnOnce(SymbolId) -> FileId) -> Option<FileId> {
        match self {
            Self::File(file) => Some(file),
            _ => self.symbol().map(file_of),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Symbol {
    pub file: FileId,
    pub name: SmolStr,
    pub kind: SymbolKind,
    pub line: u32,
    pub end_line: u32,
    /// The declaration that holds this one. A Go method's type may be in another file.
    pub parent: Option<SymbolId>,
    pub details: Option<Box<Details>>,
}

impl Symbol {
    pub fn bases(&self) -> &[Base] {
        self.details.as_ref().map_or(&[], |details| &details.bases)
    }
}

/// What few symbols have.
#[derive(Debug, Clone, Default)]
pub struct Details {
    /// Each doc comment line that opens with a tag: the tag in lower case without `@`, and its text.
    pub doc_tags: Vec<(SmolStr, SmolStr)>,
    /// Decorators and attributes, by resolved name.
    pub decorators: Vec<SmolStr>,
    /// Direct bases, in or outside the workspace.
    pub bases: Vec<Base>,
    /// The props and emits of a Vue component.
    pub component: Option<Metadata>,
}

#[derive(Debug, Clone)]
pub struct Base {
    pub relation: Inheritance,
    /// The qualified name, as far as it resolves.
    pub name: SmolStr,
    pub symbol: Option<SymbolId>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GoPackage {
    pub import_path: SmolStr,
    pub folder: SmolStr,
    pub files: Vec<FileId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edge {
    /// A file or a symbol.
    pub source: Node,
    pub target: Node,
    pub edge_type: EdgeType,
    pub line: u32,
    /// From `import type` or under `TYPE_CHECKING`.
    pub type_only: bool,
    /// Resolved on name alone.
    pub inferred: bool,
    /// A further site of another edge, from which it differs only in line.
    pub is_repeat: bool,
}

impl Edge {
    pub fn new(source: Node, target: Node, edge_type: EdgeType, line: u32) -> Self {
        Self {
            source,
            target,
            edge_type,
            line,
            type_only: false,
            inferred: false,
            is_repeat: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub from: FileId,
    /// A file, a Go package or an external.
    pub to: Node,
}

#[derive(Debug, Clone)]
pub struct MissingImport {
    pub file: FileId,
    pub name: SmolStr,
    pub edge_type: EdgeType,
    pub line: u32,
    pub type_only: bool,
}

impl MissingImport {
    pub fn message(&self) -> String {
        format!("`{}` is not found in the tree", self.name)
    }
}

impl Graph {
    pub fn path(&self, file: FileId) -> &SmolStr {
        &self.paths[file.index()]
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    pub fn package(&self, id: PackageId) -> &GoPackage {
        &self.packages[id.0 as usize]
    }

    pub fn external(&self, id: ExternalId) -> &External {
        &self.externals[id.0 as usize]
    }

    pub fn symbols_in(&self, file: FileId) -> impl Iterator<Item = SymbolId> + use<> {
        self.symbol_range(file).map(|index| SymbolId(index as u32))
    }

    /// Where in [`Self::symbols`] those of a file are.
    pub(super) fn symbol_range(&self, file: FileId) -> Range<usize> {
        let start = self.symbols.partition_point(|symbol| symbol.file < file);
        start..self.symbols.partition_point(|symbol| symbol.file <= file)
    }

    pub fn file_of(&self, node: Node) -> Option<FileId> {
        node.file(|id| self.symbol(id).file)
    }

    /// A type, and then what it inherits from inside the workspace, each once.
    pub fn ancestry(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        let (mut pending, mut seen) = (vec![id], FxHashSet::default());
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let bases = self.symbol(next).bases().iter().rev().filter_map(|base| base.symbol);
            pending.extend(bases.filter(|&base| base != id && seen.insert(base)));
            Some(next)
        })
    }

    /// Each dependency inside the workspace as two files. A Go package's first file stands for it.
    pub fn file_dependencies(&self) -> impl Iterator<Item = (FileId, FileId)> {
        self.dependencies.iter().filter_map(|dependency| match dependency.to {
            Node::Package(id) => Some((dependency.from, *self.package(id).files.first()?)),
            to => Some((dependency.from, self.file_of(to)?)),
        })
    }

    /// For each line, the innermost symbol that covers it, else the file. It ends with the last symbol.
    pub fn nodes_by_line(&self, file: FileId) -> Vec<Node> {
        let mut nodes = Vec::new();
        for id in self.symbols_in(file) {
            let lines = self.symbol(id).line as usize..self.symbol(id).end_line as usize + 1;
            nodes.resize(nodes.len().max(lines.end), Node::File(file));
            nodes.get_mut(lines).unwrap_or_default().fill(Node::Symbol(id));
        }
        nodes
    }
}

impl Naming for Graph {
    type Text = SmolStr;

    fn namespaces(&self) -> &[(SymbolId, SmolStr)] {
        &self.namespaces
    }

    fn place(&self, id: SymbolId) -> (&str, Option<SymbolId>, &str) {
        let symbol = self.symbol(id);
        (self.path(symbol.file), symbol.parent, &symbol.name)
    }
}
