//! Koa, with its router, `koa-mount` and `koa-compose`.

use super::{
    mounts::path_and_rest,
    paths,
    router::{Flavour, Handle, for_methods, verb, verbs},
    server::Engine,
};
use crate::extract::{
    interpret::{Call, Value},
    routes::{ANY_METHOD, Route},
};

pub(super) fn function(js: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    Some(match (package, name) {
        ("koa", "") => Handle::new(js, Flavour::Koa, true, call).object,
        ("koa-router" | "@koa/router", "" | "Router") => {
            let router = Handle::new(js, Flavour::KoaRouter, false, call);
            if let Some(prefix) = call.argument(0).own("prefix") {
                set_prefix(js, &router, &prefix);
            }
            router.object
        }
        ("koa-mount", "") => {
            let (path, parts) = path_and_rest(js, call.arguments);
            let mount = Handle::new(js, Flavour::Koa, false, call);
            mount.attach(js, call, &path, parts);
            mount.object
        }
        ("koa-compose", "") => call.argument(0).clone(),
        ("koa-combine-routers", "") => {
            let routers = js.array(call.arguments.to_vec());
            js.constant(routers)
        }
        _ => return None,
    })
}

pub(super) fn method(js: &mut Engine, router: &Handle, name: &str, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    match name {
        "use" => {
            let (path, parts) = path_and_rest(js, call.arguments);
            router.attach(js, call, &path, parts);
        }
        _ if router.flavour(js) == Flavour::Koa => return None,
        _ if let Some(verb) = verb(name) => {
            // `get('user', '/users/:id', show)` names its route.
            let is_named = paths::is_path(call.argument(1));
            let name = first.as_str().filter(|_| is_named).map(Into::into);
            let (path, chain) = call.arguments[usize::from(is_named)..].split_first()?;
            router.route(js, call, Route { name, ..for_methods(vec![verb]) }, path, chain);
        }
        "register" => {
            let route = for_methods(verbs(js, call.argument(1)));
            router.route(js, call, route, first, &[call.argument(2).clone()]);
        }
        "redirect" => router.route(js, call, for_methods(vec![ANY_METHOD.into()]), first, &[]),
        "prefix" => set_prefix(js, router, first),
        "allowedMethods" => return Some(Value::Undefined),
        // `routes()` and `middleware()` stand for the router.
        _ => return None,
    }
    Some(router.object.clone())
}

fn set_prefix(js: &mut Engine, router: &Handle, prefix: &Value) {
    router.router(js).prefix = paths::pattern(prefix, Flavour::KoaRouter).without_trailing_slash();
}
