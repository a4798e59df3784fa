//! Figures and faults in words, the same in every report.

use itertools::Itertools;

use super::Style;
use crate::{
    eval::{Fault, Figures, Flip, Results, SuiteResult},
    floors::{History, Kind},
    score::{Metric, Scorer, Sighting},
    text::{counted, printable},
};

pub(super) const UNREVIEWED: &str =
    "UNREVIEWED: these labels are a draft, so the scores show change, not accuracy.";

impl SuiteResult {
    /// The totals, then each pattern.
    pub(super) fn rows(&self) -> impl Iterator<Item = (Option<&str>, &Figures)> {
        let patterns = self.patterns.iter().map(|(name, figures)| (Some(name.as_str()), figures));
        [(None, &self.totals)].into_iter().chain(patterns)
    }

    /// The cells for the number of labels, and for each ratio.
    pub(super) fn cells(&self, ratios: &[&Metric], figures: &Figures, style: Style) -> Vec<String> {
        let ratios = ratios.iter().map(|metric| self.ratio_cell(metric, figures, style));
        [self.label_count(figures)].into_iter().chain(ratios).collect()
    }

    pub(super) fn label_count(&self, figures: &Figures) -> String {
        let labels = Scorer::named(&self.scorer).and_then(|it| figures.value(it.headline.labels));
        labels.map_or("-".to_owned(), |count| count.to_string())
    }

    pub(super) fn ratio_cell(&self, metric: &Metric, figures: &Figures, style: Style) -> String {
        match figures.fractions.get(metric.name) {
            None if self.unsupported.contains(&metric.needs.to_string()) => {
                "unsupported".to_owned()
            }
            None => "n/a".to_owned(),
            Some(fraction) if style.intervals => {
                let [low, high] = fraction.interval;
                let (numerator, denominator) = (fraction.numerator, fraction.denominator);
                let ratio = ratio(fraction.value());
                format!("{ratio} {numerator}/{denominator} [{low:.3}, {high:.3}]")
            }
            Some(fraction) => ratio(fraction.value()),
        }
    }
}

/// The ratios that get a column, for runs of one suite.
pub(super) fn ratios_of(runs: &[&SuiteResult]) -> Vec<&'static Metric> {
    let scorer = runs.first().and_then(|run| Scorer::named(&run.scorer));
    let metrics = scorer.into_iter().flat_map(|scorer| scorer.metrics);
    metrics
        .filter(|metric| runs.iter().flat_map(|run| &run.ratios).any(|it| it == metric.name))
        .collect()
}

pub(super) fn header(before: &[&str], ratios: &[&Metric], after: &[&str]) -> Vec<String> {
    let ratios = ratios.iter().map(|metric| metric.name).collect_vec();
    [before, &["labels"], &ratios, after].concat().into_iter().map(str::to_owned).collect()
}

pub(super) fn extractor(results: &Results) -> String {
    format!("Extractor: {}", results.extractor_name())
}

/// What a reader must know to trust a suite's figures.
pub fn remarks(suite: &SuiteResult) -> impl Iterator<Item = String> + use<> {
    let unsupported = suite.unsupported.join(", ");
    let rewritten =
        suite.rewritten_files.iter().map(|(name, files)| format!("{name} {files}")).join(", ");
    let remarks = [
        suite.unreviewed.then(|| UNREVIEWED.to_owned()),
        suite.partial.then(|| "The labels are partial: only recall is scored, and no floor on wrong facts can hold.".to_owned()),
        suite.only_roots.as_ref().map(|roots| {
            format!("Scored on {} only, so not held to the floors of the whole.", counted(roots.len(), "root"))
        }),
        suite.only_patterns.as_ref().map(|patterns| {
            format!("The totals are those of {} only.", counted(patterns.len(), "pattern"))
        }),
        (!unsupported.is_empty())
            .then(|| format!("The extractor does not support: {unsupported}.")),
        suite
            .likely_cause
            .as_ref()
            .map(|cause| format!("No label was found. The likely cause: {cause}.")),
        (!rewritten.is_empty()).then(|| format!("Files that each rewrite changed: {rewritten}.")),
    ];
    remarks.into_iter().flatten()
}

/// `3`, or with a record `1 new, 2 known`.
pub(super) fn fault_count(suite: &SuiteResult) -> String {
    let faults = suite.faults();
    if faults.is_empty() || !suite.has_record() {
        return faults.len().to_string();
    }
    let known = faults.iter().filter(|fault| fault.known).count();
    let counts = [(faults.len() - known, "new"), (known, "known")];
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, kind)| format!("{count} {kind}"))
        .join(", ")
}

/// `12 external, 3 out of scope`.
pub fn unscored(suite: &SuiteResult) -> String {
    let reasons =
        suite.unscored.iter().map(|(reason, it)| format!("{} {reason}", it.count)).join(", ");
    if reasons.is_empty() { "0".to_owned() } else { reasons }
}

/// What a comparison with a revision has to say that fails nothing.
pub(super) fn history_notes(history: &History) -> Vec<String> {
    let explained = history.weakenings.iter().filter_map(|weakening| {
        Some(format!("{}, for this reason: {}", weakening.message, weakening.reason.as_ref()?))
    });
    let notes = history.notes.iter().cloned().chain(explained);
    notes.map(|note| format!("--against {}: {note}", history.revision)).collect()
}

/// Rounded down, so that only a perfect score shows as 1.
fn ratio(value: f64) -> String {
    format!("{:.4}", Kind::Min.rounded(value))
}

pub(super) fn sighting(sighting: &Sighting) -> String {
    format!("{}{}", place(sighting), sighting.text)
}

pub(super) fn fault(fault: &Fault) -> String {
    label_after(&format!("{}: ", fault.problem), fault)
}

/// The label or fact of a fault, with some words between its place and its text.
pub(super) fn label_after(lead: &str, fault: &Fault) -> String {
    let Fault { id, pattern, sighting, .. } = fault;
    let id = id.as_ref().map(|id| format!(" {id}")).filter(|id| id.trim() != sighting.text);
    let (place, text, id) = (place(sighting), &sighting.text, id.unwrap_or_default());
    printable(&format!("{place}{lead}{text}  [{pattern}{id}]")).into_owned()
}

pub(super) fn flip(flip: &Flip) -> String {
    let effect = if flip.broke { "causes" } else { "cures" };
    format!("{} {effect} {}", flip.rewrite, fault(&flip.fault))
}

fn place(sighting: &Sighting) -> String {
    match (&sighting.file, sighting.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (Some(file), None) if !sighting.text.starts_with(file.as_str()) => format!("{file}: "),
        _ => String::new(),
    }
}
