//! Java's types as values: an instance, a list for an array, or a native for all that is not in the tree.

use std::rc::Rc;

use itertools::Itertools;

use super::{Typing, jdk};
use crate::extract::{
    graph::{
        SymbolId, SymbolKind,
        evaluator::MAX_DEPTH,
        value::{Scope, Value},
    },
    lang::summary::{
        Path, PathId,
        java::{ANY_TYPE, Modifiers, OBJECT, SUPERTYPE_OF},
    },
    workspace::FileId,
};

/// The type arguments of a JDK method.
pub(super) type MethodArguments<'m> = Option<(&'static jdk::Signature, &'m [Value])>;

impl Typing<'_, '_, '_> {
    /// The type of an expression in the file being linked.
    pub(super) fn type_at(&mut self, path: PathId) -> Value {
        let value = self.evaluator.evaluate(self.evaluator.file, path);
        self.type_of(value)
    }

    pub(super) fn types_at(&mut self, paths: &[PathId]) -> Vec<Value> {
        paths.iter().map(|&path| self.type_at(path)).collect()
    }

    /// The type of a field, or the type that a class's name stands for.
    pub(super) fn type_of(&mut self, value: Value) -> Value {
        match value.symbol().map(|it| self.evaluator.index.symbol(it).kind) {
            Some(kind) if kind.is_type() => self.evaluator.instance(value),
            Some(kind) if kind.holds_value() => self.evaluator.declared_value(value),
            Some(_) => Value::Unknown,
            None if matches!(value, Value::Function(_)) => Value::Unknown,
            None => value,
        }
    }

    pub(super) fn modifiers(&self, symbol: SymbolId) -> Modifiers {
        let (_, summary, declaration) = self.evaluator.index.origin(symbol);
        summary.java.as_ref().map(|unit| unit.modifiers[declaration.0 as usize]).unwrap_or_default()
    }

    pub(super) fn type_parameter(
        &mut self,
        file: FileId,
        owner: PathId,
        position: u32,
        scope: Scope,
    ) -> Value {
        let Some(owner) = self.evaluator.evaluate(file, owner).symbol() else {
            return Value::Unknown;
        };
        let Some(arguments) = self.evaluator.type_arguments(scope, owner) else {
            return Value::TypeParameter(owner, position);
        };
        let argument = self.evaluator.part(arguments, position as usize);
        self.argument_or_bound(argument, |this| this.bound(owner, position, scope))
    }

    /// A wildcard stands for its own bound or the parameter's, as does what was not inferred.
    fn argument_or_bound(
        &mut self,
        argument: Value,
        bound: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match argument {
            Value::Unknown => {
                Some(bound(self)).filter(|&it| !self.is_native(it, OBJECT)).unwrap_or_default()
            }
            _ if self.is_native(argument, ANY_TYPE) => bound(self),
            _ => self.lower_bound(argument).unwrap_or(argument),
        }
    }

    /// The `T` of `? super T`.
    pub(super) fn lower_bound(&self, argument: Value) -> Option<Value> {
        let Value::Native(_, parts) = argument else { return None };
        self.is_native(argument, SUPERTYPE_OF).then(|| self.evaluator.part(parts, 0))
    }

    pub(super) fn bound(&mut self, owner: SymbolId, position: u32, scope: Scope) -> Value {
        let (file, summary, declaration) = self.evaluator.index.origin(owner);
        let bounds = summary.java.as_ref().map_or(&[][..], |unit| &unit.bounds);
        let Ok(found) = bounds.binary_search_by_key(&declaration, |it| it.0) else {
            return Value::Unknown;
        };
        let Some(&bound) = summary.listed(bounds[found].1).get(position as usize) else {
            return Value::Unknown;
        };
        // `T extends Comparable<T>` would otherwise ask for `T` again.
        let scope = if matches!(summary.path(bound), Path::TypeParameter(..)) {
            scope
        } else {
            Scope::NONE
        };
        self.evaluator.evaluate_in(file, bound, scope)
    }

    /// The classes and interfaces that a value has, each before its own supertypes. Classes come
    /// before interfaces, and `Object` last.
    pub(super) fn supertypes(&mut self, of: Value) -> Rc<[Value]> {
        if let Some(known) = self.evaluator.java.supertypes.get(&of) {
            return known.clone();
        }
        let owner = match of {
            Value::Instance(class, _) => Some(class),
            _ => None,
        };
        let open = &mut self.evaluator.java.open_classes;
        if of == Value::Unknown || owner.is_some_and(|it| open.contains(&it)) {
            return Rc::default();
        } else if open.len() >= MAX_DEPTH as usize {
            self.evaluator.hit_limit = true;
            return Rc::default();
        }
        open.extend(owner);
        // Type parameters may be bounded by each other.
        self.evaluator.java.supertypes.insert(of, Rc::default());
        let mut all = Vec::new();
        for direct in self.direct_supertypes(of) {
            all.extend_from_slice(&self.supertypes(direct));
        }
        let is_class = matches!(of, Value::Instance(..) | Value::Native(..));
        let object = self.evaluator.native(OBJECT, &[]);
        let last_of_each =
            all.into_iter().rev().filter(|&it| it != object).unique_by(|&it| class_key(it));
        let mut all = last_of_each.collect_vec();
        all.reverse();
        all.sort_by_cached_key(|&it| self.is_interface(it));
        let own = Some(of).filter(|&it| is_class && it != object);
        let all: Rc<[Value]> = own.into_iter().chain(all).chain([object]).collect();
        if owner.is_some() {
            self.evaluator.java.open_classes.pop();
        }
        self.evaluator.java.supertypes.insert(of, all.clone());
        all
    }

    fn direct_supertypes(&mut self, of: Value) -> Vec<Value> {
        match of {
            Value::Instance(class, scope) => {
                let (file, summary, declaration) = self.evaluator.index.origin(class);
                self.evaluator.consult(file);
                let is_enum = self.evaluator.index.symbol(class).kind == SymbolKind::Enum;
                let mut all =
                    Vec::from_iter(is_enum.then(|| self.evaluator.native("java.lang.Enum", &[of])));
                for base in summary.bases_of(declaration) {
                    let base = self.evaluator.evaluate_in(file, base.path, scope);
                    all.push(self.type_of(base));
                }
                all
            }
            Value::TypeParameter(owner, position) => vec![self.bound(owner, position, Scope::NONE)],
            Value::Either(parts) => self.evaluator.values(parts).to_vec(),
            Value::List(_) => ["java.lang.Cloneable", "java.io.Serializable"]
                .map(|it| self.evaluator.native(it, &[]))
                .into(),
            // A library's exception is as good as known by its name.
            _ if self.is_opaque(of)
                && self.native_name(of).is_some_and(|it| it.ends_with("Exception")) =>
            {
                vec![self.evaluator.native("java.lang.Exception", &[])]
            }
            _ => {
                let written =
                    self.jdk_class(of).map_or(&[][..], |it| &it.members().header.parameters);
                written.iter().map(|it| self.jdk_value(it, of, None)).collect()
            }
        }
    }

    /// A value as one of `class`, with the type arguments that it has there.
    pub(super) fn as_class(&mut self, value: Value, class: Value) -> Option<Value> {
        let key = class_key(class)?;
        if class_key(value) == Some(key) {
            return Some(value);
        }
        self.supertypes(value).iter().copied().find(|&it| class_key(it) == Some(key))
    }

    /// What `super` is in a class. `T.super` of an interface is that interface.
    pub(super) fn superclass(&mut self, of: Value) -> Value {
        if self.is_interface(of) {
            return of;
        }
        let supertypes = self.supertypes(of);
        // Whether a library's type is an interface is not known, but a superclass is written first.
        supertypes.iter().skip(1).copied().find(|&it| !self.is_interface(it)).unwrap_or_default()
    }

    pub(super) fn is_interface(&self, value: Value) -> bool {
        match value {
            Value::Instance(class, _) => {
                self.evaluator.index.symbol(class).kind == SymbolKind::Interface
            }
            _ => self.jdk_class(value).is_some_and(|class| class.is_interface),
        }
    }

    /// Whether it is the class of a library that is not known here.
    pub(super) fn is_opaque(&self, value: Value) -> bool {
        self.native_name(value)
            .is_some_and(|name| jdk::class(&name).is_none() && name.contains(char::is_uppercase))
    }

    pub(super) fn has_opaque_supertype(&mut self, value: Value) -> bool {
        self.supertypes(value).iter().any(|&it| self.is_opaque(it))
    }

    pub(super) fn type_arguments(&self, value: Value) -> Rc<[Value]> {
        let arguments = match value {
            Value::Instance(class, scope) => self.evaluator.type_arguments(scope, class),
            Value::Native(_, parts) => Some(parts),
            _ => None,
        };
        arguments.map(|it| self.evaluator.values(it)).unwrap_or_default()
    }

    /// What a `for` over a value gives.
    pub(super) fn iterated(&mut self, of: Value) -> Value {
        let (of, iterable) = (self.type_of(of), self.evaluator.native("java.lang.Iterable", &[]));
        let element = jdk::Type::Named("T", Vec::new());
        self.as_class(of, iterable).map_or(Value::Unknown, |it| self.jdk_value(&element, it, None))
    }

    pub(super) fn jdk_class(&self, value: Value) -> Option<&'static jdk::Class> {
        jdk::class(&self.native_name(value)?)
    }

    /// A value of a type that is written in the JDK class of `holder`.
    pub(super) fn jdk_value(
        &mut self,
        written: &jdk::Type,
        holder: Value,
        method: MethodArguments,
    ) -> Value {
        let inner = |this: &mut Self, it| this.jdk_value(it, holder, method);
        match written {
            jdk::Type::Unknown => Value::Unknown,
            jdk::Type::Any => self.evaluator.native(ANY_TYPE, &[]),
            jdk::Type::SupertypeOf(bound) => {
                let bound = inner(self, bound);
                self.evaluator.native(SUPERTYPE_OF, &[bound])
            }
            jdk::Type::Array(element) => {
                let element = inner(self, element);
                self.evaluator.list(element)
            }
            jdk::Type::Named(name, _) if name.starts_with(char::is_uppercase) => {
                self.jdk_variable(name, holder, method)
            }
            jdk::Type::Named(name, arguments) => {
                let arguments = arguments.iter().map(|it| inner(self, it)).collect_vec();
                self.evaluator.native(name, &arguments)
            }
        }
    }

    fn jdk_variable(&mut self, name: &str, holder: Value, method: MethodArguments) -> Value {
        let of_class = self.type_arguments(holder);
        let class = self.jdk_class(holder).map(|it| (&it.members().header, &of_class[..]));
        let found = method.into_iter().chain(class).find_map(|(signature, arguments)| {
            let position = signature.variables.iter().position(|it| it.0 == name)?;
            Some((arguments.get(position).copied(), &signature.variables[position].1))
        });
        let Some((argument, bound)) = found else { return Value::Unknown };
        let bound = |this: &mut Self| match bound {
            Some(jdk::Type::Named(name, _)) if name.contains('.') => {
                this.evaluator.native(name, &[])
            }
            _ => this.evaluator.native(OBJECT, &[]),
        };
        match argument {
            Some(argument) => self.argument_or_bound(argument, bound),
            // The type is raw.
            None => bound(self),
        }
    }
}

/// Is the same for two values of one class, whatever their type arguments.
pub(super) fn class_key(value: Value) -> Option<impl Copy + Eq + std::hash::Hash> {
    match value {
        Value::Instance(class, _) => Some(Ok(class)),
        Value::Native(name, _) => Some(Err(name)),
        _ => None,
    }
}
