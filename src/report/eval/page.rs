//! A report as headings, tables and lists, which a terminal and Markdown show alike.

use comfy_table::{Color, presets};
use itertools::Itertools;

use crate::{
    report::github,
    text::{self, markdown, printable},
};

/// A job summary has a size limit, so Markdown shows only the start of a list.
const MARKDOWN_ITEMS: usize = 25;

#[derive(Default)]
pub struct Page(Vec<Block>);

enum Block {
    Heading(String),
    Text(String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    List(String, Vec<Item>),
}

/// A line of a list, then the lines that belong under it.
pub(super) type Item = Vec<String>;

pub(super) const PASS: &str = "ok";
pub(super) const FAIL: &str = "FAIL";

impl Page {
    pub(super) fn heading(&mut self, text: String) {
        self.0.push(Block::Heading(text));
    }

    pub(super) fn text(&mut self, text: impl Into<String>) {
        self.0.push(Block::Text(text.into()));
    }

    pub(super) fn table(&mut self, header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) {
        self.0.push(Block::Table([header].into_iter().chain(rows).collect()));
    }

    /// An empty list is left out.
    pub(super) fn list(&mut self, title: &str, items: impl Iterator<Item = Item>) {
        let items = items.collect_vec();
        if !items.is_empty() {
            self.0.push(Block::List(format!("{title} ({})", items.len()), items));
        }
    }

    pub(super) fn lines(&mut self, title: &str, lines: impl IntoIterator<Item = impl ToString>) {
        self.list(title, lines.into_iter().map(|line| vec![line.to_string()]));
    }

    /// As [`Self::lines`], where the lines stand for `count` things.
    pub(super) fn counted_lines(
        &mut self,
        title: &str,
        count: u64,
        lines: impl Iterator<Item = String>,
    ) {
        if count == 0 {
            self.text(format!("{title}: 0"));
        } else {
            self.0.push(Block::List(
                format!("{title} ({count})"),
                lines.map(|line| vec![line]).collect(),
            ));
        }
    }

    /// Verdicts are coloured when standard output is a terminal.
    pub fn terminal(&self) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Heading(text) => format!("== {}", printable(text)),
            Block::Text(text) => printable(text).into_owned(),
            Block::Table(rows) => terminal_table(rows),
            Block::List(title, items) => {
                let items =
                    items.iter().map(|item| item.iter().map(|it| printable(it)).join("\n      "));
                format!("{}\n  {}", printable(title), items.format("\n  "))
            }
        });
        // A CI system may be reading along.
        github::inert(&format!("{}\n", blocks.format("\n\n")))
    }

    pub fn markdown(&self) -> String {
        self.markdown_blocks().collect::<Vec<_>>().join("\n\n") + "\n"
    }

    /// In at most `limit` bytes. The middle goes, since the failures and the verdict are at the end.
    pub fn markdown_within(&self, limit: usize) -> String {
        let mut text = self.markdown();
        if text.len() <= limit {
            return text;
        }
        let mut end = String::new();
        for block in self.markdown_blocks().rev() {
            if end.len() + block.len() > limit / 4 {
                break;
            }
            end = format!("{block}\n\n{end}");
        }
        let end = format!("\n\nThe report is cut here, to fit. The log has all of it.\n\n{end}");
        let Some(room) = limit.checked_sub(end.len()) else { return String::new() };
        text.truncate(memchr::memrchr(b'\n', &text.as_bytes()[..room]).unwrap_or(0));
        text + &end
    }

    fn markdown_blocks(&self) -> impl DoubleEndedIterator<Item = String> {
        self.0.iter().map(|block| match block {
            Block::Heading(text) => format!("### {}", markdown(text)),
            Block::Text(text) => markdown(text),
            Block::Table(rows) => markdown_table(rows),
            Block::List(title, items) => {
                let shown = items.iter().take(MARKDOWN_ITEMS);
                let shown = shown.map(|item| item.iter().map(|it| markdown(it)).join("\n  - "));
                let rest = items.len().saturating_sub(MARKDOWN_ITEMS);
                let rest = (rest > 0).then(|| format!("and {rest} more"));
                format!("**{}**\n\n- {}", markdown(title), shown.chain(rest).format("\n- "))
            }
        })
    }
}

fn terminal_table(rows: &[Vec<String>]) -> String {
    let cell = |content: &String| match content.as_str() {
        PASS => text::cell(content).fg(Color::Green),
        FAIL => text::cell(content).fg(Color::Red),
        _ => text::cell(content),
    };
    let mut table = text::table([]);
    table.set_header(rows[0].iter().map(cell));
    table.add_rows(rows[1..].iter().map(|row| row.iter().map(cell)));
    table.trim_fmt()
}

fn markdown_table(rows: &[Vec<String>]) -> String {
    let cells = |row: &Vec<String>| row.iter().map(|cell| markdown(cell)).collect_vec();
    let mut table = comfy_table::Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(cells(&rows[0]));
    table.add_rows(rows[1..].iter().map(cells)).to_string()
}
