//! The report of `assay eval` and `assay score`.

use itertools::Itertools;

use super::{
    page::{FAIL, Item, PASS, Page},
    words,
};
use crate::{
    eval::{Fault, Results, SuiteResult},
    floors::{Check, Kind},
    score::Sighting,
    text::counted,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    /// Each ratio shows its counts and its 95% interval.
    pub intervals: bool,
}

pub fn results(results: &Results, style: Style) -> Page {
    let mut page = Page::default();
    for (name, suite) in &results.scorers {
        add_suite(&mut page, name, suite, style);
    }
    add_problems(&mut page, results);
    let checks = results.scorers.values().flat_map(|suite| &suite.checks).collect_vec();
    let held = checks.iter().filter(|check| check.ok).count();
    let suites = counted(results.scorers.len(), "suite");
    let summary = match checks.len() {
        0 => format!("{suites} scored, with no floor to hold"),
        all => format!("{held} of {} held in {suites}", counted(all, "check")),
    };
    let is_failing_otherwise = held == checks.len() && !results.failures.is_empty();
    let rest = if is_failing_otherwise { ", but see the failures above" } else { "" };
    page.text(format!("{}: {summary}{rest}", verdict(results)));
    page
}

/// The report of a run that scanned nothing.
pub fn validation(results: &Results, suites: usize) -> Page {
    let mut page = Page::default();
    add_problems(&mut page, results);
    let suites = counted(suites, "suite");
    page.text(format!(
        "{}: the floors and labels of {suites} are valid; nothing was scanned",
        verdict(results)
    ));
    page
}

fn verdict(results: &Results) -> &'static str {
    match (results.is_judged(), results.ok) {
        (true, true) => "PASS",
        (true, false) => FAIL,
        (false, _) => "NOT JUDGED",
    }
}

fn add_suite(page: &mut Page, name: &str, suite: &SuiteResult, style: Style) {
    let scorer = if suite.scorer == name { String::new() } else { format!("{}, ", suite.scorer) };
    page.heading(format!("{name} ({scorer}{:.2} s)", suite.seconds));
    if suite.unreviewed {
        page.text(words::UNREVIEWED);
    }
    if !suite.unsupported.is_empty() {
        page.text(format!("The extractor does not support: {}.", suite.unsupported.join(", ")));
    }
    let checks = suite.checks.iter().into_group_map_by(|check| check.pattern.as_deref());
    let rows = suite.rows().map(|(pattern, figures)| {
        let checks = checks.get(&pattern).map_or(&[][..], Vec::as_slice);
        let name = pattern.unwrap_or("TOTAL").to_owned();
        [vec![name], suite.cells(figures, style), floor_and_verdict(checks)].concat()
    });
    page.table(suite.header(&["pattern"], &["floor", "verdict"]), rows);
    for (split, groups) in &suite.groups {
        let lines = groups.iter().map(|(name, counts)| {
            format!(
                "{name}: {}",
                counts.iter().map(|(name, count)| format!("{name} {count}")).join(", ")
            )
        });
        page.lines(&format!("By {split}"), lines);
    }

    // With nothing supported, every label is missed for the reason given above.
    if suite.is_attempted() {
        page.list("Missed", suite.misses.iter().map(|it| item(it.into(), "reported", &it.nearest)));
    }
    page.list("Wrong", suite.extras.iter().map(|it| item(it.into(), "label", &it.nearest)));
    match &suite.flips {
        Some(flips) if flips.is_empty() => page.text("No rewrite flipped a label."),
        flips => page.lines("Flipped by a rewrite", flips.iter().flatten().map(words::flip)),
    }
    page.lines("Floors that can be raised", &suite.raises);
}

/// Names the floors that failed, or else sums up those that held.
fn floor_and_verdict(checks: &[&Check]) -> Vec<String> {
    let bound = |check: &Check| {
        format!("{}{}", if check.kind == Kind::Min { '≥' } else { '≤' }, check.floor)
    };
    let failed = checks.iter().filter(|check| !check.ok);
    let failed = failed.map(|check| format!("{} {}", check.metric, bound(check))).join(", ");
    match checks {
        [] => vec![String::new(), String::new()],
        _ if failed.is_empty() => {
            vec![
                checks.iter().map(|it| bound(it)).sorted().rev().dedup().join(" "),
                PASS.to_owned(),
            ]
        }
        _ => vec![failed, FAIL.to_owned()],
    }
}

fn item(fault: Fault, noun: &str, nearest: &Option<Sighting>) -> Item {
    let nearest = nearest.iter().map(|it| format!("nearest {noun}: {}", words::sighting(it)));
    [words::fault(&fault)].into_iter().chain(nearest).collect()
}

fn add_problems(page: &mut Page, results: &Results) {
    if let Some(history) = &results.against {
        let explained = history.weakenings.iter().filter_map(|weakening| {
            Some(vec![weakening.message.clone(), format!("reason: {}", weakening.reason.as_ref()?)])
        });
        page.list(&format!("Weakened since {}, with a reason", history.revision), explained);
        page.lines(&format!("Not compared with {}", history.revision), &history.notes);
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
