//! The edges scorer.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{check, check_refused, label, load, look};
use crate::{facts::Facts, score::Options};

/// `*` omits a symbol, and `-` is null.
pub(super) fn edge_label(id: &str, expect: &str, words: &str) -> Value {
    let (source, from, kind, target, to) = words.split(' ').collect_tuple().unwrap();
    let mut edge = json!({ "source_file": source, "target_file": target, "edge_type": kind });
    for (key, name) in [("source_symbol", from), ("target_symbol", to)] {
        if name != "*" {
            edge[key] = json!((name != "-").then_some(name));
        }
    }
    label(id, json!({ "expect": expect, "edge": edge, "version": "v" }))
}

pub(super) fn edge(words: &str, line: u32) -> Value {
    let (source, from, kind, target, to) = words.split(' ').collect_tuple().unwrap();
    let from = (from != "-").then_some(from);
    json!({ "sourceFile": source, "sourceSymbol": from, "type": kind, "targetFile": target, "targetSymbol": to, "line": line })
}

#[test]
fn edges() {
    let labels = json!({ "exclude": ["gen"], "labels": [
        edge_label("a", "present", "a * call b f"),
        edge_label("b", "present", "a g call b *"),
        edge_label("c", "present", "a - call c f"),
        edge_label("d", "present", "a * render d *"),
        edge_label("e", "present", "a - route e E"),
        edge_label("f", "absent", "a * route f *"),
        edge_label("g", "optional", "a * render g *"),
        edge_label("h", "absent", "a g call h h"),
        label("i", json!({})),
    ]});
    let facts = json!({ "edges": [
        edge("a g call b f", 1),     // fits a and b, and must go to b
        edge("a h call b f", 1),     // fits a
        edge("a h call b f", 2),     // the same edge
        edge("a g call c f", 1),     // unlabelled: null equals only null
        edge("a A render d D", 1),   // fits d
        edge("./a g render d D", 1), // covered by d
        edge("a - route e E", 1),    // found, outside precision
        edge("a - route f F", 1),    // false positive, outside precision
        edge("a A render g G", 1),   // optional
        edge("a g call h h", 1),     // false positive
        edge("gen/a g call b f", 1), // excluded
        edge("a g call ../b f", 1),  // outside the project
    ]});
    let totals = "recall 4/6, renderRecall 1/1, callRecall 2/3, precision 4/6, labelled 6, found 4, \
        reported 6, correct 4, negatives 2, falsePositives 2, unlabelled 1, wrongFacts 3";
    assert_snapshot!(check("edges", labels, facts, totals, "c:edge i:symbol"));
}

#[test]
fn roots_are_prefixed_and_scope_limits_precision() {
    let labels = json!({ "roots": ["x", "y"], "scope": ["x"], "only": "**/*.vue", "labels": [
        edge_label("a", "present", "y/a.vue * render y/b.vue *"),
    ]});
    // Both roots give both edges. Only the first, in x, enters precision.
    let facts =
        json!({ "edges": [edge("a.vue A render b.vue B", 1), edge("a.vue A render b.js B", 1)] });
    let totals = "recall 1/1, renderRecall 1/1, precision 0/1, labelled 1, found 1, reported 1, unlabelled 1, wrongFacts 1";
    assert_snapshot!(check("edges", labels, facts, totals, ""));
}

#[test]
fn symbols() {
    let labels = |exact: bool| {
        json!({ "exactMetadata": exact, "labels": [
            label("a", json!({ "symbol": { "file": "A.vue", "metadata": { "props": ["x"] } } })),
            label("b", json!({ "symbol": { "file": "A.vue", "name": "f", "kind": "function" } })),
            label("c", json!({ "symbol": { "file": "A.vue", "name": "g", "kind": "method" } })),
            label("d", json!({ "symbol": { "file": "D.vue", "metadata": { "emits": ["x"] } } })),
        ]})
    };
    let facts = json!({ "symbols": [
        { "file": "A.vue", "name": "A", "kind": "class", "metadata": { "props": ["y", "x"], "emits": ["z"] } },
        { "file": "A.vue", "name": "f", "kind": "function" },
        { "file": "A.vue", "name": "g", "kind": "function" },
        { "file": "D.vue", "name": "D", "kind": "class" },
    ]});
    let totals =
        |found| format!("recall {found}/4, symbolRecall {found}/4, labelled 4, found {found}");
    check("edges", labels(false), facts.clone(), &totals(2), "c:symbol d:metadata");
    assert_snapshot!(check(
        "edges",
        labels(true),
        facts,
        &totals(1),
        "a:metadata c:symbol d:metadata"
    ));
}

#[test]
fn a_component_is_the_symbol_with_metadata_or_the_class_named_as_its_file() {
    let component = |id: &str| label(id, json!({ "symbol": { "file": format!("./{id}.vue") } }));
    let labels = json!({ "unreviewed": true, "exactMetadata": true, "labels": [
        component("A"), component("B"), component("C"), component("D"),
        label("E", json!({ "symbol": { "file": "E.vue", "kind": "function" }, "file": "./e", "line": 2 })),
        label("F", json!({ "symbol": { "file": "F.vue", "name": "f", "metadata": { "$comment": "", "emits": ["b", "a"] } } })),
    ]});
    let facts = json!({ "symbols": [
        { "file": "A.vue", "name": "Other", "kind": "object", "metadata": {} },
        { "file": "B.vue", "name": "B", "kind": "class" },
        { "file": "C.vue", "name": "C", "kind": "function" },
        { "file": "D.vue", "name": "Other", "kind": "class" },
        { "file": "E.vue", "name": "e", "kind": "function" },
        { "file": "F.vue", "name": "f", "kind": "function", "metadata": { "emits": ["a", "b"] } },
    ]});
    let totals = "recall 4/6, symbolRecall 4/6, labelled 6, found 4";
    assert_snapshot!(check("edges", labels, facts, totals, "C:symbol D:symbol"));
}

#[test]
fn a_label_that_omits_one_symbol_still_holds_the_other() {
    let labels = json!({ "scoredTypes": ["call", "import"], "labels": [
        edge_label("a", "present", "a * call b f"),
        edge_label("b", "present", "a g call c *"),
        edge_label("c", "absent", "a * call d *"),
        edge_label("d", "optional", "a * render e *"),
    ]});
    let facts = json!({ "edges": [
        edge("a g call b other", 1), // unlabelled
        edge("a g call c f", 1),     // fits b
        edge("a g call d f", 1),     // trips c
        edge("a h call d f", 1),     // is wrong too, but c counts once
    ]});
    let totals = "recall 1/2, callRecall 1/2, precision 1/4, labelled 2, found 1, reported 4, \
        correct 1, negatives 1, falsePositives 1, unlabelled 1, wrongFacts 3";
    assert_snapshot!(check("edges", labels, facts, totals, "a:edge"));
}

#[test]
fn the_labels_of_a_root_that_was_not_scanned_do_not_count() {
    let labels = json!({ "roots": ["x", "y"], "labels": [
        edge_label("a", "present", "x/a * call x/b *"),
        edge_label("b", "present", "y/a * call y/b *"),
        edge_label("c", "present", "z/a * call z/b *"),
    ]});
    let (labels, facts) = (load("edges", &labels).unwrap(), Facts::default());
    let missed = |scanned: usize| {
        let trees = labels.trees();
        let scans = trees.iter().take(scanned).map(|tree| (tree, &facts)).collect_vec();
        labels.score(&scans, Options::default(), &look).misses.iter().map(|miss| &miss.id).join(" ")
    };
    assert_eq!([missed(1), missed(2)], ["a", "a b c"]);
}

#[test]
fn symbols_are_prefixed_with_their_root() {
    let symbol = label("a", json!({ "symbol": { "file": "x/a", "name": "f" } }));
    let facts = json!({ "symbols": [{ "file": "./a", "name": "f", "kind": "function" }] });
    let totals = "recall 1/1, symbolRecall 1/1, labelled 1, found 1";
    check("edges", json!({ "roots": ["x"], "labels": [symbol] }), facts, totals, "");
}

#[test]
fn a_pattern_with_only_optional_labels_takes_no_floor() {
    let labels = json!({ "labels": [edge_label("a", "optional", "a * call b *")] });
    assert!(load("edges", &labels).unwrap().patterns().is_empty());
}

#[test]
fn unclear_labels_are_refused() {
    let mut both = edge_label("a", "present", "a * call b *");
    both["symbol"] = json!({ "file": "a" });
    check_refused("edges", json!({ "labels": [both] }), "both an edge and a symbol");
    let misspelled = label("a", json!({ "symbol": { "file": "a", "metadata": { "prop": [] } } }));
    check_refused("edges", json!({ "labels": [misspelled] }), "unknown field `prop`");
    check_refused("edges", json!({ "exclude": ["{a"], "labels": [] }), "{a");
}
