//! The http scorer.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{check, check_warned, label};

pub(super) fn call(line: u32, method: &str, url: Option<&str>, route: Option<&str>) -> Value {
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
        pairedCorrect 2, unmatchedLabelled 2, unmatchedCorrect 1, wrongPairs 2, unlabelled 1, wrongFacts 2";
    assert_snapshot!(check("http", labels, facts, totals, "c:pairing c:url d:pairing f:call"));
}

#[test]
fn calls_of_one_site_pair_up_by_route_then_by_url() {
    let labels = json!({ "unreviewed": true, "labels": [
        label("a", call(1, "GET", Some("/a"), Some("GET /r"))),
        label("b", call(2, "GET", Some("/b"), None)),
        label("c", call(3, "GET", Some("/c"), None)),
    ]});
    let facts = json!({ "calls": [
        call(1, "GET", Some("/a"), None),
        call(1, "GET", Some("/z"), Some("GET /r")), // taken for its route
        call(2, "GET", Some("/a"), None),
        call(2, "GET", Some("/b"), Some("GET /r")), // taken for its URL, so a wrong pair
        call(3, "GET", Some("/a"), Some("GET /r")), // a wrong pair
        call(3, "GET", Some("/z"), None),           // taken for having no route
        call(4, "GET", None, None),
    ]});
    let totals = "callSiteRecall 3/3, callSitePrecision 3/7, urlRecall 1/3, pairingRecall 1/1, \
        pairingPrecision 1/3, labelled 3, reported 7, found 3, urlResolved 1, pairLabelled 1, \
        pairedCorrect 1, unmatchedLabelled 2, unmatchedCorrect 1, wrongPairs 2, unlabelled 4, wrongFacts 5";
    assert_snapshot!(check("http", labels, facts, totals, "a:url b:pairing c:url"));
}

#[test]
fn a_pair_with_another_handler_is_wrong() {
    let with = |line, handler: Option<&str>| {
        let mut call = call(line, "GET", Some("/a"), Some("GET /a"));
        call["handler"] = json!(handler);
        call
    };
    let labels = json!({ "labels": [
        label("a", with(1, Some("A@a"))), label("b", with(1, Some("B@b"))),
        label("c", with(2, Some("C@c"))), label("d", with(3, Some("D@d"))), label("e", with(4, None)),
    ]});
    let facts = json!({ "calls": [
        with(1, Some("App\\B@b")), with(1, Some("A@a")), with(2, Some("X@x")), with(3, None), with(4, Some("X@x")),
    ]});
    let totals = "callSiteRecall 5/5, callSitePrecision 5/5, urlRecall 5/5, pairingRecall 4/5, \
        pairingPrecision 4/5, labelled 5, reported 5, found 5, urlResolved 5, pairLabelled 5, \
        pairedCorrect 4, wrongPairs 1, wrongFacts 1";
    assert_snapshot!(check("http", labels, facts, totals, "c:pairing"));
}

#[test]
fn the_call_and_its_route_each_have_one_verb() {
    for (method, route, cause) in [
        ("GET.", "GET /a", "the method `GET.`"),
        ("GET", "GET: /a", "the method `GET:`"),
        ("GET", "/a", "`METHOD /uri`"),
    ] {
        let labels = json!({ "labels": [label("a", call(1, method, None, Some(route)))] });
        check_warned("http", labels, cause);
    }
}
