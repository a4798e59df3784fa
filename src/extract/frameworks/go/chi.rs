//! chi.

use super::{
    Engine,
    flavour::{Flavour, Model},
    paths,
    router::{Handle, Reach, VERBS, verbs},
};
use crate::extract::{
    frameworks::routers::Router,
    interpret::Call,
    routes::{Join, Order, Policy, Repeats, TrailingSlash},
};

pub(super) const MODEL: Model = Model {
    type_name: "Mux",
    makers: &["NewRouter", "NewMux"],
    router: || {
        let policy =
            Policy { order: Order::MostSpecific, repeats: Repeats::LastWins, ..Policy::default() };
        Router { framework: "chi", policy, join: Join::Mounted, ..Router::default() }
    },
    join: paths::concatenated,
};

pub(super) fn method(go: &mut Engine, mux: Handle, name: &str, call: &Call) -> Option<Handle> {
    let [first, second, third] = [0, 1, 2].map(|it| call.argument(it));
    Some(match name {
        "Handle" | "HandleFunc" => mux.route(go, call, Vec::new(), first, second),
        "Method" | "MethodFunc" => {
            let methods = verbs(go, call.arguments.get(..1)?);
            mux.route(go, call, methods, second, third)
        }
        "Mount" => mux.route(go, call, Vec::new(), first, second).reaching(go, Reach::Mounted),
        "Route" => {
            let inner = Handle::new(go, Flavour::Chi, call.site);
            mux.route(go, call, Vec::new(), first, &inner.value(go)).reaching(go, Reach::Mounted);
            go.call(second, &[inner.value(go)]);
            inner
        }
        "Group" => {
            let group = mux.child(go);
            go.call(first, &[group.value(go)]);
            group
        }
        "With" => mux.child(go).using(go, call.arguments),
        "Use" => {
            for middleware in call.arguments.iter().filter_map(|it| it.as_external()?.name()) {
                let policy = &mut mux.router(go).policy;
                match middleware {
                    "StripSlashes" | "RedirectSlashes" | "CleanPath" => {
                        policy.trailing_slash = TrailingSlash::Redirected
                    }
                    "GetHead" => policy.implies_head = true,
                    _ => {}
                }
            }
            mux.using(go, call.arguments)
        }
        "NotFound" | "MethodNotAllowed" => mux,
        _ => {
            let verb = VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(name))?;
            mux.route(go, call, vec![verb.into()], first, second)
        }
    })
}
