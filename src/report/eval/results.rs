//! The report of `assay eval` and `assay score`: a row for each suite, then what needs a look.

use itertools::Itertools;

use super::{
    page::{FAIL, PASS, Page},
    suite, words,
};
use crate::{
    eval::{Results, SuiteResult},
    score::Scorer,
    text::counted,
};

const NOT_JUDGED: &str = "NOT JUDGED";

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    /// Each ratio shows its counts and its 95% interval.
    pub intervals: bool,
    /// Suites that pass show their tables too.
    pub every_table: bool,
    /// The faults that the record holds are listed, and not only counted.
    pub known_faults: bool,
}

pub fn results(results: &Results, style: Style) -> Page {
    let mut page = Page::default();
    page.text(words::extractor(results));
    if results.scorers.len() > usize::from(style.every_table) {
        add_overview(&mut page, results, style);
    }
    let is_in_full = |suite: &SuiteResult| style.every_table || !suite.failures.is_empty();
    let brief = results.scorers.iter().filter(|(_, suite)| !is_in_full(suite));
    let remarks =
        brief.flat_map(|(name, it)| words::remarks(it).map(move |it| format!("{name}: {it}")));
    page.lines("Notes", remarks);
    for (name, result) in results.scorers.iter().filter(|(_, suite)| is_in_full(suite)) {
        suite::add(&mut page, name, result, style);
    }
    add_gains(&mut page, results);
    add_problems(&mut page, results);
    page.text(format!("{}: {}", verdict(results), summary(results)));
    page
}

/// The report of a run that scanned nothing.
pub fn validation(results: &Results, suites: usize) -> Page {
    let mut page = Page::default();
    add_problems(&mut page, results);
    let summary = match results.failures.len() {
        0 => format!("the floors and labels of {} are valid", counted(suites, "suite")),
        failures => format!("--against found {} with no reason", counted(failures, "change")),
    };
    page.text(format!("{}: {summary}; nothing was scanned", verdict(results)));
    page
}

fn verdict(results: &Results) -> &'static str {
    match (results.is_judged(), results.ok) {
        (true, true) => "PASS",
        (true, false) => FAIL,
        (false, _) => NOT_JUDGED,
    }
}

fn summary(results: &Results) -> String {
    let checks = results.scorers.values().flat_map(|suite| &suite.checks).collect_vec();
    let held = checks.iter().filter(|check| check.ok).count();
    let suites = counted(results.scorers.len(), "suite");
    let scored = match checks.len() {
        0 if results.is_judged() => Some(format!("{suites} scored, with no floor to hold")),
        0 => None,
        all => Some(format!("{held} of {} held in {suites}", counted(all, "check"))),
    };
    let unjudged = results.scan_errors.iter().map(|error| &error.suite).unique().count();
    let unjudged =
        (unjudged > 0).then(|| format!("{} could not be judged", counted(unjudged, "suite")));
    let is_failing_otherwise = held == checks.len() && !results.failures.is_empty();
    let rest = if is_failing_otherwise { ", but see the failures above" } else { "" };
    unjudged.into_iter().chain(scored).join("; ") + rest
}

fn add_overview(page: &mut Page, results: &Results, style: Style) {
    // A suite's own list lacks what `--against` found in it.
    let failing =
        results.failures.iter().filter_map(|it| Some(results.suite_of(it)?.0)).collect_vec();
    let rows = results.scorers.iter().filter_map(|(name, suite)| {
        let scorer = Scorer::named(&suite.scorer)?;
        let [recall, precision] =
            [scorer.headline.recall, scorer.headline.precision].map(|it| scorer.metric(it));
        let verdict = match failing.contains(&name.as_str()) {
            _ if results.scan_errors.iter().any(|error| error.suite == *name) => NOT_JUDGED,
            true => FAIL,
            false => PASS,
        };
        Some(vec![
            name.clone(),
            suite.label_count(&suite.totals),
            suite.ratio_cell(recall?, &suite.totals, style),
            suite.ratio_cell(precision?, &suite.totals, style),
            words::fault_count(suite),
            verdict.to_owned(),
            words::unscored(suite),
        ])
    });
    let header =
        ["suite", "labels", "recall", "precision", "faults", "verdict", "facts not scored"];
    page.table(header.map(str::to_owned).into(), rows);
}

fn add_gains(page: &mut Page, results: &Results) {
    let suites = || results.scorers.iter();
    let raises =
        suites().flat_map(|(name, it)| it.raises.iter().map(move |it| format!("{name}: {it}")));
    page.lines("Floors that can be raised", raises);
    let fixed = suites()
        .flat_map(|(name, it)| it.fixed.iter().flatten().map(move |it| format!("{name}: {it}")));
    page.lines("Known faults that are fixed", fixed);
}

fn add_problems(page: &mut Page, results: &Results) {
    if let Some(history) = &results.against {
        let explained = history.weakenings.iter().filter_map(|weakening| {
            Some(vec![weakening.message.clone(), format!("reason: {}", weakening.reason.as_ref()?)])
        });
        page.list(&format!("Weakened since {}, with a reason", history.revision), explained);
        page.lines(&format!("Notes on {}", history.revision), &history.notes);
    }
    page.lines("Failures", &results.failures);
    add_scan_errors(page, "Failed scans", results);
}

pub(super) fn add_scan_errors(page: &mut Page, title: &str, results: &Results) {
    let errors =
        results.scan_errors.iter().map(|error| format!("{}: {}", error.suite, error.message));
    page.list(
        title,
        errors.map(|error| error.lines().map(|it| it.trim_start().to_owned()).collect()),
    );
}
