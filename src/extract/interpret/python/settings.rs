//! Settings: values that have a default, and that an install may change.
//!
//! A setting is its default wherever a value is needed, and what is computed from one is a setting
//! too. A test on one runs both branches, after which variables go on with the default's.

use itertools::Itertools;

use super::{Host, is_opaque, present};
use crate::extract::interpret::{Evaluator, External, Part, Root, Value, native, parts};

/// Its parts are the default, the name of the setting that it comes from, and whether a blank went into it.
const SETTING: &str = "setting";
/// Starts the name of a global that stands for a blank setting, in a branch that needs it to be set.
const FILLED: char = '$';

pub fn is_setting(value: &Value) -> bool {
    parts(value, SETTING).is_some()
}

pub fn default_of(value: &Value) -> Option<&Value> {
    parts(value, SETTING).map(|parts| &parts[0])
}

/// `value` as the default of the setting `name`.
pub fn named(py: &mut Evaluator<impl Host>, name: &Value, value: &Value) -> Value {
    wrap(py, value, name.clone(), false)
}

/// A variable of the environment. One that the user gives is no longer a setting.
pub fn environment(py: &mut Evaluator<impl Host>, name: &Value, default: &Value) -> Value {
    let given = name.as_str().and_then(|name| py.scripts.env.get(name));
    let Some(given) = given else { return named(py, name, default) };
    match default_of(default).unwrap_or(default) {
        Value::Bool(_) => {
            Value::Bool(["1", "true", "yes", "on"].contains(&given.to_lowercase().as_str()))
        }
        Value::Object(_) => named(py, name, default),
        _ => given.as_str().into(),
    }
}

fn wrap(py: &mut Evaluator<impl Host>, value: &Value, name: Value, has_blank: bool) -> Value {
    let value = Value::any_of(value.alternatives().map(|it| default_of(it).unwrap_or(it).clone()));
    let is_data = match &value {
        Value::Object(object) => object.is_array() || super::dicts::is_literal(&value),
        Value::Either(_) => !value.alternatives().any(|it| {
            it.as_object().is_some() || matches!(it, Value::Module(_) | Value::Undefined)
        }),
        Value::Module(_) => false,
        other => !is_opaque(other),
    };
    let has_blank = has_blank || value.is_nullish() || value.as_str() == Some("");
    if is_data {
        native(py, SETTING, vec![value, name, Value::Bool(has_blank)], None)
    } else {
        value
    }
}

/// What a value is at the defaults.
pub fn plain(py: &mut Evaluator<impl Host>, value: &Value) -> Value {
    if matches!(value, Value::Either(_)) && value.alternatives().any(is_setting) {
        return py.each(value, plain);
    }
    let Some([default, origin, Value::Bool(has_blank)]) = parts(value, SETTING) else {
        return value.clone();
    };
    let is_own_test =
        |tested: &Value| parts(tested, SETTING).is_some_and(|it| it[1].is_same(origin));
    match (default, origin.as_str()) {
        (Value::Undefined, _) => Value::Unknown,
        (Value::Null | Value::String(_), Some(name))
            if *has_blank && py.overruled_tests().any(is_own_test) =>
        {
            py.external(Root::Global(format!("{FILLED}{name}").into()))
        }
        _ => default.clone(),
    }
}

/// The setting that a text needs, if it is only built where that is not blank.
pub fn needed_by(text: &Value) -> Option<String> {
    let name = |it: &External| it.root_name().strip_prefix(FILLED).map(str::to_owned);
    text.parts(None).find_map(|part| match part {
        Part::Hole(Value::External(external), _) => name(&external),
        _ => None,
    })
}

/// `result`, as a setting if it or one of the `operands` may be one.
pub fn derived(py: &mut Evaluator<impl Host>, result: Value, operands: &[Value]) -> Value {
    let sources = operands
        .iter()
        .chain([&result])
        .flat_map(Value::alternatives)
        .filter_map(|it| parts(it, SETTING));
    match sources.max_by_key(|it| it[2].truth()) {
        Some([_, name, Value::Bool(has_blank)]) if !matches!(result, Value::Undefined) => {
            wrap(py, &result, name.clone(), *has_blank)
        }
        _ => result,
    }
}

/// Applies `work` to each combination of the operands' alternatives, at their defaults.
pub fn plainly<'p, D: Host>(
    py: &mut Evaluator<'p, D>,
    operands: &[Value],
    work: &mut dyn FnMut(&mut Evaluator<'p, D>, &[Value]) -> Value,
) -> Value {
    const MAX_SPLIT_OPERANDS: usize = 3;
    if let Some(index) =
        operands.iter().take(MAX_SPLIT_OPERANDS).position(|it| matches!(it, Value::Either(_)))
    {
        let mut chosen = operands.to_vec();
        let result = py.each(&operands[index], |py, choice| {
            chosen[index] = choice.clone();
            if matches!(choice, Value::Undefined) {
                Value::Undefined
            } else {
                plainly(py, &chosen, work)
            }
        });
        return derived(py, result, &[]);
    }
    if !operands.iter().any(is_setting) {
        return work(py, operands);
    }
    let defaults = operands.iter().map(|it| plain(py, it)).collect_vec();
    let result = plainly(py, &defaults, work);
    derived(py, result, operands)
}

/// What the defaults leave in a variable. An object that only another branch makes is kept.
pub(super) fn merge(
    py: &mut Evaluator<impl Host>,
    usual: &[Value],
    unusual: &[Value],
) -> Option<Value> {
    usual.iter().flat_map(present).next()?;
    let value = Value::any_of(usual.iter().cloned());
    if unusual.iter().all(|other| usual.iter().any(|it| it.is_same(other))) {
        return (usual.len() == 1 || usual.iter().any(is_setting)).then(|| derived(py, value, &[]));
    }
    let is_object = |it: &Value| it.as_object().is_some() && !is_setting(it);
    if default_of(&value).unwrap_or(&value).is_nullish() && unusual.iter().any(is_object) {
        return None;
    }
    let value = derived(py, value, &[]);
    let name =
        unusual.iter().find_map(|it| Some(parts(it, SETTING)?[1].clone())).unwrap_or("".into());
    Some(if is_setting(&value) { value } else { wrap(py, &value, name, false) })
}

/// Whether a value is a setting that has no default.
pub fn is_unset(value: &Value) -> bool {
    matches!(default_of(value), Some(Value::Undefined))
}
