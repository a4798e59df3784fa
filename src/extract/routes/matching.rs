//! Whether a pattern takes a text that is known only in part.

use std::sync::OnceLock;

use fancy_regex::{BytesMode, Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Accepts, Part, Pattern};

/// Stands in a text for one runtime part.
pub(super) const RUNTIME: char = '\u{1}';

/// Bounds the backtracking of one match.
const MAX_MATCH_STEPS: u32 = 100_000;
/// A counted class such as `\w{1,255}` takes this much room once it covers all of Unicode.
const MAX_REGEX_BYTES: usize = 64 << 20;
/// What a runtime part may be, for a constraint to judge the text around it.
const SAMPLES: [&str; 5] = ["1", "a", "A", "a1", "00000000-0000-4000-8000-000000000000"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// For some values of the runtime parts, or of a constraint that is not known.
    Possible,
    Sure,
}

/// The regexes of some patterns. Each is compiled once, on first use: most are never reached.
#[derive(Default)]
pub(super) struct Constraints(FxHashMap<SmolStr, Compiled>);

#[derive(Default)]
struct Compiled {
    /// Far quicker to compile, and the same for ASCII text.
    ascii: OnceLock<Option<Regex>>,
    unicode: OnceLock<Option<Regex>>,
}

impl Constraints {
    pub fn of<'p>(patterns: impl Iterator<Item = &'p Pattern>) -> Self {
        let regexes = patterns.flat_map(Pattern::accepted).filter_map(|accepts| match accepts {
            Accepts::Regex(regex) => Some(regex.clone()),
            _ => None,
        });
        Self(regexes.map(|regex| (regex, Compiled::default())).collect())
    }

    /// Whether a parameter can take several segments.
    pub fn spans_segments(&self, accepts: &Accepts) -> bool {
        let Accepts::Regex(regex) = accepts else {
            return matches!(accepts, Accepts::Path | Accepts::Anything);
        };
        let may = regex.contains(['.', '/', '^'])
            || ["\\S", "\\W", "\\D"].iter().any(|class| regex.contains(class));
        may && (matches!(&**regex, ".*" | ".+") || self.accepts(regex, "zq/zq") == Some(true))
    }

    pub fn fit(&self, pattern: &Pattern, text: &str, ignores_case: bool) -> Option<Fit> {
        let fits = |fit| {
            let mut attempt = Attempt { constraints: self, ignores_case, fit, steps: 0 };
            attempt.matches(pattern.parts(), text)
        };
        fits(Fit::Possible).then(|| if fits(Fit::Sure) { Fit::Sure } else { Fit::Possible })
    }

    /// `None` when the regex cannot be compiled or run.
    fn accepts(&self, regex: &str, text: &str) -> Option<bool> {
        let compile = |mode| {
            let mut builder = RegexBuilder::new(&format!("(?s)^(?:{regex})$"));
            builder.bytes_mode(mode).delegate_size_limit(MAX_REGEX_BYTES).build().ok()
        };
        let Compiled { ascii, unicode } = self.0.get(regex)?;
        let quick = text.is_ascii().then(|| ascii.get_or_init(|| compile(BytesMode::Ascii)));
        let compiled = quick.filter(|compiled| compiled.is_some());
        let compiled =
            compiled.unwrap_or_else(|| unicode.get_or_init(|| compile(BytesMode::Unicode)));
        compiled.as_ref()?.is_match(text).ok()
    }
}

struct Attempt<'c> {
    constraints: &'c Constraints,
    ignores_case: bool,
    fit: Fit,
    steps: u32,
}

impl Attempt<'_> {
    fn matches(&mut self, parts: &[Part], text: &str) -> bool {
        self.steps += 1;
        let Some((part, rest)) = parts.split_first() else {
            return text.is_empty() || (self.fit == Fit::Possible && text.chars().eq([RUNTIME]));
        };
        let mut ends = text.char_indices().map(|(end, _)| end).chain([text.len()]);
        match part {
            _ if self.steps > MAX_MATCH_STEPS => self.fit == Fit::Possible,
            Part::Text(own) => self.matches_text(own, rest, text),
            Part::Optional(count) => {
                self.matches(rest, text) || self.matches(rest.get(*count..).unwrap_or(&[]), text)
            }
            Part::OptionalSlash => self.matches(rest, text) || self.matches_text("/", rest, text),
            Part::Parameter { accepts, .. } => ends
                .any(|end| self.matches(rest, &text[end..]) && self.takes(accepts, &text[..end])),
            // An unknown part that is empty takes its slash with it.
            Part::Unknown => {
                ends.any(|end| self.matches(rest, &text[end..]))
                    || self.matches(rest, &format!("/{text}"))
            }
        }
    }

    fn matches_text(&mut self, own: &str, rest: &[Part], text: &str) -> bool {
        let is_same =
            |&(a, b): &(char, char)| a == b || (self.ignores_case && a.eq_ignore_ascii_case(&b));
        let common: usize =
            own.chars().zip(text.chars()).take_while(is_same).map(|(a, _)| a.len_utf8()).sum();
        let (own, text) = (&own[common..], &text[common..]);
        if own.is_empty() {
            return self.matches(rest, text);
        }
        self.steps += 1;
        let may_spell = self.fit == Fit::Possible && self.steps <= MAX_MATCH_STEPS;
        let Some(after) = text.strip_prefix(RUNTIME).filter(|_| may_spell) else {
            return false;
        };
        // The runtime part may spell any of the text before the next slash, and go on past its end.
        let segment = own.split('/').next().unwrap_or(own);
        let mut ends = segment.char_indices().map(|(end, _)| end).chain([segment.len()]);
        ends.any(|end| self.matches_text(&own[end..], rest, after))
            || (segment == own && self.matches(rest, text))
    }

    fn takes(&self, accepts: &Accepts, value: &str) -> bool {
        let is_segment = !value.is_empty() && !value.contains('/');
        // What a constraint that is not known makes of a value is not known either.
        let may_fit = is_segment && self.fit == Fit::Possible;
        let allows = |regex, value: &str| self.constraints.accepts(regex, value).unwrap_or(may_fit);
        match accepts {
            Accepts::Segment => is_segment,
            Accepts::Unknown => may_fit || value.chars().eq([RUNTIME]),
            Accepts::SegmentWithout(separator) => is_segment && !value.contains(*separator),
            Accepts::Path => !value.is_empty(),
            Accepts::Anything => true,
            Accepts::Regex(regex) if value.contains(RUNTIME) => {
                value.len() == 1
                    || SAMPLES.iter().any(|sample| allows(regex, &value.replace(RUNTIME, sample)))
                    || may_fit
            }
            Accepts::Regex(regex) => allows(regex, value),
        }
    }
}
