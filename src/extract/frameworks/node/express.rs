//! Express 4 and 5.

use super::{
    mounts::path_and_rest,
    router::{Flavour, Handle, for_methods, verb},
    server::Engine,
};
use crate::extract::{
    interpret::{Call, Value},
    routes::{ANY_METHOD, Route, TrailingSlash},
};

/// Marks a `route()` chain that has had its `all`.
const HAS_ALL: &str = "#all";

pub(super) fn function(js: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    let is_app = match (package, name) {
        ("express" | "ultimate-express", "") => true,
        ("express" | "ultimate-express", "Router") | ("express-promise-router" | "router", "") => {
            false
        }
        ("express-async-router", "AsyncRouter") => false,
        ("express-async-handler", "") => return Some(call.argument(0).clone()),
        _ => return None,
    };
    Some(Handle::new(js, Flavour::Express, is_app, call).object)
}

pub(super) fn method(js: &mut Engine, router: &Handle, name: &str, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    let setting = || Some(format!("#setting {}", first.as_str()?));
    match (name, router.chain_path(), verb(name)) {
        (_, Some(path), Some(verb)) => {
            // A chain's `all` holds the middleware of its verbs, and any number of them are one row.
            let is_all = verb == ANY_METHOD;
            if !(is_all && router.object.own(HAS_ALL).is_some()) {
                let route = Route { passes_on: is_all, ..for_methods(vec![verb]) };
                router.route(js, call, route, &path, call.arguments);
            }
            if is_all {
                router.set(HAS_ALL, Value::Bool(true));
            }
        }
        ("get", ..) if call.arguments.len() == 1 => {
            return Some(setting().and_then(|key| router.object.own(&key)).unwrap_or_default());
        }
        (.., Some(verb)) => {
            router.route(js, call, for_methods(vec![verb]), first, call.arguments.get(1..)?)
        }
        ("route", ..) => {
            let chain = router.view(js);
            chain.set_chain_path(first);
            return Some(chain.object);
        }
        ("use", ..) => {
            let (path, parts) = path_and_rest(js, call.arguments);
            router.attach(js, call, &path, parts);
        }
        ("set" | "enable" | "disable", ..) => {
            let value = if name == "set" {
                call.argument(1).clone()
            } else {
                Value::Bool(name == "enable")
            };
            let (is_on, policy) = (value.truth() == Some(true), &mut router.router(js).policy);
            match first.as_str()? {
                "strict routing" if is_on => policy.trailing_slash = TrailingSlash::Strict,
                "case sensitive routing" => policy.ignores_case = !is_on,
                _ => router.set(&setting()?, value),
            }
        }
        _ => return None,
    }
    Some(router.object.clone())
}
