//! `--html`, as far as it shows without a browser. `tests/ui` has the rest.

mod support;

use std::{fs, path::Path};

use serde_json::{Value, json};
use support::{assay, command, repository, run, tree, write};

/// The data that a page carries.
fn data(page: &Path) -> Value {
    let text = fs::read_to_string(page).unwrap();
    let (_, rest) = text.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_is_the_same_at_any_thread_count() {
    let scratch = tempfile::tempdir().unwrap();
    let [one, four] = ["1", "4"].map(|threads| {
        let mut extract = command(scratch.path());
        extract.env("RAYON_NUM_THREADS", threads).args([
            "extract",
            "--no-cache",
            "--html",
            threads,
        ]);
        run(extract.arg(repository().join("fixtures/lending-library"))).exits(0);
        fs::read(scratch.path().join(threads)).unwrap()
    });
    assert!(one == four);
}

#[test]
fn json_is_still_printed_beside_a_page() {
    let folder = tree("//- a.ts\nimport './b';\n//- b.ts\nimport './a';\n//- c.ts\nimport './a';");
    let facts = assay(&folder, "extract --html out/page.html --json").exits(0).json();
    assert_eq!(facts["dependencies"].as_array().unwrap().len(), 3);
    let page = data(&folder.path().join("out/page.html"));
    assert_eq!(page["links"], json!([[1], [0], [0]]));
    assert_eq!(page["cycles"], json!([[0, 1]]));
}

#[test]
fn a_label_cannot_quote_what_is_not_source_of_the_fixture() {
    let folder =
        tree("//- app/.env\nKEY=secret\n//- outside.php\nsecret\n//- app/routes.php\n<?php");
    let labels = [".env", "../outside.php", "routes.php"].map(|file| {
        json!({ "id": file, "pattern": "p", "method": "GET", "uri": file, "handler": null,
                "expect": "live", "file": file, "line": 1 })
    });
    write(&folder, "app/labels.json", json!({ "labels": labels }).to_string());
    let floors = json!({ "routes": { "fixture": "app", "min": { "uriRecall": 1 } } });
    write(&folder, "floors.json", floors.to_string());
    assay(&folder, "eval --root . --html page.html").exits(1);
    let page = data(&folder.path().join("page.html"));
    let quoted = [0, 1, 2].map(|fault| &page["faults"][fault]["excerpt"]["lines"]);
    assert_eq!(quoted, [&Value::Null, &Value::Null, &json!(["<?php"])]);
}

#[test]
fn a_failed_scan_is_shown_without_its_absolute_path() {
    let folder = tree("//- labels.json\n{}");
    let label = json!({ "id": "a", "pattern": "p", "method": "GET", "uri": "a", "expect": "live" });
    write(&folder, "labels.json", json!({ "labels": [label] }).to_string());
    let suite = json!({ "fixture": folder.path().join("gone"), "labels": "labels.json",
                        "min": { "uriRecall": 1 } });
    write(&folder, "floors.json", json!({ "routes": suite }).to_string());
    assay(&folder, "eval --root . --html page.html").exits(2);
    let errors = data(&folder.path().join("page.html"))["scanErrors"].to_string();
    assert!(errors.contains("\"…/gone:"), "{errors}");
}
