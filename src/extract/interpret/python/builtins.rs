//! The built-in functions that look inside values, and those that only a prelude has.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    Arguments, Host, classes, dicts, is_opaque, lists, modules, present, raise, settings,
    site_in_tree, strings,
};
use crate::extract::interpret::{Call, Dialect, Evaluator, MAX_ITEMS, Root, Value, native};

pub(super) fn call<D: Host>(py: &mut Evaluator<D>, name: &str, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    let wrap = |py: &mut _, tag| native(py, tag, vec![first.clone()], None);
    Some(match name {
        "property" => wrap(py, classes::PROPERTY),
        "classmethod" => wrap(py, classes::CLASS_METHOD),
        "staticmethod" => wrap(py, classes::STATIC_METHOD),
        "super" => native(py, classes::SUPER, vec![first.clone(), call.argument(1).clone()], None),
        "str" => strings::concatenate(py, call.arguments.get(..1).unwrap_or_default()),
        "globals" => dicts::of_module(py, call.site?.file),
        "list" | "set" | "frozenset" | "iter" | "tuple" => {
            let items = lists::items(py, first);
            let list = if name == "tuple" { lists::tuple(py, items) } else { py.array(items) };
            settings::derived(py, list, call.arguments)
        }
        "sorted" => lists::sorted(py, first),
        "dict" => {
            let dict = dicts::new(py, []);
            dicts::method(py, &dict, "update", call);
            dict
        }
        _ if let Some(method) = name.strip_prefix("dict.") => dicts::method(
            py,
            first,
            method,
            &Call { arguments: call.arguments.get(1..)?, ..*call },
        )?,
        "setattr" => {
            for name in call.argument(1).alternatives().filter_map(Value::as_str) {
                classes::set_attribute(py, first, name, call.argument(2));
            }
            Value::Null
        }
        "getattr" => settings::plainly(py, call.arguments.get(..2)?, &mut |py, it| {
            get_attribute(py, &it[0], &it[1], call.arguments.get(2))
        }),
        "type" if call.arguments.len() == 3 => {
            let bases = lists::items(py, call.argument(1));
            let class = classes::new_class(py, first, &bases, call.site);
            for (name, value) in dicts::entries(py, call.argument(2)) {
                classes::set_attribute(py, &class, name.as_str()?, &value);
            }
            class
        }
        "hasattr" | "isinstance" | "issubclass" | "type" | "callable" | "len" | "bool" | "int"
        | "range" | "dir" | "vars" => {
            settings::plainly(py, Arguments::new(call.arguments).positional, &mut |py, it| {
                inspect(py, name, it).unwrap_or_default()
            })
        }
        _ => return None,
    })
}

/// An attribute that may or may not be there is a setting with that default.
fn get_attribute(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    name: &Value,
    default: Option<&Value>,
) -> Value {
    let Some(text) = name.as_str() else { return Value::Unknown };
    match (classes::attribute(py, object, text), default) {
        (None, None) => raise(py, "AttributeError"),
        (None, Some(default)) => default.clone(),
        (Some(found), Some(default))
            if settings::is_unset(&found)
                || (is_opaque(&found) && !is_defined(py, object, text)) =>
        {
            settings::named(py, name, default)
        }
        (Some(found), _) => found,
    }
}

fn is_defined(py: &mut Evaluator<impl Host>, object: &Value, name: &str) -> bool {
    let class = classes::class_of(object).unwrap_or(object);
    matches!(object, Value::Module(_))
        || object.own(name).is_some()
        || classes::defined(py, class, name).is_some()
}

fn inspect<D: Host>(py: &mut Evaluator<D>, function: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (function, arguments) {
        ("hasattr", [object, Value::String(name)]) => match classes::attribute(py, object, name) {
            Some(unset) if settings::is_unset(&unset) => {
                settings::derived(py, Value::Bool(false), &[unset])
            }
            Some(found) if is_opaque(&found) && !is_defined(py, object, name) => return None,
            found => Value::Bool(found.is_some()),
        },
        ("isinstance" | "issubclass", [subject, wanted]) => {
            let class =
                if function == "isinstance" { type_of(py, subject)? } else { subject.clone() };
            let wanted = if wanted.is_array() { py.items(wanted) } else { vec![wanted.clone()] };
            let derives = |it: &Value| match (classes::builtin_name(&class), it) {
                (Some("list"), _) if classes::builtin_name(it) == Some("set") => Some(true),
                (Some(_), Value::External(other)) if other.package().is_some() => other
                    .root_name()
                    .starts_with("collections")
                    .then_some(())
                    .map_or(Some(false), |()| None),
                (Some(own), _) => {
                    (!matches!(it, Value::Unknown)).then(|| classes::builtin_name(it) == Some(own))
                }
                _ => classes::derives_from(&class, it),
            };
            let outcomes = wanted.iter().map(derives).collect_vec();
            Value::Bool(
                outcomes.contains(&Some(true))
                    || outcomes.into_iter().fold_options(false, |_, it| it)?,
            )
        }
        ("type", [value]) => type_of(py, value)?,
        ("callable", [value]) if !is_opaque(value) => Value::Bool(
            value.is_function()
                || classes::name(value).is_some()
                || classes::from_class(py, value, "__call__").is_some(),
        ),
        ("len", [value]) => {
            let items = lists::items(py, value);
            let is_counted = items
                .iter()
                .all(|it| !is_opaque(it) && present(it).count() == it.alternatives().count());
            is_counted.then_some(Value::Number(items.len() as i32))?
        }
        ("bool", [value]) => <D::Dialect as Dialect<D>>::truth(value).into(),
        ("int", [Value::Bool(truth)]) => Value::Number(i32::from(*truth)),
        ("int", [value]) => Value::Number(value.as_key()?.trim().parse().ok()?),
        ("range", &[Value::Number(end)]) => {
            py.array((0..end).take(MAX_ITEMS).map(Value::Number).collect())
        }
        ("range", &[Value::Number(start), Value::Number(end)]) => {
            py.array((start..end).take(MAX_ITEMS).map(Value::Number).collect())
        }
        ("dir", [object]) if !is_opaque(object) => {
            let names = attribute_names(py, object, true).into_iter().sorted().dedup();
            py.array(names.map(Value::String).collect())
        }
        ("vars", [object]) if !is_opaque(object) => dicts::of_attributes(py, object),
        _ => return None,
    })
}

fn type_of(py: &mut Evaluator<impl Host>, value: &Value) -> Option<Value> {
    let name = match value {
        _ if let Some(class) = classes::class_of(value) => return Some(class.clone()),
        Value::String(_) | Value::Text(_) => "str",
        Value::Number(_) => "int",
        Value::Bool(_) => "bool",
        Value::Null => "NoneType",
        Value::Module(_) => "module",
        _ if lists::is_tuple(value) => "tuple",
        _ if value.is_array() => "list",
        _ if dicts::is_dict(value) => "dict",
        _ if value.is_function() => "function",
        _ => classes::name(value).map(|_| "type")?,
    };
    Some(py.external(Root::Global(name.into())))
}

pub(super) fn attribute_names(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    with_class: bool,
) -> Vec<SmolStr> {
    if let Value::Module(file) = object {
        return modules::names(py, *file);
    }
    let class = classes::class_of(object).filter(|_| with_class).unwrap_or(object);
    let own = object.own_entries();
    let all = classes::entries(class).into_iter().chain(own);
    all.filter(|(name, value)| !name.starts_with('%') && present(value).next().is_some())
        .map(|(name, _)| name)
        .collect()
}

/// The functions of the module [`super::HOST`]. `prelude/_assay.pyi` describes them.
pub(super) fn for_prelude(py: &mut Evaluator<impl Host>, name: &str, call: &Call) -> Option<Value> {
    let (first, second) = (call.argument(0), call.argument(1));
    Some(match name {
        "setting" => settings::named(py, first, second),
        "environment" => settings::environment(py, first, second),
        "is_known" => Value::Bool(present(&settings::plain(py, first)).any(|it| !is_opaque(it))),
        "is_given" => Value::Bool(
            first.alternatives().any(|it| !settings::default_of(it).unwrap_or(it).is_nullish()),
        ),
        "declares" => Value::Bool(classes::binds(first, second.as_str()?)),
        "missing" => Value::Undefined,
        "fields" | "functions" => {
            let is_wanted = |name_of: &str, it: &Value| {
                if name == "fields" {
                    !name_of.starts_with('_')
                        && !classes::is_method(it)
                        && classes::name(it).is_none()
                } else {
                    it.is_function()
                }
            };
            let names =
                classes::entries(first).into_iter().filter(|(name, it)| is_wanted(name, it));
            py.array(names.map(|(name, _)| Value::String(name)).collect())
        }
        "defined" => settings::plainly(py, call.arguments.get(..2)?, &mut |py, it| {
            let found = it[1].as_str().and_then(|name| match &it[0] {
                &Value::Module(file) => modules::member(py, file, name),
                other => other.own(name).or_else(|| {
                    classes::defined(py, classes::class_of(other).unwrap_or(other), name)
                }),
            });
            found.unwrap_or_else(|| call.argument(2).clone())
        }),
        "is_in_tree" => settings::plainly(py, call.arguments, &mut |py, path| {
            path[0]
                .as_str()
                .map_or(Value::Unknown, |path| Value::Bool(modules::is_in_tree(py, path)))
        }),
        "list_folder" => settings::plainly(py, call.arguments, &mut |py, path| {
            path[0].as_str().map_or(Value::Unknown, |path| {
                modules::list_folder(py, path).unwrap_or(Value::Null)
            })
        }),
        "load" => {
            let from = site_in_tree(py, call).map(|it| it.file).or(py.dialect.importer)?;
            settings::plainly(py, call.arguments, &mut |py, name| {
                py.dialect.has_blind_import |= name[0].as_str().is_none();
                let Some(name) = name[0].as_str() else { return Value::Unknown };
                modules::import_now(py, from, name).unwrap_or(Value::Null)
            })
        }
        "fail" => raise(py, "ImportError"),
        _ => return None,
    })
}
