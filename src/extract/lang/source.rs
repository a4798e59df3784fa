//! One file's text, with the means to turn offsets into lines.

use crate::{extract::workspace::Language, facts::Diagnostic};

pub struct Source<'a> {
    pub path: &'a str,
    pub language: Language,
    pub text: &'a str,
    line_ends: Vec<u32>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, language: Language, text: &'a str) -> Self {
        let line_ends =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset as u32).collect();
        Self { path, language, text, line_ends }
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_ends.partition_point(|&end| end < offset) as u32 + 1
    }

    pub fn line_count(&self) -> u32 {
        self.line((self.text.len() as u32).saturating_sub(1))
    }

    pub fn syntax_error(&self, offset: u32, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unparsed(self.path, self.line(offset), format!("syntax error: {message}"))
    }
}
