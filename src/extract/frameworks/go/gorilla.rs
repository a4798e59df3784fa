//! gorilla/mux. Each method of a router starts a route, which further methods narrow down.

use super::{
    Engine,
    flavour::Model,
    paths,
    router::{Handle, Reach, verbs},
};
use crate::extract::{
    frameworks::routers::Router,
    interpret::{Call, Value},
    routes::TrailingSlash,
};

pub(super) const MODEL: Model = Model {
    type_name: "Router",
    makers: &["NewRouter"],
    router: || Router { framework: "gorilla/mux", ..Router::default() },
    join: |prefix, path| [prefix.trim_end_matches('/'), path].concat(),
};

/// The member that marks a view as a route. No code can spell it.
const ROUTE: &str = "#route";

pub(super) fn method(go: &mut Engine, handle: Handle, name: &str, call: &Call) -> Option<Handle> {
    let first = call.argument(0);
    match name {
        "Use" => return Some(handle.using(go, call.arguments)),
        "Subrouter" => return Some(handle.child(go)),
        "StrictSlash" | "SkipClean" | "UseEncodedPath" | "OmitRouteFromContext" => {
            if name == "StrictSlash" && first.truth() != Some(false) {
                handle.router(go).policy.trailing_slash = TrailingSlash::Redirected;
            }
            return Some(handle);
        }
        _ => {}
    }
    let route = if handle.value(go).own(ROUTE).is_some() { handle } else { new_route(go, handle) };
    match name {
        "Path" => _ = route.below(go, call, first).reaching(go, Reach::Path),
        "PathPrefix" => _ = route.below(go, call, first).reaching(go, Reach::Subtree),
        "Handle" | "HandleFunc" => {
            _ = route.below(go, call, first).reaching(go, Reach::Path).answering(
                go,
                call,
                call.argument(1),
            )
        }
        "Handler" | "HandlerFunc" => _ = route.answering(go, call, first),
        "Methods" => {
            let mut methods = verbs(go, call.arguments);
            let earlier = &mut route.view(go).methods;
            methods.retain(|it| earlier.is_empty() || earlier.contains(it));
            *earlier = methods;
        }
        "Host" => route.view(go).host = paths::texts(go, first, None).into_iter().next(),
        "Name" => _ = route.value(go).as_object().inspect(|it| it.define("#name", first.clone())),
        "BuildOnly" => route.view(go).target = None,
        "NewRoute" | "Queries" | "Headers" | "HeadersRegexp" | "Schemes" | "MatcherFunc"
        | "Metadata" => {}
        _ => return None,
    }
    Some(route)
}

/// With no path of its own, it takes all that its router does.
fn new_route(go: &mut Engine, router: Handle) -> Handle {
    let route = router.child(go);
    route.value(go).as_object().inspect(|it| it.define(ROUTE, Value::Bool(true)));
    if route.view(go).paths == [""] { route.reaching(go, Reach::Subtree) } else { route }
}
