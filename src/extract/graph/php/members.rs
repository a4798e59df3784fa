//! Finds a member as PHP does: in the class, its traits, its parents, and then by magic.

use itertools::Itertools;

use super::{eloquent, library};
use crate::extract::{
    graph::{Inheritance, SymbolId, SymbolKind, evaluator::Evaluator, value::Value},
    lang::{
        php::{ADAPTED_MARK, KEY_MARK},
        summary::{Base, Path},
    },
};

/// Each class before its traits and those before its parent; interfaces come last.
pub fn order(evaluator: &mut Evaluator, class: SymbolId) -> Vec<SymbolId> {
    let mut all = Vec::new();
    for (_, base) in evaluator.bases(class) {
        all.push(base);
        all.extend_from_slice(&evaluator.ancestors(base));
    }
    let is_interface = |id: &SymbolId| evaluator.index.symbol(*id).kind == SymbolKind::Interface;
    let (interfaces, classes): (Vec<_>, Vec<_>) = all.into_iter().partition(is_interface);
    // An interface comes after all that extend it.
    let interfaces = interfaces.into_iter().rev().unique().collect_vec();
    classes.into_iter().unique().chain(interfaces.into_iter().rev()).collect()
}

pub fn find(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    if name.starts_with(KEY_MARK) {
        return any_of(evaluator, of, |evaluator, array| match array {
            Value::Object(..) => evaluator.member(array, name),
            _ => evaluator.element(array),
        });
    }
    if let Value::Super(class) = of {
        let bases = evaluator.bases(class);
        let parent = bases.into_iter().find(|(relation, _)| *relation == Inheritance::Extends);
        let Some((_, parent)) = parent else { return Value::Unknown };
        let scope = evaluator.scope_of_ancestor(class, of.scope(), parent);
        return match find(evaluator, Value::Instance(parent, scope), name) {
            Value::Bound { member, scope, .. } => Value::Bound { member, class, scope },
            found => found,
        };
    }
    match evaluator.member(of, name) {
        Value::Bound { member, class, .. }
            if evaluator.index.symbol(member).parent != Some(class)
                && let adapted @ Value::Bound { .. } = adapted(evaluator, class, name) =>
        {
            adapted
        }
        found if name.starts_with('$') && found.symbol().is_none() => {
            eloquent::attribute(evaluator, of, &name[1..], found)
        }
        found => found,
    }
}

/// A member that is not declared under this very name.
pub fn missing(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    let Some(class) = class_of(evaluator, of) else {
        return eloquent::forwarded(evaluator, of, name);
    };
    if name.starts_with('$') {
        return magic(evaluator, class, name);
    }
    (adapted(evaluator, class, name))
        .or_else(|| method(evaluator, of, name))
        .or_else(|| library::behind_facade(evaluator, class, name))
        .or_else(|| eloquent::forwarded(evaluator, of, name))
}

/// A declared method. Its name ignores case.
pub fn method(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    let Some(class) = class_of(evaluator, of) else { return Value::Unknown };
    let index = evaluator.index;
    let found = lineage(evaluator, class).find_map(|it| index.method_in_any_case(it, name));
    found.map_or(Value::Unknown, |member| Value::Bound { member, class, scope: of.scope() })
}

/// The method that an `as` or `insteadof` puts under a name, unless one is declared before that.
fn adapted(evaluator: &mut Evaluator, class: SymbolId, name: &str) -> Value {
    let index = evaluator.index;
    let undeclaring =
        lineage(evaluator, class).take_while(|&it| index.method_in_any_case(it, name).is_none());
    let mut owners = undeclaring.filter(|&it| index.declaration(it).value.is_some());
    let found = owners.find_map(|owner| {
        bound_in(evaluator, owner, &format!("{ADAPTED_MARK}{name}").to_ascii_lowercase())
    });
    match found {
        Some(Value::Bound { member, scope, .. }) => Value::Bound { member, class, scope },
        _ => Value::Unknown,
    }
}

/// What a class or one of its ancestors says of a member without declaring it.
pub fn magic(evaluator: &mut Evaluator, class: SymbolId, name: &str) -> Value {
    lineage(evaluator, class).find_map(|owner| bound_in(evaluator, owner, name)).unwrap_or_default()
}

fn bound_in(evaluator: &mut Evaluator, class: SymbolId, name: &str) -> Option<Value> {
    let (file, summary, declaration) = evaluator.index.origin(class);
    let Path::Object(members) = summary.path(summary.declaration(declaration).value?) else {
        return None;
    };
    Some(evaluator.evaluate(file, summary.bound(members, Some(name)).next_back()?))
}

pub fn class_of(evaluator: &Evaluator, value: Value) -> Option<SymbolId> {
    match value {
        Value::Instance(class, _) => Some(class),
        _ => value.symbol().filter(|&it| evaluator.index.symbol(it).kind.is_type()),
    }
}

fn lineage(evaluator: &mut Evaluator, class: SymbolId) -> impl Iterator<Item = SymbolId> + use<> {
    let ancestors = evaluator.ancestors(class);
    std::iter::once(class).chain((0..ancestors.len()).map(move |at| ancestors[at]))
}

/// Every base of a class and its ancestors, in the tree or not: who names it, and its full name.
pub fn bases<'a>(
    evaluator: &mut Evaluator<'a>,
    class: SymbolId,
) -> impl Iterator<Item = (SymbolId, &'a str, &'a Base)> + use<'a> {
    let index = evaluator.index;
    lineage(evaluator, class).flat_map(move |owner| {
        let (_, summary, declaration) = index.origin(owner);
        summary.bases_of(declaration).map(move |base| (owner, summary.name(base.name), base))
    })
}

/// What `look_up` gives for each thing that a value may be, past variables and alternatives.
pub fn any_of(
    evaluator: &mut Evaluator,
    value: Value,
    look_up: impl Fn(&mut Evaluator, Value) -> Value + Copy,
) -> Value {
    let holds_value =
        value.symbol().is_some_and(|it| evaluator.index.symbol(it).kind.holds_value());
    match value {
        Value::Unknown => value,
        _ if holds_value || matches!(value, Value::Either(_) | Value::Union(_)) => {
            evaluator.through(value, |evaluator, inner| any_of(evaluator, inner, look_up))
        }
        _ => look_up(evaluator, value),
    }
}
