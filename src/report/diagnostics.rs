//! Diagnostics for people to read: those that are alike share a line.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::facts::{Diagnostic, DiagnosticKind};

/// Fewer than this that are alike keep a line each.
const MIN_GROUP: usize = 4;
/// How many further places a line gives. Files that were not parsed are all given.
const MAX_PLACES: usize = 5;

/// One line of text, and how many diagnostics it stands for.
pub struct Line {
    pub text: String,
    pub count: usize,
}

/// Each line comes where the first of its diagnostics did. Messages are alike when they differ only
/// in the code that they quote.
pub fn grouped<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<Line> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (position, diagnostic) in diagnostics.into_iter().enumerate() {
        let wording = diagnostic.message.split('`').step_by(2).collect_vec();
        groups.entry((diagnostic.kind, wording)).or_default().push((position, diagnostic));
    }
    let mut lines = Vec::new();
    for group in groups.into_values() {
        let size = if group.len() < MIN_GROUP { 1 } else { group.len() };
        for part in group.chunks(size) {
            let text = text(part[0].1, &part[1..].iter().map(|it| it.1).collect_vec());
            lines.push((part[0].0, Line { text, count: size }));
        }
    }
    lines.sort_unstable_by_key(|&(position, _)| position);
    lines.into_iter().map(|(_, line)| line).collect()
}

/// The text of each line of [`grouped`].
pub fn lines<'d>(
    diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
) -> impl Iterator<Item = String> {
    grouped(diagnostics).into_iter().map(|line| line.text)
}

fn text(first: &Diagnostic, others: &[&Diagnostic]) -> String {
    if others.is_empty() {
        return first.to_string();
    }
    let shown = if first.kind == DiagnosticKind::Unparsed { others.len() } else { MAX_PLACES };
    let place = |other: &&Diagnostic| {
        let line = other.line.map(|line| format!(":{line}")).unwrap_or_default();
        let quoted = other.message.split('`').skip(1).step_by(2);
        let quoted = quoted.filter(|_| other.message != first.message);
        format!("{}{line}{}", other.file, quoted.map(|code| format!(" `{code}`")).format(""))
    };
    let rest = match others.len().saturating_sub(shown) {
        0 => String::new(),
        count => format!(" and {count} more, which --json lists"),
    };
    let places = others.iter().take(shown).map(place).join(", ");
    format!("{first} [{} alike; also {places}{rest}]", others.len() + 1)
}
