//! Hono, and its routers for OpenAPI.

use regex::regex;

use super::{
    mounts::path_and_rest,
    paths,
    router::{Flavour, Handle, for_methods, verb, verbs},
    server::Engine,
};
use crate::extract::{
    interpret::{Call, Value},
    routes::{ANY_METHOD, TrailingSlash},
};

pub(super) fn function(js: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    let is_hono = matches!(package.split('/').next(), Some("hono" | "@hono"));
    Some(match name {
        _ if !is_hono => return None,
        "Hono" | "OpenAPIHono" | "createApp" => {
            // Which of them takes requests shows only at the end.
            let app = Handle::new(js, Flavour::Hono, false, call);
            if call.argument(0).own_truth("strict") == Some(false) {
                app.router(js).policy.trailing_slash = TrailingSlash::Ignored;
            }
            app.object
        }
        "createRoute" | "createMiddleware" => call.argument(0).clone(),
        "createHandlers" => js.array(call.arguments.to_vec()),
        _ => return None,
    })
}

pub(super) fn method(js: &mut Engine, app: &Handle, name: &str, call: &Call) -> Option<Value> {
    let (first, rest) = call.arguments.split_first()?;
    match name {
        _ if let Some(verb) = verb(name) => {
            // With no path, a route has that of the one before it.
            let has_path = paths::is_path(first)
                || (paths::may_be_text(first) && !rest.is_empty())
                || matches!(first, Value::Either(_));
            let path =
                if has_path { first.clone() } else { app.chain_path().unwrap_or("/".into()) };
            app.set_chain_path(&path);
            app.route(
                js,
                call,
                for_methods(vec![verb]),
                &path,
                &call.arguments[usize::from(has_path)..],
            );
        }
        "on" => {
            let route = for_methods(verbs(js, first));
            app.route(js, call, route, rest.first()?, &rest[1..]);
        }
        "openapi" => {
            let (method, path) = (js.member(first, "method"), js.member(first, "path"));
            let route = for_methods(verbs(js, &method));
            let chain = first.own("middleware").into_iter().chain(rest.first().cloned());
            app.route(js, call, route, &with_colons(&path), &chain.collect::<Vec<_>>());
        }
        "doc" | "doc31" => app.route(js, call, for_methods(vec!["GET".into()]), first, &[]),
        "mount" => {
            let below = js.joined([first.clone(), "/*".into()]);
            app.route(js, call, for_methods(vec![ANY_METHOD.into()]), &below, &[]);
        }
        "route" => app.attach(js, call, first, rest),
        "use" => {
            let (path, parts) = path_and_rest(js, call.arguments);
            app.attach(js, call, &path, parts);
        }
        "basePath" => return Some(app.below(js, first).object),
        _ => return None,
    }
    Some(app.object.clone())
}

/// OpenAPI writes `:id` as `{id}`.
fn with_colons(path: &Value) -> Value {
    let parameter = regex!(r"/\{([^}]+)\}");
    path.as_str().map_or(path.clone(), |path| parameter.replace_all(path, "/:$1").as_ref().into())
}
