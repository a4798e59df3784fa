//! The tools of someone without Assay (list, grep, read), and a tally of what tool calls cost.

use std::fmt::{Display, Write};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    extract::workspace::{FileId, Workspace},
    query::tokens::Tokenizer,
};

/// grep shows this much of a long line.
const MAX_MATCH_CHARS: usize = 200;

/// What a sequence of tool calls cost.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// What the tools answered, which a model would read.
    pub input_tokens: usize,
    /// The calls and edits, which a model would write.
    pub output_tokens: usize,
    pub tool_calls: usize,
    #[serde(skip)]
    pub(super) tokenizer: Tokenizer,
}

impl Tally {
    pub(super) fn new(tokenizer: Tokenizer) -> Self {
        Self { input_tokens: 0, output_tokens: 0, tool_calls: 0, tokenizer }
    }

    pub fn tokens(self) -> usize {
        self.input_tokens + self.output_tokens
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens + other.input_tokens,
            output_tokens: self.output_tokens + other.output_tokens,
            tool_calls: self.tool_calls + other.tool_calls,
            ..self
        }
    }

    pub(super) fn assay(&mut self, command: &str, argument: &str, answer: impl Display) {
        self.call(format_args!("assay {command} {argument}"), answer);
    }

    pub(super) fn call(&mut self, request: impl Display, answer: impl Display) {
        self.output_tokens += self.tokenizer.count(&request.to_string());
        self.input_tokens += self.tokenizer.count(&answer.to_string());
        self.tool_calls += 1;
    }
}

/// The source files of a tree.
pub(super) struct Shell<'w> {
    workspace: &'w Workspace,
    texts: IndexMap<FileId, String>,
    tokenizer: Tokenizer,
}

impl<'w> Shell<'w> {
    pub fn new(workspace: &'w Workspace, tokenizer: Tokenizer) -> Self {
        let sources = workspace.files().filter(|&file| workspace.language(file).is_some());
        Self {
            workspace,
            tokenizer,
            texts: sources.filter_map(|file| Some((file, workspace.read(file).ok()?))).collect(),
        }
    }

    /// Empty tallies, for without and with Assay.
    pub fn sides(&self) -> [Tally; 2] {
        [Tally::new(self.tokenizer); 2]
    }

    /// `percent` of the files, evenly spaced in path order.
    pub fn sample(&self, percent: usize) -> Vec<FileId> {
        let count = (self.texts.len() * percent).div_ceil(100);
        (0..count).map(|at| self.texts.keys()[at * self.texts.len() / count]).collect()
    }

    pub fn list(&self, tally: &mut Tally) {
        tally.call("ls -R", self.texts.keys().map(|&file| self.workspace.path(file)).join("\n"));
    }

    /// Searches for a whole word, and returns the files that hold it.
    pub fn grep(&self, tally: &mut Tally, word: &str) -> Vec<FileId> {
        let mut answer = String::new();
        let mut files = Vec::new();
        for (&file, _) in self.texts.iter().filter(|(_, text)| text.contains(word)) {
            for (number, line) in self.lines_with(file, word) {
                let shown = &line[..line.floor_char_boundary(MAX_MATCH_CHARS)];
                let _ = writeln!(answer, "{}:{number}:{shown}", self.workspace.path(file));
                files.push(file);
            }
        }
        tally.call(format_args!("grep -rnw {word}"), answer);
        files.into_iter().dedup().collect()
    }

    pub fn read(&self, tally: &mut Tally, files: impl IntoIterator<Item = FileId>) {
        for file in files {
            tally.call(format_args!("read {}", self.workspace.path(file)), self.text(file));
        }
    }

    pub fn read_lines(&self, tally: &mut Tally, file: FileId, first: u32, last: u32) {
        let mut lines =
            self.text(file).lines().take(last as usize).skip((first as usize).saturating_sub(1));
        tally.call(
            format_args!("read {}:{first}-{last}", self.workspace.path(file)),
            lines.join("\n"),
        );
    }

    /// Writes out the edit that renames `word` in a file. The file itself stays as it is.
    pub fn rename(&self, tally: &mut Tally, file: FileId, word: &str) {
        let renamed = format!("{word}Renamed");
        let mut patch = self
            .lines_with(file, word)
            .map(|(_, line)| format!("-{line}\n+{}", line.replace(word, &renamed)));
        tally.call(format_args!("edit {}\n{}", self.workspace.path(file), patch.join("\n")), "ok");
    }

    fn text(&self, file: FileId) -> &str {
        self.texts.get(&file).map_or("", String::as_str)
    }

    fn lines_with(&self, file: FileId, word: &str) -> impl Iterator<Item = (usize, &str)> {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        (1..).zip(self.text(file).lines()).filter(move |(_, line)| {
            line.match_indices(word).any(|(at, _)| {
                !line[..at].ends_with(in_word) && !line[at + word.len()..].starts_with(in_word)
            })
        })
    }
}

/// The share of `without` that `with` saves, in percent. A loss is negative.
pub(super) fn savings(without: usize, with: usize) -> f64 {
    (1000.0 * (1.0 - with as f64 / without.max(1) as f64)).round() / 10.0
}
