//! A URL as text with marks for its unknown parts, and the path that it comes to.

use itertools::Itertools;

use super::{
    frontend::Engine,
    guesses::{has_own_segment, mark},
    target::{Start, Target, Variable, resolved},
};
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
/// Marks an unknown value that, by its name, is a query.
pub(super) const QUERY: char = '\u{5}';
pub(super) const UNKNOWN: [char; 3] = [HOLE, ORIGIN, APP_ROOT];

/// The text, and the unknown value that it starts with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Url(pub String, pub Option<Variable>);

impl Url {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into(), None)
    }

    /// The value is no `Either`.
    pub fn of(engine: &mut Engine, value: &Value) -> Self {
        let mut url = Self::default();
        value.parts(None).for_each(|part| url.push(engine, part));
        url
    }

    fn push(&mut self, engine: &mut Engine, part: Part) {
        match part {
            Part::Literal(literal) => self.0.push_str(&literal),
            Part::Hole(Value::Object(url), _) if url.own("pathname").is_some() => {
                for name in ["origin", "pathname"] {
                    match url.own(name).filter(Value::is_text) {
                        Some(text) => text.parts(None).for_each(|part| self.push(engine, part)),
                        None => self.0.push(HOLE),
                    }
                }
            }
            Part::Hole(value, _) if self.is_ended_by_own_origin(&value) => {
                *self = Self::new(APP_ROOT)
            }
            Part::Hole(value, place) => self.push_unknown(engine, &value, place),
        }
    }

    /// Whether this and `value` come to `location.origin`.
    fn is_ended_by_own_origin(&self, value: &Value) -> bool {
        let Some(member) = value.as_external() else { return false };
        let is_of_page = member
            .owner()
            .is_some_and(|it| it.name() == Some("location") && it.package().is_none());
        let follows_scheme =
            || split_host(&format!("{}{HOLE}", self.0)).is_some_and(|it| it.0.len() == 1);
        is_of_page
            && match member.name() {
                Some("origin") => self.0.is_empty(),
                Some("host") => self.0.ends_with("//") && follows_scheme(),
                _ => false,
            }
    }

    fn push_unknown(&mut self, engine: &Engine, value: &Value, place: Option<Place>) {
        let mark = mark(engine, value, place, &self.0);
        let path = split_origin(&self.0).1;
        // Of several unknown values before the path, the last says where that is.
        let is_start = path.is_empty()
            || mark == ORIGIN
            || (path == "/"
                && value.as_external().is_some_and(|it| it.package().is_none())
                && !self.0.contains([HOLE, ORIGIN]));
        let bases = &engine.domain.config.bases;
        let variable =
            (is_start || !bases.is_empty()).then(|| variable(engine, value, place)).flatten();
        if let Some(base) = variable.as_ref().and_then(|it| bases.get(it.name())) {
            return self.0.push_str(base);
        }
        if is_start {
            self.1 = variable;
        }
        self.0.push(mark);
    }

    /// Whether a string is no more than an origin and a prefix such as `/api/v1`.
    pub fn is_base(value: &Value) -> bool {
        let url = Self::new(value.spelled(HOLE));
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
        let start = match base.0.strip_prefix(HOLE) {
            Some(rest) => format!("{ORIGIN}{rest}"),
            None => base.0.clone(),
        };
        let text = format!("{}/{}", start.trim_end_matches('/'), self.0.trim_start_matches('/'));
        Self(text, base.1.clone())
    }

    /// Whether it says where it leads, rather than passing on what it was given.
    pub fn is_anchored(&self) -> bool {
        let path = without_query(split_origin(&self.0).1);
        has_own_segment(path)
            || (!without_query(&self.0).contains([HOLE, ORIGIN])
                && !without_query(&self.0).is_empty())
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
        let written = without_query(rest);
        let marked = written
            .trim_matches(|it: char| it.is_ascii_whitespace())
            .replace(UNKNOWN, &HOLE.to_string());
        let single: String = marked.chars().dedup_by(|&a, &b| a == HOLE && b == HOLE).collect();
        let relative = single.trim_start_matches(['/', '\\']).replace(HOLE, RUNTIME_PART);
        let path = resolved(&format!("/{relative}"));
        let bare = Some(path.trim_end_matches('/')).filter(|bare| !bare.is_empty()).unwrap_or("/");
        Target {
            path: is_known.then(|| bare.into()),
            ends_in_slash: is_known && bare != path,
            has_guessed_query: rest[written.len()..].starts_with([QUERY, '&']),
            is_on_own_host: start == Start::Page
                || (self.0.starts_with(['/', APP_ROOT]) && !self.0.starts_with("//")),
            climbs: relative.contains("..")
                && !resolved(&format!("/base/{relative}")).starts_with("/base/"),
            variable: self.1.clone(),
            start,
        }
    }
}

/// What an unknown value is, as far as the code names it.
fn variable(engine: &Engine, value: &Value, place: Option<Place>) -> Option<Variable> {
    let local = || {
        let (place, script) = (place?, engine.scripts.get(place?.file)?);
        let node =
            if let Node::Call { callee, .. } = script[place.node] { callee } else { place.node };
        Some(Variable::Local(place.file, script.identifier(node)?.into()))
    };
    let Some(external) = value.as_external() else { return local() };
    match external.env_key() {
        Some(key) => Some(Variable::Environment(key.into())),
        None => spelled(external).map(|name| Variable::Global(name.into())).or_else(local),
    }
}

/// Such as `App.settings.get('url')`. A call with anything but one string may give something else each time.
fn spelled(external: &External) -> Option<String> {
    match (external.owner(), external.as_call()) {
        (Some(owner), _) => {
            Some(format!("{}.{}", spelled(owner)?, external.name().filter(|it| !it.is_empty())?))
        }
        (_, Some((callee, [key]))) => Some(format!("{}('{}')", spelled(callee)?, key.as_str()?)),
        (_, Some(_)) => None,
        (None, None) => Some(external.root_name().to_owned()),
    }
}

fn without_query(url: &str) -> &str {
    let path = url.split(['?', '#', QUERY]).next().unwrap_or(url);
    // A `&` belongs to the path, unless a runtime part before it has begun the query.
    let end = path.find('&').filter(|&end| end == 0 || path[..end].contains([HOLE, ORIGIN]));
    &path[..end.unwrap_or(path.len())]
}

/// The host, and what follows it.
fn split_host(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("//")?;
    let is_scheme = scheme.is_empty() || (scheme.ends_with(':') && !scheme.contains(['/', '?']));
    let is_unknown = || scheme.chars().all(|it| UNKNOWN.contains(&it)) && rest.starts_with(UNKNOWN);
    (is_scheme || is_unknown())
        .then(|| rest.split_at(rest.find(['/', '?', '#', '\\', QUERY]).unwrap_or(rest.len())))
}

fn split_origin(url: &str) -> (Start, &str) {
    if let Some(name) = url.strip_prefix(MISSING_NAME) {
        return (Start::MissingName(without_query(name).into()), name);
    }
    if let Some((host, rest)) = split_host(url) {
        let host = host.rsplit('@').next().unwrap_or(host);
        if host.split(':').next().is_some_and(|name| name.ends_with(UNKNOWN)) {
            return (Start::Origin, rest);
        }
        return (Start::Host(host.replace(UNKNOWN, RUNTIME_PART).to_lowercase().into()), rest);
    }
    let start = match url.chars().next() {
        Some('/') if url[1..].starts_with(ORIGIN) => Start::Origin,
        Some(APP_ROOT)
            if url[1..].trim_start_matches('/').starts_with(ORIGIN)
                || url[1..].starts_with(HOLE) =>
        {
            Start::Origin
        }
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
