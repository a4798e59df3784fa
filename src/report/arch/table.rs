//! Findings for a terminal, grouped by the layer of their source.

use std::cmp::Reverse;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::{Level, Report, message, rule_name};
use crate::{
    arch::Counts,
    facts::{Diagnostic, DiagnosticKind, Finding, FindingKind, Smell},
    report::diagnostics,
    text::{counted, printable},
};

const BOLD: Style = Style::new().bold();

/// More lines than this would bury the findings.
const MAX_DIAGNOSTICS: usize = 5;

pub(super) fn render(report: &Report) -> String {
    let outcome = report.outcome;
    let mut groups = outcome.findings.iter().into_group_map_by(|finding| {
        finding.source.as_ref().and_then(|source| source.layer.as_ref())
    });
    let layers = outcome.layers.iter().map(|layer| Some(&layer.name));
    let mut sections = Vec::new();
    for layer in layers.chain([None]) {
        if let Some(findings) = groups.remove(&layer) {
            let lines = findings.into_iter().map(|finding| finding_lines(report, finding));
            sections.push(section(layer.map_or("General", |name| name), lines));
        }
    }
    if let Some(smells) = outcome.smells.as_ref().filter(|smells| !smells.is_empty()) {
        sections.push(section("Smells", smells.iter().map(smell_line)));
    }
    let line = |text: String| format!("  {}\n", printable(&text));
    if !outcome.unlayered_files.is_empty() {
        let lines = outcome
            .unlayered_files
            .iter()
            .map(|file| format!("  {}\n", printable(&report.place(file, None).file)));
        sections.push(section("In no layer", lines));
    }
    let is_clean = sections.is_empty()
        && outcome.diagnostics.iter().all(|it| it.kind == DiagnosticKind::Unknown);
    let mut doubts = String::new();
    if let Some(first) =
        outcome.diagnostics.iter().min_by_key(|it| urgency(it)).filter(|_| is_clean)
    {
        let (places, first) = (counted(outcome.diagnostics.len(), "place"), first.to_string());
        doubts = format!(
            "{places} not understood, which --json lists; among them {}\n",
            printable(&first)
        );
    } else if !outcome.diagnostics.is_empty() {
        let mut shown =
            diagnostics::grouped(outcome.diagnostics.iter().sorted_by_key(|it| urgency(it)));
        let hidden: usize = shown.iter().skip(MAX_DIAGNOSTICS).map(|line| line.count).sum();
        shown.truncate(MAX_DIAGNOSTICS);
        let rest = (hidden > 0).then(|| format!("  and {hidden} more, which --json lists\n"));
        let lines = shown.into_iter().map(|it| line(it.text)).chain(rest);
        sections.push(section("Not fully understood", lines));
    }
    if !outcome.obstacles.is_empty() {
        sections
            .push(section("Not checked", outcome.obstacles.iter().map(|it| line(it.to_string()))));
    }
    sections.push(doubts + &counts(report) + "\n");
    sections.join("\n")
}

/// Files that were not parsed come first, and those that are skipped on purpose last.
fn urgency(diagnostic: &Diagnostic) -> impl Ord + use<> {
    (Reverse(diagnostic.kind), diagnostic.message.starts_with("not read"))
}

fn section(title: &str, mut lines: impl Iterator<Item = String>) -> String {
    format!("{BOLD}{}{BOLD:#}\n{}", printable(title), lines.join(""))
}

fn finding_lines(report: &Report, finding: &Finding) -> String {
    let (word, colour) = match (finding.kind, report.level(finding)) {
        (_, Level::Error) => ("error", AnsiColor::Red),
        (_, Level::Warning) => ("warning", AnsiColor::Yellow),
        (FindingKind::Skipped, _) => ("skipped", AnsiColor::Cyan),
        (_, Level::Note) => ("allowed", AnsiColor::Green),
    };
    let style = colour.on_default();
    let (rule, place) = (rule_name(finding), report.place_of(finding));
    format!(
        "  {style}{word:<7}{style:#}  {}  {rule}\n           {}\n",
        printable(&place.to_string()),
        printable(&message(finding))
    )
}

fn smell_line(smell: &Smell) -> String {
    format!("  {:<8} {}: {}\n", smell.severity, smell.smell_type, printable(&smell.description))
}

pub(super) fn counts(report: &Report) -> String {
    let Counts { violations, skipped, uncovered, allowed, warnings, errors, unlayered_files } =
        report.outcome.counts;
    let [violations, warnings, errors] =
        [(violations, "violation"), (warnings, "warning"), (errors, "error")]
            .map(|(count, noun)| counted(count, noun));
    // Without this, a run that passes could end in hundreds of violations and no warning.
    let findings = report.outcome.findings.iter();
    let lenient =
        findings.filter(|it| it.kind == FindingKind::Violation && !report.strictness.fails(it));
    let lenient = match lenient.count() {
        0 => String::new(),
        count => format!(" ({count} not failing)"),
    };
    // Calls have no layers.
    if report.outcome.layers.is_empty() && report.outcome.config_errors.is_empty() {
        return format!("{violations}, {skipped} skipped, {errors}");
    }
    let unlayered = match unlayered_files {
        0 => String::new(),
        count => format!("; {} in no layer", counted(count, "file")),
    };
    format!(
        "{violations}{lenient}, {skipped} skipped, {uncovered} uncovered, {allowed} allowed, {warnings}, {errors}{unlayered}"
    )
}
