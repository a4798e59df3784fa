//! Turns one file's imports and references into edges and dependencies.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Base, Dependency, Details, Edge, EdgeType, ExternalId, MissingImport, Node, SymbolId,
    SymbolKind,
    evaluator::{Evaluator, MAX_DEPTH, MAX_STEPS},
    index::Index,
    resolver::{Resolver, Resolvers, Value},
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
    pub diagnostics: Vec<Diagnostic>,
    /// The other files whose content all this depends on, in order.
    pub consulted: Vec<FileId>,
}

struct FileLinker<'a> {
    index: &'a Index<'a>,
    resolver: &'a dyn Resolver,
    evaluator: Evaluator<'a>,
    file: FileId,
    summary: &'a Summary,
    externals: IndexSet<External, FxBuildHasher>,
    external_nodes: FxHashMap<(Name, Option<Name>), Node>,
    /// By specifier and member, whether every such import is type-only.
    type_only_imports: FxHashMap<(Name, Option<Name>), bool>,
    details: FxHashMap<DeclarationId, Box<Details>>,
    links: FileLinks,
}

pub(super) fn link_file(resolvers: &Resolvers, file: FileId) -> FileLinks {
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
        links: FileLinks::default(),
    };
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
                self.imply(Node::File(package), import.line, import.type_only);
                self.depend_on(Node::File(package));
            }
        }
    }

    /// What only a doc comment names is left to rules, and is no dependency.
    fn implied_imports(&mut self) {
        let mut uses = Vec::new();
        for &Mention { path, is_documented, line } in &self.summary.mentions {
            let target = match self.evaluator.start(path) {
                Value::Symbol(symbol) => Node::File(self.index.symbol(symbol).file),
                Value::Module(file) => Node::File(file),
                Value::External(path) => self.external_at(path),
                value if let Some(library) = self.library(value) => library,
                _ => continue,
            };
            // A word in a comment that no known package supplies may be no class at all.
            let is_word = matches!(target, Node::External(id)
                if is_documented && self.externals[id.0 as usize].package.is_none());
            uses.extend((!is_word).then_some((target, line, is_documented)));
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
                uses.push((target, *line, matches!(load, Load::Documented(_))));
            }
        }
        for (target, line, is_documented) in uses {
            self.imply(target, line, is_documented);
            if !is_documented {
                self.depend_on(target);
            }
        }
        let imports = self.links.edges.iter().filter(|import| !import.type_only);
        let imported: FxHashSet<Node> = imports.map(|import| import.target).collect();
        self.links.implied_imports.retain(|implied| !imported.contains(&implied.target));
    }

    fn imply(&mut self, target: Node, line: u32, type_only: bool) {
        if target != Node::File(self.file) {
            let edge = Edge::new(Node::File(self.file), target, EdgeType::Import, line);
            self.links.implied_imports.push(Edge { type_only, ..edge });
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

    fn refer(&mut self, source: Node, reference: &Reference) {
        let had_hit_limit = self.evaluator.hit_limit;
        let value = self.evaluator.start(reference.path);
        self.add_edge(source, value, reference);
        if self.evaluator.hit_limit && !had_hit_limit {
            let message = format!(
                "a name takes over {MAX_STEPS} look-ups, or {MAX_DEPTH} nested ones, to resolve; edges may be missing"
            );
            self.report(reference.line, message);
        }
    }

    fn add_edge(&mut self, source: Node, value: Value, reference: &Reference) {
        if let Value::Either(choices) | Value::Union(choices) = value {
            let choices = self.evaluator.values(choices);
            return choices.iter().for_each(|&choice| self.add_edge(source, choice, reference));
        }
        let is_call = reference.edge_type == EdgeType::Call;
        let is_plain_use = reference.edge_type == EdgeType::Reference;
        let named = self.summary.named(reference.path);
        let value = if is_plain_use { value } else { self.through_own_alias(value) };
        let (target, constructs) = match value {
            Value::Symbol(symbol) | Value::Bound { member: symbol, .. } => {
                (Node::Symbol(symbol), self.index.symbol(symbol).kind.is_type())
            }
            Value::External(path) if !is_plain_use => {
                let constructs = matches!(self.summary.path(named),
                    Path::Member(_, name) if self.resolver.names_class(self.summary.name(name)));
                (self.external_at(path), constructs)
            }
            _ if !is_plain_use
                && !is_call
                && let Some(it) = self.library(value) =>
            {
                (it, false)
            }
            Value::Unknown if is_call => match self.receiver(source, named) {
                Some(receiver) => (Node::Symbol(receiver), false),
                None => return,
            },
            _ => return,
        };
        let edge_type =
            if is_call && constructs { EdgeType::Instantiation } else { reference.edge_type };
        let inferred = matches!(target, Node::Symbol(it) if self.resolver.is_guess(self.file, it))
            || self.evaluator.guesses.contains(&reference.path);
        let edge = Edge::new(source, target, edge_type, reference.line);
        let type_only = !matches!(edge_type, EdgeType::Call | EdgeType::Instantiation)
            && self.is_imported_as_type(named);
        self.links.edges.push(Edge { inferred, type_only, ..edge });
    }

    /// Whether a path starts at something that the file imports for type checking alone.
    fn is_imported_as_type(&self, mut path: PathId) -> bool {
        let mut member = None;
        while let Path::Member(of, name) = self.summary.path(path) {
            (path, member) = (of, Some(name));
        }
        let Path::Module(specifier) = self.summary.path(path) else { return false };
        let imported = |member| self.type_only_imports.get(&(specifier, member));
        imported(member).or_else(|| imported(None)) == Some(&true)
    }

    /// What a variable of this file stands for, if that is a function, a type or an external.
    /// An alias in another file is a target itself: it is all that this file knows of.
    fn through_own_alias(&mut self, value: Value) -> Value {
        let (Value::Symbol(symbol) | Value::Bound { member: symbol, .. }) = value else {
            return value;
        };
        let symbol = self.index.symbol(symbol);
        if symbol.file != self.file || !symbol.kind.holds_value() {
            return value;
        }
        match self.evaluator.through(value, |_, held| held) {
            held @ (Value::Symbol(_) | Value::Bound { .. } | Value::External(_)) => held,
            _ => value,
        }
    }

    /// What a call to an undeclared method is still known to use: `User` in `User::where()`,
    /// `$user->save()` and `User.objects.all()`, whose methods come from a framework.
    fn receiver(&mut self, source: Node, mut callee: PathId) -> Option<SymbolId> {
        if !self.resolver.calls_receiver() {
            return None;
        }
        let mut is_direct = true;
        let receiver = loop {
            let Path::Member(of, _) = self.summary.path(callee) else { return None };
            match self.evaluator.start(of) {
                Value::Symbol(symbol) => break symbol,
                Value::Instance(class, _) if is_direct => break class,
                field @ Value::Bound { .. } if is_direct => {
                    if let Value::Instance(class, _) = self.evaluator.through(field, |_, held| held)
                    {
                        break class;
                    }
                }
                _ => {}
            }
            (callee, is_direct) = (of, false);
        };
        let is_own = match source {
            Node::Symbol(source) => self.index.symbol(source).parent == Some(receiver),
            _ => false,
        };
        let symbol = self.index.symbol(receiver);
        (!is_own && symbol.file != self.file && symbol.kind != SymbolKind::Function)
            .then_some(receiver)
    }

    fn library(&mut self, value: Value) -> Option<Node> {
        let Value::Native(name, _) = value else { return None };
        let external = self.resolver.library(self.file, &self.evaluator.native_name(name))?;
        Some(self.intern(external))
    }

    fn external_at(&mut self, path: PathId) -> Node {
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

    fn report(&mut self, line: u32, message: String) {
        let path = self.index.workspace.path(self.file).clone();
        self.links.diagnostics.push(Diagnostic::unknown(path, line, message));
    }

    fn finish(self) -> FileLinks {
        let Self { index, file, mut links, .. } = self;
        order_sites(&mut links.edges);
        links.dependencies.sort_unstable();
        links.dependencies.dedup();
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

/// Keeps each site of an edge once, and marks all but the first. Of an external, one is enough.
fn order_sites(edges: &mut Vec<Edge>) {
    let ends = |edge: &Edge| (edge.source, edge.target);
    let key = |edge: &Edge| (ends(edge), edge.edge_type, edge.type_only);
    // A reference sorts after the other edges of its site.
    edges.sort_unstable_by_key(|edge| (ends(edge), edge.line, edge.edge_type, edge.type_only));
    edges.dedup_by(|later, first| {
        (ends(later), later.line) == (ends(first), first.line)
            && (later.edge_type == EdgeType::Reference || key(later) == key(first))
    });
    for between in edges.chunk_by_mut(|one, other| ends(one) == ends(other)) {
        between.sort_by_key(key);
    }
    edges.dedup_by(|later, before| {
        later.is_repeat = key(later) == key(before);
        later.is_repeat && matches!(later.target, Node::External(_))
    });
    edges.shrink_to_fit();
}
