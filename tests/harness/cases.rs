//! A suite of many small cases.

use serde_json::json;
use tempfile::TempDir;

use crate::{CAT, assert_has, eval, read, replace, support};

/// Each root calls `g`, but `b/3` is reported to call `h`.
fn cases() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let roots = ["a/1", "a/2", "b/3"];
    let labels = roots.map(|root| {
        let (file, target) = (format!("{root}/m"), if root == "b/3" { "h" } else { "g" });
        let edge =
            json!({ "sourceFile": "m", "targetFile": "m", "targetSymbol": target, "type": "call" });
        support::write(
            &folder,
            &format!("cases/{root}/facts.json"),
            json!({ "edges": [edge] }).to_string(),
        );
        let edge =
            json!({ "sourceFile": file, "targetFile": file, "targetSymbol": "g", "type": "call" });
        json!({ "id": root, "pattern": &root[..1], "edge": edge })
    });
    support::write(&folder, "labels.json", json!({ "roots": roots, "labels": labels }).to_string());
    support::assay(&folder, &format!("init cases --labels labels.json {CAT}")).exits(0);
    folder
}

#[test]
fn one_crash_leaves_the_other_roots_reported() {
    let folder = cases();
    support::write(&folder, "cases/a/2/facts.json", "Traceback");
    let floors = read(&folder, "floors.json") + &read(&folder, "floors.record.jsonl");
    let results = eval(&folder, "--json --ratchet").exits(2).json();
    let suite = &results["scorers"]["edges"];
    assert_eq!(suite["onlyRoots"], json!(["a/1", "b/3"]));
    assert_eq!((&suite["totals"]["labelled"], &suite["totals"]["found"]), (&json!(2), &json!(1)));
    assert_eq!((&suite["checks"], &results["failures"]), (&json!([]), &json!([])));
    assert_has(results["scanErrors"][0]["message"].as_str().unwrap(), "cases/a/2");
    assert_eq!(read(&folder, "floors.json") + &read(&folder, "floors.record.jsonl"), floors);

    // The root that a tool crashed on is none that it got right.
    support::write(&folder, "cases/b/3/other.json", "Traceback");
    support::write(&folder, "cases/a/1/other.json", read(&folder, "cases/a/1/facts.json"));
    support::write(&folder, "cases/a/2/facts.json", read(&folder, "cases/a/1/facts.json"));
    let tools = "--extractor one='cat {}/facts.json' --extractor two='cat {}/other.json'";
    let run = support::assay(&folder, &format!("compare {tools} --json")).exits(2);
    assert_eq!((&run.json()["only"], &run.json()["best"]), (&json!([]), &json!([])));
    assert_has(&run.stderr, "Scoring two (2 of 2)");
}

#[test]
fn a_filtered_run_holds_the_record_and_changes_nothing() {
    let folder = cases();
    for filter in ["--app a", "--pattern a", "--app 'a/*' --only edges"] {
        let results = eval(&folder, &format!("{filter} --json")).exits(0).json();
        let suite = &results["scorers"]["edges"];
        assert_eq!(
            (&suite["totals"]["recall"], &suite["totals"]["precision"]),
            (&json!(1.0), &json!(1.0))
        );
        assert_eq!((&suite["raises"], &suite["fixed"]), (&json!([]), &json!([])));
        for flag in ["--ratchet", "--tight", "--against HEAD"] {
            eval(&folder, &format!("{filter} {flag}")).exits(2);
        }
    }
    eval(&folder, "--app a --format json --output part.json").exits(0);
    eval(&folder, "--format json --output whole.json").exits(0);
    support::assay(&folder, "diff whole.json part.json").exits(2);
    support::assay(
        &folder,
        &format!("score edges cases --labels labels.json --pattern b --min-recall 1 {CAT}"),
    )
    .exits(1);
    replace(&folder, "cases/a/1/facts.json", "\"g\"", "\"h\"");
    eval(&folder, "--app a").exits(1);
    eval(&folder, "--app b").exits(0);
}

#[test]
fn saved_facts_are_scored_again_with_no_scan() {
    let folder = cases();
    let compare = |command: &str, flags: &str| {
        support::assay(&folder, &format!("compare --extractor mine='{command}' --json {flags}"))
    };
    let first = compare("cat {}/facts.json", "--save-facts kept").exits(0).json();
    assert_has(&read(&folder, "kept/mine/edges/b/3.json"), r#""targetSymbol":"h""#);
    let again = compare("false", "--load-facts kept").exits(0).json();
    for key in ["totals", "misses", "extras", "peakBytes"] {
        assert_eq!(
            first["tools"]["mine"]["scorers"]["edges"][key],
            again["tools"]["mine"]["scorers"]["edges"][key]
        );
    }
    // A failed scan leaves no older facts to stand in for it.
    compare("false", "--save-facts kept --app b").exits(2);
    assert_has(&compare("false", "--load-facts kept").exits(2).stdout, "no such facts were saved");
}
