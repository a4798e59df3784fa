//! Python's own rules for values: its collections, and the special methods that stand in for them.

use super::{SymbolId, SymbolKind, evaluator::Evaluator, python_classes, value::Value};
use crate::extract::lang::{
    python::{DICT, SUPER},
    summary::Path,
};

/// How many variables are followed to see where a value is made.
const MAX_ALIASES: u32 = 8;

pub(super) fn member(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    let result = match (of, name) {
        (Value::Native(native, parts), _) => {
            let (first, second) = (evaluator.part(parts, 0), evaluator.part(parts, 1));
            match (&*evaluator.native_name(native), name) {
                (SUPER, _) => return python_classes::member_after(evaluator, first, second, name),
                (DICT, "get" | "pop" | "setdefault") => second,
                (DICT, "copy" | "__or__") => of,
                (DICT, "keys") => evaluator.list(first),
                (DICT, "values") => evaluator.list(second),
                (DICT, "popitem") => Value::Tuple(parts),
                (DICT, "items") => evaluator.list(Value::Tuple(parts)),
                _ => return Value::Unknown,
            }
        }
        // A generator that is entered has been made a context manager, and a queue is a list here.
        (
            Value::List(_),
            "pop" | "popleft" | "get" | "get_nowait" | "__next__" | "__enter__" | "__aenter__",
        ) => evaluator.element(of),
        (
            Value::List(_) | Value::Tuple(_),
            "copy" | "union" | "difference" | "intersection" | "__add__" | "__sub__" | "__mul__"
            | "__or__" | "__and__",
        ) => {
            let element = evaluator.element(of);
            evaluator.list(element)
        }
        (Value::Instance(..), "_replace") => of,
        // A `type[T]` is a function that makes a `T`.
        (Value::Function(parts), _) => return evaluator.member(evaluator.part(parts, 0), name),
        _ => return Value::Unknown,
    };
    evaluator.function(result, &[])
}

pub(super) fn special_method(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    match of {
        Value::Instance(..) => evaluator.member(of, name),
        _ => Value::Unknown,
    }
}

fn special_result(evaluator: &mut Evaluator, of: Value, names: &[&str]) -> Value {
    let mut methods = names.iter().map(|name| special_method(evaluator, of, name));
    let method = methods.find(|&method| method != Value::Unknown).unwrap_or_default();
    evaluator.result(method)
}

pub(super) fn element(evaluator: &mut Evaluator, of: Value) -> Value {
    match of {
        Value::Native(name, parts) if evaluator.native_name(name) == DICT => {
            evaluator.part(parts, 1)
        }
        _ => special_result(evaluator, of, &["__getitem__"]),
    }
}

pub(super) fn each(evaluator: &mut Evaluator, of: Value) -> Value {
    match of {
        Value::List(_) | Value::Tuple(_) => evaluator.element(of),
        Value::Native(name, parts) if evaluator.native_name(name) == DICT => {
            evaluator.part(parts, 0)
        }
        Value::Instance(..) => match special_result(evaluator, of, &["__iter__", "__aiter__"]) {
            iterator @ Value::Instance(..) => {
                special_result(evaluator, iterator, &["__next__", "__anext__"])
                    .or_else(|| evaluator.through(iterator, |this, it| this.each(it, 0)))
            }
            iterator => evaluator.each(iterator, 0),
        },
        _ => Value::Unknown,
    }
}

/// A module's variable is the only name of a callable object, or of a function that a library made.
/// Any other holds a function that has a declaration of its own.
pub(super) fn names_function(evaluator: &mut Evaluator, variable: Value) -> bool {
    let Some(symbol) = variable.symbol() else { return false };
    if matches!(evaluator.index.symbol(symbol).kind, SymbolKind::Field | SymbolKind::Property) {
        return false;
    }
    match evaluator.held(variable) {
        Value::Unknown | Value::Function(_) => is_made_outside(evaluator, symbol, MAX_ALIASES),
        held => held.symbol().is_none() || evaluator.index.symbol(symbol).file != evaluator.file,
    }
}

fn is_made_outside(evaluator: &mut Evaluator, variable: SymbolId, aliases: u32) -> bool {
    let (file, summary, declaration) = evaluator.index.origin(variable);
    let mut next = summary.declaration(declaration).value;
    while let Some(path) = next {
        if let Some(symbol) = evaluator.evaluate(file, path).symbol() {
            let is_alias = evaluator.index.symbol(symbol).kind.holds_value() && aliases > 0;
            return is_alias && is_made_outside(evaluator, symbol, aliases - 1);
        }
        next = match summary.path(path) {
            Path::Member(of, _) | Path::Call(of) | Path::Given(of, _) | Path::Instance(of) => {
                Some(of)
            }
            Path::Either(first, _) | Path::Union(first, _) => Some(first),
            Path::Module(_) | Path::Global(_) | Path::Function(_) | Path::Unknown => None,
            _ => return false,
        };
    }
    true
}
