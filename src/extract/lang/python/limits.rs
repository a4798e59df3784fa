//! Parses Python, unless that would take too much stack.

use std::{mem::ManuallyDrop, thread};

use ruff_python_ast::{Expr, ModModule, PySourceType, token::TokenKind};
use ruff_python_parser::{Mode, Parsed, lexer};

use crate::{
    extract::{
        lang::{
            Level, Source,
            summary::{MAX_NESTING, too_deep},
        },
        workers::STACK_BYTES,
    },
    facts::Diagnostic,
};

/// A shorter text does little harm however it is nested, so it is not lexed twice.
const LARGE_FILE_BYTES: usize = 1 << 17;
/// The most tokens in the unfinished expressions around one place.
const MAX_OPEN_TOKENS: usize = LARGE_FILE_BYTES;
/// A tree of more tokens may be too deep to free on a worker's stack.
const MAX_FREED_TOKENS: usize = 500_000;

/// The tree and its first syntax error, or why there is no tree.
pub(super) fn parse(
    source: &Source,
) -> Result<(Parsed<ModModule>, Option<Diagnostic>), Diagnostic> {
    let text = source.text;
    if text.len() >= LARGE_FILE_BYTES && is_too_deep(text) {
        // The lexer keeps its place to itself, so this seeks the first line that is one too many.
        let ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let sound = ends.partition_point(|&end| !is_too_deep(&text[..end]));
        return Err(too_deep(source, ends.get(sound).copied().unwrap_or(text.len()) as u32));
    }
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    let error = parsed.errors().first();
    let error = error.map(|it| source.syntax_error(it.location.start().into(), &it.error));
    Ok((parsed, error))
}

fn is_too_deep(text: &str) -> bool {
    let mut lexer = lexer::lex(text, Mode::Module);
    let mut open = 0;
    // The count at each bracket that is open.
    let mut brackets = Vec::new();
    while open <= MAX_OPEN_TOKENS && brackets.len() <= MAX_NESTING as usize {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => brackets.push(open),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                open = brackets.pop().unwrap_or(0) + 1
            }
            TokenKind::Comma | TokenKind::Semi | TokenKind::Newline => {
                open = brackets.last().copied().unwrap_or(0)
            }
            // Strings that stand side by side are one node.
            TokenKind::String | TokenKind::Comment | TokenKind::NonLogicalNewline => {}
            _ => open += 1,
        }
    }
    true
}

pub(super) fn level(expression: &Expr) -> Level {
    match expression {
        Expr::Attribute(_) | Expr::Call(_) | Expr::BinOp(_) => Level::Link,
        Expr::If(_) => Level::Branch,
        _ => Level::Nested,
    }
}

/// Freeing a tree recurses, so a large one is freed on a stack that grows with it.
pub(super) fn free(parsed: Parsed<ModModule>) {
    let stacks = parsed.tokens().len().div_ceil(MAX_FREED_TOKENS);
    if stacks > 1 {
        // Where the system grants no such stack, the tree stays in memory.
        let parsed = ManuallyDrop::new(parsed);
        let thread = thread::Builder::new().stack_size(stacks.saturating_mul(STACK_BYTES));
        let _ = thread.spawn(move || drop(ManuallyDrop::into_inner(parsed))).map(|it| it.join());
    }
}
