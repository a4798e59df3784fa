//! Labels in comments, partial labels and labels that are to do, under the gate.

use super::Project;
use crate::{
    floors::{Measured, Row},
    score::{Miss, Score},
};

const CODE: &str = "import os  # assay: F401\nf(x)  # RULEID: call\n";
const FLOORS: &str =
    r#"{ "marks": { "fixture": "code", "min": { "recall": 1 }, "max": { "wrongFacts": 0 } } }"#;

fn project() -> Project {
    let project = Project::new(FLOORS);
    project.write("fixtures/code/deep/a.py", CODE);
    project.write("fixtures/code/b.py", "g(x)  # ok: call\n");
    project
}

#[test]
fn labels_in_comments_are_compared_with_the_revision() {
    for is_submodule in [false, true] {
        let project = project();
        if is_submodule {
            project.commit_in("fixtures/code", "First");
        }
        project.commit("First");
        project.write("fixtures/code/deep/a.py", format!("\nimport sys  # assay: F401\n{CODE}"));
        assert_eq!(project.weakenings(), "");
        project.write("fixtures/code/deep/a.py", CODE.replace("assay:", "assay-todo:"));
        project.write("fixtures/code/b.py", "g(x)\n");
        let weakenings = project.weakenings();
        assert!(
            weakenings.contains("`deep/a.py F401 at `import os`` no longer states"),
            "{weakenings}"
        );
        assert!(weakenings.contains("`b.py call at `g(x)`` was deleted"), "{weakenings}");
    }
}

#[test]
fn partial_labels_are_a_weakening_and_hold_no_floor_on_wrong_facts() {
    let project = Project::new(&FLOORS.replace(r#""min""#, r#""labels": "marks.json", "min""#));
    let labels = r#""labels": [{ "kind": "k", "file": "a", "line": 1 }]"#;
    project.write("marks.json", format!("{{ {labels} }}"));
    project.commit("First");
    project.write("marks.json", format!(r#"{{ "partial": true, {labels} }}"#));
    assert_eq!(
        project.weakenings(),
        "marks/exempt/partial = marks: fewer facts are judged: partial"
    );

    for partial in [false, true] {
        let mut score = Score { partial, ..Score::default() };
        ["labelled", "found"].into_iter().for_each(|counter| score.count("k", counter));
        let checks = Measured { score, unsupported: Vec::new() }
            .checks(&project.load().unwrap().suites[0].spec);
        assert_eq!(Vec::from_iter(checks.iter().map(|check| check.ok)), [true, !partial]);
    }
}

#[test]
fn a_miss_that_is_to_do_has_no_row() {
    let miss = |id: &str, todo| Miss { id: id.into(), todo, ..Miss::default() };
    let rows = Row::of_suite("marks", &[miss("a", true), miss("b", false)], &[], false);
    assert_eq!(rows, [Row::of_miss("marks", &miss("b", false))]);
}

#[test]
fn the_text_of_a_floors_file_can_be_edited() {
    assert_eq!(project().load().unwrap().text(), FLOORS);
}

#[test]
fn a_scope_that_the_fixture_lacks_is_warned_of() {
    let project = project();
    project.write(
        "fixtures/code/labels.json",
        r#"{ "scope": ["deep/*/x", "b.py", "Dep"], "labels": [] }"#,
    );
    let mut suite = project.load().unwrap().suites.remove(0);
    let warnings = suite.warnings();
    assert!(warnings.len() == 2 && warnings[1].starts_with("`scope` names `Dep`"), "{warnings:?}");
    // A corpus can be validated before it is checked out.
    suite.spec.fixture.push("absent");
    assert_eq!(suite.warnings().len(), 1);
}
