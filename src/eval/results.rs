//! The results of a run, as `--json` prints them and every report reads them.

use std::{collections::BTreeMap, fmt};

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;
use smol_str::SmolStr;

use crate::{
    facts,
    floors::{Check, History, Measured, Raise, Row, Suite},
    score::{Counts, Extra, Formula, Miss, Scorer, Sighting, Unscored},
};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    pub version: u32,
    /// There is neither a failure nor a scan error.
    pub ok: bool,
    /// The name of the extractor; null when none ran.
    #[serde(default)]
    pub extractor: Option<String>,
    /// Each suite of which any tree could be scanned, by name.
    #[schemars(with = "BTreeMap<String, SuiteResult>")]
    pub scorers: IndexMap<String, SuiteResult>,
    /// Every reason for exit code 1.
    pub failures: Vec<String>,
    pub scan_errors: Vec<ScanError>,
    /// With `--against`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<History>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ScanError {
    pub suite: String,
    pub message: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SuiteResult {
    pub scorer: String,
    /// The folder that the files of misses and extras are relative to.
    pub fixture: String,
    /// The labels are a draft that nobody has checked.
    pub unreviewed: bool,
    /// The labels list only some of what is there, so the metrics of wrong facts are null.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The roots that were scored, when a filter or a failed scan left others out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_roots: Option<Vec<SmolStr>>,
    /// The patterns that were scored, when a filter left others out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_patterns: Option<Vec<SmolStr>>,
    /// The lists that the extractor left out. Their metrics are null.
    pub unsupported: Vec<String>,
    /// The ratios that a label, a fact or a floor speaks of.
    #[serde(default)]
    pub ratios: Vec<String>,
    pub totals: Figures,
    pub patterns: BTreeMap<SmolStr, Figures>,
    /// Counts by further splits, as in `groups.version.vue3.found`.
    pub groups: BTreeMap<String, BTreeMap<SmolStr, BTreeMap<String, u64>>>,
    pub checks: Vec<Check>,
    pub misses: Vec<Miss>,
    pub extras: Vec<Extra>,
    /// The rows of the record whose faults are gone; null when there is no record.
    #[serde(default)]
    pub fixed: Option<Vec<Row>>,
    /// The facts that count as neither right nor wrong, by the reason for that.
    #[serde(default)]
    pub unscored: BTreeMap<SmolStr, Unscored>,
    /// When not one label was found, why that may be.
    #[serde(default)]
    pub likely_cause: Option<String>,
    /// The ids of the labels that forbid one of the extras.
    pub negative_hits: Vec<SmolStr>,
    /// The floors that the score has left behind.
    pub raises: Vec<Raise>,
    /// With `--perturb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flips: Option<Vec<Flip>>,
    /// With `--perturb`, how many files each rewrite changed.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "BTreeMap<String, usize>")]
    pub rewritten_files: IndexMap<String, usize>,
    pub failures: Vec<String>,
    /// The time of its scans, which other suites may share.
    pub seconds: f64,
    /// In a comparison, the most memory that one process of the tool held.
    pub peak_bytes: Option<u64>,
    /// The ids of the scored labels.
    pub labels: Vec<SmolStr>,
}

/// Every metric of the scorer, for the totals or one pattern.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    /// Null for 0/0, and for a list that the extractor does not support.
    #[serde(flatten)]
    #[schemars(with = "BTreeMap<String, Option<f64>>")]
    pub metrics: IndexMap<String, Option<Number>>,
    /// What each ratio that has a value was worked out from.
    pub fractions: BTreeMap<String, Fraction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fraction {
    pub numerator: u64,
    pub denominator: u64,
    /// The 95% Wilson score interval.
    pub interval: [f64; 2],
}

/// A label or a wrong fact whose outcome changed with a rewrite that kept the code's meaning.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Flip {
    pub rewrite: String,
    /// It was right before the rewrite, and not the reverse.
    pub broke: bool,
    #[serde(flatten)]
    pub fault: Fault,
}

/// A miss or an extra.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    /// Null for a wrong fact that no label forbids.
    pub id: Option<SmolStr>,
    pub pattern: SmolStr,
    /// The aspect of a miss, or the reason of an extra.
    pub problem: SmolStr,
    /// The record holds it.
    #[serde(default)]
    pub known: bool,
    #[serde(flatten)]
    pub sighting: Sighting,
}

impl Default for Results {
    fn default() -> Self {
        Self {
            version: facts::VERSION,
            ok: true,
            extractor: None,
            scorers: IndexMap::new(),
            failures: Vec::new(),
            scan_errors: Vec::new(),
            against: None,
        }
    }
}

impl Results {
    pub(super) fn add(&mut self, name: &str, mut suite: SuiteResult) {
        let failures = std::mem::take(&mut suite.failures);
        self.scorers.insert(name.to_owned(), suite);
        failures.into_iter().for_each(|failure| self.fail(name, failure));
    }

    pub(super) fn add_scan_error(&mut self, suite: &str, message: impl fmt::Display) {
        self.ok = false;
        self.scan_errors
            .push(ScanError { suite: suite.to_owned(), message: format!("{message:#}") });
    }

    pub(super) fn fail(&mut self, name: &str, failure: String) {
        self.ok = false;
        self.failures.push(format!("{name}: {failure}"));
        if let Some(suite) = self.scorers.get_mut(name) {
            suite.failures.push(failure);
        }
    }

    /// The suite of this run that a failure is about, and the rest of its words.
    pub fn suite_of<'a>(&'a self, failure: &'a str) -> Option<(&'a str, &'a str)> {
        let names = self.scorers.keys().chain(self.scan_errors.iter().map(|it| &it.suite));
        let about =
            |name: &'a String| Some((&**name, failure.strip_prefix(name)?.strip_prefix(": ")?));
        names.filter_map(about).max_by_key(|(name, _)| name.len())
    }

    /// Whether every tree of a suite could be scanned.
    pub fn is_scanned(&self, suite: &str) -> bool {
        self.scorers.contains_key(suite) && self.scan_errors.iter().all(|it| it.suite != suite)
    }

    /// Whether every suite could be scanned.
    pub fn is_judged(&self) -> bool {
        self.scan_errors.is_empty()
    }

    /// Results that were saved before extractors had names have none.
    pub fn extractor_name(&self) -> &str {
        self.extractor.as_deref().unwrap_or("(not named in the results)")
    }

    /// Fails each weakening that has no reason.
    pub fn add_history(&mut self, history: History) {
        self.failures.extend(history.unexplained());
        self.ok &= self.failures.is_empty();
        self.against = Some(history);
    }
}

impl SuiteResult {
    pub(super) fn new(suite: &Suite, measured: Measured) -> Self {
        let Suite { spec, labels, .. } = suite;
        let checks = measured.checks(spec);
        let mut failures = checks.iter().filter(|it| !it.ok).map(Check::to_string).collect_vec();
        if checks.is_empty() && !spec.bounds.is_empty() {
            failures.push("no floor applies to any label, so nothing was checked".to_owned());
        }
        failures.extend_from_slice(&measured.score.failures);
        let figures = |counts| Figures::new(spec.scorer, &measured, counts);
        let plain =
            |counts: &Counts| counts.iter().map(|(name, it)| (name.to_owned(), it)).collect();
        let groups = measured.score.groups.iter().map(|(split, groups)| {
            (split.to_string(), groups.iter().map(|(name, it)| (name.clone(), plain(it))).collect())
        });
        let hits = measured.score.extras.iter().filter_map(|extra| extra.id.clone());
        let scored = labels.entries().into_iter().filter(|it| it.standing.is_scored());
        let ratios = spec.scorer.metrics.iter().filter(|metric| {
            let has_floor = checks.iter().any(|check| check.metric == metric.name);
            let is_unknown = measured.score.partial && metric.judges_facts();
            let is_fed = !is_unknown && metric.applies_to(&measured.score.totals);
            metric.is_ratio() && (has_floor || is_fed)
        });
        Self {
            ratios: ratios.map(|metric| metric.name.to_owned()).collect(),
            scorer: spec.scorer.name.to_owned(),
            fixture: spec.fixture.display().to_string(),
            unreviewed: labels.status().unreviewed,
            partial: measured.score.partial,
            only_roots: None,
            only_patterns: suite.cut.patterns.clone().map(Vec::from_iter),
            unsupported: measured.unsupported.iter().map(ToString::to_string).collect(),
            totals: figures(&measured.score.totals),
            patterns: measured
                .score
                .patterns
                .iter()
                .map(|(name, it)| (name.clone(), figures(it)))
                .collect(),
            groups: groups.collect(),
            checks,
            raises: measured.raises(spec),
            flips: None,
            rewritten_files: IndexMap::new(),
            fixed: None,
            likely_cause: None,
            failures,
            seconds: 0.0,
            peak_bytes: None,
            labels: scored.map(|entry| entry.id).collect(),
            negative_hits: hits.sorted().dedup().collect(),
            misses: measured.score.misses,
            extras: measured.score.extras,
            unscored: measured.score.unscored,
        }
    }

    /// Whether the extractor supports enough for any metric to have a value.
    pub fn is_attempted(&self) -> bool {
        self.totals.metrics.values().any(Option::is_some)
    }

    pub fn is_whole(&self) -> bool {
        self.only_roots.is_none() && self.only_patterns.is_none()
    }

    pub fn has_record(&self) -> bool {
        self.fixed.is_some()
    }

    /// The misses, then the extras.
    pub fn faults(&self) -> Vec<Fault> {
        self.misses.iter().map(Fault::from).chain(self.extras.iter().map(Fault::from)).collect()
    }
}

impl From<&Miss> for Fault {
    fn from(miss: &Miss) -> Self {
        let Miss { expected: sighting, id, pattern, aspect, known, .. } = miss.clone();
        Self { id: Some(id), pattern, problem: format!("missed {aspect}").into(), known, sighting }
    }
}

impl From<&Extra> for Fault {
    fn from(extra: &Extra) -> Self {
        let Extra { reported: sighting, id, pattern, reason: problem, known, .. } = extra.clone();
        Self { id, pattern, problem, known, sighting }
    }
}

impl Figures {
    fn new(scorer: &Scorer, measured: &Measured, counts: &Counts) -> Self {
        let mut figures = Self::default();
        for metric in scorer.metrics {
            let name = metric.name.to_owned();
            let number = measured.value(metric, counts).and_then(|value| match metric.formula {
                Formula::Count => Some(counts.get(metric.name).into()),
                Formula::Ratio { part, whole, .. } => {
                    let fraction = Fraction::new(counts.get(part), counts.get(whole));
                    figures.fractions.insert(name.clone(), fraction);
                    Number::from_f64(value)
                }
            });
            figures.metrics.insert(name, number);
        }
        figures
    }

    pub fn value(&self, metric: &str) -> Option<f64> {
        self.metrics.get(metric)?.as_ref()?.as_f64()
    }
}

impl Fraction {
    fn new(numerator: u64, denominator: u64) -> Self {
        const Z: f64 = 1.959_963_984_540_054;
        let (hits, trials) = (numerator as f64, denominator as f64);
        let centre = hits + Z * Z / 2.0;
        let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
        let end = |end: f64| (end / (trials + Z * Z) * 1e6).round() / 1e6;
        Self {
            numerator,
            denominator,
            interval: [end(centre - spread).abs(), end(centre + spread)],
        }
    }

    pub fn value(&self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

#[cfg(test)]
mod tests {
    use super::Fraction;

    #[test]
    fn intervals_tell_few_labels_from_many() {
        // The ends solve (p - k/n)² = z² p (1 - p) / n; for k = n the lower one is n / (n + z²).
        assert_eq!(Fraction::new(3, 3).interval, [0.438503, 1.0]);
        assert_eq!(Fraction::new(300, 300).interval, [0.987357, 1.0]);
        assert_eq!(Fraction::new(0, 10).interval, [0.0, 0.277533]);
        assert_eq!(Fraction::new(5, 10).interval, [0.236593, 0.763407]);
    }
}
