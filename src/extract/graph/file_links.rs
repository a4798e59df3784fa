//! Turns one file's imports and references into edges and dependencies.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Base, Dependency, Details, Edge, EdgeType, ExternalId, MissingImport, Node, SymbolId,
    Unresolved,
    evaluator::Evaluator,
    index::Index,
    resolver::{Resolver, Resolvers, Value},
    stars,
    uses::order_sites,
};
use crate::{
    extract::{
        lang::{
            php::CONSTANT_MARK,
            summary::{DeclarationId, Load, Mention, Name, Path, PathId, Reference, Summary},
        },
        modules::Resolved,
        packages::External,
        workspace::FileId,
    },
    facts::Diagnostic,
};

/// One file's share of the graph. Its external ids count from 0.
#[derive(Default)]
pub(super) struct FileLinks {
    pub edges: Vec<Edge>,
    pub dependencies: Vec<Dependency>,
    pub implied_imports: Vec<Edge>,
    pub missing_imports: Vec<MissingImport>,
    pub externals: Vec<External>,
    pub details: Vec<(SymbolId, Box<Details>)>,
    pub namespaces: Vec<(SymbolId, SmolStr)>,
    pub unresolved: Vec<Unresolved>,
    pub diagnostics: Vec<Diagnostic>,
    /// The other files whose content all this depends on, in order.
    pub consulted: Vec<FileId>,
    /// The modules that its `export *` or `import *` name.
    pub starred: Vec<FileId>,
}

pub(super) struct FileLinker<'a> {
    pub index: &'a Index<'a>,
    pub resolver: &'a dyn Resolver,
    pub evaluator: Evaluator<'a>,
    pub file: FileId,
    pub summary: &'a Summary,
    externals: IndexSet<External, FxBuildHasher>,
    external_nodes: FxHashMap<(Name, Option<Name>), Node>,
    /// By specifier and member, whether every such import is type-only.
    pub type_only_imports: FxHashMap<(Name, Option<Name>), bool>,
    details: FxHashMap<DeclarationId, Box<Details>>,
    pub notes_unresolved: bool,
    pub links: FileLinks,
}

pub(super) fn link_file(resolvers: &Resolvers, file: FileId, notes_unresolved: bool) -> FileLinks {
    let Some(summary) = resolvers.index.summary(file) else { return FileLinks::default() };
    let mut linker = FileLinker {
        index: resolvers.index,
        resolver: resolvers.of(file),
        evaluator: Evaluator::new(resolvers, file, summary),
        file,
        summary,
        externals: IndexSet::default(),
        external_nodes: FxHashMap::default(),
        type_only_imports: FxHashMap::default(),
        details: FxHashMap::default(),
        notes_unresolved,
        links: FileLinks::default(),
    };
    linker.links.starred = stars::starred(resolvers, file, summary);
    linker.imports();
    linker.implied_imports();
    linker.declarations();
    linker.references();
    linker.finish()
}

impl FileLinker<'_> {
    fn imports(&mut self) {
        for import in &self.summary.imports {
            let key = (import.specifier, import.member);
            *self.type_only_imports.entry(key).or_insert(true) &= import.type_only;
            let specifier = self.summary.name(import.specifier);
            let member = import.member.map(|member| self.summary.name(member));
            let target = match self.resolver.import(self.file, specifier, member) {
                Value::Module(file) if file != self.file => Node::File(file),
                Value::Package(package) => Node::Package(package),
                Value::Outside => self.external(import.specifier, import.member),
                Value::Unknown => {
                    let name = specifier.trim_start_matches('\\').trim_end_matches(CONSTANT_MARK);
                    let (edge_type, line, type_only) =
                        (import.edge_type, import.line, import.type_only);
                    let missing = MissingImport {
                        file: self.file,
                        name: name.into(),
                        edge_type,
                        line,
                        type_only,
                    };
                    self.report(line, missing.message());
                    self.links.missing_imports.push(missing);
                    continue;
                }
                _ => continue,
            };
            let edge = Edge::new(Node::File(self.file), target, import.edge_type, import.line);
            self.links.edges.push(Edge { type_only: import.type_only, ..edge });
            self.depend_on(target);
            // A stub only describes a compiled module, so the import is of its package too.
            if let (Node::File(file), Some(_)) = (target, member)
                && self.index.workspace.path(file).ends_with(".pyi")
                && let Value::Module(package) = self.resolver.module(self.file, specifier)
            {
                self.imply(Node::File(package), import.line, import.type_only, false);
                self.depend_on(Node::File(package));
            }
        }
    }

    /// What only a doc comment names is left to rules, and is no dependency.
    fn implied_imports(&mut self) {
        let mut uses = Vec::new();
        for &Mention { path, is_documented, line } in &self.summary.mentions {
            if let Path::Global(name) = self.summary.path(path)
                && !self.resolver.is_implied_import(self.file, self.summary.name(name))
            {
                continue;
            }
            let value = self.evaluator.start(path);
            let inferred =
                matches!(value, Value::Symbol(it) if self.resolver.is_guess(self.file, it));
            let target = match value {
                Value::Symbol(symbol) => Node::File(self.index.symbol(symbol).file),
                Value::Module(file) => Node::File(file),
                Value::External(path) => self.external_at(path),
                value if let Some(library) = self.library(value) => library,
                _ => continue,
            };
            // A word in a comment that no known package supplies may be no class at all.
            let is_word = matches!(target, Node::External(id)
                if is_documented && self.externals[id.0 as usize].package.is_none());
            uses.extend((!is_word).then_some((target, line, is_documented, inferred)));
        }
        for (load, line) in &self.summary.loads {
            for resolved in self.resolver.loaded(self.file, load) {
                let target = match resolved {
                    Resolved::File(file) => Node::File(file),
                    Resolved::Package(name) => {
                        self.intern(self.resolver.external(self.file, &name, None))
                    }
                    Resolved::Missing => continue,
                };
                uses.push((target, *line, matches!(load, Load::Documented(_)), false));
            }
        }
        for (target, line, is_documented, inferred) in uses {
            self.imply(target, line, is_documented, inferred);
            if !is_documented {
                self.depend_on(target);
            }
        }
        let imports = self.links.edges.iter().filter(|import| !import.type_only);
        let imported: FxHashSet<Node> = imports.map(|import| import.target).collect();
        self.links.implied_imports.retain(|implied| !imported.contains(&implied.target));
    }

    fn imply(&mut self, target: Node, line: u32, type_only: bool, inferred: bool) {
        if target != Node::File(self.file) {
            let edge = Edge::new(Node::File(self.file), target, EdgeType::Import, line);
            self.links.implied_imports.push(Edge { type_only, inferred, ..edge });
        }
    }

    fn depend_on(&mut self, to: Node) {
        if to != Node::File(self.file) {
            self.links.dependencies.push(Dependency { from: self.file, to });
        }
    }

    fn declarations(&mut self) {
        let summary = self.summary;
        for &(first, name) in &summary.namespaces {
            if (first.0 as usize) < summary.declarations.len() {
                let name = self.resolver.namespace(self.file, summary.name(name));
                self.links.namespaces.push((self.index.symbol_id(self.file, first), name));
            }
        }
        for &(owner, tag, text) in &summary.doc_tags {
            let tag = (summary.name(tag).into(), summary.name(text).into());
            self.details.entry(owner).or_default().doc_tags.push(tag);
        }
        for decorator in &summary.decorators {
            let name = summary.name(decorator.name).into();
            self.details.entry(decorator.owner).or_default().decorators.push(name);
        }
        for base in &summary.bases {
            let edge_type = base.relation.edge_type();
            let (owner, path, line) = (Some(base.owner), base.path, base.line);
            self.refer(self.node(owner), &Reference { owner, path, edge_type, line });

            let value = self.evaluator.start(path);
            let name = match value {
                Value::Native(name, _) if self.library(value).is_some() => {
                    self.evaluator.native_name(name)
                }
                _ => summary.name(base.name).into(),
            };
            let symbol = self.evaluator.class(value);
            let resolved = Base { relation: base.relation, name, symbol };
            self.details.entry(base.owner).or_default().bases.push(resolved);
        }
    }

    fn references(&mut self) {
        for reference in &self.summary.references {
            self.refer(self.node(reference.owner), reference);
        }
        for link in &self.summary.links {
            let source = self.evaluator.start(link.source);
            // A link that is a mere use starts at whatever its source names, or nowhere.
            if link.reference.edge_type == EdgeType::Reference {
                let (node, line) = match source {
                    Value::Symbol(it) => (Node::Symbol(it), self.index.symbol(it).line),
                    Value::Module(file) => (Node::File(file), 1),
                    _ => continue,
                };
                self.refer(node, &Reference { line, ..link.reference });
                continue;
            }
            match self.evaluator.class(source) {
                // An edge's line is in its source's file.
                Some(source) if self.index.symbol(source).file != self.file => {
                    let line = self.index.symbol(source).line;
                    self.refer(Node::Symbol(source), &Reference { line, ..link.reference });
                }
                Some(source) => self.refer(Node::Symbol(source), &link.reference),
                None => self.refer(self.node(link.reference.owner), &link.reference),
            }
        }
    }

    pub fn library(&mut self, value: Value) -> Option<Node> {
        let Value::Native(name, _) = value else { return None };
        let external = self.resolver.library(self.file, &self.evaluator.native_name(name))?;
        Some(self.intern(external))
    }

    pub fn external_at(&mut self, path: PathId) -> Node {
        let (root, member) = match self.summary.path(path) {
            Path::Member(of, member) => (self.summary.path(of), Some(member)),
            root => (root, None),
        };
        match root {
            Path::Module(name) | Path::Global(name) => self.external(name, member),
            Path::Ambient(name) => {
                self.intern(External::ambient(self.resolver.ecosystem(), self.summary.name(name)))
            }
            _ => unreachable!("only modules, globals and ambient names lead outside"),
        }
    }

    fn external(&mut self, name: Name, member: Option<Name>) -> Node {
        if let Some(&node) = self.external_nodes.get(&(name, member)) {
            return node;
        }
        let text = |name| self.summary.name(name);
        let node = self.intern(self.resolver.external(self.file, text(name), member.map(text)));
        self.external_nodes.insert((name, member), node);
        node
    }

    fn intern(&mut self, external: External) -> Node {
        Node::External(ExternalId(self.externals.insert_full(external).0 as u32))
    }

    fn node(&self, owner: Option<DeclarationId>) -> Node {
        let symbol = |owner| Node::Symbol(self.index.symbol_id(self.file, owner));
        owner.map_or(Node::File(self.file), symbol)
    }

    pub fn report(&mut self, line: u32, message: String) {
        let path = self.index.workspace.path(self.file).clone();
        self.links.diagnostics.push(Diagnostic::unknown(path, line, message));
    }

    fn finish(self) -> FileLinks {
        let Self { index, file, mut links, .. } = self;
        order_sites(&mut links.edges);
        links.dependencies.sort_unstable();
        links.dependencies.dedup();
        links.unresolved.sort_unstable();
        links.unresolved.dedup();
        links.diagnostics.dedup();
        links.consulted = self.evaluator.consulted;
        links.consulted.sort_unstable();
        links.consulted.dedup();
        links.consulted.shrink_to_fit();
        links.externals = self.externals.into_iter().collect();
        let by_symbol = |(owner, mut details): (_, Box<Details>)| {
            details.doc_tags.shrink_to_fit();
            details.decorators.shrink_to_fit();
            details.bases.shrink_to_fit();
            (index.symbol_id(file, owner), details)
        };
        links.details = self.details.into_iter().map(by_symbol).collect();
        links
    }
}
