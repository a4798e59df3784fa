//! `assay calls`, run as users run it.

mod support;

use support::{assay, tree, write};

const APP: &str = r#"
//- composer.json
{ "require": { "laravel/framework": "^11", "laravel/sanctum": "^4" } }
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))
    ->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php
Route::get('loans', [App\LoanController::class, 'index']);
Route::delete('loans/{loan}', [App\LoanController::class, 'destroy']);
//- routes/old.php
<?php Route::get('fines', [App\FineController::class, 'index']);
//- web/served.js
export const list = () => fetch('/api/loans')
export const start = () => fetch('/sanctum/csrf-cookie')
export const more = page => fetch(page.next)
"#;

const BROKEN: &str = "axios.get('/api/loan')\naxios.post('/api/loans')\naxios.get('/fines')\n";

#[test]
fn lists_each_call_under_what_becomes_of_it() {
    let app = tree(APP);
    write(&app, "web/broken.js", BROKEN);
    insta::assert_snapshot!(assay(&app, "calls").exits(0).stdout);
}

#[test]
fn only_unserved_calls_fail() {
    let app = tree(APP);
    let report = assay(&app, "calls --unserved --json").exits(0).json();
    assert_eq!(report["apart"].as_array().unwrap().len(), 2);

    write(&app, "web/broken.js", BROKEN);
    let report = assay(&app, "calls --unserved --json").exits(1).json();
    let reasons: Vec<_> =
        report["calls"].as_array().unwrap().iter().map(|it| &it["reason"]).collect();
    assert_eq!(reasons, ["no-such-path", "wrong-verb", "not-mounted"]);
    assert_eq!(report["calls"][0]["nearest"], "GET /api/loans");
}

#[test]
fn lists_the_routes_that_no_call_reaches() {
    let report = assay(tree(APP), "calls --unused --json").exits(0).json();
    let uris: Vec<_> = report["unused"].as_array().unwrap().iter().map(|it| &it["uri"]).collect();
    assert_eq!(uris, ["api/loans/{loan}"]);
}

#[test]
fn a_tree_without_routes_cannot_be_judged() {
    let app = tree(APP);
    assert!(assay(&app, "calls web --unserved").exits(2).stderr.contains("--backend"));
    assay(&app, "calls web --unserved --backend .").exits(0);
}

#[test]
fn a_bad_configuration_is_refused_with_its_cause() {
    let app = tree(APP);
    for (text, cause) in [
        (r#"{ "client": [] }"#, "unknown field `client`"),
        (r#"{ "clients": [{}] }"#, "names nothing"),
    ] {
        write(&app, ".assay/http.jsonc", text);
        let error = assay(&app, "calls").exits(2).stderr;
        assert!(error.contains(".assay/http.jsonc") && error.contains(cause), "{error}");
    }
    write(
        &app,
        ".assay/http.jsonc",
        "\u{feff}{\r\n// None yet.\r\n\"$comment\": \"a\",\"clients\": [],\r\n}",
    );
    assay(&app, "calls").exits(0);
}

#[test]
fn code_too_deep_to_follow_costs_only_itself() {
    let app = tree(APP);
    write(&app, "web/deep.js", format!("fetch('/api/'{})", " + x".repeat(5_000)));
    let chain: String =
        (0..5_000).map(|n| format!("export const a{n} = () => a{}()\n", n + 1)).collect();
    write(&app, "web/chain.js", chain);
    let report = assay(&app, "calls --json").exits(0).json();
    assert!(report["diagnostics"].to_string().contains("nested too deeply"));
    assert!(report["calls"].to_string().contains("GET /api/loans"));
}

#[test]
fn a_file_that_cannot_be_parsed_leaves_the_verdict_open() {
    let app = tree(APP);
    write(&app, "web/a.spec.js", "fetch(");
    assay(&app, "calls --unserved").exits(0);
    write(&app, "web/a.js", "fetch(");
    assert!(assay(&app, "calls --unserved").exits(2).stderr.contains("web/a.js:1"));
    assay(&app, "calls").exits(0);
}

#[test]
fn a_route_that_a_view_calls_is_used() {
    let app = tree(APP);
    write(&app, "loan.blade.php", "<script>axios.delete('{{ url('api/loans') }}/1')</script>");
    assert_eq!(
        assay(&app, "calls --unused --json").exits(0).json()["unused"],
        serde_json::json!([])
    );
}
