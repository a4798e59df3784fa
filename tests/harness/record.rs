//! The record of known faults, and the extractor that it names.

use tempfile::TempDir;

use crate::{CAT, assert_has, commit, eval, project, read, replace, support};

const RECORD: &str = "floors.record.jsonl";

/// The project with tight floors and a record, both committed.
fn recorded() -> TempDir {
    let folder = project(r#""min": {"uriRecall": 0, "precision": 0}"#);
    eval(&folder, "--ratchet").exits(0);
    commit(&folder);
    folder
}

/// Finds `admin/roles` and loses `/`, so that every total stays as it was.
fn swap_a_fault(folder: &TempDir) {
    replace(folder, "app/facts.json", r#""roles""#, r#""admin/roles""#);
    replace(folder, "app/facts.json", r#""uri": "/""#, r#""uri": "home""#);
}

#[test]
fn a_fix_does_not_hide_a_break() {
    let folder = recorded();
    insta::assert_snapshot!(read(&folder, RECORD), @r#"
    {"version":1,"extractor":"(unnamed)"}
    ["routes","missed route","roles"]
    ["routes","wrong fact","web.php","GET old"]
    ["routes","wrong fact","web.php","GET roles -> Roles@index"]
    ["routes","wrong handler","users"]
    "#);
    eval(&folder, "--tight --against HEAD").exits(0);
    swap_a_fault(&folder);
    let report = eval(&folder, "").exits(1).stdout;
    assert_has(&report, "Newly missed (1)\n  web.php:1: missed route: GET /");
    assert_has(&report, "2 new, 2 known");
    assert!(!report.contains("absent: GET old"), "{report}");
    assert_has(&eval(&folder, "--verbose").stdout, "absent: GET old");

    // Without a record the floors alone decide.
    std::fs::remove_file(folder.path().join(RECORD)).unwrap();
    eval(&folder, "--tight").exits(0);
    assert_has(&eval(&folder, "--against HEAD").exits(1).stdout, "the record was deleted");
}

#[test]
fn the_record_grows_only_on_request_and_with_a_reason() {
    let folder = recorded();
    let before = read(&folder, RECORD);
    swap_a_fault(&folder);
    eval(&folder, "--ratchet").exits(1);
    assert_eq!(read(&folder, RECORD), before);
    eval(&folder, "--ratchet --accept-faults").exits(0);
    eval(&folder, "--tight").exits(0);
    assert_has(&eval(&folder, "--against HEAD").exits(1).stdout, "the record grew by 2 faults");
    replace(&folder, "floors.json", "{", r#"{"$reasons": {"routes/record": "A trade."},"#);
    eval(&folder, "--against HEAD").exits(0);
}

#[test]
fn a_fixed_fault_must_leave_the_record_and_moved_lines_change_nothing() {
    let folder = recorded();
    replace(&folder, "app/facts.json", r#""line": 9"#, r#""line": 90"#);
    replace(&folder, "app/labels.json", r#""line": 5"#, r#""line": 50"#);
    eval(&folder, "--tight --against HEAD").exits(0);
    replace(&folder, "app/facts.json", "Users@show", "Users@index");
    eval(&folder, "").exits(0);
    assert_has(&eval(&folder, "--tight").exits(1).stdout, "routes: wrong handler: users");
    eval(&folder, "--ratchet").exits(0);
    eval(&folder, "--tight --against HEAD").exits(0);

    support::write(&folder, RECORD, read(&folder, RECORD) + r#"["gone","missed route","a"]"#);
    assert_has(&eval(&folder, "--tight --format junit").exits(1).stdout, "a suite that is gone");
}

#[test]
fn a_record_as_people_save_it_is_read_and_a_damaged_one_is_refused() {
    let folder = recorded();
    let clean = read(&folder, RECORD);
    support::write(
        &folder,
        RECORD,
        format!("\u{feff}// Ours\r\n{}", clean.replace('\n', " \r\n\r\n")),
    );
    eval(&folder, "--tight --against HEAD").exits(0);
    for (text, cause) in [(format!("{clean}<<<<<<< HEAD\n"), "line 6"), (String::new(), "line 1")] {
        support::write(&folder, RECORD, text);
        assert_has(&eval(&folder, "").exits(2).stderr, &format!("{RECORD}: {cause}"));
    }
}

#[test]
fn another_extractor_is_not_scored() {
    let folder = recorded();
    let floors = read(&folder, "floors.json");
    let named = "eval --extractor mine='cat {}/facts.json'";
    for run in ["eval", "eval --ratchet", "eval --extractor assay", named] {
        let error = support::assay(&folder, run).exits(2).stderr;
        assert_has(&error, "the extractor `(unnamed)`, but this run would score");
    }
    assert_eq!(read(&folder, "floors.json"), floors);

    replace(&folder, RECORD, "(unnamed)", "mine");
    assert_has(&eval(&folder, "").exits(2).stderr, "pass --extractor mine=");
    for format in ["table", "json", "markdown", "junit", "github"] {
        let run = support::assay(&folder, &format!("{named} --format {format} --html page.html"));
        let report = run.exits(0).stdout;
        assert!(report.contains("mine") && !report.contains("facts.json"), "{report}");
    }
    assert_has(&read(&folder, "page.html"), "mine");
    let run = support::assay(&folder, &format!("{named} --against HEAD"));
    assert_has(&run.exits(1).stdout, "`(unnamed)` became `mine`");
}

#[test]
fn init_starts_a_record_which_takes_the_faults_of_the_first_review() {
    let folder = project("");
    support::assay(&folder, &format!("init app --force {CAT}")).exits(0);
    support::assay(&folder, "eval").exits(2);
    support::write(&folder, "expected/routes.json", read(&folder, "app/labels.json"));
    crate::set_floors(&folder, r#""labels": "expected/routes.json", "min": {"uriRecall": 0}"#);
    eval(&folder, "").exits(1);
    eval(&folder, "--ratchet").exits(0);
    swap_a_fault(&folder);
    eval(&folder, "--ratchet").exits(1);
}

#[test]
fn results_that_were_saved_before_the_record_still_open() {
    let folder = project(r#""min": {"uriRecall": 0}"#);
    support::write(&folder, "old.json", include_str!("stored/results-1.json"));
    eval(&folder, "--json --output new.json").exits(0);
    assert_has(
        &support::assay(&folder, "diff old.json new.json").exits(0).stdout,
        "0 broke, 0 fixed",
    );
}
