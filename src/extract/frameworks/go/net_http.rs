//! The `ServeMux` of `net/http`, with the patterns of Go 1.22.

use super::{
    Engine,
    flavour::Model,
    paths,
    router::{Handle, Reach, View},
};
use crate::extract::{
    frameworks::routers::Router,
    interpret::Call,
    routes::{ANY_METHOD, Order, Policy, TrailingSlash},
};

pub(super) const MODEL: Model = Model {
    type_name: "ServeMux",
    makers: &["NewServeMux"],
    router: || {
        let policy = Policy {
            order: Order::MostSpecific,
            trailing_slash: TrailingSlash::AppendedForGet,
            implies_head: true,
            ..Policy::default()
        };
        Router { framework: "net/http", policy, ..Router::default() }
    },
    join: paths::concatenated,
};

pub(super) fn method(go: &mut Engine, mux: Handle, name: &str, call: &Call) -> Option<Handle> {
    matches!(name, "Handle" | "HandleFunc")
        .then(|| mux.route(go, call, Vec::new(), call.argument(0), call.argument(1)))
}

/// Takes the method off a pattern, if it starts with one.
pub(super) fn take_method<'p>(view: &mut View, pattern: &'p str) -> &'p str {
    let Some((method, rest)) = pattern.split_once([' ', '\t']).filter(|it| !it.0.contains('/'))
    else {
        return pattern;
    };
    if !method.is_empty() {
        view.methods =
            vec![if method.contains(paths::UNKNOWN) { ANY_METHOD } else { method }.into()];
    }
    rest.trim_start()
}

/// Reads `[METHOD ][HOST]/[PATH]` into a view, and gives the path.
pub(super) fn read_pattern<'p>(view: &mut View, pattern: &'p str) -> &'p str {
    let rest = take_method(view, pattern);
    let (host, path) = rest.split_at(rest.find(['/', paths::UNKNOWN]).unwrap_or_default());
    view.host = (!host.is_empty()).then(|| host.into());
    if path.ends_with('/') {
        view.reach = Reach::Subtree;
    }
    path
}
