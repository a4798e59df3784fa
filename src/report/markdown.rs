//! Blocks of Markdown for a comment on a pull request. Each starts with an empty line, and is
//! nothing if it has no rows.

use itertools::Itertools;

use crate::text::markdown;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_TABLE_BYTES: usize = 40_000;
const MAX_LIST_BYTES: usize = 3_000;

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows = rows.map(|row| format!("| {} |\n", row.iter().map(|it| markdown(it)).join(" | ")));
    let head = format!("| {} |\n{}|\n", header.join(" | "), "|---".repeat(N));
    block(&head, rows, MAX_TABLE_BYTES)
}

pub(super) fn list(title: &str, items: impl Iterator<Item = String>) -> String {
    let items = items.map(|item| format!("- {}\n", markdown(&item)));
    block(&format!("**{}**\n\n", markdown(title)), items, MAX_LIST_BYTES)
}

fn block(head: &str, rows: impl Iterator<Item = String>, max_bytes: usize) -> String {
    let (mut shown, mut left) = (String::new(), 0);
    for row in rows {
        if left == 0 && shown.len() + row.len() <= max_bytes {
            shown += &row;
        } else {
            left += 1;
        }
    }
    match left {
        0 if shown.is_empty() => shown,
        0 => format!("\n{head}{shown}"),
        _ => format!("\n{head}{shown}\n… and {left} more, which `--json` lists.\n"),
    }
}
