//! A summary of one tree's facts, for a terminal.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::{
    facts::{DiagnosticKind, Facts},
    text::{counted, printable, table},
};

/// Files that could not be parsed are always listed; of the other diagnostics, this many.
const UNKNOWNS_SHOWN: usize = 10;

impl Display for Facts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows = table(["facts", "count", "of which"]);
        rows.add_rows(
            [
                row("routes", &self.routes, |route| route.status.to_string()),
                row("calls", &self.calls, |call| {
                    if call.route.is_some() { "paired" } else { "not paired" }.to_owned()
                }),
                row("symbols", &self.symbols, |symbol| symbol.kind.to_string()),
                row("edges", &self.edges, |edge| edge.edge_type.to_string()),
                row("dependencies", &self.dependencies, |needed| {
                    if needed.to.is_some() { "in the tree" } else { "external" }.to_owned()
                }),
                row("findings", &self.findings, |finding| finding.kind.to_string()),
                row("smells", &self.smells, |smell| smell.severity.to_string()),
            ]
            .into_iter()
            .flatten(),
        );
        writeln!(f, "{}", rows.trim_fmt())?;

        let (unparsed, unknown): (Vec<_>, Vec<_>) = self
            .diagnostics
            .iter()
            .partition(|diagnostic| diagnostic.kind == DiagnosticKind::Unparsed);
        if !self.diagnostics.is_empty() {
            writeln!(f, "\n{}", counted(self.diagnostics.len(), "diagnostic"))?;
        }
        for diagnostic in unparsed.iter().chain(unknown.iter().take(UNKNOWNS_SHOWN)) {
            writeln!(f, "  {}", printable(&diagnostic.to_string()))?;
        }
        if unknown.len() > UNKNOWNS_SHOWN {
            writeln!(f, "  … {} more; --json lists them", unknown.len() - UNKNOWNS_SHOWN)?;
        }
        Ok(())
    }
}

/// A list's length, and its four most common groups.
fn row<T>(name: &str, list: &Option<Vec<T>>, group: impl Fn(&T) -> String) -> Option<[String; 3]> {
    let list = list.as_ref()?;
    let groups = list
        .iter()
        .counts_by(group)
        .into_iter()
        .sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let common = groups.take(4).map(|(group, count)| format!("{count} {group}")).join(", ");
    Some([name.to_owned(), list.len().to_string(), common])
}
