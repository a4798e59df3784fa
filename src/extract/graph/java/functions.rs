//! Lambdas and method references, which take their types from a functional interface.

use itertools::Itertools;

use super::{
    Typing,
    conversions::{Fit, Primitive},
    overloads::{Argument, Choice},
};
use crate::extract::{
    graph::value::Value,
    lang::summary::{
        Path, PathId,
        java::{Gives, Step},
    },
};

impl Typing<'_, '_, '_> {
    /// The abstract method of an interface, as a function.
    pub(super) fn function_of(&mut self, interface: Value) -> Value {
        if let Some(&known) = self.evaluator.java.functions.get(&interface) {
            return known;
        }
        let value = self.type_of(interface);
        let is_functional = self.is_interface(value) || matches!(value, Value::Either(_));
        let method = is_functional.then(|| self.only_abstract_method(value)).flatten();
        let function = method.map_or(Value::Unknown, |method| {
            let callee = self.callee(&method, &[], method.parameters);
            let each = (0..method.parameters).map(|it| self.formal(&method, callee, it, false));
            let parameters = each.collect_vec();
            let result = self.evaluator.result(callee);
            self.evaluator.function(result, &parameters)
        });
        self.evaluator.java.functions.insert(interface, function);
        function
    }

    /// The result and the parameters of a functional interface.
    pub(super) fn function_parts(&mut self, interface: Value) -> Option<(Value, Vec<Value>)> {
        let Value::Function(parts) = self.function_of(interface) else { return None };
        let parts = self.evaluator.values(parts);
        Some((parts[0], parts[1..].to_vec()))
    }

    pub(super) fn function_fit(&mut self, argument: Argument, formal: Value) -> Fit {
        let Some((result, parameters)) = self.function_parts(formal) else {
            let is_open = formal == Value::Unknown || self.has_opaque_supertype(formal);
            return if is_open { Fit::Maybe } else { Fit::No };
        };
        let is_void = self.primitive(result, false) == Some(Primitive::Void);
        let given = match argument {
            Argument::Lambda(parts, gives) => {
                let refused = if is_void { Gives::Value } else { Gives::Nothing };
                if parts.len() != parameters.len() + 1 || gives == refused {
                    return Fit::No;
                }
                self.type_given(argument)
            }
            Argument::Reference(_, callee) => {
                let (methods, searched) = self.named_by(callee);
                if methods.is_empty() || searched.iter().any(|&it| self.has_opaque_supertype(it)) {
                    return Fit::Maybe;
                }
                let open = vec![Value::Unknown; parameters.len()];
                if self.reference_choice(callee, &open).is_none() {
                    return Fit::No;
                }
                if methods.len() == 1 { self.type_given(argument) } else { Value::Unknown }
            }
            Argument::Expression(_) | Argument::Typed(_) => Value::Unknown,
        };
        // A constant may be narrowed to a smaller number.
        let are_numbers =
            [given, result].iter().all(|&it| self.primitive(it, true) >= Some(Primitive::Byte));
        let is_narrowed = are_numbers && self.primitive(result, true) < Some(Primitive::Int);
        (is_void || is_narrowed || self.fit(given, result, true) != Fit::No).into()
    }

    /// Of two unrelated interfaces, the one whose result is closer to the function's is preferred.
    pub(super) fn suits_function_better(
        &mut self,
        argument: Argument,
        one: Value,
        other: Value,
    ) -> bool {
        if !matches!(argument, Argument::Lambda(..) | Argument::Reference(..))
            || self.as_class(other, one).is_some()
        {
            return false;
        }
        let (Some((one, _)), Some((other, _))) =
            (self.function_parts(one), self.function_parts(other))
        else {
            return false;
        };
        let given = self.type_given(argument);
        match [one, other].map(|it| self.primitive(it, false)) {
            [_, Some(Primitive::Void)] => true,
            [Some(Primitive::Void), _] => false,
            [Some(_), None] => self.primitive(given, false).is_some(),
            [None, Some(_)] => self.primitive(given, false).is_none(),
            _ => self.fit(one, other, false) == Fit::Yes,
        }
    }

    /// The method that a reference means where a value of `target` is asked for.
    pub(super) fn referenced(&mut self, id: PathId, callee: PathId, target: PathId) -> Value {
        let target = self.type_at(target);
        let parameters = self.function_parts(target).map(|(_, parameters)| parameters);
        let chosen = parameters.and_then(|it| self.reference_choice(callee, &it)).or_else(|| {
            let (methods, _) = self.named_by(callee);
            let method = *methods.first()?;
            let is_guess = methods.iter().any(|it| it.parameters > 0) && methods.len() > 1;
            Some((Choice { method, spread: false, is_guess }, Vec::new()))
        });
        let Some((choice, arguments)) = chosen else { return Value::Unknown };
        if choice.is_guess {
            self.evaluator.guesses.insert(id);
        }
        let type_arguments = self.infer(&choice, &arguments, None);
        self.callee(&choice.method, &type_arguments, arguments.len())
    }

    /// `T::name` is a static method, or a method of the first parameter.
    fn reference_choice(
        &mut self,
        callee: PathId,
        parameters: &[Value],
    ) -> Option<(Choice, Vec<Argument<'static>>)> {
        let summary = self.summary();
        let arguments = parameters.iter().map(|&it| Argument::Typed(it)).collect_vec();
        let (mut methods, searched) = self.named_by(callee);
        if let Path::Member(of, name) = summary.path(callee)
            && self.names_type(of)
        {
            let class = self.type_at(of);
            if let Some(&first) = parameters.first() {
                // The parameter knows the type arguments that the reference leaves out.
                let first = self.boxed(first);
                let receiver = self.as_class(first, class).unwrap_or(class);
                let mut own = self.methods(receiver, summary.name(name));
                own.retain(|it| !it.is_static);
                let statics =
                    methods.iter().filter(|it| it.is_static && it.takes(parameters.len())).count();
                if (statics == 0 || self.fit(first, class, true) != Fit::No)
                    && let Some(choice) = self.choose(own, &searched, &arguments[1..])
                {
                    return Some((choice, arguments[1..].to_vec()));
                }
            }
            methods.retain(|it| it.is_static || !it.is_declared());
        }
        Some((self.choose(methods, &searched, &arguments)?, arguments))
    }

    /// The `T` of `T::name`, if that is no static method.
    pub(super) fn unbound_receiver(&mut self, whole: PathId, callee: PathId) -> Option<Value> {
        let Path::Member(of, _) = self.summary().path(callee) else { return None };
        let method = self.evaluator.evaluate(self.evaluator.file, whole).symbol()?;
        (self.names_type(of) && !self.modifiers(method).is_static).then(|| self.type_at(of))
    }

    fn names_type(&mut self, path: PathId) -> bool {
        let named = self.evaluator.evaluate(self.evaluator.file, path);
        match (self.summary().path(path), named) {
            (_, Value::Symbol(_)) => true,
            (Path::Java(Step::Name(_, name)) | Path::Member(_, name), Value::Native(..)) => {
                let own = self.summary().name(name);
                self.native_name(named).is_some_and(|full| full.ends_with(own))
            }
            _ => false,
        }
    }
}
