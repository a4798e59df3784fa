//! One suite in full: its patterns, its faults and what it left unscored.

use itertools::Itertools;

use super::{
    Style,
    page::{FAIL, Item, PASS, Page},
    words,
};
use crate::{
    eval::{Fault, SuiteResult},
    floors::{Check, Kind},
    score::Sighting,
    text::counted,
};

pub(super) fn add(page: &mut Page, name: &str, suite: &SuiteResult, style: Style) {
    let scorer = if suite.scorer == name { String::new() } else { format!("{}, ", suite.scorer) };
    page.heading(format!("{name} ({scorer}{:.2} s)", suite.seconds));
    words::remarks(suite).for_each(|remark| page.text(remark));
    add_patterns(page, suite, style);
    for (split, groups) in &suite.groups {
        let lines = groups.iter().map(|(name, counts)| {
            let counts = counts.iter().map(|(name, count)| format!("{name} {count}"));
            format!("{name}: {}", counts.format(", "))
        });
        page.lines(&format!("By {split}"), lines);
    }
    add_faults(page, suite, style);
    let unscored = suite.unscored.iter().map(|(reason, it)| {
        format!("{} {reason}, such as {}", it.count, words::sighting(&it.example))
    });
    page.counted_lines(
        "Facts not scored",
        suite.unscored.values().map(|it| it.count).sum(),
        unscored,
    );
    page.lines("Flipped by a rewrite", suite.flips.iter().flatten().map(words::flip));
}

fn add_patterns(page: &mut Page, suite: &SuiteResult, style: Style) {
    let ratios = words::ratios_of(&[suite]);
    let checks = suite.checks.iter().into_group_map_by(|check| check.pattern.as_deref());
    let rows = suite.rows().map(|(pattern, figures)| {
        let mut checks = checks.get(&pattern).cloned().unwrap_or_default();
        checks.sort_by_key(|check| figures.metrics.get_index_of(&check.metric));
        let name = pattern.unwrap_or("TOTAL").to_owned();
        [vec![name], suite.cells(&ratios, figures, style), floor_and_verdict(&checks)].concat()
    });
    page.table(words::header(&["pattern"], &ratios, &["floor", "verdict"]), rows);
}

/// Names the floors that failed, or else those that held.
fn floor_and_verdict(checks: &[&Check]) -> Vec<String> {
    let holds = checks.iter().all(|check| check.ok);
    let floors = checks.iter().filter(|check| check.ok == holds).map(|check| {
        let relation = if check.kind == Kind::Min { '≥' } else { '≤' };
        format!("{} {relation}{}", check.metric, check.floor)
    });
    let verdict = match checks {
        [] => "",
        _ if holds => PASS,
        _ => FAIL,
    };
    vec![floors.format(", ").to_string(), verdict.to_owned()]
}

fn add_faults(page: &mut Page, suite: &SuiteResult, style: Style) {
    let mut list = |known: bool, [missed, wrong]: [&str; 2]| {
        // With nothing supported, every label is missed for the reason given above.
        let misses =
            suite.misses.iter().filter(|it| it.known == known && !it.todo && suite.is_attempted());
        page.list(missed, misses.map(|it| item(it.into(), "reported", &it.nearest)));
        let extras = suite.extras.iter().filter(|it| it.known == known);
        page.list(wrong, extras.map(|it| item(it.into(), "label", &it.nearest)));
    };
    list(
        false,
        if suite.has_record() { ["Newly missed", "Newly wrong"] } else { ["Missed", "Wrong"] },
    );
    let todo = suite.misses.iter().filter(|miss| miss.todo);
    let known = suite.faults().iter().filter(|fault| fault.known).count() - todo.clone().count();
    if style.known_faults {
        list(true, ["Known to be missed", "Known to be wrong"]);
    } else if known > 0 {
        page.text(format!(
            "The record holds {}, which --verbose lists.",
            counted(known, "known fault")
        ));
    }
    page.list("Still to do", todo.map(|it| item(it.into(), "reported", &it.nearest)));
}

fn item(fault: Fault, noun: &str, nearest: &Option<Sighting>) -> Item {
    let nearest = nearest.iter().map(|it| format!("nearest {noun}: {}", words::sighting(it)));
    [words::fault(&fault)].into_iter().chain(nearest).collect()
}
