//! Parses a text, and saves what it can of one that has a syntax error.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

use crate::{
    extract::lang::{Source, js_guard::too_deep},
    facts::Diagnostic,
};

/// How many more times a file that has syntax errors may be parsed.
const MAX_REPAIR_PARSES: u32 = 40;
/// How many more are spent on finding where the sound code before the errors ends.
const MAX_CUT_PARSES: usize = 8;

pub(super) struct Parsed<'a> {
    pub program: Program<'a>,
    pub error: Option<Diagnostic>,
    /// The parser gave up, leaving `program` empty.
    needs_repair: bool,
    source_type: SourceType,
}

pub(super) fn parse<'a>(
    arena: &'a Allocator,
    source: &Source<'a>,
    source_type: SourceType,
) -> Parsed<'a> {
    if let Some(offset) = too_deep(source.text) {
        let message = "not read: nested too deeply or chained too long; split it up";
        let error = Some(Diagnostic::unparsed(source.path, source.line(offset), message));
        let program = run(arena, "", source_type).program;
        return Parsed { program, error, needs_repair: false, source_type };
    }
    let mut result = run(arena, source.text, source_type);
    if result.diagnostics.has_errors() && source_type.is_javascript() {
        // Most of Flow's annotations are also TypeScript's.
        let typed = run(arena, source.text, SourceType::tsx());
        if !typed.diagnostics.has_errors() {
            result = typed;
        }
    }
    let error = first_error(&result).map(|(at, message)| source.syntax_error(at as u32, message));
    Parsed { program: result.program, error, needs_repair: result.panicked, source_type }
}

impl<'a> Parsed<'a> {
    /// Parses again without the broken lines or statements. Offsets stay as they were.
    pub fn repaired(mut self, arena: &'a Allocator, source: &Source) -> Self {
        if self.needs_repair {
            let source_type = self.source_type;
            let repair = Repair { text: source.text.to_owned(), source_type, parses: 0 };
            self.program = run(arena, arena.alloc_str(&repair.finish()), source_type).program;
        }
        self
    }
}

fn run<'a>(arena: &'a Allocator, text: &'a str, source_type: SourceType) -> ParserReturn<'a> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    Parser::new(arena, text, source_type).with_options(options).parse()
}

fn first_error<'r>(result: &'r ParserReturn) -> Option<(usize, &'r str)> {
    // The error that made the parser give up comes last.
    let mut errors = result.diagnostics.errors();
    let error = if result.panicked { errors.last() } else { errors.next() }?;
    let offset = error.labels.iter().map(|label| label.offset() as usize).max();
    Some((offset.unwrap_or(0), &error.message))
}

struct Repair {
    text: String,
    source_type: SourceType,
    parses: u32,
}

impl Repair {
    fn finish(mut self) -> String {
        let starts = statement_starts(&self.text);
        let (mut sound, mut after_first) = (0, None);
        while let Some(error) = self.fatal_error(self.text.len()) {
            let next = starts.partition_point(|&start| start <= error);
            let before_errors = *after_first.get_or_insert(next);
            let end = |index: usize| starts.get(index).copied().unwrap_or(usize::MAX);
            if self.parses < MAX_REPAIR_PARSES && self.drop_line(error, end(next)) {
                continue;
            }
            // An unclosed bracket shows only after the statement that holds it.
            let broken = (0..next).rev().find(|&index| {
                self.parses < MAX_REPAIR_PARSES && self.fatal_error(starts[index]).is_none()
            });
            let Some(broken) = broken else {
                let cuts = starts[..before_errors].iter().copied().rev().take(MAX_CUT_PARSES);
                let cut =
                    cuts.take_while(|&it| it > sound).find(|&it| self.fatal_error(it).is_none());
                self.text.truncate(cut.unwrap_or(sound));
                break;
            };
            (sound, after_first) = (starts[broken], None);
            self.blank(sound..end(broken + 1).min(self.text.len()));
        }
        self.text
    }

    fn fatal_error(&mut self, length: usize) -> Option<usize> {
        self.parses += 1;
        let arena = Allocator::new();
        let result = run(&arena, &self.text[..length], self.source_type);
        result.panicked.then(|| first_error(&result).map_or(0, |(offset, _)| offset.min(length)))
    }

    /// Blanks the line at `offset`, if that leaves no error before `end`.
    fn drop_line(&mut self, offset: usize, end: usize) -> bool {
        let offset = self.text.floor_char_boundary(offset);
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default().to_owned();
        let range = start..start + line.len();
        self.blank(range.clone());
        let length = self.text.len();
        let is_cured = self.fatal_error(length).is_none_or(|next| next >= end && next < length);
        if !is_cured {
            self.text.replace_range(range, &line);
        }
        is_cured
    }

    fn blank(&mut self, range: Range<usize>) {
        let blanks =
            self.text[range.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' });
        self.text.replace_range(range, &blanks.collect::<String>());
    }
}

/// The lines that seem to start a top-level statement, going by their indentation.
fn statement_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    let (mut offset, mut margin) = (0, usize::MAX);
    for line in text.split_inclusive('\n') {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        if code.starts_with(|first: char| first.is_alphabetic() || "_$@".contains(first)) {
            // A component's template starts in the first column, whatever its script does.
            if !code.starts_with(crate::extract::lang::sfc::TEMPLATE) {
                margin = margin.min(indent);
            }
            if indent <= margin && offset > 0 {
                starts.push(offset);
            }
        }
        offset += line.len();
    }
    starts
}
