//! Dicts, and the instances of their subclasses.

use std::rc::Rc;

use itertools::Itertools;
use smol_str::{SmolStr, format_smolstr};

use super::{
    Arguments, Host, classes, is_opaque, lists, modules, own, present, raise, settings, write,
};
use crate::extract::{
    interpret::{Call, Evaluator, Object, Value, native, parts},
    workspace::FileId,
};

const DICT: &str = "dict";
/// The member that holds the values. Keys that are no text are kept in [`KEYS`], under the same names.
const ENTRIES: &str = "%entries";
const KEYS: &str = "%keys";
/// An unknown key selects any value of a table up to this size.
const MAX_TABLE_ROWS: usize = 8;

pub(super) fn is_dict(value: &Value) -> bool {
    value.own(ENTRIES).is_some()
}

/// Whether it is a dict, and of no subclass.
pub(super) fn is_literal(value: &Value) -> bool {
    parts(value, DICT).is_some()
}

fn table(dict: &Value) -> Option<Rc<Object>> {
    dict.own(ENTRIES)?.as_object().cloned()
}

pub(super) fn give_entries(py: &mut Evaluator<impl Host>, dict: &Value) {
    dict.as_object().inspect(|it| it.define(ENTRIES, py.object([])));
}

pub(super) fn new(
    py: &mut Evaluator<impl Host>,
    pairs: impl IntoIterator<Item = (Value, Value)>,
) -> Value {
    let dict = native(py, DICT, Vec::new(), None);
    give_entries(py, &dict);
    pairs.into_iter().for_each(|(key, value)| set(py, &dict, &key, value));
    dict
}

/// `globals()`, which changes the module.
pub(super) fn of_module(py: &mut Evaluator<impl Host>, file: FileId) -> Value {
    let dict = native(py, DICT, Vec::new(), None);
    dict.as_object().inspect(|it| it.define(ENTRIES, Value::Object(modules::namespace(py, file))));
    dict
}

/// `vars(object)`.
pub(super) fn of_attributes(py: &mut Evaluator<impl Host>, object: &Value) -> Value {
    let names = super::builtins::attribute_names(py, object, false);
    let pairs =
        names.iter().map(|name| (name.as_str().into(), py.member(object, name))).collect_vec();
    new(py, pairs)
}

fn name_of(py: &mut Evaluator<impl Host>, key: &Value) -> Option<SmolStr> {
    Some(match &settings::plain(py, key) {
        Value::String(text) => text.clone(),
        Value::Null => "\0".into(),
        Value::Module(file) => format_smolstr!("\0m{}", file.0),
        key if key.is_array() => {
            let names = py
                .items(key)
                .iter()
                .map(|it| (!it.is_array()).then(|| name_of(py, it))?)
                .collect::<Option<Vec<_>>>()?;
            format_smolstr!("\0({})", names.join(","))
        }
        Value::Object(object) => format_smolstr!("\0o{}", Rc::as_ptr(object).addr()),
        other => format_smolstr!("\0{}", other.as_key()?),
    })
}

pub(super) fn set(py: &mut Evaluator<impl Host>, dict: &Value, key: &Value, value: Value) {
    let (Some(object), Some(table)) = (dict.as_object(), table(dict)) else { return };
    let Ok(key) = present(key).exactly_one() else { return table.leave_open() };
    let Some(name) = name_of(py, key) else { return table.leave_open() };
    if name.starts_with('\0') {
        let keys = object.own(KEYS).unwrap_or_else(|| py.object([]));
        keys.as_object().inspect(|keys| keys.define(name.clone(), key.clone()));
        object.define(KEYS, keys);
    }
    write(py, &Value::Object(table), &name, value);
}

/// `None` if the key is surely missing. In a dict that may have more, it is a setting with no default.
fn find(py: &mut Evaluator<impl Host>, dict: &Value, key: &Value) -> Option<Value> {
    let table = table(dict)?;
    let Some(name) = name_of(py, key) else { return Some(Value::Unknown) };
    let found = own(&table, &name).map(|it| modules::imported(py, &it));
    found.or_else(|| table.is_open().then(|| settings::named(py, key, &Value::Undefined)))
}

/// `dict[key]`.
pub(super) fn get(py: &mut Evaluator<impl Host>, dict: &Value, key: &Value) -> Value {
    let rows = is_opaque(key)
        .then(|| entries(py, dict))
        .filter(|it| (1..=MAX_TABLE_ROWS).contains(&it.len()));
    if let Some(rows) = rows {
        return Value::any_of(rows.into_iter().map(|(_, value)| value));
    }
    let found = find(py, dict, key);
    if found.as_ref().is_none_or(settings::is_unset)
        && let Some(fallback) = classes::from_class(py, dict, "__missing__")
    {
        return py.call(&fallback, std::slice::from_ref(key));
    }
    found.map_or_else(|| raise(py, "KeyError"), |it| Value::any_of(present(&it).cloned()))
}

pub(super) fn contains(py: &mut Evaluator<impl Host>, dict: &Value, key: &Value) -> Value {
    match find(py, dict, key) {
        None => Value::Bool(false),
        Some(unset) if settings::is_unset(&unset) => {
            settings::derived(py, Value::Bool(false), &[unset])
        }
        Some(_) if name_of(py, key).is_none() => Value::Unknown,
        Some(found) => {
            (present(&found).count() == found.alternatives().count()).then_some(true).into()
        }
    }
}

pub(super) fn truth(dict: &Value) -> Option<bool> {
    let table = table(dict)?;
    let is_filled = table.own_entries().iter().any(|(_, it)| present(it).next().is_some());
    (is_filled || !table.is_open()).then_some(is_filled)
}

pub fn entries(py: &mut Evaluator<impl Host>, dict: &Value) -> Vec<(Value, Value)> {
    let rows = table(dict).map(|it| it.own_entries()).unwrap_or_default();
    py.spend(rows.len());
    let key = |name: SmolStr| {
        dict.own(KEYS).and_then(|keys| keys.own(&name)).unwrap_or(Value::String(name))
    };
    let rows = rows.into_iter().filter(|(_, value)| !matches!(value, Value::Undefined));
    rows.map(|(name, value)| (key(name), modules::imported(py, &value))).collect()
}

/// One item for each entry, and an unknown one if there may be more.
fn listed<D: Host>(
    py: &mut Evaluator<D>,
    dict: &Value,
    item: fn(&mut Evaluator<D>, Value, Value) -> Value,
) -> Vec<Value> {
    let more = table(dict).is_some_and(|it| it.is_open()).then_some(Value::Unknown);
    entries(py, dict).into_iter().map(|(key, value)| item(py, key, value)).chain(more).collect()
}

pub(super) fn keys(py: &mut Evaluator<impl Host>, dict: &Value) -> Vec<Value> {
    listed(py, dict, |_, key, _| key)
}

/// Adds the entries of another dict, or a list of pairs.
pub(super) fn update(py: &mut Evaluator<impl Host>, dict: &Value, source: &Value) {
    for source in settings::plain(py, source).alternatives().filter(|it| !it.is_nullish()) {
        let pairs = if is_dict(source) {
            let more = table(source).is_some_and(|it| it.is_open()).then(Default::default);
            entries(py, source).into_iter().chain(more).collect_vec()
        } else {
            lists::items(py, source)
                .iter()
                .map(|pair| py.items(pair).into_iter().collect_tuple().unwrap_or_default())
                .collect()
        };
        pairs.into_iter().for_each(|(key, value)| set(py, dict, &key, value));
    }
}

pub(super) fn method(
    py: &mut Evaluator<impl Host>,
    dict: &Value,
    name: &str,
    call: &Call,
) -> Option<Value> {
    let arguments = Arguments::new(call.arguments);
    let (key, default) = (call.argument(0), arguments.get(1, "default").unwrap_or(Value::Null));
    let list = match name {
        "get" | "pop" | "setdefault" => {
            return Some(settings::plainly(py, std::slice::from_ref(key), &mut |py, key| {
                let value = match find(py, dict, &key[0]) {
                    None => default.clone(),
                    Some(unset) if settings::is_unset(&unset) => {
                        settings::named(py, &key[0], &default)
                    }
                    Some(found) => {
                        py.each(&found, |_, it| present(it).next().unwrap_or(&default).clone())
                    }
                };
                if name != "get" {
                    set(
                        py,
                        dict,
                        &key[0],
                        if name == "pop" { Value::Undefined } else { value.clone() },
                    );
                }
                value
            }));
        }
        "__getitem__" => return Some(get(py, dict, key)),
        "__contains__" => return Some(contains(py, dict, key)),
        "__setitem__" => {
            set(py, dict, key, call.argument(1).clone());
            return Some(Value::Null);
        }
        "update" | "__init__" => {
            arguments.positional.iter().for_each(|source| update(py, dict, source));
            arguments.keywords().for_each(|(key, value)| set(py, dict, &Value::String(key), value));
            return Some(Value::Null);
        }
        "copy" => {
            let copy = new(py, []);
            update(py, &copy, dict);
            return Some(copy);
        }
        "keys" => keys(py, dict),
        "values" => listed(py, dict, |_, _, value| value),
        "items" => listed(py, dict, |py, key, value| lists::tuple(py, vec![key, value])),
        _ => return None,
    };
    Some(py.array(list))
}
