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
fn a_new_floors_file_passes_and_an_unknown_revision_does_not() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    commit(&folder);
    support::write(&folder, "new/floors.json", read(&folder, "floors.json"));
    let run = support::assay(&folder, &format!("{AGAINST} --floors new/floors.json"));
    assert_has(&run.exits(0).stdout, "did not exist then");
    let run = support::assay(&folder, "eval --against nothing");
    assert_has(&run.exits(2).stderr, "no such commit");
}
