//! The methods of arrays.

use std::rc::Rc;

use super::{Js, array_changes::sort};
use crate::extract::{
    interpret::{Call, Code, Domain, Evaluator, MAX_ITEMS, Object, Value, offset},
    lang::script::Node,
};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn array_method(&mut self, array: &Rc<Object>, name: &str, call: &Call) -> Value {
        if matches!(
            name,
            "push" | "unshift" | "pop" | "shift" | "splice" | "fill" | "reverse" | "sort"
        ) {
            return self.change_array(array, name, call);
        }
        if name == "join"
            && array.is_open()
            && let Some(variants) = self.variants(array)
        {
            return self.each(&variants, |this, it| {
                it.as_object().map_or(Value::Unknown, |it| this.array_method(it, name, call))
            });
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
                let separator = match call.argument(0) {
                    Value::Undefined => ",".into(),
                    given => given.clone(),
                };
                let blank =
                    |_: &mut Self, it: &Value| if it.is_nullish() { "".into() } else { it.clone() };
                let items: Vec<Value> = items.iter().map(|item| self.each(item, blank)).collect();
                return self.joined(itertools::intersperse(items, separator));
            }
            "includes" => {
                let found = || items.iter().map(|item| item.equals(call.argument(0), true));
                let is_absent = !open && found().all(|it| it == Some(false));
                return found()
                    .find(|&it| it == Some(true))
                    .unwrap_or(is_absent.then_some(false))
                    .into();
            }
            "indexOf" if !open && call.arguments.len() == 1 => {
                let first = (0..)
                    .zip(&items)
                    .map(|(at, item)| (at, item.equals(call.argument(0), true)))
                    .find(|it| it.1 != Some(false));
                return match first {
                    Some((at, Some(_))) => Value::Number(at),
                    Some(_) => Value::Unknown,
                    None => Value::Number(-1),
                };
            }
            "at" if let (Value::Number(index), false) = (call.argument(0), open) => {
                let item = items
                    .get(offset(*index, items.len()))
                    .filter(|_| *index >= -(items.len() as i32));
                return item.cloned().unwrap_or(Value::Undefined);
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
                Some(range) if !open => items = items[range].to_vec(),
                _ => open = true,
            },
            "entries" => {
                let pairs = (0..)
                    .zip(items)
                    .map(|(index, item)| self.array(vec![Value::Number(index), item]));
                items = pairs.collect();
            }
            "toReversed" => items.reverse(),
            "toSorted" => open |= !sort(&mut items, call),
            "values" => {}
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
                // What is not known may be a list.
                open |= value.alternatives().any(|it| it.type_name().is_none());
                items.push(value);
            }
        }
        open
    }

    fn iterate(&mut self, name: &str, items: Vec<Value>, mut open: bool, call: &Call) -> Value {
        let (callback, this) = (call.argument(0), call.arguments.get(1));
        // The result after which no further item is looked at.
        let decisive =
            matches!(name, "find" | "findIndex" | "some" | "every").then_some(name != "every");
        let mut results: Vec<Value> = Vec::new();
        let mut visit = |js: &mut Self| {
            let mut may_have_stopped = false;
            for (index, item) in (0..).zip(&items) {
                let arguments =
                    [item.clone(), if open { Value::Unknown } else { Value::Number(index) }];
                let run = |js: &mut Self| js.call_with(callback, this, &arguments);
                results.push(if may_have_stopped { js.perhaps(run) } else { run(js) });
                let truth = results.last().and_then(Value::truth);
                if decisive.is_some() && truth == decisive && !open {
                    break;
                }
                may_have_stopped |= decisive.is_some() && truth.is_none();
            }
        };
        if open {
            self.roughly(visit);
            self.call_for_more(call);
        } else {
            visit(self);
        }
        let truths = || results.iter().map(Value::truth);
        let items = match name {
            "map" => results,
            "flatMap" => {
                let mut flat = Vec::new();
                open |= self.flatten_into(&mut flat, results);
                flat
            }
            "filter" => {
                return self.filtered(items.into_iter().zip(truths()).collect(), open, callback);
            }
            "find" if !open => {
                let found = items.iter().zip(truths()).filter(|(_, truth)| *truth != Some(false));
                let found = Value::any_of(found.map(|it| it.0.clone()));
                return if truths().any(|it| it == Some(true)) { found } else { found.or_no_row() };
            }
            "findIndex" if !open && truths().all(|it| it.is_some()) => {
                return Value::Number(
                    truths().position(|it| it == Some(true)).map_or(-1, |at| at as i32),
                );
            }
            "some" | "every" if !open && truths().any(|it| it == decisive) => {
                return decisive.into();
            }
            "some" | "every" if !open && truths().all(|it| it.is_some()) => {
                return decisive.map(|it| !it).into();
            }
            _ => return Value::Unknown,
        };
        self.array_at(None, items, open)
    }

    /// Runs the callback of a method such as `forEach` for items that are not known.
    pub(super) fn call_for_more(&mut self, call: &Call) {
        if !self.build_for_unknown_items(call) {
            self.run_callbacks(call);
        }
    }

    /// The same, only if the callback assigns or adds to something. Returns whether it does.
    pub(super) fn build_for_unknown_items(&mut self, call: &Call) -> bool {
        let builds = |(file, function): Code| {
            self.scripts.get(file).is_some_and(|script| {
                script[function].nodes().any(|node| {
                    matches!(script[node], Node::Assign { .. })
                        || script.call(node).is_some_and(|it| matches!(it.name, "push" | "unshift"))
                })
            })
        };
        let callback = call.arguments.iter().find(|it| it.function().is_some_and(builds));
        callback.inspect(|callback| self.call_for_unknown_items(callback)).is_some()
    }

    /// The items that a filter may keep, each with whether it does. If only the last is in doubt, as in
    /// `['users', id].filter(Boolean)`, both outcomes are known.
    fn filtered(
        &mut self,
        mut items: Vec<(Value, Option<bool>)>,
        open: bool,
        test: &Value,
    ) -> Value {
        items.retain(|(_, is_kept)| *is_kept != Some(false));
        let (doubts, is_last_in_doubt) = (
            items.iter().filter(|it| it.1.is_none()).count(),
            items.last().is_some_and(|it| it.1.is_none()),
        );
        let is_truth = test.external_name() == Some("Boolean");
        let kept =
            |(item, _): (Value, Option<bool>)| if is_truth { item.where_true() } else { item };
        let items: Vec<Value> = items.into_iter().map(kept).collect();
        let result = self.array_at(None, items.clone(), open || doubts > 0);
        if let Some(array) = result.as_object().filter(|_| !open && doubts > 0) {
            let shorter = is_last_in_doubt.then(|| self.array(items[..items.len() - 1].to_vec()));
            let others = (doubts > usize::from(is_last_in_doubt)).then_some(Value::Unknown);
            let variants =
                Value::any_of([self.array(items)].into_iter().chain(shorter).chain(others));
            self.vary(array, variants.clone(), variants);
        }
        result
    }
}

/// The range that `slice` selects.
fn range(call: &Call, length: usize) -> Option<std::ops::Range<usize>> {
    let bound = |index, default| match call.argument(index) {
        Value::Number(number) => Some(offset(*number, length)),
        Value::Undefined => Some(default),
        _ => None,
    };
    let start = bound(0, 0)?;
    Some(start..bound(1, length)?.max(start))
}
