//! What the methods of enums, iterators, collections and facades give, which no tree declares.

use super::{
    eloquent,
    members::{self, any_of, bases, class_of},
};
use crate::extract::{
    graph::{SymbolId, SymbolKind, evaluator::Evaluator, value::Value},
    lang::{php::FUNCTION_MARK, summary::Path},
};

const GIVES_ITEM: &str = "after before current find findOrFail first firstOrFail firstWhere get last offsetGet pop pull random shift sole";
/// How the names start of the methods that give the same items again.
const GIVES_ITEMS: &str = "add all append collect concat diff each except filter forget fresh \
    getArrayCopy getCollection intersect items keyBy lazy load merge only prepend push put reject \
    reverse shuffle skip slice sort take tap toBase union unique values where with";
const TAKES_ITEM: &str = "contains doesntContain each every filter first flatMap groupBy keyBy last \
    map mapToGroups mapWithKeys max min partition reject skipUntil skipWhile some sort sortBy \
    sortByDesc sum takeUntil takeWhile through transform unique";

pub fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether a name is one of some words, or goes on from one with a further word.
pub fn starts_as(starts: &str, name: &str) -> bool {
    let is_whole = |rest: &str| !rest.starts_with(char::is_lowercase) || rest.starts_with("out");
    starts.split(' ').any(|start| name.strip_prefix(start).is_some_and(is_whole))
}

/// The method of the class that a facade stands for.
pub fn behind_facade(evaluator: &mut Evaluator, class: SymbolId, name: &str) -> Value {
    let accessor = members::method(evaluator, Value::Symbol(class), "getFacadeAccessor");
    let root = evaluator.result(accessor);
    any_of(evaluator, root, |evaluator, root| match class_of(evaluator, root) {
        Some(root) if root != class => members::find(evaluator, Value::Symbol(root), name),
        _ => Value::Unknown,
    })
}

/// What iterating over an object gives.
pub fn element(evaluator: &mut Evaluator, of: Value) -> Value {
    let Value::Instance(class, scope) = of else { return Value::Unknown };
    let mut give = |name| {
        let method = members::method(evaluator, of, name);
        evaluator.result(method)
    };
    let (iterator, direct) = (give("getIterator"), give("current").or_else(|| give("offsetGet")));
    let stated = bases(evaluator, class).find_map(|(owner, name, base)| {
        let (file, summary, _) = evaluator.index.origin(owner);
        let Path::Generic(_, arguments) = summary.path(base.path) else { return None };
        let is_container = name.ends_with("Collection")
            || name.starts_with("Iterator")
            || name.starts_with("Array");
        let scope = evaluator.scope_of_ancestor(class, scope, owner);
        let last = *summary.listed(arguments).last().filter(|_| is_container)?;
        Some(evaluator.evaluate_in(file, last, scope))
    });
    let inner = if iterator == of { Value::Unknown } else { iterator };
    stated.unwrap_or_default().or_else(|| direct).or_else(|| evaluator.element(inner))
}

/// A value of what a collection holds, if it is one.
fn item(evaluator: &mut Evaluator, of: Value) -> Option<Value> {
    let is_collection = match of {
        Value::List(_) | Value::Tuple(_) => true,
        Value::Instance(class, _) => {
            bases(evaluator, class).any(|it| it.1.ends_with("\\Collection"))
        }
        _ => false,
    };
    is_collection.then(|| evaluator.element(of))
}

/// What a method gives that the tree does not declare. `callback` is its first argument.
pub fn result(evaluator: &mut Evaluator, of: Value, name: &str, callback: Value) -> Value {
    let documented = class_of(evaluator, of).map_or(Value::Unknown, |class| {
        let case = Value::Instance(class, of.scope());
        match (evaluator.index.symbol(class).kind, name) {
            (SymbolKind::Enum, "from" | "tryFrom") => case,
            (SymbolKind::Enum, "cases") => evaluator.list(case),
            (_, "make") if bases(evaluator, class).any(|it| it.1.ends_with("Resource")) => case,
            _ => members::magic(evaluator, class, &[name, FUNCTION_MARK].concat()),
        }
    });
    let modelled = match item(evaluator, of) {
        None => eloquent::result(evaluator, of, name),
        Some(item) => match name {
            _ if is_among(GIVES_ITEM, name) => item,
            "map" | "through" | "transform" | "flatMap" => {
                let mapped = evaluator.result(callback);
                let item = if name == "flatMap" { evaluator.element(mapped) } else { mapped };
                evaluator.list(item)
            }
            "mapInto" => {
                let item = evaluator.instance(callback);
                evaluator.list(item)
            }
            "chunk" | "groupBy" | "partition" | "split" => evaluator.list(of),
            _ if starts_as(GIVES_ITEMS, name) => of,
            _ => Value::Unknown,
        },
    };
    documented.or_else(|| modelled)
}

/// The function that such a method takes its callback for.
pub fn callback(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    let parameters = match (item(evaluator, of), name) {
        (None, _) => [eloquent::callback_argument(evaluator, of, name), Value::Unknown],
        (Some(item), "reduce") => [Value::Unknown, item],
        (Some(item), "sort") => [item, item],
        (Some(item), _) if is_among(TAKES_ITEM, name) => [item, Value::Unknown],
        (Some(_), "pipe" | "tap" | "unless" | "when" | "whenNotEmpty") => [of, Value::Unknown],
        _ => return Value::Unknown,
    };
    if parameters == [Value::Unknown; 2] {
        Value::Unknown
    } else {
        evaluator.function(Value::Unknown, &parameters)
    }
}
