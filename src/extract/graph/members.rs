//! Finds the members of modules, objects and classes, in the order that the language gives.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Inheritance, SymbolId, SymbolKind,
    evaluator::Evaluator,
    value::{Scope, Value},
};
use crate::extract::{
    lang::summary::{ObjectId, PathId},
    workspace::FileId,
};

impl Evaluator<'_> {
    pub fn member(&mut self, of: Value, name: &str) -> Value {
        if of == Value::Unknown {
            return of;
        }
        let held = |this: &mut Self| this.through(of, |this, value| this.member(value, name));
        let found = self.step(|this| {
            let found = match of {
                Value::External(_) => of,
                Value::Module(file) => this.exported(file, name),
                Value::Object(file, object, scope) => this.bound(file, object, scope, name),
                Value::Super(class) => this.inherited(of, class, name),
                Value::Symbol(symbol) | Value::Bound { member: symbol, .. }
                    if !this.index.symbol(symbol).kind.is_type() =>
                {
                    let declared =
                        this.index.member(symbol, name).filter(|_| !this.is_described(of));
                    declared.map_or(Value::Unknown, Value::Symbol).or_else(|| held(this))
                }
                Value::Symbol(class)
                | Value::Instance(class, _)
                | Value::Bound { member: class, .. } => {
                    let (declared, scope) =
                        (this.index.member_on_side(class, name, of.symbol().is_some()), of.scope());
                    (declared.map_or(Value::Unknown, |member| Value::Bound {
                        member,
                        class,
                        scope,
                    }))
                    .or_else(|| this.inherited(of, class, name))
                    .or_else(|| held(this))
                }
                _ => held(this),
            };
            found.or_else(|| { this.resolver }.missing_member(this, of, name))
        });
        self.found(found)
    }

    /// Whether a variable has a known type that speaks for the members of its literal.
    fn is_described(&mut self, variable: Value) -> bool {
        matches!(self.declared_value(variable), Value::Described(_))
    }

    /// What a file binds to a name at its top level, or takes from a spread.
    pub fn exported(&mut self, file: FileId, name: &str) -> Value {
        self.bound(file, ObjectId::EXPORTS, Scope::NONE, name)
    }

    fn bound(&mut self, file: FileId, object: ObjectId, scope: Scope, name: &str) -> Value {
        self.consult(file);
        let Some(summary) = self.index.summary(file) else { return Value::Unknown };
        let is_known = |value: &Value| *value != Value::Unknown;
        let mut bindings = summary.bound(object, Some(name)).rev().peekable();
        if bindings.peek().is_some() {
            return bindings
                .map(|path| self.evaluate_in(file, path, scope))
                .find(is_known)
                .unwrap_or_default();
        }
        let spreads = summary.bound(object, None).rev();
        let is_open = |open: &(_, _, Box<str>)| (open.0, open.1, &*open.2) == (file, object, name);
        if spreads.len() == 0 || self.open_objects.iter().any(is_open) {
            return Value::Unknown;
        }
        self.open_objects.push((file, object, name.into()));
        let found = if object == ObjectId::EXPORTS && spreads.len() > 1 {
            self.resolvers.stars(file, summary).find(self, name)
        } else {
            let mut members = spreads.map(|spread| self.spread_member(file, spread, scope, name));
            members.find(is_known).unwrap_or_default()
        };
        self.open_objects.pop();
        found
    }

    pub fn spread_member(
        &mut self,
        file: FileId,
        spread: PathId,
        scope: Scope,
        name: &str,
    ) -> Value {
        match self.evaluate_in(file, spread, scope) {
            // Nothing says that the name is among those that a package supplies.
            Value::External(_) => Value::Unknown,
            spread => self.member(spread, name),
        }
    }

    fn inherited(&mut self, of: Value, class: SymbolId, name: &str) -> Value {
        let (scope, is_static) = (of.scope(), of.symbol().is_some());
        let ancestors = self.ancestors(class);
        let found = ancestors
            .iter()
            .find_map(|&base| Some((base, self.index.member_on_side(base, name, is_static)?)));
        if let Some((ancestor, member)) = found {
            let scope = self.scope_of_ancestor(class, scope, ancestor);
            return Value::Bound { member, class, scope };
        }
        let index = self.index;
        let aliases = ancestors.iter().filter(|&&it| index.symbol(it).kind == SymbolKind::Type);
        aliases.fold(Value::Unknown, |found, &alias| {
            found.or_else(|| {
                let aliased = Value::Instance(alias, self.scope_of_ancestor(class, scope, alias));
                self.through(aliased, |this, value| this.member(value, name))
            })
        })
    }

    /// Adds to the scope of a class the type arguments that it passes on to an ancestor.
    pub fn scope_of_ancestor(
        &mut self,
        class: SymbolId,
        scope: Scope,
        ancestor: SymbolId,
    ) -> Scope {
        if self.index.signature(ancestor).is_none_or(|it| it.type_parameters == 0) {
            return scope;
        }
        let (mut class, mut scope) = (class, scope);
        // Bases that form a cycle never lead there.
        for _ in 0..self.ancestors(class).len() {
            if class == ancestor {
                break;
            }
            let (file, summary, declaration) = self.index.origin(class);
            let next = summary.bases_of(declaration).find_map(|base| {
                let value = self.evaluate_in(file, base.path, scope);
                let base = self.class(value)?;
                let leads_there = base == ancestor || self.ancestors(base).contains(&ancestor);
                leads_there.then(|| (base, self.instance(value).scope()))
            });
            let Some((base, passed)) = next else { break };
            if let Some(type_arguments) = self.type_arguments(passed, base) {
                scope = self.bind(scope, base, type_arguments);
            }
            class = base;
        }
        scope
    }

    /// The direct bases that the workspace declares, as written.
    pub fn bases(&mut self, class: SymbolId) -> Vec<(Inheritance, SymbolId)> {
        let (file, summary, declaration) = self.index.origin(class);
        let resolved = summary.bases_of(declaration).filter_map(|base| {
            let value = self.evaluate(file, base.path);
            Some((base.relation, self.class(value).filter(|&base| base != class)?))
        });
        resolved.collect()
    }

    /// The ancestors that the workspace declares, in the order in which members are looked for.
    pub fn ancestors(&mut self, class: SymbolId) -> Rc<[SymbolId]> {
        if let Some(known) = self.ancestors.get(&class) {
            return known.clone();
        }
        self.ancestors.insert(class, Rc::default());
        let mut ancestors = Rc::default();
        self.step(|this| {
            let own_order = { this.resolver }.member_order(this, class);
            ancestors = own_order.unwrap_or_else(|| this.derived_first(class)).into();
            Value::Unknown
        });
        self.ancestors.insert(class, Rc::clone(&ancestors));
        ancestors
    }

    fn derived_first(&mut self, class: SymbolId) -> Vec<SymbolId> {
        let mut all = Vec::new();
        for (_, base) in self.bases(class) {
            all.push(base);
            all.extend_from_slice(&self.ancestors(base));
        }
        let mut ancestors = all.into_iter().rev().unique().collect_vec();
        ancestors.reverse();
        ancestors
    }
}
