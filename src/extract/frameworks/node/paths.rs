//! Reads the paths of routes, as path-to-regexp, find-my-way and Hono write them.

use super::{handlers::flattened, router::Flavour, server::Engine};
use crate::extract::{
    interpret::{Value, js::REGEX},
    routes::{Accepts, Part, Pattern, is_api_segment},
};

/// Stands in a path's text for what is not known.
const HOLE: char = '\0';
const WILDCARD: &str = "wildcard";

pub(super) fn is_path(value: &Value) -> bool {
    value.is_text() || value.as_object().is_some_and(|it| it.native(REGEX).is_some())
}

/// Whether a value that is not known could be a setting, such as `config.get('prefix')`.
pub(super) fn may_be_text(value: &Value) -> bool {
    match value {
        Value::External(external) => {
            external.as_call().is_none_or(|(callee, _)| callee.name() == Some("get"))
        }
        other => matches!(other, Value::Unknown),
    }
}

fn is_wildcard(part: &Part) -> bool {
    matches!(part, Part::Parameter { accepts: Accepts::Anything | Accepts::Path, .. })
}

pub(super) fn has_wildcard(pattern: &Pattern) -> bool {
    pattern.parts().iter().any(is_wildcard)
}

/// Whether a pattern takes every path.
pub(super) fn is_all_wild(pattern: &Pattern) -> bool {
    let is_frame =
        |part: &Part| matches!(part, Part::Optional(_)) || matches!(part.text(), Some("" | "/"));
    has_wildcard(pattern) && pattern.parts().iter().all(|it| is_wildcard(it) || is_frame(it))
}

/// The same, or every path of the API.
pub(super) fn is_wild_below_api(pattern: &Pattern) -> bool {
    let mut segments = pattern.parts().iter().filter_map(Part::text).flat_map(|it| it.split('/'));
    let has_parameter =
        pattern.parts().iter().any(|it| matches!(it, Part::Parameter { .. }) && !is_wildcard(it));
    has_wildcard(pattern)
        && !has_parameter
        && segments.all(|it| it.is_empty() || is_api_segment(it))
}

/// The patterns of a path or a list of paths. A path that is either known or not is a setting with a
/// default, and is taken at that.
pub(super) fn patterns(js: &mut Engine, paths: &Value, flavour: Flavour) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for path in flattened(js, std::slice::from_ref(paths)) {
        let (unknown, known): (Vec<_>, Vec<_>) =
            path.alternatives().map(|it| pattern(it, flavour)).partition(Pattern::is_dynamic);
        patterns.extend(if known.is_empty() { unknown } else { known });
    }
    patterns
}

pub(super) fn pattern(path: &Value, flavour: Flavour) -> Pattern {
    if let Some([source, ..]) = path.as_object().and_then(|it| it.native(REGEX)) {
        return of_regex(source.as_str().unwrap_or_default());
    }
    let text = if path.is_nullish() { String::new() } else { path.spelled(HOLE) };
    // In Hono, the path `/` is the prefix itself, with no slash after it.
    let text = if flavour == Flavour::Hono && text == "/" { "" } else { &text };
    Pattern::new(parts(text, flavour))
}

/// A regex is written as it stands, and matched as a whole.
fn of_regex(source: &str) -> Pattern {
    let body = source.trim_start_matches("(?i)").replace(r"\/", "/");
    let start = body
        .strip_prefix('^')
        .map_or(format!(".*(?:{body})"), |rest| rest.strip_prefix('/').unwrap_or(rest).to_owned());
    let accepts = match start.strip_suffix('$') {
        _ if !body.contains(char::is_alphabetic) => Accepts::Anything,
        Some(whole) => Accepts::Regex(whole.into()),
        None => Accepts::Regex(format!("(?:{start}).*").into()),
    };
    Pattern::new(vec![
        Part::Text("/".into()),
        Part::Optional(1),
        Part::Text(body.into()),
        Part::parameter("", accepts),
    ])
}

fn parts(mut rest: &str, flavour: Flavour) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        match first {
            HOLE => parts.push(Part::Unknown),
            '\\' => push_text(&mut parts, take(&mut rest, 1)),
            ':' if rest.starts_with(':') => push_text(&mut parts, take(&mut rest, 1)),
            ':' if rest.starts_with(is_name) || rest.starts_with('"') => {
                parameter(&mut parts, &mut rest, flavour)
            }
            '*' => wildcard(&mut parts, &mut rest, flavour),
            '(' if let Some(regex) = bracketed(&mut rest, '(', ')') => {
                let name = if matches!(regex, ".*" | ".+") { WILDCARD } else { "arg" };
                let (accepts, is_optional) = (accepts(regex), strip(&mut rest, '?'));
                Part::Parameter { name: name.into(), is_optional, accepts }.push_onto(&mut parts);
            }
            '{' if let Some(inner) = bracketed(&mut rest, '{', '}') => {
                strip(&mut rest, '?');
                let mut inner = self::parts(inner, flavour);
                for part in &mut inner {
                    if let Part::Parameter { is_optional, accepts, .. } = part {
                        *is_optional = *accepts != Accepts::Path;
                    }
                }
                parts.extend([Part::Optional(inner.len())].into_iter().chain(inner));
                parts.push(Part::Text("".into()));
            }
            '?' if rest.is_empty() && Pattern::pop_separator(&mut parts, &['/']).is_some() => {
                parts.push(Part::OptionalSlash);
            }
            _ => push_text(&mut parts, first.encode_utf8(&mut [0; 4])),
        }
    }
    parts
}

fn parameter(parts: &mut Vec<Part>, rest: &mut &str, flavour: Flavour) {
    let quoted = strip(rest, '"').then(|| bracketed(rest, HOLE, '"')).flatten();
    let name = quoted.unwrap_or_else(|| name(rest));
    let (open, close) = if flavour == Flavour::Hono { ('{', '}') } else { ('(', ')') };
    let regex = strip(rest, open).then(|| bracketed(rest, open, close)).flatten();
    let mut accepts = regex.map_or(Accepts::Segment, accepts);
    let is_optional = strip(rest, '?');
    if strip(rest, '*') {
        accepts = Accepts::Anything;
    } else if strip(rest, '+') {
        accepts = Accepts::Path;
    }
    Part::Parameter { name: name.into(), is_optional, accepts }.push_onto(parts);
}

/// Express 5 and newer Koa routers name a wildcard, which then takes at least one character.
fn wildcard(parts: &mut Vec<Part>, rest: &mut &str, flavour: Flavour) {
    match name(rest) {
        // In Hono, `/a/*` also takes `/a`, and a `*` inside a path takes one segment.
        "" if flavour == Flavour::Hono && !rest.is_empty() => {
            parts.push(Part::parameter(WILDCARD, Accepts::Segment))
        }
        "" if flavour == Flavour::Hono
            && let Some(slash) = Pattern::pop_separator(parts, &['/']) =>
        {
            parts.extend([Part::Optional(2), slash, Part::parameter(WILDCARD, Accepts::Anything)]);
        }
        "" => parts.push(Part::parameter(WILDCARD, Accepts::Anything)),
        name => parts.push(Part::parameter(name, Accepts::Path)),
    }
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(last)) => *last = format!("{last}{text}").into(),
        _ => parts.push(Part::Text(text.into())),
    }
}

fn accepts(regex: &str) -> Accepts {
    match regex.trim_start_matches('^').trim_end_matches('$') {
        "*" | ".*" => Accepts::Anything,
        ".+" => Accepts::Path,
        regex if regex.contains(HOLE) => Accepts::Unknown,
        regex => Accepts::Regex(regex.into()),
    }
}

fn is_name(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

fn name<'t>(rest: &mut &'t str) -> &'t str {
    let count = rest.chars().take_while(|&it| is_name(it)).count();
    take(rest, count)
}

fn take<'t>(rest: &mut &'t str, chars: usize) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(rest.char_indices().nth(chars).map_or(rest.len(), |(at, _)| at));
    taken
}

fn strip(rest: &mut &str, start: char) -> bool {
    rest.strip_prefix(start).map(|after| *rest = after).is_some()
}

/// Takes the text up to the bracket that closes one which has just been opened.
fn bracketed<'t>(rest: &mut &'t str, open: char, close: char) -> Option<&'t str> {
    let mut depth = 1;
    let end = rest.find(|it| {
        depth += i32::from(it == open) - i32::from(it == close);
        depth == 0
    })?;
    let inner = &rest[..end];
    *rest = &rest[end + 1..];
    Some(inner)
}
