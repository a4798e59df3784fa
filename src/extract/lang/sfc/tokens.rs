//! Vue's template syntax as tokens. Unlike HTML, it keeps letter case and `<` inside `{{ }}`.

use memchr::{memchr, memchr2, memmem};

/// A piece of the file, and where it starts.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub text: &'a str,
    pub offset: usize,
}

pub enum Token<'a> {
    Start(StartTag<'a>),
    End(&'a str),
    Interpolation(Span<'a>),
}

pub struct StartTag<'a> {
    pub name: &'a str,
    pub offset: usize,
    pub attributes: Vec<(&'a str, Span<'a>)>,
    pub self_closing: bool,
}

impl<'a> StartTag<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|(key, _)| *key == name)
    }

    /// An attribute's value, unless it is blank.
    pub fn value(&self, name: &str) -> Option<Span<'a>> {
        let (_, value) = self.attributes.iter().find(|(key, _)| *key == name)?;
        (!value.text.trim().is_empty()).then_some(*value)
    }
}

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// Where the last `}}` is, so that each unclosed `{{` does not search the rest of the file.
    last_closing_braces: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let last_closing_braces = memmem::rfind(text.as_bytes(), b"}}").unwrap_or(0);
        Self { text, at: 0, last_closing_braces }
    }

    /// The next token, passing over text and comments.
    pub fn next(&mut self, interpolate: bool) -> Option<Token<'a>> {
        loop {
            self.at += memchr2(b'<', b'{', self.rest())?;
            match self.rest() {
                [b'{', b'{', ..] if interpolate && self.at < self.last_closing_braces => {
                    self.at += 2;
                    return Some(Token::Interpolation(self.take_until(b"}}")));
                }
                [b'<', b'!', b'-', b'-', ..] => {
                    self.at += 2;
                    self.take_until(b"-->");
                }
                [b'<', b'!' | b'?', ..] => {
                    self.take_until(b">");
                }
                [b'<', b'/', ..] => {
                    self.at += 2;
                    let inside = self.take_until(b">").text;
                    return Some(Token::End(inside.split_whitespace().next().unwrap_or_default()));
                }
                [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
                    return Some(Token::Start(self.start_tag()));
                }
                _ => self.at += 1,
            }
        }
    }

    /// All that lies before the end tag of an element that holds no markup; `None` if there is none.
    pub fn raw_content(&mut self, tag: &StartTag) -> Option<Span<'a>> {
        let start = self.at;
        if tag.self_closing {
            return Some(self.since(start));
        }
        while let Some(distance) = memchr(b'<', self.rest()) {
            self.at += distance;
            let name_and_next = self.rest().get(..tag.name.len() + 3);
            if let Some([b'<', b'/', name @ .., next]) = name_and_next
                && name.eq_ignore_ascii_case(tag.name.as_bytes())
                && (*next == b'>' || next.is_ascii_whitespace())
            {
                let content = self.since(start);
                self.take_until(b">");
                return Some(content);
            }
            self.at += 1;
        }
        self.at = self.text.len();
        None
    }

    fn start_tag(&mut self) -> StartTag<'a> {
        let offset = self.at;
        self.at += 1;
        let name = self.take_while(|byte| !ends_name(byte)).text;
        let mut attributes = Vec::new();
        loop {
            let gap = self.take_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
            if matches!(self.rest(), [] | [b'>', ..]) {
                self.take_until(b">");
                let self_closing = gap.text.trim_end().ends_with('/');
                return StartTag { name, offset, attributes, self_closing };
            }
            attributes.push(self.attribute());
        }
    }

    fn attribute(&mut self) -> (&'a str, Span<'a>) {
        let start = self.at;
        self.at += 1;
        // Slot names and dynamic arguments may hold a slash: `#item/name`, `:[a/b]`.
        while let [byte, after @ ..] = self.rest()
            && *byte != b'='
            && (!ends_name(*byte) || (*byte == b'/' && !after.starts_with(b">")))
        {
            self.at += 1;
        }
        let name = self.since(start).text;
        self.take_while(|byte| byte.is_ascii_whitespace());
        if !self.rest().starts_with(b"=") {
            return (name, self.since(self.at));
        }
        self.at += 1;
        self.take_while(|byte| byte.is_ascii_whitespace());
        let value = match *self.rest() {
            [quote @ (b'"' | b'\''), ..] => {
                self.at += 1;
                self.take_until(&[quote])
            }
            _ => self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        (name, value)
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn since(&self, start: usize) -> Span<'a> {
        Span { text: &self.text[start..self.at], offset: start }
    }

    fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> Span<'a> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| accept(byte)).count();
        self.since(start)
    }

    /// Moves past the next `end`, and gives what came before it.
    fn take_until(&mut self, end: &[u8]) -> Span<'a> {
        let (start, rest) = (self.at, self.rest());
        let found = memchr::memchr_iter(end[0], rest).find(|&at| rest[at..].starts_with(end));
        self.at += found.unwrap_or(rest.len());
        let taken = self.since(start);
        self.at += found.map_or(0, |_| end.len());
        taken
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}
