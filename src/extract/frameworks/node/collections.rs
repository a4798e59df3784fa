//! The containers that registries of routers are kept in: `Map`, `Set`, promises, and lodash's lists.

use super::server::Engine;
use crate::extract::{
    interpret::{Call, Native, Value},
    modules::utilities::function_name,
};

/// The tag of a method of a collection, whose parts are its entries and the method's name.
/// A `Map` is a list of pairs and a `Set` a list of items, so that both can be looped over.
const METHOD: &str = "collection method";
/// The tag of a promise's `resolve`, whose part is the list of what it was called with.
const RESOLVE: &str = "resolve";

pub(super) fn call(js: &mut Engine, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    if let Some(callee) = call.callee.as_object() {
        if let Some([results]) = callee.native(RESOLVE) {
            return push(js, results, first.clone()).map(|()| Value::Undefined);
        }
        let [entries, name] = callee.native(METHOD)? else { return None };
        return Some(method(js, entries, name.as_str()?, call).unwrap_or_default());
    }
    Some(match function_name(call)? {
        "Map" if call.is_new => {
            collection(js, first, &["get", "set", "has", "values", "keys", "entries", "forEach"])
        }
        "Set" if call.is_new => collection(js, first, &["add"]),
        "Promise" if call.is_new => {
            let results = js.array(Vec::new());
            let resolve = Native { tag: RESOLVE, parts: vec![results.clone()], is_function: true };
            let resolve = Value::Object(js.new_native(resolve, None));
            js.call(first, &[resolve, Value::Unknown]);
            let results = js.items(&results);
            if results.is_empty() { Value::Unknown } else { Value::any_of(results) }
        }
        "isArray" => first.type_name().map(|_| first.is_array()).into(),
        "sortBy" | "orderBy" | "uniq" | "compact" | "castArray" if first.is_array() => {
            first.clone()
        }
        "castArray" if first.type_name().is_some() => js.array(vec![first.clone()]),
        _ => return None,
    })
}

fn collection(js: &mut Engine, initial: &Value, methods: &[&str]) -> Value {
    let (items, is_open) = js.known_items(initial);
    let entries = js.array_at(None, items, is_open);
    for &name in methods {
        let method =
            Native { tag: METHOD, parts: vec![entries.clone(), name.into()], is_function: true };
        let method = Value::Object(js.new_native(method, None));
        entries.as_object().inspect(|it| it.define(name, method));
    }
    entries
}

fn method(js: &mut Engine, entries: &Value, name: &str, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    if matches!(name, "add" | "set") {
        let entry = if name == "add" {
            first.clone()
        } else {
            js.array(vec![first.clone(), call.argument(1).clone()])
        };
        return push(js, entries, entry).map(|()| entries.clone());
    }
    let (pairs, is_open) = js.known_items(entries);
    let split = |pair: &Value| ["0", "1"].map(|index| js.member(pair, index));
    let pairs: Vec<[Value; 2]> = pairs.iter().map(split).collect();
    let found = pairs.iter().rfind(|[key, _]| key.is_same(first) && key.type_name().is_some());
    let is_absent =
        !is_open && first.as_key().is_some() && pairs.iter().all(|[key, _]| key.as_key().is_some());
    Some(match (name, found) {
        ("get", Some([_, value])) => value.clone(),
        ("get", None) => is_absent.then_some(Value::Undefined)?,
        ("has", found) => found.map(|_| true).or(is_absent.then_some(false)).into(),
        ("entries", _) => entries.clone(),
        ("forEach", _) => {
            pairs.into_iter().for_each(|[key, value]| _ = js.call(first, &[value, key]));
            Value::Undefined
        }
        _ => {
            let column =
                pairs.into_iter().map(|[key, value]| if name == "keys" { key } else { value });
            js.array_at(None, column.collect(), is_open)
        }
    })
}

fn push(js: &Engine, list: &Value, item: Value) -> Option<()> {
    let (mut items, may_grow) = js.items_to_change(list.as_object()?)?;
    may_grow.then(|| items.push(item))
}
