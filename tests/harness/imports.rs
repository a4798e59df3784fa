//! The importers of `assay labels import`, but for artisan's.

use itertools::Itertools;
use protobuf::Message;
use scip::types::{Document, Index, Metadata, Occurrence, ToolInfo};
use serde_json::{Value, json};

use crate::{assert_has, read, support};

/// The ids and patterns of the labels, or the error.
fn openapi(files: &str, flags: &str) -> String {
    let folder = support::tree(&format!("//- api\n{files}"));
    let run = support::assay(&folder, &format!("labels import --openapi api {flags}"));
    if run.code != 0 {
        assert!(!folder.path().join("labels.json").exists());
        return run.exits(2).stderr;
    }
    let file: Value = serde_json::from_str(&read(&folder, "labels.json")).unwrap();
    let text = |label: &Value| {
        ["id", "pattern"].map(|key| label[key].as_str().unwrap().to_owned()).join(" ")
    };
    file["labels"].as_array().unwrap().iter().map(text).join(", ") + &run.stderr
}

#[test]
fn openapi_2_has_one_base_path() {
    let api = r#"{"swagger": "2.0", "basePath": "/v1/", "paths": {"x-note": 1, "/": {"get": {}, "head": {}},
        "/a/{id}": {"parameters": [], "x-own": {}, "head": {"tags": ["Pets "]}}, "/b?x=1": {"PUT": {}}, "/b#2": {"put": {}}}}"#;
    assert_eq!(openapi(api, ""), "GET v1 untagged, HEAD v1/a/{id} pets, PUT v1/b untagged");
    assert_eq!(openapi(api, "--base-path /"), "GET / untagged, HEAD a/{id} pets, PUT b untagged");
}

#[test]
fn openapi_3_takes_the_nearest_server_and_follows_references() {
    let api = "
openapi: 3.0.3
servers:
  - url: '{scheme}://{tenant}.example.com:8443/api/{version}'
    variables: { scheme: { default: https }, version: { default: 2.0 } }
  - url: /other
paths:
  /a: &a
    get: {}
    post: { servers: [{ url: '//uploads.example.com' }] }
  /b: { <<: *a, servers: [{ url: ./b }] }
  /c: { $ref: '#/paths/~1a', put: {} }
  /d: { $ref: 'parts/d.yaml#/item' }
//- parts/d.yaml
item: { $ref: e.json }
//- parts/e.json
{ \"delete\": {} }
";
    let labels = openapi(api, "").replace(" untagged", "");
    let expected = "POST a, GET api/2.0/a, GET api/2.0/c, PUT api/2.0/c, DELETE api/2.0/d, POST b, GET b/b, POST c";
    assert_eq!(labels.split_once("The labels").unwrap().0, expected);
    assert_has(&labels, "Others have `/other`");
}

#[test]
fn an_openapi_file_that_cannot_be_read_whole_is_refused() {
    for (api, cause) in [
        ("paths: {/a: {get: {}}}", "no OpenAPI description"),
        ("openapi: 3.1.0", "no operation"),
        ("{openapi: 3, paths: {\"/a\": {gte: {}}}}", "/a: `gte` is no HTTP method"),
        ("openapi: 3\npaths: {/a: {$ref: '#/paths/~1a'}}", "form a circle"),
        ("openapi: 3\npaths: {/a: {$ref: '#/gone'}}", "there is no `#/gone`"),
        ("openapi: 3\npaths: {/a: {$ref: 'https://example.com/a'}}", "is not fetched"),
        ("openapi: 3\nservers: [{url: example.com/v1}]\npaths: {/a: {get: {}}}", "--base-path"),
        ("openapi: 3\npaths:\n  /a: {get: {}}\n  /a: {put: {}}", "a key is repeated"),
    ] {
        assert_has(&openapi(api, ""), cause);
    }
}

/// Each file has occurrences as `LINE SYMBOL`, with a `=` before the line of a definition.
fn imported_index(files: &[(&str, &[&str])]) -> Value {
    let occurrence = |written: &&str| {
        let (line, symbol) = written.trim_start_matches('=').split_once(' ').unwrap();
        Occurrence {
            range: vec![line.parse::<i32>().unwrap() - 1, 0, 1],
            symbol: if symbol.starts_with("local") {
                symbol.to_owned()
            } else {
                format!("s m p 1 {symbol}")
            },
            symbol_roles: written.starts_with('=').into(),
            ..Default::default()
        }
    };
    let documents = files.iter().map(|(path, occurrences)| Document {
        relative_path: path.to_string(),
        occurrences: occurrences.iter().map(occurrence).collect(),
        ..Default::default()
    });
    let metadata = Metadata { tool_info: Some(ToolInfo::default()).into(), ..Default::default() };
    let index = Index {
        metadata: Some(metadata).into(),
        documents: documents.collect(),
        ..Default::default()
    };
    let (folder, bytes) = (tempfile::tempdir().unwrap(), index.write_to_bytes().unwrap());
    support::write(&folder, "index.scip", &bytes[..bytes.len() - 3]);
    assert_has(
        &support::assay(&folder, "labels import --scip index.scip").exits(2).stderr,
        "cut short",
    );
    support::write(&folder, "index.scip", bytes);
    support::assay(&folder, "labels import --scip index.scip").exits(0);
    for scorer in ["deps", "refs"] {
        let gate = "--labels labels.json --extractor 'cat index.scip' --min-recall 1 --max-fp 0";
        support::assay(&folder, &format!("score {scorer} . {gate}")).exits(0);
    }
    serde_json::from_str(&read(&folder, "labels.json")).unwrap()
}

#[test]
fn an_index_with_modules_gives_imports_as_dependencies() {
    let labels = imported_index(&[
        (
            "a.ts",
            &[
                "=1 a/",
                "1 c/f().",
                "1 b/",
                "=3 local 1",
                "4 local 1",
                "4 c/f().",
                "5 c/T#`<constructor>`().",
                "6 far/g().",
            ],
        ),
        ("b.ts", &["=1 b/", "1 c/"]),
        (
            "c.ts",
            &[
                "=1 c/",
                "=1 c/f().",
                "=2 c/f().",
                "=2 c/f().(x)",
                "3 c/f().(x)",
                "=5 c/T#",
                "=6 c/T#`<constructor>`().",
            ],
        ),
        ("script.ts", &["=1 script/"]),
    ]);
    assert_eq!(labels["edges"], json!({ "a.ts": ["b.ts"], "b.ts": ["c.ts"], "c.ts": [] }));
    assert_eq!(labels["indirect"], json!({ "a.ts": [4] }));
    assert_eq!(labels["optional"], json!({ "a.ts": ["c.ts"] }));
    assert_eq!(
        labels["references"],
        json!({ "a.ts": [[4, "c.ts", 2, "f", "function"], [5, "c.ts", 5, "T", "type"]] })
    );
    assert_eq!(
        (&labels["unresolved"], &labels["locals"]),
        (&json!({ "a.ts": [1] }), &json!({ "a.ts": [3] }))
    );
}

#[test]
fn an_index_without_modules_gives_uses_as_dependencies() {
    let java = imported_index(&[
        ("A.java", &["=1 p/A#", "2 p/B#m().", "3 p/A#"]),
        ("B.java", &["=2 p/B#m()."]),
    ]);
    assert_eq!(java["edges"], json!({ "A.java": ["B.java"], "B.java": [] }));
    let go = imported_index(&[
        ("main.go", &["3 p/F()."]),
        ("p/f.go", &["=2 p/F()."]),
        ("p/g.go", &["=1 p/G().", "2 p/F()."]),
    ]);
    assert_eq!(go["edges"], json!({ "main.go": ["p"], "p/f.go": [], "p/g.go": [] }));
}

#[test]
fn the_facts_of_a_trusted_tool_become_labels_for_each_scorer() {
    let (folder, app) =
        (tempfile::tempdir().unwrap(), support::repository().join("fixtures/lending-library"));
    let app = shell_words::quote(app.to_str().unwrap());
    support::write(
        &folder,
        "facts.json",
        support::assay(&folder, &format!("extract {app} --json")).exits(0).stdout,
    );
    let import = |flags: &str| {
        support::assay(&folder, &format!("labels import --facts facts.json --force {flags}"))
    };
    assert_has(&import("").exits(2).stderr, "choose one with --scorer");
    assert_has(
        &import("--scorer marks").exits(2).stderr,
        "only for routes, http, edges, refs, deps",
    );
    support::write(
        &folder,
        "none.json",
        r#"{"routes": [], "calls": [], "symbols": [], "edges": [], "dependencies": []}"#,
    );
    for scorer in ["routes", "http", "edges", "refs", "deps"] {
        import(&format!("--scorer {scorer}")).exits(0);
        let score = format!("score {scorer} {app} --labels labels.json --min-recall 1 --max-fp 0");
        support::assay(&folder, &score).exits(0);
        support::assay(&folder, &format!("{score} --extractor 'cat none.json'")).exits(1);
    }
}

#[test]
fn absolute_paths_start_at_the_tree_that_is_named() {
    let (folder, tree) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = tree.path().canonicalize().unwrap().join("a.py");
    support::write(
        &folder,
        "facts.json",
        json!({ "marks": [{ "kind": "k", "file": file, "line": 4.0 }] }).to_string(),
    );
    assert_has(
        &support::assay(&folder, "labels import --facts facts.json").exits(2).stderr,
        "--tree",
    );
    support::assay(
        &folder,
        &format!("labels import --facts facts.json --partial --tree {:?}", tree.path()),
    )
    .exits(0);
    assert_has(
        &read(&folder, "labels.json"),
        r#"{"id":"a.py k","kind":"k","file":"a.py","line":4}"#,
    );
    assert_has(&read(&folder, "labels.json"), r#""partial": true"#);
}
