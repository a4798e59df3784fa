//! Runs a function whose caller is not seen. Its arguments are found by their types, as a container
//! for dependency injection finds them.

use super::Engine;
use crate::extract::interpret::{
    Call, Code, Place, Value,
    go::{
        packages, results,
        types::{self, Shape, Type},
    },
};

/// How deep constructors are called for the arguments of constructors.
const MAX_DEPTH: usize = 8;

/// What the code has given to fx or dig.
#[derive(Default)]
pub(super) struct Container {
    /// Each with what it gave, once it has been called.
    providers: Vec<(Value, Option<Value>)>,
    invoked: Vec<Value>,
}

/// Notes the functions that a call hands to a container.
pub(super) fn call(go: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    let functions = call.arguments.iter().filter(|it| it.function().is_some()).cloned();
    let container = &mut go.domain.container;
    match name {
        _ if !matches!(package, "go.uber.org/fx" | "go.uber.org/dig") => return None,
        "Annotate" => return call.arguments.first().cloned(),
        "Provide" => container.providers.extend(functions.map(|it| (it, None))),
        "Invoke" => container.invoked.extend(functions),
        _ => return None,
    }
    Some(Value::Unknown)
}

/// Runs a function, and then what it has asked a container to invoke.
pub(super) fn run(go: &mut Engine, function: Code) {
    go.domain.entered.insert(function);
    match go.domain.callbacks.get(&function).cloned() {
        Some(closure) => _ = go.apart(|go| invoke(go, &closure, 0)),
        None => _ = go.run_function(function.0, function.1, true),
    }
    for function in std::mem::take(&mut go.domain.container.invoked) {
        go.apart(|go| invoke(go, &function, 0));
    }
}

fn invoke(go: &mut Engine, function: &Value, depth: usize) -> Value {
    let Some(code) = function.function() else { return Value::Unknown };
    let [parameters, _] = types::signature(go, code);
    // A method value has its receiver.
    let is_bound = function.as_object().is_some_and(|it| it.is_from_open_scope().is_none());
    let arguments: Vec<_> = parameters
        .into_iter()
        .skip(usize::from(is_bound))
        .map(|it| provide(go, it, depth))
        .collect();
    go.call(function, &arguments)
}

/// A value of the type that is written at a place: from a provider, or the one that was made last,
/// or from a constructor beside the type.
pub(super) fn provide(go: &mut Engine, written: Place, depth: usize) -> Value {
    let wanted = Type::at(go, written);
    let is_named =
        matches!(wanted.shape, Shape::Outside(_)) || types::name_at(go, wanted.place).is_some();
    if !is_named || depth >= MAX_DEPTH {
        return wanted.any_value(go);
    }
    for index in 0..go.domain.container.providers.len() {
        let (provider, given) = go.domain.container.providers[index].clone();
        let [_, provided] =
            provider.function().map(|it| types::signature(go, it)).unwrap_or_default();
        let Some(position) = provided.into_iter().position(|it| Type::at(go, it).is_same(&wanted))
        else {
            continue;
        };
        let given = given.unwrap_or_else(|| {
            go.domain.container.providers[index].1 = Some(Value::Unknown);
            invoke(go, &provider, depth + 1)
        });
        go.domain.container.providers[index].1 = Some(given.clone());
        return go.each(&given, |_, it| results(it).get(position).cloned().unwrap_or_default());
    }
    if let Some(made) = go.dialect.latest.get(&wanted.place) {
        return made.clone();
    }
    let is_own = matches!(wanted.shape, Shape::Struct(_))
        && go.domain.leads_to_routes(go.scripts.workspace, wanted.place.file);
    let constructors = if is_own { types::constructors(go, &wanted) } else { Vec::new() };
    let name = constructors
        .into_iter()
        .filter(|it| !go.domain.entered.contains(it))
        .find_map(|it| go.scripts.function_name(it));
    if let Some(constructor) = name.and_then(|it| packages::read(go, wanted.place.file, it)) {
        invoke(go, &constructor, depth + 1);
    }
    go.dialect.latest.get(&wanted.place).cloned().unwrap_or_else(|| wanted.any_value(go))
}
