//! Eloquent: scopes, attributes, relations, and what the methods of queries and models give.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::{
    library::{is_among, starts_as},
    members::{self, any_of, bases, class_of},
};
use crate::extract::{
    graph::{SymbolId, SymbolKind, evaluator::Evaluator, value::Value},
    lang::{
        php::conventions::{CAST, FACTORY, QUERY, RELATION_TO_MANY, RELATION_TO_ONE},
        summary::Path,
    },
};

const GIVES_MODEL: &str = "create createOrFirst createQuietly find findOr findOrFail findOrNew \
    findSole first firstOr firstOrCreate firstOrFail firstOrNew firstWhere forceCreate getModel \
    getRelated make sole updateOrCreate";
const GIVES_MODELS: &str = "all createMany cursor cursorPaginate findMany get hydrate lazy lazyById \
    paginate simplePaginate";
/// How the names start of the methods that give the query again.
const GIVES_QUERY: &str = "addSelect as clone distinct doesntHave forPage from groupBy has having \
    inRandomOrder join latest leftJoin limit lock newModelQuery newQuery offset oldest ofMany on \
    orDoesntHave orHas orWhere order query reorder rightJoin select sharedLock skip take tap union \
    unless using when where with";
/// The same for those that give a model itself.
const GIVES_ITSELF: &str = "append fill forceFill fresh load makeHidden makeVisible newInstance \
    refresh replicate setRelation unsetRelation withoutRelations";

/// Whether a class extends Eloquent's model, or what looks like a package's.
fn is_model(evaluator: &mut Evaluator, class: SymbolId) -> bool {
    bases(evaluator, class).any(|(_, name, _)| {
        let ends = ["\\Model", "\\Auth\\User", "Pivot", "Eloquent"];
        ends.iter().any(|end| name.ends_with(end)) || name.contains("\\Models\\")
    })
}

/// The model that a value queries, if it is a query: one of Eloquent's, or an app's own builder.
fn queried(evaluator: &mut Evaluator, value: Value) -> Option<Value> {
    if let Value::Native(name, parts) = value {
        let is_query =
            matches!(&*evaluator.native_name(name), QUERY | RELATION_TO_ONE | RELATION_TO_MANY);
        return is_query.then(|| evaluator.part(parts, 0));
    }
    let class = class_of(evaluator, value)?;
    let (owner, _, base) =
        bases(evaluator, class).find(|it| it.1.ends_with("\\Eloquent\\Builder"))?;
    let (file, summary, _) = evaluator.index.origin(owner);
    let Path::Generic(_, arguments) = summary.path(base.path) else { return Some(Value::Unknown) };
    let scope = evaluator.scope_of_ancestor(class, value.scope(), owner);
    Some(evaluator.evaluate_in(file, *summary.listed(arguments).first()?, scope))
}

/// The model behind a query, a list or a class.
pub fn model_of(evaluator: &mut Evaluator, value: Value) -> Value {
    any_of(evaluator, value, |evaluator, value| match (queried(evaluator, value), value) {
        (Some(model), _) => model,
        (_, Value::List(_)) => evaluator.element(value),
        _ => class_of(evaluator, value)
            .map_or(Value::Unknown, |it| Value::Instance(it, value.scope())),
    })
}

/// A method that a model or a query hands on: a scope, or one of the model's own builder or factory.
pub fn forwarded(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    if name.starts_with('$') {
        return Value::Unknown;
    }
    if let Value::Native(kind, parts) = of
        && evaluator.native_name(kind) == FACTORY
    {
        return members::method(evaluator, evaluator.part(parts, 1), name);
    }
    let model = match (queried(evaluator, of), class_of(evaluator, of)) {
        (Some(model), _) => model,
        (None, Some(class))
            if is_model(evaluator, class)
                || evaluator.index.symbol(class).kind == SymbolKind::Trait =>
        {
            of
        }
        _ => return Value::Unknown,
    };
    any_of(evaluator, model, |evaluator, model| {
        let marked =
            Some(members::method(evaluator, model, name)).filter(|&it| is_scope(evaluator, it));
        (marked.unwrap_or_default())
            .or_else(|| members::method(evaluator, model, &format!("scope{name}")))
            .or_else(|| {
                let maker = (members::method(evaluator, model, "newEloquentBuilder"))
                    .or_else(|| members::method(evaluator, model, "query"));
                let builder = evaluator.result(maker);
                any_of(evaluator, builder, |evaluator, builder| {
                    members::method(evaluator, builder, name)
                })
            })
    })
}

pub fn is_scope(evaluator: &Evaluator, method: Value) -> bool {
    let Some(method) = method.symbol() else { return false };
    let (_, summary, declaration) = evaluator.index.origin(method);
    let mut attributes = summary.decorators.iter().filter(|it| it.owner == declaration);
    let rest = evaluator.index.declared_name(method).strip_prefix("scope");
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || attributes.any(|it| summary.name(it.name).ends_with("\\Attributes\\Scope"))
}

/// What a scope gives when it is called on a model or a query.
pub fn query_of(evaluator: &mut Evaluator, receiver: Value) -> Value {
    any_of(evaluator, receiver, |evaluator, receiver| match queried(evaluator, receiver) {
        Some(_) => receiver,
        None => {
            let model = model_of(evaluator, receiver);
            evaluator.native(QUERY, &[model])
        }
    })
}

/// An undeclared property, of which docblocks and casts say `stated`. It is also the accessor or
/// relation that supplies it, so that reading it uses that method.
pub fn attribute(evaluator: &mut Evaluator, of: Value, name: &str, stated: Value) -> Value {
    let stated = match stated {
        Value::Native(kind, parts) if evaluator.native_name(kind) == CAST => {
            let class = evaluator.instance(evaluator.part(parts, 0));
            let getter = members::method(evaluator, class, "get");
            if getter == Value::Unknown { class } else { evaluator.result(getter) }
        }
        _ => stated,
    };
    let supplied = any_of(evaluator, of, |evaluator, of| {
        let Some(class) = class_of(evaluator, of) else {
            // `$songs->each->play()`
            let is_proxy =
                matches!(of, Value::List(_)) && is_among("each every filter map reject sum", name);
            return if is_proxy { evaluator.element(of) } else { Value::Unknown };
        };
        for verb in ["get", "set"] {
            let accessor = format!("{verb}{}Attribute", name.to_upper_camel_case());
            if let method @ Value::Bound { .. } = members::method(evaluator, of, &accessor) {
                let value = evaluator.result(method);
                return evaluator.choice(Value::Union, &[value, method]);
            }
        }
        let method = (members::method(evaluator, of, name))
            .or_else(|| members::method(evaluator, of, &name.to_lower_camel_case()));
        let result = evaluator.result(method);
        let related = any_of(evaluator, result, related);
        if related == Value::Unknown && !(method.symbol().is_some() && is_model(evaluator, class)) {
            return related;
        }
        evaluator.choice(Value::Union, &[related, method])
    });
    evaluator.choice(Value::Union, &[stated, supplied])
}

/// What a relation gives as a property.
fn related(evaluator: &mut Evaluator, relation: Value) -> Value {
    let Value::Native(kind, parts) = relation else { return Value::Unknown };
    match &*evaluator.native_name(kind) {
        RELATION_TO_ONE => evaluator.part(parts, 0),
        RELATION_TO_MANY => evaluator.list(evaluator.part(parts, 0)),
        _ => Value::Unknown,
    }
}

/// The model of a query, or a model itself.
fn subject(evaluator: &mut Evaluator, of: Value) -> Option<Value> {
    queried(evaluator, of).or_else(|| {
        let class = class_of(evaluator, of).filter(|&class| is_model(evaluator, class))?;
        Some(Value::Instance(class, of.scope()))
    })
}

/// What one of the framework's own methods gives.
pub fn result(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    if let Value::Native(kind, parts) = of
        && evaluator.native_name(kind) == FACTORY
    {
        let model = evaluator.part(parts, 0);
        let makes = name.starts_with("create") || name.starts_with("make");
        let list = evaluator.list(model);
        return if makes { evaluator.choice(Value::Either, &[model, list]) } else { of };
    }
    let Some(model) = subject(evaluator, of) else { return Value::Unknown };
    let is_instance = of == model && matches!(of, Value::Instance(..));
    match name {
        _ if is_among(GIVES_MODEL, name) || (is_instance && starts_as(GIVES_ITSELF, name)) => model,
        _ if is_among(GIVES_MODELS, name) => evaluator.list(model),
        _ if starts_as(GIVES_QUERY, name) => query_of(evaluator, of),
        _ => Value::Unknown,
    }
}

/// What the callback of one of those methods is given.
pub fn callback_argument(evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
    let Some(model) = subject(evaluator, of) else { return Value::Unknown };
    let events = "created creating deleted deleting restored restoring retrieved saved saving updated updating";
    match name {
        _ if is_among("each eachById", name) || is_among(events, name) => model,
        "chunk" | "chunkById" => evaluator.list(model),
        _ if is_among("addGlobalScope orWhere orWhereNot tap unless when where whereNot", name) => {
            query_of(evaluator, of)
        }
        _ => Value::Unknown,
    }
}
