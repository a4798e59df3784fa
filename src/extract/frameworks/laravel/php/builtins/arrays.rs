//! Array functions.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{at, range};
use crate::extract::frameworks::laravel::php::{
    ANONYMOUS, Array, Interpreter, Key, MAX_ARRAY_ELEMENTS, Origin, Truth, Value, compare::equals,
};

impl<'a> Interpreter<'a> {
    pub(super) fn array_function(&mut self, name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
        let sorted = self.sorted(name, values).map(|sorted| (sorted, Value::Bool(true)));
        if let Some((changed, result)) = sorted.or_else(|| change(name, values)) {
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
    let result = match name {
        "array_push" => {
            changed = Rc::unwrap_or_clone(array());
            changed.append(rest());
            count(&changed)
        }
        "array_unshift" => {
            changed.append(rest().chain(array().entries()));
            count(&changed)
        }
        "array_shift" | "array_pop" => {
            let Some((array, origin)) = array().by_default() else {
                return Some((array().blurred(), Value::UNKNOWN));
            };
            let mut entries = array.entries();
            let taken = if name == "array_pop" { entries.next_back() } else { entries.next() };
            if name == "array_pop" {
                changed = entries.collect();
            } else {
                changed.append(entries);
            }
            taken.map(|(_, value)| value).unwrap_or_default().with(origin)
        }
        "reset" | "end" | "next" | "prev" => {
            changed = Rc::unwrap_or_clone(array());
            let length = changed.by_default().map_or(0, |(usual, _)| usual.len());
            changed.pointer = match name {
                "reset" => 0,
                "end" => length.saturating_sub(1),
                _ if changed.pointer >= length => length,
                "next" => changed.pointer + 1,
                _ => changed.pointer.checked_sub(1).unwrap_or(length),
            };
            ask("current", &[changed.clone().into()]).unwrap_or(Value::UNKNOWN)
        }
        _ => return None,
    };
    Some((changed, result))
}

fn count<'a>(array: &Array<'a>) -> Value<'a> {
    if array.is_certain() {
        return array.len().into();
    }
    array
        .by_default()
        .map_or(Value::UNKNOWN, |(usual, origin)| Value::from(usual.len()).with(origin))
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
        others().iter().map(|other| test(other)).fold(Truth::Known(true), Truth::and)
    };
    let keeps_keys = |index| at(values, index).truth().by_default();
    let mut built = Array::default();
    match name {
        "array_replace" if others().iter().any(|other| other.is_open()) => return None,
        "array_merge" | "array_replace" => {
            for value in values {
                if let Value::Unknown(ANONYMOUS) = value {
                    built.forget_named();
                }
                let array = value.to_array();
                if name == "array_merge" {
                    built.append(array.entries());
                } else {
                    array.entries().for_each(|(key, value)| built.overlay(key, value));
                }
            }
        }
        "array_merge_recursive" => {
            values.iter().for_each(|value| merge_deeply(&mut built, &value.to_array(), true))
        }
        "array_replace_recursive" => {
            values.iter().for_each(|value| merge_deeply(&mut built, &value.to_array(), false))
        }
        "array_values" => built = array(0).values().cloned().collect(),
        "array_keys" => {
            let array = array(0);
            built = array.iter().map(|(key, value)| as_present_as(value, array.key(key))).collect()
        }
        "array_flip" => {
            built = array(0)
                .iter()
                .map(|(key, value)| (Key::of(value), as_present_as(value, key.value())))
                .collect()
        }
        "array_reverse" if keeps_keys(1)? => built = array(0).entries().rev().collect(),
        "array_reverse" => built.append(array(0).entries().rev()),
        "array_unique" => {
            let (mut seen, mut is_sure) = (FxHashSet::default(), true);
            for (key, value) in array(0).entries() {
                let is_known = !value.text().contains(ANONYMOUS);
                if !is_known || !seen.contains(&value.text()) {
                    let is_first = seen.is_empty() && is_sure;
                    seen.insert(value.text());
                    is_sure &= is_known && value.presence().by_default() == Some(true);
                    let value = if is_sure || is_first { value } else { value.optional(None) };
                    built.insert(key, value);
                }
            }
        }
        "array_combine" if array(0).is_certain() && array(1).is_certain() => {
            let keys = array(0).values().map(text_key).collect_vec();
            keys.into_iter()
                .zip(array(1).values())
                .for_each(|(key, it)| built.add(key, it.clone()));
        }
        "array_fill_keys" => {
            for key in array(0).values() {
                built.add(text_key(key), as_present_as(key, at(values, 1)));
            }
        }
        "array_slice" => {
            let (array, _) = array(0).by_default()?;
            let range = range(array.len(), &at(values, 1), &at(values, 2))?;
            let entries = array.entries().skip(range.start).take(range.len());
            if keeps_keys(3)? {
                built = entries.collect();
            } else {
                built.append(entries);
            }
        }
        "array_diff" => built = keep(&|_, value| in_others(&|other| has_text(other, value).not())),
        "array_intersect" => built = keep(&|_, value| in_others(&|other| has_text(other, value))),
        "array_diff_key" => built = keep(&|key, _| in_others(&|other| has_key(other, key).not())),
        "array_intersect_key" => built = keep(&|key, _| in_others(&|other| has_key(other, key))),
        "range" if values.len() == 2 && values.iter().all(|value| letter(value).is_some()) => {
            let codes = values.iter().filter_map(letter).map(|code| Value::Int(code.into()));
            let codes = build(name, &codes.collect_vec())?;
            let letters = codes.values().filter_map(Value::int).map(|code| char::from(code as u8));
            built = letters.map(|letter| Value::from(letter.to_string())).collect();
        }
        "range" if values.iter().all(|value| matches!(value.numeric(), Some(Value::Int(_)))) => {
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
    let is_strict = at(values, 2).truth() == Truth::Known(true);
    match name {
        "count" | "sizeof" => return Some(count(values.first()?.array()?)),
        "in_array" => {
            let is_equal = |value: &Value<'a>| equals(value, &at(values, 0), is_strict);
            return Some(any(&at(values, 1).to_array(), is_equal).into());
        }
        "array_key_exists" | "key_exists" => {
            return Some(has_key(&at(values, 1).to_array(), &Key::of(&at(values, 0))).into());
        }
        _ => {}
    }
    let whole = values.get(usize::from(name == "array_search"))?.array()?;
    let (array, origin) = whole.by_default()?;
    let key = |entry: Option<(Key, Value)>| entry.map_or(Value::Null, |(key, _)| key.value());
    let or_false = |value: Option<&Value<'a>>| value.cloned().unwrap_or(Value::Bool(false));
    let answer = match name {
        "array_search" => {
            let mut tests =
                array.iter().map(|(key, it)| (key, equals(it, &at(values, 0), is_strict)));
            match tests.find(|(_, truth)| truth.by_default() != Some(false)) {
                Some((_, Truth::Unknown)) => Value::UNKNOWN,
                Some((key, Truth::Likely(_))) => key.value().with(Origin::Default),
                found => found.map_or(Value::Bool(false), |(key, _)| key.value()),
            }
        }
        "array_is_list" => array.is_list().into(),
        "array_key_first" => key(array.entries().next()),
        "array_key_last" => key(array.entries().next_back()),
        "key" => key(array.entries().nth(whole.pointer)),
        "current" => or_false(array.values().nth(whole.pointer)),
        "head" => or_false(array.values().next()),
        "last" => or_false(array.values().next_back()),
        "array_first" => array.values().next().cloned().unwrap_or_default(),
        "array_last" => array.values().next_back().cloned().unwrap_or_default(),
        _ => return None,
    };
    Some(answer.with(origin))
}

fn letter(value: &Value) -> Option<u8> {
    value.known_text()?.bytes().exactly_one().ok().filter(u8::is_ascii_alphabetic)
}

fn text_key(value: &Value) -> Key {
    value.text().as_str().into()
}

/// A value that is in an array exactly when `element` is.
pub fn as_present_as<'a>(element: &Value<'a>, value: Value<'a>) -> Value<'a> {
    match element.presence() {
        Truth::Known(_) => value,
        _ if element.stands_for_many() => element.clone(),
        truth => value.optional(truth.by_default()),
    }
}

fn any<'a>(array: &Array<'a>, test: impl Fn(&Value<'a>) -> Truth) -> Truth {
    let found = array.values().map(|value| value.presence().and(test(value)));
    found.fold(Truth::Known(false), Truth::or)
}

fn has_text<'a>(array: &Array<'a>, wanted: &Value<'a>) -> Truth {
    let as_text = |value: &Value<'a>| Value::from(value.text()).with(value.origin());
    any(array, |value| equals(&as_text(value), &as_text(wanted), true))
}

fn has_key(array: &Array, key: &Key) -> Truth {
    match array.get(key) {
        _ if key.is_anonymous() && array.len() > 0 => Truth::Unknown,
        Some(value) => value.presence(),
        None if array.is_open() => Truth::Unknown,
        None if key.value().settled().is_some_and(|(_, origin)| origin.is_some()) => {
            Truth::Likely(false)
        }
        None => Truth::Known(false),
    }
}

fn merge_deeply<'a>(into: &mut Array<'a>, from: &Array<'a>, appends: bool) {
    for (key, value) in from.entries() {
        match (into.get(&key), &key) {
            (_, Key::Int(_)) if appends => into.push(value),
            (Some(Value::Unknown(_)), _) if value.array().is_some() => {}
            (Some(old), _) if appends || (old.array().is_some() && value.array().is_some()) => {
                let mut merged = Rc::unwrap_or_clone(old.to_array());
                // Here null is a value like any other.
                if matches!(old.plain(), Value::Null) {
                    merged.push(Value::Null);
                }
                let more = if value.array().is_some() { value } else { Value::list([value]) };
                merge_deeply(&mut merged, &more.to_array(), appends);
                into.insert(key, merged.into());
            }
            _ => into.overlay(key, value),
        }
    }
}
