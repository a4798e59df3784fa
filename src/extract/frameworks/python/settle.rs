//! From what the models reported to backends.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Engine,
    events::{Event, EventKind},
    patterns::{self, Converters, Syntax},
};
use crate::{
    extract::{
        interpret::{
            Value,
            python::{dicts, settings},
        },
        routes::{Accepts, Backend, Mount, Part, Pattern, Route, RouteTable, TrailingSlash},
    },
    facts::RouteStatus,
};

/// A package is taken to serve all under its prefix, unless more of the app's own routes lie there.
const MAX_OWN_UNDER_PACKAGE: usize = 2;

pub(super) fn table(py: &mut Engine) -> RouteTable {
    let mut converters = Converters::default();
    for (router, app) in std::mem::take(&mut py.domain.apps) {
        py.domain.routers[router].policy.trailing_slash =
            match ask(py, &app, "_trailing_slash").as_str() {
                Some("strict") => TrailingSlash::Strict,
                Some("redirected") => TrailingSlash::Redirected,
                _ => py.domain.routers[router].policy.trailing_slash,
            };
        let own = ask(py, &app, "_converters");
        converters.extend(
            dicts::entries(py, &own)
                .iter()
                .filter_map(|(name, regex)| Some((name.as_key()?, regex.as_key()?))),
        );
    }
    let mut routers = std::mem::take(&mut py.domain.routers);
    for Event { router, path, syntax, host, kind } in std::mem::take(&mut py.domain.events) {
        let mut parts =
            patterns::parse(&path, syntax, &converters, matches!(kind, EventKind::Route { .. }));
        let host_syntax = if syntax == Syntax::Flask { syntax } else { Syntax::Starlette };
        let host =
            host.map(|it| Pattern::new(patterns::parse(&it, host_syntax, &converters, true)));
        match kind {
            EventKind::Mount(mount, child) => {
                routers.mount(router, Mount { prefix: Pattern::new(parts), host, ..*mount }, child)
            }
            EventKind::Route { route, is_loose } => {
                if is_loose {
                    let slash = Pattern::pop_separator(&mut parts, &['/']);
                    parts.extend(
                        slash.map_or(vec![Part::OptionalSlash], |slash| {
                            vec![Part::Optional(1), slash]
                        }),
                    );
                }
                routers.route(router, Route { pattern: Pattern::new(parts), host, ..*route });
            }
            EventKind::Package(route) => {
                parts.push(Part::parameter("", Accepts::Anything));
                routers.route(router, Route { pattern: Pattern::new(parts), ..*route });
            }
        }
    }
    let mut table = routers.into_table();
    let routes = table.routes().filter(|it| it.status != RouteStatus::Unreachable);
    let served: FxHashSet<_> = routes.map(|it| (it.location.clone(), it.handler.clone())).collect();
    table.backends = table
        .backends
        .iter()
        .map(|it| tidied(it, &|it| served.contains(&(it.location.clone(), it.handler.clone()))))
        .collect();
    table.backends.retain(|backend| backend.routes().next().is_some());
    table.diagnostics.append(&mut py.diagnostics);
    table
}

fn ask(py: &mut Engine, app: &Value, method: &str) -> Value {
    py.apart(|py| {
        let method = py.member(app, method);
        let answer = py.call(&method, &[]);
        settings::plain(py, &answer)
    })
}

/// Without the routes that only repeat a surer one, and the wildcards of packages that would hide
/// a call which the app does not serve.
fn tidied(backend: &Backend, is_served: &dyn Fn(&Route) -> bool) -> Backend {
    let key = |it: &Route| (it.location.clone(), it.methods.clone(), it.pattern.clone());
    let live: FxHashSet<_> =
        backend.routes().filter(|it| it.status == RouteStatus::Live).map(key).collect();
    let own = backend.routes().filter(|route| match route.status {
        RouteStatus::Conditional => !live.contains(&key(route)),
        RouteStatus::Unreachable => !is_served(route),
        _ => true,
    });
    let merge_slashes = |route: &Route| match backend.framework == "flask"
        && route.pattern.as_str().contains("//")
    {
        true => Route { pattern: with_single_slashes(&route.pattern), ..route.clone() },
        false => route.clone(),
    };
    let of_packages = backend.package_routes().filter(|route| {
        let is_wildcard = matches!(
            route.pattern.parts().last(),
            Some(Part::Parameter { accepts: Accepts::Anything, .. })
        );
        let prefix = route.pattern.as_str();
        let mut under = backend.routes().filter(|it| it.pattern.as_str().starts_with(prefix));
        route.status.serves()
            && (!is_wildcard || (prefix != "/" && under.nth(MAX_OWN_UNDER_PACKAGE).is_none()))
    });
    Backend::new(
        &backend.framework,
        &backend.folder,
        backend.policy,
        own.chain(of_packages).map(merge_slashes).collect_vec(),
    )
}

/// Werkzeug merges the slashes of a rule.
fn with_single_slashes(pattern: &Pattern) -> Pattern {
    let mut follows_slash = false;
    let parts = pattern.parts().iter().map(|part| {
        let Part::Text(text) = part else {
            follows_slash = false;
            return part.clone();
        };
        Part::Text(
            text.chars()
                .filter(|&it| !(std::mem::replace(&mut follows_slash, it == '/') && it == '/'))
                .collect(),
        )
    });
    Pattern::new(parts.collect())
}
