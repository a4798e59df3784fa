//! Scanned text made safe to show, the look of terminal tables, and names that are alike.

mod likeness;
mod secrets;

use std::{borrow::Cow, fmt::Display};

use comfy_table::{Cell, Table, presets};

pub use self::{
    likeness::{is_near, most_alike, near_miss},
    secrets::{Secrets, without_url_paths},
};

/// Escapes control characters, so that text from scanned code cannot drive a terminal or start a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A report without its colours, for a file or a program.
pub fn uncoloured(report: &str) -> String {
    anstream::adapter::strip_str(report).to_string()
}

/// The number of the line that holds a byte, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// A table cell that holds scanned text.
pub fn cell(text: impl Display) -> Cell {
    Cell::new(printable(&text.to_string()))
}

/// A borderless table. Its cells are coloured only on a terminal.
pub fn table<const N: usize>(header: [&str; N]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table
}

/// `1 route`, `2 routes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Scanned text as inline Markdown that shows just that text, also in a table cell.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| (r"\`*_[]<>|&~#@!$:".contains(c).then_some('\\')).into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
