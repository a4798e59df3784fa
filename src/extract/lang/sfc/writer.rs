//! Builds a module whose lines are those of the file that it comes from.
//!
//! A lone `\r` ends a line for JS but not for [`Source`], so it stands in wherever a comment
//! must end and the line may not.

use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;

use super::{Expressions, markup::Markup, tokens::Span};
use crate::{
    extract::lang::{Source, js_guard, script::READ},
    facts::Diagnostic,
};

pub struct Writer<'a> {
    pub source: &'a Source<'a>,
    pub expressions: Expressions,
    pub code: String,
    pub diagnostics: Vec<Diagnostic>,
    pub markup: Markup,
    line: u32,
}

impl<'a> Writer<'a> {
    pub fn new(source: &'a Source<'a>, expressions: Expressions) -> Self {
        let code = String::with_capacity(source.text.len());
        Self {
            source,
            expressions,
            code,
            diagnostics: Vec::new(),
            markup: Markup::default(),
            line: 1,
        }
    }

    pub fn report(&mut self, offset: usize, message: String) {
        let line = self.source.line(offset as u32);
        self.diagnostics.push(Diagnostic::unparsed(self.source.path, line, message));
    }

    /// Adds code that has no line break.
    pub fn push(&mut self, code: &str) {
        self.code.push_str(code);
    }

    /// Adds what the markup does to the scripts, if there are any.
    pub fn finish(&mut self) {
        if self.expressions != Expressions::Omit && !self.code.is_empty() {
            self.code.push_str(&self.markup.code());
        }
    }

    /// Goes down to the line that holds `offset` in the file.
    pub fn move_to(&mut self, offset: usize) {
        let behind = self.source.line(offset as u32).saturating_sub(self.line);
        self.code.extend(std::iter::repeat_n('\n', behind as usize));
        self.line += behind;
    }

    pub fn script(&mut self, script: Span) {
        self.move_to(script.offset);
        self.code.push_str(script.text);
        self.code.push_str("\r;");
        self.line = self.source.line((script.offset + script.text.len()) as u32);
    }

    /// Adds a statement that calls nothing. One that is malformed hides no call, and is not reported.
    pub fn read(&mut self, code: &str, place: Span) {
        let is_wanted = match self.expressions {
            Expressions::Omit | Expressions::Trust => false,
            Expressions::TrustAll => true,
            Expressions::Verify => parses(code),
        };
        if is_wanted && place.text.contains(|it: char| it.is_alphabetic()) {
            self.expression(&format!("{READ}:{code}"), "", place);
        }
    }

    /// Adds code from the template, which stands within `place` in the file. It may leave a scope
    /// open that `closer` is to end. Gives `false` if the code was left out.
    pub fn expression(&mut self, code: &str, closer: &str, place: Span) -> bool {
        if self.expressions == Expressions::Omit {
            return false;
        }
        if self.expressions == Expressions::Verify && !parses(&format!("{code}{closer}")) {
            self.report(place.offset, "syntax error in a template expression".into());
            return false;
        }
        self.move_to(place.offset);
        let last_line = self.source.line((place.offset + place.text.len()) as u32);
        for (index, line) in code.split('\n').enumerate() {
            if index > 0 && self.line < last_line {
                self.line += 1;
                self.code.push('\n');
            } else if index > 0 {
                self.code.push('\r');
            }
            self.code.push_str(line);
        }
        true
    }
}

fn parses(code: &str) -> bool {
    let allocator = Allocator::default();
    js_guard::too_deep(code).is_none()
        && Parser::new(&allocator, code, SourceType::ts()).parse().diagnostics.is_empty()
}
