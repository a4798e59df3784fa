//! Refuses the PHP that would take the parser or a walker too much stack or memory.

use itertools::Itertools;
use mago_database::file::FileId;
use mago_span::HasSpan;
use mago_syntax::{
    ast::{Node, Program},
    error::ParseError,
    lexer::Lexer,
    settings::LexerSettings,
    token::{Token, TokenKind},
};
use mago_syntax_core::input::Input;

use crate::{
    extract::lang::{MAX_LINKS, Source},
    facts::Diagnostic,
};

/// The deepest tree that is kept, so that walkers may recurse on a worker's stack. An operator
/// makes two levels.
const MAX_TREE_DEPTH: usize = 2 * MAX_LINKS as usize;
/// A level takes about a byte of text, so a shorter file needs no check.
const SMALL_FILE_BYTES: usize = 40_000;
/// How many brackets may be open, or closed without being open. The parser gives up far earlier,
/// but then makes an error of each one.
const MAX_UNPAIRED_BRACKETS: usize = 4_000;
/// Each takes about 300 bytes in the tree.
const MAX_TOKENS: usize = 2_000_000;
/// The lexer reads to the end of each `{$…}` in a string before it reads what is nested inside.
const MAX_INTERPOLATED_BYTES: usize = 200_000_000;

pub(super) fn check_text(source: &Source) -> Result<(), Diagnostic> {
    let bytes = source.text.as_bytes();
    if bytes.len() <= SMALL_FILE_BYTES {
        return Ok(());
    }
    check_interpolations(source)?;
    // Taking each byte for a token clears most files at less cost than the lexer.
    if check_tokens(source, (0..).zip(bytes.iter().copied())).is_ok() {
        return Ok(());
    }
    check_tokens(source, tokens(bytes).map(|token| (token.start.offset, punctuation(&token))))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut lexer = Lexer::new(Input::new(FileId::zero(), text), LexerSettings::default());
    std::iter::from_fn(move || lexer.advance()?.ok()).filter(|it| !it.kind.is_trivia())
}

/// The parser takes each `else if` for one more level. If it gave up, this is the text with
/// `elseif` for each, and the rest of the code at its old offsets.
pub(super) fn with_flat_branches(source: &Source, program: &Program) -> Option<Vec<u8>> {
    recursion_error(program)?;
    let mut text = source.text.as_bytes().to_vec();
    for (first, second) in tokens(source.text.as_bytes()).tuple_windows() {
        if (first.kind, second.kind) == (TokenKind::Else, TokenKind::If) {
            let (start, end) = (first.start.offset as usize, second.start.offset as usize);
            text[start + "else".len()..end + "if".len()].rotate_right("if".len());
        }
    }
    (text != source.text.as_bytes()).then_some(text)
}

fn recursion_error(program: &Program) -> Option<u32> {
    let mut errors = program.errors.iter();
    Some(errors.find(|it| matches!(it, ParseError::RecursionLimitExceeded(_)))?.span().start.offset)
}

/// Goes by bytes, since the lexer reads all of an interpolation before it gives a token of it.
fn check_interpolations(source: &Source) -> Result<(), Diagnostic> {
    let bytes = source.text.as_bytes();
    // For each open brace, how many interpolations are open inside it.
    let mut depths: Vec<usize> = Vec::new();
    let (mut read, mut previous) = (0, 0);
    for offset in memchr::memchr2_iter(b'{', b'}', bytes).chain([bytes.len()]) {
        let depth = depths.last().copied().unwrap_or(0);
        read += depth * (offset - previous);
        if read > MAX_INTERPOLATED_BYTES {
            return Err(too_deep(source, previous as u32));
        }
        previous = offset;
        let (before, rest) = bytes.split_at(offset);
        if rest.starts_with(b"{") {
            depths.push(depth + usize::from(rest.starts_with(b"{$") || before.ends_with(b"$")));
        } else {
            depths.pop();
        }
    }
    Ok(())
}

/// The byte that a token stands for in [`check_tokens`].
fn punctuation(token: &Token) -> u8 {
    match (token.kind, token.value) {
        (TokenKind::StringPart | TokenKind::InlineText, _) => b' ',
        (TokenKind::HashLeftBracket | TokenKind::DollarLeftBrace, &[_, bracket]) => bracket,
        (_, &[byte]) => byte,
        _ => b' ',
    }
}

/// Each token is given by its offset and one byte.
fn check_tokens(
    source: &Source,
    tokens: impl Iterator<Item = (u32, u8)>,
) -> Result<(), Diagnostic> {
    let (mut open, mut chained) = (0_isize, 0);
    for (count, (offset, byte)) in tokens.enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open -= 1,
            _ => {}
        }
        // The parser limits its own recursion, except in types (`?(A|B&C)`) and `$$name`.
        match byte {
            b'?' | b'(' | b'|' | b'&' | b'$' => chained += 1,
            b';' | b',' | b'{' => chained = 0,
            _ => {}
        }
        if chained > MAX_LINKS || open.unsigned_abs() > MAX_UNPAIRED_BRACKETS {
            return Err(too_deep(source, offset));
        }
        if count >= MAX_TOKENS {
            let message = format!("not read: it has over {MAX_TOKENS} tokens; split it up");
            return Err(Diagnostic::unparsed(source.path, None, message));
        }
    }
    Ok(())
}

pub(super) fn check_tree(source: &Source, program: &Program) -> Result<(), Diagnostic> {
    if let Some(offset) = recursion_error(program) {
        return Err(too_deep(source, offset));
    }
    if source.text.len() <= SMALL_FILE_BYTES {
        return Ok(());
    }
    // Chains such as `a . b . c` are parsed in a loop, but make a tree as deep as they are long.
    let mut pending = vec![(Node::Program(program), 0)];
    let mut offset = 0;
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_TREE_DEPTH {
            return Err(too_deep(source, offset));
        }
        // The span of an inner node is itself found by recursion.
        if let Node::Terminator(terminator) = node {
            offset = terminator.span().start.offset;
        }
        node.visit_children(|child| pending.push((child, depth + 1)));
    }
    Ok(())
}

fn too_deep(source: &Source, offset: u32) -> Diagnostic {
    source.syntax_error(offset, "the code is nested too deeply; split it up")
}
