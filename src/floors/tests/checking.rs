//! Checking floors, and raising them.

use itertools::Itertools;

use super::{Project, suite};
use crate::{
    facts::List,
    floors::{Kind, Measured},
    score::{Score, UNLABELLED},
};

/// Recall is 1/1 for `easy` and 1/2 for `hard`. Only `easy` has a precision, 1/1, and only `hard`
/// has labels that call for one. Nothing states a handler.
fn measured() -> Measured {
    let mut score = Score::default();
    for (pattern, counters) in [
        ("easy", "labelled uriFound reported correct"),
        ("hard", "labelled labelled uriFound servingLabelled falsePositives"),
        (UNLABELLED, "reported unlabelled"),
    ] {
        counters.split(' ').for_each(|counter| score.count(pattern, counter));
    }
    Measured { score, unsupported: Vec::new() }
}

/// Holds the checks, with a `!` before each that fails, and then the raises.
#[track_caller]
fn check(measured: &Measured, members: &str, expected: &[&str]) {
    let floors = Project::of_suite(members).load().unwrap();
    let spec = &floors.suites[0].spec;
    let checks = measured.checks(spec).into_iter().map(|check| {
        assert_eq!(check.pattern.as_ref(), Some(&check.scope).filter(|it| *it != "total"));
        format!("{}{check}", if check.ok { "" } else { "!" })
    });
    let raises = measured.raises(spec).into_iter().map(|raise| raise.to_string());
    assert_eq!(checks.chain(raises).collect_vec(), expected);
}

#[test]
fn totals_are_compared_unrounded() {
    check(
        &measured(),
        r#""min": {"uriRecall": 0.66666, "precision": 0.5}, "max": {"unlabelled": 1}"#,
        &[
            "total: uriRecall is 0.6666, within the min of 0.66666",
            "total: precision is 0.5, within the min of 0.5",
            "total: unlabelled is 1, within the max of 1",
        ],
    );
    check(
        &measured(),
        r#""min": {"uriRecall": 0.6667}, "max": {"uriRecall": 0.6666, "unlabelled": 0}"#,
        &[
            "!total: uriRecall is 0.6666, below the min of 0.6667",
            "!total: uriRecall is 0.6667, above the max of 0.6666",
            "!total: unlabelled is 1, above the max of 0",
        ],
    );
}

#[test]
fn a_value_that_is_missing_fails_and_raises_nothing() {
    let missing = ["!total: handlerRecall is n/a, which fails the min of 0"];
    check(&measured(), r#""min": {"handlerRecall": 0}"#, &missing);
    let unsupported = Measured { unsupported: vec![List::Routes], ..measured() };
    let missing = ["!total: unlabelled is n/a, which fails the max of 9"];
    check(&unsupported, r#""max": {"unlabelled": 9}"#, &missing);
}

#[test]
fn a_star_holds_for_each_pattern_that_the_metric_applies_to() {
    let floors = r#""patterns": {"*": {"min": {"precision": 0.1, "handlerRecall": 1}}}"#;
    check(
        &measured(),
        floors,
        &[
            "!(unlabelled): precision is 0, below the min of 0.1",
            "easy: precision is 1, within the min of 0.1",
            "!hard: precision is n/a, which fails the min of 0.1",
        ],
    );
}

#[test]
fn unlabelled_facts_take_a_floor_of_their_own_and_no_least_count() {
    let floors =
        r#""patterns": {"*": {"min": {"labelled": 1}}, "(unlabelled)": {"min": {"precision": 0}}}"#;
    let checks = [
        "easy: labelled is 1, within the min of 1",
        "hard: labelled is 2, within the min of 1",
        "(unlabelled): precision is 0, within the min of 0",
    ];
    let mut measured = measured();
    check(&measured, floors, &checks);
    measured.score.patterns.remove(UNLABELLED);
    check(&measured, floors, &checks[..2]);
    let missing = ["!easy: handlerRecall is n/a, which fails the min of 0"];
    check(&measured, r#""patterns": {"easy": {"min": {"handlerRecall": 0}}}"#, &missing);
}

#[test]
fn a_star_rises_to_its_worst_pattern() {
    let floors = r#""patterns": {"*": {"min": {"uriRecall": 0.1}, "max": {"falsePositives": 5}}}"#;
    check(
        &measured(),
        floors,
        &[
            "easy: uriRecall is 1, within the min of 0.1",
            "hard: uriRecall is 0.5, within the min of 0.1",
            "(unlabelled): falsePositives is 0, within the max of 5",
            "easy: falsePositives is 0, within the max of 5",
            "hard: falsePositives is 1, within the max of 5",
            "*: min uriRecall from 0.1 to 0.5",
            "*: max falsePositives from 5 to 1",
        ],
    );
}

#[test]
fn a_named_pattern_overrides_the_star_bound_by_bound() {
    let floors = r#""patterns": {"*": {"min": {"uriRecall": 1}}, "hard": {"min": {"uriRecall": 0.5}},
        "easy": {"min": {"precision": 1}, "max": {"uriRecall": 1}}}"#;
    check(
        &measured(),
        floors,
        &[
            "easy: uriRecall is 1, within the min of 1",
            "hard: uriRecall is 0.5, within the min of 0.5",
            "easy: precision is 1, within the min of 1",
            "easy: uriRecall is 1, within the max of 1",
        ],
    );
}

#[test]
fn rounding_keeps_what_has_four_places() {
    for (value, min, max) in
        [(0.57, 0.57, 0.57), (0.12344, 0.1234, 0.1235), (0.12346, 0.1234, 0.1235)]
    {
        assert_eq!([Kind::Min, Kind::Max].map(|kind| kind.rounded(value)), [min, max]);
    }
}

/// Raises the floors, after `meanwhile` has had its way with the file.
fn ratchet(project: &Project, meanwhile: impl FnOnce()) -> anyhow::Result<()> {
    let floors = project.load().unwrap();
    meanwhile();
    floors.raise(measured().raises(&floors.suites[0].spec).iter())
}

#[test]
fn the_ratchet_changes_only_numbers() {
    let floors = |recall: &str, wrong: &str| {
        let members = format!(
            r#""min": {{"uriRecall": {recall}, /* é */}}, "max": {{"unlabelled": {wrong}}}"#
        );
        format!("\u{feff}{}\r\n", suite(&members))
    };
    let project = Project::new(&floors("0", "100"));
    ratchet(&project, || {}).unwrap();
    assert_eq!(project.read("floors.json"), floors("0.6666", "1"));
}

#[test]
fn the_ratchet_spares_a_file_that_it_would_damage() {
    let project = Project::of_suite(r#""min": {"uriRecall": 0}"#);
    let latin1 = [project.read("floors.json").as_bytes(), b" // caf\xe9"].concat();
    let error = ratchet(&project, || project.write("floors.json", "edited")).unwrap_err();
    assert!(error.to_string().contains("changed during the run"));
    assert_eq!(project.read("floors.json"), "edited");

    project.write("floors.json", latin1);
    assert!(ratchet(&project, || {}).unwrap_err().to_string().contains("is not UTF-8"));
}
