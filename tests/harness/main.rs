//! The harness, through the command line. Facts are written out, so no extractor is involved
//! unless a test says so.

#![cfg(unix)]

mod against;
mod cases;
mod docs;
mod extractors;
mod floors;
mod history;
mod imports;
mod interrupts;
mod marks;
mod perturb;
mod record;
mod reports;
mod start;
#[path = "../support/mod.rs"]
mod support;
mod wrong_facts;

use std::path::Path;

use support::Run;
use tempfile::TempDir;

/// The extractor prints the tree's `facts.json`.
const CAT: &str = "--extractor 'cat {}/facts.json'";

/// Two of three routes are found, one with a wrong handler, and two wrong routes are reported.
const PROJECT: &str = r#"
//- app/labels.json
{"labels": [
  {"id": "home", "pattern": "plain", "method": "GET", "uri": "/", "file": "web.php", "line": 1},
  {"id": "users", "pattern": "group", "method": "GET", "uri": "admin/users", "handler": "Users@index", "file": "web.php", "line": 4},
  {"id": "roles", "pattern": "group", "method": "GET", "uri": "admin/roles", "handler": "Roles@index", "file": "web.php", "line": 5},
  {"id": "old", "pattern": "comment", "method": "GET", "uri": "old", "expect": "absent"}
]}
//- app/facts.json
{"routes": [
  {"method": "GET", "uri": "/"},
  {"method": "GET", "uri": "admin/users", "handler": "App\\Users@show", "file": "web.php", "line": 4},
  {"method": "GET", "uri": "roles", "handler": "App\\Roles@index", "file": "web.php", "line": 5},
  {"method": "GET", "uri": "old", "file": "web.php", "line": 9}
]}
"#;

/// [`PROJECT`] with one suite, whose floors are given.
fn project(floors: &str) -> TempDir {
    let folder = support::tree(PROJECT);
    set_floors(&folder, floors);
    folder
}

fn set_floors(folder: impl AsRef<Path>, floors: &str) {
    support::write(
        folder,
        "floors.json",
        format!(r#"{{"routes": {{"fixture": "app", {floors}}}}}"#),
    );
}

fn eval(folder: impl AsRef<Path>, arguments: &str) -> Run {
    support::assay(folder, &format!("eval {CAT} {arguments}"))
}

fn read(folder: impl AsRef<Path>, path: &str) -> String {
    std::fs::read_to_string(folder.as_ref().join(path)).unwrap()
}

#[track_caller]
fn replace(folder: impl AsRef<Path>, path: &str, old: &str, new: &str) {
    let text = read(&folder, path);
    assert_has(&text, old);
    support::write(folder, path, text.replacen(old, new, 1));
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

fn commit(folder: impl AsRef<Path>) {
    let script = "git init -q && git add -A --no-warn-embedded-repo && git -c user.name=Test -c user.email=test@example.com \
        -c commit.gpgsign=false commit -q --allow-empty -m Test";
    let status = std::process::Command::new("sh").args(["-c", script]).current_dir(folder).status();
    assert!(status.unwrap().success());
}
