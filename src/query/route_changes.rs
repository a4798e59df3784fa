//! The routes that a change adds, removes or alters, and the calls that reach them.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use serde::Serialize;
use smol_str::SmolStr;

use crate::{
    extract::{Project, pairing::Row, routes::RouteTable, workspace::Language},
    facts::{self, Call, Diagnostic, DiagnosticKind, Route},
};

#[derive(Serialize)]
pub struct RouteChanges {
    version: u32,
    /// The commit that is compared with.
    pub base: String,
    pub changes: Vec<RouteChange>,
    /// What may hide a change: all that was not parsed, and what is unknown in a changed file.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct RouteChange {
    pub change: Change,
    /// As it is now, or as it was if it is removed.
    #[serde(flatten)]
    pub route: Route,
    /// How a changed route was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Route>,
    /// For a removed route, the calls that reached it and are still made.
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl RouteChanges {
    /// Each project comes with its routes.
    pub fn new(
        (before, old): (&Project, &RouteTable),
        (project, new): (&Project, &RouteTable),
    ) -> anyhow::Result<Self> {
        let routes = new.facts();
        let mut changes = difference(old.facts(), routes.clone());
        if !changes.is_empty() {
            let calls = project.calls()?.1.rows;
            let is_removal = changes.iter().any(|it| it.change == Change::Removed);
            let earlier = if is_removal { before.calls()?.1.rows } else { Vec::new() };
            add_calls(&mut changes, &earlier, &calls);
        }
        let files = project.workspace.changed_since(&before.workspace);
        let may_hide = |it: &&Diagnostic| {
            it.kind == DiagnosticKind::Unparsed || files.binary_search(&it.file).is_ok()
        };
        let now = new.diagnostics.iter().filter(may_hide).cloned().collect_vec();
        let is_gone = |it: &&Diagnostic| {
            !now.iter().any(|now| (&now.file, &now.message) == (&it.file, &it.message))
        };
        let then = old.diagnostics.iter().filter(may_hide).filter(is_gone);
        let then = then.map(|it| Diagnostic {
            message: format!("before the change: {}", it.message),
            ..it.clone()
        });
        let diagnostics = then
            .chain(now.iter().cloned())
            .chain(edits_without_effect(&routes, &changes, &files))
            .sorted()
            .dedup()
            .collect();
        let base = before.commit.clone().unwrap_or_default();
        Ok(Self { version: facts::VERSION, base, changes, diagnostics })
    }
}

/// Some edits to a route show in none of its facts, so "no change" must not be the last word.
fn edits_without_effect(
    routes: &[Route],
    changes: &[RouteChange],
    changed: &[SmolStr],
) -> Vec<Diagnostic> {
    // In these, a decorator or a parameter of the handler does what middleware does elsewhere.
    let guards_in_handler =
        |file: &&SmolStr| matches!(Language::of(file), Some(Language::Python | Language::Java));
    let files = routes
        .iter()
        .flat_map(|it| it.file.iter().chain(it.handler_file.iter().filter(guards_in_handler)));
    let is_silent = |file: &&SmolStr| {
        changed.binary_search(file).is_ok()
            && changes.iter().all(|it| it.route.file.as_ref() != Some(file))
    };
    let message = "it holds routes and was edited; constraints, decorators and the arguments of middleware are not compared";
    files
        .unique()
        .filter(is_silent)
        .map(|file| Diagnostic::unknown(file.clone(), None, message))
        .collect()
}

/// A route that has only moved, within its file or to another, is the same route.
pub(super) fn difference(old: Vec<Route>, new: Vec<Route>) -> Vec<RouteChange> {
    let grouped = |routes: Vec<Route>| {
        let address =
            |it: &Route| (it.uri.clone(), it.method.clone(), it.domain.clone(), it.app.clone());
        routes.into_iter().into_group_map_by(address).into_iter().sorted_by(|a, b| a.0.cmp(&b.0))
    };
    let is_same = |a: &Route, b: &Route| {
        (&a.handler, &a.middleware, &a.name, a.status)
            == (&b.handler, &b.middleware, &b.name, b.status)
    };
    let mut changes = Vec::new();
    for at_address in grouped(old).merge_join_by(grouped(new), |a, b| a.0.cmp(&b.0)) {
        let (mut old, mut new) = at_address.map_any(|it| it.1, |it| it.1).or_default();
        new.retain(|route| {
            old.iter().position(|it| is_same(it, route)).map(|at| old.remove(at)).is_none()
        });
        changes.extend(old.into_iter().zip_longest(new).map(|pair| {
            let (change, route, before) = match pair {
                EitherOrBoth::Both(old, new) => (Change::Changed, new, Some(old)),
                EitherOrBoth::Left(old) => (Change::Removed, old, None),
                EitherOrBoth::Right(new) => (Change::Added, new, None),
            };
            RouteChange { change, route, before, calls: Vec::new() }
        }));
    }
    changes
}

fn add_calls(changes: &mut [RouteChange], earlier: &[Row], present: &[Row]) {
    let request = |call: &Call| (call.file.clone(), call.method.clone(), call.url.clone());
    let by_request = present.iter().map(|row| &row.call).into_group_map_by(|call| request(call));
    let (earlier, present) = (by_route(earlier), by_route(present));
    for RouteChange { change, route, calls, .. } in changes {
        let spelled = SmolStr::from(route.spelled());
        let key = (spelled, route.file.clone().unwrap_or_default(), route.line.unwrap_or_default());
        *calls = if *change == Change::Removed {
            let requests =
                earlier.get(&key).into_iter().flatten().map(|call| request(call)).unique();
            requests.filter_map(|it| by_request.get(&it)).flatten().map(|&it| it.clone()).collect()
        } else {
            present.get(&key).into_iter().flatten().map(|&it| it.clone()).collect()
        };
    }
}

/// The served calls, by the spelling and the place of their route.
fn by_route(rows: &[Row]) -> FxHashMap<(SmolStr, SmolStr, u32), Vec<&Call>> {
    let mut served = FxHashMap::<_, Vec<_>>::default();
    for row in rows {
        if let Some((route, at)) = row.call.route.clone().zip(row.route_at.clone()) {
            served.entry((route, at.file, at.line)).or_default().push(&row.call);
        }
    }
    served
}
