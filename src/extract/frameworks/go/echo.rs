//! echo.

use super::{
    Engine,
    flavour::Model,
    paths,
    router::{Handle, Reach, VERBS, verbs},
};
use crate::extract::{
    frameworks::routers::Router,
    interpret::Call,
    routes::{Order, Policy, Repeats, TrailingSlash},
};

pub(super) const MODEL: Model = Model {
    type_name: "Echo",
    makers: &["New", "NewWithConfig"],
    router: || {
        let policy =
            Policy { order: Order::MostSpecific, repeats: Repeats::LastWins, ..Policy::default() };
        Router { framework: "echo", policy, ..Router::default() }
    },
    join: paths::concatenated,
};

pub(super) fn method(go: &mut Engine, group: Handle, name: &str, call: &Call) -> Option<Handle> {
    let from = |index| call.arguments.get(index..).unwrap_or_default();
    // The path, the handler and the middleware follow each other from `start` on.
    let route = |go: &mut Engine, methods, start: usize| {
        group
            .route(go, call, methods, call.argument(start), call.argument(start + 1))
            .using(go, from(start + 2))
    };
    Some(match name {
        "Group" => group.child(go).below(go, call, call.argument(0)).using(go, from(1)),
        "Host" => {
            let (group, hosts) = (group.child(go), paths::texts(go, call.argument(0), None));
            group.view(go).host = hosts.into_iter().next();
            group.using(go, from(1))
        }
        "Use" => group.using(go, call.arguments),
        "Pre" => {
            for middleware in
                call.arguments.iter().filter_map(|it| it.as_external()?.as_call()?.0.name())
            {
                let policy = &mut group.router(go).policy;
                match middleware.trim_end_matches("WithConfig") {
                    "RemoveTrailingSlash" => policy.trailing_slash = TrailingSlash::Redirected,
                    "AddTrailingSlash" => policy.trailing_slash = TrailingSlash::Appended,
                    _ => {}
                }
            }
            group.using(go, call.arguments)
        }
        "Any" => route(go, Vec::new(), 0),
        "Add" | "Match" => {
            let methods = verbs(go, call.arguments.get(..1)?);
            route(go, methods, 1)
        }
        "AddRoute" => {
            let [method, path, handler] =
                ["Method", "Path", "Handler"].map(|it| go.member(call.argument(0), it));
            let methods = verbs(go, &[method]);
            group.route(go, call, methods, &path, &handler)
        }
        "Static" | "StaticFS" => group.files(go, call, Reach::Folder),
        "File" | "FileFS" => group.files(go, call, Reach::File),
        "RouteNotFound" => group,
        _ if VERBS.contains(&name) => route(go, vec![name.into()], 0),
        _ => return None,
    })
}
