//! The `preg_` functions, on known text.

use fancy_regex::{Captures, CompileError, Error, Regex, RegexBuilder};
use itertools::Itertools;

use super::at;
use crate::extract::frameworks::laravel::php::{
    Array, Interpreter, MAX_STRING_BYTES, Value, is_unknown,
};

/// The sizes in bytes within which a pattern is compiled in turn, and the steps that each try costs.
const COMPILED_SIZES: [(usize, usize); 3] =
    [(512 << 10, 2_000), (2 << 20, 10_000), (10 << 20, 80_000)];
/// The longest text for a search that may read all of it again from each position.
const MAX_RESCANNED_BYTES: usize = 32 << 10;
const RESCANNED_PER_STEP: usize = 1_024;
/// What one costs that backtracks until the engine gives up.
const RUNAWAY_STEPS: usize = 200_000;

impl<'a> Interpreter<'a> {
    pub(super) fn pattern_function(
        &mut self,
        name: &str,
        values: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let name = name.strip_prefix("preg_")?;
        let written = values.first()?.known_text()?;
        let second = at(values, 1).text();
        let subject = at(values, if name == "replace" { 2 } else { 1 });
        let subject = Some(subject.text()).filter(|text| !text.contains(is_unknown))?;
        let regex = self.compile(written, &subject)?;
        if name != "match" || looks_around(regex.as_str()) {
            let length = subject.len();
            if length > MAX_RESCANNED_BYTES || !self.afford(length * length / RESCANNED_PER_STEP) {
                return None;
            }
        }
        match name {
            "match" => {
                let captures = self.unless_runaway(regex.captures(subject.as_str()))?;
                let found = captures.iter().flat_map(|captures| captures.iter()).collect_vec();
                let count = found.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
                let mut groups = Array::default();
                for (group, name) in found.iter().take(count).zip(regex.capture_names()) {
                    let text = Value::from(group.map_or("", |group| group.as_str()));
                    groups.append(name.map(|name| (name.into(), text.clone())));
                    groups.push(text);
                }
                self.changed_arguments = vec![(2, groups.into())];
                Some(Value::Int(captures.is_some().into()))
            }
            "replace" if !second.contains(is_unknown) => {
                let limit = usize::try_from(values.get(3).map_or(Some(-1), Value::int)?);
                let (mut replaced, mut copied) = (String::new(), 0);
                for found in self.search(&regex, &subject)?.iter().take(limit.unwrap_or(usize::MAX))
                {
                    let whole = found.get(0)?;
                    replaced += &subject[copied..whole.start()];
                    expand(&second, found, &mut replaced)?;
                    copied = whole.end();
                }
                Some((replaced + &subject[copied..]).into())
            }
            "split" if at(values, 3).int()? <= 1 => {
                let limit = usize::try_from(at(values, 2).int()?).ok().filter(|limit| *limit > 0);
                let keeps = |part: &str| !part.is_empty() || at(values, 3).int() == Some(0);
                let (mut parts, mut copied) = (Vec::new(), 0);
                for found in self.search(&regex, &subject)? {
                    let whole = found.get(0).filter(|_| limit != Some(parts.len() + 1));
                    let Some(whole) = whole else { break };
                    parts.extend(Some(&subject[copied..whole.start()]).filter(|part| keeps(part)));
                    copied = whole.end();
                }
                parts.extend(Some(&subject[copied..]).filter(|part| keeps(part)));
                Some(Value::list(parts.into_iter().map(Value::from)))
            }
            _ => None,
        }
    }

    /// Every match. Unlike the engine's own iterator, PHP finds an empty one right after another.
    fn search<'t>(&mut self, regex: &Regex, text: &'t str) -> Option<Vec<Captures<'t, str>>> {
        let (mut all, mut start) = (Vec::new(), 0);
        while start <= text.len() {
            let Some(found) = self.unless_runaway(regex.captures_from_pos(text, start))? else {
                break;
            };
            let whole = found.get(0)?.range();
            let next = text[whole.end..].chars().next().map_or(1, char::len_utf8);
            start = whole.end + if whole.is_empty() { next } else { 0 };
            all.push(found);
        }
        Some(all)
    }

    /// The engine does not tell a pattern's size, only whether it keeps within a given one.
    fn compile(&mut self, written: &str, subject: &str) -> Option<Regex> {
        let mut builder = RegexBuilder::new(&translate(written, subject)?);
        for (size, steps) in COMPILED_SIZES {
            if !self.afford(steps + written.len()) {
                break;
            }
            match builder.delegate_size_limit(size).build() {
                Err(error) if is_too_large(&error) => {}
                result => return result.ok(),
            }
        }
        None
    }

    fn unless_runaway<T>(&mut self, result: fancy_regex::Result<T>) -> Option<T> {
        result.inspect_err(|_| self.charge(RUNAWAY_STEPS)).ok()
    }
}

fn is_too_large(error: &Error) -> bool {
    let Error::CompileError(error) = error else { return false };
    matches!(&**error, CompileError::InnerError(inner) if inner.size_limit().is_some())
}

fn looks_around(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!", "(?>"].iter().any(|opening| pattern.contains(opening))
}

/// Adds a replacement, in which `$1`, `${1}` and `\1` are groups. `None` if the result is too long.
fn expand(template: &str, found: &Captures<str>, result: &mut String) -> Option<()> {
    let mut rest = template;
    while let Some(start) = rest.find(['$', '\\']) {
        *result += &rest[..start];
        let (sign, after) = rest[start..].split_at(1);
        let inner = after.strip_prefix('{').filter(|_| sign == "$");
        let number = inner.unwrap_or(after);
        let digits = number.bytes().take(2).take_while(u8::is_ascii_digit).count();
        let end = number[digits..].strip_prefix(if inner.is_some() { "}" } else { "" });
        let (text, next) = match (number[..digits].parse(), end) {
            (Ok(group), Some(end)) => (found.get(group).map_or("", |it| it.as_str()), end),
            _ if sign == "\\" && after.starts_with(['$', '\\']) => after.split_at(1),
            _ => (sign, after),
        };
        *result += text;
        rest = Some(next).filter(|_| result.len() <= MAX_STRING_BYTES)?;
    }
    *result += rest;
    (result.len() <= MAX_STRING_BYTES).then_some(())
}

/// `/pattern/flags`, with any delimiter, as the engine writes it. `None` if the engine would read
/// this subject in another way than PHP.
fn translate(written: &str, subject: &str) -> Option<String> {
    let mut characters = written.chars();
    let closing = match characters.next()? {
        '(' => ')',
        '{' => '}',
        '[' => ']',
        delimiter => delimiter,
    };
    let (pattern, flags) = characters.as_str().rsplit_once(closing)?;
    // Without `u` PHP matches bytes, and without `m` or `D` its `$` fits before a last line break.
    let is_alike = flags.chars().all(|flag| "imsxuD".contains(flag))
        && (flags.contains('u') || (subject.is_ascii() && pattern.is_ascii()))
        && (flags.contains(['m', 'D']) || !subject.ends_with('\n') || !pattern.contains('$'));
    let flags: String =
        flags.matches(['i', 'm', 's', 'x']).map(|flag| format!("(?{flag})")).collect();
    // To the engine, an escaped angle bracket is the edge of a word.
    let parts = pattern.split(r"\\").map(|part| part.replace(r"\<", "<").replace(r"\>", ">"));
    is_alike.then(|| flags + &parts.collect_vec().join(r"\\"))
}
