//! The refs scorer.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{check, check_refused, figures, labels_text, load, score_with};
use crate::score::Options;

/// `a` has the functions `f` on lines 2 to 5 and `T.g` on 7 to 9; `b` has two `save`s and a class.
fn labels() -> Value {
    json!({
        "calls": { "./a": [
            [3, "b", 20, "save", "typed"], [4, "./b", 20, "save", "typed"], [4, "b", 20, "save", "typed"],
            [7, "b", 30, "save", "chained"], [10.0, "b", 10, "Book", "constructor"],
        ] },
        "unresolved": { "a": [5] },
        "indirect": { "c": [1] },
        "functions": { "a": [[7, 9, "T.g"], [2, 5, "f"]], "b": [[20, 21, "Book.save"], [30, 31, "Loan.save"]] },
    })
}

/// A call from `a` to `save` in `b`, with these keys changed.
fn edge(changes: Value) -> Value {
    let mut edge =
        json!({ "sourceFile": "a", "targetFile": "b", "targetSymbol": "save", "type": "call" });
    edge.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    edge
}

/// The four ratios.
fn ratios(labels: &Value, edges: &[Value]) -> String {
    let facts = json!({ "edges": Vec::from_iter(edges.iter().cloned().map(edge)) });
    let totals = score_with("refs", labels, &facts, Options::default()).totals;
    let fraction = |part, whole| format!("{}/{}", totals.get(part), totals.get(whole));
    let parts = [
        ("found", "labelled"),
        ("found", "reported"),
        ("pairsFound", "pairsLabelled"),
        ("pairsFound", "pairsReported"),
    ];
    parts.map(|(part, whole)| fraction(part, whole)).join(" ")
}

#[test]
fn sites_are_scored_one_by_one() {
    let edges = [
        // Right on 3 and twice on 4, unresolved on 5, the wrong namesake on 7, and wrong on 8.
        json!({ "sourceFile": ".\\a", "targetLine": 20, "line": 3, "lines": [3, 4, 5, 7, 8] }),
        json!({ "targetLine": 20, "line": 3, "type": "reference" }),
        json!({ "targetSymbol": "Alias", "targetLine": 10, "lines": [10], "type": "extends" }),
        json!({ "targetSymbol": "other", "targetLine": 40, "lines": [2, 3] }),
        json!({ "targetSymbol": null, "line": 1, "type": "import" }),
    ];
    let totals = "recall 4/5, precision 4/8, callerRecall 3/3, callerPrecision 3/4, labelled 5, found 4, \
        reported 8, falsePositives 4, foundByOtherTypes 1, wrongFacts 4";
    let facts = json!({ "edges": edges.map(edge) });
    assert_snapshot!(check("refs", labels(), facts, totals, "a T.g -> b#save:site"));
}

#[test]
fn a_tool_that_says_less_is_scored_by_caller() {
    for (edge, expected) in [
        (json!({ "line": 3 }), "0/5 0/0 1/3 1/1"),
        (json!({ "line": 3, "targetSymbol": "b::Book.save" }), "0/5 0/0 1/3 1/1"),
        (json!({ "line": 2 }), "0/5 0/1 1/3 1/1"),
        (json!({ "line": 3, "targetFile": "c" }), "0/5 0/1 0/3 0/1"),
        (json!({ "line": 6 }), "0/5 0/1 0/3 0/1"),
        (json!({ "line": 9 }), "0/5 0/1 1/3 1/1"),
        (json!({ "sourceSymbol": "g" }), "0/5 0/0 1/3 1/1"),
        (json!({ "sourceSymbol": "T.g" }), "0/5 0/0 1/3 1/1"),
        (json!({ "targetSymbol": "Book" }), "0/5 0/0 1/3 1/1"),
        (json!({ "sourceSymbol": "g", "targetSymbol": "other" }), "0/5 0/1 0/3 0/1"),
        (json!({ "sourceSymbol": "nobody" }), "0/5 0/1 0/3 0/1"),
        // `f` has a call that is not resolved, and this may be it.
        (json!({ "sourceSymbol": "f", "targetSymbol": "other" }), "0/5 0/0 0/3 0/0"),
    ] {
        assert_eq!(ratios(&labels(), std::slice::from_ref(&edge)), expected, "{edge}");
    }
    let facts = json!({ "edges": [edge(json!({ "line": 7 }))] });
    let score = score_with("refs", &labels(), &facts, Options::default());
    let nearest = score.misses.iter().find_map(|miss| miss.nearest.as_ref()).unwrap();
    assert_eq!(nearest.text, "T.g -> b#save with no targetLine");
}

#[test]
fn an_edge_of_another_type_counts_only_on_the_line_of_a_call() {
    let other = |line, target| json!({ "type": "param_type", "line": line, "targetLine": target });
    assert_eq!(ratios(&labels(), &[other(2, 20)]), "0/5 0/0 0/3 0/0");
    assert_eq!(ratios(&labels(), &[other(3, 30)]), "0/5 0/1 1/3 1/1");
    assert_eq!(ratios(&labels(), &[other(3, 30), other(3, 20)]), "1/5 1/1 1/3 1/1");
}

#[test]
fn a_row_is_found_by_its_lines_whatever_the_target_is_called() {
    let labels = json!({ "calls": { "a": [[1, "b", 5, "one", "p"], [2, "b", 5, "alias", "p"]] } });
    assert_eq!(ratios(&labels, &[json!({ "line": 1, "targetLine": 5 })]), "1/2 1/1 2/2 2/2");
    assert_eq!(ratios(&labels, &[json!({ "line": 2, "targetLine": 5 })]), "1/2 1/1 1/2 1/1");
}

#[test]
fn references_need_a_label_for_every_edge_to_a_symbol() {
    let mut labels =
        json!({ "references": { "a": [[1, "b", 5, "save", "p"]] }, "locals": { "b": [7] } });
    let at = |target: Value, line: Value| json!({ "type": "extends", "line": 2, "targetSymbol": target, "targetLine": line });
    assert_eq!(ratios(&labels, &[at(json!("x"), json!(null))]), "0/1 0/1 0/1 0/1");
    assert_eq!(ratios(&labels, &[at(json!(null), json!(6))]), "0/1 0/1 0/1 0/1");
    assert_eq!(
        ratios(&labels, &[at(json!(null), json!(null)), at(json!("x"), json!(7))]),
        "0/1 0/0 0/1 0/0"
    );
    assert_snapshot!(labels_text(&*load("refs", &labels).unwrap()));
    labels["edgeTypes"] = json!(["reference"]);
    assert_eq!(ratios(&labels, &[at(json!("x"), json!(6))]), "0/1 0/0 0/1 0/0");
    labels["calls"] = json!({});
    check_refused("refs", labels, "either `calls` or `references`");
    check_refused("refs", json!({}), "either `calls` or `references`");
}

#[test]
fn both_files_must_be_in_scope() {
    let row = |target: &str| json!([1, target, 1, "save", "p"]);
    let mut labels = json!({ "scope": ["./p/*/src"], "exclude": ["**/*.d"], "unreviewed": true,
        "calls": { "p/x/src/a": [row("p/y/src/b"), row("p/y/src/b.d"), row("lib")], "lib": [row("p/y/src/b")] },
        "unresolved": { "lib": [1] }, "patternGlobs": { "x": ["p/x"] } });
    let call = |from: &str, to: &str| {
        edge(json!({ "sourceFile": from, "targetFile": to, "line": 2, "targetLine": 1 }))
    };
    let edges = [
        call("p/x/src/a", "lib"),
        call("p/x/src/a", "ghost"),
        call("lib", "p/y/src/b"),
        call("p/y/src/c", "p/y/src/b"),
    ];
    let facts = json!({ "edges": edges });
    let totals = "recall 0/1, precision 0/2, callerRecall 0/1, callerPrecision 0/2, labelled 1, reported 2, falsePositives 2, wrongFacts 2";
    assert_snapshot!(check(
        "refs",
        labels.clone(),
        facts.clone(),
        totals,
        "p/x/src/a (file) -> p/y/src/b#save:site"
    ));

    labels["scope"] = json!(["."]);
    let recall = |labels: &Value| {
        figures("refs", &score_with("refs", labels, &facts, Options::default()).totals)
    };
    assert!(recall(&labels).starts_with("recall 0/3"));
    labels["files"] = json!(["./lib", "p/y/src/b"]);
    assert!(recall(&labels).starts_with("recall 0/1"));
    let reach = load("refs", &labels).unwrap().reach();
    assert!(reach.listed.contains(&("files", "lib".into())) && reach.exemptions.len() == 2);
}

#[test]
fn files_in_another_language_are_not_scored() {
    let site =
        |file| json!({ "sourceFile": file, "targetFile": file, "targetLine": 1, "lines": [2] });
    let languages = [
        ("go", "a.go", "b.go"),
        ("java", "A.java", "B.java"),
        ("python", "a.py", "b.pyi"),
        ("typescript", "a.ts", "b.vue"),
    ];
    for (language, labelled, other) in languages {
        let edges = [site(labelled), site(other), site("c.php")];
        let mut labels = json!({ "calls": { labelled: [[2, labelled, 1, "save", "typed"]] } });
        assert!(ratios(&labels, &edges).starts_with("1/1 1/3"));
        labels["language"] = json!(language);
        assert!(ratios(&labels, &edges).starts_with("1/1 1/2"));
    }
}

#[test]
fn edges_of_several_types_at_one_site_are_one_fact() {
    let edges =
        ["call", "reference"].map(|it| edge(json!({ "line": 2, "targetLine": 20, "type": it })));
    let score = score_with("refs", &labels(), &json!({ "edges": edges }), Options::default());
    assert_eq!((score.extras.len(), score.unscored.len()), (1, 0));
}
