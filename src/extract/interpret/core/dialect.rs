//! What sets one language apart from the others that are lowered to a `Script`.

use smol_str::SmolStr;

use super::{Call, Code, Context, Domain, Evaluator, Place, Value};
use crate::extract::{
    lang::script::{FunctionId, Operator, Script},
    workspace::FileId,
};

/// A language. Its value holds what it keeps for one evaluator. Returning `None` leaves the matter
/// to the core. No value that it is asked about is an `Either`.
pub trait Dialect<D: Domain>: Default {
    /// What it keeps for each file.
    type File: Default;

    /// The method that initialises an instance.
    const CONSTRUCTOR: &str;

    /// A member of a module.
    fn export(evaluator: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        evaluator.declared_export(file, name).unwrap_or(Value::Undefined)
    }

    fn export_names(evaluator: &mut Evaluator<D>, file: FileId) -> Vec<SmolStr> {
        evaluator.declared_export_names(file)
    }

    /// A name that a file does not declare.
    fn global(evaluator: &mut Evaluator<D>, file: FileId, name: &str) -> Value;

    /// The same, where running code reads it.
    fn read_undeclared(evaluator: &mut Evaluator<D>, context: &Context, name: &str) -> Value {
        Self::global(evaluator, context.file(), name)
    }

    fn assign_undeclared(
        _evaluator: &mut Evaluator<D>,
        _name: &str,
        _value: Value,
        _target: Place,
    ) {
    }

    /// A built-in method of `receiver`, by the call's name. The domain does not see such a call.
    fn method(evaluator: &mut Evaluator<D>, receiver: &Value, call: &Call) -> Option<Value>;

    /// Sees each call that the domain leaves: the place for built-in functions, for native objects,
    /// and for classes that are called without `new`.
    fn call(evaluator: &mut Evaluator<D>, call: &Call) -> Option<Value>;

    /// The arguments of a call in the order of the function's parameters, which differs from the
    /// written one where arguments can be named.
    fn arguments(_evaluator: &mut Evaluator<D>, _function: Code, call: &Call) -> Box<[Value]> {
        call.arguments.into()
    }

    /// A member that an object and its prototypes lack, as one of a further base, or any member of
    /// an external or primitive value. Getters run on `receiver`.
    fn member(
        evaluator: &mut Evaluator<D>,
        object: &Value,
        name: &str,
        receiver: &Value,
    ) -> Option<Value>;

    /// An assignment to a member of a module or of an external value.
    fn assign(
        _evaluator: &mut Evaluator<D>,
        object: &Value,
        name: &str,
        value: &Value,
        _target: Place,
    ) {
        object.as_external().inspect(|external| external.assign(name, value.clone()));
    }

    /// `this` in a function that runs out of context, and is no member of a class or an object.
    fn this(_evaluator: &mut Evaluator<D>, _file: FileId, _of: FunctionId) -> Option<Value> {
        None
    }

    /// Whether a function only runs while its `this` is being built.
    fn is_constructor(script: &Script, function: FunctionId) -> bool {
        script.function_name(function) == Some(Self::CONSTRUCTOR)
    }

    fn truth(value: &Value) -> Option<bool> {
        value.truth()
    }

    /// How a test whose [`Self::truth`] is not known comes out while settings are at their defaults.
    fn usual_truth(_value: &Value) -> Option<bool> {
        None
    }

    /// One value for what several branches left. The defaults rule out those that are `unusual`.
    fn merge(_evaluator: &mut Evaluator<D>, _usual: &[Value], _unusual: &[Value]) -> Option<Value> {
        None
    }

    /// Whether [`Self::merge`] is asked.
    const MERGES: bool = false;

    /// Whether a value is a setting that was not given, so that its default applies.
    fn is_unset_setting(_value: &Value) -> bool {
        false
    }

    /// Any binary operator but the logical ones and the joining of text.
    fn operate(
        _evaluator: &mut Evaluator<D>,
        _operator: Operator,
        _left: &Value,
        _right: &Value,
    ) -> Option<Value> {
        None
    }

    /// The value of a regular expression literal.
    fn regex(_evaluator: &mut Evaluator<D>, _pattern: &str, _is_global: bool) -> Value {
        Value::Unknown
    }
}
