//! Turns what was registered into a table: repeats merged, overridden routes marked, all in order.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::routes::Registered;
use crate::{
    extract::{
        frameworks::laravel::{
            php::{ANONYMOUS, Interpreter, Scopes, SourceLine, is_unknown},
            uri,
        },
        routes::{ANY_METHOD, Handler, Location, Route, UNKNOWN_PART},
    },
    facts::RouteStatus,
};

/// One method of one registered route.
struct Row<'r> {
    route: &'r Registered,
    method: &'r SmolStr,
    status: RouteStatus,
    /// A route takes the place of the one that it overrides, as a key of a PHP array does.
    position: usize,
    is_repeat: bool,
}

impl Interpreter<'_> {
    pub fn settle_routes(&mut self) -> Vec<Route> {
        self.register_all_resources();
        let mut routes = std::mem::take(&mut self.router.routes);
        let is_mounted = |route: &Registered| self.scopes.status(route.scope).serves();
        let mounted: FxHashSet<_> =
            routes.iter().filter(|route| is_mounted(route)).map(|route| route.place).collect();
        routes.retain(|route| is_mounted(route) || !mounted.contains(&route.place));
        let mut rows = rows(&routes, &self.scopes);
        rows.retain(|row| !row.is_repeat);
        rows.sort_by_key(|row| {
            (row.status == RouteStatus::Unreachable, row.route.is_fallback, row.position)
        });
        let mut settled = Vec::new();
        for rows in rows.chunk_by(|a, b| std::ptr::eq(a.route, b.route) && a.status == b.status) {
            self.explain(rows[0].route);
            settled.push(self.settled_route(rows));
        }
        settled
    }

    fn explain(&mut self, route: &Registered) {
        self.explain_scope(route.scope);
        let uri = &route.attributes.uri();
        if let Some(part) = uri.chars().find(|&character| is_unknown(character)) {
            let cure =
                self.app.unset_key(part).map(|key| format!("; it needs {key}")).unwrap_or_default();
            self.note_at(route.place, format!("part of the URI {} is not known{cure}", shown(uri)));
        }
        if route.handler.as_ref().is_some_and(|handler| handler.contains(is_unknown)) {
            self.note_at(route.place, "the handler of this route is not known");
        }
    }

    /// Whether it is a `Route::view`, or its closure renders one.
    fn gives_page(&self, route: &Registered) -> bool {
        let Some((place, range)) = &route.closure else { return route.handler.is_none() };
        let text = self.workspace.read(place.file).unwrap_or_default();
        let code = text.get(range.start as usize..range.end as usize).unwrap_or_default();
        ["view(", "View::make(", "inertia(", "Inertia::render(", "index.html"]
            .iter()
            .any(|it| code.contains(it))
    }

    fn settled_route(&self, rows: &[Row]) -> Route {
        let Registered { attributes, handler, closure, is_fallback, place, .. } = rows[0].route;
        let excluded: FxHashSet<_> = attributes.without_middleware.iter().collect();
        let middleware = attributes.middleware.iter().filter(|name| !excluded.contains(name));
        let constraints = attributes
            .constraints
            .iter()
            .map(|(name, regex)| (name.clone(), shown(regex)))
            .collect_vec();
        let pattern = |written: &str| uri::pattern(&shown(written), &constraints);
        let location = |place: &SourceLine| Location {
            file: self.workspace.path(place.file).clone(),
            line: place.line,
        };
        Route {
            methods: rows.iter().map(|row| row.method.clone()).collect(),
            pattern: pattern(&format!("/{}", attributes.uri().trim_start_matches('/'))),
            host: attributes
                .host()
                .as_deref()
                .filter(|host| !host.chars().all(is_unknown))
                .map(pattern),
            handler: Handler {
                name: handler.clone().filter(|handler| !handler.contains(is_unknown)),
                location: closure.as_ref().map(|(place, _)| location(place)),
            },
            name: attributes.name.as_deref().filter(|name| !name.is_empty()).map(shown),
            middleware: middleware.unique().map(|name| shown(name)).collect(),
            status: rows[0].status,
            is_catch_all: *is_fallback,
            passes_on: false,
            gives_page: !constraints.is_empty() && self.gives_page(rows[0].route),
            package: None,
            location: location(place),
        }
    }
}

/// Each run of unknown text becomes one [`UNKNOWN_PART`].
fn shown(text: &str) -> SmolStr {
    if !text.contains(is_unknown) {
        return text.into();
    }
    let merged: String = text.chars().dedup_by(|&a, &b| is_unknown(a) && is_unknown(b)).collect();
    merged
        .replace(is_unknown, UNKNOWN_PART)
        .replace(&format!("{{{UNKNOWN_PART}}}"), UNKNOWN_PART)
        .into()
}

/// How many earlier routes at one address a new one is compared with.
const MAX_RIVALS: usize = 64;

fn rows<'r>(routes: &'r [Registered], scopes: &Scopes) -> Vec<Row<'r>> {
    let mut rows: Vec<Row> = Vec::new();
    let mut by_address = FxHashMap::<_, Vec<usize>>::default();
    for (position, route) in routes.iter().enumerate() {
        let (domain, uri) = &route.address;
        let is_known = !uri.contains(ANONYMOUS) && !domain.contains(ANONYMOUS);
        let rivals = by_address.entry((domain, uri)).or_default();
        for method in route.methods.iter().unique() {
            let mut new = Row {
                route,
                method,
                status: scopes.status(route.scope),
                position,
                is_repeat: false,
            };
            for &index in rivals.iter().rev().take(MAX_RIVALS) {
                if !rows[index].is_repeat {
                    meet(&mut rows[index], &mut new, is_known, scopes);
                }
            }
            rivals.push(rows.len());
            rows.push(new);
        }
    }
    rows
}

/// Settles between two routes with one domain and URI.
fn meet<'r>(old: &mut Row<'r>, new: &mut Row<'r>, is_known: bool, scopes: &Scopes) {
    let always_follows = scopes.encloses(new.route.scope, old.route.scope);
    let is_same_line = old.route.place == new.route.place && old.method == new.method;
    let is_alike = old.route.handler == new.route.handler
        && old.route.attributes.prefix == new.route.attributes.prefix;
    if is_same_line && (is_alike || (always_follows && is_known)) {
        // One line that runs twice gives one route.
        let dropped = if always_follows || new.status < old.status { &mut *old } else { &mut *new };
        dropped.is_repeat = true;
        new.position = old.position;
    } else if is_known && always_follows && old.status.serves() {
        if old.method == new.method || new.method == ANY_METHOD {
            old.status = RouteStatus::Overridden;
            new.position = new.position.min(old.position);
        } else if old.method == ANY_METHOD {
            // It takes this one method from the earlier route, so it has to be tried first.
            new.position = new.position.min(old.position.saturating_sub(1));
            old.position = old.position.max(new.position + 1);
        }
    }
}
