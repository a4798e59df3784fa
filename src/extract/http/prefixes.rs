//! Works out, from the routes, the prefix that a base from the environment or the page ends in.

use std::hash::Hash;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    frontend::Engine,
    pairing::{self, MIN_SERVED_PATHS},
    requests::Request,
    url::Start,
};
use crate::{extract::laravel::RouteTable, facts::Diagnostic};

/// How many of the likeliest prefixes are tried.
const MAX_CANDIDATES: usize = 4;

/// Each request comes with what tells its base from others.
pub(super) fn deduce<K: Hash + Eq>(
    engine: &mut Engine,
    requests: Vec<(K, Request)>,
) -> Vec<Request> {
    let (open, closed): (Vec<_>, Vec<_>) = (requests.into_iter()).partition(|(_, it)| {
        it.is_sure && it.target.start == Start::Origin && it.target.path.is_some()
    });
    let mut requests: Vec<Request> = closed.into_iter().map(|it| it.1).collect();
    for mut group in open.into_iter().into_group_map().into_values() {
        let calls =
            group.iter().filter_map(|it| it.method.dispatched().zip(it.target.path.as_ref()));
        let calls: Vec<_> = calls.filter(|it| !it.1.starts_with("/{")).unique().collect();
        if let Some((prefix, served)) = only_prefix(engine.domain.routes, &calls) {
            let (site, scripts) = (group[0].calls[0].0, engine.scripts);
            engine.diagnostics.push(Diagnostic::unknown(
                scripts.workspace.path(site.file).clone(),
                scripts.get(site.file).map(|script| script.line(site.node)),
                format!(
                    "the base URL is not known; it is taken to end in /{prefix}, \
                     under which routes serve {served} of its {} paths",
                    calls.len()
                ),
            ));
            for path in group.iter_mut().filter_map(|it| it.target.path.as_mut()) {
                *path = format!("/{prefix}{}", path.trim_end_matches('/')).into();
            }
        }
        requests.append(&mut group);
    }
    requests
}

/// The prefix under which routes serve three calls in four, and how many, if no other does as well.
fn only_prefix<'r>(
    routes: &'r RouteTable,
    calls: &[(&SmolStr, &SmolStr)],
) -> Option<(&'r str, usize)> {
    let served = |start: &str| {
        let is_served = |(method, path): &&(&SmolStr, &SmolStr)| {
            pairing::has_route(routes, method, &format!("{start}{path}"))
        };
        calls.iter().filter(is_served).count()
    };
    let is_enough = |count: usize| count >= MIN_SERVED_PATHS && count * 4 >= calls.len() * 3;
    if calls.len() < MIN_SERVED_PATHS || is_enough(served("")) {
        return None;
    }
    let votes = (calls.iter())
        .flat_map(|(method, path)| pairing::ending_in(routes, method, path).map(|it| it.1).unique())
        .filter(|prefix| !prefix.is_empty() && !prefix.contains('{'))
        .counts();
    let likeliest =
        votes.into_iter().k_largest_by_key(MAX_CANDIDATES, |&(prefix, votes)| (votes, prefix));
    let scored = likeliest.map(|(prefix, _)| (prefix, served(&format!("/{prefix}"))));
    scored.max_set_by_key(|it| it.1).into_iter().exactly_one().ok().filter(|it| is_enough(it.1))
}
