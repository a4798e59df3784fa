//! What the types in a function's signature do to its arguments and its result.

use mago_syntax::ast::Hint;

use super::{Args, Function, Interpreter, Value};
use crate::extract::lang::php::syntax::bare_name;

impl<'a> Interpreter<'a> {
    /// A call of a library function in a way that the prelude does not state.
    pub(super) fn call_uncovered(&mut self, function: &Function<'a>, args: &Args<'a>) -> Value<'a> {
        self.call_unseen(args);
        let changed = function.by_reference(args).into_iter();
        self.changed_arguments = changed.map(|(index, ..)| (index, Value::UNKNOWN)).collect();
        Value::UNKNOWN
    }

    /// What `func_get_args()` gives: the parameters as they are now, and then the other arguments.
    pub(super) fn current_arguments(&mut self) -> Value<'a> {
        let mut arguments = self.frame.arguments.clone();
        let parameters = self.frame.parameters.iter().take_while(|it| !it.is_variadic());
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            *argument = self.variable(bare_name(&parameter.variable));
        }
        Value::list(arguments)
    }

    /// A scalar as a declared type makes it. Under `strict_types`, PHP would refuse it instead.
    pub(super) fn coerce(&mut self, value: Value<'a>, hint: Option<&Hint>) -> Value<'a> {
        let converted = match (hint, value.plain()) {
            (Some(Hint::Nullable(nullable)), _) => return self.coerce(value, Some(nullable.hint)),
            (
                Some(Hint::String(_)),
                Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Object(_),
            ) => Some(self.stringify(&value).text().into()),
            (Some(Hint::Integer(_)), Value::Str(_) | Value::Float(_) | Value::Bool(_)) => {
                value.int().map(Value::Int)
            }
            (Some(Hint::Float(_)), Value::Str(_) | Value::Int(_) | Value::Bool(_)) => {
                value.float().map(Value::Float)
            }
            (Some(Hint::Bool(_)), Value::Str(_) | Value::Int(_) | Value::Float(_)) => {
                Some(value.truth().into())
            }
            _ => return value,
        };
        converted.unwrap_or(Value::UNKNOWN).with(value.origin())
    }
}

impl<'a> Function<'a> {
    /// The position of each argument that is taken by reference, with the name of its parameter
    /// and, if that is variadic, its index there.
    pub(super) fn by_reference(&self, args: &Args) -> Vec<(usize, &'a str, Option<usize>)> {
        let mut found = Vec::new();
        let given = args.positional.len();
        for (index, parameter) in
            self.parameters.iter().enumerate().filter(|it| it.1.is_reference())
        {
            let name = bare_name(&parameter.variable);
            if parameter.is_variadic() {
                found.extend((index..given).map(|at| (at, name, Some(at - index))));
            } else if index < given {
                found.push((index, name, None));
            } else {
                let named = args.named.iter().position(|(it, _)| it == name);
                found.extend(named.map(|at| (given + at, name, None)));
            }
        }
        found
    }

    /// Whether there is a parameter for each argument, and of its type.
    pub(super) fn covers(&self, args: &Args) -> bool {
        let rest = self.parameters.last().filter(|last| last.is_variadic());
        let positional = (args.positional.iter().enumerate())
            .map(|(index, value)| (self.parameters.get(index), value));
        let named = args.named.iter().map(|(name, value)| {
            (self.parameters.iter().find(|it| bare_name(&it.variable) == name), value)
        });
        positional.chain(named).all(|(parameter, value)| {
            parameter
                .or(rest)
                .is_some_and(|it| it.hint.as_ref().is_none_or(|hint| admits(hint, value)))
        })
    }
}

fn admits(hint: &Hint, value: &Value) -> bool {
    match (hint, value.plain()) {
        (_, Value::Unknown(_)) | (Hint::Nullable(_) | Hint::Null(_), Value::Null) => true,
        (Hint::Nullable(nullable), _) => admits(nullable.hint, value),
        (Hint::Union(union), _) => admits(union.left, value) || admits(union.right, value),
        // A setting is null only until an install gives it a value.
        (_, Value::Null) if value.origin().is_some() => true,
        (Hint::String(_), plain) => {
            matches!(plain, Value::Str(_) | Value::Int(_) | Value::Object(_))
        }
        (Hint::Integer(_), plain) => matches!(plain, Value::Int(_)),
        (Hint::Array(_), plain) => matches!(plain, Value::Array(_)),
        (Hint::Iterable(_), plain) => matches!(plain, Value::Array(_) | Value::Object(_)),
        (Hint::Identifier(_), plain) => matches!(plain, Value::Closure(_) | Value::Object(_)),
        (Hint::Callable(_), plain) => {
            matches!(plain, Value::Closure(_) | Value::Object(_) | Value::Array(_) | Value::Str(_))
        }
        (Hint::Null(_), _) => false,
        _ => true,
    }
}
