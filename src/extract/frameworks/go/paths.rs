//! Paths: from values to text, and from each router's syntax to patterns.

use itertools::Itertools;

use super::{Engine, flavour::Flavour, router};
use crate::extract::{
    interpret::{Place, Value, go::settings},
    routes::{Accepts, Part, Pattern},
};

/// In a path, what is not known, and a setting that is blank by default where it has to be given.
pub(super) const UNKNOWN: char = '\0';
pub(super) const NEEDED: char = '\u{1}';
pub(super) const HOLES: [char; 2] = [UNKNOWN, NEEDED];
/// The most paths that one registration is taken to have.
pub(super) const MAX_PATHS: usize = 64;

/// Each text that a value may be at the defaults.
pub(super) fn texts(go: &mut Engine, value: &Value, site: Option<Place>) -> Vec<String> {
    let plain = settings::as_text(go, value);
    let spell = |it: &Value| it.spelled(if settings::needs_setting(it) { NEEDED } else { UNKNOWN });
    let texts = plain.alternatives().map(spell).unique().collect_vec();
    let path = site.map(|it| go.scripts.workspace.path(it.file));
    let message = "a path here rests on a setting, which is taken to be empty";
    let is_noted =
        || go.domain.notes.iter().any(|it| Some(&it.file) == path && it.message == message);
    if settings::has_blank(value) && !texts.iter().any(|it| it.contains(NEEDED)) && !is_noted() {
        router::note(go, site, message);
    }
    texts
}

pub(super) fn concatenated(prefix: &str, path: &str) -> String {
    [prefix, path].concat()
}

pub(super) fn pattern(flavour: Flavour, path: &str) -> Pattern {
    let (mut parts, mut rest) = (Vec::new(), path);
    let starts: &[char] = match flavour {
        Flavour::Gin | Flavour::Echo => &[':', '*', '\\', UNKNOWN],
        Flavour::Chi => &['{', '*', UNKNOWN],
        Flavour::Http | Flavour::Gorilla => &['{', UNKNOWN],
    };
    while let Some(start) = rest.find(starts) {
        let (part, length) = special(&rest[start..]);
        parts.extend([Part::Text(rest[..start].into()), part]);
        rest = &rest[start + length..];
    }
    parts.push(Part::Text(rest.into()));
    parts.retain(|it| it.text() != Some(""));
    Pattern::new(parts)
}

/// The part that a text starts with, and its length.
fn special(text: &str) -> (Part, usize) {
    let segment = &text[..text.find('/').unwrap_or(text.len())];
    let named = |name: &str, accepts| match name {
        _ if name.contains(UNKNOWN) => Part::Unknown,
        "" => Part::parameter("wildcard", accepts),
        _ => Part::parameter(name, accepts),
    };
    match text.as_bytes()[0] {
        b':' => {
            let name = segment.split('\\').next().unwrap_or(segment);
            (named(&name[1..], Accepts::Segment), name.len())
        }
        b'*' => (named(&segment[1..], Accepts::Anything), segment.len()),
        b'\\' => (
            Part::Text(if text.starts_with("\\:") { ":" } else { "\\" }.into()),
            1 + usize::from(text.starts_with("\\:")),
        ),
        b'{' => {
            let Some(close) = Part::closing_brace(&text[1..]) else {
                return (Part::Text("{".into()), 1);
            };
            let inside = &text[1..=close];
            let part = match (inside.split_once(':'), inside.strip_suffix("...")) {
                _ if inside == "$" => Part::Text("".into()),
                (Some((name, regex)), _) if regex.contains(UNKNOWN) => {
                    named(name, Accepts::Unknown)
                }
                (Some((name, regex)), _) => named(name, Accepts::Regex(regex.into())),
                (None, Some(name)) => named(name, Accepts::Anything),
                (None, None) => named(inside, Accepts::Segment),
            };
            (part, close + 2)
        }
        _ => (Part::Unknown, 1),
    }
}

/// A prefix and all below it. With no slash at its end, the prefix itself is taken too.
pub(super) fn subtree(prefix: &Pattern, rest: Part) -> Pattern {
    let is_bare = !prefix.as_str().ends_with('/') && !prefix.as_str().is_empty();
    let start = prefix.without_trailing_slash();
    let tail =
        is_bare.then_some(Part::Optional(2)).into_iter().chain([Part::Text("/".into()), rest]);
    Pattern::new(start.parts().iter().cloned().chain(tail).collect())
}
