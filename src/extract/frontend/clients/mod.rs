//! Frontend HTTP calls, each paired with the route that serves it.
//!
//! Every function of the frontend is run out of context. Each request that reaches a client is
//! noted with the calls that led to it, and one of those is then picked as the site.

mod bases;
mod bundles;
mod components;
mod config;
mod frontend;
mod handed;
mod libraries;
mod named;
mod outcome;
mod packages;
mod pairing;
mod platform;
mod provided;
mod queries;
mod requests;
mod rivals;
mod signatures;
mod sites;
mod sources;
mod spoofing;
mod summaries;
#[cfg(test)]
mod tests;
mod untraced;
mod url;
mod vuex;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::{config::Config, frontend::Frontend, pairing::Pairing};
pub use self::{
    outcome::{Group, Outcome},
    packages::packages_with_routes,
};
use crate::{
    extract::{frameworks::laravel::RouteTable, interpret::Evaluator, modules::Scripts},
    facts::{Call, Diagnostic, DiagnosticKind, Route},
};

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
}

impl CallTable {
    /// One row per call site and URL, sorted. What only may be a call is left to the diagnostics.
    pub fn facts(&self) -> Vec<Call> {
        self.rows.iter().filter(|row| row.outcome.is_call()).map(|row| row.call.clone()).collect()
    }

    /// The diagnostics of the files that may hold calls or routes, and were not read in full.
    pub fn unread(&self) -> impl Iterator<Item = &Diagnostic> {
        let unparsed = self.diagnostics.iter().filter(|it| it.kind == DiagnosticKind::Unparsed);
        unparsed.filter(|it| !sources::is_foreign(&it.file))
    }

    /// The live and conditional routes, catch-alls aside, that no call reaches or may reach.
    pub fn unused(&self, routes: &RouteTable) -> Vec<Route> {
        let may_reach = self.rows.iter().filter(|row| row.outcome.group() != Group::Unserved);
        let mut reached = FxHashSet::default();
        for Row { call, outcome } in may_reach {
            reached.extend(call.route.as_ref().or(outcome.nearest()).cloned());
            let is_any_method = call.method == UNKNOWN_METHOD || *outcome == Outcome::UnknownMethod;
            if let Some(path) = call.url.as_ref().filter(|_| is_any_method) {
                let any = pairing::routes_at(routes, path).into_iter();
                reached.extend(any.map(|(method, route)| pairing::spell(route, method)));
            }
        }
        (routes.routes.iter().filter(|route| route.status.serves() && !route.catch_all))
            .flat_map(|route| route.methods.iter().map(move |method| (route, method)))
            .filter(|(route, method)| !reached.contains(&pairing::spell(route, method)))
            .map(|(route, method)| route.fact(method))
            .sorted_by(|a, b| (&a.uri, a).cmp(&(&b.uri, b)))
            .collect()
    }
}

/// Fails only when `.assay/http.jsonc` is invalid.
pub fn extract(scripts: Scripts, routes: &RouteTable) -> anyhow::Result<CallTable> {
    let config = Config::read(scripts.workspace)?;
    let files = sources::frontend(scripts, &config, routes);
    let mut evaluator = Evaluator::new(scripts, Frontend::new(scripts, routes, &config, &files));
    frontend::run(&mut evaluator, &files);
    let requests = bases::complete(&mut evaluator);
    let limits = std::mem::take(&mut evaluator.diagnostics);
    drop(evaluator);
    let mut pairing = Pairing::new(scripts, routes, &config, &requests);
    let (mut rows, mut diagnostics) = sites::rows(scripts, &requests, &mut pairing);
    rows.sort();
    rows.dedup_by(|later, first| later.call == first.call);

    diagnostics.extend(limits);
    diagnostics.extend(rows.iter().filter(|row| row.outcome.group() == Group::Unknown).map(
        |row| Diagnostic::unknown(row.call.file.clone(), row.call.line, row.outcome.to_string()),
    ));
    diagnostics.extend(scripts.among(&files).filter_map(|(file, script)| {
        let message = "code is nested too deeply to follow";
        Some(Diagnostic::unparsed(scripts.workspace.path(file).clone(), script.too_deep?, message))
    }));
    Ok(CallTable { rows, diagnostics: diagnostics.into_iter().sorted().dedup().collect() })
}
