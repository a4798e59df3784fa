//! Wrong facts that must not go free.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{CAT, assert_has, eval, support};

/// One suite, with the files `a.ts`, `b.ts`, `lib/c.ts` and `logo.png`.
fn suite(scorer: &str, labels: Value, facts: Value, mut floors: Value) -> TempDir {
    let folder = support::tree("//- app/a.ts\n//- app/b.ts\n//- app/lib/c.ts\n//- app/logo.png\n");
    (floors["fixture"], floors["labels"]) = (json!("app"), json!("labels.json"));
    support::write(&folder, "floors.json", json!({ scorer: floors }).to_string());
    support::write(&folder, "labels.json", labels.to_string());
    support::write(&folder, "app/facts.json", facts.to_string());
    folder
}

fn every_pattern_is_precise() -> Value {
    json!({ "patterns": { "*": { "min": { "precision": 1 } } } })
}

#[test]
fn each_wrong_fact_counts_against_a_pattern_and_against_max_fp() {
    let route = |uri, file| json!({ "method": "GET", "uri": uri, "file": file, "line": 1 });
    let mut label = route("a", "a.ts");
    (label["id"], label["pattern"]) = (json!("a"), json!("plain"));
    let labels = json!({ "patternGlobs": { "library": ["lib"] }, "labels": [label] });
    for (file, pattern) in [("a.ts", "plain"), ("lib/c.ts", "library"), ("b.ts", "(unlabelled)")] {
        let facts = json!({ "routes": [route("a", "a.ts"), route("x", file), route("y", file)] });
        let folder = suite("routes", labels.clone(), facts, every_pattern_is_precise());
        assert_has(&eval(&folder, "").exits(1).stdout, &format!("routes: {pattern}: precision is"));
        let score = format!("score routes app --labels labels.json {CAT} --max-fp");
        support::assay(&folder, &format!("{score} 1")).exits(1);
        support::assay(&folder, &format!("{score} 2")).exits(0);
    }
}

fn dependencies(prefix: &str, key: &str, targets: &[&str]) -> TempDir {
    let labels = json!({ "language": "ts", "patternGlobs": { "library": ["lib"] },
        "edges": { "a.ts": ["b.ts"], "b.ts": [], "lib/c.ts": ["b.ts"] } });
    let links = targets.iter().map(|to| ("a.ts", *to)).chain([("lib/c.ts", "b.ts")]);
    let rows = links.map(
        |(from, to)| json!({ "from": format!("{prefix}{from}"), key: format!("{prefix}{to}") }),
    );
    suite(
        "deps",
        labels,
        json!({ "dependencies": Vec::from_iter(rows) }),
        every_pattern_is_precise(),
    )
}

#[test]
fn a_dependency_on_nothing_is_wrong_and_one_on_an_unlabelled_file_is_counted() {
    let folder = dependencies("", "to", &["b.ts", "logo.png"]);
    assert_has(&eval(&folder, "").exits(0).stdout, "1 on unlabelled files");
    let results = eval(&folder, "--json").json();
    assert_eq!(results["scorers"]["deps"]["patterns"]["library"]["found"], 1);
    for invented in ["gone.ts", "lib", "../b.ts"] {
        let folder = dependencies("", "to", &["b.ts", invented]);
        assert_has(
            &eval(&folder, "").exits(1).stdout,
            &format!("no such file: a.ts -> {invented}"),
        );
    }
}

#[test]
fn when_nothing_is_found_the_likely_cause_is_named() {
    let report = |folder: &TempDir| eval(folder, "").exits(1).stdout;
    assert_has(
        &report(&dependencies("app/", "to", &["b.ts"])),
        "the facts' paths start with `app/`",
    );
    let folder = dependencies("", "target", &["b.ts"]);
    assert_has(&report(&folder), "does not know `dependencies[].target`");
    for (facts, cause) in [
        (r#"{"dependancies": []}"#, "does not know `dependancies`"),
        (r#"{"dependencies": []}"#, "reported nothing"),
        (
            r#"{"dependencies": [{"from": "c.ts", "to": "x.ts"}]}"#,
            "the labels' paths start with `lib/`",
        ),
        (
            r#"{"dependencies": [{"from": "a.ts", "external": "npm:b"}]}"#,
            "no fact was scored: 1 external",
        ),
    ] {
        support::write(&folder, "app/facts.json", facts);
        assert_has(&report(&folder), cause);
    }
}

#[test]
fn a_call_that_is_paired_with_another_handler_is_a_wrong_pair() {
    let call = |handler: Option<&str>| {
        json!({ "id": "c", "pattern": "p", "file": "a.ts", "line": 1, "method": "GET", "url": "/a",
            "route": "GET /a", "handler": handler })
    };
    for (labelled, reported, code) in [
        (Some("Shop@index"), Some("Admin@index"), 1),
        (Some("Shop@index"), Some("App\\Shop::index"), 0),
        (Some("Shop@index"), None, 0),
        (None, Some("Admin@index"), 0),
    ] {
        let (labels, facts) =
            (json!({ "labels": [call(labelled)] }), json!({ "calls": [call(reported)] }));
        let folder = suite("http", labels, facts, json!({ "max": { "wrongPairs": 0 } }));
        eval(&folder, "").exits(code);
    }
}
