//! The globs and regular expressions of a configuration.

use std::sync::{Arc, OnceLock};

use fancy_regex::RegexBuilder;
use globset::{Glob, GlobBuilder, GlobSet};

use super::cursor::Cursor;
use crate::{arch::ConfigError, extract::workspace::paths};

/// The steps of backtracking that one match of a regular expression may take.
const MAX_BACKTRACKING: usize = 1_000_000;

/// Set by the first regular expression that reaches [`MAX_BACKTRACKING`].
pub type GaveUp = Arc<OnceLock<ConfigError>>;

pub enum Pattern {
    /// Its text, and the length of the literal start of that, which rules out most paths at once.
    Glob(String, usize, GlobSet),
    /// A file, or a folder with all below it.
    Place(String),
    Regex(Box<Regex>),
}

pub struct Regex {
    compiled: fancy_regex::Regex,
    gave_up: GaveUp,
    error: ConfigError,
}

impl Pattern {
    /// A plain path, a glob in which `*` stops at `/`, or `/regex/flags`.
    pub fn path(text: &str, at: &Cursor, gave_up: &GaveUp) -> Option<Self> {
        if is_regex(text) {
            return Self::regex(text, at, gave_up);
        }
        let text = tidy_path_glob(text);
        let prefix = text.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
        if prefix == text && !text.is_empty() {
            return Some(Self::Place(text));
        }
        Some(Self::Glob(text.clone(), prefix.len(), matcher(path_glob(&text, at)?, at)?))
    }

    /// A glob in which `*` also spans `/`, or `/regex/flags`.
    pub fn name(text: &str, any_case: bool, at: &Cursor, gave_up: &GaveUp) -> Option<Self> {
        if is_regex(text) {
            return Self::regex(text, at, gave_up);
        }
        let glob = build(GlobBuilder::new(text).case_insensitive(any_case), at)?;
        Some(Self::Glob(String::new(), 0, matcher(glob, at)?))
    }

    /// A bare regular expression, which ignores case, or `/regex/flags`.
    pub fn regex(text: &str, at: &Cursor, gave_up: &GaveUp) -> Option<Self> {
        let message = "the regular expression backtracks too much; simplify it";
        let (compiled, gave_up) = (compile(text, at)?, gave_up.clone());
        Some(Self::Regex(Box::new(Regex { compiled, gave_up, error: at.error(message) })))
    }

    pub fn fits(&self, text: &str) -> bool {
        match self {
            Self::Glob(own, literal, glob) => {
                text.starts_with(&own[..*literal]) && glob.is_match(text)
            }
            Self::Place(place) => text == place || paths::below(place, text).is_some(),
            // The run ends in an error once one gives up, so the others need not try.
            Self::Regex(regex) if regex.gave_up.get().is_some() => false,
            Self::Regex(regex) => regex.compiled.is_match(text).unwrap_or_else(|_| {
                regex.gave_up.get_or_init(|| regex.error.clone());
                false
            }),
        }
    }

    /// Whether some path below a folder could fit, whatever the folder holds.
    pub fn may_fit_below(&self, folder: &str) -> bool {
        match self {
            Self::Glob(glob, ..) => may_fit_below(glob, folder),
            Self::Place(place) => self.fits(folder) || paths::below(folder, place).is_some(),
            Self::Regex(_) => true,
        }
    }
}

/// As [`Pattern::may_fit_below`], for the text of a pattern.
pub fn may_fit_below(text: &str, folder: &str) -> bool {
    let glob = tidy_path_glob(text);
    let mut parts = glob.split('/');
    for name in folder.split('/').take_while(|_| !is_regex(text)) {
        let Some(part) = parts.next() else { return false };
        // Braces that hold a `/` leave a part that is no glob.
        match Glob::new(part).and_then(|part| GlobSet::new([part])) {
            Ok(matcher) if !matcher.is_match(name) => return false,
            Ok(_) if !part.contains("**") => {}
            _ => return true,
        }
    }
    parts.next().is_some()
}

/// What `placeholder` stands for in each of `paths` that fits the path pattern `text`.
pub fn captures<'p>(
    text: &str,
    placeholder: &str,
    at: &Cursor,
    paths: impl Iterator<Item = &'p str>,
) -> Vec<&'p str> {
    // Letters pass through the translation of a glob unchanged.
    const MARK: &str = "ASSAYFAMILYMEMBER";
    let capture = |regex: &str, folder: &str| {
        regex.replacen(MARK, &format!("(?P<member>{folder})"), 1).replace(MARK, folder)
    };
    let marked = text.replace(placeholder, MARK);
    if is_regex(text) {
        let Some(regex) = compile(&capture(&marked, "[^/]+"), at) else { return Vec::new() };
        let member =
            |path: &'p str| Some(&path[regex.captures(path).ok()??.name("member")?.range()]);
        return paths.filter_map(member).collect();
    }
    // A glob is translated to an expression over bytes.
    let regex = path_glob(&tidy_path_glob(&marked), at)
        .and_then(|glob| regex::bytes::Regex::new(&capture(glob.regex(), "[^/]+")).ok());
    let Some(regex) = regex else { return Vec::new() };
    paths
        .filter_map(|path| path.get(regex.captures(path.as_bytes())?.name("member")?.range()))
        .collect()
}

pub fn is_regex(text: &str) -> bool {
    delimited(text).is_some()
}

/// Whether the glob holds a `/` or a `.`, or the body of the regular expression a `/`.
pub fn spells_path(text: &str) -> bool {
    delimited(text).map_or(text.contains(['/', '.']), |(body, _)| body.contains('/'))
}

/// The body and flags of `/body/flags`.
fn delimited(text: &str) -> Option<(&str, &str)> {
    let parts = text.strip_prefix('/')?.rsplit_once('/');
    parts.filter(|(_, flags)| flags.chars().all(|flag| flag.is_ascii_alphabetic()))
}

fn compile(text: &str, at: &Cursor) -> Option<fancy_regex::Regex> {
    let (body, flags) = delimited(text).unwrap_or((text, "i"));
    if let Some(flag) = flags.chars().find(|&flag| !"imsxug".contains(flag)) {
        at.fault(format!(
            "bad regex {text}: unknown flag \"{flag}\"; text between slashes is a regex, and a path has no leading slash"
        ));
        return None;
    }
    let regex = RegexBuilder::new(body)
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .dot_matches_new_line(flags.contains('s'))
        .ignore_whitespace(flags.contains('x'))
        .backtrack_limit(MAX_BACKTRACKING)
        .build();
    regex.map_err(|error| at.fault(format!("bad regex {text}: {error}"))).ok()
}

fn path_glob(text: &str, at: &Cursor) -> Option<Glob> {
    build(GlobBuilder::new(text).literal_separator(true).backslash_escape(true), at)
}

fn build(builder: &mut GlobBuilder, at: &Cursor) -> Option<Glob> {
    let glob = builder.empty_alternates(true).build();
    glob.map_err(|error| at.fault(format!("bad glob: {}", error.kind()))).ok()
}

/// A set of one, since a lone glob that is too large panics.
fn matcher(glob: Glob, at: &Cursor) -> Option<GlobSet> {
    GlobSet::new([glob])
        .map_err(|_| at.fault("bad glob: it is too large or too deeply nested"))
        .ok()
}

/// Accepts a path as people type it: with `./` or `/` first, `/` last, or Windows separators.
fn tidy_path_glob(text: &str) -> String {
    let mut tidy = String::new();
    let mut characters = text.trim().chars().peekable();
    while let Some(character) = characters.next() {
        let escapes = characters.peek().is_some_and(|&next| "[]{}()".contains(next));
        tidy.push(if character == '\\' && !escapes { '/' } else { character });
    }
    if tidy.ends_with('/') {
        tidy.push_str("**");
    }
    tidy.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}
