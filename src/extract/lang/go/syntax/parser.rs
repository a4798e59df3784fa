//! The parser's place among the tokens.

use std::mem;

use super::{
    Name,
    tokens::{Kind, Token, tokens},
};
use crate::extract::lang::summary::MAX_NESTING;

pub(super) enum Error {
    Unexpected(Token),
    TooDeep(u32),
}

pub(super) type Parsed<T> = Result<T, Error>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    pub depth: u32,
    /// Between `if`, `for` or `switch` and its block, where `T {` opens no literal.
    pub in_header: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: tokens(text.as_bytes()), at: 0, depth: 0, in_header: false }
    }

    pub fn token(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn kind(&self) -> Kind {
        self.token().kind
    }

    pub fn ahead(&self, count: usize) -> Kind {
        self.tokens.get(self.at + count).map_or(Kind::End, |token| token.kind)
    }

    pub fn previous_end(&self) -> u32 {
        self.tokens[self.at.saturating_sub(1)].end.saturating_sub(1)
    }

    pub fn advance(&mut self) -> Token {
        let token = self.token();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind() == kind;
        self.at += usize::from(is_there);
        is_there
    }

    pub fn is_at(&self, mark: u8) -> bool {
        self.kind() == Kind::Mark(mark)
    }

    pub fn skip(&mut self, mark: u8) -> bool {
        self.eat(Kind::Mark(mark))
    }

    pub fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.skip(mark) { Ok(()) } else { self.unexpected() }
    }

    pub fn unexpected<T>(&self) -> Parsed<T> {
        Err(Error::Unexpected(self.token()))
    }

    pub fn take(&mut self, kind: Kind) -> Parsed<Name<'a>> {
        let Token { start, end, .. } = self.token();
        if !self.eat(kind) {
            return self.unexpected();
        }
        Ok(Name { text: &self.text[start as usize..end as usize], offset: start })
    }

    pub fn name(&mut self) -> Parsed<Name<'a>> {
        self.take(Kind::Name)
    }

    /// One or more, between commas.
    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.skip(b',') {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The items between two brackets. The last may have a separator too.
    pub fn enclosed<T>(
        &mut self,
        [open, separator, close]: &[u8; 3],
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(*open)?;
        self.with_header(false, |this| {
            let mut items = Vec::new();
            while !this.skip(*close) {
                items.push(item(this)?);
                if !this.is_at(*close) {
                    this.expect(*separator)?;
                }
            }
            Ok(items)
        })
    }

    pub fn with_header<T>(&mut self, in_header: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.in_header, in_header);
        let result = work(self);
        self.in_header = outer;
        result
    }

    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(Error::TooDeep(self.token().start)) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.depth;
        let result = self.deepen().and_then(|()| work(self));
        self.depth = outer;
        result
    }

    /// For the bracket `count` tokens ahead: whether it holds a list, and what follows it.
    pub fn look_past_brackets(&self, count: usize) -> (bool, Kind) {
        let (mut depth, mut has_comma) = (0, false);
        for index in count..count + MAX_NESTING as usize {
            match self.ahead(index) {
                Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
                Kind::Mark(b')' | b']' | b'}') if depth == 1 => {
                    return (has_comma, self.ahead(index + 1));
                }
                Kind::Mark(b')' | b']' | b'}') => depth -= 1,
                Kind::Mark(b',') => has_comma |= depth == 1,
                Kind::End => break,
                _ => {}
            }
        }
        (has_comma, Kind::End)
    }

    /// The comments on the lines just above the current token, if that opens its line.
    pub fn docs(&self) -> &'a str {
        let gap_start = self.at.checked_sub(1).map_or(0, |previous| self.tokens[previous].end);
        let gap =
            self.text.get(gap_start as usize..self.token().start as usize).unwrap_or_default();
        let Some((above, _)) = gap.rsplit_once('\n') else { return "" };
        if above.trim_end_matches([' ', '\t', '\r']).ends_with("*/")
            && let Some(start) = above.rfind("/*")
        {
            return &above[start..];
        }
        // What follows a token on its line is about that token.
        let opens_line = gap_start == 0 || self.text.as_bytes()[gap_start as usize - 1] == b'\n';
        let above = if opens_line { above } else { above.split_once('\n').unwrap_or_default().1 };
        let comments = above.rsplit('\n').take_while(|line| line.trim_start().starts_with("//"));
        let length: usize = comments.map(|line| line.len() + 1).sum();
        &above[(above.len() + 1 - length).min(above.len())..]
    }
}
