//! Turns what was registered into a table: repeats merged, overridden routes marked, all in order.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::routes::Registered;
use crate::{
    extract::frameworks::laravel::{
        Entry, UNKNOWN_PART,
        dispatch::accepts_slashes,
        php::{ANONYMOUS, Interpreter, Scopes, is_unknown},
        uri::{self, Token},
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
    pub fn settle_routes(&mut self) -> Vec<Entry> {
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
        let mut entries = Vec::new();
        for rows in rows.chunk_by(|a, b| std::ptr::eq(a.route, b.route) && a.status == b.status) {
            self.explain(rows[0].route);
            entries.push(self.table_entry(rows));
        }
        mark_catch_alls(&mut entries);
        entries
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

    fn table_entry(&self, rows: &[Row]) -> Entry {
        let Registered { attributes, handler, is_fallback, place, .. } = rows[0].route;
        let uri = shown(&attributes.uri());
        let excluded: FxHashSet<_> = attributes.without_middleware.iter().collect();
        let middleware = attributes.middleware.iter().filter(|name| !excluded.contains(name));
        let constraints = attributes.constraints.iter().rev().unique_by(|(name, _)| name);
        let constraints = constraints.filter(|(name, _)| uri.contains(name.as_str()));
        Entry {
            methods: rows.iter().map(|row| row.method.clone()).collect(),
            handler: handler.clone().filter(|handler| !handler.contains(is_unknown)),
            name: attributes.name.as_deref().filter(|name| !name.is_empty()).map(shown),
            domain: attributes
                .host()
                .as_deref()
                .filter(|domain| !domain.chars().all(is_unknown))
                .map(shown),
            middleware: middleware.unique().map(|name| shown(name)).collect(),
            constraints: constraints
                .map(|(name, pattern)| (name.clone(), shown(pattern)))
                .collect(),
            status: rows[0].status,
            dynamic: attributes.prefix.contains(is_unknown),
            is_fallback: *is_fallback,
            file: self.workspace.path(place.file).clone(),
            line: place.line,
            uri: if uri.is_empty() { "/".into() } else { uri },
            ..Entry::default()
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
        if old.method == new.method || new.method == "ANY" {
            old.status = RouteStatus::Overridden;
            new.position = new.position.min(old.position);
        } else if old.method == "ANY" {
            // It takes this one method from the earlier route, so it has to be tried first.
            new.position = new.position.min(old.position.saturating_sub(1));
            old.position = old.position.max(new.position + 1);
        }
    }
}

fn mark_catch_alls(entries: &mut [Entry]) {
    let serving = entries.iter().filter(|entry| entry.status.serves());
    let uris = serving.map(|entry| entry.uri.clone()).sorted().dedup().collect_vec();
    // Most catch-alls share a pattern, and trying one means compiling it.
    let mut tried = FxHashMap::default();
    let mut spans_segments = |pattern: &SmolStr| {
        *tried.entry(pattern.clone()).or_insert_with(|| accepts_slashes(pattern))
    };
    for entry in entries {
        let (prefix, last) = entry.uri.split_at(entry.uri.rfind('/').map_or(0, |slash| slash + 1));
        let takes_slashes = match uri::tokens(last)[..] {
            [Token::Parameter { name, .. }] => entry
                .constraints
                .iter()
                .any(|(parameter, pattern)| parameter == name && spans_segments(pattern)),
            _ => false,
        };
        let from_prefix = uris[uris.partition_point(|uri| uri.as_str() < prefix)..].iter();
        let is_shared =
            || from_prefix.take_while(|uri| uri.starts_with(prefix)).any(|uri| *uri != entry.uri);
        entry.catch_all = entry.is_fallback || (takes_slashes && is_shared());
    }
}
