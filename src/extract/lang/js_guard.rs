//! Tells, without parsing, which texts must not reach the JS parser.

use memchr::memmem;

/// The most tokens that may be open at once: those of an unfinished expression or statement, and
/// of all that enclose it. The depth of a syntax tree, and so of the stack, is below this.
pub(super) const MAX_OPEN_TOKENS: usize = 20_000;
/// What a bracket counts for, since each takes the parser through many frames.
const BRACKET_TOKENS: usize = 10;
/// What a `(` counts for when the parser may read all that follows twice, in case it opens the
/// parameters of an arrow function. Time grows with the square of the number that are open.
const GUESS_TOKENS: usize = 100;
/// The same in what may be type arguments, where each one that is open may double the time.
const TYPE_GUESS_TOKENS: usize = 1_500;
const MINIFIED_LINE_BYTES: usize = 500;

/// Whether a file is the output of a minifier or bundler.
pub(super) fn is_bundle(path: &str, text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(1000)];
    [".min.js", ".min.mjs", "-min.js"].iter().any(|suffix| path.ends_with(suffix))
        || (path.contains("public/") && path.contains("/build/assets/"))
        || ["/******/", "[\"webpackChunk", ".webpackChunk", "webpackJsonp"]
            .iter()
            .any(|mark| head.contains(mark))
        || is_minified(text)
}

/// Most of the text is in long lines of dense code. Long strings, such as images, are not code.
fn is_minified(text: &str) -> bool {
    let long_lines = || text.lines().filter(|line| line.len() >= MINIFIED_LINE_BYTES);
    let bytes: usize = long_lines().map(str::len).sum();
    let count = |mark: &str| -> usize {
        long_lines().map(|line| memmem::find_iter(line.as_bytes(), mark).count()).sum()
    };
    bytes * 2 > text.len()
        && count("function") + count("=>") + count("return") >= 5 + bytes / 5000
        && count(" ") * 12 < bytes
}

/// The offset at which more than [`MAX_OPEN_TOKENS`] are open.
pub(crate) fn too_deep(text: &str) -> Option<u32> {
    if text.len() < MAX_OPEN_TOKENS && most_tokens(text.as_bytes()) < MAX_OPEN_TOKENS {
        return None;
    }
    let mut scanner =
        Scanner { text: text.as_bytes(), at: 0, open: 0, floors: Vec::new(), last_opener: 0 };
    scanner.floors.push(Floor { closer: 0, statement: 0, item: 0, outside: 0, opener: 0 });
    while scanner.at < text.len() {
        scanner.token();
        if scanner.open > MAX_OPEN_TOKENS {
            return Some(scanner.at.min(text.len()) as u32);
        }
    }
    None
}

/// What a text would count for if nothing in it were ever closed.
fn most_tokens(text: &[u8]) -> usize {
    let brackets = text.iter().filter(|byte| matches!(byte, b'(' | b'[' | b'{' | b'<')).count();
    let guesses: usize =
        memchr::memchr2_iter(b'(', b'[', text).map(|at| guess_tokens(text, at)).sum();
    text.len() + brackets * BRACKET_TOKENS + guesses
}

/// What the `(` or `[` at an offset counts for beyond a bracket: in `<(`, `<{[`, `? (`, `(name =`.
fn guess_tokens(text: &[u8], at: usize) -> usize {
    let before = text[..at].trim_ascii_end();
    let outside = before.strip_suffix(b"{").unwrap_or(before).trim_ascii_end();
    if outside.ends_with(b"<") {
        return TYPE_GUESS_TOKENS;
    }
    if text[at] == b'[' {
        return 0;
    }
    let inside = text[at + 1..].trim_ascii_start();
    let name_length = inside.iter().take_while(|&&byte| is_word(byte)).count();
    match (before.last(), inside[name_length..].trim_ascii_start()) {
        (Some(b'?'), _) => GUESS_TOKENS,
        (_, [b'=', next, ..]) if !matches!(next, b'=' | b'>') => GUESS_TOKENS,
        _ => 0,
    }
}

/// A rough lexer. Regular expressions and JSX text can mislead it, but only for a line or so.
struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    open: usize,
    floors: Vec<Floor>,
    /// Where the last pair of brackets to be closed was opened.
    last_opener: usize,
}

/// The counts that `open` falls back to inside one pair of brackets.
struct Floor {
    closer: u8,
    /// After a statement.
    statement: usize,
    /// After a comma, which does not end the type arguments or JSX elements opened by `<`.
    item: usize,
    /// After the closing bracket.
    outside: usize,
    opener: usize,
}

impl Scanner<'_> {
    fn token(&mut self) {
        let byte = self.text[self.at];
        self.at += 1;
        let next = self.text.get(self.at).copied();
        match byte {
            b' ' | b'\t' | b'\r' => {}
            b'\n' => {
                self.skip_while(|byte| byte.is_ascii_whitespace());
                if self.starts_statement() && self.follows_value() {
                    self.end_statement();
                }
            }
            b';' if !self.rest().trim_ascii_start().starts_with(b"else") => self.end_statement(),
            b',' => self.open = self.floor().item,
            b'(' => self.parenthesis(),
            b'[' => self.enter(b']', guess_tokens(self.text, self.at - 1)),
            b'{' => self.enter(b'}', 0),
            b')' | b']' | b'}' => self.leave(byte),
            b'/' if next == Some(b'/') => {
                self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
            }
            b'/' if next == Some(b'*') => {
                self.at += memmem::find(self.rest(), b"*/").map_or(self.rest().len(), |at| at + 2);
            }
            b'\\' => self.at += 1,
            b'"' | b'\'' | b'`' => self.string(byte),
            b'<' => {
                // The parser reads on from each `name<` in the hope of type arguments.
                let follows_name = !last_word(&self.text[..self.at - 1]).is_empty();
                self.open += if follows_name && next != Some(b'/') { BRACKET_TOKENS } else { 1 };
                self.floor().item += 1;
            }
            _ => {
                self.open += 1;
                if is_word(byte) {
                    self.skip_while(is_word);
                }
            }
        }
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn floor(&mut self) -> &mut Floor {
        self.floors.last_mut().expect("the file's own floor is never left")
    }

    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| skips(byte)).count();
    }

    /// Whether the line just ended could be the end of a statement.
    fn follows_value(&self) -> bool {
        let line = self.text[..self.at].trim_ascii_end();
        match line.last() {
            Some(b')') => {
                !matches!(last_word(&self.text[..self.last_opener]), b"if" | b"for" | b"while")
            }
            Some(b']' | b'}' | b'"' | b'\'' | b'`') => true,
            Some(b'>') => !line.ends_with(b"=>"),
            #[rustfmt::skip]
            _ => !matches!(last_word(line),
                b"" | b"as" | b"await" | b"delete" | b"do" | b"else" | b"in" | b"instanceof"
                | b"keyof" | b"new" | b"typeof" | b"yield"),
        }
    }

    fn starts_statement(&self) -> bool {
        let line = self.rest();
        line.first().is_some_and(|&byte| is_word(byte)) && !line.starts_with(b"else")
    }

    fn end_statement(&mut self) {
        let floor = self.floor();
        floor.item = floor.statement;
        self.open = floor.statement;
    }

    fn parenthesis(&mut self) {
        let guess = guess_tokens(self.text, self.at - 1);
        // In `a ? (b) : c => …` the guess is about what follows the closing bracket.
        if self.text[..self.at - 1].trim_ascii_end().ends_with(b"?") {
            self.open += guess;
            self.enter(b')', 0);
        } else {
            self.enter(b')', guess);
        }
    }

    fn enter(&mut self, closer: u8, extra_tokens: usize) {
        let outside = self.open + 1;
        self.open += BRACKET_TOKENS + extra_tokens;
        self.floors.push(Floor {
            closer,
            statement: self.open,
            item: self.open,
            outside,
            opener: self.at - 1,
        });
    }

    fn leave(&mut self, closer: u8) {
        let in_template = closer == b'}' && self.floor().closer == b'`';
        if in_template || self.floor().closer == closer {
            self.open = self.floor().outside;
            self.last_opener = self.floors.pop().map_or(0, |floor| floor.opener);
        }
        if in_template {
            self.open -= 1;
            self.string(b'`');
        }
    }

    fn string(&mut self, quote: u8) {
        while let Some(&byte) = self.text.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at += 1,
                b'\n' if quote != b'`' => break,
                b'$' if quote == b'`' && self.rest().starts_with(b"{") => {
                    self.at += 1;
                    return self.enter(b'`', 0);
                }
                _ if byte == quote => break,
                _ => {}
            }
        }
        self.open += 1;
    }
}

fn last_word(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii_end();
    &text[text.len() - text.iter().rev().take_while(|&&byte| is_word(byte)).count()..]
}

fn is_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut index) = ([false; 256], 0);
        while index < table.len() {
            let byte = index as u8;
            table[index] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
            index += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[cfg(test)]
mod tests {
    use super::too_deep;

    #[test]
    fn code_that_makes_the_parser_guess_has_a_lower_limit() {
        let is_refused = |piece: &str, count| too_deep(&piece.repeat(count)).is_some();
        for (piece, allowed, refused) in [
            ("a?(b):c=>", 150, 250),
            ("(b=", 150, 250),
            ("a<(b=", 10, 15),
            ("a<[(b=", 10, 15),
            ("a<{[", 10, 15),
        ] {
            assert!(!is_refused(piece, allowed) && is_refused(piece, refused), "{piece}");
        }
        assert!(!is_refused("Mock<() => void> | ", 500));
        assert!(!is_refused("{a ? (<b />) : null}\n", 500));
    }
}
