//! What one file declares and refers to, in any language.
//!
//! A front resolves what the file alone can tell: scopes, locals and aliases. Each expression or
//! type of interest becomes a [`Path`], which the graph evaluates across files. After
//! `import { Loan } from './loan'; const loan = new Loan()`, the callee of `loan.renew()` is
//! `Member(Instance(Member(Module("./loan"), "Loan")), "renew")`.

mod builder;
mod dependencies;
mod doc_tags;
pub mod java;
mod kinds;
mod path;

use serde::{Deserialize, Serialize};

pub use self::{
    builder::SummaryBuilder,
    dependencies::*,
    doc_tags::doc_tags,
    kinds::*,
    path::{GUARDED, Path, Paths},
};
use super::{MAX_LINKS, Source};
use crate::facts::Diagnostic;

/// How deeply nested an expression or statement the Python, Go and Java fronts read.
pub const MAX_NESTING: u32 = 4_000;

/// Starts the name of a [`Path::Native`] that is one literal, such as the tag of a union's member.
pub const LITERAL: char = '"';

pub fn too_deep(source: &Source, offset: u32) -> Diagnostic {
    source.syntax_error(offset, format!("the code is nested over {MAX_NESTING} deep, or chained over {MAX_LINKS} long; split it up"))
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Every name, back to back.
    text: Box<str>,
    name_ends: Box<[u32]>,
    /// Each step comes after the path that it starts from.
    pub paths: Box<[Path]>,
    /// The items of every [`Paths`], back to back.
    listed: Box<[PathId]>,
    /// Each parent comes before its members. They become the file's symbols, in this order.
    pub declarations: Box<[Declaration]>,
    /// The PHP namespace or Go package name of the declarations from this one on.
    pub namespaces: Box<[(DeclarationId, Name)]>,
    /// Go methods, each with the name of its type.
    pub receivers: Box<[(DeclarationId, Name)]>,
    pub bases: Box<[Base]>,
    /// Ordered by owner.
    signatures: Box<[Signature]>,
    /// In order.
    pub statics: Box<[DeclarationId]>,
    pub decorators: Box<[Decorator]>,
    /// The tag, in lower case without `@`, and its text.
    pub doc_tags: Box<[(DeclarationId, Name, Name)]>,
    pub imports: Box<[Import]>,
    /// Ordered by object, then by name with the spreads first, then as written.
    bindings: Box<[Binding]>,
    pub references: Box<[Reference]>,
    pub links: Box<[Link]>,
    pub mentions: Box<[Mention]>,
    /// Each with its line.
    pub loads: Box<[(Load, u32)]>,
    pub java: Option<Box<java::Unit>>,
    /// An ordinary build leaves the file out, so its declarations yield to their namesakes.
    pub is_variant: bool,
}

/// A string of one summary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PathId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeclarationId(pub u32);

/// A set of named values without a declaration of its own, such as an object literal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(u32);

impl ObjectId {
    /// What the file offers to those that import it.
    pub const EXPORTS: Self = Self(0);
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Declaration {
    pub name: Name,
    pub kind: SymbolKind,
    pub line: u32,
    pub end_line: u32,
    /// It is a member of its parent, unless that is a function or a method.
    pub parent: Option<DeclarationId>,
    /// What a function or method gives, what a variable, constant, property or field holds, or
    /// what a value of a [`SymbolKind::Type`] is. For a class, what supplies its undeclared members.
    pub value: Option<PathId>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Base {
    pub owner: DeclarationId,
    pub relation: Inheritance,
    pub path: PathId,
    /// What to call it when it is not declared in the workspace.
    pub name: Name,
    pub line: u32,
}

/// What a function takes, or a class's constructor.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Signature {
    owner: DeclarationId,
    pub type_parameters: u32,
    /// A value of each parameter's type.
    pub parameters: Paths,
    /// The last parameter stands for each of the remaining arguments.
    pub is_variadic: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Decorator {
    pub owner: DeclarationId,
    /// As fully qualified as the file can tell.
    pub name: Name,
}

/// Gives a dependency, and an edge from the file to a file, a Go package or an external.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Import {
    pub specifier: Name,
    /// The `n` of Python's `from p import n`, which may be a module itself, or the name that a
    /// Go import gives its package.
    pub member: Option<Name>,
    /// `Import` or `Require`.
    pub edge_type: EdgeType,
    pub line: u32,
    pub type_only: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Binding {
    object: ObjectId,
    /// `None` for a spread or `export *`.
    name: Option<Name>,
    path: PathId,
}

/// Gives an edge to what `path` leads to. For a call, that is the callee.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Reference {
    /// `None` for the file itself.
    pub owner: Option<DeclarationId>,
    pub path: PathId,
    pub edge_type: EdgeType,
    pub line: u32,
}

/// An edge that this file states between two symbols, which may both be declared elsewhere.
/// It starts at the reference's owner when `source` is not in the workspace.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub source: PathId,
    pub reference: Reference,
}

impl Summary {
    pub fn name(&self, name: Name) -> &str {
        let index = name.0 as usize;
        let start = index.checked_sub(1).map_or(0, |previous| self.name_ends[previous]);
        &self.text[start as usize..self.name_ends[index] as usize]
    }

    pub fn path(&self, id: PathId) -> Path {
        self.paths[id.0 as usize]
    }

    /// A path without its arguments and type arguments.
    pub fn named(&self, mut id: PathId) -> PathId {
        while let Path::Given(inner, _) | Path::Generic(inner, _) = self.path(id) {
            id = inner;
        }
        id
    }

    pub fn listed(&self, paths: Paths) -> &[PathId] {
        &self.listed[paths.range()]
    }

    pub fn signature(&self, owner: DeclarationId) -> Option<&Signature> {
        let found = self.signatures.binary_search_by_key(&owner, |signature| signature.owner);
        found.ok().map(|index| &self.signatures[index])
    }

    pub fn declaration(&self, id: DeclarationId) -> &Declaration {
        &self.declarations[id.0 as usize]
    }

    pub fn declarations(&self) -> impl Iterator<Item = (DeclarationId, &Declaration)> {
        (0..).map(DeclarationId).zip(&self.declarations)
    }

    /// The namespace that the file states for a declaration, or `""`.
    pub fn namespace(&self, id: DeclarationId) -> &str {
        let started = self.namespaces.partition_point(|&(first, _)| first <= id);
        self.namespaces[..started].last().map_or("", |&(_, name)| self.name(name))
    }

    pub fn bases_of(&self, owner: DeclarationId) -> impl Iterator<Item = &Base> {
        let start = self.bases.partition_point(|base| base.owner < owner);
        self.bases[start..].iter().take_while(move |base| base.owner == owner)
    }

    pub fn exported_names(&self) -> impl Iterator<Item = &str> {
        let exports = self.bindings.iter().take_while(|it| it.object == ObjectId::EXPORTS);
        exports.filter_map(|binding| Some(self.name(binding.name?)))
    }

    /// What an object binds to `name`, or with `None` what it spreads, as written.
    pub fn bound(
        &self,
        object: ObjectId,
        name: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = PathId> + ExactSizeIterator + use<'_> {
        let key = |binding: &Binding| (binding.object, binding.name.map(|name| self.name(name)));
        let rest = &self.bindings[self.bindings.partition_point(|it| key(it) < (object, name))..];
        // A name has few bindings, but a file may have thousands of stars.
        let is_sought = |it: &Binding| key(it) == (object, name);
        let count = match name {
            Some(_) => rest.iter().take_while(|it| is_sought(it)).count(),
            None => rest.partition_point(is_sought),
        };
        rest[..count].iter().map(|binding| binding.path)
    }
}
