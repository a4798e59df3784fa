//! `Map`, `Set` and `Promise`. A `Map` is a list of pairs and a `Set` a list of items, so that both
//! can be looped over.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Js;
use crate::extract::interpret::{Call, Domain, Evaluator, Object, Value};

/// The tag of a method of a collection, whose parts are whether that is a `Map`, and
/// the method's name. Other methods are those of an array.
const METHOD: &str = "collection method";
const MAP_METHODS: &[&str] =
    &["get", "set", "has", "delete", "clear", "values", "keys", "entries", "forEach"];
const SET_METHODS: &[&str] = &["add", "has", "delete", "clear"];
/// The tag of a promise's `resolve`, whose part is an object with what it was called with.
const RESOLVE: &str = "resolve";

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn new_collection(&mut self, is_map: bool, initial: &Value) -> Value {
        let (mut items, is_open) = self.known_items(initial);
        let mut seen = FxHashSet::default();
        items.retain(|item| item.as_key().is_none_or(|key| seen.insert(key)));
        let entries = self.array_at(None, items, is_open);
        let Some(collection) = entries.as_object() else { return entries };
        collection.define("size", Value::Unknown);
        for &name in if is_map { MAP_METHODS } else { SET_METHODS } {
            let parts = vec![Value::Bool(is_map), name.into()];
            collection.define(name, self.native_function(METHOD, parts, None));
        }
        entries
    }

    /// What `new Promise(executor)` resolves to. A domain that wants this asks for it, as the executor
    /// is then run at once.
    pub fn new_promise(&mut self, executor: &Value) -> Value {
        let result = self.object([]);
        let resolve = self.native_function(RESOLVE, vec![result.clone()], None);
        self.call(executor, &[resolve, Value::Unknown]);
        result.own(RESOLVE).unwrap_or_default()
    }

    /// `None` unless the callee is a method of a collection, or a promise's `resolve`.
    pub(super) fn collection_call(&mut self, callee: &Object, call: &Call) -> Option<Value> {
        if let Some([Value::Object(result)]) = callee.native(RESOLVE) {
            result.define(
                RESOLVE,
                Value::any_of(result.own(RESOLVE).into_iter().chain([call.argument(0).clone()])),
            );
            return Some(Value::Undefined);
        }
        let [Value::Bool(is_map), Value::String(name)] = callee.native(METHOD)? else {
            return None;
        };
        let collection = call.this.and_then(Value::as_object);
        Some(
            collection
                .and_then(|it| self.collection_method(it, *is_map, name, call))
                .unwrap_or_default(),
        )
    }

    fn collection_method(
        &mut self,
        collection: &Rc<Object>,
        is_map: bool,
        name: &str,
        call: &Call,
    ) -> Option<Value> {
        let (whole, key, value) =
            (Value::Object(collection.clone()), call.argument(0), call.argument(1));
        if matches!(name, "add" | "set") {
            // What comes from a package, such as a client, is set once and then stays.
            if value.as_external().is_some() {
                collection.define(kept_under(key), value.clone());
            }
            let entry =
                if is_map { self.array(vec![key.clone(), value.clone()]) } else { key.clone() };
            let (mut items, may_grow) = self.items_to_change(collection)?;
            items.extend(may_grow.then_some(entry));
            return Some(whole);
        }
        if matches!(name, "delete" | "clear") {
            self.items_to_change(collection)?.0.clear();
            collection.leave_open();
            return None;
        }
        let (entries, is_open) = self.known_items(&whole);
        let split = |entry: Value| {
            if is_map {
                ["0", "1"].map(|index| self.member(&entry, index))
            } else {
                [entry.clone(), entry]
            }
        };
        let pairs: Vec<[Value; 2]> = entries.into_iter().map(split).collect();
        Some(match name {
            "get" | "has" => self.each(key, |_, key| {
                let is_key = |[own, _]: &&[Value; 2]| own.equals(key, true);
                let candidates = pairs.iter().rev().filter(|it| is_key(it) != Some(false));
                let found = candidates.clone().find(|it| is_key(it) == Some(true));
                let kept = || {
                    collection
                        .own(&kept_under(key))
                        .or_else(|| collection.own(&kept_under(&Value::Unknown)))
                };
                match (name, found) {
                    ("get", Some([_, value])) => value.clone(),
                    (_, Some(_)) => Value::Bool(true),
                    ("get", None) if let Some(kept) = kept() => kept,
                    _ if is_open => Value::Unknown,
                    ("get", None) => {
                        Value::any_of(candidates.map(|[_, value]| value.clone())).or_no_row()
                    }
                    _ => (candidates.count() == 0).then_some(false).into(),
                }
            }),
            "entries" => whole,
            "forEach" => {
                pairs.into_iter().for_each(|[own, value]| _ = self.call(key, &[value, own]));
                if is_open {
                    self.call_for_more(call);
                }
                Value::Undefined
            }
            _ => {
                let column =
                    pairs.into_iter().map(|[key, value]| if name == "keys" { key } else { value });
                self.array_at(None, column.collect(), is_open)
            }
        })
    }
}

/// The member that keeps what a `Map` was given under a key. No code can spell it.
fn kept_under(key: &Value) -> String {
    format!("\0{}", key.as_str().unwrap_or_default())
}
