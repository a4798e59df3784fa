//! `--against` on the command line. The unit tests of `floors` hold each kind of weakening.

use crate::{assert_has, commit, project, read, replace, support};

const AGAINST: &str = "eval --validate --against HEAD";

#[test]
fn a_weakening_fails_until_it_has_a_reason() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    support::assay(&folder, AGAINST).exits(0);
    replace(&folder, "app/labels.json", "admin/roles", "roles");
    assert_has(&support::assay(&folder, AGAINST).exits(1).stdout, r#""routes/labels/roles""#);
    replace(&folder, "floors.json", "{", r#"{"$reasons": {"routes/labels/roles": "It moved."},"#);
    assert_has(&support::assay(&folder, AGAINST).exits(0).stdout, "reason: It moved.");
}

#[test]
fn a_suite_that_was_weakened_fails_in_the_overview() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    replace(&folder, "floors.json", "0.5", "0.4");
    let run = crate::eval(&folder, "--against HEAD").exits(1);
    let row = run.stdout.lines().find(|line| line.trim_start().starts_with("routes "));
    assert_has(row.unwrap(), "FAIL");
}

#[test]
fn a_new_floors_file_passes_and_an_unknown_revision_does_not() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    support::write(&folder, "new/floors.json", read(&folder, "floors.json"));
    for format in ["table", "json", "markdown", "junit", "github"] {
        let run = support::assay(
            &folder,
            &format!("{AGAINST} --floors new/floors.json --format {format}"),
        );
        assert_has(&run.exits(0).stdout, "did not exist then");
    }
    let run = support::assay(&folder, "eval --against nothing");
    assert_has(&run.exits(2).stderr, "no such commit");
}

#[test]
fn a_floors_file_that_was_moved_and_lowered_fails() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    support::write(&folder, "ci/gate.json", read(&folder, "floors.json").replace("0.5", "0.1"));
    std::fs::remove_file(folder.path().join("floors.json")).unwrap();
    let run = support::assay(&folder, &format!("{AGAINST} --floors ci/gate.json"));
    assert_has(&run.exits(1).stdout, "uriRecall of 0.5 became 0.1");
}

#[test]
fn labels_in_a_submodule_are_compared_or_fail_in_every_format() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(folder.path().join("app"));
    commit(&folder);
    replace(&folder, "app/labels.json", "admin/roles", "roles");
    commit(folder.path().join("app"));
    assert_has(&support::assay(&folder, AGAINST).exits(1).stdout, "label `roles` changed its uri");
    std::fs::remove_dir_all(folder.path().join("app/.git")).unwrap();
    for format in ["table", "json", "markdown", "junit", "github"] {
        let run = support::assay(&folder, &format!("{AGAINST} --format {format}"));
        assert_has(&run.exits(1).stdout, "the labels could not be compared");
    }
}

#[test]
fn a_branch_that_is_behind_passes() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    replace(&folder, "floors.json", "0.5", "0.6");
    commit(&folder);
    for arguments in [&["tag", "ahead"][..], &["checkout", "--quiet", "HEAD~"]] {
        assay::files::git::output(folder.path(), arguments).unwrap();
    }
    support::assay(&folder, "eval --validate --against ahead").exits(0);
}
