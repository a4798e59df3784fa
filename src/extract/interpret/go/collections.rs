//! Slices and maps. `append` makes a new slice, so a branch is undone by its variable alone.

use super::{Host, MAP, number, settings, tuple};
use crate::extract::interpret::{Evaluator, MAX_ITEMS, Value, native, parts};

/// The tag of an item that only some branches have appended. Its part is the item.
const PERHAPS: &str = "perhaps";

/// The items of a slice, or of each slice that a value may be, and whether there may be more.
fn merged(go: &mut Evaluator<impl Host>, slice: &Value) -> (Vec<Value>, bool) {
    let slice = settings::plain(go, slice);
    let (lists, open): (Vec<_>, Vec<_>) = slice.alternatives().map(|it| go.known_items(it)).unzip();
    let is_open = open.contains(&true);
    let Some(first) = lists.first() else { return (Vec::new(), is_open) };
    let agree = |index: &usize| {
        lists.iter().all(|it| it.get(*index).is_some_and(|it| it.is_same(&first[*index])))
    };
    let shared = (0..first.len()).take_while(agree).count();
    let mut all = first[..shared].to_vec();
    for list in &lists {
        let earlier = all.len();
        go.spend((earlier - shared) * (list.len() - shared) / 16);
        for item in list[shared..].iter().map(bare) {
            if !all[shared..earlier].iter().any(|it| bare(it).is_same(item)) {
                all.push(native(go, PERHAPS, vec![item.clone()], None));
            }
        }
    }
    (all, is_open)
}

fn bare(item: &Value) -> &Value {
    parts(item, PERHAPS).map_or(item, |parts| &parts[0])
}

/// The items that a slice may have. Any further ones are one that is not known.
pub fn items(go: &mut Evaluator<impl Host>, slice: &Value) -> Vec<Value> {
    let (items, is_open) = merged(go, slice);
    items.iter().map(bare).cloned().chain(is_open.then_some(Value::Unknown)).collect()
}

/// `slice...`
pub(super) fn spread(go: &mut Evaluator<impl Host>, slice: &Value) -> Value {
    let items = items(go, slice);
    go.array(items)
}

pub(super) fn append(go: &mut Evaluator<impl Host>, slice: &Value, more: &[Value]) -> Value {
    let (mut items, is_open) = merged(go, slice);
    items.extend_from_slice(more);
    go.array_at(slice.alternatives().find_map(Value::place), items, is_open)
}

/// Each round is a key, a value, and whether it takes place.
pub(super) fn range(go: &mut Evaluator<impl Host>, collection: &Value) -> Value {
    let (rounds, is_open): (Vec<[Value; 3]>, bool) = match settings::plain(go, collection) {
        Value::Number(count) => (
            (0..count.min(MAX_ITEMS as i32))
                .map(|it| [Value::Number(it), Value::Undefined, Value::Bool(true)])
                .collect(),
            false,
        ),
        Value::Object(map) if map.native(MAP).is_some() => {
            let round = |(key, value): (_, Value)| {
                let present =
                    Value::any_of(value.alternatives().filter(|it| !it.is_nullish()).cloned());
                let is_sure = present.alternatives().count() == value.alternatives().count();
                [Value::String(key), present, is_sure.then_some(true).into()]
            };
            (map.own_entries().into_iter().map(round).collect(), map.is_open())
        }
        slice => {
            let (items, is_open) = merged(go, &slice);
            let round = |(item, index): (&Value, i32)| {
                [
                    Value::Number(index),
                    bare(item).clone(),
                    parts(item, PERHAPS).is_none().then_some(true).into(),
                ]
            };
            (items.iter().zip(0..).map(round).collect(), is_open)
        }
    };
    let rounds = rounds.into_iter().map(|round| tuple(go, round.into())).collect();
    go.array_at(None, rounds, is_open)
}

/// An item, and whether it is there. A function or type is given type arguments this way.
pub(super) fn lookup(go: &mut Evaluator<impl Host>, collection: &Value, key: &Value) -> [Value; 2] {
    let key =
        &if key.is_nullish() && collection.is_array() { Value::Number(0) } else { key.clone() };
    match collection {
        Value::Object(map) if map.native(MAP).is_some() => {
            match key.as_key().map(|it| map.own(&it)) {
                Some(Some(item)) => [
                    item.clone(),
                    item.alternatives().all(|it| !it.is_nullish()).then_some(true).into(),
                ],
                Some(None) if !map.is_open() => [Value::Undefined, Value::Bool(false)],
                _ => Default::default(),
            }
        }
        Value::Object(_) if !collection.is_array() => [collection.clone(), Value::Unknown],
        Value::Undefined => [Value::Undefined, Value::Bool(false)],
        Value::Object(_) | Value::String(_) | Value::Text(_) if key.as_key().is_some() => {
            [bare(&go.index(collection, key)).clone(), Value::Unknown]
        }
        _ => Default::default(),
    }
}

pub(super) fn length(go: &mut Evaluator<impl Host>, collection: &Value) -> Option<usize> {
    match collection {
        Value::Undefined => Some(0),
        Value::String(text) => Some(text.len()),
        Value::Object(map) if map.native(MAP).is_some() => {
            (!map.is_open()).then(|| map.own_entries().len())
        }
        _ => {
            let (items, is_open) = merged(go, collection);
            (!is_open && items.iter().all(|it| parts(it, PERHAPS).is_none())).then_some(items.len())
        }
    }
}

pub(super) fn slice(
    go: &mut Evaluator<impl Host>,
    whole: &Value,
    start: &Value,
    end: &Value,
) -> Option<Value> {
    let bound = |value| usize::try_from(number(value)?).ok();
    let length = length(go, whole)?;
    let range = bound(start)?..if end.is_nullish() { length } else { bound(end)? };
    if let Value::String(text) = whole {
        return Some(text.get(range)?.into());
    }
    let items = items(go, whole).get(range)?.to_vec();
    Some(go.array_at(whole.place(), items, false))
}
