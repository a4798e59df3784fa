//! Picks the site of each request: the call, among those that led to it, where the app names the URL.
//!
//! The requests form a tree, from the call of a client outwards. At each call, the requests that
//! were seen with no caller show what the code there says by itself. If that leaves the URL open,
//! the code is a wrapper, and its callers are looked at in the same way.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Group, Judge, Outcome, Row,
    rivals::{is_mismatch, needless},
};
use crate::{
    extract::{
        frontend::clients::{
            MAX_REQUESTS, Request, Share, Start, TOO_MANY_REQUESTS, Via, has_own_segment,
        },
        interpret::Place,
        lang::{
            script::{Node, NodeId, Origin, Script},
            sfc::MARKUP,
        },
        modules::Scripts,
    },
    facts::{Call, Diagnostic},
};

pub(super) fn rows(
    scripts: Scripts,
    requests: &[Request],
    judge: &mut Judge,
) -> (Vec<Row>, Vec<Diagnostic>) {
    let (sure, unsure): (Vec<&Request>, Vec<&Request>) =
        requests.iter().partition(|it| it.via == Via::Client);
    let mut sites = Sites { scripts, judge, found: Vec::new() };
    sites.descend(&sure, 0);
    let traced: FxHashSet<Place> = sure.iter().flat_map(|it| &it.calls).map(|it| it.0).collect();
    let unsure: Vec<_> = unsure.into_iter().filter(|it| !traced.contains(&it.calls[0].0)).collect();
    let sure_sites: FxHashSet<Place> = sites.found.iter().map(|it| it.site).collect();
    sites.descend(&unsure, 0);
    sites.found.retain(|it| it.request.via == Via::Client || !sure_sites.contains(&it.site));

    let Sites { judge, mut found, .. } = sites;
    found.sort_by_key(|it| it.site);
    let (mut rows, mut diagnostics) = (Vec::new(), Vec::new());
    for group in found.chunk_by(|a, b| a.site == b.site) {
        let Some(script) = scripts.get(group[0].site.file) else { continue };
        let (site, has_callers) = (group[0].site, group.iter().any(|it| it.has_callers));
        let (file, line) = (scripts.workspace.path(site.file), script.line(site.node));
        let mut distinct =
            group.iter().map(|it| it.request).unique_by(|it| (&it.method, &it.target, it.guess));
        let paired: Vec<(&Request, Row)> = (distinct.by_ref().take(MAX_REQUESTS))
            .map(|request| (request, judge.row(request, file, line)))
            .collect();
        if distinct.next().is_some() {
            diagnostics.push(Diagnostic::unknown(file.clone(), line, TOO_MANY_REQUESTS));
        }
        for ((_, row), is_needless) in paired.iter().zip(needless(&paired)) {
            let is_unknown = row.outcome.group() == Group::Unknown && row.call.url.is_none();
            if is_needless {
                if row.outcome.group() == Group::Unserved && is_mismatch(row, &paired) {
                    let Call { method, url, .. } = &row.call;
                    let message = format!(
                        "it may also request {method} {}, which no route takes",
                        url.as_deref().unwrap_or("?")
                    );
                    diagnostics.push(Diagnostic::unknown(file.clone(), line, message));
                }
                let message = "it may also request a URL that is not known";
                diagnostics.extend(
                    (is_unknown && !has_callers)
                        .then(|| Diagnostic::unknown(file.clone(), line, message)),
                );
            } else if row.outcome == Outcome::UnknownUrl
                && !has_callers
                && passes_parameter(script, site.node)
                && !is_named_by_markup(script, site.node)
            {
                rows.push(Row { outcome: Outcome::UnusedWrapper, ..row.clone() });
            } else {
                rows.push(row.clone());
            }
        }
    }
    (rows, diagnostics)
}

struct Sites<'r, 's, 'p> {
    scripts: Scripts<'s>,
    judge: &'s mut Judge<'p>,
    found: Vec<Found<'r>>,
}

struct Found<'r> {
    site: Place,
    request: &'r Request,
    /// Something was seen to call the code at the site.
    has_callers: bool,
}

impl<'r> Sites<'r, '_, '_> {
    /// The requests are sorted by their calls, and share those before `depth`.
    fn descend(&mut self, requests: &[&'r Request], depth: usize) {
        for group in requests.chunk_by(|a, b| a.calls[depth].0 == b.calls[depth].0) {
            self.place(group, depth);
        }
    }

    fn place(&mut self, requests: &[&'r Request], depth: usize) {
        let site = requests[0].calls[depth].0;
        // `own` were seen with no caller; `called` came from further out.
        let (own, called) =
            requests.split_at(requests.partition_point(|it| it.calls.len() == depth + 1));
        let named: Vec<&Request> = own.iter().copied().filter(|it| is_named(it)).collect();
        let share = |request: &Request| request.calls[depth + 1..].iter().map(|it| it.1).max();
        let is_new =
            |request: &Request| !named.iter().any(|it| it.target.path == request.target.path);
        let is_settled = !named.is_empty()
            && named
                .iter()
                .all(|it| it.target.start != Start::Anything && self.judge.is_served(it));
        let takes_paths = called.iter().any(|it| share(it) == Some(Share::Path) && is_new(it));
        // Code that has a URL of its own to fall back on is no generic wrapper.
        let has_default = named.len() < own.len()
            && named.iter().any(|it| it.target.path.as_deref().is_some_and(has_own_segment));
        let Some(script) = self.scripts.get(site.file) else { return };
        let is_generic =
            called.iter().any(|it| is_named(it)) || passes_parameter(script, site.node);
        let sends_for_others = own.is_empty() && sends_for_others(script, site.node, called);
        // The callers are the sites of `outer`; `inner` only fill in what is written here.
        let (outer, inner): (Vec<&Request>, Vec<&Request>) = called.iter().partition(|request| {
            if own.is_empty() {
                return sends_for_others
                    || !is_named(request)
                    || share(request) > Some(Share::Nothing);
            }
            if named.is_empty() {
                return is_generic;
            }
            if has_default {
                return false;
            }
            let covering = named.iter().find(|it| it.target.covers(&request.target));
            let leads_elsewhere = match covering {
                Some(general) => !is_settled && names_resource(general, request),
                None => named.iter().all(|it| adds_segment(it, request)),
            };
            is_new(request) && (takes_paths || leads_elsewhere)
        });
        let is_wrapper = !outer.is_empty();

        for &request in own {
            let is_complete = request.target.path.as_ref().is_some_and(|it| !it.contains('{'))
                && self.judge.is_served(request);
            if !is_wrapper || is_complete || (is_settled && !takes_paths) {
                self.found.push(Found { site, request, has_callers: !called.is_empty() });
            }
        }
        for request in inner {
            // What callers put into a URL that already has its route are just its parameters.
            if !is_settled
                || has_default
                || named.iter().any(|it| it.method.is_assumed || it.method.sent.is_none())
            {
                self.found.push(Found { site, request, has_callers: true });
            }
        }
        self.descend(&outer, depth + 1);
    }
}

fn is_named(request: &Request) -> bool {
    request.target.path.is_some() || matches!(request.target.start, Start::MissingName(_))
}

/// Whether several paths go through a call, and its function writes no part of any.
fn sends_for_others(script: &Script, call: NodeId, requests: &[&Request]) -> bool {
    let paths = || requests.iter().filter_map(|it| it.target.path.as_deref());
    let texts = script[script.function_of(call)].nodes().filter_map(|node| script.string(node));
    let mut parts = texts.filter(|text| has_own_segment(text)).map(|it| it.trim_matches('/'));
    !paths().all_equal() && !parts.any(|part| paths().any(|path| path.contains(part)))
}

fn adds_segment(general: &Request, specific: &Request) -> bool {
    let [general, specific] =
        [general, specific].map(|it| it.target.path.as_deref().unwrap_or_default());
    specific.split('/').any(|it| has_own_segment(it) && !general.split('/').contains(&it))
}

/// Whether a caller supplies the first telling segment, as `users` in `/api/{}/search`.
fn names_resource(general: &Request, specific: &Request) -> bool {
    let first = |request: &Request| {
        request.target.path.as_deref()?.split('/').find(|it| has_own_segment(it)).map(str::to_owned)
    };
    first(general) != first(specific)
}

/// Whether a handler in the view names a function around a call.
fn is_named_by_markup(script: &Script, call: NodeId) -> bool {
    let names = script.functions_around(call).filter_map(|it| script[it].name).collect_vec();
    script.nodes().any(|(_, node)| {
        matches!(node, Node::Member { object, name }
            if names.contains(&name) && script.identifier(object) == Some(MARKUP))
    })
}

/// Whether a call hands on a parameter of a named function whole, as a wrapper does.
fn passes_parameter(script: &Script, call: NodeId) -> bool {
    let Node::Call { arguments, .. } = script[call] else { return false };
    script[arguments].iter().take(2).enumerate().any(|(index, &it)| {
        let is_verb_first =
            index == 1 && script[arguments].first().and_then(|&it| script.string(it)).is_some();
        (index == 0 || is_verb_first) && is_parameter(script, it, 4, true)
    })
}

/// A parameter that is only a piece of the URL counts if its name says that it is a path.
fn is_parameter(script: &Script, node: NodeId, depth: u32, is_whole: bool) -> bool {
    let inner = |node, is_whole| depth > 0 && is_parameter(script, node, depth - 1, is_whole);
    match script[node] {
        Node::Local(binding) => match script[binding].origin {
            Origin::Given => {
                let name = script[script[binding].name].to_ascii_lowercase();
                let is_path = ["url", "uri", "path", "endpoint", "route", "resource"]
                    .iter()
                    .any(|it| name.contains(it));
                script[script[binding].function].name.is_some() && (is_whole || is_path)
            }
            Origin::Declared(declared) => match script[declared] {
                Node::Declare { target, value } => {
                    script[target] == script[node] && inner(value, is_whole)
                }
                _ => false,
            },
            _ => false,
        },
        Node::Spread(rest) => inner(rest, is_whole),
        Node::Property { key, value, .. } => {
            script.string(key) == Some("url") && inner(value, is_whole)
        }
        Node::Object(parts) => script[parts].iter().any(|&it| inner(it, is_whole)),
        Node::Template(parts) | Node::Call { arguments: parts, .. } => {
            script[parts].iter().any(|&it| inner(it, false))
        }
        Node::Binary { left, right, .. } => inner(left, false) || inner(right, false),
        _ => false,
    }
}
