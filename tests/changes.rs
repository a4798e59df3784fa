//! `--against` for routes, calls, check and impact.

mod support;

use std::{fs, path::Path};

use serde_json::{Value, json};
use support::{assay, git, tree, write, write_tree};
use tempfile::TempDir;

const SERVER: &str = "\
import express from 'express'
import { list, renew } from './loans'
import { guard } from './guard'
const app = express()
app.get('/api/loans', list)
app.post('/api/loans/:id/renew', guard, renew)
app.get('/api/ping', (req, res) => res.send('pong'))
app.listen(3000)
";

const APP: &str = r#"
//- api/package.json
{ "dependencies": { "express": "^4.19.0" } }
//- api/guard.js
export function guard(req, res, next) { next() }
//- api/loans.js
import { dueDate } from './dates'
export function list(req, res) { res.json([]) }
export function renew(req, res) {
  res.json(dueDate())
}
//- api/dates.js
export function dueDate() {
  return 14
}

export function today() {
  return 0
}
//- api/dates.test.js
import { dueDate } from './dates'
test('due', () => dueDate())
//- web/package.json
{ "dependencies": { "vue": "^3.4.0" } }
//- web/client.js
export function renewLoan(id) {
  return fetch(`/api/loans/${id}/renew`, { method: 'POST' })
}
export const loans = () => fetch('/api/loans')
export const old = () => fetch('/api/old')
//- web/pages/Loan.vue
<script setup>
import { renewLoan } from '../client'
function renew() { renewLoan(1) }
</script>
<template><button @click="renew" /></template>
"#;

const RULES: &str = r#"{ "layers": [
  { "name": "Dates", "selectors": [{ "path": "api/dates.js" }] },
  { "name": "Loans", "selectors": [{ "path": "api/loans.js" }] }
], "rules": {} }"#;

fn commit(folder: impl AsRef<Path>) {
    git(&folder, "add -A");
    git(&folder, "commit -q -m change");
}

/// A repository that is on a branch off `main`.
fn app() -> TempDir {
    let app = tree(APP);
    write(&app, "api/server.js", SERVER);
    git(&app, "init -q -b main");
    commit(&app);
    git(&app, "checkout -q -b work");
    app
}

#[track_caller]
fn edit(app: &TempDir, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(app.path().join(path)).unwrap();
    assert!(text.contains(old));
    write(app, path, text.replacen(old, new, 1));
}

fn route_changes(app: impl AsRef<Path>) -> Vec<String> {
    let report = assay(app, "routes --against main --json").exits(0).json();
    let row = |it: &Value| {
        let calls = it["calls"]
            .as_array()
            .unwrap()
            .iter()
            .map(|call| format!(" {}:{}", call["file"], call["line"]));
        format!("{} {} {}{}", it["change"], it["method"], it["uri"], calls.collect::<String>())
            .replace('"', "")
    };
    report["changes"].as_array().unwrap().iter().map(row).collect()
}

fn impact(app: &TempDir, arguments: &str) -> Value {
    let mut answer = assay(app, &format!("impact {arguments} --json")).exits(0).json();
    let name = |it: &Value| format!("{} {}", it["change"], it["name"]).replace('"', "");
    answer["symbols"] = answer["symbols"]["items"].as_array().unwrap().iter().map(name).collect();
    for list in ["routes", "pages", "tests", "notFollowed"] {
        answer[list] = answer[list]["items"].take();
    }
    answer
}

#[test]
fn a_revision_that_is_missing_never_reads_as_no_change() {
    let app = app();
    write(&app, ".assay/architecture.jsonc", RULES);
    commit(&app);
    let scratch = tree("");
    let url = format!("file://{}", app.path().display());
    git(&scratch, &format!("clone -q --depth 1 --no-single-branch {url} shallow"));
    let (shallow, plain) = (scratch.path().join("shallow"), tree(APP));
    for command in ["routes", "calls --unserved", "check", "impact"] {
        let fails = |folder: &Path, revision: &str, cure: &str| {
            let run = assay(folder, &format!("{command} --against {revision}")).exits(2);
            assert!(run.stderr.contains(cure), "{}", run.stderr);
        };
        fails(app.path(), "mian", "no such commit");
        fails(&shallow, "origin/main", "git fetch --unshallow");
        if !command.starts_with("calls") {
            fails(plain.path(), "main", "no git repository");
        }
    }
}

#[test]
fn routes_are_listed_with_the_calls_that_reach_them() {
    let app = app();
    edit(&app, "api/server.js", "const app", "// Every line moves.\nconst app");
    assert_eq!(route_changes(&app), [""; 0]);
    edit(&app, "api/server.js", "'/api/loans', list", "'/api/old', list");
    commit(&app);
    edit(&app, "api/server.js", "guard, renew", "renew");
    let expected = [
        "removed GET api/loans web/client.js:4",
        "changed POST api/loans/{id}/renew web/client.js:2",
        "added GET api/old web/client.js:5",
    ];
    assert_eq!(route_changes(&app), expected);
    let text = assay(&app, "routes --against main --format markdown").exits(0).stdout;
    assert!(
        text.contains("1 added, 1 removed, 1 changed")
            && text.contains(r"middleware\: guard → none"),
        "{text}"
    );
}

#[test]
fn the_change_starts_at_the_merge_base_and_leaves_the_index_alone() {
    let app = app();
    git(&app, "checkout -q main");
    edit(&app, "api/server.js", "/api/ping", "/api/health");
    commit(&app);
    git(&app, "checkout -q work");
    write(&app, "api/server.js", SERVER.replace('\n', "\r\n"));
    let index = || fs::read(app.path().join(".git/index")).unwrap();
    let before = index();
    assert_eq!(route_changes(&app), [""; 0]);
    assert_eq!(impact(&app, "--against main")["files"]["total"], 0);
    assert_eq!(index(), before);
}

#[test]
fn an_edit_is_seen_where_git_does_not_look() {
    let app = app();
    git(&app, "update-index --assume-unchanged api/server.js");
    edit(&app, "api/server.js", "app.get('/api/ping'", "app.put('/api/ping'");
    let expected = ["removed GET api/ping", "added PUT api/ping"];
    assert_eq!(route_changes(app.path().join("api")), expected);
}

#[test]
fn an_edit_in_a_submodule_is_seen() {
    let (inner, outer) = (app(), tree("//- notes.txt\n"));
    git(&outer, "init -q -b main");
    git(
        &outer,
        &format!("-c protocol.file.allow=always submodule add -q {} app", inner.path().display()),
    );
    commit(&outer);
    write(&outer, "app/api/server.js", SERVER.replace("/api/ping", "/api/pong"));
    assert_eq!(route_changes(&outer), ["removed GET api/ping", "added GET api/pong"]);
}

#[test]
fn only_a_new_unserved_call_fails() {
    let app = app();
    assay(&app, "calls --unserved").exits(1);
    let run = assay(&app, "calls --unserved --against main").exits(0);
    assert!(run.stdout.contains("The merge base has 1 unserved call."), "{}", run.stdout);
    edit(
        &app,
        "web/client.js",
        "export const old",
        "export const again = () => fetch('/api/old')\nexport const old",
    );
    assay(&app, "calls --unserved --against main").exits(1);
}

/// The gate's run after an edit to a server whose client has this base.
fn gate_after(base: &str, from: &str, to: &str) -> support::Run {
    let app = tree(&format!(
        "//- package.json
{{ \"dependencies\": {{ \"express\": \"^4.19.0\" }} }}
//- server.js
const express = require('express')
const [app, api] = [express(), express.Router()]
function show(req, res) {{}}
function stats(req, res) {{}}
api.get('/loans/stats', stats)
api.get('/loans/latest', show)
api.get('/loans/:id', show)
api.get('/books', show)
app.use('/api/v1', api)
app.get('/health', show)
app.listen(3000)
//- web/client.js
import axios from 'axios'
const api = axios.create({{ baseURL: {base} }})
export const stats = () => api.get('/loans/stats')
export const latest = () => api.get('/loans/latest')
export const loan = (id) => api.get(`/loans/${{id}}`)
export const books = () => api.get('/books')
export const health = () => fetch('/health')
"
    ));
    git(&app, "init -q -b main");
    commit(&app);
    edit(&app, "server.js", from, to);
    assay(&app, "calls --unserved --against main")
}

#[test]
fn a_call_that_loses_its_route_never_passes() {
    for (base, from, to, cause) in [
        ("'http://localhost:3000/api/v1'", "/api/v1", "/v2", "nothing is known to serve it"),
        ("import.meta.env.VITE_API_URL", "/api/v1", "/api/v2", "its base is now `/api/v2/`"),
        ("'/api/v1'", "/loans/stats", "/loans/totals", "reaches `GET /api/v1/loans/{id}`"),
    ] {
        let run = gate_after(base, from, to).exits(2);
        assert!(
            run.stderr.contains("web/client.js:3") && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_call_whose_route_is_replaced_passes() {
    for (from, to) in [
        ("/loans/:id", "/loans/:loan"),
        ("api.get('/loans/latest', show)", ""),
        ("api.get('/books', show)", "api.get('/:shelf', stats)"),
        ("api.get('/books'", "api.all('/books'"),
    ] {
        gate_after("'/api/v1'", from, to).exits(0);
    }
}

#[test]
fn a_route_that_is_removed_from_a_named_backend_fails_its_calls() {
    let app = app();
    let command = "calls web --backend api --unserved --against main --format markdown";
    assay(&app, command).exits(0);
    edit(&app, "api/server.js", "app.get('/api/loans', list)\n", "");
    let text = assay(&app, command).exits(1).stdout;
    assert!(text.contains("GET /api/loans") && !text.contains("/api/old"), "{text}");
}

#[test]
fn a_change_may_bring_the_rules_and_fails_only_on_what_it_adds() {
    let app = app();
    write(&app, ".assay/architecture.jsonc", RULES);
    assay(&app, "check").exits(1);
    assay(&app, "check --against main --fail-on-uncovered").exits(0);
    write(&app, "api/extra.js", "export const a = 1\n");
    assay(&app, "check --against main").exits(0);
    assay(&app, "check --against main --fail-on-uncovered").exits(1);
    edit(
        &app,
        "api/dates.js",
        "export function today",
        "import { list } from './loans'\nexport function today",
    );
    let text = assay(&app, "check --against main --format markdown").exits(1).stdout;
    assert!(text.contains(r"| error | api/dates.js\:5 |"), "{text}");
    write(&app, "api/dates.js", "export function (");
    assay(&app, "check --against main").exits(2);
}

#[test]
fn impact_runs_from_an_edit_to_routes_pages_and_tests() {
    let app = app();
    edit(&app, "api/dates.js", "14", "21");
    write(&app, "config.toml", "days = 21\n");
    let answer = impact(&app, "--against main");
    assert_eq!(answer["symbols"], json!(["edited dueDate"]));
    assert_eq!(answer["routes"], json!(["POST /api/loans/{id}/renew"]));
    assert_eq!(answer["pages"], json!(["web/pages/Loan.vue"]));
    assert_eq!(answer["tests"], json!(["api/dates.test.js"]));
    assert_eq!(answer["notFollowed"], json!(["config.toml"]));
    assert_eq!(answer, impact(&app, "--against main --no-cache"));
    assert_eq!(answer["noneInTree"], json!([]));
    assert_eq!(impact(&app, "--against main --path api")["noneInTree"], json!(["pages"]));
}

#[test]
fn impact_sees_lines_that_were_only_taken_out() {
    let app = app();
    edit(&app, "api/dates.js", "  return 0\n", "");
    let answer = impact(&app, "--against main");
    assert_eq!((&answer["symbols"], &answer["routes"]), (&json!(["edited today"]), &json!([])));
}

#[test]
fn impact_follows_what_was_deleted_through_the_old_graph() {
    let app = app();
    fs::remove_file(app.path().join("api/dates.js")).unwrap();
    let answer = impact(&app, "--against main");
    assert_eq!(answer["symbols"], json!(["deleted dueDate", "deleted today"]));
    assert_eq!(answer["routes"], json!(["POST /api/loans/{id}/renew"]));
    assert_eq!(answer["tests"], json!(["api/dates.test.js"]));
    // The cache now holds files of both trees.
    assert_eq!(answer, impact(&app, "--against main"));
    assay(&app, "find dueDate").exits(1);
}

#[test]
fn impact_reaches_routes_by_middleware_closure_and_import() {
    let cases = [
        ("api/guard.js", "next() }", "next(1) }", "POST /api/loans/{id}/renew"),
        ("api/server.js", "'pong'", "'ok'", "GET /api/ping"),
        ("api/loans.js", "./dates", "./times", "POST /api/loans/{id}/renew"),
    ];
    for (path, old, new, route) in cases {
        let app = app();
        write_tree(app.path(), "//- api/times.js\nexport function dueDate() {}\n");
        commit(&app);
        edit(&app, path, old, new);
        assert_eq!(impact(&app, "--against HEAD")["routes"], json!([route]), "{path}");
    }
}

#[test]
fn impact_takes_several_names_and_files() {
    let app = app();
    let both = json!(["GET /api/loans", "POST /api/loans/{id}/renew"]);
    assert_eq!(impact(&app, "list dueDate")["routes"], both);
    assert_eq!(impact(&app, "api/loans.js")["routes"], both);
    let text = assay(&app, "impact list dueDat").exits(1).stdout;
    assert!(text.contains("no symbol dueDat; near: dueDate"), "{text}");
}

#[test]
fn a_merge_base_without_routes_excuses_no_call() {
    let app = app();
    git(&app, "mv api server");
    assay(&app, "calls web --backend server --unserved --against main").exits(1);
}

#[test]
fn impact_lists_the_routes_below_a_mount_that_is_edited() {
    let app = app();
    edit(&app, "api/server.js", "app.get('/api/loans'", "app.use(guard)\napp.get('/api/loans'");
    assert_eq!(impact(&app, "--against main")["routes"].as_array().unwrap().len(), 3);
}

#[test]
fn a_decorator_and_a_field_belong_to_their_view() {
    let views = "from django.contrib.auth.decorators import login_required
from django.views import View
@login_required
def fines(request): pass
class Loans(View):
    limit = 1
    def get(self, request): pass
";
    let urls = "from django.urls import path\nimport views
urlpatterns = [path('fines', views.fines),\n  path('loans', views.Loans.as_view())]\n";
    for (old, new, route) in [("@login_required\n", "", "ANY /fines"), ("= 1", "= 2", "GET /loans")]
    {
        let app = tree("//- requirements.txt\ndjango\n//- settings.py\nROOT_URLCONF = 'urls'\n");
        write(&app, "views.py", views);
        write(&app, "urls.py", urls);
        git(&app, "init -q -b main");
        commit(&app);
        edit(&app, "views.py", old, new);
        assert_eq!(impact(&app, "--against main")["routes"], json!([route]));
        let text = assay(&app, "routes --against main").exits(0).stdout;
        assert!(text.contains("views.py: it holds routes and was edited"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_elsewhere_is_a_change() {
    let app = app();
    let link = app.path().join("api/current.js");
    std::os::unix::fs::symlink("dates.js", &link).unwrap();
    commit(&app);
    assert_eq!(impact(&app, "--against HEAD")["files"]["total"], 0);
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("guard.js", &link).unwrap();
    assert_eq!(impact(&app, "--against HEAD")["files"]["items"], json!(["api/current.js"]));
}
