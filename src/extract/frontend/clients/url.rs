//! A URL as text with marks for its unknown parts, and the path that it comes to.

use itertools::Itertools;
use smol_str::SmolStr;

use super::frontend::Engine;
use crate::extract::{
    interpret::{External, Part, Place, Value},
    lang::script::Node,
    routes::RUNTIME_PART,
};

/// Marks a value that is known only at run time.
pub(super) const HOLE: char = '\u{1}';
/// Marks an unknown value that, by its name or source, holds the origin.
pub(super) const ORIGIN: char = '\u{2}';
/// Marks an origin that is known to end where the app's paths start.
pub(super) const APP_ROOT: char = '\u{3}';
/// Starts the name of a route that the backend does not have, in place of a URL.
pub(super) const MISSING_NAME: char = '\u{4}';
pub(super) const UNKNOWN: [char; 3] = [HOLE, ORIGIN, APP_ROOT];

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Url(pub String);

/// Where a request goes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub start: Start,
    /// With a leading slash, and `{}` for each runtime part; `None` when it says nothing.
    pub path: Option<SmolStr>,
    /// The request has a trailing slash, which `path` leaves out.
    pub ends_in_slash: bool,
}

/// What comes before the path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Start {
    Root,
    /// The path has no leading slash.
    Page,
    /// Something unknown that is taken for the origin, and may hold a prefix such as `/api`.
    Origin,
    /// Something unknown that may be any URL.
    Anything,
    Host(SmolStr),
    /// There is no URL, only this name of a route that the backend does not have.
    MissingName(SmolStr),
}

impl Url {
    /// The value is no `Either`.
    pub fn of(engine: &mut Engine, value: &Value) -> Self {
        let mut text = String::new();
        for part in value.parts(None) {
            match part {
                Part::Literal(literal) => text.push_str(&literal),
                Part::Hole(Value::Object(url), _) if url.own("pathname").is_some() => {
                    for name in ["origin", "pathname"] {
                        let part = url.own(name).filter(Value::is_text).unwrap_or_default();
                        text.push_str(&part.spelled(HOLE));
                    }
                }
                Part::Hole(value, place) => text.push(mark(engine, &value, place, &text)),
            }
        }
        Self(text)
    }

    /// Whether a string is no more than an origin and a prefix such as `/api/v1`.
    pub fn is_base(value: &Value) -> bool {
        let url = Self(value.spelled(HOLE));
        url.0.contains('/') && !has_own_segment(split_origin(&url.0).1)
    }

    /// Whether anything but slashes and dots follows the origin.
    pub fn has_path(&self) -> bool {
        split_origin(&self.0).1.contains(|it| !matches!(it, '/' | '.'))
    }

    pub fn is_absolute(&self) -> bool {
        self.0.starts_with([ORIGIN, APP_ROOT, MISSING_NAME]) || split_host(&self.0).is_some()
    }

    /// Joins as axios, ky and ofetch do.
    pub fn under(&self, base: &Self) -> Self {
        // Nothing but an origin is put straight before `api/`.
        let has_origin = self.0.strip_prefix(HOLE).is_some_and(|rest| rest.starts_with("api/"));
        if self.is_absolute() || has_origin || base.0.is_empty() {
            return self.clone();
        }
        let base = match base.0.strip_prefix(HOLE) {
            Some(rest) => format!("{ORIGIN}{rest}"),
            None => base.0.clone(),
        };
        Self(format!("{}/{}", base.trim_end_matches('/'), self.0.trim_start_matches('/')))
    }

    /// Whether it says where it leads, rather than passing on what it was given.
    pub fn is_anchored(&self) -> bool {
        let path = without_query(split_origin(&self.0).1);
        has_own_segment(path)
            || !without_query(&self.0).contains([HOLE, ORIGIN])
                && !without_query(&self.0).is_empty()
    }

    /// Whether it has text of its own before its first runtime part.
    pub fn names_resource(&self) -> bool {
        !self.0.starts_with(HOLE)
            && without_query(split_origin(&self.0).1)
                .split(UNKNOWN)
                .next()
                .is_some_and(has_own_segment)
    }

    /// The value of `_method` in the query.
    pub fn spoofed_method(&self) -> Option<&str> {
        let mut pairs = self.0.split_once('?')?.1.split('&');
        pairs.find_map(|pair| pair.strip_prefix("_method="))
    }

    pub fn target(&self, is_anchored: bool) -> Target {
        let (start, rest) = split_origin(&self.0);
        let is_known = is_anchored && !matches!(start, Start::MissingName(_));
        let segments = without_query(rest).split('/').filter(|it| !matches!(*it, "" | "." | ".."));
        let show = |segment: &str| {
            // A library fills in `{id}` or `:id`.
            let placeholder = segment
                .strip_prefix(':')
                .or(segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')));
            if placeholder
                .is_some_and(|name| name.chars().all(|it| it.is_alphanumeric() || it == '_'))
            {
                return RUNTIME_PART.to_owned();
            }
            let marked = segment.trim().replace(UNKNOWN, &HOLE.to_string());
            let single: String = marked.chars().dedup_by(|&a, &b| a == HOLE && b == HOLE).collect();
            single.replace(HOLE, RUNTIME_PART)
        };
        Target {
            start,
            ends_in_slash: is_known && without_query(rest).ends_with('/'),
            path: is_known.then(|| format!("/{}", segments.map(show).join("/")).into()),
        }
    }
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

/// The mark for an unknown value that follows `before`.
fn mark(engine: &Engine, value: &Value, place: Option<Place>, before: &str) -> char {
    let mut names = names(engine, value, place);
    let holds = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
    if before.is_empty() {
        let words = [
            "base", "origin", "host", "root", "domain", "server", "site", "api", "appurl",
            "app_url", "backend", "env", "subdir", "href",
        ];
        return if names.any(|name| holds(&name, &words)) { ORIGIN } else { HOLE };
    }
    if before.starts_with(ORIGIN) && before.chars().all(|it| it == ORIGIN || it == '/') {
        let words = ["baseurl", "basepath", "base_url", "origin", "subdir"];
        return if names.any(|name| holds(&name, &words)) { ORIGIN } else { HOLE };
    }
    // `'/' + Settings.path`: the page says where the app is mounted.
    if before == "/" && value.as_external().is_some_and(|it| it.package().is_none()) {
        let words = ["path", "base", "prefix"];
        return if names.next().is_some_and(|name| holds(&name, &words)) { ORIGIN } else { HOLE };
    }
    let words = [
        "query",
        "search",
        "params",
        "filter",
        "stringify",
        "serialize",
        "args",
        "sort",
        "paginat",
    ];
    let is_glued = !before.ends_with(['/', '-', '_', '.', '@', ':'])
        && !before.chars().all(|it| UNKNOWN.contains(&it));
    if is_glued && names.any(|name| name == "qs" || holds(&name, &words)) { '?' } else { HOLE }
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#', '&']).next().unwrap_or(url)
}

/// The host, and what follows it.
fn split_host(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("//")?;
    let is_scheme = scheme.is_empty() || scheme.ends_with(':') && !scheme.contains(['/', '?']);
    let is_unknown = || scheme.chars().all(|it| UNKNOWN.contains(&it)) && rest.starts_with(UNKNOWN);
    (is_scheme || is_unknown()).then(|| rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len())))
}

fn split_origin(url: &str) -> (Start, &str) {
    if let Some(name) = url.strip_prefix(MISSING_NAME) {
        return (Start::MissingName(without_query(name).into()), name);
    }
    if let Some((host, rest)) = split_host(url) {
        let name = host.split(':').next().unwrap_or(host);
        if name.ends_with(UNKNOWN) {
            return (Start::Origin, rest);
        }
        return (Start::Host(name.replace(UNKNOWN, RUNTIME_PART).to_lowercase().into()), rest);
    }
    let start = match url.chars().next() {
        Some('/') if url[1..].starts_with(ORIGIN) => Start::Origin,
        Some('/' | APP_ROOT) => Start::Root,
        Some(ORIGIN) => Start::Origin,
        Some(HOLE) => Start::Anything,
        _ if let Some(scheme) = ["data:", "blob:"].iter().find(|it| url.starts_with(**it)) => {
            Start::Host((*scheme).into())
        }
        _ => Start::Page,
    };
    // A helper that adds the origin may be handed a URL that has it already.
    let rest = url.trim_start_matches(UNKNOWN);
    (start, rest.strip_prefix('/').and_then(|rest| rest.strip_prefix(ORIGIN)).unwrap_or(rest))
}

/// Whether a path has literal text besides a prefix such as `api/v1`.
pub fn has_own_segment(path: &str) -> bool {
    path.split(['/', HOLE, ORIGIN, APP_ROOT, '{', '}']).any(|segment| {
        let version = segment
            .strip_prefix('v')
            .map(|it| it.trim_matches(|it: char| it.is_ascii_digit() || it == '.'));
        segment.contains(char::is_alphanumeric) && segment != "api" && version != Some("")
    })
}

impl Target {
    /// The path as the server gets it.
    pub fn sent_path(&self) -> Option<String> {
        let path = self.path.as_deref()?;
        Some(if self.ends_in_slash && path != "/" { format!("{path}/") } else { path.to_owned() })
    }

    /// Whether `other` is this with some runtime parts filled in.
    pub fn covers(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.path, &other.path) else {
            return self.path.is_none();
        };
        let is_open = matches!(self.start, Start::Origin | Start::Anything);
        let mut pieces = own.split(RUNTIME_PART);
        let first = pieces.next().unwrap_or_default();
        let start = if is_open { other.find(first) } else { other.starts_with(first).then_some(0) };
        let rest = start.and_then(|start| {
            pieces.try_fold(&other[start + first.len()..], |rest, piece| {
                Some(rest.split_once(piece)?.1)
            })
        });
        let last = own.rsplit(RUNTIME_PART).next().unwrap_or_default();
        let is_literal = !is_open && !own.contains(RUNTIME_PART);
        // A runtime part at the end can also be empty.
        rest.is_some() && other.ends_with(last) && (!is_literal || own == other)
            || own.strip_suffix(RUNTIME_PART).is_some_and(|it| it.trim_end_matches('/') == other)
    }
}
