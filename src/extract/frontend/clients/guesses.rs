//! All that is taken for granted about a URL because of how something is named.
//!
//! A guess may choose the URL and the route that a row shows. It never decides a gate: such a row
//! does not count as verified, and is unserved only if it would be so without the guess.

use std::fmt;

use super::{
    frontend::Engine,
    url::{APP_ROOT, HOLE, ORIGIN, QUERY, UNKNOWN},
};
use crate::extract::{
    interpret::{External, Place, Value},
    lang::script::Node,
    routes::is_api_segment,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Guess {
    Origin,
    Page,
    Relative,
    Query,
    Method,
    /// The first value of some state, a default, or code that seems never to run.
    Value,
    LocalHost,
    Proxy,
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Origin => "the unknown start of the URL is the backend's origin",
            Self::Page => "the page is at the root",
            Self::Relative => "the unknown start of the URL lies below the client's base",
            Self::Query => "the runtime part at the end is a query",
            Self::Method => "no unknown option changes the method",
            Self::Value => "a first or default value is still in place, and this code runs",
            Self::LocalHost => "the local host is the backend",
            Self::Proxy => "the proxy leads to the backend, with this path",
        })
    }
}

#[rustfmt::skip]
const ORIGIN_WORDS: &[&str] = &[
    "base", "origin", "host", "root", "domain", "server", "site", "api", "appurl", "app_url",
    "backend", "env", "subdir", "href",
];
/// For what follows an origin.
const FOLDER_WORDS: &[&str] = &["baseurl", "basepath", "base_url", "origin", "subdir"];
/// For what follows a lone slash.
const MOUNT_WORDS: &[&str] = &["path", "base", "prefix"];
const QUERY_WORDS: &[&str] =
    &["query", "search", "params", "filter", "stringify", "serialize", "args", "sort", "paginat"];

/// The mark for an unknown value that follows `before` in a URL.
pub(super) fn mark(engine: &Engine, value: &Value, place: Option<Place>, before: &str) -> char {
    let mut names = names(engine, value, place);
    let holds = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
    let is_origin = if before.is_empty() {
        names.any(|name| holds(&name, ORIGIN_WORDS))
    } else if before.starts_with([ORIGIN, APP_ROOT])
        && before[1..].chars().all(|it| it == ORIGIN || it == '/')
    {
        names.any(|name| holds(&name, FOLDER_WORDS))
    } else if before == "/" && value.as_external().is_some_and(|it| it.package().is_none()) {
        // `'/' + Settings.path`: the page says where the app is mounted.
        names.next().is_some_and(|name| holds(&name, MOUNT_WORDS))
    } else {
        let is_glued = !before.ends_with(['/', '-', '_', '.', '@', ':'])
            && !before.chars().all(|it| UNKNOWN.contains(&it));
        let is_query = is_glued && names.any(|name| name == "qs" || holds(&name, QUERY_WORDS));
        return if is_query { QUERY } else { HOLE };
    };
    if is_origin { ORIGIN } else { HOLE }
}

/// What an unknown value is called, in lower case.
fn names<'v>(
    engine: &'v Engine,
    value: &'v Value,
    place: Option<Place>,
) -> impl Iterator<Item = String> + use<'v> {
    let written = place.and_then(|place| {
        let script = engine.scripts.get(place.file)?;
        let node = match script[place.node] {
            Node::Call { callee, .. } => callee,
            _ => place.node,
        };
        script.identifier(node)
    });
    let external =
        value.as_external().or(value.as_object().and_then(|it| it.prototype()?.as_external()));
    let links = external.into_iter().flat_map(|external| external.chain());
    // A selector such as `meta[name=base-url]` is a name too.
    let selectors =
        links.clone().filter_map(|link| link.result_of("querySelector")?.first()?.as_str());
    links.filter_map(External::name).chain(selectors).chain(written).map(str::to_ascii_lowercase)
}

/// Whether a path has literal text besides a prefix such as `api/v1`.
pub fn has_own_segment(path: &str) -> bool {
    path.split(['/', HOLE, ORIGIN, APP_ROOT, '{', '}'])
        .any(|segment| segment.contains(char::is_alphanumeric) && !is_api_segment(segment))
}

/// Whether a host is one of those that stand for a developer's own machine, or for a container.
pub fn is_local_host(name: &str) -> bool {
    is_loopback(name)
        || [".test", ".localhost", ".local"].iter().any(|end| name.ends_with(end))
        || !name.contains(['.', ':', '{'])
}

/// The last is the machine that runs an Android emulator.
pub fn is_loopback(name: &str) -> bool {
    matches!(name, "localhost" | "127.0.0.1" | "0.0.0.0" | "[::1]" | "10.0.2.2")
}
