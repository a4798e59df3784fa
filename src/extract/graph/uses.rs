//! Turns one use of a name into its edges, or notes that it could not be resolved.

use rustc_hash::FxHashSet;

use super::{
    Edge, EdgeType, Node, SymbolId, Unresolved,
    evaluator::{MAX_DEPTH, MAX_STEPS},
    file_links::FileLinker,
    value::Value,
};
use crate::extract::lang::summary::{Path, PathId, Reference};

impl FileLinker<'_> {
    pub fn refer(&mut self, source: Node, reference: &Reference) {
        let had_hit_limit = self.evaluator.hit_limit;
        let value = self.evaluator.start(reference.path);
        let (reference, named) = (*reference, self.summary.named(reference.path));
        match value {
            Value::Unknown if self.evaluator.start(named) == Value::Unknown => {
                self.add_unresolved(source, Reference { path: named, ..reference });
            }
            _ => self.add_edges(source, value, reference),
        }
        for used in self.resolver.also_used(&mut self.evaluator, reference, value) {
            self.push(
                source,
                Node::Symbol(used),
                Reference { edge_type: EdgeType::Reference, ..reference },
            );
        }
        if self.evaluator.hit_limit && !had_hit_limit {
            let message = format!(
                "a name takes over {MAX_STEPS} look-ups, or {MAX_DEPTH} nested ones, to resolve; edges may be missing"
            );
            self.report(reference.line, message);
        }
    }

    fn add_edges(&mut self, source: Node, value: Value, reference: Reference) {
        let plain_use = Reference { edge_type: EdgeType::Reference, ..reference };
        match value {
            Value::Either(choices) | Value::Union(choices) => {
                let choices = self.evaluator.values(choices);
                choices.iter().for_each(|&choice| self.add_edges(source, choice, reference));
            }
            Value::Described(parts) => {
                self.add_edges(source, self.evaluator.part(parts, 0), reference);
                self.add_edges(source, self.evaluator.part(parts, 1), plain_use);
            }
            _ if reference.edge_type != EdgeType::Reference
                && value.symbol().is_some_and(|it| self.index.symbol(it).kind.holds_value()) =>
            {
                let held = self.own_alias(value);
                held.inspect(|&held| self.add_edge(source, held, reference));
                let is_target = match reference.edge_type {
                    EdgeType::Call => self.resolver.names_function(&mut self.evaluator, value),
                    _ => held.is_none(),
                };
                self.add_edge(source, value, if is_target { reference } else { plain_use });
            }
            _ => self.add_edge(source, value, reference),
        }
    }

    fn add_edge(&mut self, source: Node, value: Value, reference: Reference) {
        let (target, constructs) = match value {
            Value::Symbol(symbol) | Value::Bound { member: symbol, .. } => {
                (Node::Symbol(symbol), self.index.symbol(symbol).kind.is_type())
            }
            Value::External(path) if reference.edge_type != EdgeType::Reference => {
                let constructs = matches!(self.summary.path(self.summary.named(reference.path)),
                    Path::Member(_, name) if self.resolver.names_class(self.summary.name(name)));
                (self.external_at(path), constructs)
            }
            _ if !matches!(reference.edge_type, EdgeType::Call | EdgeType::Reference)
                && let Some(library) = self.library(value) =>
            {
                (library, false)
            }
            _ => return,
        };
        let edge_type = match reference.edge_type {
            EdgeType::Call if constructs => EdgeType::Instantiation,
            edge_type => edge_type,
        };
        self.push(source, target, Reference { edge_type, ..reference });
    }

    fn push(&mut self, source: Node, target: Node, reference: Reference) {
        let Reference { edge_type, path, line, .. } = reference;
        let inferred = matches!(target, Node::Symbol(it) if self.resolver.is_guess(self.file, it))
            || self.evaluator.guesses.contains(&path);
        let type_only = !matches!(edge_type, EdgeType::Call | EdgeType::Instantiation)
            && self.is_imported_as_type(self.summary.named(path));
        let edge = Edge::new(source, target, edge_type, line);
        self.links.edges.push(Edge { inferred, type_only, ..edge });
    }

    fn add_unresolved(&mut self, source: Node, reference: Reference) {
        if reference.edge_type == EdgeType::Call
            && let Some(class) = self.receiver(source, reference.path)
        {
            self.push(source, Node::Symbol(class), reference);
        }
        let name = match self.summary.path(reference.path) {
            _ if !self.notes_unresolved => return,
            Path::Global(name) => name,
            Path::Member(of, name) => {
                let owner = self.evaluator.start(of);
                // No declaration is a member of a list or a library's value, but one that is not
                // in a class may be in a class that derives from it.
                match self.evaluator.held(owner) {
                    Value::List(_) | Value::Tuple(_) | Value::Native(..) => return,
                    _ => name,
                }
            }
            _ => return,
        };
        let name = Unresolved::digest(self.summary.name(name));
        self.links.unresolved.push(Unresolved { file: self.file, line: reference.line, name });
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

    /// What a variable of this file stands for, if that is a declaration or an external.
    /// An alias in another file is a target itself: it is all that this file knows of.
    fn own_alias(&mut self, variable: Value) -> Option<Value> {
        variable.symbol().filter(|&it| self.index.symbol(it).file == self.file)?;
        let mut held = self.evaluator.through(variable, |_, held| held);
        if held.symbol().is_some_and(|it| self.index.symbol(it).file == self.file) {
            held =
                Some(self.evaluator.held(held)).filter(|it| it.symbol().is_some()).unwrap_or(held);
        }
        (held.symbol().is_some() || matches!(held, Value::External(_))).then_some(held)
    }

    /// What a call to an undeclared method is still known to use: `User` in `User::where()`,
    /// `$user->save()` and `User.objects.all()`, whose methods come from a framework.
    fn receiver(&mut self, source: Node, mut callee: PathId) -> Option<SymbolId> {
        let mut is_direct = true;
        let (receiver, member) = loop {
            let Path::Member(of, member) = self.summary.path(callee) else { return None };
            match self.evaluator.start(of) {
                Value::Symbol(symbol) => break (symbol, member),
                Value::Instance(class, _) if is_direct => break (class, member),
                Value::Union(choices)
                    if is_direct
                        && let Value::Instance(class, _) = self.evaluator.part(choices, 0) =>
                {
                    break (class, member);
                }
                field @ Value::Bound { .. } if is_direct => {
                    if let Value::Instance(class, _) = self.evaluator.through(field, |_, held| held)
                    {
                        break (class, member);
                    }
                }
                _ => {}
            }
            (callee, is_direct) = (of, false);
        };
        let is_own =
            source.symbol().is_some_and(|it| self.index.symbol(it).parent == Some(receiver));
        let (symbol, member) = (self.index.symbol(receiver), self.summary.name(member));
        let is_other_type = !is_own && symbol.file != self.file && symbol.kind.is_type();
        (is_other_type && self.resolver.calls_receiver(&mut self.evaluator, receiver, member))
            .then_some(receiver)
    }
}

/// Keeps each site of an edge once, and marks all but the first. Of an external, one is enough.
pub fn order_sites(edges: &mut Vec<Edge>) {
    let ends = |edge: &Edge| (edge.source, edge.target);
    let key = |edge: &Edge| (ends(edge), edge.edge_type, edge.type_only);
    edges.sort_by_key(|edge| (key(edge), edge.line));
    edges.dedup_by(|later, before| {
        key(later) == key(before)
            && (later.line == before.line || matches!(later.target, Node::External(_)))
    });
    let mut kept = Vec::with_capacity(edges.len());
    for between in edges.chunk_by(|one, other| ends(one) == ends(other)) {
        // References come last, and yield to another edge on their line.
        let first_plain = between.partition_point(|edge| edge.edge_type != EdgeType::Reference);
        let (others, plain) = between.split_at(first_plain);
        let taken: FxHashSet<_> = match plain {
            [] => FxHashSet::default(),
            _ => others.iter().map(|edge| edge.line).collect(),
        };
        for edge in others.iter().chain(plain.iter().filter(|edge| !taken.contains(&edge.line))) {
            let is_repeat = kept.last().is_some_and(|before| key(before) == key(edge));
            kept.push(Edge { is_repeat, ..*edge });
        }
    }
    *edges = kept;
}
