//! The steps of a path that PHP and Laravel take in their own way.

use super::{
    eloquent, library,
    members::{self, any_of, class_of},
    named::Named,
};
use crate::extract::{
    graph::{
        calls::Arguments,
        evaluator::Evaluator,
        value::{Scope, Value},
    },
    lang::{
        php::conventions::{BINDING_MARK, MODEL, POLICY},
        summary::{Path, PathId},
    },
    workspace::FileId,
};

/// `None` leaves the step to the evaluator.
pub fn take(
    evaluator: &mut Evaluator,
    named: &Named,
    file: FileId,
    path: PathId,
    scope: Scope,
) -> Option<Value> {
    let summary = evaluator.index.summary(file)?;
    let (callee, gives_result) = match summary.path(path) {
        Path::Member(of, name) => {
            let of = evaluator.evaluate_in(file, of, scope);
            return Some(match summary.name(name) {
                MODEL => eloquent::model_of(evaluator, of),
                POLICY => any_of(evaluator, of, |evaluator, model| policy(evaluator, named, model)),
                name => members::find(evaluator, of, name),
            });
        }
        Path::Call(callee) => (callee, true),
        Path::Parameter(callee, _) => (callee, false),
        _ => return None,
    };
    let method = summary.named(callee);
    let Path::Member(of, name) = summary.path(method) else { return None };
    let (of, name) = (evaluator.evaluate_in(file, of, scope), summary.name(name));
    let of = if let Value::Super(class) = of { Value::Instance(class, scope) } else { of };
    match evaluator.evaluate_in(file, method, scope) {
        Value::Unknown | Value::External(_) if gives_result => {
            let callback = match summary.path(callee) {
                Path::Given(_, paths) => evaluator.argument(Arguments { file, paths, scope }, 0),
                _ => Value::Unknown,
            };
            Some(any_of(evaluator, of, |evaluator, of| {
                library::result(evaluator, of, name, callback)
            }))
        }
        Value::Unknown | Value::External(_) => {
            Some(any_of(evaluator, of, |evaluator, of| library::callback(evaluator, of, name)))
        }
        method if gives_result && eloquent::is_scope(evaluator, method) => {
            Some(eloquent::query_of(evaluator, of))
        }
        _ => None,
    }
}

/// The class that is named after a model, with `Policy` at its end.
fn policy(evaluator: &mut Evaluator, named: &Named, model: Value) -> Value {
    let Some(model) = class_of(evaluator, model).map(|it| evaluator.index.symbol(it)) else {
        return Value::Unknown;
    };
    named.bound(evaluator, model.file, &format!("{BINDING_MARK}{POLICY}{}", model.name))
}
