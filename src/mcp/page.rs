//! Holds an answer to a size that a model can take, without losing what it says is unknown.

use itertools::Itertools;

use crate::text::{counted, printable};

const PAGE_BYTES: usize = 12_000;
/// A longer line is broken.
const LINE_BYTES: usize = 1000;
/// Every answer ends with its totals and doubts, so each page shows this many of its last lines.
const LAST_LINES: usize = 5;
const MAX_NOTES: usize = 10;
const NOTE_BYTES: usize = 400;

/// A whole answer.
#[derive(Default)]
pub(super) struct Draft {
    pub text: String,
    /// What the command would print to standard error, the gravest first.
    pub notes: Vec<String>,
    /// The command would exit 2.
    pub is_error: bool,
}

/// What one call returns.
pub(super) struct Page {
    pub text: String,
    pub is_error: bool,
}

impl Draft {
    pub fn new(text: String, notes: impl IntoIterator<Item = String>) -> Self {
        Self { text, notes: Vec::from_iter(notes), is_error: false }
    }

    pub fn error(error: anyhow::Error) -> Self {
        Self { text: format!("error: {error:#}"), is_error: true, ..Self::default() }
    }

    /// Pages count from 1.
    pub fn page(self, number: usize) -> Page {
        let lines = self.text.lines().map(printable).collect_vec();
        let lines = lines.iter().flat_map(|line| pieces(line)).collect_vec();
        let (body, last) = lines.split_at(lines.len().saturating_sub(LAST_LINES));
        let pages = pages(body);
        let count = pages.len();
        let Some(shown) = pages.get(number.wrapping_sub(1)) else {
            // A failure says more than the lack of a page does.
            if self.is_error {
                return self.page(1);
            }
            let text =
                format!("error: no page {number}; the answer has {}", counted(count, "page"));
            return Page { text, is_error: true };
        };
        let gap = (count > 1).then(|| {
            let left = counted(body.len() - shown.len(), "line");
            format!("… page {number} of {count}, {left} left out; set `page`, or ask for less")
        });
        let more = self.notes.len().saturating_sub(MAX_NOTES);
        let more = (more > 0).then(|| format!("… {more} more; the command prints all notes"));
        let notes = self.notes.iter().take(MAX_NOTES).map(|note| clipped(&printable(note)));
        let notes = notes.chain(more).collect_vec();
        let lines = shown.iter().copied().chain(gap.as_deref()).chain(last.iter().copied());
        let text = lines.chain(notes.iter().map(String::as_str)).join("\n");
        Page { text, is_error: self.is_error }
    }
}

pub(super) fn clipped(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(NOTE_BYTES)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}

fn pieces(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while line.len() > LINE_BYTES {
        let (piece, rest) = line.split_at(line.floor_char_boundary(LINE_BYTES));
        pieces.push(piece);
        line = rest;
    }
    pieces.push(line);
    pieces
}

fn pages<'a>(lines: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let (mut pages, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, line) in lines.iter().enumerate() {
        if bytes + line.len() >= PAGE_BYTES {
            pages.push(&lines[start..at]);
            (start, bytes) = (at, 0);
        }
        bytes += line.len() + 1;
    }
    pages.push(&lines[start..]);
    pages
}
