//! The syntax of paths: `<int:id>`, `{id:int}` and regular expressions.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::extract::routes::{Accepts, Part};

/// Stands in the text of a path for a part that is not known.
pub(super) const HOLE: char = '\0';
const UUID: &str = "[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}";
/// The name of a parameter that the code gives none.
const UNNAMED: &str = "arg";
const MAX_GROUP_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Django,
    Regex,
    Flask,
    Starlette,
}

/// The regex of each converter that the app registers.
pub(super) type Converters = FxHashMap<SmolStr, SmolStr>;

/// A regex that is a whole route's, and has no `$`, also takes any text after it.
pub(super) fn parse(
    path: &str,
    syntax: Syntax,
    converters: &Converters,
    is_whole: bool,
) -> Vec<Part> {
    if syntax != Syntax::Regex {
        return placeholders(path, syntax, converters);
    }
    let path = path.strip_prefix('^').or_else(|| path.strip_prefix("\\A")).unwrap_or(path);
    let closed = path
        .strip_suffix('$')
        .filter(|it| !it.ends_with('\\'))
        .or_else(|| path.strip_suffix("\\Z"));
    let mut parts = regex(closed.unwrap_or(path), 0);
    let ends_open = matches!(parts.last(), Some(Part::Parameter { accepts: Accepts::Regex(it), .. }) if it == ".*" || it == ".+");
    if is_whole && closed.is_none() && !ends_open {
        parts.push(Part::parameter("", Accepts::Anything));
    }
    parts
}

fn text(parts: &mut Vec<Part>, text: &str) {
    for (index, piece) in text.split(HOLE).enumerate() {
        parts.extend((index > 0).then_some(Part::Unknown));
        parts.extend((!piece.is_empty()).then(|| Part::Text(piece.into())));
    }
}

fn placeholders(path: &str, syntax: Syntax, converters: &Converters) -> Vec<Part> {
    let (open, close) = if syntax == Syntax::Starlette { ('{', '}') } else { ('<', '>') };
    let (mut parts, mut rest) = (Vec::new(), path);
    while let Some((before, after)) = rest.split_once(open) {
        // The arguments of a converter may hold anything.
        let from = after
            .find("):")
            .filter(|&end| after[..end].split(close).next().is_some_and(|it| it.contains('(')))
            .unwrap_or(0);
        let Some(end) = after[from..].find(close).map(|it| from + it) else { break };
        let inner = &after[..end];
        let (converter, name) = match syntax {
            Syntax::Starlette => {
                inner.split_once(':').map_or(("", inner), |(name, converter)| (converter, name))
            }
            _ => inner.rsplit_once(':').unwrap_or(("", inner)),
        };
        text(&mut parts, before);
        parts.push(Part::parameter(named(name), converted(converter, syntax, converters)));
        rest = &after[end + 1..];
    }
    text(&mut parts, rest);
    parts
}

fn named(name: &str) -> &str {
    if name.is_empty() || name.contains(HOLE) { UNNAMED } else { name.trim() }
}

fn converted(converter: &str, syntax: Syntax, converters: &Converters) -> Accepts {
    let (name, arguments) = converter
        .split_once('(')
        .map_or((converter, ""), |(name, rest)| (name, rest.strip_suffix(')').unwrap_or(rest)));
    let unquoted =
        |it: &str| it.trim().trim_start_matches('r').trim_matches(['"', '\'']).to_owned();
    let regex = match name {
        // The usual converter of an app's own takes its regex as an argument.
        _ if converters.contains_key(name) && arguments.ends_with(['"', '\'']) => {
            &unquoted(arguments)
        }
        _ if let Some(regex) = converters.get(name) => regex.as_str(),
        "" | "str" | "string" | "default" => return Accepts::Segment,
        "path" => {
            return if syntax == Syntax::Starlette { Accepts::Anything } else { Accepts::Path };
        }
        "int" if arguments.contains("signed") => "-?[0-9]+",
        "int" => "[0-9]+",
        "float" if syntax == Syntax::Flask => r"-?[0-9]+\.[0-9]+",
        "float" => r"[0-9]+(\.[0-9]+)?",
        "slug" => "[-a-zA-Z0-9_]+",
        "uuid" if syntax == Syntax::Starlette => &UUID.replace("}-", "}-?"),
        "uuid" => UUID,
        "any" => &arguments
            .split(',')
            .map(|it| regex::escape(it.trim().trim_matches(['"', '\''])))
            .collect::<Vec<_>>()
            .join("|"),
        _ => return Accepts::Unknown,
    };
    constraint(regex)
}

fn constraint(regex: &str) -> Accepts {
    match regex {
        "[^/]+" => Accepts::Segment,
        "[^/.]+" => Accepts::SegmentWithout('.'),
        _ if regex.contains(HOLE) => Accepts::Unknown,
        _ => Accepts::Regex(regex.into()),
    }
}

/// The length of the character, escape, class or group that a regex starts with.
fn atom_length(regex: &str) -> usize {
    let (mut depth, mut in_class, mut is_escaped) = (0, false, false);
    for (at, letter) in regex.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' => in_class = true,
            ']' => in_class = false,
            '(' if !in_class => depth += 1,
            ')' if !in_class => depth -= 1,
            _ => {}
        }
        if depth <= 0 && !in_class && !is_escaped {
            return at + letter.len_utf8();
        }
    }
    regex.len()
}

/// Each atom of a regex, with its quantifier.
fn atoms(mut regex: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (atom, rest) = regex.split_at(Some(atom_length(regex)).filter(|&it| it > 0)?);
        let counted = rest
            .strip_prefix('{')
            .and_then(|it| it.split_once('}'))
            .filter(|it| it.0.bytes().all(|it| it.is_ascii_digit() || it == b','));
        let length = counted.map_or_else(
            || rest.len() - rest.trim_start_matches(['?', '*', '+']).len(),
            |it| it.0.len() + 2,
        );
        regex = &rest[length..];
        Some((atom, &rest[..length]))
    })
}

fn regex(source: &str, depth: u32) -> Vec<Part> {
    let unnamed = |regex: &str| Part::parameter(UNNAMED, constraint(regex));
    if depth > MAX_GROUP_DEPTH || atoms(source).any(|(atom, _)| atom == "|") {
        return vec![unnamed(source)];
    }
    let mut parts = Vec::new();
    let mut atoms = atoms(source).peekable();
    while let Some((atom, quantifier)) = atoms.next() {
        let group = atom.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let inner = match (group, atom.strip_prefix('\\')) {
            _ if atom == "/" && quantifier == "?" && atoms.peek().is_none() => {
                parts.push(Part::OptionalSlash);
                break;
            }
            _ if matches!(atom, "^" | "$") => continue,
            // The end of a path, with or without its slash.
            (Some("?:/|$" | "?:$|/" | "/|$" | "$|/"), _) => {
                parts.push(Part::OptionalSlash);
                continue;
            }
            _ if !matches!(quantifier, "" | "?") || atom.starts_with('[') => {
                parts.push(unnamed(&[atom, quantifier].concat()));
                continue;
            }
            (Some(group), _) => match group.strip_prefix("?P<").and_then(|it| it.split_once('>')) {
                Some((name, regex)) => vec![Part::Parameter {
                    name: named(name).into(),
                    is_optional: quantifier == "?",
                    accepts: constraint(regex),
                }],
                None if let Some(plain) = group.strip_prefix("?:") => regex(plain, depth + 1),
                // A flag or a look-around takes no text.
                None if group.starts_with('?') => continue,
                None if group.contains("(?P<") => regex(group, depth + 1),
                None => vec![unnamed(group)],
            },
            (None, Some(escaped)) if escaped.starts_with(char::is_alphanumeric) => {
                vec![unnamed(atom)]
            }
            (None, _) if atom.starts_with(HOLE) => vec![Part::Unknown],
            (None, escaped) => vec![Part::Text(escaped.unwrap_or(atom).into())],
        };
        parts.extend((quantifier == "?").then_some(Part::Optional(inner.len())));
        parts.extend(inner);
    }
    parts
}
