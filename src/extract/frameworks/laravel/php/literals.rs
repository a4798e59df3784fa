//! Literals, and strings with variables in them.

use mago_syntax::ast::{CompositeString, DocumentIndentation, DocumentKind, Literal, StringPart};

use super::{Interpreter, Value};
use crate::extract::lang::php::syntax::text;

impl<'a> Interpreter<'a> {
    pub(super) fn interpolate(&mut self, string: &'a CompositeString<'a>) -> Value<'a> {
        let document = match string {
            CompositeString::ShellExecute(_) => return Value::UNKNOWN,
            CompositeString::Interpolated(_) => None,
            CompositeString::Document(document) => Some(document),
        };
        let (mut joined, parts) = (Value::from(""), string.parts());
        for (index, part) in parts.iter().enumerate() {
            let part = match (part, document) {
                (StringPart::Expression(expression), _) => self.eval(expression),
                (StringPart::BracedExpression(braced), _) => self.eval(braced.expression),
                (StringPart::Literal(part), None) => unescape(text(part.value), true),
                (StringPart::Literal(part), Some(document)) => {
                    let starts_line = index == 0
                        || matches!(parts.get(index - 1), Some(StringPart::Literal(before)) if before.value.ends_with(b"\n"));
                    let mut lines = unindent(text(part.value), &document.indentation, starts_line);
                    if index + 1 == parts.len() && lines.ends_with('\n') {
                        lines.truncate(lines.len() - if lines.ends_with("\r\n") { 2 } else { 1 });
                    }
                    match document.kind {
                        DocumentKind::Nowdoc => lines.into(),
                        DocumentKind::Heredoc => unescape(&lines, false),
                    }
                }
            };
            joined = self.concat(&joined, &part);
        }
        joined
    }
}

/// The parser's own reading of escapes lacks `\u{...}`. In a heredoc, a quote has no escape.
fn unescape<'a>(raw: &str, is_quoted: bool) -> Value<'a> {
    let (mut bytes, mut rest) = (Vec::new(), raw);
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        // The number that the next digits make, and where they end.
        let number = |start: usize, most: usize, radix: u32| {
            let digits = after.get(start..)?.chars().take(most).take_while(|it| it.is_digit(radix));
            let end = start + digits.count();
            Some((u32::from_str_radix(&after[start..end], radix).ok()?, end))
        };
        let (code, length) = match after.bytes().next() {
            Some(b'x') => number(1, 2, 16),
            Some(b'u') if after.starts_with("u{") => {
                number(2, 8, 16).map(|(code, end)| (code, end + 1))
            }
            Some(b'"') if is_quoted => Some((0x22, 1)),
            Some(letter) => (b"nrtvef\\$".iter().zip(b"\n\r\t\x0b\x1b\x0c\\$"))
                .find_map(|(&name, &code)| (name == letter).then_some((code.into(), 1)))
                .or_else(|| number(0, 3, 8)),
            None => None,
        }
        .unwrap_or((0x5c, 0));
        match char::from_u32(code).filter(|_| after.starts_with("u{")) {
            Some(character) => bytes.extend(character.to_string().bytes()),
            None => bytes.push(code as u8),
        }
        rest = after.get(length..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    from_bytes(Some(&bytes))
}

pub fn literal_value<'a>(literal: &Literal) -> Value<'a> {
    match literal {
        Literal::String(string) if string.raw.starts_with(b"\"") && string.raw.contains(&b'\\') => {
            unescape(text(string.raw.get(1..string.raw.len() - 1).unwrap_or_default()), true)
        }
        Literal::String(string) => from_bytes(string.value),
        Literal::Integer(number) => match number.value.map(|whole| (i64::try_from(whole), whole)) {
            Some((Ok(whole), _)) => Value::Int(whole),
            Some((_, large)) if large < u64::MAX => Value::Float(large as f64),
            _ => Value::UNKNOWN,
        },
        Literal::Float(number) => Value::Float(number.value.0),
        Literal::True(_) => Value::Bool(true),
        Literal::False(_) => Value::Bool(false),
        Literal::Null(_) => Value::Null,
    }
}

/// A string that is not UTF-8 is unknown.
fn from_bytes<'a>(bytes: Option<&[u8]>) -> Value<'a> {
    bytes.and_then(|bytes| str::from_utf8(bytes).ok()).map_or(Value::UNKNOWN, Value::from)
}

/// Takes the indentation of a heredoc's last line from the others.
fn unindent(lines: &str, indentation: &DocumentIndentation, starts_line: bool) -> String {
    let width = match *indentation {
        DocumentIndentation::None => 0,
        DocumentIndentation::Whitespace(width) | DocumentIndentation::Tab(width) => width,
        DocumentIndentation::Mixed(spaces, tabs) => spaces + tabs,
    };
    let lines = lines.split_inclusive('\n').enumerate().map(|(index, line)| {
        let blank = line.len() - line.trim_start_matches([' ', '\t']).len();
        if index > 0 || starts_line { &line[blank.min(width)..] } else { line }
    });
    lines.collect()
}
