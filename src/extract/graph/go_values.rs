//! Go's own rules for values: embedding, `range`, and brackets that may hold an index or a type.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Inheritance, SymbolId, evaluator::Evaluator, value::Value};
use crate::extract::{
    lang::{
        go::{ATOMIC_POINTER, CHANNEL, MAP},
        summary::{Path, PathId},
    },
    workspace::FileId,
};

/// The shallowest of several promoted members wins.
pub(super) fn embedded_by_depth(evaluator: &mut Evaluator, class: SymbolId) -> Vec<SymbolId> {
    let mut types: IndexSet<_, FxBuildHasher> = [class].into_iter().collect();
    let mut next = 0;
    while let Some(&holder) = types.get_index(next) {
        let bases = evaluator.bases(holder).into_iter();
        types.extend(bases.filter(|base| base.0 == Inheritance::Extends).map(|base| base.1));
        next += 1;
    }
    types.into_iter().skip(1).collect()
}

/// The first or second variable of a `range` clause.
pub(super) fn each(evaluator: &mut Evaluator, of: Value, position: usize) -> Value {
    match of {
        Value::List(_) if position == 1 => evaluator.element(of),
        Value::Native(name, parts) if matches!(&*evaluator.native_name(name), MAP | CHANNEL) => {
            evaluator.part(parts, position)
        }
        Value::Function(_) | Value::Symbol(_) | Value::Bound { .. } => {
            let yielder = evaluator.parameter(of, 0);
            evaluator.parameter(yielder, position)
        }
        _ => Value::Unknown,
    }
}

pub(super) fn member(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    match (of, name) {
        (Value::Native(native, parts), "Load" | "Swap")
            if evaluator.native_name(native) == ATOMIC_POINTER =>
        {
            evaluator.function(evaluator.part(parts, 0), &[])
        }
        _ => Value::Unknown,
    }
}

/// `f[x]` gives a generic its type arguments, but indexes anything else.
pub(super) fn indexed(evaluator: &mut Evaluator, file: FileId, path: PathId) -> Option<Value> {
    let Path::Generic(of, _) = evaluator.index.summary(file)?.path(path) else { return None };
    let of = evaluator.evaluate(file, of);
    let is_generic = match of.symbol() {
        Some(symbol) => !evaluator.index.symbol(symbol).kind.holds_value(),
        None => matches!(of, Value::External(_)),
    };
    (!is_generic).then(|| evaluator.element(of))
}
