//! What a route is given: the function that answers, or the routers that it hands requests to.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Engine, paths, router::Handle};
use crate::extract::{
    frameworks::routers::location,
    interpret::{
        Call, External, Object, Place, Value,
        go::{results, structs, types},
        parts,
    },
    routes::{Handler, RouterId},
};

/// How deep wrappers around wrappers are followed.
const MAX_NESTING: usize = 16;

/// For each closure that a call of the app's own code returned, how it came about.
#[derive(Default)]
pub(super) struct Wrappers(FxHashMap<*const Object, Made>);

struct Made {
    /// Held, so that its address stays its own.
    _value: Value,
    maker: Value,
    /// The handler that the maker was given.
    wrapped: Option<Value>,
}

impl Wrappers {
    pub fn note(go: &mut Engine, call: &Call, result: &Value) {
        for value in result.alternatives().filter_map(|it| results(it).first()) {
            let Some(made) = value.as_object().filter(|it| it.is_from_open_scope() == Some(false))
            else {
                continue;
            };
            let wrapped = call
                .arguments
                .iter()
                .rfind(|it| it.alternatives().any(|it| is_handler(go, it)))
                .cloned();
            // An outer call that only passes the closure on says nothing new.
            let entry = Made { _value: value.clone(), maker: call.callee.clone(), wrapped };
            go.domain.wrappers.0.entry(Rc::as_ptr(made)).or_insert(entry);
        }
    }

    fn of(&self, value: &Value) -> Option<&Made> {
        self.0.get(&Rc::as_ptr(value.as_object()?))
    }
}

/// Whether a value can answer a request. Middleware is a function too, but returns one.
fn is_handler(go: &Engine, value: &Value) -> bool {
    let Some(function) = value.function() else {
        let wraps = |it: &Rc<External>| arguments(it).any(|it| is_handler(go, it));
        return Handle::of(value).is_some()
            || parts(value, structs::ABSTRACT).is_some()
            || value.as_external().is_some_and(wraps);
    };
    let [parameters, results] = types::signature(go, function);
    let name_of = |written: &Place| types::written_name(go, *written).unwrap_or_default();
    let takes_request = parameters
        .iter()
        .map(name_of)
        .any(|it| matches!(it, "Request" | "Context" | "ResponseWriter"));
    takes_request && !results.iter().map(name_of).any(|it| it.starts_with("Handler"))
}

/// The arguments of all the calls that led to a value of another module, the last first.
fn arguments(value: &External) -> impl Iterator<Item = &Value> {
    value.chain().filter_map(|it| it.as_call()).flat_map(|it| it.1.iter().rev())
}

/// The handler that a wrapper was given.
fn wrapped(go: &Engine, value: &Value) -> Option<Value> {
    match value {
        Value::External(made) => {
            let mut given = arguments(made).flat_map(Value::alternatives);
            let is_served =
                |it: &Value| made.package() == Some("net/http") && structs::is_struct(it);
            given.find(|it| is_handler(go, it) || is_served(it)).cloned()
        }
        _ => go.domain.wrappers.of(value)?.wrapped.clone(),
    }
}

/// The routers behind a handler, each with what is stripped from a path on the way to it.
pub(super) fn routers(go: &mut Engine, handler: &Value) -> Vec<(RouterId, String)> {
    let (mut found, mut pending) = (Vec::new(), vec![(handler.clone(), String::new(), 0)]);
    let mut seen: Vec<Value> = Vec::new();
    while let Some((value, mut stripped, fields)) =
        pending.pop().filter(|_| seen.len() < MAX_NESTING * 4)
    {
        if seen.iter().any(|it| it.is_same(&value)) {
            continue;
        }
        seen.push(value.clone());
        if let Some(handle) = Handle::of(&value) {
            found.push((handle.root(go), stripped));
        } else if let Value::Either(_) = value {
            pending.extend(value.alternatives().map(|it| (it.clone(), stripped.clone(), fields)));
        } else if structs::is_struct(&value) {
            // A router further in is as likely a way back to the app.
            let own = value
                .as_object()
                .filter(|_| fields == 0)
                .map(|it| it.own_entries())
                .unwrap_or_default();
            pending.extend(
                own.into_iter().filter(|it| !it.1.is_text()).map(|it| (it.1, stripped.clone(), 1)),
            );
        } else if let Some(inner) = wrapped(go, &value) {
            if let Some([prefix, _]) =
                value.as_external().and_then(|it| it.result_of("StripPrefix"))
            {
                stripped.extend(paths::texts(go, prefix, None).into_iter().next());
            }
            pending.push((inner, stripped, fields));
        }
    }
    found
}

/// Notes that the routers behind a value have gone to code that may serve them.
pub(super) fn hand_over(go: &mut Engine, value: &Value) {
    if go.domain.roots.len() > 1 && !value.is_text() {
        routers(go, value)
            .into_iter()
            .for_each(|(root, _)| go.domain.roots[root.0].is_handed_over = true);
    }
}

/// The innermost function of a handler. What a factory makes has a place, and no name.
pub(super) fn handler(go: &mut Engine, value: &Value) -> Handler {
    let present = |value: &Value| value.alternatives().find(|it| !it.is_nullish()).cloned();
    let layers =
        std::iter::successors(present(value), |it| present(&wrapped(go, it)?)).take(MAX_NESTING);
    let layers: Vec<_> = layers.collect();
    layers.iter().rev().find_map(|it| declared(go, it)).unwrap_or_default()
}

fn declared(go: &mut Engine, value: &Value) -> Option<Handler> {
    let value =
        &if structs::is_struct(value) { go.member(value, "ServeHTTP") } else { value.clone() };
    if let Some([name]) = parts(value, structs::ABSTRACT) {
        return Some(Handler {
            name: name.as_str().map(Into::into),
            location: Some(location(go, value.place()?)),
        });
    }
    let function = value.function()?;
    Some(Handler {
        name: go.scripts.function_name(function).map(Into::into),
        location: Some(location(go, go.scripts.place_of(function)?)),
    })
}

/// The names of middleware. The code behind each name is noted for the graph.
pub(super) fn middleware(go: &mut Engine, functions: &[Value]) -> Vec<SmolStr> {
    let mut names = Vec::new();
    for function in functions {
        let maker = go.domain.wrappers.of(function).map_or(function, |it| &it.maker).clone();
        let handler = declared(go, &maker).unwrap_or_default();
        let of_package = || {
            function
                .as_external()
                .filter(|it| it.package().is_some())?
                .chain()
                .find_map(|it| it.name())
                .map(SmolStr::from)
        };
        if let Some(name) = handler.name.clone().or_else(of_package) {
            go.domain.routers.note_middleware(&name, handler);
            names.push(name);
        }
    }
    names
}
