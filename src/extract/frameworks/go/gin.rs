//! gin.

use smol_str::SmolStr;

use super::{
    Engine,
    flavour::Model,
    router::{Handle, Reach, VERBS, verbs},
};
use crate::extract::{
    frameworks::routers::Router,
    interpret::{Call, Value, go::join_paths},
    routes::{Order, Policy, TrailingSlash},
};

pub(super) const MODEL: Model = Model {
    type_name: "Engine",
    makers: &["New", "Default"],
    router: || {
        let policy = Policy {
            order: Order::MostSpecific,
            trailing_slash: TrailingSlash::Redirected,
            ..Policy::default()
        };
        Router { framework: "gin", policy, ..Router::default() }
    },
    join,
};

/// As `path.Join`, but a slash at the end stays.
fn join(prefix: &str, path: &str) -> String {
    let joined = if path.is_empty() { prefix.into() } else { join_paths(["/", prefix, path]) };
    if path.ends_with('/') && !joined.ends_with('/') { joined + "/" } else { joined }
}

pub(super) fn method(go: &mut Engine, group: Handle, name: &str, call: &Call) -> Option<Handle> {
    let rest = call.arguments.get(1..).unwrap_or_default();
    match name {
        "Group" => return Some(group.child(go).below(go, call, call.argument(0)).using(go, rest)),
        "Use" => _ = group.using(go, call.arguments),
        "Any" => route(go, group, call, Vec::new(), call.arguments),
        "Handle" | "Match" => {
            let methods = verbs(go, call.arguments.get(..1)?);
            route(go, group, call, methods, rest);
        }
        "Static" | "StaticFS" => _ = group.files(go, call, Reach::Folder),
        "StaticFile" | "StaticFileFS" => _ = group.files(go, call, Reach::File),
        "With" => call.arguments.iter().for_each(|it| _ = go.call(it, &[group.value(go)])),
        "Handler" => group.hand_over(go),
        "NoRoute" | "NoMethod" => {}
        _ if VERBS.contains(&name) => route(go, group, call, vec![name.into()], call.arguments),
        _ => return None,
    }
    Some(group)
}

/// The arguments are the path, the middleware and the handler.
fn route(go: &mut Engine, group: Handle, call: &Call, methods: Vec<SmolStr>, arguments: &[Value]) {
    let Some((path, chain)) = arguments.split_first() else { return };
    let (handler, middleware) = chain.split_last().unwrap_or((&Value::Undefined, &[]));
    group.route(go, call, methods, path, handler).using(go, middleware);
}
