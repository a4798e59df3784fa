//! `assay mcp`, driven by the protocol's own client library.

mod support;

use std::{fs, path::Path};

use itertools::Itertools;
use rmcp::{
    RoleClient, ServiceExt, model::CallToolRequestParams, service::RunningService,
    transport::TokioChildProcess,
};
use serde_json::{Value, json};
use support::{assay, git, tree, write};
use tokio::runtime::{Builder, Runtime};

const APP: &str = r#"
//- api/package.json
{ "dependencies": { "express": "^4.19.0" } }
//- api/server.js
import express from 'express'
import { renew } from './loans'
const app = express()
app.post('/api/renew', renew)
app.get('/api/ping', (req, res) => res.send('pong'))
app.listen(3000)
//- api/loans.js
export function dueDate() { return 14 }
export function renew(req, res) { res.json(dueDate()) }
//- web/package.json
{ "dependencies": { "vue": "^3.4.0" } }
//- web/client.js
import { dueDate } from '../api/loans'
export const renewLoan = () => fetch('/api/renew', { method: 'POST', body: dueDate() })
export const old = () => fetch('/api/old')
//- .assay/architecture.jsonc
{ "layers": [
  { "name": "Api", "selectors": [{ "path": "api/**" }] },
  { "name": "Web", "selectors": [{ "path": "web/**" }] }
], "rules": {} }
"#;

/// A tool, its arguments, the same as a command, and a part of the answer.
const QUESTIONS: [(&str, &str, &str, &str); 12] = [
    ("find", r#"{"name":"dueDate"}"#, "find dueDate", "api/loans.js:1"),
    ("refs", r#"{"name":"dueDate","limit":null}"#, "refs dueDate", "web/client.js:"),
    ("validate", r#"{"name":"dueDat"}"#, "validate dueDat", "near: dueDate"),
    ("impact", r#"{"name":"dueDate"}"#, "impact dueDate", "/api/renew"),
    ("impact", r#"{"name":"old","also":["loans.js"]}"#, "impact old loans.js", "/api/renew"),
    ("outline", r#"{"file":"loans.js"}"#, "outline loans.js", "function renew"),
    ("deps", r#"{"file":"api/loans.js"}"#, "deps api/loans.js", "web/client.js"),
    ("map", "{}", "map", "dueDate"),
    ("routes", r#"{"method":"post"}"#, "routes --method post", "api/renew"),
    ("calls", r#"{"unused":true}"#, "calls --unused", "/api/ping"),
    ("calls", r#"{"unserved":true}"#, "calls --unserved", "/api/old"),
    ("check", "{}", "check", "web/client.js:1"),
];

struct Client {
    service: RunningService<RoleClient, ()>,
    runtime: Runtime,
    process: u32,
}

impl Client {
    fn new(folder: &Path, flags: &[&str]) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_assay"));
        command.arg("mcp").arg(folder).args(flags).env("ASSAY_CACHE_DIR", scratch.join("cache"));
        let (process, service) = runtime.block_on(async {
            let child = TokioChildProcess::new(command).unwrap();
            (child.id().unwrap(), ().serve(child).await.unwrap())
        });
        Self { service, runtime, process }
    }

    fn call(&self, tool: &str, arguments: impl ToString) -> Result<String, String> {
        let request = CallToolRequestParams::new(tool.to_owned())
            .with_arguments(serde_json::from_str(&arguments.to_string()).unwrap());
        let result = json!(self.runtime.block_on(self.service.call_tool(request)).unwrap());
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn resident_kib(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process)).unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "VmRSS:");
        words.nth(1).unwrap().parse().unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

#[test]
fn every_tool_says_what_its_command_does() {
    let app = tree(APP);
    let client = Client::new(app.path(), &[]);
    let tools = client.runtime.block_on(client.service.list_all_tools()).unwrap();
    let names = tools.iter().map(|tool| &*tool.name).sorted().collect_vec();
    assert_eq!(names, QUESTIONS.iter().map(|it| it.0).sorted().dedup().collect_vec());
    for tool in json!(tools).as_array().unwrap() {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!(tool["inputSchema"]["properties"]["page"]["type"], "integer");
    }
    let words = |text: &str| text.split_whitespace().join(" ");
    for (tool, arguments, command, part) in QUESTIONS {
        let answer = client.call(tool, arguments).unwrap();
        assert_has(&answer, part);
        let run = assay(&app, &format!("{command} --no-cache"));
        assert_eq!(words(&answer), words(&(run.stdout + &run.stderr)));
    }
    let narrowed = client.call("calls", json!({ "path": "old" })).unwrap();
    assert!(narrowed.contains("out of 2 calls") && !narrowed.contains("client.js:2"), "{narrowed}");
}

#[test]
fn answers_follow_edits_and_branches() {
    let app = tree(APP);
    for command in ["init -b main", "add .", "commit -m first", "switch -c other"] {
        git(&app, command);
    }
    let client = Client::new(app.path(), &[]);
    let has = |name| client.call("validate", json!({ "name": name })).unwrap().contains("exists");
    assert!(has("dueDate") && !has("lateFee"));
    let loans = fs::read_to_string(app.path().join("api/loans.js")).unwrap();
    write(&app, "api/loans.js", loans.replace("dueDate", "lateFee"));
    assert!(!has("dueDate") && has("lateFee"));
    git(&app, "commit -am second");
    git(&app, "switch main");
    assert!(has("dueDate") && !has("lateFee"));
}

#[test]
fn a_bad_request_costs_only_itself() {
    let app = tree(APP);
    let client = Client::new(app.path(), &[]);
    for (tool, arguments, cause) in [
        ("rename", json!({}), "there are find, refs"),
        ("find", json!({}), "missing field `name`"),
        ("find", json!({ "name": "a", "path": "/" }), "unknown field `path`"),
        ("find", json!({ "name": "a", "limit": -1 }), "-1"),
        ("find", json!({ "name": "a".repeat(20_000) }), "limit of 16000 bytes"),
        ("map", json!({ "page": 0 }), "no page 0"),
        ("outline", json!({ "file": "gone.js" }), "no file gone.js"),
        ("check", json!({ "view": "gone" }), "no configuration"),
    ] {
        assert_has(&client.call(tool, arguments).unwrap_err(), cause);
    }
    assert_has(&client.call("find", json!({ "name": "old" })).unwrap(), "web/client.js:3");
    assert_eq!(assay(&app, "mcp").exits(0).stdout, "");
    assert_has(&assay(&app, "mcp gone").exits(2).stderr, "not a folder");
}

#[test]
fn what_was_not_judged_is_no_pass() {
    let app = tree(APP);
    write(&app, "web/client.js", "export const = fetch(");
    let client = Client::new(app.path(), &[]);
    for (tool, arguments) in [("check", json!({})), ("calls", json!({ "unserved": true }))] {
        let error = client.call(tool, arguments).unwrap_err();
        assert_has(&error, "web/client.js");
        assert!(!error.contains("0 violations") && !error.contains("0 unserved"), "{error}");
    }
    assert_has(&client.call("calls", "{}").unwrap(), "warning: web/client.js");
    assert_has(&client.call("map", "{}").unwrap(), "1 file not read in full");
    fs::remove_dir_all(app.path().join("api")).unwrap();
    assert_has(&client.call("routes", "{}").unwrap_err(), "no backend found");
}

#[test]
fn a_long_answer_comes_in_pages_that_keep_its_doubts() {
    let functions = (0..1500).map(|n| format!("export function step{n}() {{}}\n")).join("");
    let app = tree(&format!("//- long.js\n{functions}//- broken.js\nconst = ("));
    let client = Client::new(app.path(), &[]);
    let page = |page| client.call("outline", json!({ "file": "long.js", "page": page })).ok();
    let pages = (1..).map_while(page).collect_vec();
    assert!(pages.len() > 2);
    for page in &pages {
        assert!(page.len() < 13_000);
        assert_has(page, &format!("of {}, ", pages.len()));
        assert_has(page, "1 file not read in full");
    }
    let lines = pages.iter().flat_map(|page| page.lines());
    assert_eq!(lines.filter(|line| line.contains("step")).unique().count(), 1500);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    let outer =
        tree("//- private.js\nexport function hidden() {}\n//- rules.jsonc\n{ \"hidden\": 1 }");
    let (app, private) = (outer.path().join("app"), outer.path().join("private.js"));
    support::write_tree(&app, APP);
    std::os::unix::fs::symlink(&private, app.join("link.js")).unwrap();
    std::os::unix::fs::symlink("../rules.jsonc", app.join("link.jsonc")).unwrap();
    let client = Client::new(&app, &[]);
    for file in ["../private.js", private.to_str().unwrap(), "link.js"] {
        assert_has(&client.call("outline", json!({ "file": file })).unwrap_err(), "no file");
    }
    assert_has(&client.call("find", json!({ "name": "hidden" })).unwrap(), "no symbol");
    assert_has(
        &client.call("check", json!({ "view": "../../../rules" })).unwrap_err(),
        "give the name",
    );
    for parent in ["../../gone.jsonc", "../../rules.jsonc", "../link.jsonc"] {
        write(&app, ".assay/architecture.jsonc", json!({ "extends": parent }).to_string());
        let error = client.call("check", "{}").unwrap_err();
        assert!(
            error.contains("outside the served folder") && !error.contains("hidden"),
            "{error}"
        );
    }
    assert_has(&assay(&app, "check").exits(2).stdout, "hidden");
}

#[test]
fn the_log_becomes_a_tab() {
    let (app, out) = (tree(APP), tree(""));
    let log = out.path().join("calls.jsonl");
    let client = Client::new(app.path(), &["--log", log.to_str().unwrap()]);
    let answer = client.call("find", json!({ "name": "<!--<script>" })).unwrap();
    client.call("find", "{}").unwrap_err();
    let text = fs::read_to_string(&log).unwrap();
    let calls: Vec<Value> = text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(calls.iter().map(|it| it["isError"] == true).collect_vec(), [false, true]);
    assert_eq!(calls[0]["tokens"], assay::query::tokens::count(&answer));
    assert!(calls[0]["ms"].as_f64().unwrap() > 0.0);

    let command =
        format!("extract '{}' --html r.html --tool-log calls.jsonl", app.path().display());
    assay(&out, &command).exits(0);
    let page = fs::read_to_string(out.path().join("r.html")).unwrap();
    assert!(page.contains(r#""toolCalls":[{"#) && !page.contains("<!--<script>"));
    write(&out, "calls.jsonl", text + "{}\n");
    assert_has(&assay(&out, &command).exits(2).stderr, "calls.jsonl:3");
}

/// `COMPARE_EVERY=N` compares only every Nth answer.
#[test]
#[ignore = "takes minutes, and reads the memory of a process as Linux gives it"]
fn a_long_session_stays_flat_and_fresh() {
    let stride = std::env::var("COMPARE_EVERY").map_or(1, |it| it.parse().unwrap());
    let app = tree(APP);
    let (client, cold) = (Client::new(app.path(), &[]), Client::new(app.path(), &["--no-cache"]));
    let (mut memory, mut compared) = (Vec::new(), Vec::new());
    for (n, (tool, arguments, ..)) in (1..=10_000).zip(QUESTIONS.iter().cycle()) {
        let (name, import) = (format!("late{n:05}"), "import { dueDate } from '../api/loans'");
        match n % 5 {
            0 => write(
                &app,
                "web/new.js",
                format!("{import}\nfunction {name}() {{ fetch('/api/{name}'); dueDate() }}"),
            ),
            1 => write(&app, "api/fees.py", format!("def {name}():\n    return {n}\n")),
            2 => write(
                &app,
                "api/loans.js",
                format!(
                    "export function dueDate() {{}}\nexport function renew() {{ {name}() }}\nfunction {name}() {{ dueDate() }}"
                ),
            ),
            3 => write(&app, "api/Fee.php", format!("<?php function {name}() {{}}")),
            _ => drop(fs::remove_file(app.path().join("web/new.js"))),
        }
        let answer = client.call(tool, arguments).unwrap();
        if n % stride == 0 {
            assert_eq!(answer, cold.call(tool, arguments).unwrap(), "request {n}");
            compared.push(answer);
        }
        if n % 1000 == 0 {
            memory.push(client.resident_kib());
            println!("{n} requests: {memory:?} KiB");
        }
    }
    println!("{} answers compared, {} distinct", compared.len(), compared.iter().unique().count());
    assert!(memory[9] < memory[1] + 2048, "{memory:?}");
}
