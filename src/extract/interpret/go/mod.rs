//! The dialect of Go: packages, structs and their methods, and a little of the standard library.
//!
//! A pointer is the value that it points to. Where a value is not known, its declared type stands in
//! for it, which is enough to find its methods.

mod collections;
mod intrinsics;
mod library;
pub mod packages;
pub mod settings;
pub mod structs;
pub mod types;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::packages::Packages;
use super::{Call, Dialect, Domain, Evaluator, Object, Place, Value};
use crate::extract::{
    interpret::{Code, native, parts},
    lang::script::Operator,
    workspace::FileId,
};

pub use self::{collections::items, library::join_paths};

/// The tags of native objects. The place of the first three is their type.
const STRUCT: &str = "struct";
const MAP: &str = "map";
const TYPE: &str = "type";
const TUPLE: &str = "tuple";

/// A domain of Go.
pub trait Host: Domain<Dialect = Go> {}

impl<D: Domain<Dialect = Go>> Host for D {}

#[derive(Default)]
pub struct Go {
    pub packages: Rc<Packages>,
    /// The struct of each type that a literal made last.
    pub latest: FxHashMap<Place, Value>,
    /// The variables of all packages that have been read.
    variables: Rc<Object>,
    /// The defaults that Viper was given, by their keys in lower case.
    defaults: FxHashMap<SmolStr, Value>,
    /// Emptied at the end, since they may hold one another.
    structs: Vec<Rc<Object>>,
}

impl Drop for Go {
    fn drop(&mut self) {
        self.structs.iter().chain([&self.variables]).for_each(|it| it.clear());
    }
}

impl<D: Domain<Dialect = Self>> Dialect<D> for Go {
    type File = ();

    const CONSTRUCTOR: &str = "";
    const MERGES: bool = true;

    fn export(go: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        packages::read(go, file, name).unwrap_or_default()
    }

    fn global(go: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        packages::read(go, file, name)
            .or_else(|| packages::imported(go, file, name))
            .unwrap_or_default()
    }

    fn assign_undeclared(go: &mut Evaluator<D>, name: &str, value: Value, target: Place) {
        packages::write(go, target.file, name, value, target);
    }

    fn method(go: &mut Evaluator<D>, receiver: &Value, call: &Call) -> Option<Value> {
        match (receiver, call.name?) {
            (Value::Null, name) => {
                Some(intrinsics::apply(go, name.parse().ok()?, call, call.site?))
            }
            (_, "String") if receiver.is_text() => Some(receiver.clone()),
            _ => None,
        }
    }

    fn call(go: &mut Evaluator<D>, call: &Call) -> Option<Value> {
        match parts(call.callee, TYPE) {
            Some(_) => Some(call.argument(0).clone()),
            None => library::call(go, call),
        }
    }

    fn arguments(go: &mut Evaluator<D>, function: Code, call: &Call) -> Box<[Value]> {
        types::arguments(go, function, call.arguments)
    }

    fn member(go: &mut Evaluator<D>, object: &Value, name: &str, _: &Value) -> Option<Value> {
        match object {
            _ if let Some(results) = parts(object, TUPLE) => Some(
                name.parse()
                    .ok()
                    .and_then(|it: usize| results.get(it).cloned())
                    .unwrap_or_default(),
            ),
            Value::External(external) => library::member(go, external, name),
            Value::Object(_) if object.is_function() && name == "ServeHTTP" => Some(object.clone()),
            Value::Object(_) => structs::member(go, object, name),
            _ => Some(Value::Unknown),
        }
    }

    fn assign(go: &mut Evaluator<D>, object: &Value, name: &str, value: &Value, target: Place) {
        match object {
            Value::Module(file) => packages::write(go, *file, name, value.clone(), target),
            Value::External(external) => external.assign(name, value.clone()),
            _ => {}
        }
    }

    fn usual_truth(value: &Value) -> Option<bool> {
        settings::default_of(value)?.truth()
    }

    fn merge(go: &mut Evaluator<D>, usual: &[Value], unusual: &[Value]) -> Option<Value> {
        settings::merge(go, usual, unusual)
    }

    fn operate(
        go: &mut Evaluator<D>,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Option<Value> {
        Some(settings::plainly(go, &[left.clone(), right.clone()], &mut |_, operands| {
            let (Some(left), Some(right)) = (number(&operands[0]), number(&operands[1])) else {
                return Value::Unknown;
            };
            match operator {
                Operator::Add if operands.iter().all(Value::is_nullish) => Value::Undefined,
                Operator::Add => left.checked_add(right).map_or(Value::Unknown, Value::Number),
                Operator::Subtract => left.checked_sub(right).map_or(Value::Unknown, Value::Number),
                _ => Value::Bool(left < right),
            }
        }))
    }
}

fn number(value: &Value) -> Option<i32> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Undefined => Some(0),
        _ => None,
    }
}

fn tuple(go: &mut Evaluator<impl Host>, results: Vec<Value>) -> Value {
    native(go, TUPLE, results, None)
}

/// The results that a call gave.
pub fn results(value: &Value) -> &[Value] {
    parts(value, TUPLE).unwrap_or(std::slice::from_ref(value))
}
