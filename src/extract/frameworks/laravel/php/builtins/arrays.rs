//! Array functions.

use std::rc::Rc;

use itertools::Itertools;

use super::{at, range};
use crate::extract::frameworks::laravel::php::{
    Array, Interpreter, Key, MAX_ARRAY_ELEMENTS, Truth, Value,
    operators::{compare, equals},
};

impl<'a> Interpreter<'a> {
    pub(super) fn array_function(&mut self, name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
        if let Some((changed, result)) = change(name, values) {
            self.changed_arguments = vec![(0, changed.into())];
            return Some(result);
        }
        build(name, values).map(Value::from).or_else(|| ask(name, values))
    }
}

/// Functions that change their first argument: its new value, and their result.
fn change<'a>(name: &str, values: &[Value<'a>]) -> Option<(Array<'a>, Value<'a>)> {
    let array = || at(values, 0).to_array();
    let rest = || values.iter().skip(1).map(|value| (Key::Int(0), value.clone()));
    let mut changed = Array::default();
    let mut result = Value::Bool(true);
    match name {
        "array_push" => changed.append(array().entries().chain(rest())),
        "array_unshift" => changed.append(rest().chain(array().entries())),
        "array_shift" => {
            result = array().values().next().map(Value::as_element).unwrap_or_default();
            changed.append(array().entries().skip(1));
        }
        "array_pop" => {
            result = array().values().next_back().map(Value::as_element).unwrap_or_default();
            changed = array().entries().rev().skip(1).collect_vec().into_iter().rev().collect();
        }
        "ksort" => changed = array().entries().sorted_by(|a, b| a.0.cmp(&b.0)).collect(),
        "sort" | "rsort" | "asort" | "natsort" => {
            let mut entries = array().entries().collect_vec();
            // Numbers and text have no one order, so a mixed array is ordered as text.
            if entries.iter().all(|(_, value)| value.number().is_some()) {
                entries.sort_by(|a, b| compare(&a.1, &b.1));
            } else {
                entries.sort_by_key(|(_, value)| value.text());
            }
            if name == "rsort" {
                entries.reverse();
            }
            let keeps_keys = matches!(name, "asort" | "natsort");
            changed = if keeps_keys {
                entries.into_iter().collect()
            } else {
                entries.into_iter().map(|entry| entry.1).collect()
            };
        }
        _ => return None,
    }
    Some((changed, result))
}

/// Functions that give a new array.
fn build<'a>(name: &str, values: &[Value<'a>]) -> Option<Array<'a>> {
    let array = |index| at(values, index).to_array();
    let others = || values.iter().skip(1).map(Value::to_array).collect_vec();
    let keep = |test: &dyn Fn(&Key, &Value<'a>) -> Truth| {
        let kept =
            array(0).entries().collect_vec().into_iter().filter_map(|(key, value)| {
                match test(&key, &value) {
                    Truth::Known(holds) => holds.then_some((key, value)),
                    truth => Some((key, value.optional(truth.by_default()))),
                }
            });
        kept.collect()
    };
    let in_others = |test: &dyn Fn(&Array<'a>) -> Truth| {
        others().iter().map(|other| test(other)).fold(Truth::Known(false), Truth::or)
    };
    let mut built = Array::default();
    match name {
        "array_merge" => values.iter().for_each(|value| built.append(value.to_array().entries())),
        "array_merge_recursive" => {
            values.iter().for_each(|value| merge_deeply(&mut built, &value.to_array(), true))
        }
        "array_replace_recursive" => {
            values.iter().for_each(|value| merge_deeply(&mut built, &value.to_array(), false))
        }
        "array_replace" => {
            built =
                values.iter().flat_map(|value| value.to_array().entries().collect_vec()).collect()
        }
        "array_values" => built = array(0).values().cloned().collect(),
        "array_keys" => {
            built = array(0).iter().map(|(key, value)| as_present_as(value, key.value())).collect()
        }
        "array_flip" => {
            built = array(0)
                .iter()
                .map(|(key, value)| (Key::of(value), as_present_as(value, key.value())))
                .collect()
        }
        "array_reverse" => built.append(array(0).entries().rev()),
        "array_unique" => {
            built = array(0)
                .entries()
                .unique_by(|(key, value)| value.known_text().cloned().ok_or(key.clone()))
                .collect()
        }
        "array_combine" => {
            built = array(0).values().map(Key::of).zip(array(1).values().cloned()).collect()
        }
        "array_fill_keys" => {
            built = array(0).values().map(|key| (Key::of(key), at(values, 1))).collect()
        }
        "array_slice" if !array(0).is_open() => {
            let range = range(array(0).len(), &at(values, 1), &at(values, 2))?;
            built.append(array(0).entries().skip(range.start).take(range.len()));
        }
        "array_diff" => {
            built = keep(&|_, value| in_others(&|other| contains(other, value, false)).not())
        }
        "array_intersect" => {
            built = keep(&|_, value| in_others(&|other| contains(other, value, false)))
        }
        "array_diff_key" => built = keep(&|key, _| in_others(&|other| has_key(other, key)).not()),
        "array_intersect_key" => built = keep(&|key, _| in_others(&|other| has_key(other, key))),
        "range" => {
            let (start, end) = (at(values, 0).int()?, at(values, 1).int()?);
            let step = usize::try_from(at(values, 2).int()?.unsigned_abs()).ok()?.max(1);
            let distances = (0..=start.abs_diff(end)).step_by(step).take(MAX_ARRAY_ELEMENTS + 1);
            let towards_end = |distance| {
                if start <= end {
                    start.wrapping_add_unsigned(distance)
                } else {
                    start.wrapping_sub_unsigned(distance)
                }
            };
            built = distances.map(|distance| Value::Int(towards_end(distance))).collect();
        }
        _ => return None,
    }
    Some(built)
}

/// Functions that ask something of an array.
fn ask<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let array =
        |index: usize| values.get(index).and_then(Value::array).filter(|array| !array.is_open());
    let element = |value: Option<&Value<'a>>| value.map_or(Value::Bool(false), Value::as_element);
    Some(match name {
        "count" | "sizeof" => {
            let origin = array(0)?
                .values()
                .find(|value| value.presence() != Truth::Known(true))
                .and_then(Value::origin);
            Value::from(array(0)?.usual_values().count()).with(origin)
        }
        "in_array" => contains(
            &at(values, 1).to_array(),
            &at(values, 0),
            at(values, 2).truth() == Truth::Known(true),
        )
        .into(),
        "array_key_exists" | "key_exists" if at(values, 0).settled().is_some() => {
            has_key(&at(values, 1).to_array(), &Key::of(&at(values, 0))).into()
        }
        "array_search" => {
            let needle = at(values, 0).settled()?.0;
            let found = array(1)?.iter().find(|(_, value)| value.plain().same(&needle));
            found.map_or(Value::Bool(false), |(key, _)| key.value())
        }
        "array_is_list" => array(0)?.is_list().into(),
        "array_key_first" | "key" => {
            array(0)?.iter().next().map_or(Value::Null, |(key, _)| key.value())
        }
        "array_key_last" => {
            array(0)?.iter().next_back().map_or(Value::Null, |(key, _)| key.value())
        }
        "reset" | "current" | "head" | "array_first" => element(array(0)?.usual_values().next()),
        "end" | "last" | "array_last" => element(array(0)?.usual_values().last()),
        _ => return None,
    })
}

/// A value that is in an array exactly when `element` is.
fn as_present_as<'a>(element: &Value<'a>, value: Value<'a>) -> Value<'a> {
    match element.presence() {
        Truth::Known(_) => value,
        _ if element.stands_for_many() => element.clone(),
        truth => value.optional(truth.by_default()),
    }
}

fn contains<'a>(array: &Array<'a>, needle: &Value<'a>, strict: bool) -> Truth {
    let found = array.values().map(|value| value.presence().and(equals(value, needle, strict)));
    found.fold(Truth::Known(false), Truth::or)
}

fn has_key(array: &Array, key: &Key) -> Truth {
    array
        .get(key)
        .map_or(if array.is_open() { Truth::Unknown } else { Truth::Known(false) }, Value::presence)
}

fn merge_deeply<'a>(into: &mut Array<'a>, from: &Array<'a>, appends: bool) {
    for (key, value) in from.entries() {
        match (into.get(&key), &key) {
            (_, Key::Int(_)) if appends => into.push(value),
            (Some(old), _) if appends || (old.array().is_some() && value.array().is_some()) => {
                let mut merged = Rc::unwrap_or_clone(old.to_array());
                merge_deeply(&mut merged, &value.to_array(), appends);
                into.insert(key, merged.into());
            }
            _ => into.insert(key, value),
        }
    }
}
