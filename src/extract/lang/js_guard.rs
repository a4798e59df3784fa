//! Tells, without parsing, which texts would take the JS parser too much stack or time.

use memchr::memmem;

/// The most that the open tokens may weigh: those of an unfinished expression or statement, and of
/// all that enclose it. The depth of a syntax tree, and so of the stack, is below this.
const MAX_WEIGHT: usize = 20_000 * NESTING;
/// A token that may nest what follows it, as `!`, `=>` and `new` do. An operand weighs nothing.
const NESTING: usize = 12;
/// An operator between two operands. The parser reads a chain of them in a loop.
const OPERATOR: usize = 1;
/// A member, a call, an index, half a `?:` or an `else if`.
const LINK: usize = 3;
/// An open bracket takes the parser through many frames.
const BRACKET: usize = 10 * NESTING;
/// Added for a `(` when the parser may read all that follows twice, in case it opens the
/// parameters of an arrow function. Time grows with the square of the number that are open.
const GUESS: usize = 100 * NESTING;
/// The same in what may be type arguments, where each one that is open may double the time.
const TYPE_GUESS: usize = 1_500 * NESTING;
/// A shorter text cannot fill the stack with anything but brackets.
const SMALL_FILE_BYTES: usize = 64 << 10;

/// The offset at which the open tokens weigh more than [`MAX_WEIGHT`].
pub(crate) fn too_deep(text: &str) -> Option<u32> {
    if text.len() < SMALL_FILE_BYTES && weight_of_brackets(text.as_bytes()) < MAX_WEIGHT {
        return None;
    }
    let floors = vec![Floor::default()];
    let mut scanner = Scanner { text: text.as_bytes(), floors, ..Scanner::default() };
    while scanner.at < text.len() {
        scanner.token();
        if scanner.open > MAX_WEIGHT {
            return Some(scanner.at.min(text.len()) as u32);
        }
    }
    None
}

/// What the brackets of a text would weigh if none were ever closed.
fn weight_of_brackets(text: &[u8]) -> usize {
    let count = |bracket| memchr::memchr_iter(bracket, text).count();
    let weights = memchr::memchr2_iter(b'(', b'[', text).map(|at| BRACKET + guess_weight(text, at));
    weights.sum::<usize>() + (count(b'{') + count(b'<')) * BRACKET
}

/// What the `(` or `[` at an offset weighs beyond a bracket: in `<(`, `<{[`, `? (`, `(name =`.
fn guess_weight(text: &[u8], at: usize) -> usize {
    let before = text[..at].trim_ascii_end();
    let outside = before.strip_suffix(b"{").unwrap_or(before).trim_ascii_end();
    if outside.ends_with(b"<") {
        return TYPE_GUESS;
    }
    if text[at] == b'[' {
        return 0;
    }
    let inside = text[at + 1..].trim_ascii_start();
    let name_length = inside.iter().take_while(|&&byte| is_word(byte)).count();
    match (before.last(), inside[name_length..].trim_ascii_start()) {
        (Some(b'?'), _) => GUESS,
        (_, [b'=', next, ..]) if !matches!(next, b'=' | b'>') => GUESS,
        _ => 0,
    }
}

/// A rough lexer. Regular expressions and JSX text can mislead it, but only for a line or so.
#[derive(Default)]
struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    open: usize,
    floors: Vec<Floor>,
    /// Where the last pair of brackets to be closed was opened.
    last_opener: usize,
    /// The last token ended an operand.
    after_operand: bool,
}

/// The weights that `open` falls back to inside one pair of brackets.
#[derive(Default)]
struct Floor {
    closer: u8,
    /// After a statement.
    statement: usize,
    /// After a comma, which does not end the type arguments or JSX elements opened by `<`.
    item: usize,
    /// After `else if`: that of the last `if`.
    branch: Option<usize>,
    /// After the closing bracket.
    outside: usize,
    opener: usize,
}

impl Scanner<'_> {
    fn token(&mut self) {
        let byte = self.text[self.at];
        self.at += 1;
        let next = self.text.get(self.at).copied();
        let mut ends_operand = false;
        match byte {
            b' ' | b'\t' | b'\r' => return,
            b'\n' => {
                self.skip_while(|byte| byte.is_ascii_whitespace());
                if self.starts_statement() && self.follows_value() {
                    self.end_statement();
                }
                return;
            }
            b';' if self.rest().trim_ascii_start().starts_with(b"else") => {}
            b';' => self.end_statement(),
            b',' => self.open = self.floor().item,
            b'(' => self.parenthesis(),
            b'[' => self.enter(b']', guess_weight(self.text, self.at - 1)),
            b'{' => self.enter(b'}', 0),
            b')' | b']' | b'}' => ends_operand = self.leave(byte),
            b'/' if next == Some(b'/') => {
                self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
                return;
            }
            b'/' if next == Some(b'*') => {
                self.at += memmem::find(self.rest(), b"*/").map_or(self.rest().len(), |at| at + 2);
                return;
            }
            b'\\' => self.at += 1,
            b'"' | b'\'' | b'`' => ends_operand = self.string(byte),
            b'<' => {
                // The parser reads on from each `name<` in the hope of type arguments.
                let follows_name = !last_word(&self.text[..self.at - 1]).is_empty();
                self.open += if follows_name && next != Some(b'/') { BRACKET } else { NESTING };
                self.floor().item += NESTING;
            }
            _ if is_word(byte) => ends_operand = self.word(),
            b'.' | b'?' | b':' => self.open += LINK,
            b'=' | b'!' if next == Some(b'=') => {
                self.skip_while(|byte| byte == b'=');
                self.open += OPERATOR;
            }
            b'|' | b'&' => self.open += OPERATOR,
            b'+' | b'-' if self.after_operand => self.open += OPERATOR,
            _ => self.open += NESTING,
        }
        self.after_operand = ends_operand;
    }

    /// Reads the rest of a word, and says whether it is an operand.
    fn word(&mut self) -> bool {
        let start = self.at - 1;
        self.skip_while(is_word);
        match &self.text[start..self.at] {
            b"if" => {
                let before =
                    self.floor().branch.filter(|_| last_word(&self.text[..start]) == b"else");
                self.open = before.map_or(self.open + NESTING, |before| before + LINK);
                self.floor().branch = Some(self.open);
            }
            word if takes_operand(word)
                || matches!(
                    word,
                    b"class"
                        | b"extends"
                        | b"for"
                        | b"infer"
                        | b"readonly"
                        | b"satisfies"
                        | b"unique"
                        | b"void"
                        | b"while"
                        | b"with"
                ) =>
            {
                self.open += NESTING
            }
            _ => return true,
        }
        false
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
            _ => !last_word(line).is_empty() && !takes_operand(last_word(line)),
        }
    }

    fn starts_statement(&self) -> bool {
        let line = self.rest();
        line.first().is_some_and(|&byte| is_word(byte)) && !line.starts_with(b"else")
    }

    fn end_statement(&mut self) {
        let floor = self.floor();
        (floor.item, floor.branch) = (floor.statement, None);
        self.open = floor.statement;
    }

    fn parenthesis(&mut self) {
        let guess = guess_weight(self.text, self.at - 1);
        // In `a ? (b) : c => …` the guess is about what follows the closing bracket.
        if self.text[..self.at - 1].trim_ascii_end().ends_with(b"?") {
            self.open += guess;
            self.enter(b')', 0);
        } else {
            self.enter(b')', guess);
        }
    }

    fn enter(&mut self, closer: u8, extra_weight: usize) {
        let outside = self.open + LINK;
        self.open += BRACKET + extra_weight;
        self.floors.push(Floor {
            closer,
            statement: self.open,
            item: self.open,
            branch: None,
            outside,
            opener: self.at - 1,
        });
    }

    /// Says whether it ends an operand, and does not go on into the next part of a template.
    fn leave(&mut self, closer: u8) -> bool {
        let in_template = closer == b'}' && self.floor().closer == b'`';
        if in_template || self.floor().closer == closer {
            self.open = self.floor().outside;
            self.last_opener = self.floors.pop().map_or(0, |floor| floor.opener);
        }
        if in_template {
            self.open -= LINK;
        }
        !in_template || self.string(b'`')
    }

    /// Says whether it came to the end, and not to a `${`.
    fn string(&mut self, quote: u8) -> bool {
        while let Some(&byte) = self.text.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at += 1,
                b'\n' if quote != b'`' => break,
                b'$' if quote == b'`' && self.rest().starts_with(b"{") => {
                    self.at += 1;
                    self.enter(b'`', 0);
                    return false;
                }
                _ if byte == quote => break,
                _ => {}
            }
        }
        // A template is a call of what comes before it.
        self.open += if quote == b'`' { LINK } else { 0 };
        true
    }
}

#[rustfmt::skip]
fn takes_operand(word: &[u8]) -> bool {
    matches!(word, b"as" | b"await" | b"delete" | b"do" | b"else" | b"in" | b"instanceof"
        | b"keyof" | b"new" | b"typeof" | b"yield")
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
