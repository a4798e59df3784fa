//! What is spelt in several ways, and what only some label files ask for.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{check, check_warned, figures, label, labels_text, load, score_text, score_with};
use crate::score::{Options, SCORERS, spelling};

fn totals(scorer: &str, labels: &Value, facts: &Value) -> String {
    figures(scorer, &score_with(scorer, labels, facts, Options::default()).totals)
}

#[test]
fn parameters_have_one_spelling() {
    for (spellings, clean) in [
        (
            r"{id} :id <id> <int:id> [id] {id:\d+} {id:\d{2,3}} {*id} :id(\d+) :id+ [...id] (?P<id>(a|b)+)",
            "{id}",
        ),
        ("{id?} :id? :id* [[id]] [[...id]] {id:slug?}", "{id?}"),
        (":a-:b {a}-{b} [a]-[b] <a>-<b>", "{a}-{b}"),
        ("cron.:period", "cron.{period}"),
    ] {
        for written in spellings.split(' ') {
            assert_eq!(
                spelling::uri(&format!("/x/{written}/y/")),
                format!("x/{clean}/y"),
                "{written}"
            );
            assert_eq!(spelling::uri(written), clean);
        }
    }
    for literal in
        ["books:search", "{id}:cancel", "at/12:30", "filter[name]", "a/{?}", "a{b", "a/*"]
    {
        assert_eq!(spelling::uri(literal), literal);
    }
    assert_eq!(spelling::shape("a/:b?/{?}"), "a/{}/{}");
}

#[test]
fn urls_lose_their_origin() {
    for (url, path) in [
        ("https://a.b:80/c/d", "/c/d"),
        ("http://{}", ""),
        ("/go/https://a/b", "/go/https://a/b"),
        ("/a", "/a"),
    ] {
        assert_eq!(spelling::without_origin(url), path);
    }
    let call = |url: &str, line: Value| json!({ "file": "a", "line": line, "method": "GET", "url": url, "route": null });
    let labels = json!({ "labels": [label("a", call("https://shop.test/api/:id", json!(4.0)))] });
    assert!(
        totals("http", &labels, &json!({ "calls": [call("/api/{}", json!(4))] }))
            .contains("urlRecall 1/1")
    );
}

#[test]
fn an_external_target_is_no_path() {
    for (target, is_external) in [
        ("npm:pg", true),
        ("go:os", true),
        ("c:/a", false),
        ("a/b:c", false),
        ("file:///a", false),
        ("a", false),
    ] {
        assert_eq!(spelling::is_external(target), is_external, "{target}");
    }
}

fn route(method: &str, uri: &str) -> Value {
    json!({ "method": method, "uri": uri })
}

#[test]
fn a_trailing_slash_counts_where_the_labels_say_so() {
    let facts = json!({ "routes": [route("GET", "/a"), route("GET", "b/"), route("GET", "/"), route("GET", "admin/")] });
    for (mut labels, first, is_kept) in [
        (json!({}), "a/", false),
        (json!({ "framework": "Laravel" }), "a/", false),
        (json!({ "framework": "express" }), "a", false),
        (json!({ "framework": "django" }), "a/", true),
        (json!({ "framework": "django", "trailingSlashes": false }), "a/", false),
        (json!({ "trailingSlashes": true }), "a/", true),
    ] {
        labels["labels"] = [first, "b", "/"].map(|uri| label(uri, route("GET", uri))).into();
        labels["ignore"] = json!(["admin"]);
        let expected =
            if is_kept { "uriRecall 1/3, precision 1/3" } else { "uriRecall 3/3, precision 3/3" };
        assert!(totals("routes", &labels, &facts).starts_with(expected), "{labels}");
        assert_eq!(load("routes", &labels).unwrap().reach().listed.len(), usize::from(is_kept));
    }
}

#[test]
fn routes_from_other_files_are_not_scored() {
    let from = |uri: &str, file: Option<&str>| json!({ "method": "GET", "uri": uri, "file": file });
    let labels = json!({ "scope": ["./api"], "labels": [label("a", route("GET", "a")), label("b", route("GET", "b"))] });
    let routes = [
        from("a", Some("./api/a")),
        from("b", Some("tests/a")),
        from("c", Some("api2")),
        from("d", None),
    ];
    let totals = "uriRecall 1/2, precision 1/2, labelled 2, reported 2, uriFound 1, exactParams 1, unlabelled 1, wrongFacts 1";
    assert_snapshot!(check("routes", labels, json!({ "routes": routes }), totals, "b:route"));
}

#[test]
fn a_route_for_every_verb_may_stand_for_each_labelled_one() {
    let wanted = [("GET", "a/{x}"), ("PUT", "a/{y}"), ("GET", "b"), ("PUT", "b")];
    let mut labels = json!({ "labels": wanted.map(|(verb, uri)| label(&format!("{verb} {uri}"), route(verb, uri))) });
    let facts = json!({ "routes": [route("any", "a/:id"), route("GET", "b"), route("ANY", "c")] });
    assert!(totals("routes", &labels, &facts).starts_with("uriRecall 1/4, precision 1/3"));
    labels["anyServesEach"] = json!(true);
    assert!(totals("routes", &labels, &facts).starts_with("uriRecall 3/4, precision 3/4"));
    assert_eq!(load("routes", &labels).unwrap().reach().exemptions, ["anyServesEach"]);
}

/// In `a`, `Book.save` and `Loan.save` call the `load` of their own class, and `load` calls both.
fn namesakes() -> Value {
    let symbol = |name: &str, line: u32, end: Option<u32>| json!({ "file": "a", "name": name.rsplit('.').next(), "qualifiedName": format!("app.{name}"), "kind": "method", "line": line, "endLine": end });
    let call = |source: &str, line: u32, target: &str, target_line: u32| json!({ "sourceFile": "a", "sourceSymbol": source, "line": line, "targetFile": "a", "targetSymbol": target, "targetLine": target_line, "type": "call" });
    json!({
        "symbols": [
            symbol("Loan.save", 10, Some(19)), symbol("Loan.save.Inner.save", 11, Some(12)),
            symbol("Book.save", 1, Some(3)), symbol("load", 20, None),
        ],
        "edges": [call("save", 3, "load", 20), call("save", 13, "load", 20), call("load", 21, "save", 1), call("load", 22, "save", 10)],
    })
}

#[test]
fn edges_take_qualified_names_where_a_label_states_them() {
    let claim = |written: &str| {
        let (source, target) = written.split_once('>').unwrap();
        let mut edge = json!({ "source_file": "a", "target_file": "a", "edge_type": "call" });
        for (key, name) in [("source_symbol", source), ("target_symbol", target)]
            .into_iter()
            .filter(|it| it.1 != "*")
        {
            edge[key] = json!(name);
        }
        label(written, json!({ "edge": edge }))
    };
    for (labels, recall, precision) in [
        ("save>load load>save", "2/2", "2/2"),
        ("Book.save>load app\\Loan::save>app.load load>Book.save load>Loan.save", "4/4", "4/4"),
        ("save>load", "1/1", "1/2"),
        ("Book.save>load", "1/1", "1/4"),
        ("Book.save>load load>save", "2/2", "2/3"),
        ("Book.save>load save>load", "2/2", "2/4"),
        ("Loan.save>* *>Book.save", "2/2", "2/4"),
        ("Book.save>* save>load", "1/2", "1/3"),
        ("Inner.save>load load>app.save load>ook.save", "0/3", "0/4"),
    ] {
        let file = json!({ "labels": Vec::from_iter(labels.split(' ').map(claim)) });
        let totals = totals("edges", &file, &namesakes());
        let expected = format!("recall {recall}, callRecall {recall}, precision {precision},");
        assert!(totals.starts_with(&expected), "{labels}: {totals}");
    }
    // With no line, a name is qualified only if one symbol has it, or the tool wrote it so.
    let mut facts = namesakes();
    facts["edges"] = json!([
        { "sourceFile": "a", "sourceSymbol": "load", "targetFile": "a", "targetSymbol": "save", "type": "call" },
        { "sourceFile": "a", "sourceSymbol": "x.Loan.save", "targetFile": "a", "targetSymbol": "load", "type": "call" },
    ]);
    facts["symbols"][2]["line"] = Value::Null;
    for (labels, recall) in
        [("app.load>save", "1/1"), ("load>Book.save", "0/1"), ("Loan.save>load", "1/1")]
    {
        assert!(
            totals("edges", &json!({ "labels": [claim(labels)] }), &facts)
                .starts_with(&format!("recall {recall}")),
            "{labels}"
        );
    }
    let symbols = ["Book.save", "save", "Shelf.save"]
        .map(|name| label(name, json!({ "symbol": { "file": "a", "name": name } })));
    assert!(totals("edges", &json!({ "labels": symbols }), &namesakes()).starts_with("recall 2/3"));
}

#[test]
fn external_targets_are_scored_where_a_label_states_one() {
    let call = |target: &str| json!({ "sourceFile": "a", "external": target, "targetSymbol": "get", "type": "call" });
    let facts = json!({ "edges": [call("npm:axios"), call("npm:ky")] });
    let mut labels = json!({ "roots": ["r"], "labels": [] });
    assert_eq!(totals("edges", &labels, &facts), "");
    let edge = json!({ "source_file": "r/a", "external": "npm:axios", "edge_type": "call" });
    labels["labels"] = json!([label("a", json!({ "edge": edge }))]);
    assert!(
        totals("edges", &labels, &facts).starts_with("recall 1/1, callRecall 1/1, precision 1/2")
    );
    assert!(
        load("edges", &labels).unwrap().reach().listed.contains(&("targets", "external".into()))
    );
}

#[test]
fn partial_labels_call_nothing_wrong() {
    let mark = |line: u32, expect: &str| json!({ "kind": format!("F{line}"), "file": "a", "line": line, "expect": expect });
    let mut labels = json!({ "partial": true, "labels": [mark(1, "present"), mark(2, "present"), mark(3, "optional")] });
    assert_eq!(load("marks", &labels).unwrap().warnings().len(), 0);
    labels["labels"].as_array_mut().unwrap().push(mark(4, "absent"));
    check_warned("marks", labels.clone(), "those that forbid, such as `a F4`, do nothing");
    let score = score_with(
        "marks",
        &labels,
        &json!({ "marks": [mark(1, ""), mark(4, ""), mark(5, "")] }),
        Options::default(),
    );
    assert!(score.partial && score.extras.is_empty());
    assert_snapshot!(format!(
        "{}\n\n{}",
        labels_text(&*load("marks", &labels).unwrap()),
        score_text(&score)
    ));

    let file = json!({ "partial": true, "roots": ["r"], "language": "ts", "edges": {}, "calls": {}, "labels": [] });
    for scorer in ["routes", "http", "edges", "deps", "refs"] {
        assert!(load(scorer, &file).unwrap().status().partial, "{scorer}");
    }
    assert_eq!(load("edges", &file).unwrap().trees()[0].folder, "r");
}

#[test]
fn only_the_metrics_of_wrong_facts_need_whole_labels() {
    for scorer in SCORERS {
        let judges = |name| scorer.metric(name).unwrap().judges_facts();
        assert!(judges(scorer.headline.precision) && judges("wrongFacts"));
        assert!(!judges(scorer.headline.recall) && !judges(scorer.headline.labels));
    }
}
