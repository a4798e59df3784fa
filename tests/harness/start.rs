//! `assay init` and `assay labels import`.

use crate::{CAT, assert_has, eval, read, replace, support};

const FACTS: &str = r#"
//- app/facts.json
{"routes": [{"method": "GET", "uri": "a", "handler": "A@a"}, {"method": "GET", "uri": "a", "status": "overridden"}],
 "calls": [{"file": "a.js", "line": 1, "method": "GET", "url": "/a", "route": "GET /a"}],
 "symbols": [{"file": "A.vue", "name": "A", "kind": "class", "metadata": {"props": ["p"]}}],
 "edges": [{"sourceFile": "A.vue", "targetFile": "B.vue", "type": "render"}],
 "dependencies": [{"from": "a.js", "to": "A.vue"}, {"from": "a.go", "to": "b"}]}
"#;

#[test]
fn init_gives_floors_that_hold_and_that_notice_a_loss() {
    let folder = support::tree(FACTS);
    support::assay(&folder, &format!("init app {CAT}")).exits(0);
    let results = eval(&folder, "--tight --json").exits(0).json();
    let suites = results["scorers"].as_object().unwrap();
    assert_eq!(Vec::from_iter(suites.keys()), ["routes", "http", "edges", "deps-go", "deps-js"]);
    assert!(suites.values().all(|suite| suite["unreviewed"] == true));
    insta::assert_snapshot!(read(&folder, "expected/routes.json"));
    replace(&folder, "app/facts.json", "A@a", "A@b");
    eval(&folder, "").exits(1);
}

#[test]
fn init_replaces_nothing_without_force() {
    let folder = support::tree(FACTS);
    support::write(&folder, "expected/edges.json", "mine");
    assert_has(&support::assay(&folder, &format!("init app {CAT}")).exits(2).stderr, "--force");
    assert_eq!(read(&folder, "expected/edges.json"), "mine");
    assert!(!folder.path().join("expected/routes.json").exists());
    support::assay(&folder, &format!("init app {CAT} --force")).exits(0);
    eval(&folder, "").exits(0);
}

#[test]
fn laravels_route_list_becomes_labels() {
    let folder = support::tree(
        r#"
//- routes.json
[{"domain":null,"method":"GET|HEAD","uri":"\/","name":"generated::aB1","action":"Closure","middleware":["web"],"path":"routes\/web.php:7"},
 {"domain":"{team}.example.com","method":"PUT|PATCH","uri":"posts\/{post:slug}","name":"posts.update","action":"App\\PostController@update","middleware":[]},
 {"domain":null,"method":"POST","uri":"pay","name":null,"action":"App\\Pay","middleware":[]},
 {"domain":null,"method":"GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS","uri":"old","name":null,"action":"Illuminate\\Routing\\RedirectController","middleware":[]},
 {"domain":null,"method":"GET|HEAD","uri":"sanctum\/csrf-cookie","name":null,"action":"Laravel\\Sanctum\\CsrfCookieController@show","middleware":[]}]
"#,
    );
    let import = "labels import --artisan routes.json";
    support::assay(&folder, import).exits(0);
    insta::assert_snapshot!(read(&folder, "labels.json"));
    let run = support::assay(&folder, r#"score routes . --json --extractor 'echo {routes:[]}'"#);
    assert_eq!(run.exits(0).json()["scorers"]["routes"]["totals"]["labelled"], 6);

    support::write(&folder, "labels.json", "mine");
    support::assay(&folder, import).exits(2);
    assert_eq!(read(&folder, "labels.json"), "mine");
    support::assay(&folder, &format!("{import} --force")).exits(0);
}

#[test]
fn init_drafts_a_call_graph_with_or_without_lines_and_marks() {
    for (fact, suite) in [
        (
            r#""edges": [{"sourceFile": "a", "targetFile": "b", "targetSymbol": "kept", "type": "call"}]"#,
            "edges",
        ),
        (
            r#""edges": [{"sourceFile": "a", "line": 1, "targetFile": "kept", "targetLine": 2, "type": "call"}]"#,
            "refs",
        ),
        (r#""symbols": [{"file": "a", "name": "kept", "kind": "function"}]"#, "edges"),
        (r#""marks": [{"kind": "kept", "file": "a", "line": 1}]"#, "marks"),
    ] {
        let folder = support::tree(&format!("//- app/facts.json\n{{{fact}}}"));
        let run = support::assay(&folder, &format!("init app {CAT} --json")).exits(0);
        assert_eq!(run.json()["suites"], serde_json::json!([suite]));
        eval(&folder, "--tight").exits(0);
        replace(&folder, "app/facts.json", "kept", "lost");
        eval(&folder, "").exits(1);
    }
}

#[test]
fn init_adds_suites_and_keeps_the_rest() {
    let folder = support::tree(FACTS);
    support::write_tree(folder.path(), crate::PROJECT.replace("app/", "Old Shop/").as_str());
    let init = |flags: &str| support::assay(&folder, &format!("init {flags} {CAT}"));
    init("app").exits(0);
    replace(&folder, "floors.json", "{", "// Mine.\n{");
    let before = read(&folder, "floors.json");
    assert_has(&init("app").exits(2).stderr, "has the suite `routes`");
    assert_has(
        &support::assay(&folder, "init 'Old Shop'").exits(2).stderr,
        "holds the faults of the extractor",
    );
    assert_eq!(read(&folder, "floors.json"), before);

    let run = init("'Old Shop' --labels 'Old Shop/labels.json'").exits(0);
    assert_has(
        &run.stdout,
        "routes-old-shop: 4 labels, uriRecall 0.6666, handlerRecall 0.0, precision 0.5",
    );
    assert!(
        read(&folder, "floors.json").starts_with(before.trim_end().trim_end_matches(['}', '\n']))
    );
    init("app --name again").exits(0);
    let results = eval(&folder, "--tight --json").exits(0).json();
    assert_eq!(results["scorers"].as_object().unwrap().len(), 11);
    assert_eq!(results["scorers"]["routes-old-shop"]["unreviewed"], false);
}
