//! Follows a path across files: through exports, members, inheritance and declared types.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    SymbolId,
    calls::Arguments,
    index::Index,
    java,
    resolver::{Resolver, Resolvers},
    value::{Compounds, Scope, Value, Values},
};
use crate::extract::{
    lang::summary::{ObjectId, Path, PathId, Paths, Summary},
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
    pub resolvers: &'a Resolvers<'a>,
    pub resolver: &'a dyn Resolver,
    pub file: FileId,
    own_values: Vec<Option<Value>>,
    foreign_values: FxHashMap<(FileId, PathId, Scope), Value>,
    pub compounds: Compounds,
    pub ancestors: FxHashMap<SymbolId, Rc<[SymbolId]>>,
    /// The look-ups under way that could come back to themselves, with the member sought.
    pub open_objects: Vec<(FileId, ObjectId, Box<str>)>,
    open_symbols: Vec<SymbolId>,
    /// The declarations whose values are being worked out with type arguments.
    open_generics: Vec<SymbolId>,
    /// The paths whose value is one of several that could not be told apart.
    pub guesses: FxHashSet<PathId>,
    pub java: java::Known,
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
            compounds: Compounds::default(),
            ancestors: FxHashMap::default(),
            open_objects: Vec::new(),
            open_symbols: Vec::new(),
            open_generics: Vec::new(),
            guesses: FxHashSet::default(),
            java: java::Known::default(),
            depth: 0,
            steps: 0,
            hit_limit: false,
            consulted: Vec::new(),
        }
    }

    /// Evaluates a path of the file being linked, with a fresh budget.
    pub fn start(&mut self, path: PathId) -> Value {
        self.renew_budget();
        self.evaluate(self.file, path)
    }

    pub fn renew_budget(&mut self) {
        self.steps = 0;
    }

    pub fn evaluate(&mut self, file: FileId, path: PathId) -> Value {
        self.evaluate_in(file, path, Scope::NONE)
    }

    pub fn evaluate_in(&mut self, file: FileId, path: PathId, scope: Scope) -> Value {
        let known = if file == self.file && scope == Scope::NONE {
            self.own_values[path.0 as usize]
        } else {
            self.foreign_values.get(&(file, path, scope)).copied()
        };
        known.unwrap_or_else(|| {
            self.step(|this| {
                // A path that needs its own value finds it unknown.
                this.remember(file, path, scope, Value::Unknown);
                let value = this.compute(file, path, scope);
                this.remember(file, path, scope, value);
                value
            })
        })
    }

    fn remember(&mut self, file: FileId, path: PathId, scope: Scope, value: Value) {
        if file == self.file && scope == Scope::NONE {
            self.own_values[path.0 as usize] = Some(value);
        } else {
            self.foreign_values.insert((file, path, scope), value);
        }
    }

    pub fn step(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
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

    pub fn consult(&mut self, file: FileId) {
        if file != self.file && self.consulted.last() != Some(&file) {
            self.consulted.push(file);
        }
    }

    /// Notes the file of a symbol that a resolver or a look-up of members has found.
    pub fn found(&mut self, value: Value) -> Value {
        if let Some(symbol) = value.symbol() {
            self.consult(self.index.symbol(symbol).file);
        }
        value
    }

    fn compute(&mut self, file: FileId, id: PathId, scope: Scope) -> Value {
        self.consult(file);
        let Some(summary) = self.index.summary(file) else { return Value::Unknown };
        if let Some(value) = { self.resolver }.evaluate(self, file, id, scope) {
            return self.found(value);
        }
        let inner = |this: &mut Self, path| this.evaluate_in(file, path, scope);
        let all = |this: &mut Self, paths: Paths| -> Vec<Value> {
            summary.listed(paths).iter().map(|&path| inner(this, path)).collect()
        };
        let then = |this: &mut Self, path, next: &dyn Fn(&mut Self, Value) -> Value| {
            let value = inner(this, path);
            next(this, value)
        };
        let choice = |this: &mut Self, join: fn(Values) -> Value, paths: [PathId; 2]| {
            let values = paths.map(|path| inner(this, path));
            this.choice(join, &values)
        };
        let value = match summary.path(id) {
            Path::Unknown | Path::Java(_) => Value::Unknown,
            Path::Declared(it) => self.declared(self.index.symbol_id(file, it), scope),
            Path::Module(specifier) => self.resolvers.module(file, summary, specifier),
            Path::Global(name) => self.resolvers.of(file).global(self, file, summary.name(name)),
            Path::Ambient(_) => Value::Outside,
            Path::Object(ObjectId::EXPORTS) => Value::Module(file),
            Path::Object(object) => Value::Object(file, object, scope),
            Path::Super(class) => Value::Super(self.index.symbol_id(file, class)),
            Path::Receiver => Value::Receiver,
            Path::Member(of, name) => match inner(self, of) {
                Value::External(_) if matches!(summary.path(of), Path::Module(_)) => Value::Outside,
                owner => self.member(owner, summary.name(name)),
            },
            Path::Given(callee, paths) => {
                let callee = inner(self, callee);
                self.given(callee, Arguments { file, paths, scope })
            }
            Path::Call(callee) => {
                match (inner(self, callee), summary.path(summary.named(callee))) {
                    (class @ Value::External(_), Path::Member(_, name))
                        if self.resolver.names_class(summary.name(name)) =>
                    {
                        class
                    }
                    (callee, _) => self.result(callee),
                }
            }
            Path::Parameter(of, at) => then(self, of, &|this, of| this.parameter(of, at as usize)),
            Path::Instance(of) => then(self, of, &Self::instance),
            Path::Generic(of, type_arguments) => then(self, of, &|this, of| {
                let Some(owner) = of.symbol() else { return of };
                let type_arguments = all(this, type_arguments);
                this.with_type_arguments(of, owner, &type_arguments)
            }),
            Path::TypeParameter(..) if scope == Scope::NONE => Value::Unknown,
            Path::TypeParameter(owner, position) => (self.evaluate(file, owner).symbol())
                .and_then(|owner| self.type_arguments(scope, owner))
                .map_or(Value::Unknown, |values| self.part(values, position as usize)),
            Path::List(element) => then(self, element, &Self::list),
            Path::Element(of) => then(self, of, &Self::element),
            Path::Each(of, at) => then(self, of, &|this, of| this.each(of, at as usize)),
            Path::Tuple(items) => {
                let items = all(self, items);
                self.tuple(&items)
            }
            Path::Item(of, at) => then(self, of, &|this, of| this.item(of, at as usize)),
            Path::Function(parts) => {
                let parts = all(self, parts);
                Value::Function(self.keep(&parts))
            }
            Path::Native(name, parts) => {
                let parts = all(self, parts);
                self.native(summary.name(name), &parts)
            }
            Path::Either(first, second) => choice(self, Value::Either, [first, second]),
            Path::Union(first, second) => choice(self, Value::Union, [first, second]),
            Path::Described(declared, literal) => {
                choice(self, Value::Described, [declared, literal])
            }
            Path::Is(value, to) | Path::IsNot(value, to) => {
                let (value, to) = (inner(self, value), inner(self, to));
                self.narrowed(value, to, matches!(summary.path(id), Path::Is(..)))
            }
            Path::Tagged(value, name, tag) => {
                let (value, tag) = (inner(self, value), inner(self, tag));
                self.tagged(value, summary.name(name), tag)
            }
        };
        match value {
            // A file depends on the packages that it names, not on those that others name.
            Value::Outside if file == self.file => Value::External(id),
            Value::Outside => Value::Unknown,
            _ => self.found(value),
        }
    }

    /// A declaration keeps the type arguments of those around it, and its own.
    fn declared(&self, member: SymbolId, scope: Scope) -> Value {
        let is_bound = |owner: &SymbolId| self.type_arguments(scope, *owner).is_some();
        if scope == Scope::NONE {
            return Value::Symbol(member);
        }
        let class = self.index.symbol(member).parent.or(Some(member).filter(is_bound));
        class.map_or(Value::Symbol(member), |class| Value::Bound { member, class, scope })
    }

    /// The type that a value names, through any variables that stand for it.
    pub fn class(&mut self, value: Value) -> Option<SymbolId> {
        let instance = match self.instance(value) {
            Value::Either(choices) | Value::Union(choices) => self.part(choices, 0),
            instance => instance,
        };
        if let Value::Instance(class, _) = instance { Some(class) } else { None }
    }

    pub fn instance(&mut self, of: Value) -> Value {
        match of {
            Value::Symbol(class) | Value::Bound { member: class, .. }
                if self.index.symbol(class).kind.is_type() =>
            {
                Value::Instance(class, of.scope())
            }
            Value::External(_)
            | Value::Instance(..)
            | Value::Receiver
            | Value::List(_)
            | Value::Tuple(_)
            | Value::Function(_)
            | Value::Native(..)
            | Value::Variable(_) => of,
            _ if self.is_tag(of) => of,
            _ => self.through(of, Self::instance),
        }
    }

    /// What indexing a value gives.
    pub fn element(&mut self, of: Value) -> Value {
        match of {
            Value::Unknown => of,
            Value::List(element) => self.part(element, 0),
            Value::Tuple(items) => self.choice(Value::Union, &self.values(items)),
            _ => (self.through(of, Self::element))
                .or_else(|| self.step(|this| { this.resolver }.missing_element(this, of))),
        }
    }

    /// What a loop over a value binds at a position.
    pub fn each(&mut self, of: Value, position: usize) -> Value {
        if of == Value::Unknown {
            return of;
        }
        (self.step(|this| { this.resolver }.each(this, of, position)))
            .or_else(|| self.through(of, |this, value| this.each(value, position)))
    }

    pub fn item(&mut self, of: Value, position: usize) -> Value {
        match of {
            Value::Tuple(items) => self.part(items, position),
            Value::Unknown | Value::List(_) => self.element(of),
            _ => (self.through(of, |this, value| this.item(value, position)))
                .or_else(|| self.step(|this| { this.resolver }.missing_element(this, of))),
        }
    }

    /// Applies `look_up` to what a variable holds, what an alias stands for, or each alternative.
    pub fn through(&mut self, value: Value, look_up: impl Fn(&mut Self, Value) -> Value) -> Value {
        let symbol = match value {
            Value::Either(choices) | Value::Union(choices) | Value::Described(choices) => {
                let choices = self.values(choices);
                let mut found = choices.iter().map(|&it| self.step(|this| look_up(this, it)));
                if matches!(value, Value::Either(_)) {
                    return found.find(|&found| found != Value::Unknown).unwrap_or_default();
                }
                let found: Vec<_> = found.collect();
                let is_union = matches!(value, Value::Union(_));
                return self.choice(if is_union { Value::Union } else { Value::Described }, &found);
            }
            Value::Symbol(symbol)
            | Value::Bound { member: symbol, .. }
            | Value::Instance(symbol, _) => symbol,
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

    /// What a function gives, a variable holds or a type stands for.
    pub fn declared_value(&mut self, of: Value) -> Value {
        let (symbol, class) = match of {
            Value::Bound { member, class, .. } => (member, Some(class)),
            Value::Symbol(symbol) | Value::Instance(symbol, _) => {
                (symbol, self.index.symbol(symbol).parent)
            }
            _ => return Value::Unknown,
        };
        let Some(path) = self.index.declaration(symbol).value else { return Value::Unknown };
        let (file, scope) = (self.index.symbol(symbol).file, of.scope());
        // One that is defined by itself could otherwise meet new type arguments without end.
        let value = if scope == Scope::NONE || self.open_generics.contains(&symbol) {
            self.evaluate(file, path)
        } else {
            self.open_generics.push(symbol);
            let value = self.evaluate_in(file, path, scope);
            self.open_generics.pop();
            value
        };
        match value {
            Value::Receiver => class.map_or(Value::Unknown, |class| Value::Instance(class, scope)),
            value => value,
        }
    }
}
