//! `assay check` and the `arch` scorer, through the real binary.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{assay, tree, write};
use tempfile::TempDir;

const BASELINE: &str = ".assay/architecture.baseline.json";

/// Web may use Storage. Storage uses Web all the same, and Web uses a file that has no layer.
fn app() -> TempDir {
    tree(
        r##"//- .assay/architecture.jsonc
{
  "layers": [
    { "name": "Web", "selectors": [{ "path": "web/**" }], "group": "Front <end>", "color": "#ffe" },
    { "name": "Storage", "selectors": [{ "path": "storage/**" }], "private": [{ "name": "Shelf" }] },
    { "name": "Mail", "selectors": [{ "path": "mail/**" }] },
  ],
  "rules": { "Web": ["Storage"] },
}
//- web/desk.ts
import '../misc/notes';
import '../storage/index';
export class Desk {}
//- storage/index.ts
//- storage/a & b.ts
import { Desk } from '../web/desk';

export class Shelf extends Desk {}
//- misc/notes.ts
"##,
    )
}

fn read(app: &TempDir, path: &str) -> String {
    fs::read_to_string(app.path().join(path)).unwrap()
}

#[test]
fn reporters() {
    let app = app();
    let known = json!({ "rule": "disallowed-layer", "source": "storage/a & b.ts", "target": "web/desk.ts", "edgeType": "import" });
    write(&app, BASELINE, json!({ "version": 1, "entries": [known] }).to_string());
    for format in ["table", "json", "sarif", "github", "codeclimate", "junit", "mermaid"] {
        let arguments =
            format!("check --format {format} --report-uncovered --report-skipped --smells");
        let stdout = assay(&app, &arguments).exits(1).stdout;
        insta::assert_snapshot!(format, stdout.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
}

#[test]
fn every_ci_format_agrees_with_the_exit_code() {
    let agrees = |app: &TempDir, flags: &str, code: i32| {
        for (format, marks) in [
            ("sarif", &["\"level\": \"error\""][..]),
            ("github", &["::error "]),
            ("codeclimate", &["\"major\""]),
            ("junit", &["<failure", "<error"]),
        ] {
            let stdout = assay(app, &format!("check --format {format} {flags}")).exits(code).stdout;
            assert_eq!(
                marks.iter().any(|mark| stdout.contains(mark)),
                code != 0,
                "{flags}: {stdout}"
            );
        }
    };
    let app = app();
    agrees(&app, "", 1);
    assay(&app, "check --generate-baseline").exits(0);
    agrees(&app, "--report-skipped --report-uncovered --report-allowed", 0);
    agrees(&app, "--fail-on warn", 1);
    agrees(&app, "--fail-on-uncovered", 1);
    write(&app, "web/broken.py", "def (");
    agrees(&app, "", 2);
    write(&app, "empty.jsonc", "{}");
    agrees(&app, "--config empty.jsonc", 2);
    write(&app, "faulty.jsonc", "{ \"layers\": 1 }");
    agrees(&app, "--config faulty.jsonc", 2);
}

#[test]
fn an_unparsed_file_is_unjudged_only_inside_a_layer() {
    let app = app();
    write(&app, "misc/broken.py", "def (");
    assay(&app, "check").exits(1);
    write(&app, "web/broken.py", "def (");
    let stdout = assay(&app, "check").exits(2).stdout;
    assert!(
        stdout.contains(r#""exclude": ["web/broken.py"]"#) && stdout.contains("2 violations"),
        "{stdout}"
    );
    assay(&app, "check --generate-baseline").exits(2);
    assert!(!app.path().join(BASELINE).exists());
}

#[test]
fn an_unparsed_file_that_the_layers_depend_on_is_unjudged() {
    let code_with = |path: &str, text: &str, settings: &str| {
        let app = app();
        let rules =
            format!(r#"{{ "extends": ".assay/architecture.jsonc", "$comment": "", {settings} }}"#);
        write(&app, "rules.jsonc", rules);
        write(&app, "storage/index.ts", "import 'pg';");
        write(&app, "composer.json", r#"{ "require": { "laravel/framework": "^10" } }"#);
        write(&app, path, text);
        assay(&app, "check --config rules.jsonc").code
    };
    let imports = r#""scope": { "types": ["import"] }"#;
    for config in ["tsconfig.json", "package.json", "pnpm-workspace.yaml", "vite.config.js"] {
        assert_eq!(code_with(config, "{ ( ", imports), 2, "{config}");
        assert_eq!(code_with(&format!("misc/{config}"), "{ ( ", imports), 1, "{config}");
        let excluded = format!(r#""scope": {{ "exclude": ["{config}"] }}"#);
        assert_eq!(code_with(config, "{ ( ", &excluded), 1, "{config}");
    }
    // Calls may pass through an imported file; imports end in it.
    assert_eq!(code_with("misc/notes.ts", "export * from (", ""), 2);
    assert_eq!(code_with("misc/notes.ts", "export * from (", imports), 1);
    let requests = r#""scope": { "types": ["import", "http"] }"#;
    assert_eq!(code_with("routes/web.php", "<?php Route::get(", requests), 2);
    assert_eq!(code_with("routes/web.php", "<?php Route::get(", ""), 1);
    let packages = r#""layers": [{ "name": "Mail", "selectors": [{ "package": "pg" }] }]"#;
    assert_eq!(code_with("package-lock.json", "<<<<<<< HEAD", packages), 2);
    assert_eq!(code_with("package-lock.json", "<<<<<<< HEAD", ""), 1);
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_unjudged_only_inside_a_layer() {
    let app = app();
    for (link, code) in [("misc/gone.ts", 1), ("web/gone.ts", 2)] {
        std::os::unix::fs::symlink("nowhere.ts", app.path().join(link)).unwrap();
        assay(&app, "check").exits(code);
    }
}

#[test]
fn nothing_to_check_is_unjudged() {
    let app = app();
    for (rules, cause) in [
        ("{}", "there are no layers"),
        (
            r#"{ "layers": [{ "name": "A", "selectors": [{ "path": "gone/**" }] }] }"#,
            "no file in scope",
        ),
        (
            r#"{ "extends": ".assay/architecture.jsonc", "scope": { "exclude": ["**"] } }"#,
            "no file in scope",
        ),
        (r#"{ "extends": ".assay/architecture.jsonc", "scope": { "types": [] } }"#, "no edge type"),
    ] {
        write(&app, "rules.jsonc", rules);
        let stdout = assay(&app, "check --config rules.jsonc").exits(2).stdout;
        assert!(stdout.contains("nothing to check") && stdout.contains(cause), "{stdout}");
    }
}

#[test]
fn pruning_only_removes_and_keeps_comments() {
    let app = app();
    let kept = r#"{
  // Until the desk moves.
  "entries": [
    { "rule": "disallowed-layer", "source": "storage/a & b.ts", "target": "web/desk.ts", "edgeType": "import" }"#;
    let stale = r#"{ "fingerprint": "0123456789abcdef" }"#;
    write(
        &app,
        BASELINE,
        format!(
            "{kept},\n    {stale}\n  ],\n  \"skip_violations\": {{ \"gone.ts\": [\"web/desk.ts\"] }}\n}}\n"
        ),
    );
    assert_eq!(assay(&app, "check --json").exits(1).json()["counts"]["errors"], 2);
    let counts = &assay(&app, "check --prune-baseline --json").exits(1).json()["counts"];
    assert_eq!((&counts["errors"], &counts["violations"]), (&json!(0), &json!(1)));
    assert_eq!(
        read(&app, BASELINE).replace("{ }", "{}"),
        format!("{kept}\n  ],\n  \"skip_violations\": {{}}\n}}\n")
    );
}

#[test]
fn a_generated_baseline_holds_repos_and_replaces_no_other_file() {
    let app = app();
    assay(&app, "check --repo web --generate-baseline").exits(0);
    insta::assert_snapshot!("baseline", read(&app, BASELINE));
    assay(&app, "check --repo ./web/").exits(0);
    assay(&app, "check --baseline missing.json").exits(2);
    let before = read(&app, "web/desk.ts");
    assay(&app, "check --generate-baseline --baseline web/desk.ts").exits(2);
    assert_eq!(read(&app, "web/desk.ts"), before);
}

#[test]
fn compare_skips_what_an_earlier_report_holds() {
    let app = app();
    assay(&app, "check --json -o before.json").exits(1);
    assay(&app, "check --compare before.json").exits(0);
    write(&app, "storage/a & b.ts", "");
    assay(&app, "check --compare before.json").exits(0);
    write(&app, "storage/index.ts", "import '../web/desk';");
    assay(&app, "check --compare before.json").exits(1);
}

#[test]
fn a_view_has_its_own_rules_and_baseline() {
    let app = app();
    write(
        &app,
        ".assay/architecture/strict.jsonc",
        r#"{ "extends": "../architecture.jsonc", "rules": { "Web": ["!Storage"] } }"#,
    );
    assert_eq!(
        assay(&app, "check --view strict --json").exits(1).json()["counts"]["violations"],
        3
    );
    assay(&app, "check --view strict --generate-baseline").exits(0);
    assert!(app.path().join(".assay/architecture/strict.baseline.json").exists());
    assay(&app, "check").exits(1);
}

#[test]
fn annotations_are_the_default_in_github_and_start_at_the_checkout() {
    let app = app();
    let (checkout, folder) = (app.path().parent().unwrap(), app.path().file_name().unwrap());
    let mut command = support::command(checkout);
    let stdout = support::run(command.env("GITHUB_ACTIONS", "true").arg("check").arg(folder))
        .exits(1)
        .stdout;
    assert!(
        stdout.starts_with(&format!("::error file={}/storage/a & b.ts,line=3,", folder.display())),
        "{stdout}"
    );
}

#[test]
fn init_proposes_rules_that_hold_and_overwrites_nothing() {
    let app = app();
    assay(&app, "check --init").exits(2);
    fs::remove_dir_all(app.path().join(".assay")).unwrap();
    assert!(assay(&app, "check").exits(2).stderr.contains("--init"));
    write(&app, "web/broken.py", "def (");
    assay(&app, "check --init").exits(0);
    insta::assert_snapshot!("init", read(&app, ".assay/architecture.jsonc"));
    assay(&app, "check").exits(0);
}

#[test]
fn init_keeps_components_whole_and_judges_their_tags() {
    let app = tree(
        r#"//- nuxt.config.ts
export default {}
//- components/loan/LoanRow.vue
<template><p /></template>
//- components/book/BookCard.vue
<template><p /></template>
//- layouts/default.vue
<template><p /></template>
//- api/config/load.go
package config
//- testdata/odd.go
package (
"#,
    );
    assay(&app, "check --init").exits(0);
    let report = assay(&app, "check --json").exits(0).json();
    let layers = report["layers"].as_array().unwrap().iter().map(|layer| &layer["name"]);
    assert_eq!(layers.collect::<Vec<_>>(), ["config", "components", "layouts"]);
    write(&app, "layouts/default.vue", "<template><LoanRow /></template>");
    assay(&app, "check").exits(1);
}

#[test]
fn init_holds_where_internal_symbols_cross_layers() {
    let app = tree(
        "//- a/a.ts\nimport { b } from '../b/b'; b()\n//- b/b.ts\n/** @internal */\nexport function b() {}",
    );
    assay(&app, "check --init").exits(0);
    assay(&app, "check").exits(0);
}

#[test]
fn violations_that_only_warn_are_counted_apart() {
    let app = app();
    let rules = r#"{ "extends": ".assay/architecture.jsonc", "rules": { "Storage": [{ "to": "Web", "severity": "warn" }] } }"#;
    write(&app, "rules.jsonc", rules);
    let stdout = assay(&app, "check --config rules.jsonc").exits(0).stdout;
    assert!(stdout.contains("2 violations (2 not failing), 0 skipped"), "{stdout}");
}

#[test]
fn a_plain_folder_stands_for_what_it_holds() {
    let app = app();
    let layers = r#"[{ "name": "Web", "selectors": [{ "path": "./web" }] }, { "name": "Storage", "selectors": [{ "path": "storage" }] }]"#;
    write(&app, "web-old/a.ts", "import '../storage/index';");
    write(&app, "storage/old/a.ts", "import '../../web/desk';");
    let rules = format!(r#"{{ "layers": {layers}, "scope": {{ "exclude": ["storage/old"] }} }}"#);
    write(&app, "rules.jsonc", rules);
    let report = assay(&app, "check --config rules.jsonc --json").exits(1).json();
    assert_eq!([0, 1].map(|layer| &report["layers"][layer]["files"]), [1, 2]);
}

#[test]
fn a_sub_folder_points_to_the_rules_above_it() {
    let app = app();
    let stderr = assay(app.path().join("web"), "check").exits(2).stderr;
    assert!(stderr.contains("so check that folder"), "{stderr}");
}

#[test]
fn explain() {
    let app = app();
    let explain = |path| assay(&app, &format!("check --explain '{path}'")).exits(0).stdout;
    insta::assert_snapshot!(
        "explain",
        ["./storage/a & b.ts", "web/desk.ts", "misc/notes.ts"].map(explain).join("---\n")
    );
    assay(&app, "check --explain gone.ts").exits(2);
}

/// Scores `facts` from another extractor against the rows of one app.
fn score(rows: Value, smell_rows: Value, facts: Value, flags: &str) -> support::Run {
    let fixture = tree(&format!("//- app/facts.json\n{facts}"));
    let findings = json!({ "version": 1, "apps": { "app": { "repos": null } }, "rows": rows });
    write(&fixture, "expected-findings.json", findings.to_string());
    let smells =
        json!({ "version": 2, "complete": { "app": ["layer-cycle"] }, "rows": smell_rows });
    write(&fixture, "expected-smells.json", smells.to_string());
    assay(&fixture, &format!("score arch . --extractor 'cat app/facts.json' --json {flags}"))
}

#[cfg(unix)]
#[test]
fn the_scorer_bundles_findings_and_assigns_rows_for_the_most_matches() {
    let finding = |source: &str, edge_type: &str| {
        json!({ "kind": "violation", "rule": "private-layer", "edgeType": edge_type,
                "source": { "element": source, "file": "a.ts" },
                "target": { "element": "pg", "file": "", "external": { "ecosystem": "npm" } } })
    };
    let row = |id: &str, kind: &str, from: Value| json!({ "id": id, "app": "app", "kind": kind, "rule": "private-layer", "from": from, "to": { "external": "npm:pg" } });
    let rows = json!([
        row("any", "violation", json!({ "file": "a.ts" })),
        row("desk", "violation", json!({ "file": "a.ts", "symbol": "Desk" })),
        row("elsewhere", "violation", json!({ "file": "b.ts" })),
        row("fine", "allowed", json!({ "file": "a.ts" })),
    ]);
    let findings = [
        ("a.ts#Desk.open", "call"),
        ("a.ts#Desk.open", "import"),
        ("a.ts#MyDesk", "call"),
        ("a.ts#Other", "call"),
    ];
    let facts = json!({ "findings": findings.map(|(source, edge_type)| finding(source, edge_type)), "smells": [] });
    let suite = &score(rows, json!([]), facts, "--min-recall 1").exits(1).json()["scorers"]["arch"];
    for figures in [&suite["totals"], &suite["patterns"]["npm"], &suite["patterns"]["violation"]] {
        let counts = ["expected", "reported", "matched", "falsePositives"]
            .map(|name| figures[name].as_u64().unwrap());
        assert_eq!(counts, [3, 3, 2, 1]);
    }
    assert_eq!(
        (&suite["misses"][0]["id"], &suite["negativeHits"]),
        (&json!("elsewhere"), &json!(["fine"]))
    );
}

#[cfg(unix)]
#[test]
fn one_wrong_smell_fails_without_any_threshold() {
    let rows = json!([{ "id": "s", "app": "app", "type": "layer-cycle", "files": [], "layers": ["A", "B"] }]);
    let cycle = |layers: [&str; 2]| json!({ "type": "layer-cycle", "involvedLayers": layers, "source": "rules" });
    let unscored = json!({ "type": "orphan-element", "source": "rules" });
    let run = |smells: Value| {
        score(json!([]), rows.clone(), json!({ "findings": [], "smells": smells }), "")
    };
    run(json!([cycle(["B", "A"]), unscored])).exits(0);
    run(json!([cycle(["B", "A"]), cycle(["C", "D"])])).exits(1);
    run(json!([])).exits(1);
}
