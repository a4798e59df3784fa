//! Which route Laravel picks for a request whose path is known only in part.

use std::sync::OnceLock;

use fancy_regex::Regex;

use super::{
    Entry, RouteTable, UNKNOWN_PART,
    uri::{self, Token},
};
use crate::facts::RouteStatus;

/// Stands in a request's path for a value that is known only at run time.
pub const RUNTIME_PART: &str = "{}";

/// What becomes of a request. The variants are in order of precedence.
#[derive(Debug, Clone)]
pub enum Dispatch<'t> {
    /// A live or conditional route that is no catch-all.
    Served(&'t Entry),
    /// It depends on a runtime value: one meets a literal part of this route.
    Unknown(&'t Entry),
    /// A route whose URI is not fully known may serve it.
    Dynamic(&'t Entry),
    /// Only a route that nothing mounts fits.
    Unmounted(&'t Entry),
    /// These routes have the path, and none has the method.
    WrongVerb(Vec<&'t Entry>),
    /// Nothing has the path, except perhaps the catch-all that then answers.
    NoSuchPath { catch_all: Option<&'t Entry> },
}

impl RouteTable {
    /// `method` is upper case, after `_method`. `path` has no origin or query, and `{}` for each
    /// runtime part, which is taken to hold no slash and to meet the constraint it lands on.
    pub fn dispatch(&self, method: &str, path: &str) -> Dispatch<'_> {
        let request = Request::new(path);
        let fits: Vec<(&Entry, Fit)> = (self.routes.iter())
            .filter(|route| route.status != RouteStatus::Overridden)
            .filter_map(|route| Some((route, route.matcher().fit(&request)?)))
            .collect();
        let takes = |route: &Entry| route.method_for(method).is_some();
        let is_exact = |route: &Entry| !route.catch_all && !route.dynamic;
        let serving = || fits.iter().copied().filter(|(route, _)| route.status.serves());
        let answering = || serving().filter(|&(route, _)| takes(route));

        let catch_all = answering().find(|&(route, fit)| route.catch_all && fit == Fit::Sure);
        let shadowed = |route: &Entry| {
            catch_all.is_some_and(|(first, _)| {
                first.status == RouteStatus::Live
                    && first.domain.is_none()
                    && std::ptr::from_ref(first) < route
            })
        };
        let reachable = || answering().filter(|&(route, _)| !shadowed(route));
        if let Some((route, _)) =
            reachable().find(|&(route, fit)| is_exact(route) && fit == Fit::Sure)
        {
            return Dispatch::Served(route);
        }
        if let Some((route, _)) = reachable().find(|&(route, _)| is_exact(route)) {
            return Dispatch::Unknown(route);
        }
        if let Some((route, _)) = reachable().find(|(route, _)| route.dynamic && !route.is_fallback)
        {
            return Dispatch::Dynamic(route);
        }
        let is_unmounted =
            |route: &Entry| !route.status.serves() && is_exact(route) && takes(route);
        if let Some((route, _)) =
            fits.iter().find(|&&(route, fit)| fit == Fit::Sure && is_unmounted(route))
        {
            return Dispatch::Unmounted(route);
        }
        let others: Vec<&Entry> = serving()
            .filter(|&(route, fit)| fit == Fit::Sure && is_exact(route) && !takes(route))
            .map(|(route, _)| route)
            .collect();
        if others.is_empty() {
            return Dispatch::NoSuchPath { catch_all: catch_all.map(|(route, _)| route) };
        }
        Dispatch::WrongVerb(others)
    }
}

/// A path in which each runtime part is one [`RUNTIME`] character.
struct Request(String);

const RUNTIME: char = '\u{1}';

/// Bounds the backtracking of one match.
const MAX_MATCH_STEPS: u32 = 100_000;

impl Request {
    fn new(path: &str) -> Self {
        let path = path.trim_matches('/').replace(RUNTIME_PART, &RUNTIME.to_string());
        Self(if path.is_empty() { path } else { format!("/{path}") })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    Sure,
    /// For some values of the runtime parts, or of a constraint that is not known.
    Possible,
}

pub(super) type LazyMatcher = OnceLock<Matcher>;

#[derive(Debug, Clone)]
pub(super) struct Matcher {
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone)]
enum Piece {
    Text(String),
    /// The rest is optional.
    MayEnd,
    Parameter(Accepts),
    /// A part of the URI that is not known.
    Anything,
}

#[derive(Debug, Clone)]
enum Accepts {
    /// Any text without a slash or the separator that follows.
    Plain {
        until: char,
    },
    Pattern(Constraint),
    /// A constraint that could not be worked out.
    Unknown,
}

/// Compiled on first use, as most routes never get as far as their parameters.
#[derive(Debug, Clone)]
struct Constraint {
    pattern: String,
    regex: OnceLock<Option<Regex>>,
}

impl Constraint {
    fn new(pattern: &str) -> Self {
        // Symfony drops the anchors that a pattern brings along.
        let pattern = pattern.strip_prefix('^').or(pattern.strip_prefix("\\A")).unwrap_or(pattern);
        let pattern = pattern.strip_suffix('$').or(pattern.strip_suffix("\\z")).unwrap_or(pattern);
        Self { pattern: format!("(?s)^(?:{pattern})$"), regex: OnceLock::new() }
    }

    /// `None` when the pattern cannot be compiled or run.
    fn accepts(&self, text: &str) -> Option<bool> {
        self.regex.get_or_init(|| Regex::new(&self.pattern).ok()).as_ref()?.is_match(text).ok()
    }
}

/// Whether a parameter with this constraint can take several segments.
pub(super) fn accepts_slashes(pattern: &str) -> bool {
    let may = pattern.contains(['.', '/', '^'])
        || ["\\S", "\\W", "\\D"].iter().any(|class| pattern.contains(class));
    may && (matches!(pattern, ".*" | ".+")
        || Constraint::new(pattern).accepts("zq/zq") == Some(true))
}

impl Entry {
    fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(self))
    }
}

impl Matcher {
    /// Follows Symfony's route compiler.
    fn new(route: &Entry) -> Self {
        let path = route.path();
        let tokens = uri::tokens(path.trim_end_matches('/'));
        let is_separator = |text: &str| text.len() == 1 && text.starts_with(uri::SEPARATORS);
        let optional_tail = (0..tokens.len()).rev().take_while(|&index| match tokens[index] {
            Token::Parameter { optional, .. } => optional,
            Token::Text(text) => is_separator(text) && index + 1 < tokens.len(),
            Token::Unknown => false,
        });
        let first_optional = optional_tail.last().unwrap_or(tokens.len());
        let mut pieces = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match *token {
                Token::Text(text) => pieces.push(Piece::Text(text.to_owned())),
                Token::Unknown => pieces.push(Piece::Anything),
                Token::Parameter { name, .. } => {
                    if index >= first_optional {
                        let separator = match pieces.last_mut() {
                            Some(Piece::Text(text)) if text.ends_with(uri::SEPARATORS) => {
                                text.pop()
                            }
                            _ => None,
                        };
                        pieces.push(Piece::MayEnd);
                        pieces.extend(separator.map(|separator| Piece::Text(separator.into())));
                    }
                    pieces.push(Piece::Parameter(Accepts::new(route, name, &tokens[index + 1..])));
                }
            }
        }
        Self { pieces }
    }

    fn fit(&self, request: &Request) -> Option<Fit> {
        let fits = |fit| Attempt { fit, steps: 0 }.matches(&self.pieces, &request.0);
        if !fits(Fit::Possible) {
            return None;
        }
        Some(if fits(Fit::Sure) { Fit::Sure } else { Fit::Possible })
    }
}

impl Accepts {
    fn new(route: &Entry, name: &str, following: &[Token]) -> Self {
        match route.constraints.iter().find(|(parameter, _)| parameter == name) {
            Some((_, pattern)) if pattern.contains(UNKNOWN_PART) => Self::Unknown,
            Some((_, pattern)) => Self::Pattern(Constraint::new(pattern)),
            None => {
                let next = following.iter().find_map(|token| match token {
                    Token::Text(text) => text.chars().next(),
                    _ => None,
                });
                Self::Plain {
                    until: next.filter(|next| uri::SEPARATORS.contains(next)).unwrap_or('/'),
                }
            }
        }
    }

    fn takes(&self, value: &str, fit: Fit) -> bool {
        let is_segment = !value.is_empty() && !value.contains('/');
        match self {
            Self::Plain { until } => is_segment && !value.contains(*until),
            Self::Unknown => is_segment,
            Self::Pattern(constraint) if value.contains(RUNTIME) => {
                let samples = ["1", "a", "A", "a1", "00000000-0000-4000-8000-000000000000"];
                let accepts = |sample: &&str| constraint.accepts(&value.replace(RUNTIME, sample));
                value.len() == 1
                    || samples.iter().any(|sample| accepts(sample).unwrap_or(is_segment))
                    || (is_segment && fit == Fit::Possible)
            }
            Self::Pattern(constraint) => constraint.accepts(value).unwrap_or(is_segment),
        }
    }
}

struct Attempt {
    fit: Fit,
    steps: u32,
}

impl Attempt {
    fn matches(&mut self, pieces: &[Piece], path: &str) -> bool {
        self.steps += 1;
        let Some((piece, rest)) = pieces.split_first() else {
            return path.is_empty() || (self.fit == Fit::Possible && path.chars().eq([RUNTIME]));
        };
        let mut ends = path.char_indices().map(|(end, _)| end).chain([path.len()]);
        match piece {
            _ if self.steps > MAX_MATCH_STEPS => false,
            Piece::Text(text) => self.matches_text(text, rest, path),
            Piece::MayEnd => path.is_empty() || self.matches(rest, path),
            Piece::Parameter(accepts) => ends.any(|end| {
                self.matches(rest, &path[end..]) && accepts.takes(&path[..end], self.fit)
            }),
            // An unknown part that is empty takes its slash with it.
            Piece::Anything => {
                ends.any(|end| self.matches(rest, &path[end..]))
                    || self.matches(rest, &format!("/{path}"))
            }
        }
    }

    fn matches_text(&mut self, text: &str, rest: &[Piece], path: &str) -> bool {
        let common: usize = text
            .chars()
            .zip(path.chars())
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum();
        let (text, path) = (&text[common..], &path[common..]);
        if text.is_empty() {
            return self.matches(rest, path);
        }
        self.steps += 1;
        let may_spell = self.fit == Fit::Possible && self.steps <= MAX_MATCH_STEPS;
        let Some(after) = path.strip_prefix(RUNTIME).filter(|_| may_spell) else {
            return false;
        };
        // The runtime part may spell any of the text before the next slash, and go on past its end.
        let segment = text.split('/').next().unwrap_or(text);
        let mut ends = segment.char_indices().map(|(end, _)| end).chain([segment.len()]);
        ends.any(|end| self.matches_text(&text[end..], rest, after))
            || (segment == text && self.matches(rest, path))
    }
}
