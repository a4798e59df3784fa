//! The arch scorer.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{check, check_refused, check_warned, load, score_with};
use crate::score::{Options, Scorer};

fn finding_labels(rows: Value) -> Value {
    json!({ "expected-findings.json": { "apps": { "$comment": "", "x": { "repos": ["r"] } }, "rows": rows } })
}

fn row(id: &str, mut fields: Value) -> Value {
    (fields["id"], fields["app"]) = (json!(id), json!("x"));
    fields
}

fn end(file: &str) -> Value {
    json!({ "file": file, "element": format!("{file}#Name"), "line": 7 })
}

fn package(name: &str) -> Value {
    json!({ "element": name, "external": { "ecosystem": "npm" } })
}

#[test]
fn findings() {
    let labels = finding_labels(json!([
        row(
            "a",
            json!({ "kind": "violation", "from": { "file": "./a" }, "to": { "file": "b", "symbol": "Name" }, "edgeType": "call" })
        ),
        row(
            "b",
            json!({ "kind": "violation", "from": { "file": "a" }, "to": { "external": "npm:pg" }, "category": "vendor" })
        ),
        row(
            "c",
            json!({ "kind": "violation", "rule": "private-layer", "from": { "file": "c" }, "to": { "external": "npm:ky" } })
        ),
        row("d", json!({ "kind": "warning", "layer": "Web" })),
        row("e", json!({ "kind": "allowed", "from": { "file": "e" } })),
        row("f", json!({ "kind": "none", "from": { "file": "f" } })),
    ]));
    let facts = json!({ "findings": [
        { "kind": "violation", "source": end("a"), "target": end("b"), "edgeType": "import" }, // one bundle
        { "kind": "violation", "source": end("a"), "target": end("b"), "edgeType": "call" },   // with this
        { "kind": "violation", "source": end("a"), "target": package("pg") },
        { "kind": "violation", "rule": "disallowed-layer", "source": end("c"), "target": package("ky") }, // wrong rule
        { "kind": "warning", "source": { "file": "d", "element": "D", "layer": "Web" } },
        { "kind": "uncovered", "source": end("e"), "target": { "file": "b", "element": "App\\B" } }, // forbidden
        { "kind": "error", "layer": "Db" },                                                    // unlabelled
        { "kind": "allowed", "source": end("f") },                                             // not scored
    ]});
    let totals = "recall 3/4, precision 3/6, expected 4, reported 6, matched 3, falsePositives 3, wrongFacts 3";
    assert_snapshot!(check("arch", labels, facts, totals, "c:finding"));
}

#[test]
fn a_finding_must_agree_with_all_that_a_row_states() {
    let source = |element: &str| json!({ "source": { "file": "a", "element": element } });
    let symbol = || json!({ "from": { "symbol": "Desk" } });
    let external = || json!({ "to": { "external": "npm:pg" } });
    for (mut wanted, mut finding, fits) in [
        (json!({ "rule": "config" }), json!({ "rule": "config" }), true),
        (json!({ "rule": "config" }), json!({}), false),
        (json!({ "edgeType": "call" }), json!({}), true),
        (json!({ "edgeType": "call" }), json!({ "edgeType": "import" }), false),
        (json!({ "layer": "A" }), json!({ "layer": "B" }), false),
        (json!({ "from": { "file": "a" } }), json!({}), false),
        (json!({ "to": { "file": "a" } }), json!({ "target": end("b") }), false),
        (external(), json!({ "target": package("ky") }), false),
        (external(), json!({ "target": { "element": "pg" } }), false),
        (
            json!({ "from": { "external": "npm:pg", "file": "a" } }),
            json!({ "source": package("pg") }),
            true,
        ),
        (symbol(), source("Desk"), true),
        (symbol(), source("App\\Desk::lend"), true),
        (symbol(), source("a#Desk.lend()"), true),
        (symbol(), source("a#FrontDesk"), false),
        (symbol(), source("a#Desk.lend.now"), false),
    ] {
        (wanted["kind"], finding["kind"]) = (json!("error"), json!("error"));
        let (labels, facts) =
            (finding_labels(json!([row("a", wanted)])), json!({ "findings": [finding] }));
        let score = score_with("arch", &labels, &facts, Options::default());
        assert_eq!(score.misses.is_empty(), fits, "{labels} {facts}");
    }
}

#[test]
fn a_row_with_no_file_competes_with_those_that_name_one() {
    let labels = finding_labels(json!([
        row("a", json!({ "kind": "error" })),
        row("b", json!({ "kind": "error", "from": { "file": "a" } })),
        row("c", json!({ "kind": "error", "from": { "file": "c" } })),
    ]));
    let facts = json!({ "findings": [
        { "kind": "error", "source": end("a") },
        { "kind": "error", "source": end("b") },
    ]});
    let totals = "recall 2/3, precision 2/2, expected 3, reported 2, matched 2";
    check("arch", labels, facts, totals, "c:finding");
}

fn smell_labels(rows: Value) -> Value {
    let complete =
        json!({ "$comment": "", "x": ["layer-cycle", "vendor-leak"], "y": ["layer-skip"] });
    json!({ "apps": { "x": {}, "y": {} }, "complete": complete, "rows": rows })
}

#[test]
fn smells() {
    let mut labels = finding_labels(json!([row("a", json!({ "kind": "none" }))]));
    labels["expected-smells.json"] = smell_labels(json!([
        row(
            "a",
            json!({ "type": "layer-cycle", "layers": ["B", " A "], "files": ["./b", "a"], "contains": "A → B" })
        ),
        row("b", json!({ "type": "vendor-leak", "files": ["a"] })),
        row("c", json!({ "type": "vendor-leak", "layers": ["A"] })),
        row("d", json!({ "type": "vendor-leak", "contains": "ky" })),
        row("e", json!({ "type": "layer-skip" })),
    ]));
    let facts = json!({ "smells": [
        { "type": "layer-cycle", "involvedLayers": ["A", "B"], "involvedFiles": ["a", "b"], "description": "A → B → A" },
        { "type": "vendor-leak", "involvedFiles": ["a", "b"], "description": "pg" }, // fits no row
        { "type": "vendor-leak", "involvedFiles": ["a"], "source": "metrics" },      // not from rules
        { "type": "layer-skip" },                                                    // complete only in y
    ]});
    let totals = "smellRecall 1/4, smellPrecision 1/3, wrongFacts 2";
    assert_snapshot!(check("arch", labels, facts, totals, "b:smell c:smell d:smell"));
}

#[test]
fn an_app_with_only_smell_labels_has_its_findings_unjudged() {
    let labels = json!({ "expected-smells.json": smell_labels(json!([row("a", json!({ "type": "layer-cycle" }))])) });
    let facts = json!({ "findings": [{ "kind": "error" }], "smells": [{ "type": "layer-cycle" }] });
    assert!(score_with("arch", &labels, &facts, Options::default()).failures.is_empty());
    check("arch", labels, facts, "smellRecall 1/1, smellPrecision 1/1", "");
}

#[test]
fn naming_one_file_means_its_folder() {
    let labels = finding_labels(json!([row("a", json!({ "kind": "error" }))]));
    let smells = smell_labels(json!([row("b", json!({ "type": "layer-cycle" }))]));
    let read = |path: &std::path::Path| match path.to_str().unwrap() {
        "expected-findings.json" => Ok(labels["expected-findings.json"].to_string()),
        "expected-smells.json" => Ok(smells.to_string()),
        other => anyhow::bail!("cannot read {other}"),
    };
    for name in ["expected-findings.json", "expected-smells.json"] {
        let both = Scorer::named("arch")
            .unwrap()
            .labels(name.as_ref(), crate::score::Store::of_files(&read))
            .unwrap();
        assert_eq!(both.entries().len(), 2);
    }
    assert_eq!(load("arch", &labels).unwrap().entries().len(), 1);
}

#[test]
fn a_row_of_an_unknown_type_gets_a_warning() {
    let smells = smell_labels(json!([row("a", json!({ "type": "layer-cycel" }))]));
    check_warned("arch", json!({ "expected-smells.json": smells }), "`layer-cycel` is no type");
}

#[test]
fn labels_without_their_apps_are_refused() {
    let smells = |file: Value| json!({ "expected-smells.json": file });
    for (labels, cause) in [
        (json!({}), "holds neither"),
        (smells(json!({ "rows": [] })), "missing field `complete`"),
        (smells(json!({ "complete": {}, "rows": [] })), "name no app"),
        (
            smells(json!({ "apps": { "x": {} }, "complete": { "z": [] }, "rows": [] })),
            "the app `z`",
        ),
        (finding_labels(json!([{ "id": "a", "app": "z", "kind": "error" }])), "the app `z`"),
    ] {
        check_refused("arch", labels, cause);
    }
}
