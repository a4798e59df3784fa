//! The path or host of a route, parsed once.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::RUNTIME_PART;

/// How a part of a pattern or name that could not be worked out is written.
pub const UNKNOWN_PART: &str = "{?}";

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pattern {
    parts: Vec<Part>,
    /// As the facts spell it.
    written: SmolStr,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    Text(SmolStr),
    /// One with no name is matched but not written, as the open end of a regex is.
    Parameter {
        name: SmolStr,
        /// It is written `{name?}`. What lets a request leave it out is a [`Part::Optional`].
        is_optional: bool,
        accepts: Accepts,
    },
    /// The next so many parts may be left out together.
    Optional(usize),
    /// A slash that a request may have or not. It is not written.
    OptionalSlash,
    /// Text that could not be worked out.
    Unknown,
}

/// The values that a parameter takes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Accepts {
    /// Some text with no slash.
    Segment,
    /// The same, and without this character.
    SegmentWithout(char),
    /// Some text, slashes included.
    Path,
    /// Any text, or none.
    Anything,
    /// What this regex matches in full.
    Regex(SmolStr),
    /// A constraint that could not be worked out.
    Unknown,
}

/// How a framework puts a prefix before a path.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Join {
    /// As they are, as in Django, FastAPI and echo.
    #[default]
    Concatenated,
    /// With one slash between them, as in Flask, gin and Spring. An empty path is the prefix itself.
    OneSlash,
    /// The same, and the path `/` is the prefix with or without a slash, as in Express and chi.
    Mounted,
}

impl Accepts {
    /// Whether it is sure to take no slash.
    pub(super) fn stays_in_segment(&self) -> bool {
        let Self::Regex(regex) = self else { return !matches!(self, Self::Path | Self::Anything) };
        let harmless = [("[^/]", "0"), (r"\d", "0"), (r"\w", "0"), (r"\.", "!"), (r"\-", "!")];
        let rest = harmless.iter().fold(regex.to_string(), |rest, it| rest.replace(it.0, it.1));
        let may_span_slash = |it: &[u8]| it[0] < b'/' && it[1] == b'-' && it[2] != b']';
        !rest.contains(['.', '/', '^', '\\'])
            && !rest.contains("[:")
            && !rest.as_bytes().windows(3).any(may_span_slash)
    }
}

impl Part {
    pub fn parameter(name: &str, accepts: Accepts) -> Self {
        Self::Parameter { name: name.into(), is_optional: false, accepts }
    }

    /// The text, `{name}`, `{name?}`, `{name:regex}` and `{?}` in `written`.
    pub fn split(written: &str) -> Vec<Self> {
        let (mut parts, mut text_start) = (Vec::new(), 0);
        for (open, _) in written.match_indices('{') {
            if open >= text_start
                && let Some((part, length)) = Self::placeholder(&written[open..])
            {
                parts.extend([Self::Text(written[text_start..open].into()), part]);
                text_start = open + length;
            }
        }
        parts.push(Self::Text(written[text_start..].into()));
        parts.retain(|part| part.text() != Some(""));
        parts
    }

    /// The placeholder that `text` starts with, and its length.
    fn placeholder(text: &str) -> Option<(Self, usize)> {
        if text.starts_with(UNKNOWN_PART) {
            return Some((Self::Unknown, UNKNOWN_PART.len()));
        }
        let name_end = 1 + text[1..].find(|it: char| !it.is_alphanumeric() && it != '_')?;
        let (name, rest) = (&text[1..name_end], &text[name_end..]);
        let (accepts, close) = match rest.as_bytes() {
            _ if name.is_empty() => return None,
            [b'}', ..] => (Accepts::Segment, 0),
            [b'?', b'}', ..] => (Accepts::Segment, 1),
            [b':', ..] => {
                let close = Self::closing_brace(rest)?;
                (Accepts::Regex(rest[1..close].into()), close)
            }
            _ => return None,
        };
        let is_optional = rest.starts_with('?');
        Some((Self::Parameter { name: name.into(), is_optional, accepts }, name_end + close + 1))
    }

    /// Where the brace closes that was opened before `text`. A regex has braces of its own.
    pub fn closing_brace(text: &str) -> Option<usize> {
        let mut depth = 1;
        text.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })
    }

    /// An optional parameter takes the slash or dot before it along.
    pub fn push_onto(self, parts: &mut Vec<Self>) {
        if matches!(self, Self::Parameter { is_optional: true, .. }) {
            let separator = Pattern::pop_separator(parts, &['/', '.']);
            parts.push(Self::Optional(1 + usize::from(separator.is_some())));
            parts.extend(separator);
        }
        parts.push(self);
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Pattern {
    pub fn new(parts: Vec<Part>) -> Self {
        let mut written = String::new();
        for part in &parts {
            match part {
                Part::Text(text) => written.push_str(text),
                Part::Parameter { name, is_optional, .. } if !name.is_empty() => {
                    written.extend(["{", name.as_str(), if *is_optional { "?}" } else { "}" }]);
                }
                Part::Unknown => written.push_str(UNKNOWN_PART),
                _ => {}
            }
        }
        Self { parts, written: written.into() }
    }

    /// Reads what [`Part::split`] does.
    pub fn parse(written: &str) -> Self {
        let mut parts = Vec::new();
        Part::split(written).into_iter().for_each(|part| part.push_onto(&mut parts));
        Self::new(parts)
    }

    /// Takes the last character off `parts`, if it is one of the `separators`.
    pub fn pop_separator(parts: &mut [Part], separators: &[char]) -> Option<Part> {
        let Part::Text(text) = parts.last_mut()? else { return None };
        let rest = text.strip_suffix(separators)?;
        let separator = Part::Text(text[rest.len()..].into());
        *text = rest.into();
        Some(separator)
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// With `{name}` for each parameter. The path of a backend's route has a leading slash.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// As a call's URL is written: with [`RUNTIME_PART`] for each parameter.
    pub fn shape(&self) -> String {
        let written = self.parts.iter().filter_map(|part| match part {
            Part::Parameter { name, .. } if name.is_empty() => None,
            Part::Parameter { .. } | Part::Unknown => Some(RUNTIME_PART),
            other => other.text(),
        });
        written.collect()
    }

    /// Whether a part of it could not be worked out.
    pub fn is_dynamic(&self) -> bool {
        self.parts.contains(&Part::Unknown)
    }

    /// Whether the first segment of a path starts with a parameter.
    pub fn starts_open(&self) -> bool {
        self.written.starts_with("/{")
    }

    /// This, after a prefix.
    pub fn under(&self, prefix: &Self, join: Join) -> Self {
        if join == Join::Concatenated || self.written.is_empty() {
            return Self::new([&prefix.parts[..], &self.parts[..]].concat());
        }
        let Self { mut parts, written: start } = prefix.without_trailing_slash();
        if join == Join::Mounted && self.written == "/" && !start.is_empty() {
            parts.push(Part::OptionalSlash);
        } else {
            parts.extend(self.with_leading_slash().parts);
        }
        Self::new(parts)
    }

    pub fn with_leading_slash(&self) -> Self {
        let slash = (!self.written.starts_with('/')).then(|| Part::Text("/".into()));
        Self::new(slash.into_iter().chain(self.parts.iter().cloned()).collect())
    }

    pub fn without_trailing_slash(&self) -> Self {
        let mut parts = self.parts.clone();
        Self::pop_separator(&mut parts, &['/']);
        Self::new(parts)
    }

    /// What its parameters take, in order.
    pub(super) fn accepted(&self) -> impl Iterator<Item = &Accepts> {
        self.parts.iter().filter_map(|part| match part {
            Part::Parameter { accepts, .. } => Some(accepts),
            _ => None,
        })
    }

    /// Sorts the more specific of two patterns first.
    pub(super) fn specificity(&self) -> Vec<u8> {
        const TEXT: u8 = 0;
        const CONSTRAINED: u8 = 1;
        const PARAMETER: u8 = 2;
        const WILDCARD: u8 = 3;
        let ranks = self.parts.iter().flat_map(|part| {
            let (rank, count) = match part {
                Part::Text(text) => (TEXT, text.len()),
                Part::Optional(_) | Part::OptionalSlash => (TEXT, 0),
                Part::Parameter { accepts: Accepts::Regex(regex), .. } => {
                    (if matches!(&**regex, ".*" | ".+") { WILDCARD } else { CONSTRAINED }, 1)
                }
                Part::Parameter { accepts: Accepts::Path | Accepts::Anything, .. } => (WILDCARD, 1),
                Part::Parameter { .. } | Part::Unknown => (PARAMETER, 1),
            };
            std::iter::repeat_n(rank, count)
        });
        // The end of a pattern loses to further text, and beats a further parameter.
        ranks.chain([CONSTRAINED]).collect()
    }
}
