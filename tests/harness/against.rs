//! `--against` catches each way of asking for less.

use tempfile::TempDir;

use crate::{assert_has, commit, replace, support, support::Run};

const PROJECT: &str = r#"
//- floors.json
{ "$reasons": {},
  "routes": { "fixture": "app", "labels": "routes.json", "strictParams": true,
    "min": { "uriRecall": 0.9, "precision": 1 }, "max": { "falsePositives": 0 },
    "patterns": { "hard": { "min": { "uriRecall": 0.5 } }, "*": { "min": { "uriRecall": 0.8 } } } },
  "http": { "fixture": "app", "labels": "http.json", "min": { "urlRecall": 1 } },
  "edges": { "fixture": "app", "labels": "edges.json", "min": { "recall": 1 } },
  "deps": { "fixture": "app", "labels": "deps.json", "min": { "recall": 1 } } }
//- routes.json
{ "ignore": [], "labels": [
  { "id": "r1", "pattern": "easy", "method": "GET", "uri": "a", "handler": "A@a" },
  { "id": "r2", "pattern": "easy", "method": "GET", "uri": "b" },
  { "id": "r3", "pattern": "hard", "method": "GET", "uri": "c" } ] }
//- http.json
{ "scope": ["js"], "ignore": [], "labels": [
  { "id": "h1", "pattern": "p", "file": "js/a/a.js", "line": 1, "method": "GET", "url": "/a", "route": null } ] }
//- edges.json
{ "exactMetadata": true, "labels": [
  { "id": "e1", "pattern": "p", "edge": { "source_file": "a", "target_file": "b", "edge_type": "call" } } ] }
//- deps.json
{ "language": "ts", "edges": { "a": ["b"], "b": [] } }
"#;

fn committed() -> TempDir {
    let folder = support::tree(PROJECT);
    commit(&folder);
    folder
}

fn against(folder: &TempDir) -> Run {
    support::assay(folder, "eval --validate --against HEAD")
}

#[test]
fn each_weakening_fails_until_it_has_a_reason() {
    let folder = committed();
    for (file, old, new, key) in [
        ("floors.json", "0.9", "0.89", "routes/total/uriRecall"),
        ("floors.json", r#", "precision": 1"#, "", "routes/total/precision"),
        (
            "floors.json",
            r#""falsePositives": 0"#,
            r#""falsePositives": 1"#,
            "routes/total/falsePositives",
        ),
        ("floors.json", "0.8", "0.7", "routes/*/uriRecall"),
        ("floors.json", "0.5", "0.4", "routes/hard/uriRecall"),
        (
            "floors.json",
            r#""*":"#,
            r#""easy": { "min": { "uriRecall": 0.7 } }, "*":"#,
            "routes/easy/uriRecall",
        ),
        ("floors.json", r#""*":"#, r#""easy":"#, "routes/*/uriRecall"),
        ("floors.json", r#""deps":"#, r#""$deps":"#, "deps/suite"),
        ("floors.json", "true", "false", "routes/strictParams"),
        ("routes.json", r#"{ "id": "r2""#, "// ", "routes/labels/r2"),
        ("routes.json", r#""uri": "b""#, r#""uri": "b", "expect": "absent""#, "routes/labels/r2"),
        ("routes.json", r#", "handler": "A@a""#, "", "routes/labels/r1"),
        ("routes.json", "easy", "hard", "routes/labels/r1"),
        ("routes.json", "[]", r#"["x/*"]"#, "routes/exempt/ignore x/*"),
        ("http.json", "js/a/a.js", "lib/a.js", "http/labels/h1"),
        ("http.json", r#"["js"]"#, r#"["js/a"]"#, "http/scope"),
        ("edges.json", r#""p","#, r#""p", "expect": "optional","#, "edges/labels/e1"),
        ("edges.json", "true", "false", "edges/exempt/exactMetadata off"),
        (
            "deps.json",
            r#""edges": { "a": ["b"],"#,
            r#""optional": { "a": ["b"] }, "edges": { "a": [],"#,
            "deps/labels/a -> b",
        ),
        ("deps.json", r#", "b": []"#, "", "deps/files/b"),
    ] {
        let originals = [file, "floors.json"].map(|path| (path, crate::read(&folder, path)));
        replace(&folder, file, old, new);
        assert_has(&against(&folder).exits(1).stdout, &format!("{key:?}"));
        replace(&folder, "floors.json", "{}", &format!(r#"{{ {key:?}: "It was wrong." }}"#));
        assert_has(&against(&folder).exits(0).stdout, "reason: It was wrong.");
        originals.iter().for_each(|(path, text)| support::write(&folder, path, text));
    }
}

#[test]
fn an_ignored_label_is_caught() {
    let folder = committed();
    replace(&folder, "http.json", "[]", r#"["js/a/a.js:1"]"#);
    assert_has(&against(&folder).exits(1).stdout, "label `h1` was turned optional or ignored");
}

#[test]
fn asking_for_more_passes() {
    let folder = committed();
    replace(&folder, "floors.json", "0.9", "1");
    replace(&folder, "floors.json", r#""hard": { "min": { "uriRecall": 0.5 } },"#, "");
    replace(&folder, "routes.json", "hard", "easy");
    replace(&folder, "http.json", r#"["js"]"#, "[]");
    std::fs::rename(folder.path().join("deps.json"), folder.path().join("moved.json")).unwrap();
    replace(&folder, "floors.json", "deps.json", "moved.json");
    against(&folder).exits(0);
}

#[test]
fn a_reason_serves_once() {
    let folder = committed();
    replace(&folder, "floors.json", "0.9", "0.7");
    replace(&folder, "floors.json", "{}", r#"{ "routes/*": "Harder labels." }"#);
    against(&folder).exits(0);
    commit(&folder);
    replace(&folder, "floors.json", "0.7", "0.6");
    against(&folder).exits(1);
}

#[test]
fn a_new_floors_file_passes_and_an_unknown_revision_does_not() {
    let folder = committed();
    support::write(&folder, "new/floors.json", crate::read(&folder, "floors.json"));
    let run = support::assay(&folder, "eval --validate --against HEAD --floors new/floors.json");
    assert_has(&run.exits(0).stdout, "did not exist then");
    assert_has(
        &support::assay(&folder, "eval --against nothing").exits(2).stderr,
        "no such commit",
    );
}
