//! Figures and faults in words, the same in every report.

use super::Style;
use crate::{
    eval::{Fault, Figures, Flip, SuiteResult},
    floors::Kind,
    score::{Metric, Scorer, Sighting},
    text::printable,
};

pub(super) const UNREVIEWED: &str =
    "UNREVIEWED: these labels are a draft, so the scores show change, not accuracy.";

impl SuiteResult {
    /// The scorer's ratios.
    pub(super) fn ratios(&self) -> impl Iterator<Item = &'static Metric> {
        let metrics = Scorer::named(&self.scorer).into_iter().flat_map(|scorer| scorer.metrics);
        metrics.filter(|metric| metric.is_ratio())
    }

    /// The totals, then each pattern.
    pub(super) fn rows(&self) -> impl Iterator<Item = (Option<&str>, &Figures)> {
        let patterns = self.patterns.iter().map(|(name, figures)| (Some(name.as_str()), figures));
        [(None, &self.totals)].into_iter().chain(patterns)
    }

    /// The cells for the number of labels, and for each ratio.
    pub(super) fn cells(&self, figures: &Figures, style: Style) -> Vec<String> {
        let labels = Scorer::named(&self.scorer).and_then(|it| figures.value(it.headline.labels));
        let ratios = self.ratios().map(|metric| match figures.fractions.get(metric.name) {
            None if self.unsupported.contains(&metric.needs.to_string()) => {
                "unsupported".to_owned()
            }
            None => "n/a".to_owned(),
            Some(fraction) if style.intervals => {
                let [low, high] = fraction.interval;
                let (numerator, denominator) = (fraction.numerator, fraction.denominator);
                format!(
                    "{} {numerator}/{denominator} [{low:.3}, {high:.3}]",
                    ratio(fraction.value())
                )
            }
            Some(fraction) => ratio(fraction.value()),
        });
        [labels.map_or("-".to_owned(), |count| count.to_string())]
            .into_iter()
            .chain(ratios)
            .collect()
    }

    pub(super) fn header(&self, before: &[&str], after: &[&str]) -> Vec<String> {
        let ratios = self.ratios().map(|metric| -> &str { metric.name });
        let names =
            before.iter().copied().chain(["labels"]).chain(ratios).chain(after.iter().copied());
        names.map(str::to_owned).collect()
    }
}

/// Rounded down, so that only a perfect score shows as 1.
fn ratio(value: f64) -> String {
    format!("{:.4}", Kind::Min.rounded(value))
}

pub(super) fn sighting(sighting: &Sighting) -> String {
    format!("{}{}", place(sighting), sighting.text)
}

pub(super) fn fault(fault: &Fault) -> String {
    let Fault { id, pattern, problem, sighting } = fault;
    let id = id.as_ref().map(|id| format!(" {id}")).filter(|id| id.trim() != sighting.text);
    let (place, text, id) = (place(sighting), &sighting.text, id.unwrap_or_default());
    printable(&format!("{place}{problem}: {text}  [{pattern}{id}]")).into_owned()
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
