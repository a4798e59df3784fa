//! The deps scorer.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{check, check_refused};
use crate::score::Scorer;

fn dependencies(links: &[(&str, &str)]) -> Value {
    json!({ "dependencies": links.iter().map(|(from, to)| json!({ "from": from, "to": to })).collect_vec() })
}

#[test]
fn deps() {
    let labels = json!({ "language": "ts", "edges": { "a": ["b", "c"], "b": [], "c": [] }, "optional": { "b": ["c"] } });
    // Right, the same again, wrong, optional, and two with an end that is no key.
    let facts =
        dependencies(&[("a", "b"), (".\\a", "b"), ("b", "a"), ("b", "c"), ("a", "x"), ("x", "a")]);
    let totals = "recall 1/2, precision 1/2, labelled 2, reported 2, found 1, falsePositives 1, wrongFacts 1";
    assert_snapshot!(check("deps", labels, facts, totals, "a -> c:dependency"));
}

#[test]
fn a_dependency_on_nothing_is_wrong_unless_it_is_optional() {
    let labels = json!({ "language": "ts", "patternGlobs": { "odd": ["b"] },
        "edges": { "a": [], "b": ["ghost1"] }, "optional": { "a": ["ghost2"] } });
    let links =
        [("b", "ghost1"), ("a", "ghost2"), ("a", "ghost3"), ("b", "folder"), ("x", "ghost4")];
    let mut facts = dependencies(&links);
    let rows = facts["dependencies"].as_array_mut().unwrap();
    rows.extend([json!({ "from": "a", "external": "npm:x" }), json!({ "from": "a" })]);
    let totals = "recall 1/1, precision 1/3, labelled 1, reported 3, found 1, falsePositives 2, wrongFacts 2";
    assert_snapshot!(check("deps", labels, facts, totals, ""));
}

#[test]
fn go_targets_are_folders() {
    let labels = json!({ "language": "go", "edges": { "main.go": ["p"], "p/p.go": [] } });
    let facts = dependencies(&[("main.go", "p"), ("p/p.go", "."), ("main.go", "folder")]);
    let totals = "recall 1/1, precision 1/2, labelled 1, reported 2, found 1, falsePositives 1, wrongFacts 1";
    assert_snapshot!(check("deps", labels, facts, totals, ""));
}

#[test]
fn only_files_in_scope_and_not_excluded_are_scored() {
    let labels = json!({ "language": "ts", "unreviewed": true, "scope": ["./s"], "exclude": ["s/gen", "s/*.d", "s/[id]"],
        "edges": { "s/a": ["s/b/c.d"], "s/b/c.d": [], "s/c.d": ["s/a"], "s/gen/a": ["s/a"], "s/[id]": ["s/a"], "t/a": ["s/a"] } });
    let facts = dependencies(&[("s/b/c.d", "s/a"), ("s/a", "t/a"), ("t/a", "s/a")]);
    let totals =
        "recall 0/1, precision 0/1, labelled 1, reported 1, falsePositives 1, wrongFacts 1";
    assert_snapshot!(check("deps", labels, facts, totals, "s/a -> s/b/c.d:dependency"));
}

#[test]
fn a_key_with_a_dollar_is_a_comment_unless_it_is_a_path() {
    let labels = json!({ "language": "ts", "optional": { "$why": ["Two", "lines."] },
        "edges": { "$comment": "Text.", "$id.tsx": ["a"], "$lib/b": ["a"], "a": [] } });
    let facts = dependencies(&[("$id.tsx", "a"), ("$lib/b", "a")]);
    let totals = "recall 2/2, precision 2/2, labelled 2, reported 2, found 2";
    check("deps", labels, facts, totals, "");
    check_refused("deps", json!({ "language": "ts", "edges": [] }), "expected an object");

    let (_, schema) = Scorer::named("deps").unwrap().schemas[0];
    let edges = &schema().to_value()["properties"]["edges"];
    assert_eq!(edges["additionalProperties"]["type"], "array");
    assert!(edges["patternProperties"].is_object());
}
