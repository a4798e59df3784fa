//! `assay routes`, run as users run it.

#[path = "routes/go.rs"]
mod go;
mod support;

use support::{assay, repository, tree};

#[test]
fn lists_routes_with_their_places_and_doubts() {
    let app = tree(
        "//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php
Auth::routes();
Route::apiResource('books', App\\Http\\Controllers\\BookController::class)->only('index', 'update');
if (config('app.debug')) {
    Route::domain('debug.test')->get(\"dump\\e[2J\", fn () => 1);
}
//- routes/old.php
<?php Route::post('retired', 'OldController@store');",
    );
    let run = assay(&app, "routes .").exits(0);
    insta::assert_snapshot!(format!("{}{}", run.stdout, run.stderr));
}

#[test]
fn filters_by_path_method_and_name() {
    let listed = |filters: &str| {
        let facts =
            assay(repository(), &format!("routes fixtures/laravel-routes --json {filters}"))
                .exits(0)
                .json();
        let routes = facts["routes"].as_array().unwrap().iter();
        routes
            .map(|route| format!("{} {}", route["method"], route["uri"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        listed("--path /photos --method patch --name photos.update"),
        ["PATCH photos/{photo}"]
    );
    assert_eq!(listed("--path verbs/any --method DELETE"), ["ANY verbs/any"]);
    assert!(listed("--name no-such-name").is_empty());
}

#[test]
fn says_when_there_is_no_app() {
    let run = assay(tree("//- main.go\npackage main"), "routes .").exits(2);
    assert!(run.stderr.contains("no backend found"));
}

#[test]
fn writes_openapi_and_names_what_it_leaves_out() {
    let app = tree(
        r#"//- package.json
{ "dependencies": { "express": "4" } }
//- index.js
const app = require('express')()
app.get('/books/:id(\\d+)/:page?', function show(req, res) {})
app.delete('/books/:isbn', (req, res) => {})
app.all('/ping', (req, res) => {})
app.get(/^\/old/, (req, res) => {})"#,
    );
    let run = assay(&app, "routes . --format openapi").exits(0);
    let paths = run.json()["paths"].as_object().unwrap().clone();
    let keys = |path: &str| Vec::from_iter(paths[path].as_object().unwrap().keys().cloned());
    assert_eq!(Vec::from_iter(paths.keys()), ["/books/{id}", "/books/{id}/{page}", "/ping"]);
    assert_eq!(keys("/books/{id}"), ["parameters", "get", "delete"]);
    assert_eq!(keys("/ping"), ["get", "post", "put", "patch", "delete"]);
    let parameters = &paths["/books/{id}/{page}"]["parameters"];
    assert_eq!(
        (&parameters[0]["schema"]["pattern"], &parameters[1]["name"]),
        (&r"^(?:\d+)$".into(), &"page".into())
    );
    assert!(run.stderr.contains("index.js:5: OpenAPI cannot describe"), "{}", run.stderr);
}

#[test]
fn a_backend_that_cannot_be_read_is_named() {
    let app = tree("//- api/Gemfile\nsource 'https://rubygems.org'\ngem 'rails', '~> 8.0'");
    let run = assay(&app, "routes .").exits(2);
    assert!(run.stderr.contains("api/Gemfile:2: this is a backend on Rails"), "{}", run.stderr);
}
