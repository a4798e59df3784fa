//! The methods of arrays.

use std::rc::Rc;

use super::Js;
use crate::extract::interpret::{Call, Domain, Evaluator, MAX_ITEMS, Object, Value};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn array_method(&mut self, array: &Rc<Object>, name: &str, call: &Call) -> Value {
        if matches!(name, "push" | "unshift" | "pop" | "shift" | "splice") {
            let Some((mut items, may_grow)) = self.items_to_change(array) else {
                return Value::Unknown;
            };
            match name {
                "push" if may_grow => items.extend_from_slice(call.arguments),
                "unshift" if may_grow => drop(items.splice(..0, call.arguments.iter().cloned())),
                "pop" if !array.is_open() => return items.pop().unwrap_or(Value::Undefined),
                "shift" if !array.is_open() && !items.is_empty() => return items.remove(0),
                "splice" => array.leave_open(),
                _ => {}
            }
            return Value::Unknown;
        }
        let whole = Value::Object(array.clone());
        let (mut items, mut open) = self.known_items(&whole);
        match name {
            "forEach" | "map" | "flatMap" | "filter" | "find" | "some" | "every" | "findIndex" => {
                return self.iterate(name, items, open, call);
            }
            "reduce" => {
                let mut items = items.into_iter();
                let first = call.arguments.get(1).cloned().or_else(|| items.next());
                let total =
                    (0..).zip(items).fold(first.unwrap_or_default(), |total, (index, item)| {
                        self.call(call.argument(0), &[total, item, Value::Number(index)])
                    });
                return if open && total.as_object().is_none() { Value::Unknown } else { total };
            }
            "join" if !open => {
                let separator = call.arguments.first().cloned().unwrap_or(",".into());
                let items =
                    items.into_iter().map(|item| if item.is_nullish() { "".into() } else { item });
                let pieces: Vec<_> =
                    itertools::intersperse(items, separator).map(|it| (it, None)).collect();
                return self.concatenate(&pieces);
            }
            "includes" => {
                let found = || items.iter().map(|item| item.equals(call.argument(0), true));
                let is_absent = !open && found().all(|it| it == Some(false));
                return found()
                    .find(|&it| it == Some(true))
                    .unwrap_or(is_absent.then_some(false))
                    .into();
            }
            "at" if let (Value::Number(index), false) = (call.argument(0), open) => {
                return items.get(offset(*index, items.len())).cloned().unwrap_or(Value::Undefined);
            }
            "concat" | "flat" => {
                let nested = if name == "flat" {
                    std::mem::take(&mut items)
                } else {
                    call.arguments.to_vec()
                };
                open |= self.flatten_into(&mut items, nested);
            }
            "slice" => match range(call, items.len()) {
                Some(range) => items = items[range].to_vec(),
                None => open = true,
            },
            "entries" => {
                let pairs = (0..)
                    .zip(items)
                    .map(|(index, item)| self.array(vec![Value::Number(index), item]));
                items = pairs.collect();
            }
            "reverse" | "toReversed" => items.reverse(),
            "sort" | "toSorted" | "values" => {}
            _ => return Value::Unknown,
        }
        self.array_at(None, items, open)
    }

    /// Returns whether items may be missing.
    fn flatten_into(&mut self, items: &mut Vec<Value>, nested: Vec<Value>) -> bool {
        let mut open = false;
        for value in nested {
            if value.alternatives().any(|it| it.is_array()) {
                let (inner, more) = self.known_items(&value);
                items.extend(inner.into_iter().take(MAX_ITEMS.saturating_sub(items.len())));
                open |= more;
            } else {
                items.push(value);
            }
        }
        open
    }

    fn iterate(&mut self, name: &str, items: Vec<Value>, mut open: bool, call: &Call) -> Value {
        let (callback, this) = (call.argument(0), call.arguments.get(1));
        let results: Vec<Value> = (0..)
            .zip(&items)
            .map(|(index, item)| {
                self.call_with(callback, this, &[item.clone(), Value::Number(index)])
            })
            .collect();
        if open {
            self.run_callbacks(call);
        }
        let truths = || results.iter().map(Value::truth);
        let kept = || items.iter().zip(truths()).filter(|(_, truth)| *truth != Some(false));
        let items = match name {
            "map" => results,
            "flatMap" => {
                let mut flat = Vec::new();
                open |= self.flatten_into(&mut flat, results);
                flat
            }
            "filter" => kept().map(|(item, _)| item.clone()).collect(),
            "find" if !open => {
                let sure = kept().position(|(_, truth)| truth.is_some());
                return Value::any_of(
                    kept().take(sure.map_or(usize::MAX, |it| it + 1)).map(|it| it.0.clone()),
                );
            }
            "some" | "every" => {
                let decisive = name == "some";
                let is_known = !open && truths().all(|truth| truth.is_some());
                return truths()
                    .find(|&it| it == Some(decisive))
                    .unwrap_or(is_known.then_some(!decisive))
                    .into();
            }
            _ => return Value::Unknown,
        };
        self.array_at(None, items, open)
    }
}

fn offset(index: i32, length: usize) -> usize {
    let distance = index.unsigned_abs() as usize;
    if index < 0 { length.saturating_sub(distance) } else { distance.min(length) }
}

/// The range that `slice` selects.
pub(super) fn range(call: &Call, length: usize) -> Option<std::ops::Range<usize>> {
    let bound = |index, default| match call.argument(index) {
        Value::Number(number) => Some(offset(*number, length)),
        Value::Undefined => Some(default),
        _ => None,
    };
    let start = bound(0, 0)?;
    Some(start..bound(1, length)?.max(start))
}
