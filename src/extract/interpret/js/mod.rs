//! The dialect of JS and TS: their modules, globals and built-ins.

mod array_changes;
mod arrays;
mod bundlers;
mod collections;
mod exports;
mod globals;
mod host;
mod objects;
mod strings;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Call, Context, Dialect, Domain, Evaluator, Object, Place, Value};
use crate::extract::{
    lang::script::{BindingId, FunctionId, Operator, Script},
    workspace::FileId,
};

/// The tag of a regular expression, whose parts are its pattern and whether it is global.
pub const REGEX: &str = "RegExp";
/// The tag of a proxy, whose parts are its target and its handler.
const PROXY: &str = "Proxy";
/// The tag of what `require.context` returns, whose members are the modules.
const CONTEXT: &str = "require.context";

#[derive(Default)]
pub struct Js {
    /// What was last assigned to each name that is not declared.
    undeclared: Rc<Object>,
    /// What scripts that are no modules declare, which all the scripts of a page share.
    shared: Option<FxHashMap<SmolStr, Vec<(FileId, BindingId)>>>,
    regexes: FxHashMap<SmolStr, Option<Rc<fancy_regex::Regex>>>,
}

#[derive(Default)]
pub struct JsFile {
    /// The `module` object of CommonJS.
    module: Option<Value>,
}

impl<D: Domain<Dialect = Self>> Dialect<D> for Js {
    type File = JsFile;

    const CONSTRUCTOR: &str = "constructor";

    fn export(js: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        js.any_export(file, name)
    }

    fn export_names(js: &mut Evaluator<D>, file: FileId) -> Vec<SmolStr> {
        js.any_export_names(file)
    }

    fn global(js: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        js.any_global(file, name)
    }

    fn read_undeclared(js: &mut Evaluator<D>, context: &Context, name: &str) -> Value {
        js.undeclared(context, name)
    }

    fn assign_undeclared(js: &mut Evaluator<D>, name: &str, value: Value, target: Place) {
        js.set_undeclared(name, value, target);
    }

    fn method(js: &mut Evaluator<D>, receiver: &Value, call: &Call) -> Option<Value> {
        js.builtin_method(receiver, call)
    }

    fn call(js: &mut Evaluator<D>, call: &Call) -> Option<Value> {
        js.builtin_call(call)
    }

    fn member(
        js: &mut Evaluator<D>,
        object: &Value,
        name: &str,
        receiver: &Value,
    ) -> Option<Value> {
        match object {
            Value::Object(object) => js.builtin_member(object, name, receiver),
            Value::External(external) => Some(js.external_member(external, name)),
            Value::String(text) if name == "length" => {
                Some(Value::Number(text.encode_utf16().count() as i32))
            }
            Value::Text(_) if name == "length" => Some(Value::Unknown),
            _ => None,
        }
    }

    fn assign(js: &mut Evaluator<D>, object: &Value, name: &str, value: &Value, target: Place) {
        match object {
            Value::External(external) => globals::assign_external(external, name, value),
            Value::Module(file) if let exports @ Value::Object(_) = js.common_exports(*file) => {
                js.assign(&exports, name, value.clone(), target)
            }
            _ => {}
        }
    }

    fn this(js: &mut Evaluator<D>, file: FileId, of: FunctionId) -> Option<Value> {
        js.implied_this(file, of)
    }

    /// A function at the top level with a name such as `Shelf` is one too.
    fn is_constructor(script: &Script, function: FunctionId) -> bool {
        let name = script.function_name(function).unwrap_or_default();
        let is_class_name =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        name == "constructor"
            || (is_class_name && script[function].parent == Some(FunctionId::MODULE))
    }

    fn is_unset_setting(value: &Value) -> bool {
        value.as_external().is_some_and(|it| it.env_key().is_some())
    }

    fn operate(
        _: &mut Evaluator<D>,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Option<Value> {
        Some(match (operator, left, right) {
            (Operator::In, Value::String(key), Value::Object(object)) => {
                let is_closed = !object.is_open() && object.prototype().is_none();
                object.own(key).map(|_| true).or(is_closed.then_some(false)).into()
            }
            (Operator::InstanceOf, Value::Unknown | Value::External(_), _) => Value::Unknown,
            (Operator::InstanceOf, Value::Object(object), class) => {
                let is_builtin = class.as_external().is_some_and(|it| {
                    !matches!(
                        it.name(),
                        Some(
                            "Object" | "Array" | "Function" | "RegExp" | "Promise" | "Map" | "Set"
                        )
                    )
                });
                (is_builtin && object.prototype().is_none()).then_some(false).into()
            }
            (Operator::InstanceOf, ..) => Value::Bool(false),
            _ => return None,
        })
    }

    fn regex(js: &mut Evaluator<D>, pattern: &str, is_global: bool) -> Value {
        js.new_regex(pattern, is_global)
    }
}
