//! The history of the floors on the page of `--html`. `tests/ui` has how it is shown.

use std::{path::Path, process::Command};

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::{assert_has, eval, project, read, support};

/// `save` commits all, and `floors` writes a floor on recall and one on wrong facts first.
const SHELL: &str = r#"set -e
git() { command git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false "$@"; }
save() { git add -A; git commit -q --allow-empty -m "$1"; }
floors() {
  echo '{"routes": {"fixture": "app", "min": {"uriRecall": '$2'}, "max": {"falsePositives": '$3'}}}' > ${4:-floors.json}
  save "$1"
}
merge() { git merge -q --no-commit --no-ff -s ours side; floors merge "$@"; }
git init -q -b main
floors first 0.1 9
"#;

fn repository(script: &str) -> TempDir {
    let folder = project("");
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", &format!("{SHELL}{script}")]).current_dir(&folder).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
}

/// The changes after the first commit, sorted, and then the gaps. `?` marks where the history is cut.
fn history(folder: impl AsRef<Path>, arguments: &str) -> Vec<String> {
    eval(&folder, &format!("--html page.html {arguments}")).exits(0);
    let page = read(&folder, "page.html");
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    let history = &serde_json::from_str::<Value>(data).unwrap()["history"];
    let list = |value: &Value| value.as_array().unwrap().clone();
    let changes = list(&history["floors"]).into_iter().flat_map(|floor| {
        list(&floor["steps"]).into_iter().map(|step| {
            let commit = &history["commits"][step["at"].as_u64().unwrap() as usize];
            let from = if commit["cut"] == true { "?".into() } else { step["from"].to_string() };
            format!("{}: {from} to {}", commit["subject"].as_str().unwrap(), step["to"])
        })
    });
    let gaps = list(&history["gaps"]).into_iter().map(|gap| gap.as_str().unwrap().to_owned());
    changes.filter(|change| !change.starts_with("first: null")).sorted().chain(gaps).collect()
}

#[test]
fn a_merge_shows_only_what_it_changed_itself() {
    let branched = |side, main, merged| {
        let script = format!(
            "git switch -qc side; floors side {side}; git switch -q main; floors main {main}; merge {merged}"
        );
        let changes = history(repository(&script), "");
        assert_eq!(changes.iter().filter(|it| !it.starts_with("merge")).count(), 2, "{changes:?}");
        changes.into_iter().filter(|it| it.starts_with("merge")).join(", ")
    };
    assert_eq!(branched("0.5 9", "0.1 8", "0.5 8"), "");
    // The side branch lowers a floor, which is its doing and not the merge's.
    assert_eq!(branched("0.05 9", "0.1 8", "0.05 8"), "");
    assert_eq!(branched("0.5 9", "0.3 9", "0.5 9"), "");
    assert_eq!(branched("0.5 9", "0.3 9", "0.3 9"), "merge: 0.5 to 0.3");
    assert_eq!(branched("0.1 7", "0.1 8", "0.1 8"), "merge: 7.0 to 8.0");
    assert_eq!(branched("0.5 9", "0.1 8", "0.1 8"), "merge: 0.5 to 0.1");
}

#[test]
fn a_gain_that_a_merge_throws_away_is_a_lowering() {
    let script =
        "git switch -qc side; floors side 0.5 9; git switch -q main; save other; merge 0.1 9";
    assert_eq!(history(repository(script), ""), ["merge: 0.5 to 0.1", "side: 0.1 to 0.5"]);
}

#[test]
fn a_file_is_followed_through_moves_and_a_copy_is_new() {
    let folder = repository(
        "git branch side; rm floors.json; floors moved 0.2 9 gate.json
         git switch -q side; floors side 0.1 8; git switch -q main; merge 0.2 8 gate.json
         mkdir ci; git mv gate.json 'ci/the gate.json'; save again
         floors copied 0.2 8 copy.json",
    );
    let moved = history(&folder, "--root . --floors 'ci/the gate.json'");
    assert_eq!(moved, ["moved: 0.1 to 0.2", "side: 9.0 to 8.0"]);
    let copied = history(&folder, "--root . --floors copy.json");
    assert_eq!(copied, ["copied: null to 0.2", "copied: null to 8.0"]);
}

#[test]
fn a_version_that_cannot_be_read_is_named_and_passed_over() {
    let folder = repository(
        "floors comma 0.2,, 9; floors quoted '\"0.2\"' 9; floors mended 0.3 9
         rm floors.json; save deleted; floors back 0.3 9",
    );
    let lines = history(&folder, "");
    let (changes, gaps) = lines.split_at(5);
    assert_eq!(
        changes.join(", "),
        "back: null to 0.3, back: null to 9.0, deleted: 0.3 to null, deleted: 9.0 to null, mended: 0.1 to 0.3"
    );
    assert_eq!(gaps.len(), 2);
    assert_has(&gaps[1], "cannot be read (routes: uriRecall takes a number");
}

#[test]
fn a_shallow_clone_does_not_say_when_a_floor_was_set() {
    let folder = repository(
        r#"save other; floors raised 0.2 9; git clone -q --depth 2 "file://$PWD" shallow"#,
    );
    let lines = history(folder.path().join("shallow"), "");
    assert_eq!(lines[..3], ["other: ? to 0.1", "other: ? to 9.0", "raised: 0.1 to 0.2"]);
    assert_has(&lines[3], "git fetch --unshallow");
}

#[test]
fn outside_git_there_is_no_history() {
    let folder = project(r#""min": {"uriRecall": 0.5}"#);
    assert_eq!(history(&folder, ""), [""; 0]);
    support::write(&folder, ".git", "gitdir: nowhere");
    assert_eq!(history(&folder, ""), [""; 0]);
}
