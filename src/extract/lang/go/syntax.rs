//! Parses Go, keeping from the parser what would crash it.

use std::{borrow::Cow, panic};

use gosyn::{Error, ast::File};

use crate::{extract::lang::Source, facts::Diagnostic};

/// The most tokens that unfinished expressions and statements may hold, which bounds the depth of
/// the tree. Generated code joins thousands of strings with `+`.
const MAX_OPEN_TOKENS: usize = 20_000;

/// The parser does not recover, so after an error the tree holds the imports alone.
pub(super) fn parse(source: &Source) -> (File, Option<Diagnostic>) {
    let error = match too_deep_at(source.text.as_bytes()) {
        Some(offset) => {
            source.syntax_error(offset as u32, "the code is nested too deeply; split it up")
        }
        None => match parse_text(source.text) {
            Ok(file) => return (file, None),
            Err((line, reason)) => {
                Diagnostic::unparsed(source.path, line, format!("syntax error: {reason}"))
            }
        },
    };
    let declarations = ["\nfunc", "\ntype", "\nvar", "\nconst"];
    let header_end = declarations.iter().filter_map(|keyword| source.text.find(keyword)).min();
    let header = header_end.map(|end| &source.text[..end]);
    let header = header.filter(|header| too_deep_at(header.as_bytes()).is_none());
    (header.and_then(|header| parse_text(header).ok()).unwrap_or_default(), Some(error))
}

fn parse_text(text: &str) -> Result<File, (Option<u32>, String)> {
    let text = if text.ends_with('\n') { Cow::from(text) } else { format!("{text}\n").into() };
    let parsed = panic::catch_unwind(|| gosyn::parse_source(&text));
    let error = match parsed {
        Ok(Ok(file)) => return Ok(file),
        Ok(Err(error)) => error.downcast::<Error>().ok(),
        Err(_) => None,
    };
    // The parser counts the lines after the first from 1 again.
    let line = |(line, _): (usize, usize)| Some(line as u32 + u32::from(line > 1));
    Err(match error {
        Some(Error::UnexpectedToken { location, actual: None, .. }) => {
            (line(location), "unexpected end of file".to_owned())
        }
        Some(Error::UnexpectedToken { location, .. }) => {
            (line(location), "unexpected token".to_owned())
        }
        Some(Error::Else { location, reason, .. }) => (line(location), reason),
        _ => (None, "this is not Go".to_owned()),
    })
}

fn too_deep_at(text: &[u8]) -> Option<usize> {
    if text.len() <= MAX_OPEN_TOKENS {
        return None;
    }
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    // The count outside each open bracket.
    let mut outer = Vec::new();
    let (mut open_tokens, mut at, mut can_end) = (0, 0, false);
    while let Some(&byte) = text.get(at) {
        let rest = &text[at + 1..];
        let until = |end: &[u8]| memchr::memmem::find(rest, end).unwrap_or(rest.len());
        at += 1;
        match (byte, rest.first()) {
            (b',' | b';', _) => open_tokens = outer.last().copied().unwrap_or(0),
            (b'\n', _) if can_end => open_tokens = outer.last().copied().unwrap_or(0),
            (b' ' | b'\t' | b'\r' | b'\n', _) => {}
            (b'/', Some(b'/')) => at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            (b'/', Some(b'*')) => at += until(b"*/") + 2,
            (b')' | b']' | b'}', _) => (open_tokens, can_end) = (outer.pop().unwrap_or(0), true),
            _ => {
                let length = match byte {
                    b'`' => until(b"`") + 1,
                    b'"' | b'\'' => quoted_length(rest, byte),
                    _ if is_word(byte) => rest.iter().take_while(|&&it| is_word(it)).count(),
                    _ => 0,
                };
                let is_step = matches!(&text[at.saturating_sub(2)..at], b"++" | b"--");
                can_end = (length > 0 || is_word(byte) || is_step)
                    && !text[at - 1..].starts_with(b"chan\n");
                at += length;
                open_tokens += 1;
                if matches!(byte, b'(' | b'[' | b'{') {
                    outer.push(open_tokens);
                }
            }
        }
        if open_tokens > MAX_OPEN_TOKENS {
            return Some(at.min(text.len()) - 1);
        }
    }
    None
}

/// The length of a string or rune after its opening quote.
fn quoted_length(rest: &[u8], quote: u8) -> usize {
    let mut is_escaped = false;
    let end = rest.iter().position(|&byte| {
        let is_end = byte == b'\n' || (byte == quote && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(rest.len(), |end| end + 1)
}
