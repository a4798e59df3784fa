//! The methods of strings and regular expressions, also on strings with unknown parts.

use std::rc::Rc;

use fancy_regex::Regex;

use super::{Js, REGEX};
use crate::extract::interpret::{
    Call, Conventions, Domain, Evaluator, Holes, MAX_TEXT_BYTES, Value, offset,
};

/// Whether a string starts with another, unless a hole gets in the way.
fn starts_with(
    mut text: impl Iterator<Item = char>,
    prefix: impl Iterator<Item = char>,
) -> Option<bool> {
    for expected in prefix {
        match text.next() {
            Some(letter) if Holes::is_hole(letter) || Holes::is_hole(expected) => return None,
            letter if letter != Some(expected) => return Some(false),
            _ => {}
        }
    }
    Some(true)
}

fn has_plain_holes<D: Domain>(text: &str) -> bool {
    D::Conventions::has_plain_holes(text.split(Holes::is_hole).next().unwrap_or_default())
}

/// Whether a pattern is tied to the start of a text, and there meets a character that is known.
/// `/^https?:/` then comes out alike whatever the holes further on hold.
fn is_decided_by_start(regex: &Regex, text: &str) -> bool {
    let pattern = regex.as_str().trim_start_matches("(?i)");
    pattern.starts_with('^') && !pattern.ends_with('$') && !text.starts_with(Holes::is_hole)
}

/// What `slice` and its like select, unless a hole lies on the way to where they cut.
fn cut(text: &str, name: &str, call: &Call) -> Option<String> {
    let letters: Vec<char> = text.chars().collect();
    let is_known = |letters: &[char]| !letters.iter().copied().any(Holes::is_hole);
    let number = |index| match call.argument(index) {
        Value::Number(it) => Some(Some(*it)),
        Value::Undefined => Some(None),
        _ => None,
    };
    let position = |at: i32| {
        let offset = offset(at, letters.len());
        is_known(if at < 0 { &letters[offset..] } else { &letters[..offset] }).then_some(offset)
    };
    let (first, second) = (number(0)?.unwrap_or(0), number(1)?);
    let (start, end) = match (name, second) {
        ("substring", Some(second)) => (first.min(second).max(0), Some(first.max(second).max(0))),
        ("substring", None) => (first.max(0), None),
        ("charAt", _) if first < 0 => return Some(String::new()),
        ("at", _) if first < -(letters.len() as i32) => {
            return is_known(&letters).then(String::new);
        }
        ("substr", None) | ("slice", _) => (first, second),
        (_, length) => {
            let (start, length) =
                (position(first)?, if name == "substr" { length?.max(0) as usize } else { 1 });
            let part = &letters[start..letters.len().min(start + length)];
            return is_known(part).then(|| part.iter().collect());
        }
    };
    let (start, end) = (position(start)?, end.map_or(Some(letters.len()), position)?);
    Some(letters[start..end.max(start)].iter().collect())
}

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn string_method(&mut self, receiver: &Value, name: &str, call: &Call) -> Value {
        let mut holes = self.holes();
        let text = holes.encode(receiver);
        let is_whole = holes.is_empty();
        let (argument, second) = (call.argument(0), call.argument(1));
        let is_plain = is_whole || has_plain_holes::<D>(&text);
        let position = |found: Option<usize>| match found {
            Some(at) if !text[..at].contains(Holes::is_hole) => {
                Value::Number(text[..at].chars().count() as i32)
            }
            None if is_plain => Value::Number(-1),
            _ => Value::Unknown,
        };
        let result = match (name, argument.as_str()) {
            ("toString" | "valueOf" | "normalize", _) => return receiver.clone(),
            ("startsWith" | "endsWith" | "includes" | "indexOf" | "lastIndexOf", _)
                if call.arguments.len() > 1 =>
            {
                return Value::Unknown;
            }
            ("startsWith", Some(prefix)) if is_plain => {
                return Value::Bool(text.starts_with(prefix));
            }
            ("endsWith", Some(end)) if is_plain => return Value::Bool(text.ends_with(end)),
            ("toLowerCase" | "toLocaleLowerCase", _) => text.to_lowercase(),
            ("toUpperCase" | "toLocaleUpperCase", _) => text.to_uppercase(),
            ("trim", _) => text.trim().to_owned(),
            ("trimStart", _) => text.trim_start().to_owned(),
            ("trimEnd", _) => text.trim_end().to_owned(),
            ("concat", _) => {
                return self.joined(std::iter::once(receiver).chain(call.arguments).cloned());
            }
            ("startsWith", Some(prefix)) => {
                return starts_with(text.chars(), prefix.chars()).into();
            }
            ("endsWith", Some(end)) => {
                return starts_with(text.chars().rev(), end.chars().rev()).into();
            }
            ("includes", Some(part)) => {
                return (is_plain || text.contains(part)).then(|| text.contains(part)).into();
            }
            ("indexOf", Some(part)) => return position(text.find(part)),
            ("lastIndexOf", Some(part)) if is_whole => return position(text.rfind(part)),
            ("slice" | "substring" | "substr" | "charAt" | "at", _) => match cut(&text, name, call)
            {
                Some(part) if name == "at" && part.is_empty() => return Value::Undefined,
                Some(part) => part,
                None => return Value::Unknown,
            },
            ("split", separator) => {
                let mut pieces: Vec<&str> = match (separator, self.regex(argument)) {
                    (Some(""), _) | (None, None) => return Value::Unknown,
                    (Some(separator), _) => text.split(separator).collect(),
                    (None, Some((regex, _))) if regex.captures_len() > 1 => return Value::Unknown,
                    (None, Some((regex, _))) => regex.split(&text).flatten().collect(),
                };
                match second {
                    Value::Number(most @ 0..) => pieces.truncate(*most as usize),
                    Value::Undefined => {}
                    _ => return Value::Unknown,
                }
                return self.array(pieces.into_iter().map(|piece| holes.decode(piece)).collect());
            }
            ("search", None) if let Some((regex, _)) = self.regex(argument) => {
                return regex
                    .find(&text)
                    .map_or(Value::Unknown, |it| position(it.map(|it| it.start())));
            }
            ("search", Some(part)) if part.chars().all(|it| it.is_alphanumeric() || it == '/') => {
                return position(text.find(part));
            }
            ("match", _) => return self.regex_method(argument, "exec", receiver),
            ("replace" | "replaceAll", _) => {
                return self.each(second, |this, replacement| {
                    this.replace(receiver, argument, replacement, name == "replaceAll")
                        .unwrap_or_default()
                });
            }
            _ => {
                return D::member(self, receiver, name)
                    .map_or(Value::Unknown, |it| self.call(&it, call.arguments));
            }
        };
        holes.decode(&result)
    }

    /// `receiver.replace(pattern, replacement)`, or with `all`, `replaceAll`.
    pub fn replace(
        &mut self,
        receiver: &Value,
        pattern: &Value,
        replacement: &Value,
        all: bool,
    ) -> Option<Value> {
        let mut holes = self.holes();
        let text = holes.encode(receiver);
        // Each match is where it starts, and its groups.
        let (mut matches, all): (Vec<(usize, Vec<&str>)>, bool) = match pattern.as_str() {
            Some(part) => (text.match_indices(part).map(|(at, it)| (at, vec![it])).collect(), all),
            None => {
                let (regex, global) = self.regex(pattern)?;
                let found = regex.captures_iter(&text).map_while(Result::ok).filter_map(|groups| {
                    let texts = groups.iter().map(|it| it.map_or("", |it| &text[it.range()]));
                    Some((groups.get(0)?.start(), texts.collect()))
                });
                (found.collect(), global)
            }
        };
        matches.truncate(if all { usize::MAX } else { 1 });
        let (mut result, mut done) = (String::new(), 0);
        for (start, groups) in matches {
            result.push_str(&text[done..start]);
            done = start + groups[0].len();
            if replacement.is_function() {
                let groups: Vec<Value> = groups.iter().map(|group| holes.decode(group)).collect();
                result.push_str(&holes.encode(&self.call(replacement, &groups)));
            } else {
                let template = holes.encode(replacement).replace("$&", groups[0]);
                let fill = |text: String, (index, group)| text.replace(&format!("${index}"), group);
                result.push_str(
                    &groups.iter().copied().enumerate().skip(1).take(3).fold(template, fill),
                );
            }
            if result.len() > MAX_TEXT_BYTES {
                return None;
            }
        }
        Some(holes.decode(&(result + &text[done..])))
    }

    pub fn regex_method(&mut self, pattern: &Value, name: &str, subject: &Value) -> Value {
        self.each(subject, |this, subject| {
            let Some((regex, global)) = subject.is_text().then(|| this.regex(pattern)).flatten()
            else {
                return Value::Unknown;
            };
            let mut holes = this.holes();
            let text = holes.encode(subject);

            let is_sure = holes.is_empty()
                || has_plain_holes::<D>(&text)
                || is_decided_by_start(&regex, &text);
            let groups: Vec<Value> = match (name, regex.captures(&text)) {
                ("test", Ok(found)) => return is_sure.then_some(found.is_some()).into(),
                ("exec", Ok(None)) if is_sure => return Value::Null,
                ("exec", Ok(Some(_))) if global => regex
                    .find_iter(&text)
                    .map_while(Result::ok)
                    .map(|it| holes.decode(it.as_str()))
                    .collect(),
                ("exec", Ok(Some(groups))) => groups
                    .iter()
                    .map(|it| it.map_or(Value::Undefined, |it| holes.decode(it.as_str())))
                    .collect(),
                _ => return Value::Unknown,
            };
            this.array(groups)
        })
    }

    /// The compiled pattern, and whether it is global.
    fn regex(&mut self, value: &Value) -> Option<(Rc<Regex>, bool)> {
        let [Value::String(pattern), Value::Bool(global)] = value.as_object()?.native(REGEX)?
        else {
            return None;
        };
        // These classes are ASCII in JS, and much quicker to compile so.
        let compile = || {
            Regex::new(&pattern.replace("\\w", "[0-9A-Za-z_]").replace("\\d", "[0-9]"))
                .ok()
                .map(Rc::new)
        };
        Some((
            self.dialect.regexes.entry(pattern.clone()).or_insert_with(compile).clone()?,
            *global,
        ))
    }
}
