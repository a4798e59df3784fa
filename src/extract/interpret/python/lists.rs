//! Lists, tuples and sets, which are all arrays.

use itertools::Itertools;

use super::{Host, classes, dicts, intrinsics, is_opaque, present, settings};
use crate::extract::interpret::{Call, Evaluator, MAX_ITEMS, Value, offset};

/// Marks a tuple, which `+=` does not change in place.
const TUPLE: &str = "%tuple";

pub(super) fn tuple(py: &mut Evaluator<impl Host>, items: Vec<Value>) -> Value {
    as_tuple(py.array(items))
}

pub(super) fn as_tuple(array: Value) -> Value {
    array.as_object().inspect(|it| it.define(TUPLE, Value::Bool(true)));
    array
}

pub(super) fn is_tuple(value: &Value) -> bool {
    value.own(TUPLE).is_some()
}

fn perhaps(item: Value) -> Value {
    Value::any_of([item, Value::Undefined])
}

/// What iterating over a value gives. The items of something that is not known are that value, once.
pub fn items(py: &mut Evaluator<impl Host>, value: &Value) -> Vec<Value> {
    let value = &settings::plain(py, value);
    match value {
        Value::Either(_) => {
            let lists = value.alternatives().map(|it| items(py, it)).collect_vec();
            union(&lists)
        }
        Value::Undefined | Value::Null => Vec::new(),
        Value::String(text) => {
            text.chars().map(|it| Value::from(&*it.encode_utf8(&mut [0; 4]))).collect()
        }
        _ if value.is_array() => py.items(value),
        _ if dicts::is_dict(value) => dicts::keys(py, value),
        // Only an enum is a class that has items.
        _ if classes::name(value).is_some() => {
            let members = classes::entries(value)
                .into_iter()
                .filter(|(name, it)| !name.starts_with('_') && !classes::is_method(it));
            members.map(|(name, _)| py.member(value, &name)).collect()
        }
        _ if let Some(iterate) = classes::from_class(py, value, "__iter__") => {
            let iterator = py.call(&iterate, &[]);
            if iterator.is_array() { py.items(&iterator) } else { vec![Value::Unknown] }
        }
        _ => vec![if is_opaque(value) { value.clone() } else { Value::Unknown }],
    }
}

/// The items of all the lists. One that some list lacks may be absent.
fn union(lists: &[Vec<Value>]) -> Vec<Value> {
    let Some((first, others)) = lists.split_first() else { return Vec::new() };
    others.iter().fold(first.clone(), |first, second| {
        let is_same = |(a, b): &(&Value, &Value)| a.is_same(b);
        let start = first.iter().zip(second).take_while(is_same).count();
        let end = first[start..]
            .iter()
            .rev()
            .zip(second[start..].iter().rev())
            .take_while(is_same)
            .count();
        let (own, other) = (&first[start..first.len() - end], &second[start..second.len() - end]);
        // Where one list was only added to, at both ends, it is still there in one piece.
        let (short, long) = if own.len() <= other.len() { (own, other) } else { (other, own) };
        let at = short.first().and_then(|head| long.iter().position(|it| it.is_same(head)));
        let kept = at
            .filter(|&at| long[at..].iter().zip(short).take_while(is_same).count() == short.len());
        let middle = match kept {
            Some(at) => long
                .iter()
                .enumerate()
                .map(|(index, it)| {
                    if (at..at + short.len()).contains(&index) {
                        it.clone()
                    } else {
                        perhaps(it.clone())
                    }
                })
                .collect_vec(),
            None => own.iter().chain(other).cloned().map(perhaps).collect(),
        };
        [&first[..start], &middle, &first[first.len() - end..]].concat()
    })
}

/// One list for those that several branches left, so that a row of conditions does not multiply them.
pub(super) fn merge(
    py: &mut Evaluator<impl Host>,
    usual: &[Value],
    unusual: &[Value],
) -> Option<Value> {
    let all = || usual.iter().chain(unusual).map(|it| settings::default_of(it).unwrap_or(it));
    if !all().all(Value::is_array) || all().tuple_windows().all(|(a, b)| a.is_same(b)) {
        return None;
    }
    let lists = all().map(|it| py.items(it)).collect_vec();
    // The items of like tuples have a meaning by their place, and words are best left at their defaults.
    let is_record = all().any(is_tuple) && lists.iter().map(Vec::len).all_equal();
    let is_words = !unusual.is_empty() && lists.iter().flatten().all(Value::is_text);
    // A list that only puts the usual one under a prefix which is blank adds nothing.
    let needs_setting = |item: &Value| {
        item.as_object().is_some_and(|it| {
            it.own_entries().iter().any(|it| settings::needed_by(&it.1).is_some())
        })
    };
    let is_wrapper = matches!(&lists[usual.len()..], [only] if !only.is_empty() && only.iter().all(needs_setting));
    if is_record || is_words || is_wrapper {
        return None;
    }
    Some(py.array(union(&lists)))
}

/// Adds items at `position`, or at the end.
pub(super) fn insert(
    py: &mut Evaluator<impl Host>,
    list: &Value,
    position: Option<i32>,
    added: Vec<Value>,
) {
    py.spend(added.len() / 16);
    let Some((mut items, is_certain)) = list.as_object().and_then(|it| py.items_in_place(it))
    else {
        return;
    };
    let at = position.map_or(items.len(), |it| offset(it, items.len()));
    let room = MAX_ITEMS.saturating_sub(items.len());
    items.splice(
        at..at,
        added.into_iter().take(room).map(|it| if is_certain { it } else { perhaps(it) }),
    );
}

/// Replaces a run of items. Where that may not happen, each may be the old one or the new.
pub(super) fn replace(
    py: &mut Evaluator<impl Host>,
    list: &Value,
    at: usize,
    new: Option<Value>,
) -> Option<Value> {
    let (mut items, is_certain) = py.items_in_place(list.as_object()?)?;
    let old = items.get(at)?.clone();
    match new {
        None if is_certain => _ = items.remove(at),
        Some(new) if is_certain => items[at] = new,
        new => items[at] = Value::any_of([old.clone(), new.unwrap_or(Value::Undefined)]),
    }
    Some(old)
}

/// `item in items`.
pub(super) fn contains(py: &mut Evaluator<impl Host>, items: &[Value], item: &Value) -> Value {
    py.spend(items.len() / 16);
    let mut is_unsure = false;
    for candidate in items {
        let outcomes = present(candidate)
            .map(|it| intrinsics::equals(py, settings::default_of(it).unwrap_or(it), item))
            .collect_vec();
        match (&outcomes[..], candidate) {
            ([Some(true)], sure) if !matches!(sure, Value::Either(_)) => return Value::Bool(true),
            _ => is_unsure |= outcomes.iter().any(|&it| it != Some(false)),
        }
    }
    if is_unsure { Value::Unknown } else { Value::Bool(false) }
}

pub(super) fn method(
    py: &mut Evaluator<impl Host>,
    list: &Value,
    name: &str,
    call: &Call,
) -> Option<Value> {
    let (first, length) = (call.argument(0), list.as_object()?.len());
    let position = |py: &mut Evaluator<_>| {
        py.items(list).iter().position(|it| !is_opaque(it) && it.is_same(first))
    };
    match (name, first) {
        ("add", _) if position(py).is_some() => {}
        ("append" | "add", _) => insert(py, list, None, vec![first.clone()]),
        ("extend" | "update", _) => {
            let added = items(py, first);
            insert(py, list, None, added);
        }
        ("insert", Value::Number(at)) => {
            insert(py, list, Some(*at), vec![call.argument(1).clone()])
        }
        ("insert", _) => insert(py, list, None, vec![call.argument(1).clone()]),
        ("remove" | "discard", _) => {
            let at = position(py)?;
            replace(py, list, at, None);
        }
        ("pop", Value::Number(at)) => return replace(py, list, offset(*at, length), None),
        ("pop", Value::Undefined) => return replace(py, list, length.checked_sub(1)?, None),
        ("clear", _) => (0..length).rev().for_each(|at| _ = replace(py, list, at, None)),
        ("reverse", _) => py.items_in_place(list.as_object()?)?.0.reverse(),
        ("index", _) => return Some(Value::Number(position(py)? as i32)),
        ("copy" | "union", _) => {
            let all = [list, first].into_iter().flat_map(|it| items(py, it)).collect();
            return Some(py.array(all));
        }
        _ => return None,
    }
    Some(Value::Null)
}

/// `sorted`, which leaves the order alone unless all the items are text.
pub(super) fn sorted(py: &mut Evaluator<impl Host>, value: &Value) -> Value {
    let mut all = items(py, value);
    if all.iter().all(|it| it.as_str().is_some()) {
        all.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    py.array(all)
}
