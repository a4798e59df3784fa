//! Follows a path across files: through exports, members, inheritance and declared types.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    SymbolId, SymbolKind,
    index::Index,
    resolver::{Resolver, Resolvers, Value},
};
use crate::extract::{
    lang::summary::{ObjectId, Path, PathId, Summary},
    workspace::FileId,
};

/// How many look-ups may wait on each other.
pub(super) const MAX_DEPTH: u32 = 512;
/// How many look-ups one reference may take.
pub(super) const MAX_STEPS: u32 = 50_000;

/// Evaluates the paths of one file. It remembers nothing from other files' turns, so what a
/// cycle or a limit cuts short does not depend on the order in which files are linked.
pub(super) struct Evaluator<'a> {
    pub index: &'a Index<'a>,
    resolvers: &'a Resolvers<'a>,
    resolver: &'a dyn Resolver,
    pub file: FileId,
    own_values: Vec<Option<Value>>,
    foreign_values: FxHashMap<(FileId, PathId), Value>,
    ancestors: FxHashMap<SymbolId, Rc<[SymbolId]>>,
    /// The look-ups under way that could come back to themselves, with the member sought.
    open_objects: Vec<(FileId, ObjectId, Box<str>)>,
    open_symbols: Vec<SymbolId>,
    depth: u32,
    steps: u32,
    pub hit_limit: bool,
    /// Every file whose summary or symbols were looked at, with repeats.
    pub consulted: Vec<FileId>,
}

impl<'a> Evaluator<'a> {
    pub fn new(resolvers: &'a Resolvers<'a>, file: FileId, summary: &Summary) -> Self {
        Self {
            index: resolvers.index,
            resolvers,
            resolver: resolvers.of(file),
            file,
            own_values: vec![None; summary.paths.len()],
            foreign_values: FxHashMap::default(),
            ancestors: FxHashMap::default(),
            open_objects: Vec::new(),
            open_symbols: Vec::new(),
            depth: 0,
            steps: 0,
            hit_limit: false,
            consulted: Vec::new(),
        }
    }

    /// Evaluates a path of the file being linked, with a fresh budget.
    pub fn start(&mut self, path: PathId) -> Value {
        self.steps = 0;
        self.evaluate(self.file, path)
    }

    pub fn evaluate(&mut self, file: FileId, path: PathId) -> Value {
        let known = if file == self.file {
            self.own_values[path.0 as usize]
        } else {
            self.foreign_values.get(&(file, path)).copied()
        };
        known.unwrap_or_else(|| {
            self.step(|this| {
                // A path that needs its own value finds it unknown.
                this.remember(file, path, Value::Unknown);
                let value = this.compute(file, path);
                this.remember(file, path, value);
                value
            })
        })
    }

    fn remember(&mut self, file: FileId, path: PathId, value: Value) {
        if file == self.file {
            self.own_values[path.0 as usize] = Some(value);
        } else {
            self.foreign_values.insert((file, path), value);
        }
    }

    fn step(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= MAX_DEPTH || self.steps >= MAX_STEPS {
            self.hit_limit = true;
            return Value::Unknown;
        }
        self.steps += 1;
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    fn consult(&mut self, file: FileId) {
        if file != self.file && self.consulted.last() != Some(&file) {
            self.consulted.push(file);
        }
    }

    /// Notes the file of a symbol that a resolver or a look-up of members has found.
    fn found(&mut self, value: Value) -> Value {
        if let Value::Symbol(symbol) | Value::Bound { member: symbol, .. } = value {
            self.consult(self.index.symbol(symbol).file);
        }
        value
    }

    fn compute(&mut self, file: FileId, id: PathId) -> Value {
        self.consult(file);
        let Some(summary) = self.index.summary(file) else { return Value::Unknown };
        let value = match summary.path(id) {
            Path::Declared(declaration) => Value::Symbol(self.index.symbol_id(file, declaration)),
            Path::Module(specifier) => self.resolvers.module(file, summary, specifier),
            Path::Global(name) => self.resolvers.of(file).global(self, file, summary.name(name)),
            Path::Ambient(_) => Value::Outside,
            Path::Object(ObjectId::EXPORTS) => Value::Module(file),
            Path::Object(object) => Value::Object(file, object),
            Path::Super(class) => Value::Super(self.index.symbol_id(file, class)),
            Path::Receiver => Value::Receiver,
            Path::Member(of, name) => match self.evaluate(file, of) {
                Value::External(_) if matches!(summary.path(of), Path::Module(_)) => Value::Outside,
                owner => self.member(owner, summary.name(name)),
            },
            Path::Call(callee) => match (self.evaluate(file, callee), summary.path(callee)) {
                (class @ Value::External(_), Path::Member(_, name))
                    if self.resolver.names_class(summary.name(name)) =>
                {
                    class
                }
                (callee, _) => self.result(callee),
            },
            Path::Instance(of) => {
                let class = self.evaluate(file, of);
                self.instance(class)
            }
            Path::List(element) => Value::List(file, element),
            Path::Element(of) => {
                let collection = self.evaluate(file, of);
                self.element(collection)
            }
            Path::Function(result) => Value::Function(file, result),
            Path::Either(first, second) => {
                match (self.evaluate(file, first), self.evaluate(file, second)) {
                    (Value::Unknown, value) | (value, Value::Unknown) => value,
                    (one, other) if one == other => one,
                    _ => Value::Either(file, first, second),
                }
            }
        };
        match value {
            // A file depends on the packages that it names, not on those that others name.
            Value::Outside if file == self.file => Value::External(id),
            Value::Outside => Value::Unknown,
            _ => self.found(value),
        }
    }

    pub fn member(&mut self, of: Value, name: &str) -> Value {
        let found = self.step(|this| match of {
            Value::External(_) => of,
            Value::Module(file) => this.exported(file, name),
            Value::Object(file, object) => this.bound(file, object, name),
            Value::Super(class) => this.inherited(class, name),
            Value::Symbol(symbol) | Value::Bound { member: symbol, .. }
                if !this.index.symbol(symbol).kind.is_type() =>
            {
                let declared = this.index.member(symbol, name);
                declared
                    .map_or(Value::Unknown, Value::Symbol)
                    .or_else(|| this.through(of, |this, value| this.member(value, name)))
            }
            Value::Symbol(class) | Value::Instance(class) | Value::Bound { member: class, .. } => {
                let declared = this.index.member(class, name);
                (declared.map_or(Value::Unknown, |member| Value::Bound { member, class }))
                    .or_else(|| this.inherited(class, name))
                    .or_else(|| this.through(of, |this, value| this.member(value, name)))
            }
            _ => this.through(of, |this, value| this.member(value, name)),
        });
        let member = match of {
            Value::Unknown => Value::Unknown,
            _ => found.or_else(|| { self.resolver }.missing_member(self, of, name)),
        };
        self.found(member)
    }

    /// What a file binds to a name at its top level, or takes from a spread.
    pub fn exported(&mut self, file: FileId, name: &str) -> Value {
        self.bound(file, ObjectId::EXPORTS, name)
    }

    fn bound(&mut self, file: FileId, object: ObjectId, name: &str) -> Value {
        self.consult(file);
        let Some(summary) = self.index.summary(file) else { return Value::Unknown };
        let is_known = |value: &Value| *value != Value::Unknown;
        let mut bindings = summary.bound(object, Some(name)).rev().peekable();
        if bindings.peek().is_some() {
            return bindings
                .map(|path| self.evaluate(file, path))
                .find(is_known)
                .unwrap_or_default();
        }
        let mut spreads = summary.bound(object, None).rev().peekable();
        let is_open = |open: &(_, _, Box<str>)| (open.0, open.1, &*open.2) == (file, object, name);
        if spreads.peek().is_none() || self.open_objects.iter().any(is_open) {
            return Value::Unknown;
        }
        self.open_objects.push((file, object, name.into()));
        let look_in = |path| match self.evaluate(file, path) {
            // Nothing says that the name is among those that a package supplies.
            Value::External(_) => Value::Unknown,
            spread => self.member(spread, name),
        };
        let found = spreads.map(look_in).find(is_known);
        self.open_objects.pop();
        found.unwrap_or_default()
    }

    fn inherited(&mut self, class: SymbolId, name: &str) -> Value {
        let member = self.ancestors(class).iter().find_map(|&base| self.index.member(base, name));
        member.map_or(Value::Unknown, |member| Value::Bound { member, class })
    }

    /// The ancestors that the workspace declares, each after all that derive from it.
    pub fn ancestors(&mut self, class: SymbolId) -> Rc<[SymbolId]> {
        if let Some(known) = self.ancestors.get(&class) {
            return known.clone();
        }
        self.ancestors.insert(class, Rc::default());
        let (file, summary, declaration) = self.index.origin(class);
        let mut all = Vec::new();
        self.step(|this| {
            for base in summary.bases_of(declaration) {
                let value = this.evaluate(file, base.path);
                if let Some(base) = this.class(value).filter(|&base| base != class) {
                    all.push(base);
                    all.extend_from_slice(&this.ancestors(base));
                }
            }
            Value::Unknown
        });
        let mut ancestors: Vec<_> = all.into_iter().rev().unique().collect();
        ancestors.reverse();
        let ancestors = Rc::<[_]>::from(ancestors);
        self.ancestors.insert(class, ancestors.clone());
        ancestors
    }

    /// The type that a value names, through any variables that stand for it.
    pub fn class(&mut self, value: Value) -> Option<SymbolId> {
        let instance = match self.instance(value) {
            Value::Either(file, first, _) => self.evaluate(file, first),
            instance => instance,
        };
        if let Value::Instance(class) = instance { Some(class) } else { None }
    }

    fn instance(&mut self, of: Value) -> Value {
        match of {
            Value::External(_) | Value::Instance(_) | Value::Receiver => of,
            Value::Symbol(class) | Value::Bound { member: class, .. }
                if self.index.symbol(class).kind.is_type() =>
            {
                Value::Instance(class)
            }
            _ => self.through(of, Self::instance),
        }
    }

    /// What calling a value gives.
    pub fn result(&mut self, callee: Value) -> Value {
        match callee {
            Value::Function(file, result) => self.evaluate(file, result),
            Value::Symbol(symbol) | Value::Bound { member: symbol, .. } => {
                match self.index.symbol(symbol).kind {
                    SymbolKind::Function | SymbolKind::Method => self.declared_value(callee),
                    kind if kind.is_type() => Value::Instance(symbol),
                    _ => self.through(callee, Self::result),
                }
            }
            _ => self.through(callee, Self::result),
        }
    }

    fn element(&mut self, collection: Value) -> Value {
        match collection {
            Value::List(file, element) => self.evaluate(file, element),
            _ => self.through(collection, Self::element),
        }
    }

    /// Applies `look_up` to what a variable holds, what an alias stands for, or each of two values.
    pub fn through(&mut self, value: Value, look_up: impl Fn(&mut Self, Value) -> Value) -> Value {
        let symbol = match value {
            Value::Either(file, first, second) => {
                let side = |this: &mut Self, path| {
                    let value = this.evaluate(file, path);
                    this.step(|this| look_up(this, value))
                };
                return side(self, first).or_else(|| side(self, second));
            }
            Value::Symbol(symbol)
            | Value::Bound { member: symbol, .. }
            | Value::Instance(symbol) => symbol,
            _ => return Value::Unknown,
        };
        let kind = self.index.symbol(symbol).kind;
        if !kind.holds_value() && !kind.is_type() {
            return Value::Unknown;
        }
        let held = self.declared_value(value);
        if held == Value::Unknown || self.open_symbols.contains(&symbol) {
            return Value::Unknown;
        }
        self.open_symbols.push(symbol);
        let found = self.step(|this| look_up(this, held));
        self.open_symbols.pop();
        found
    }

    fn declared_value(&mut self, of: Value) -> Value {
        let (symbol, class) = match of {
            Value::Bound { member, class } => (member, Some(class)),
            Value::Symbol(symbol) | Value::Instance(symbol) => {
                (symbol, self.index.symbol(symbol).parent)
            }
            _ => return Value::Unknown,
        };
        let Some(path) = self.index.declaration(symbol).value else { return Value::Unknown };
        match self.evaluate(self.index.symbol(symbol).file, path) {
            Value::Receiver => class.map_or(Value::Unknown, Value::Instance),
            value => value,
        }
    }
}
