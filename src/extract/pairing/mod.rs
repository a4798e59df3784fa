//! Pairs the requests of frontends with the routes of backends.
//!
//! Each request comes with the calls that led to it, and one of those is picked as its site.

mod destinations;
mod judge;
mod nearest;
mod outcome;
mod rivals;
mod sites;
mod static_files;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use self::judge::Judge;
pub use self::outcome::{Group, Outcome};
use super::{
    frontend::clients::{self, Guess, Variable},
    modules::Scripts,
    routes::{Location, RouteTable},
    workspace::Workspace,
};
use crate::facts::{Call, Diagnostic, DiagnosticKind, Route};

/// The method of a call that computes it at run time.
const UNKNOWN_METHOD: &str = "UNKNOWN";

#[derive(Default)]
pub struct CallTable {
    /// Sorted.
    pub rows: Vec<Row>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One URL that one site can request, and what becomes of it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub call: Call,
    pub outcome: Outcome,
    /// What was taken for granted. Without one, the row is evaluated.
    pub guess: Option<Guess>,
    /// The variable whose value would settle its base.
    pub waits_for: Option<Variable>,
    /// The start of its URL that the code does not give, and the app's other calls show.
    pub inferred_base: SmolStr,
    /// Where the route that serves it is registered.
    pub route_at: Option<Location>,
}

impl Row {
    /// Its URL without the inferred base, or a slash at its end.
    pub fn written_url(&self) -> Option<&str> {
        Some(
            self.call
                .url
                .as_ref()?
                .strip_prefix(self.inferred_base.as_str())?
                .trim_end_matches('/'),
        )
    }

    /// Whether it is known, with no guess, what answers the call or that nothing does.
    pub fn is_verified(&self) -> bool {
        let is_checked =
            !matches!(self.outcome, Outcome::OtherHost { .. } | Outcome::DynamicRoute { .. });
        is_checked && self.guess.is_none() && self.outcome.group() != Group::Unknown
    }
}

/// `others` are the trees that were named as backends. Fails only when `.assay/http.jsonc` is invalid.
pub(super) fn calls(
    scripts: Scripts,
    others: &[Workspace],
    routes: &RouteTable,
) -> anyhow::Result<CallTable> {
    let found = clients::find(scripts, routes)?;
    let trees = std::iter::once(scripts.workspace).chain(others).collect_vec();
    let mut judge = Judge::new(scripts, &trees, routes, &found);
    let (mut rows, mut diagnostics) = sites::rows(scripts, &found.requests, &mut judge);
    // `app.get('/a', list)` looks like a request, until it is known to be a route.
    let registered: FxHashSet<_> =
        routes.routes().map(|it| (&it.location.file, it.location.line)).collect();
    rows.retain(|Row { call, outcome, .. }| {
        *outcome != Outcome::UnknownClient || !registered.contains(&(&call.file, call.line))
    });
    rows.sort();
    rows.dedup_by(|later, first| later.call == first.call);

    diagnostics.extend(found.diagnostics.iter().cloned());
    let unknown = rows.iter().filter(|row| row.outcome.group() == Group::Unknown);
    diagnostics.extend(unknown.map(|Row { call, outcome, .. }| {
        Diagnostic::unknown(call.file.clone(), call.line, outcome.to_string())
    }));
    Ok(CallTable { rows, diagnostics: diagnostics.into_iter().sorted().dedup().collect() })
}

impl CallTable {
    /// One row per call site and URL, sorted. What only may be a call is left to the diagnostics.
    pub fn facts(&self) -> Vec<Call> {
        self.rows.iter().filter(|row| row.outcome.is_call()).map(|row| row.call.clone()).collect()
    }

    pub fn verified(&self) -> usize {
        self.rows.iter().filter(|row| row.is_verified()).count()
    }

    /// Whether there are calls, and not one of them was verified.
    pub fn is_blind(&self) -> bool {
        let is_link = |row: &Row| matches!(row.outcome, Outcome::Component { route: Some(_) });
        self.verified() == 0 && !self.rows.iter().all(is_link)
    }

    /// The diagnostics of the files that may hold calls or routes, and were not read in full.
    pub fn unread(&self) -> impl Iterator<Item = &Diagnostic> {
        let unparsed = self.diagnostics.iter().filter(|it| it.kind == DiagnosticKind::Unparsed);
        unparsed.filter(|it| !clients::is_foreign(&it.file))
    }

    /// The live and conditional routes, catch-alls aside, that no call reaches or may reach.
    pub fn unused(&self, routes: &RouteTable) -> Vec<Route> {
        let may_reach = self.rows.iter().filter(|row| row.outcome.group() != Group::Unserved);
        // Each route as it is spelled, with the folder of its backend.
        let mut reached = FxHashSet::default();
        for Row { call, outcome, .. } in may_reach {
            let backends = routes.backends_of(&call.file);
            let mut spelled = Vec::from_iter(call.route.as_ref().or(outcome.nearest()).cloned());
            let is_any_method = call.method == UNKNOWN_METHOD || *outcome == Outcome::UnknownMethod;
            if let Some(path) = call.url.as_ref().filter(|_| is_any_method) {
                let any = backends.routes_at(path).into_iter();
                spelled.extend(any.map(|(method, route)| route.spelled(method)));
            }
            reached.extend(backends.0.iter().map(|it| &it.folder).cartesian_product(spelled));
        }
        let mut unused = Vec::new();
        for backend in &routes.backends {
            for route in backend.routes().filter(|route| route.serves_calls()) {
                let is_reached =
                    |it: &Route| reached.contains(&(&backend.folder, route.spelled(&it.method)));
                unused.extend(backend.facts_of(route).filter(|it| !is_reached(it)));
            }
        }
        unused.sort_by(|a, b| (&a.uri, a).cmp(&(&b.uri, b)));
        unused
    }
}
