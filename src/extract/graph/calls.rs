//! What calls give and take, with type parameters inferred from their arguments.

use super::{
    SymbolId, SymbolKind,
    evaluator::Evaluator,
    value::{Scope, Value, Values},
};
use crate::extract::{
    lang::summary::{PathId, Paths},
    workspace::FileId,
};

/// How far into a parameter's type a type parameter is looked for.
const MAX_PATTERN_DEPTH: u32 = 6;

/// The arguments of a call. Few calls need them, so each is evaluated on demand.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    pub file: FileId,
    pub paths: Paths,
    pub scope: Scope,
}

impl<'a> Evaluator<'a> {
    pub fn argument_paths(&self, arguments: Arguments) -> &'a [PathId] {
        self.index.summary(arguments.file).map_or(&[], |summary| summary.listed(arguments.paths))
    }

    pub fn argument(&mut self, arguments: Arguments, position: usize) -> Value {
        let Some(&path) = self.argument_paths(arguments).get(position) else {
            return Value::Unknown;
        };
        self.evaluate_in(arguments.file, path, arguments.scope)
    }

    /// What calling a value gives.
    pub fn result(&mut self, callee: Value) -> Value {
        match (callee, callee.symbol().map(|symbol| self.index.symbol(symbol).kind)) {
            (Value::Function(parts), _) => self.part(parts, 0),
            (_, Some(SymbolKind::Function | SymbolKind::Method)) => self.declared_value(callee),
            (_, Some(kind)) if kind.is_type() => self.instance(callee),
            _ => self.of_what_runs(callee, Self::result),
        }
    }

    /// A value of the type that a callee declares for the argument at a position.
    pub fn parameter(&mut self, callee: Value, position: usize) -> Value {
        if let Value::Function(parts) = callee {
            return self.part(parts, position + 1);
        }
        let signature = callee.symbol().and_then(|it| Some((it, self.index.signature(it)?)));
        let Some((symbol, signature)) = signature else {
            return self.of_what_runs(callee, |this, callee| this.parameter(callee, position));
        };
        let (file, summary, _) = self.index.origin(symbol);
        let parameters = summary.listed(signature.parameters);
        let declared =
            parameters.get(position).or(parameters.last().filter(|_| signature.is_variadic));
        declared.map_or(Value::Unknown, |&path| self.evaluate_in(file, path, callee.scope()))
    }

    fn of_what_runs(&mut self, callee: Value, ask: impl Fn(&mut Self, Value) -> Value) -> Value {
        self.through(callee, &ask).or_else(|| match callee {
            Value::Unknown => callee,
            _ => self.step(|this| {
                let function = { this.resolver }.callable(this, callee);
                let function = this.found(function);
                ask(this, function)
            }),
        })
    }

    /// A callee as chosen for some arguments.
    pub fn given(&mut self, callee: Value, arguments: Arguments) -> Value {
        let mut each = |join: fn(Values) -> Value, choices| {
            let choices = self.values(choices);
            let given: Vec<_> = choices.iter().map(|&it| self.given(it, arguments)).collect();
            self.choice(join, &given)
        };
        match callee {
            Value::Unknown => callee,
            Value::Either(choices) => each(Value::Either, choices),
            Value::Union(choices) => each(Value::Union, choices),
            Value::Described(choices) => each(Value::Described, choices),
            _ => {
                let chosen = { self.resolver }.apply(self, callee, arguments);
                let chosen = self.found(chosen);
                self.with_inferred(chosen, arguments)
            }
        }
    }

    pub fn with_type_arguments(&mut self, of: Value, member: SymbolId, values: &[Value]) -> Value {
        let class = match of {
            Value::Bound { class, .. } => class,
            _ => self.index.symbol(member).parent.unwrap_or(member),
        };
        let values = self.keep(values);
        Value::Bound { member, class, scope: self.bind(of.scope(), member, values) }
    }

    /// Matches each parameter's type against its argument, to learn the type arguments.
    fn with_inferred(&mut self, callee: Value, arguments: Arguments) -> Value {
        let Some(symbol) = callee.symbol() else { return callee };
        let count = self.index.signature(symbol).map_or(0, |it| it.type_parameters);
        if count == 0 || self.type_arguments(callee.scope(), symbol).is_some() {
            return callee;
        }
        let variables: Vec<_> = (0..count).map(Value::Variable).collect();
        let open = self.with_type_arguments(callee, symbol, &variables);
        let mut inferred = vec![Value::Unknown; variables.len()];
        for position in 0..self.argument_paths(arguments).len() {
            let pattern = self.parameter(open, position);
            if pattern != Value::Unknown && inferred.contains(&Value::Unknown) {
                let argument = self.argument(arguments, position);
                self.infer(pattern, argument, &mut inferred, 0);
            }
        }
        self.with_type_arguments(callee, symbol, &inferred)
    }

    fn infer(&mut self, pattern: Value, actual: Value, inferred: &mut [Value], depth: u32) {
        if actual == Value::Unknown || depth > MAX_PATTERN_DEPTH {
            return;
        }
        for (pattern, actual) in self.matching_parts(pattern, actual) {
            self.step(|this| {
                this.infer(pattern, actual, inferred, depth + 1);
                Value::Unknown
            });
        }
        if let Value::Variable(position) = pattern
            && let Some(slot @ Value::Unknown) = inferred.get_mut(position as usize)
        {
            *slot = self.held(actual);
        }
    }

    /// The parts of a type that may hold type parameters, each with that part of a value.
    fn matching_parts(&mut self, pattern: Value, actual: Value) -> Vec<(Value, Value)> {
        let zip = |this: &Self, patterns, parts| -> Vec<_> {
            let (patterns, parts) = (this.values(patterns), this.values(parts));
            patterns.iter().copied().zip(parts.iter().copied()).collect()
        };
        match pattern {
            Value::Either(choices) | Value::Union(choices) => {
                // In `T | Box<T>`, the bare parameter would match a box too.
                let mut pairs: Vec<_> =
                    self.values(choices).iter().map(|&it| (it, actual)).collect();
                pairs.sort_by_key(|(pattern, _)| matches!(pattern, Value::Variable(_)));
                pairs
            }
            Value::List(element) => {
                let found = self.element(actual).or_else(|| self.each(actual, 0));
                vec![(self.part(element, 0), found)]
            }
            Value::Tuple(items) => (self.values(items).iter().enumerate())
                .map(|(position, &item)| (item, self.item(actual, position)))
                .collect(),
            Value::Function(parts) => (self.values(parts).iter().enumerate())
                .map(|(position, &part)| match position.checked_sub(1) {
                    Some(position) => (part, self.parameter(actual, position)),
                    None => (part, self.result(actual)),
                })
                .collect(),
            Value::Native(_, patterns) => match self.held(actual) {
                Value::Native(_, parts) | Value::List(parts) => zip(self, patterns, parts),
                _ => Vec::new(),
            },
            Value::Instance(class, scope) if let Some(own) = self.type_arguments(scope, class) => {
                if let Some(parts) = self.type_arguments_as(actual, class) {
                    return zip(self, own, parts);
                }
                match self.declared_value(pattern) {
                    Value::Unknown => vec![(self.result(pattern), self.result(actual))],
                    aliased => vec![(aliased, actual)],
                }
            }
            _ => Vec::new(),
        }
    }

    /// The type arguments that a value has as an instance of `class`.
    fn type_arguments_as(&mut self, value: Value, class: SymbolId) -> Option<Values> {
        let Value::Instance(own, scope) = self.held(value) else { return None };
        let scope = self.scope_of_ancestor(own, scope, class);
        self.type_arguments(scope, class)
    }

    /// What a variable or a field holds. Any other value is itself.
    pub fn held(&mut self, value: Value) -> Value {
        match value.symbol() {
            Some(it) if self.index.symbol(it).kind.holds_value() => self.through(value, Self::held),
            _ => value,
        }
    }
}
