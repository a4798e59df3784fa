//! A route's URI as Symfony's route compiler reads it.

use std::borrow::Cow;

use regex::regex;
use smol_str::SmolStr;

use crate::extract::routes::{Accepts, Part, Pattern, UNKNOWN_PART};

/// The characters that end a parameter.
const SEPARATORS: [char; 13] = ['/', ',', ';', '.', ':', '-', '_', '~', '+', '*', '=', '@', '|'];

/// `{post:slug}` becomes `{post}`.
pub(super) fn without_binding_fields(uri: &str) -> Cow<'_, str> {
    let field = regex!(r"\{([^{}:/]+):[0-9A-Za-z_:]*(\??)\}");
    if uri.contains(':') { field.replace_all(uri, "{$1$2}") } else { uri.into() }
}

/// The pattern of a path or a domain. Of two `constraints` on one parameter, the later holds.
pub(super) fn pattern(written: &str, constraints: &[(SmolStr, SmolStr)]) -> Pattern {
    let split = Part::split(written);
    let is_separator = |text: &str| text.len() == 1 && text.starts_with(SEPARATORS);
    // Only the parameters at the end can be left out, each with all that follows it.
    let optional_tail = (0..split.len()).rev().take_while(|&index| match &split[index] {
        Part::Parameter { is_optional, .. } => *is_optional,
        other => other.text().is_some_and(is_separator) && index + 1 < split.len(),
    });
    let first_optional = optional_tail.last().unwrap_or(split.len());
    let mut parts = Vec::new();
    for (index, mut part) in split.iter().cloned().enumerate() {
        if let Part::Parameter { name, accepts, .. } = &mut part {
            let constraint = constraints.iter().rfind(|(parameter, _)| parameter == name);
            *accepts = accepted(constraint.map(|(_, regex)| regex.as_str()), &split[index + 1..]);
            if index >= first_optional {
                let separator = Pattern::pop_separator(&mut parts, &SEPARATORS);
                parts.push(Part::Optional(0));
                parts.extend(separator);
            }
        }
        parts.push(part);
    }
    for (following, part) in parts.iter_mut().rev().enumerate() {
        if let Part::Optional(count) = part {
            *count = following;
        }
    }
    Pattern::new(parts)
}

fn accepted(constraint: Option<&str>, following: &[Part]) -> Accepts {
    let Some(regex) = constraint else {
        let next = following.iter().find_map(|part| part.text()?.chars().next());
        return next
            .filter(|next| SEPARATORS.contains(next))
            .map_or(Accepts::Segment, Accepts::SegmentWithout);
    };
    // The anchors that a constraint brings along are dropped.
    let regex = regex.strip_prefix('^').or(regex.strip_prefix("\\A")).unwrap_or(regex);
    let regex = regex.strip_suffix('$').or(regex.strip_suffix("\\z")).unwrap_or(regex);
    if regex.contains(UNKNOWN_PART) { Accepts::Unknown } else { Accepts::Regex(regex.into()) }
}
