//! The methods and constructors that a call could mean.

use itertools::Itertools;

use super::{Typing, jdk, package_of};
use crate::extract::{
    graph::{SymbolId, SymbolKind, value::Value},
    lang::summary::java::{ANY_TYPE, Access, STRING},
};

/// How many members of one class may share a name, since each call is tried against all.
const MAX_OVERLOADS: usize = 1_024;

#[derive(Clone, Copy)]
pub(super) struct Method {
    source: Source,
    /// The type that declares it.
    pub holder: Value,
    pub parameters: usize,
    pub type_parameters: usize,
    pub is_variadic: bool,
    pub is_static: bool,
    pub is_abstract: bool,
}

#[derive(Clone, Copy)]
enum Source {
    /// `generic` owns the type parameters that a call infers: the method, or a diamond's class.
    Declared {
        member: SymbolId,
        class: SymbolId,
        generic: SymbolId,
    },
    Jdk {
        signature: &'static jdk::Signature,
        is_diamond: bool,
    },
    /// One that the compiler supplies, as a function.
    Implied(Value),
}

impl Method {
    pub fn takes(&self, arguments: usize) -> bool {
        arguments == self.parameters || (self.is_variadic && arguments + 1 >= self.parameters)
    }

    pub fn is_declared(&self) -> bool {
        matches!(self.source, Source::Declared { .. })
    }

    /// Whether it is the one entry that the JDK's table has for many overloads.
    fn stands_for_all(&self) -> bool {
        matches!(self.source, Source::Jdk { signature, .. } if matches!(signature.parameters[..], [jdk::Type::Unknown]))
    }

    fn of_jdk(signature: &'static jdk::Signature, holder: Value) -> Self {
        Self {
            source: Source::Jdk { signature, is_diamond: false },
            holder,
            parameters: signature.parameters.len(),
            type_parameters: signature.variables.len(),
            is_variadic: signature.is_variadic,
            is_static: signature.is_static,
            is_abstract: signature.is_abstract,
        }
    }
}

impl Typing<'_, '_, '_> {
    /// The methods of this name that a value has, each before those that it overrides.
    pub(super) fn methods(&mut self, receiver: Value, name: &str) -> Vec<Method> {
        let mut found = Vec::new();
        let index = self.evaluator.index;
        let own_class = if let Value::Instance(class, _) = receiver { Some(class) } else { None };
        if matches!(receiver, Value::List(_)) && name == "clone" {
            found.push(self.implied(receiver, &[]));
        }
        for &holder in self.supertypes(receiver).iter() {
            let start = found.len();
            if let Value::Instance(class, _) = holder {
                for member in self.overloads(class, name) {
                    let (kind, modifiers) = (index.symbol(member).kind, self.modifiers(member));
                    let is_inherited = holder == receiver || modifiers.access != Access::Private;
                    if kind == SymbolKind::Method
                        && !modifiers.is_constructor
                        && is_inherited
                        && self.is_accessible(member)
                    {
                        found.push(self.declared_method(
                            member,
                            own_class.unwrap_or(class),
                            holder,
                            member,
                        ));
                    }
                }
                if index.symbol(class).kind == SymbolKind::Enum {
                    found.extend(self.enum_method(holder, name));
                }
            } else if let Some(class) =
                self.jdk_class(holder).filter(|_| !found.iter().any(Method::stands_for_all))
            {
                let signatures = class.members().named(name).filter(|it| it.is_method);
                found.extend(signatures.map(|it| Method::of_jdk(it, holder)));
            }
            if found.len() > start && holder != receiver && self.is_interface(holder) {
                // An interface's static methods are not inherited.
                found.extract_if(start.., |it| it.is_static).for_each(drop);
            }
        }
        found
    }

    /// The methods that a name without a receiver stands for, and the types that were looked in.
    pub(super) fn methods_in_scope(
        &mut self,
        within: Option<SymbolId>,
        name: &str,
    ) -> (Vec<Method>, Vec<Value>) {
        let mut searched = Vec::new();
        for class in self.classes_around(within) {
            searched.push(class);
            let found = self.methods(class, name);
            if !found.is_empty() {
                return (found, searched);
            }
        }
        let classes = self.static_sources(self.evaluator.file, name);
        let found = classes.iter().flat_map(|&it| self.methods(it, name)).collect_vec();
        searched.extend(classes);
        (found, searched)
    }

    pub(super) fn constructors(&mut self, of: Value, is_diamond: bool) -> Vec<Method> {
        let index = self.evaluator.index;
        let mut found = Vec::new();
        let mut count = 0;
        if let Value::Instance(class, _) = of {
            self.evaluator.consult(index.symbol(class).file);
            count = index
                .signature(class)
                .filter(|_| is_diamond)
                .map_or(0, |it| it.type_parameters as usize);
            for member in self.overloads(class, &index.symbol(class).name) {
                if self.modifiers(member).is_constructor && self.is_accessible(member) {
                    found.push(self.declared_method(
                        member,
                        class,
                        of,
                        if count > 0 { class } else { member },
                    ));
                }
            }
        } else if let Some(class) = self.jdk_class(of) {
            count = if is_diamond { class.members().header.variables.len() } else { 0 };
            found.extend(class.members().named("new").map(|signature| Method {
                source: Source::Jdk { signature, is_diamond },
                type_parameters: count,
                ..Method::of_jdk(signature, of)
            }));
        }
        if found.is_empty() {
            let made = self.with_arguments(of, &vec![Value::Unknown; count]);
            found.push(Method { is_variadic: true, ..self.implied(made, &[Value::Unknown]) });
        }
        found
    }

    fn with_arguments(&mut self, class: Value, arguments: &[Value]) -> Value {
        let kept = self.evaluator.keep(arguments);
        match class {
            _ if arguments.is_empty() => class,
            Value::Instance(class, scope) => {
                Value::Instance(class, self.evaluator.bind(scope, class, kept))
            }
            Value::Native(name, _) => Value::Native(name, kept),
            _ => class,
        }
    }

    /// The abstract method of a functional interface.
    pub(super) fn only_abstract_method(&mut self, interface: Value) -> Option<Method> {
        let index = self.evaluator.index;
        let mut names = Vec::new();
        for &holder in self.supertypes(interface).iter() {
            if let Value::Instance(class, _) = holder {
                let is_open = |&it: &SymbolId| {
                    index.symbol(it).kind == SymbolKind::Method && self.modifiers(it).is_abstract
                };
                names.extend(
                    index
                        .members_of(class)
                        .into_iter()
                        .filter(is_open)
                        .map(|it| index.declared_name(it)),
                );
            } else if let Some(class) = self.jdk_class(holder) {
                names.extend(class.members().all().filter(|it| it.1.is_abstract).map(|it| it.0));
            }
        }
        names.into_iter().filter(|it| !matches!(*it, "equals" | "hashCode" | "toString")).find_map(
            |name| {
                let all = self.methods(interface, name);
                let first = all.iter().position(|it| it.is_abstract)?;
                // A default method further down may have given it a body.
                let is_given = all[..first].iter().any(|it| {
                    it.parameters == all[first].parameters && it.holder != all[first].holder
                });
                (!is_given).then_some(all[first])
            },
        )
    }

    fn overloads(&mut self, class: SymbolId, name: &str) -> Vec<SymbolId> {
        let all =
            self.evaluator.index.members_named(class, name).take(MAX_OVERLOADS + 1).collect_vec();
        self.evaluator.hit_limit |= all.len() > MAX_OVERLOADS;
        if all.len() > MAX_OVERLOADS { Vec::new() } else { all }
    }

    fn is_accessible(&self, member: SymbolId) -> bool {
        let (file, summary, _) = self.evaluator.index.origin(member);
        match self.modifiers(member).access {
            Access::Private => file == self.evaluator.file,
            Access::Package => package_of(summary) == package_of(self.summary()),
            Access::Open => true,
        }
    }

    fn declared_method(
        &self,
        member: SymbolId,
        class: SymbolId,
        holder: Value,
        generic: SymbolId,
    ) -> Method {
        let index = self.evaluator.index;
        let (signature, modifiers) = (index.signature(member), self.modifiers(member));
        Method {
            source: Source::Declared { member, class, generic },
            holder,
            parameters: signature.map_or(0, |it| it.parameters.count()),
            type_parameters: index.signature(generic).map_or(0, |it| it.type_parameters as usize),
            is_variadic: signature.is_some_and(|it| it.is_variadic),
            is_static: modifiers.is_static,
            is_abstract: modifiers.is_abstract,
        }
    }

    fn enum_method(&mut self, class: Value, name: &str) -> Option<Method> {
        let method = match name {
            "values" => {
                let all = self.evaluator.list(class);
                self.implied(all, &[])
            }
            "valueOf" => {
                let string = self.evaluator.native(STRING, &[]);
                self.implied(class, &[string])
            }
            _ => return None,
        };
        Some(Method { is_static: true, ..method })
    }

    fn implied(&mut self, result: Value, parameters: &[Value]) -> Method {
        Method {
            source: Source::Implied(self.evaluator.function(result, parameters)),
            holder: Value::Unknown,
            parameters: parameters.len(),
            type_parameters: 0,
            is_variadic: false,
            is_static: false,
            is_abstract: false,
        }
    }

    /// The method with these type arguments, for a call with `count` arguments.
    pub(super) fn callee(
        &mut self,
        method: &Method,
        type_arguments: &[Value],
        count: usize,
    ) -> Value {
        match method.source {
            Source::Implied(function) => function,
            Source::Declared { member, class, generic } => {
                let mut scope = method.holder.scope();
                if !type_arguments.is_empty() {
                    let type_arguments = self.evaluator.keep(type_arguments);
                    scope = self.evaluator.bind(scope, generic, type_arguments);
                }
                Value::Bound { member, class, scope }
            }
            Source::Jdk { signature, is_diamond } => {
                let holder = if is_diamond {
                    self.with_arguments(method.holder, type_arguments)
                } else {
                    method.holder
                };
                let own = Some((signature, type_arguments)).filter(|_| !is_diamond);
                let mut parameters = signature
                    .parameters
                    .iter()
                    .map(|it| self.jdk_value(it, holder, own))
                    .collect_vec();
                if let Some(&last) = parameters.last().filter(|_| method.is_variadic) {
                    parameters.resize(count.max(parameters.len()), last);
                }
                let result = if is_diamond {
                    holder
                } else {
                    self.jdk_value(&signature.result, holder, own)
                };
                self.evaluator.function(result, &parameters)
            }
        }
    }

    /// The method with each of its type parameters at its bound.
    pub(super) fn erased(&mut self, method: &Method, count: usize) -> Value {
        let any = self.evaluator.native(ANY_TYPE, &[]);
        self.callee(method, &vec![any; method.type_parameters], count)
    }

    /// The declared type of an argument. Unless they are `spread`, variadic ones are one array.
    pub(super) fn formal(
        &mut self,
        method: &Method,
        callee: Value,
        position: usize,
        spread: bool,
    ) -> Value {
        let declared = self.evaluator.parameter(callee, position);
        let is_array = method.is_variadic && !spread && position + 1 == method.parameters;
        if is_array { self.evaluator.list(declared) } else { declared }
    }
}
