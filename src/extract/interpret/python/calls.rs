//! Calls: arguments by name, decorators, and what can be called besides functions.

use itertools::Itertools;

use super::{Host, builtins, classes, dicts, is_opaque, lists, prelude, settings, strings};
use crate::extract::{
    interpret::{Call, Code, Evaluator, Value, parts},
    lang::script::Node,
    workspace::paths,
};

/// The attribute that leads from a wrapper to the function inside it.
pub const WRAPPED: &str = "__wrapped__";

/// The packages that read a setting as `read("NAME", default)`.
const SETTING_READERS: [&str; 5] = ["decouple", "dynaconf", "environ", "environs", "starlette"];

#[derive(Clone, Copy)]
pub struct Arguments<'c> {
    pub positional: &'c [Value],
    keywords: Option<&'c Value>,
}

impl<'c> Arguments<'c> {
    pub fn new(all: &'c [Value]) -> Self {
        match all.split_last() {
            Some((last, positional)) if last.as_object().is_some_and(|it| it.is_plain()) => {
                Self { positional, keywords: Some(last) }
            }
            _ => Self { positional: all, keywords: None },
        }
    }

    pub fn keyword(&self, name: &str) -> Option<Value> {
        self.keywords?.own(name)
    }

    pub fn get(&self, index: usize, name: &str) -> Option<Value> {
        self.positional.get(index).cloned().or_else(|| self.keyword(name))
    }

    pub(super) fn keywords(&self) -> impl Iterator<Item = (smol_str::SmolStr, Value)> + use<> {
        self.keywords.and_then(Value::as_object).map(|it| it.own_entries()).into_iter().flatten()
    }
}

/// A model of a package is given settings at their defaults, so that its own tests are decided.
pub(super) fn by_parameter(
    py: &mut Evaluator<impl Host>,
    (file, function): Code,
    call: &Call,
) -> Box<[Value]> {
    let Some(script) = py.scripts.get(file) else { return Box::default() };
    let is_model = py.dialect.prelude.is_package(file);
    let given =
        |py: &mut _, value: Value| if is_model { settings::plain(py, &value) } else { value };
    let arguments = Arguments::new(call.arguments);
    let (mut positional, mut keywords) =
        (arguments.positional.iter().cloned(), arguments.keywords().collect_vec());
    let values = script[script[function].parameters].iter().map(|&parameter| {
        let target =
            if let Node::Default { target, .. } = script[parameter] { target } else { parameter };
        match script.identifier(target).unwrap_or_default() {
            name if name.starts_with("**") => {
                let rest = keywords
                    .drain(..)
                    .map(|(key, value)| (Value::String(key), given(py, value)))
                    .collect_vec();
                dicts::new(py, rest)
            }
            name if name.starts_with('*') => {
                let rest = positional.by_ref().map(|value| given(py, value)).collect();
                lists::tuple(py, rest)
            }
            name => {
                let named = keywords
                    .iter()
                    .position(|(key, _)| key == name)
                    .map(|at| keywords.remove(at).1);
                named
                    .or_else(|| positional.next())
                    .map_or(Value::Undefined, |value| given(py, value))
            }
        }
    });
    values.collect()
}

pub(super) fn call(py: &mut Evaluator<impl Host>, call: &Call) -> Option<Value> {
    match call.callee {
        callee if callee.is_function() => None,
        callee if classes::name(callee).is_some() => Some(classes::construct(py, call)),
        Value::External(external) => match prelude::dotted_name(external) {
            Some(name) if external.package().is_none() => builtins::call(py, &name, call),
            Some(name) if external.package() == Some(prelude::HOST) => {
                builtins::for_prelude(py, name.rsplit('.').next()?, call)
            }
            Some(name) if name == "sys.path.insert" || name == "sys.path.append" => {
                let folder = strings::concatenate(py, call.arguments.last_chunk::<1>()?);
                py.dialect.roots.extend(
                    folder.as_str().and_then(|it| paths::join("", it.trim_start_matches('/'))),
                );
                Some(Value::Null)
            }
            name => read_setting(py, name.as_deref(), external.root_name(), call),
        },
        Value::Unknown => read_setting(py, None, "", call),
        Value::Undefined => Some(Value::Undefined),
        callee => {
            let callee = &classes::from_class(py, callee, "__call__")?;
            py.deeper(call.site?, |py| py.invoke(&Call { callee, ..*call }))
        }
    }
}

/// A look-up with a default, in the environment or in something that is not known.
fn read_setting(
    py: &mut Evaluator<impl Host>,
    function: Option<&str>,
    package: &str,
    call: &Call,
) -> Option<Value> {
    let arguments = Arguments::new(call.arguments);
    let name = arguments.positional.first().filter(|it| it.as_str().is_some())?;
    if matches!(function, Some("os.getenv" | "os.environ.get" | "os.environ.setdefault")) {
        return Some(settings::environment(
            py,
            name,
            &arguments.get(1, "default").unwrap_or(Value::Null),
        ));
    }
    let is_reader = package.split('.').next().is_some_and(|it| SETTING_READERS.contains(&it));
    let is_constant = name.as_str().is_some_and(|it| !it.contains(char::is_lowercase));
    let default = match arguments.keyword("default") {
        Some(default) => default,
        None if call.name == Some("get") || (is_reader && is_constant) => {
            arguments.positional.get(1)?.clone()
        }
        None => return None,
    };
    (!is_opaque(&default)).then(|| settings::environment(py, name, &default))
}

/// A method of a string, list or dict.
pub(super) fn builtin_method(
    py: &mut Evaluator<impl Host>,
    receiver: &Value,
    name: &str,
    call: &Call,
) -> Option<Value> {
    if settings::is_setting(receiver) {
        return Some(settings::plainly(py, std::slice::from_ref(receiver), &mut |py, it| {
            builtin_method(py, &it[0], name, call).unwrap_or_else(|| {
                let callee = &py.member(&it[0], name);
                py.invoke(&Call { callee, ..*call })
            })
        }));
    }
    if receiver.is_text() {
        return Some(strings::method(py, receiver, name, call));
    }
    if receiver.is_array() {
        return Some(lists::method(py, receiver, name, call).unwrap_or_default());
    }
    let dict = parts(receiver, classes::SUPER).map_or(receiver, |it| &it[1]);
    let is_inherited = dicts::is_dict(dict) && classes::from_class(py, receiver, name).is_none();
    is_inherited.then(|| dicts::method(py, dict, name, call)).flatten()
}

/// A decorator that is not known is taken to leave its subject as it is.
pub(super) fn decorate(py: &mut Evaluator<impl Host>, call: &Call) -> Value {
    let subject = call.argument(1);
    let result =
        py.invoke(&Call::new(call.argument(0), None, std::slice::from_ref(subject)).at(call.site));
    let mut results = result.alternatives().filter_map(Value::as_object);
    let Some(result) =
        results.find(|it| !subject.as_object().is_some_and(|own| std::rc::Rc::ptr_eq(own, it)))
    else {
        return subject.clone();
    };
    if (result.is_function() || classes::class_of(&Value::Object(result.clone())).is_some())
        && result.own(WRAPPED).is_none()
    {
        result.define(WRAPPED, subject.clone());
    }
    Value::Object(result.clone())
}
