//! The scorers on deliberately wrong facts. Each figure is worked out from the comments beside them.

use std::path::Path;

use itertools::Itertools;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{Counts, Formula, Options, SCORERS, Score, Scorer, UNLABELLED};
use crate::facts::Facts;

fn score_with(scorer: &str, labels: &Value, facts: &Value, options: Options) -> Score {
    let scorer = Scorer::named(scorer).unwrap();
    let labels = scorer.labels(Path::new("labels"), &|_| Ok(labels.to_string())).unwrap();
    let facts: Facts = serde_json::from_value(facts.clone()).unwrap();
    let trees = labels.trees();
    let mut score = labels.score(&trees.iter().map(|tree| (tree, &facts)).collect_vec(), options);
    score.misses.sort();
    score.extras.sort();
    score
}

/// The ratios as fractions and the counts, without those that are zero.
fn figures(scorer: &str, counts: &Counts) -> String {
    let figures =
        Scorer::named(scorer).unwrap().metrics.iter().map(|metric| match metric.formula {
            Formula::Count => format!("{} {}", metric.name, counts.get(metric.name)),
            Formula::Ratio { part, whole, .. } => {
                format!("{} {}/{}", metric.name, counts.get(part), counts.get(whole))
            }
        });
    figures.filter(|it| !it.ends_with(" 0") && !it.ends_with(" 0/0")).join(", ")
}

/// Holds the totals, and the misses as `id:aspect`.
#[track_caller]
fn check(scorer: &str, labels: Value, facts: Value, totals: &str, misses: &str) -> Score {
    let score = score_with(scorer, &labels, &facts, Options::default());
    assert_eq!(figures(scorer, &score.totals), totals);
    let missed = score.misses.iter().map(|miss| format!("{}:{}", miss.id, miss.aspect));
    assert_eq!(missed.sorted().join(" "), misses);
    score
}

/// A label with an id, the pattern `p` unless it has another, and the given fields.
fn label(id: &str, mut fields: Value) -> Value {
    fields["id"] = json!(id);
    fields.as_object_mut().unwrap().entry("pattern").or_insert(json!("p"));
    fields
}

fn get(uri: &str, mut fields: Value) -> Value {
    (fields["method"], fields["uri"]) = (json!("GET"), json!(uri));
    fields
}

#[test]
fn routes() {
    let labels = json!({ "ignore": ["vendor/*", "a/*", "reset/{token}"], "labels": [
        label("a", get("a/{id}", json!({ "handler": "A@show", "name": "a", "pattern": "twice" }))),
        label("b", get("b", json!({ "handler": "B@index", "name": null, "domain": "{x}.b", "dynamic": false }))),
        label("c", get("c", json!({ "handler": "C@index", "name": "c" }))),
        label("d", get("d", json!({ "expect": "conditional" }))),
        label("e", get("e", json!({ "expect": "conditional" }))),
        label("f", get("f", json!({ "expect": "overridden" }))),
        label("g", get("g", json!({ "expect": "unreachable" }))),
        label("h", get("h", json!({ "expect": "absent", "pattern": "negative" }))),
        label("i", get("i", json!({ "expect": "absent" }))),
    ]});
    let facts = json!({ "routes": [
        get("a/{a?}", json!({ "handler": "App\\A@show", "name": "a" })), // right, but for its parameter
        get("a/{a?}", json!({})),                                        // repeated, despite the glob
        get("b", json!({ "handler": "B@show", "name": "b", "domain": "{y}.B" })), // wrong handler and name
        get("c", json!({ "status": "overridden" })),                     // does not find a live label
        get("d", json!({})),                                             // found, not flagged
        get("e", json!({ "status": "conditional" })),                    // flagged
        get("f", json!({ "status": "overridden" })),                     // flagged, outside precision
        get("g", json!({})),                                             // false positive
        get("h", json!({})),                                             // false positive
        get("vendor/x/y", json!({})),                                    // ignored
        get("reset/{code}", json!({})),                                  // ignored
        get("z", json!({})),                                             // unlabelled
    ]});
    let totals = "uriRecall 5/7, handlerRecall 1/3, attributeRecall 3/5, precision 4/8, labelled 7, \
        reported 8, uriFound 5, handlerLabelled 3, handlerFound 1, attributesLabelled 5, \
        attributesFound 3, exactParams 4, flagged 2, falsePositives 2, unlabelled 2";
    let strict = score_with("routes", &labels, &facts, Options { strict_params: true });
    assert_eq!(strict.totals.get("uriFound"), 4);
    let score = check("routes", labels, facts, totals, "b:handler b:name c:route g:route");
    let of = |pattern: &str| figures("routes", &score.patterns[pattern]);
    assert!(of("twice").contains("precision 1/2"));
    assert_eq!(of("negative"), "precision 0/1, reported 1, falsePositives 1");
    assert_eq!(of(UNLABELLED), "precision 0/1, reported 1, unlabelled 1");
}

#[test]
fn equal_uris_pair_up_by_handler_and_domain() {
    let labels = json!({ "labels": [
        label("1", get("x", json!({}))),
        label("2", get("x", json!({ "handler": "A@a" }))),
        label("3", get("x", json!({ "domain": "b" }))),
        label("4", get("x", json!({ "expect": "overridden" }))),
    ]});
    let facts = json!({ "routes": [
        get("x", json!({ "domain": "b" })),
        get("x", json!({ "handler": "A@a", "domain": "b" })),
        get("x", json!({ "handler": "Z@z" })),
        get("x", json!({ "status": "overridden" })),
    ]});
    let score = score_with("routes", &labels, &facts, Options::default());
    assert_eq!((score.misses, score.extras), (vec![], vec![]));
}

fn call(line: u32, method: &str, url: Option<&str>, route: Option<&str>) -> Value {
    json!({ "file": "js/a.js", "line": line, "method": method, "url": url, "route": route })
}

#[test]
fn http() {
    let labels = json!({ "scope": ["js"], "ignore": ["js/a.js:9", "**/*.spec.js"], "labels": [
        label("a", call(1, "GET", Some("/a/{}"), Some("GET /a/{id}"))),
        label("b", call(1, "GET", Some("/b"), Some("GET /b"))),
        label("c", call(2, "GET", Some("/c"), Some("GET /c"))),
        label("d", call(3, "GET", Some("/d"), None)),
        label("e", call(4, "GET", None, None)),
        label("f", call(5, "PUT", Some("/f"), Some("PUT /f"))),
        label("g", call(9, "GET", None, None)),
    ]});
    let facts = json!({ "calls": [
        call(1, "GET", Some("/b"), Some("GET /b")),           // right
        call(1, "get", Some("a/{x}/"), Some("GET a/{a}")),    // right, spelled otherwise
        call(2, "GET", None, None),                           // no URL, no pair
        call(3, "GET", Some("/d"), Some("GET /{any}")),       // wrong pair
        call(4, "GET", None, None),                           // rightly unknown
        call(5, "POST", Some("/f"), Some("POST /f")),         // wrong method, so also a wrong pair
        call(9, "GET", Some("/x"), Some("GET /x")),           // ignored
        { "file": "js/a.spec.js", "line": 1, "method": "GET" }, // ignored
        { "file": "jsx/a.js", "line": 1, "method": "GET" },   // out of scope
    ]});
    let totals = "callSiteRecall 5/6, callSitePrecision 5/6, urlRecall 4/6, pairingRecall 2/4, \
        pairingPrecision 2/4, labelled 6, reported 6, found 5, urlResolved 4, pairLabelled 4, \
        pairedCorrect 2, unmatchedLabelled 2, unmatchedCorrect 1, wrongPairs 2, unlabelled 1";
    let score = check("http", labels, facts, totals, "c:pairing c:url d:pairing f:call");
    assert_eq!(score.extras[0].pattern, "p");
}

/// `*` omits a symbol, and `-` is null.
fn edge_label(id: &str, expect: &str, words: &str) -> Value {
    let (source, from, kind, target, to) = words.split(' ').collect_tuple().unwrap();
    let mut edge = json!({ "source_file": source, "target_file": target, "edge_type": kind });
    for (key, name) in [("source_symbol", from), ("target_symbol", to)] {
        if name != "*" {
            edge[key] = json!((name != "-").then_some(name));
        }
    }
    label(id, json!({ "expect": expect, "edge": edge, "version": "v" }))
}

fn edge(words: &str, line: u32) -> Value {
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
        reported 6, correct 4, negatives 2, falsePositives 2, unlabelled 1";
    let score = check("edges", labels, facts, totals, "c:edge i:symbol");
    let version = score.groups["version"]["v"].iter().collect_vec();
    assert_eq!(version, [("falsePositives", 2), ("found", 4), ("labelled", 5), ("negatives", 2)]);
}

#[test]
fn roots_are_prefixed_and_scope_limits_precision() {
    let labels = json!({ "roots": ["x", "y"], "scope": ["x"], "only": "**/*.vue", "labels": [
        edge_label("a", "present", "y/a.vue * render y/b.vue *"),
    ]});
    // Both roots give both edges. Only the first, in x, enters precision.
    let facts =
        json!({ "edges": [edge("a.vue A render b.vue B", 1), edge("a.vue A render b.js B", 1)] });
    let totals = "recall 1/1, renderRecall 1/1, precision 0/1, labelled 1, found 1, reported 1, unlabelled 1";
    check("edges", labels, facts, totals, "");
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
    check("edges", labels(true), facts, &totals(1), "a:metadata c:symbol d:metadata");
}

fn dependencies(links: &[(&str, &str)]) -> Value {
    json!({ "dependencies": links.iter().map(|(from, to)| json!({ "from": from, "to": to })).collect_vec() })
}

#[test]
fn deps() {
    let labels = json!({ "language": "ts", "edges": { "a": ["b", "c"], "b": [], "c": [] }, "optional": { "b": ["c"] } });
    // Right, the same again, wrong, optional, and two with an end that is no key.
    let facts =
        dependencies(&[("a", "b"), (".\\a", "b"), ("b", "a"), ("b", "c"), ("a", "x"), ("x", "a")]);
    let totals = "recall 1/2, precision 1/2, labelled 2, reported 2, found 1, falsePositives 1";
    check("deps", labels, facts, totals, "a -> c:dependency");

    let labels = json!({ "language": "go", "edges": { "main.go": ["p"], "p/p.go": [] } });
    let facts = dependencies(&[("main.go", "p"), ("p/p.go", "."), ("main.go", "q")]);
    let totals = "recall 1/1, precision 1/2, labelled 1, reported 2, found 1, falsePositives 1";
    check("deps", labels, facts, totals, "");
}

#[test]
fn each_headline_names_metrics_of_its_scorer() {
    for scorer in SCORERS {
        let is_ratio = |name| scorer.metric(name).unwrap().is_ratio();
        let headline = &scorer.headline;
        assert!(is_ratio(headline.recall) && is_ratio(headline.precision));
        assert!(!is_ratio(headline.labels) && !is_ratio(headline.false_positives));
        assert!(scorer.metrics.iter().map(|metric| metric.name).all_unique());
    }
}

/// Labels and facts from a few choices each, so that they collide often.
fn random_case(
    scorer: &str,
    labels: &[[usize; 3]],
    facts: &[[usize; 3]],
) -> (Vec<Value>, Vec<Value>) {
    const NAMES: [&str; 3] = ["a", "b", "c"];
    let labels = labels.iter().enumerate().map(|(id, &[x, y, z])| match scorer {
        "routes" => {
            let expect = ["live", "overridden", "absent"][z];
            label(
                &id.to_string(),
                get(
                    NAMES[x / 2],
                    json!({ "handler": NAMES[y], "expect": expect, "pattern": NAMES[y] }),
                ),
            )
        }
        "http" => label(&id.to_string(), call(x as u32 / 2, "GET", Some(NAMES[y]), Some(NAMES[z]))),
        _ => {
            let words = format!("a {} call b {}", ["a", "b", "*"][x], ["a", "b", "*"][y]);
            edge_label(&id.to_string(), ["present", "present", "absent"][z], &words)
        }
    });
    let facts = facts.iter().map(|&[x, y, z]| match scorer {
        "routes" => {
            let status = ["live", "conditional", "overridden"][z];
            get(NAMES[x / 2], json!({ "handler": NAMES[y], "status": status }))
        }
        "http" => call(x as u32 / 2, "GET", Some(NAMES[y]), Some(NAMES[z])),
        _ => edge(&format!("a {} call b {}", NAMES[x], NAMES[y]), z as u32),
    });
    (labels.collect(), facts.collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn order_changes_nothing_and_dropping_a_fact_never_raises_recall(
        labels in prop::collection::vec([0..3usize, 0..3, 0..3], 0..7),
        facts in prop::collection::vec([0..3usize, 0..3, 0..3], 1..7),
        turn in 0..7usize,
    ) {
        for (scorer, list, counters) in [
            ("routes", "routes", &["uriFound", "handlerFound"][..]),
            ("http", "calls", &["found", "pairedCorrect"]),
            ("edges", "edges", &["found"]),
        ] {
            let run = |labels: &[Value], facts: &[Value]| {
                score_with(scorer, &json!({ "labels": labels }), &json!({ list: facts }), Options::default())
            };
            let (mut labels, mut facts) = random_case(scorer, &labels, &facts);
            let whole = run(&labels, &facts);
            labels.reverse();
            let turn = turn % facts.len();
            facts.rotate_left(turn);
            prop_assert_eq!(&run(&labels, &facts), &whole);
            let fewer = run(&labels, &facts[1..]);
            for counter in counters {
                prop_assert!(fewer.totals.get(counter) <= whole.totals.get(counter), "{}", counter);
            }
        }
    }
}
