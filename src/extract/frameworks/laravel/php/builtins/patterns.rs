//! The `preg_` functions, on known text.

use fancy_regex::{CompileError, Error, Regex, RegexBuilder};

use super::at;
use crate::extract::frameworks::laravel::php::{Array, Interpreter, MAX_STRING_BYTES, Value};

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
        let regex = self.compile(values.first()?.known_text()?)?;
        let second = at(values, 1).text();
        if name != "match" || looks_around(regex.as_str()) {
            let length = at(values, if name == "replace" { 2 } else { 1 }).text().len();
            if length > MAX_RESCANNED_BYTES || !self.afford(length * length / RESCANNED_PER_STEP) {
                return None;
            }
        }
        match name {
            "match" => {
                let captures = self.unless_runaway(regex.captures(second.as_str()))?;
                let mut groups = Array::default();
                for (group, name) in
                    captures.iter().flat_map(|captures| captures.iter()).zip(regex.capture_names())
                {
                    let text = Value::from(group.map_or("", |group| group.as_str()));
                    groups.append(name.map(|name| (name.into(), text.clone())));
                    groups.push(text);
                }
                self.changed_arguments = vec![(2, groups.into())];
                Some(Value::Int(captures.is_some().into()))
            }
            "replace" => {
                let subject = values.get(2)?.known_text()?;
                let template = (0..10).fold(second.to_string(), |template, group| {
                    let braced = format!("${{{group}}}");
                    template
                        .replace(&format!("${group}"), &braced)
                        .replace(&format!("\\{group}"), &braced)
                });
                let is_small = subject.len() * template.len() <= MAX_STRING_BYTES;
                let limit = usize::try_from(at(values, 3).int()?).unwrap_or(0);
                let replaced = is_small
                    .then(|| regex.try_replacen(subject.as_str(), limit, template.as_str()))?;
                Some(self.unless_runaway(replaced)?.as_ref().into())
            }
            "split" => {
                let limit = usize::try_from(at(values, 2).int()?).ok().filter(|limit| *limit > 0);
                let parts = regex.splitn(second.as_str(), limit.unwrap_or(usize::MAX));
                let parts: Result<Array, _> = parts.map(|part| part.map(Value::from)).collect();
                self.unless_runaway(parts).map(Value::from)
            }
            _ => None,
        }
    }

    /// The engine does not tell a pattern's size, only whether it keeps within a given one.
    fn compile(&mut self, written: &str) -> Option<Regex> {
        let mut builder = RegexBuilder::new(&without_delimiters(written)?);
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

/// `/pattern/flags`, with any delimiter, as the engine writes it.
fn without_delimiters(written: &str) -> Option<String> {
    let mut characters = written.chars();
    let closing = match characters.next()? {
        '(' => ')',
        '{' => '}',
        delimiter => delimiter,
    };
    let (pattern, flags) = characters.as_str().rsplit_once(closing)?;
    let flags: String =
        flags.matches(['i', 'm', 's', 'x']).map(|flag| format!("(?{flag})")).collect();
    Some(flags + pattern)
}
