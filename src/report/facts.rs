//! A summary of one tree's facts, for a terminal.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::diagnostics;
use crate::{
    extract::{Extraction, Judgements},
    facts::{DiagnosticKind, Facts, List},
    text::{counted, printable, table},
};

/// Files that could not be parsed are always listed; of the other diagnostics, this many lines.
const UNKNOWNS_SHOWN: usize = 10;

pub struct Summary<'a> {
    extraction: &'a Extraction,
    lists: &'a [List],
    /// Without the symbols and edges, whose rows would take more memory than the extraction.
    facts: Facts,
}

impl<'a> Summary<'a> {
    pub fn new(extraction: &'a Extraction, lists: &'a [List], checked: Option<Judgements>) -> Self {
        let small = lists.iter().copied().filter(|it| !matches!(it, List::Symbols | List::Edges));
        Self { extraction, lists, facts: extraction.facts(&small.collect_vec(), checked) }
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { extraction, lists, facts } = self;
        let symbols = lists.contains(&List::Symbols).then_some(&extraction.graph.symbols[..]);
        let edges = lists.contains(&List::Edges).then(|| extraction.edge_types());
        let mut rows = table(["facts", "count", "of which"]);
        rows.add_rows(
            [
                row("routes", facts.routes.as_deref(), |route| route.status.to_string()),
                row("calls", facts.calls.as_deref(), |call| {
                    if call.route.is_some() { "paired" } else { "not paired" }.to_owned()
                }),
                row("symbols", symbols, |symbol| symbol.kind.to_string()),
                row("edges", edges.as_deref(), ToString::to_string),
                row("dependencies", facts.dependencies.as_deref(), |needed| {
                    if needed.to.is_some() { "in the tree" } else { "external" }.to_owned()
                }),
                row("findings", facts.findings.as_deref(), |finding| finding.kind.to_string()),
                row("smells", facts.smells.as_deref(), |smell| smell.severity.to_string()),
            ]
            .into_iter()
            .flatten(),
        );
        writeln!(f, "{}", rows.trim_fmt())?;

        let (unparsed, unknown): (Vec<_>, Vec<_>) = facts
            .diagnostics
            .iter()
            .partition(|diagnostic| diagnostic.kind == DiagnosticKind::Unparsed);
        if !facts.diagnostics.is_empty() {
            writeln!(f, "\n{}", counted(facts.diagnostics.len(), "diagnostic"))?;
        }
        let mut unknown = diagnostics::grouped(unknown).into_iter();
        let shown = unknown.by_ref().take(UNKNOWNS_SHOWN).map(|line| line.text);
        for line in diagnostics::lines(unparsed).chain(shown) {
            writeln!(f, "  {}", printable(&line))?;
        }
        let hidden: usize = unknown.map(|line| line.count).sum();
        if hidden > 0 {
            writeln!(f, "  … {hidden} more; --json lists them")?;
        }
        Ok(())
    }
}

/// A list's length, and its four most common groups.
fn row<T>(name: &str, list: Option<&[T]>, group: impl Fn(&T) -> String) -> Option<[String; 3]> {
    let list = list?;
    let groups = list
        .iter()
        .counts_by(group)
        .into_iter()
        .sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let common = groups.take(4).map(|(group, count)| format!("{count} {group}")).join(", ");
    Some([name.to_owned(), list.len().to_string(), common])
}
