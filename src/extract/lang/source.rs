//! One file's text, with the means to turn offsets into lines.

use std::sync::OnceLock;

use crate::{extract::workspace::Language, facts::Diagnostic};

pub struct Source<'a> {
    pub path: &'a str,
    pub language: Language,
    pub text: &'a str,
    line_ends: OnceLock<Vec<u32>>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, language: Language, text: &'a str) -> Self {
        Self { path, language, text, line_ends: OnceLock::new() }
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line(&self, offset: u32) -> u32 {
        let find =
            || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32).collect();
        self.line_ends.get_or_init(find).partition_point(|&end| end < offset) as u32 + 1
    }

    pub fn line_count(&self) -> u32 {
        self.line((self.text.len() as u32).saturating_sub(1))
    }

    pub fn syntax_error(&self, offset: u32, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unparsed(self.path, self.line(offset), format!("syntax error: {message}"))
    }
}
