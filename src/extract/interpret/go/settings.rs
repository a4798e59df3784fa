//! Settings: flags, variables of the environment and of packages, and the fields of a configuration.
//!
//! A setting is a symbolic value that carries its default. A test on one runs both branches, and
//! variables go on with the default's.

use super::{Host, MAP, TUPLE, structs};
use crate::extract::{
    interpret::{Evaluator, Part, Place, Root, Step, Value, parts},
    workspace::FileId,
};

/// The global whose "call" a setting is, with its default and its blank as the arguments.
const SETTING: &str = "setting";
/// The global that stands for a blank setting, in code that runs only where it is not blank.
const FILLED: &str = "filled setting";
/// The alternatives of this many operands are tried one by one.
const MAX_SPLIT_OPERANDS: usize = 3;

fn parts_of(value: &Value) -> Option<&[Value]> {
    Some(
        value
            .as_external()
            .filter(|it| it.package().is_none())?
            .as_call()
            .filter(|it| it.0.from.is_none() && it.0.root_name() == SETTING)?
            .1,
    )
}

pub(super) fn default_of(value: &Value) -> Option<&Value> {
    parts_of(value)?.first()
}

fn is_scalar(value: &Value) -> bool {
    value.alternatives().all(|it| {
        !matches!(it, Value::Object(_) | Value::Module(_) | Value::External(_) | Value::Unknown)
    })
}

/// A setting with this default. Anything but a text, number, truth value or `nil` stays as it is.
pub(super) fn new(go: &mut Evaluator<impl Host>, default: &Value) -> Value {
    let is_blank = default.is_nullish() || default.as_str() == Some("");
    // An object of its own tells one blank from another.
    let blank = if is_blank { go.object([]) } else { Value::Undefined };
    derived(go, default.clone(), blank)
}

fn derived(go: &mut Evaluator<impl Host>, default: Value, blank: Value) -> Value {
    match go.external(Root::Global(SETTING.into())) {
        Value::External(root) if is_scalar(&default) => {
            let site = Place { file: FileId(0), node: Default::default() };
            root.then(Step::Call { arguments: [default, blank].into(), site, is_new: false })
        }
        _ => default,
    }
}

/// The settings that a value is made of, each as its default and its blank.
fn settings_in(value: &Value) -> Vec<&[Value]> {
    match value {
        Value::Text(parts) => parts
            .iter()
            .filter_map(|part| if let Part::Hole(hole, _) = part { parts_of(hole) } else { None })
            .collect(),
        Value::Either(_) => value.alternatives().flat_map(settings_in).collect(),
        _ => Vec::from_iter(parts_of(value)),
    }
}

/// Whether a value rests on a setting that is empty by default.
pub fn has_blank(value: &Value) -> bool {
    settings_in(value).iter().any(|it| !it[1].is_nullish())
}

/// Whether a text is only built where a setting that is empty by default has been given.
pub fn needs_setting(text: &Value) -> bool {
    text.parts(None)
        .any(|part| matches!(part, Part::Hole(Value::External(it), _) if it.root_name() == FILLED))
}

/// What a value is at the defaults.
pub fn plain(go: &mut Evaluator<impl Host>, value: &Value) -> Value {
    match (value, parts_of(value)) {
        (_, Some([default, blank])) => {
            let is_own = |tested: &Value| parts_of(tested).is_some_and(|it| it[1].is_same(blank));
            if !blank.is_nullish()
                && default.truth() == Some(false)
                && !matches!(default, Value::Bool(_))
                && go.overruled_tests().any(is_own)
            {
                return go.external(Root::Global(FILLED.into()));
            }
            plain(go, default)
        }
        (Value::Either(_), _) => go.each(value, plain),
        (Value::Text(parts), _) => {
            let piece = |part: &Part| match part {
                Part::Literal(text) => (Value::String(text.clone()), None),
                Part::Hole(hole, place) => (as_text(go, hole), *place),
            };
            let pieces: Vec<_> = parts.iter().map(piece).collect();
            go.concatenate(&pieces)
        }
        _ => value.clone(),
    }
}

/// As [`plain`], where the zero is the empty text.
pub fn as_text(go: &mut Evaluator<impl Host>, value: &Value) -> Value {
    let value = plain(go, value);
    go.each(&value, |_, it| if it.is_nullish() { "".into() } else { it.clone() })
}

/// Applies `work` to the operands at their defaults. The result is a setting if one of them is.
pub(super) fn plainly<'p, D: Host>(
    go: &mut Evaluator<'p, D>,
    operands: &[Value],
    work: &mut dyn FnMut(&mut Evaluator<'p, D>, &[Value]) -> Value,
) -> Value {
    let blanks = operands.iter().flat_map(settings_in).map(|it| &it[1]);
    let blank = blanks.min_by_key(|it| it.is_nullish()).cloned();
    let defaults: Vec<_> = operands.iter().map(|it| plain(go, it)).collect();
    let result = one_by_one(go, defaults, work);
    match (blank, parts(&result, TUPLE)) {
        (Some(blank), None) => derived(go, result, blank),
        (Some(blank), Some(results)) => {
            let results = results.iter().map(|it| derived(go, it.clone(), blank.clone())).collect();
            super::tuple(go, results)
        }
        (None, _) => result,
    }
}

fn one_by_one<'p, D: Host>(
    go: &mut Evaluator<'p, D>,
    operands: Vec<Value>,
    work: &mut dyn FnMut(&mut Evaluator<'p, D>, &[Value]) -> Value,
) -> Value {
    let Some(index) =
        operands.iter().take(MAX_SPLIT_OPERANDS).position(|it| matches!(it, Value::Either(_)))
    else {
        return work(go, &operands);
    };
    go.each(&operands[index], |go, choice| {
        let mut chosen = operands.clone();
        chosen[index] = choice.clone();
        one_by_one(go, chosen, work)
    })
}

/// What the defaults leave in a variable. Data that only another branch has is kept, as it may
/// lead to more code.
pub(super) fn merge(
    go: &mut Evaluator<impl Host>,
    usual: &[Value],
    unusual: &[Value],
) -> Option<Value> {
    let is_data = |it: &Value| {
        it.is_array() || structs::is_struct(it) || parts(it, MAP).or(parts(it, TUPLE)).is_some()
    };
    let others = || unusual.iter().flat_map(Value::alternatives);
    if usual.is_empty() || unusual.is_empty() || others().any(is_data) {
        return None;
    }
    let value = Value::any_of(usual.iter().map(|it| default_of(it).unwrap_or(it).clone()));
    if value.is_nullish() && others().any(|it| it.as_object().is_some()) {
        return None;
    }
    if others().all(|other| usual.iter().any(|it| it.is_same(other))) {
        return Some(Value::any_of(usual.iter().cloned()));
    }
    let blank = usual.iter().find_map(parts_of).map_or(Value::Undefined, |it| it[1].clone());
    Some(derived(go, value, blank))
}
