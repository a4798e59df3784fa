//! A Blade view as the markup that it renders, line for line, with a name in place of each echo.
//!
//! Such a name is sound both in code and inside a string, so no JS has to be understood here. The
//! branches of all directives are kept.

use std::fmt::Write;

use indexmap::IndexSet;
use itertools::Itertools;
use memchr::memchr3;

use super::helpers;
use crate::extract::lang::script::ECHO_MARK;

/// How far back from an echo the code before it is looked for.
const MAX_GAP: usize = 512;

/// The directives that need no arguments, besides each `@end…`. Any other bare word is text.
#[rustfmt::skip]
const BARE: [&str; 12] = [
    "else", "auth", "guest", "production", "empty", "default", "break", "continue", "once",
    "parent", "elseauth", "elseguest",
];

/// The PHP of each distinct echo, by its number.
#[derive(Default)]
pub(super) struct Echoes(IndexSet<String>);

impl Echoes {
    /// Whether a text holds an echo that makes a URL.
    pub fn has_url(&self, text: &str) -> bool {
        self.found_in(text).any(|(_, php)| helpers::may_make_url(php))
    }

    /// One line of JS that gives the echoes in `code` their values.
    pub fn declarations(&self, code: &str) -> String {
        let used = self.found_in(code).unique();
        used.map(|(number, php)| {
            format!("const {ECHO_MARK}{number}{ECHO_MARK}={};", helpers::value_of(php))
        })
        .collect()
    }

    fn found_in(&self, text: &str) -> impl Iterator<Item = (usize, &String)> {
        let numbers = text.split(ECHO_MARK).skip(1).step_by(2).filter_map(|it| it.parse().ok());
        numbers.filter_map(|number| Some((number, self.0.get_index(number)?)))
    }
}

pub(super) fn render(view: &str) -> Rendered {
    let mut output = Rendered { markup: String::with_capacity(view.len()), ..Rendered::default() };
    let (mut rest, mut is_in_code_section) = (view, false);
    while let Some(at) = memchr3(b'{', b'@', b'<', rest.as_bytes()) {
        output.text(&rest[..at]);
        let is_in_word = output.markup.ends_with(char::is_alphanumeric);
        let (piece, after) = piece(&rest[at..], is_in_word);
        let written = &rest[at..rest.len() - after.len()];
        match piece {
            Piece::Text(text) => output.text(text),
            Piece::Echo(php) => output.echo(php, after),
            Piece::Section { is_code } => {
                let was_code = std::mem::replace(&mut is_in_code_section, is_code);
                output.text(if was_code { "</script>" } else { "" });
                output.text(if is_code { "<script>" } else { "" });
            }
            Piece::Nothing => {}
        }
        if !matches!(piece, Piece::Text(_)) {
            output.owed_lines += written.matches('\n').count();
            output.is_cut_short = after.is_empty() && written.contains("</script");
        }
        rest = after;
    }
    output.text(rest);
    output
}

#[derive(Default)]
pub(super) struct Rendered {
    pub markup: String,
    pub echoes: Echoes,
    /// An echo or directive at the end of `markup` is never closed, and hides a script.
    pub is_cut_short: bool,
    /// The line breaks of what was left out. They wait for the next one, as a string may be open.
    owed_lines: usize,
}

impl Rendered {
    pub fn plain(markup: &str) -> Self {
        Self { markup: markup.to_owned(), ..Self::default() }
    }

    fn text(&mut self, mut text: &str) {
        if self.owed_lines > 0
            && let Some(end) = text.find('\n')
        {
            self.markup.push_str(&text[..end]);
            self.markup.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.owed_lines)));
            text = &text[end..];
        }
        self.markup.push_str(text);
    }

    fn echo(&mut self, php: &str, after: &str) {
        // On a line of its own after a whole statement or member, it prints more of those.
        let recent = &self.markup
            [self.markup.floor_char_boundary(self.markup.len().saturating_sub(MAX_GAP))..];
        let before = recent.trim_end();
        let is_code = after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
            && recent[before.len()..].contains('\n')
            && before.ends_with([';', '{', '}', ',', '>']);
        if !is_code || helpers::may_make_url(php) {
            let (number, _) = self.echoes.0.insert_full(php.trim().to_owned());
            _ = write!(self.markup, "{ECHO_MARK}{number}{ECHO_MARK}");
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Piece<'v> {
    Text(&'v str),
    Echo(&'v str),
    /// The start or the end of a section, and whether code follows.
    Section {
        is_code: bool,
    },
    Nothing,
}

/// What a text starts with, and what follows that. What is never closed runs to the end.
pub(super) fn piece(text: &str, is_in_word: bool) -> (Piece<'_>, &str) {
    let enclosed = |open: &str, close: &str| {
        let inside = text.strip_prefix(open)?;
        Some(inside.split_once(close).unwrap_or((inside, "")))
    };
    if let Some((_, after)) = enclosed("{{--", "--}}") {
        return (Piece::Nothing, after);
    }
    if let Some((php, after)) =
        enclosed("{{", "}}").or_else(|| enclosed("{!!", "!!}")).or_else(|| enclosed("<?=", "?>"))
    {
        return (Piece::Echo(php), after);
    }
    if let Some((php, after)) = enclosed("<?php", "?>") {
        return (php.trim().strip_prefix("echo").map_or(Piece::Nothing, Piece::Echo), after);
    }
    if let Some((raw, after)) = enclosed("@verbatim", "@endverbatim") {
        return (Piece::Text(raw), after);
    }
    if let Some(after) = text.strip_prefix("@{{") {
        return (Piece::Text("{{"), after);
    }
    if let Some(after) = text.strip_prefix("@@") {
        return (Piece::Text("@"), after);
    }
    let directive = text.strip_prefix('@').filter(|_| !is_in_word).and_then(directive);
    directive.unwrap_or((Piece::Text(&text[..1]), &text[1..]))
}

/// What follows an `@`, if that is a directive.
fn directive(text: &str) -> Option<(Piece<'_>, &str)> {
    let after = text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    let name = Some(&text[..text.len() - after.len()]).filter(|name| !name.is_empty())?;
    let is_end = name.len() > 3 && name.starts_with("end");
    if let Some(inside) = after
        .trim_start_matches([' ', '\t'])
        .strip_prefix('(')
        .filter(|_| !is_end && name != "else")
    {
        let (arguments, after) = split_arguments(inside);
        return Some(match name {
            "section" | "push" | "prepend" if is_code_section(arguments, after) => {
                (Piece::Section { is_code: true }, after)
            }
            "json" | "js" => (Piece::Echo(arguments), after),
            "lang" | "choice" | "yield" | "include" | "entangle" => (Piece::Echo(name), after),
            _ => (Piece::Nothing, after),
        });
    }
    if matches!(name, "endsection" | "stop" | "append" | "show" | "endpush" | "endprepend") {
        return Some((Piece::Section { is_code: false }, after));
    }
    if name == "php" {
        return Some((Piece::Nothing, after.split_once("@endphp").map_or("", |(_, after)| after)));
    }
    (is_end || BARE.contains(&name)).then_some((Piece::Nothing, after))
}

/// Whether a section holds bare code, which its layout prints inside a `<script>`.
fn is_code_section(arguments: &str, body: &str) -> bool {
    let start = body.trim_start().trim_start_matches("@parent").trim_start();
    (arguments.contains("script") || arguments.contains("js"))
        && !arguments.contains([',', '$'])
        && !arguments.contains("description")
        && start.starts_with(|first: char| first.is_ascii_alphabetic() || "$(/".contains(first))
}

/// What lies before and after the bracket that closes a list of PHP arguments.
pub(super) fn split_arguments(text: &str) -> (&str, &str) {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if byte == open => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b')') if depth == 0 => return (&text[..at], &text[at + 1..]),
            (None, b')') => depth -= 1,
            (None, b'(') => depth += 1,
            _ => {}
        }
    }
    (text, "")
}
