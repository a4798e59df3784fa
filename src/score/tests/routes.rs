//! The routes scorer.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{check, check_warned, label, score_with};
use crate::score::{Options, matching::CROWD};

pub(super) fn get(uri: &str, mut fields: Value) -> Value {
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
        attributesFound 3, exactParams 4, flagged 2, falsePositives 2, unlabelled 2, wrongFacts 4";
    let strict = score_with("routes", &labels, &facts, Options { strict_params: true });
    assert_eq!(strict.totals.get("uriFound"), 4);
    assert_snapshot!(check("routes", labels, facts, totals, "b:handler b:name c:route g:route"));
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

#[test]
fn each_trait_outweighs_those_after_it() {
    let traits = [
        ("handler", json!("A@a"), json!("B@b")),
        ("domain", json!("a"), json!("b")),
        ("status", json!("live"), json!("conditional")),
        ("name", json!("a"), json!("b")),
        ("dynamic", json!(true), json!(false)),
        ("uri", json!("{a}"), json!("{b}")),
        ("line", json!(2), json!(1)),
    ];
    let route = |agrees: &dyn Fn(usize) -> bool| {
        let mut route = json!({ "method": "GET", "file": "a" });
        for (index, (key, right, wrong)) in traits.iter().enumerate() {
            route[key] = if agrees(index) { right } else { wrong }.clone();
        }
        route
    };
    let labels = json!({ "labels": [label("a", route(&|_| true))] });
    let left_over = |routes: &[&Value]| {
        let score = score_with("routes", &labels, &json!({ "routes": routes }), Options::default());
        score.extras.into_iter().map(|extra| extra.reported).collect_vec()
    };
    for decisive in 0..traits.len() {
        let (better, worse) = (route(&|it| it <= decisive), route(&|it| it != decisive));
        // Of two equal routes, one is left over whichever is taken.
        assert_eq!(left_over(&[&better, &worse]), left_over(&[&worse, &worse]), "{decisive}");
    }
}

#[test]
fn a_label_leaves_a_route_to_another_that_needs_it() {
    let labels = json!({ "labels": [
        label("1", get("x", json!({ "domain": "d" }))),
        label("2", get("x", json!({ "name": "a" }))),
    ]});
    let routes = ["a", "z"].map(|name| get("x", json!({ "domain": "d", "name": name })));
    let score = score_with("routes", &labels, &json!({ "routes": routes }), Options::default());
    assert_eq!(score.misses, []);
}

#[test]
fn a_crowd_of_equal_uris_pairs_up_too() {
    let crowd = 0..=CROWD;
    let route = |handler: Option<&str>, name: Option<String>| {
        let mut route = get("x", json!({ "handler": handler, "name": name }));
        route.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        route
    };
    let named = crowd.clone().map(|it| route(Some("A@a"), Some(it.to_string())));
    let unhandled = crowd.clone().map(|it| route(None, Some(format!("n{it}"))));
    let routes =
        named.chain(unhandled).chain(crowd.map(|_| route(Some("B@b"), None))).collect_vec();
    let labels = routes.iter().enumerate().map(|(id, it)| label(&id.to_string(), it.clone()));
    let labels = json!({ "labels": labels.collect_vec() });
    let score = score_with("routes", &labels, &json!({ "routes": routes }), Options::default());
    assert_eq!((score.misses, score.extras), (vec![], vec![]));
}

#[test]
fn forbidding_labels_take_as_many_routes_as_they_can() {
    let labels = json!({ "unreviewed": true, "labels": [
        label("a", get("x", json!({ "expect": "absent" }))),
        label("b", get("x", json!({ "expect": "unreachable" }))),
        label("c", get("y", json!({ "expect": "unreachable", "file": "./a", "line": 3 }))),
    ]});
    let facts = json!({ "routes": [
        get("x", json!({})),                                // trips b, which leaves a free
        get("x", json!({ "status": "overridden" })),        // trips a, outside precision
        get("y", json!({ "status": "overridden" })),        // serves nothing, so c allows it
        get("z", json!({ "status": "unreachable" })),       // needs no label
        get("{?}", json!({ "dynamic": true, "file": ".\\a", "line": 9 })), // unlabelled
    ]});
    let totals = "uriRecall 0/2, precision 0/2, labelled 2, reported 2, falsePositives 2, unlabelled 1, wrongFacts 3";
    assert_snapshot!(check("routes", labels, facts, totals, "b:route c:route"));
}

#[test]
fn a_method_is_one_verb() {
    let labels =
        |method| json!({ "labels": [label("a", json!({ "method": method, "uri": "/a/" }))] });
    for method in ["GET.", "GET|POST", "GET POST", ""] {
        check_warned("routes", labels(method), &format!("label `a` has the method `{method}`"));
    }
    for (written, reported) in [(" get|head", "GET"), ("m-search", "M-SEARCH"), ("*", "*")] {
        let facts = json!({ "routes": [{ "method": reported, "uri": "a" }] });
        let totals =
            "uriRecall 1/1, precision 1/1, labelled 1, reported 1, uriFound 1, exactParams 1";
        check("routes", labels(written), facts, totals, "");
    }
}
