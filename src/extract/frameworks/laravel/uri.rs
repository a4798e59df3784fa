//! The syntax of a route's URI.

use super::UNKNOWN_PART;

/// The characters that end a parameter, in Symfony's route compiler.
pub(super) const SEPARATORS: [char; 13] =
    ['/', ',', ';', '.', ':', '-', '_', '~', '+', '*', '=', '@', '|'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'u> {
    Text(&'u str),
    /// `{name}`, `{name?}` or `{name:field}`.
    Parameter {
        name: &'u str,
        optional: bool,
    },
    Unknown,
}

pub(super) fn tokens(uri: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut text_start = 0;
    for (open, _) in uri.match_indices('{') {
        let Some((token, length)) = placeholder(&uri[open..]) else { continue };
        if text_start < open {
            tokens.push(Token::Text(&uri[text_start..open]));
        }
        tokens.push(token);
        text_start = open + length;
    }
    if text_start < uri.len() {
        tokens.push(Token::Text(&uri[text_start..]));
    }
    tokens
}

/// The placeholder that `text` starts with, and its length.
fn placeholder(text: &str) -> Option<(Token<'_>, usize)> {
    if text.starts_with(UNKNOWN_PART) {
        return Some((Token::Unknown, UNKNOWN_PART.len()));
    }
    let end = 1 + text[1..].find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')?;
    let name = text[1..end].split(':').next().filter(|name| !name.is_empty())?;
    let optional = text[end..].starts_with("?}");
    (optional || text[end..].starts_with('}'))
        .then_some((Token::Parameter { name, optional }, end + 1 + usize::from(optional)))
}

/// `{post:slug}` becomes `{post}`.
pub(super) fn without_binding_fields(uri: &str) -> String {
    let written = tokens(uri).into_iter().map(|token| match token {
        Token::Text(text) => text.to_owned(),
        Token::Parameter { name, optional } => {
            format!("{{{name}{}}}", if optional { "?" } else { "" })
        }
        Token::Unknown => UNKNOWN_PART.to_owned(),
    });
    written.collect()
}
