//! Splits Go into tokens, with the semicolons that line ends imply.

use memchr::{memchr, memchr3, memmem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Literal,
    /// One of `( ) [ ] { } , ; : . *`.
    Mark(u8),
    /// `&`, `==` and the like, unary or binary.
    Operator,
    /// `=`, `+=` and the like.
    Assign,
    Define,
    /// `++` or `--`.
    Step,
    Arrow,
    Tilde,
    Dots,
    /// `break`, `continue`, `fallthrough`, `goto` or `return`.
    Jump,
    /// `go` or `defer`.
    Later,
    /// `case` or `default`.
    Case,
    /// `switch` or `select`.
    Switch,
    Chan,
    Const,
    Else,
    For,
    Func,
    If,
    Import,
    Interface,
    Map,
    Package,
    Range,
    Struct,
    Type,
    Var,
    Invalid,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

/// The last is [`Kind::End`].
pub(super) fn tokens(text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let (mut start, mut can_end) = (0, false);
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = match rest {
            [b' ' | b'\t' | b'\r', ..] => (None, 1),
            [b'\n', ..] => (can_end.then_some(Kind::Mark(b';')), 1),
            [b'/', b'/', ..] => (None, memchr(b'\n', rest).unwrap_or(rest.len())),
            [b'/', b'*', comment @ ..] => match memmem::find(comment, b"*/") {
                Some(end) if can_end && comment[..end].contains(&b'\n') => {
                    (Some(Kind::Mark(b';')), end + 4)
                }
                Some(end) => (None, end + 4),
                None => (Some(Kind::Invalid), rest.len()),
            },
            _ => {
                let (kind, length) = token(rest);
                (Some(kind), length)
            }
        };
        if let Some(kind) = kind {
            tokens.push(Token { kind, start: start as u32, end: (start + length) as u32 });
            can_end = matches!(
                kind,
                Kind::Name
                    | Kind::Literal
                    | Kind::Jump
                    | Kind::Step
                    | Kind::Mark(b')' | b']' | b'}')
            );
        }
        start += length;
    }
    let end = text.len() as u32;
    tokens.push(Token { kind: Kind::End, start: end.saturating_sub(1), end });
    tokens
}

fn token(text: &[u8]) -> (Kind, usize) {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            // The sign of an exponent is left to be an operator.
            (Kind::Literal, text.iter().take_while(|&&it| is_word(it) || it == b'.').count())
        }
        [first, ..] if is_word(*first) => {
            let length = text.iter().take_while(|&&it| is_word(it)).count();
            (word(&text[..length]), length)
        }
        [b'`', raw @ ..] => {
            memchr(b'`', raw).map_or((Kind::Invalid, 1), |end| (Kind::Literal, end + 2))
        }
        [quote @ (b'"' | b'\''), ..] => {
            quoted(text, *quote).map_or((Kind::Invalid, 1), |it| (Kind::Literal, it))
        }
        [b'.', b'.', b'.', ..] => (Kind::Dots, 3),
        [b':', b'=', ..] => (Kind::Define, 2),
        [b'<', b'-', ..] => (Kind::Arrow, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Kind::Step, 2),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'&', b'^', b'=', ..] => {
            (Kind::Assign, 3)
        }
        [b'=' | b'!' | b'<' | b'>', b'=', ..]
        | [b'<', b'<', ..]
        | [b'>', b'>', ..]
        | [b'&', b'&' | b'^', ..]
        | [b'|', b'|', ..] => (Kind::Operator, 2),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Kind::Assign, 2),
        [b'=', ..] => (Kind::Assign, 1),
        [b'+' | b'-' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'!', ..] => {
            (Kind::Operator, 1)
        }
        [b'~', ..] => (Kind::Tilde, 1),
        [
            mark @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b':' | b'.' | b'*'),
            ..,
        ] => (Kind::Mark(*mark), 1),
        _ => (Kind::Invalid, 1),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word(word: &[u8]) -> Kind {
    match word {
        b"break" | b"continue" | b"fallthrough" | b"goto" | b"return" => Kind::Jump,
        b"go" | b"defer" => Kind::Later,
        b"case" | b"default" => Kind::Case,
        b"switch" | b"select" => Kind::Switch,
        b"chan" => Kind::Chan,
        b"const" => Kind::Const,
        b"else" => Kind::Else,
        b"for" => Kind::For,
        b"func" => Kind::Func,
        b"if" => Kind::If,
        b"import" => Kind::Import,
        b"interface" => Kind::Interface,
        b"map" => Kind::Map,
        b"package" => Kind::Package,
        b"range" => Kind::Range,
        b"struct" => Kind::Struct,
        b"type" => Kind::Type,
        b"var" => Kind::Var,
        _ => Kind::Name,
    }
}

/// The length of a string or rune, if it ends on its line.
fn quoted(text: &[u8], quote: u8) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr3(quote, b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return None,
            _ => return Some(at + 1),
        }
    }
}
