//! The methods of JavaScript's arrays, sets and maps.

use super::{calls::Arguments, evaluator::Evaluator, value::Value};
use crate::extract::lang::{js::MAP, summary::GUARDED};

pub(super) fn member(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    match of {
        Value::List(_) | Value::Tuple(_) => list_member(evaluator, of, name),
        Value::Native(native, parts) if evaluator.native_name(native) == MAP => {
            let (key, value) = (evaluator.part(parts, 0), evaluator.part(parts, 1));
            let result = match name {
                "get" => value,
                "keys" => evaluator.list(key),
                "values" => evaluator.list(value),
                "entries" => evaluator.list(Value::Tuple(parts)),
                "forEach" => return taking(evaluator, Value::Unknown, &[value, key]),
                _ => return Value::Unknown,
            };
            evaluator.function(result, &[])
        }
        _ => Value::Unknown,
    }
}

fn list_member(evaluator: &mut Evaluator, list: Value, name: &str) -> Value {
    let item = evaluator.element(list);
    let result = match name {
        "at" | "pop" | "shift" => item,
        "concat" | "reverse" | "slice" | "splice" | "toArray" | "toReversed" | "toSpliced"
        | "values" | "with" => evaluator.list(item),
        "flat" => {
            let inner = evaluator.each(item, 0).or_else(|| item);
            evaluator.list(inner)
        }
        "entries" => {
            let entry = evaluator.tuple(&[Value::Unknown, item]);
            evaluator.list(entry)
        }
        "sort" | "toSorted" => return taking(evaluator, list, &[item, item]),
        "every" | "findIndex" | "findLastIndex" | "forEach" | "some" => {
            return taking(evaluator, Value::Unknown, &[item]);
        }
        "add" | "push" | "unshift" => return evaluator.function(Value::Unknown, &[item]),
        // What these give depends on their arguments.
        "filter" | "find" | "findLast" | "flatMap" | "map" | "reduce" | "reduceRight" => {
            return evaluator.native(name, &[item]);
        }
        _ => return Value::Unknown,
    };
    evaluator.function(result, &[])
}

/// The function that a method of a list is, for some arguments.
pub(super) fn method(
    evaluator: &mut Evaluator,
    method: Value,
    arguments: Option<Arguments>,
) -> Value {
    let Value::Native(name, parts) = method else { return Value::Unknown };
    let (name, item) = (evaluator.native_name(name), evaluator.part(parts, 0));
    let mut argument = |at| arguments.map_or(Value::Unknown, |it| evaluator.argument(it, at));
    let (callback, initial) = (argument(0), argument(1));
    let answer = evaluator.result(callback);
    let result = match &*name {
        "reduce" | "reduceRight" => {
            return taking(evaluator, initial.or_else(|| answer), &[initial, item]);
        }
        "map" => evaluator.list(answer),
        "flatMap" => {
            let inner = evaluator.each(answer, 0).or_else(|| answer);
            evaluator.list(inner)
        }
        "filter" | "find" | "findLast" => {
            let guarded = evaluator.member(answer, GUARDED);
            let kept = evaluator.narrowed(item, guarded, true);
            if name == "filter" { evaluator.list(kept) } else { kept }
        }
        _ => return Value::Unknown,
    };
    taking(evaluator, result, &[item])
}

/// A function that gives `result`, and calls its first argument with these values.
fn taking(evaluator: &mut Evaluator, result: Value, passed: &[Value]) -> Value {
    let callback = evaluator.function(Value::Unknown, passed);
    evaluator.function(result, &[callback])
}

pub(super) fn each(evaluator: &mut Evaluator, of: Value) -> Value {
    match of {
        Value::List(_) | Value::Tuple(_) => evaluator.element(of),
        Value::Native(name, parts) if evaluator.native_name(name) == MAP => Value::Tuple(parts),
        _ => Value::Unknown,
    }
}
