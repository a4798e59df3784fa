//! The answers to queries on a small app that spans the stack.

mod support;

use assay::{
    extract::{Needs, Options, Project, index::Tables, workspace::Workspace},
    query::Queries,
};
use support::{assay, tree, write};

const APP: &str = r#"
//- composer.json
{ "require": { "laravel/framework": "^12.0" }, "autoload": { "psr-4": { "App\\": "app/" } } }
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure()->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php
Route::post('loans/{loan}/renew', [App\LoanController::class, 'renew']);
Route::get('loans', [App\LoanController::class, 'index']);
//- app/Loans.php
<?php namespace App;
interface Loans { public function extend(int $id); }
//- app/StoredLoans.php
<?php namespace App;
class StoredLoans implements Loans {
    public function extend(int $id) {}
}
//- app/LoanController.php
<?php namespace App;
class LoanController {
    public function __construct(private Loans $loans) {}
    public function renew(int $id) { return $this->loans->extend($id); }
    public function index() {}
}
//- js/api.ts
import axios from 'axios'
export function renewLoan(id: number) {
  return axios.post(`/api/loans/${id}/renew`)
}
//- js/LoanRow.vue
<script setup>
import { renewLoan } from './api'
</script>
<template><button @click="renewLoan(1)" /></template>
//- js/LoanList.vue
<script setup>
import LoanRow from './LoanRow.vue'
</script>
<template><LoanRow /></template>
//- js/Desk.vue
<script setup>
import LoanList from './LoanList.vue'
</script>
<template><LoanList /></template>
"#;

#[test]
fn answers() {
    let app = tree(APP);
    let questions = [
        ("find extend", 0),
        ("find 'App\\StoredLoans::extend'", 0),
        ("refs renewLoan", 0),
        ("refs Loans", 0),
        ("outline LoanController.php", 0),
        ("deps ./js/api.ts", 0),
        ("impact StoredLoans.extend", 0),
        ("impact StoredLoans.extend --limit 1", 0),
        ("validate LoanController@renew", 0),
        ("validate LoanController::renwe", 1),
        ("refs nothing", 1),
        ("map", 0),
        ("validate renewLoans --json", 1),
        ("refs LoanController::renew --json", 0),
    ];
    let answers = questions.map(|(question, code)| {
        format!("$ assay {question}\n{}", assay(&app, question).exits(code).stdout)
    });
    insta::assert_snapshot!(answers.join("\n"));
}

#[test]
fn a_file_must_be_named_without_doubt() {
    let app = tree("//- a/index.ts\n//- b/index.ts\n");
    assert!(assay(&app, "outline index.ts").exits(2).stderr.contains("fits several files"));
    assert_eq!(assay(&app, "deps other.ts --json").exits(2).json()["ok"], false);
}

#[test]
fn a_map_stays_within_its_budget_and_keeps_the_most_central_file() {
    let app = tree("");
    assay::bench::generate::write(app.path(), 200).unwrap();
    for budget in [40, 300] {
        let map = assay(&app, &format!("map --budget {budget}")).exits(0).stdout;
        let tokens = assay::query::tokens::count(&map);
        assert!(
            tokens <= budget && tokens > budget / 2 && map.contains("shared.ts"),
            "{tokens}: {map}"
        );
    }
}

#[test]
fn impact_says_when_it_was_capped() {
    let app = tree("");
    let is_capped = |callers: usize| {
        let callers: String =
            (0..callers).map(|at| format!("function caller{at}() {{ target() }}\n")).collect();
        write(&app, "a.js", format!("function target() {{}}\n{callers}"));
        assay(&app, "impact target --json").exits(0).json()["capped"] == true
    };
    assert_eq!([is_capped(500), is_capped(501)], [false, true]);
}

#[test]
fn an_answer_needs_no_more_edges_than_it_asks_for() {
    let project = Project::new(Workspace::from_text(APP), Options::default()).unwrap();
    let (workspace, whole) = (&project.workspace, project.index().unwrap());
    let graph = whole.graph(workspace);
    let mut spared = 0;
    for name in graph.symbols.iter().map(|symbol| &symbol.name) {
        let references =
            |it: &Tables| format!("{:?}", Queries::new(workspace, it).references(name, 99));
        let index = project.index_with(|it| Queries::new(workspace, it).needs_of_references(name));
        assert_eq!(
            references(&index.unwrap().tables(workspace)),
            references(&whole.tables(workspace))
        );

        let impact = |it: &Tables| format!("{:?}", Queries::new(workspace, it).impact(name, 99));
        let index =
            project.index_with(|it| Queries::new(workspace, it).needs_of_impact(name)).unwrap();
        assert_eq!(impact(&index.tables(workspace)), impact(&whole.tables(workspace)));
        spared += usize::from(index.tables(workspace).at_hand != Needs::ALL);
    }
    assert!(0 < spared && spared < graph.symbols.len());
}

#[test]
fn a_service_answers_from_the_tree_as_it_is_and_outlives_a_failure() {
    let (app, cache) = (tree("//- a.py\ndef one(): ...\n"), tree(""));
    let options = Options { cache: Some(cache.path().into()), ..Options::default() };
    let service = assay::query::Service::new(app.path(), options);
    let exists = |name: &str| {
        let question = assay::query::Question::Find { name: name.into(), limit: 1 };
        service.ask(&question).unwrap().answer.is_found()
    };
    assert!(exists("one") && !exists("two"));
    let failed = service.with_project(|_| -> anyhow::Result<()> { panic!("by design") });
    assert!(failed.unwrap_err().to_string().contains("by design"));
    write(&app, "a.py", "def two(): ...\n");
    write(&app, "b.py", "def six(): ...\n");
    assert!(!exists("one") && exists("two") && exists("six"));
}

#[test]
fn refs_lists_every_site_and_counts_what_it_could_not_resolve() {
    let app = tree(
        "//- a.py
class Loan:
    def renew(self): ...
def f(loan: Loan, other):
    loan.renew()
    later(loan.renew)
    loan.renew()
    other.renew()
//- b.js
other.renew()
",
    );
    let text = assay(&app, "refs renew").exits(0).stdout;
    assert!(text.contains("a.py:4 call in f, 5 reference in f, 6 call in f"), "{text}");
    assert!(text.ends_with("1 use of this name unresolved: a.py:7\n"), "{text}");
}

#[test]
fn impact_goes_through_values_and_callbacks() {
    let app = tree(
        "//- a.ts
function load() {}
const useRooms = () => useQuery({ queryFn: () => load() })
const options = queryOptions({ queryFn() { load() } })
const first = load()
const api = { unused() { load() }, other() {} }
function Page() { useRooms() }
function prefetch() { use(options) }
function show() { use(first) }
function apart() { api.other() }
",
    );
    let text = assay(&app, "impact load").exits(0).stdout;
    let reached = ["Page", "prefetch", "show", "apart"].map(|name| text.contains(name));
    assert_eq!(reached, [true, true, true, false], "{text}");
}

#[test]
fn impact_lists_each_route_of_a_handler_and_none_of_its_namesake() {
    let app = tree(
        r#"//- package.json
{ "dependencies": { "express": "^4.19.0" } }
//- server.js
import express from 'express'
import * as loans from './loans'
import * as books from './books'
const app = express()
app.get('/loans', loans.list)
app.get('/books', books.list)
app.get('/v2/loans', loans.list)
//- loans.js
export function dueDate() {}
export function list(req, res) { dueDate() }
//- books.js
export function list(req, res) {}
"#,
    );
    let routes = serde_json::json!(["GET /loans", "GET /v2/loans"]);
    assert_eq!(assay(&app, "impact dueDate --json").exits(0).json()["routes"], routes);
    assert_eq!(assay(&app, "impact dueDate dueDate --json").json()["routes"]["items"], routes);
}

#[test]
fn an_empty_answer_names_the_languages_that_were_not_read() {
    let app =
        tree("//- tool.rb\n//- a.js\nimport './a.css'\nfunction f() {}\n//- a.css\n//- a.md\n");
    for (question, code) in [("validate Tool", 1), ("refs f", 0), ("impact f", 0), ("deps a.js", 0)]
    {
        let text = assay(&app, question).exits(code).stdout;
        assert!(text.ends_with("not read: Ruby (1 file)\n"), "{question}: {text}");
    }
    assert!(assay(&app, "extract .").exits(0).stderr.contains("Ruby"));
    assert!(!assay(&app, "find f").exits(0).stdout.contains("Ruby"));
    assert!(assay(&app, "deps a.css").exits(0).stdout.contains("needed by (1)"));
    for question in ["deps tool.rb", "outline tool.rb", "deps a.md", "outline a.css", "routes ."] {
        assay(&app, question).exits(2);
    }
}

#[test]
fn impact_runs_from_a_validation_rule_to_the_page() {
    let app = tree(
        r"//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- routes/web.php
<?php Route::post('tools', [App\Tools::class, 'store']);
//- app/Serial.php
<?php namespace App;
class Serial implements \Illuminate\Contracts\Validation\ValidationRule { function validate() {} }
//- app/StoreTool.php
<?php namespace App;
class StoreTool extends \Illuminate\Foundation\Http\FormRequest { function rules() { return [new Serial()]; } }
//- app/Tools.php
<?php namespace App;
class Tools { function store(StoreTool $request) { return inertia('Tools/Added'); } }
//- resources/js/Pages/Tools/Added.vue
<template><p /></template>",
    );
    let impact = assay(&app, "impact Serial::validate").exits(0).stdout;
    assert!(impact.contains("POST /tools") && impact.contains("Tools/Added.vue"), "{impact}");
    assert_eq!(assay(&app, "refs StoreTool --json").exits(0).json()["totalReferences"], 1);
}

#[test]
fn diagnostics_that_are_alike_share_a_line_and_json_keeps_each() {
    let imports: String = (0..8).map(|at| format!("import './gone{at}'\n")).collect();
    let loads = "require(process.argv[2])\n";
    let app = tree(&format!(
        "//- a.js\n{imports}//- b.js\n{}//- c.js\nimport(name)\nimport(other)",
        loads.repeat(4)
    ));
    let run = assay(&app, "extract .").exits(0);
    let lines: Vec<_> = run.stdout.lines().skip_while(|it| !it.ends_with("diagnostics")).collect();
    assert_eq!(
        lines,
        [
            "14 diagnostics",
            "  a.js:1: `./gone0` is not found in the tree [8 alike; also a.js:2 `./gone1`, a.js:3 `./gone2`, a.js:4 `./gone3`, a.js:5 `./gone4`, a.js:6 `./gone5` and 2 more, which --json lists]",
            "  b.js:1: the specifier of this require is computed at run time [4 alike; also b.js:2, b.js:3, b.js:4]",
            "  c.js:1: the specifier of this import is computed at run time",
            "  c.js:2: the specifier of this import is computed at run time",
        ]
    );
    let facts = assay(&app, "extract . --json").exits(0).json();
    assert_eq!(facts["diagnostics"].as_array().unwrap().len(), 14);
}
