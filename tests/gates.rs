//! What `check` and `calls --unserved` must not pass, and their baselines and CI formats.

mod support;

use std::{fs, path::Path};

use itertools::Itertools;
use serde_json::{Value, json};
use support::{assay, command, git, repository, run, tree, write, write_tree};
use tempfile::TempDir;

const RULES: &str = ".assay/architecture.jsonc";
const BASELINE: &str = ".assay/architecture.baseline.json";

/// A tree in which neither of the layers Store and Web may use the other.
fn app(store: &str, web: &str, settings: &str, files: &str) -> TempDir {
    let app = tree(files);
    let selectors = |it: &str| {
        if it.starts_with('{') { it.to_owned() } else { json!({ "path": it }).to_string() }
    };
    let [store, web] = [store, web].map(selectors);
    let layers = format!(
        r#"[{{ "name": "Store", "selectors": [{store}] }}, {{ "name": "Web", "selectors": [{web}] }}]"#
    );
    write(&app, RULES, format!(r#"{{ "layers": {layers}, {settings} }}"#));
    app
}

/// Each violation as `rule file:line -> target`.
#[track_caller]
fn violations(app: impl AsRef<Path>, flags: &str) -> Vec<String> {
    let run = assay(app, &format!("check --json {flags}"));
    let report = run.json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let findings =
        report["findings"].as_array().unwrap().iter().filter(|it| it["kind"] == "violation");
    let lines = findings.map(|it| {
        let (source, target) = (&it["source"], &it["target"]);
        let target = text(&target[if target["file"] == "" { "element" } else { "file" }]);
        format!("{} {}:{} -> {target}", text(&it["rule"]), text(&source["file"]), source["line"])
    });
    let lines = lines.map(|line| line.replace("disallowed-layer ", "")).sorted().collect_vec();
    run.exits(i32::from(!lines.is_empty()));
    lines
}

fn read(folder: impl AsRef<Path>, path: &str) -> String {
    fs::read_to_string(folder.as_ref().join(path)).unwrap()
}

#[test]
fn a_class_of_the_same_namespace_counts_however_it_is_used() {
    let uses = [
        "#[Gateway] class Rule {}",
        "class Rule { public Gateway $gateway; }",
        "class Rule { function f() { return Gateway::LIMIT; } }",
        "class Rule { function f() { return Gateway::class; } }",
        "class Rule { function f($x) { return $x instanceof Gateway; } }",
        "class Rule { function f() { try {} catch (Gateway) {} } }",
        // This one has an edge of its own, and must gain no second finding.
        "class Rule { function f() { return new Gateway(); } }",
    ];
    for (code, settings) in
        uses.iter().cartesian_product(["", r#""scope": { "types": ["import"] }"#])
    {
        let files = format!(
            "//- Rule.php\n<?php namespace App;\n{code}\n//- Gateway.php\n<?php namespace App; class Gateway {{ const LIMIT = 1; }}"
        );
        let app = app("Rule.php", "Gateway.php", settings, &files);
        assert_eq!(violations(&app, ""), ["Rule.php:2 -> Gateway.php"], "{code}");
    }
}

#[test]
fn a_name_of_the_same_go_package_and_an_auto_import_count() {
    let files = "//- go.mod\nmodule a.org/m\n//- store.go\npackage m\nvar size = limit\n//- web.go\npackage m\nconst limit = 1";
    assert_eq!(violations(app("store.go", "web.go", "", files), ""), ["store.go:2 -> web.go"]);
    let files = "//- package.json\n{ \"dependencies\": { \"nuxt\": \"3\" } }\n//- nuxt.config.ts\nexport default {}
//- pages/a.ts\nexport const size = limit\n//- utils/limit.ts\nexport const limit = 1";
    let app = app("pages", "utils", r#""scope": { "types": ["import"] }"#, files);
    assert_eq!(violations(app, ""), ["pages/a.ts:1 -> utils/limit.ts"]);
}

#[test]
fn a_type_in_a_doc_comment_is_a_type_only_use() {
    let desk = r"//- web/Desk.php
<?php namespace Web; class Desk {}
//- web/desk.ts
export type Desk = 1";
    for (comment, counts) in [
        (r"@return list<\Web\Desk>", true),
        (r"@param array{Size: int, at: ?\Web\Desk} $x", true),
        (r"@throws \Exception | \Web\Desk", true),
        (r"@method static int count(int $a, \Web\Desk $b)", true),
        (r"@psalm-var callable(int): \Web\Desk", true),
        (r"@template T of \Web\Desk", true),
        (r"@see \Web\Desk", false),
        (r"@param int $x as for \Web\Desk", false),
        (r"@var '\Web\Desk'", false),
    ] {
        let files = format!(
            "{desk}\n//- store/Shelf.php\n<?php namespace Store;\n/** {comment} */\nclass Shelf {{}}"
        );
        let expected = Vec::from_iter(counts.then_some("store/Shelf.php:2 -> web/Desk.php"));
        assert_eq!(violations(app("store", "web", "", &files), ""), expected, "{comment}");
        assert!(
            violations(app("store", "web", r#""scope": { "typeOnly": false }"#, &files), "")
                .is_empty()
        );
    }
    for comment in
        ["@type {Array<import('../web/desk').Desk>}", "@import { Desk } from '../web/desk'"]
    {
        let files = format!("{desk}\n//- store/a.js\n/** {comment} */\nlet a");
        assert_eq!(
            violations(app("store", "web", "", &files), ""),
            ["store/a.js:1 -> web/desk.ts"]
        );
    }
}

#[test]
fn globs_and_workers_count() {
    for code in [
        "import.meta.glob('../web/*.js')",
        "require.context('../web')",
        "import(`../web/${name}.js`)",
        "new Worker(new URL('../web/desk.js', import.meta.url))",
    ] {
        let files = format!("//- store/a.js\n{code}\n//- web/desk.js\n");
        assert_eq!(
            violations(app("store", "web", "", &files), ""),
            ["store/a.js:1 -> web/desk.js"],
            "{code}"
        );
    }
}

#[test]
fn a_selector_may_name_a_part_of_a_package() {
    let go = "//- go.mod\nmodule a.org/m\nrequire a.org/kit v1.0.0
//- store/a.go\npackage store\nimport _ \"a.org/kit/sql/driver\"\nimport _ \"a.org/kit/sqlite\"";
    let npm = "//- store/a.js\nimport 'lodash/get'\nimport 'lodash/fp/get'";
    let python = "//- requirements.txt\ndjango\n//- store/a.py\nfrom django import forms\nfrom django.db import models";
    for (files, package, line) in [
        (go, "a.org/kit/sql", "go:2"),
        (go, "a.org/kit", "go:2"),
        (npm, "lodash/fp", "js:2"),
        (python, "django.db", "py:2"),
    ] {
        let app = app("store", &json!({ "package": package }).to_string(), "", files);
        assert_eq!(violations(app, ""), [format!("store/a.{line} -> {package}")]);
    }
}

#[test]
fn a_chain_through_files_in_no_layer_is_judged_and_shown() {
    let files = "//- store/a.ts\n\nimport '../kit/one'\n//- store/b.ts\nimport '../kit/harmless'
//- kit/one.ts\nimport './two'\n//- kit/two.ts\nimport './one'\nimport '../web/desk'\nimport '../store/b'
//- kit/harmless.ts\n//- web/desk.ts\n";
    assert!(violations(app("store", "web", "", files), "").is_empty());
    let app = app("store", "web", r#""scope": { "indirect": true }"#, files);
    assert_eq!(violations(&app, ""), ["store/a.ts:2 -> web/desk.ts"]);
    assert!(assay(&app, "check").stdout.contains("reached through kit/one.ts → kit/two.ts"));
    write(&app, "kit/harmless.ts", "import (");
    assay(&app, "check").exits(2);
}

#[test]
fn cycles_and_unresolved_imports_are_violations_on_request() {
    let files = "//- store/a.ts\nimport '../kit/b'\nimport './gone'\n//- kit/b.ts\nimport '../store/a'\nimport type { C } from './c'
//- kit/c.ts\nimport './b'\n//- web/desk.ts\nimport 'some-package'";
    assert!(violations(app("store", "web", "", files), "").is_empty());
    let app =
        app("store", "web", r#""policy": { "cycles": "error", "unresolved": "error" }"#, files);
    assert_eq!(
        violations(&app, ""),
        [
            "file-cycle kit/b.ts:1 -> store/a.ts",
            "file-cycle store/a.ts:1 -> kit/b.ts",
            "unresolved-import store/a.ts:2 -> ./gone"
        ]
    );
    assert!(assay(&app, "check").stdout.contains("the cycle kit/b.ts → store/a.ts → kit/b.ts"));
    assay(&app, "check --generate-baseline").exits(0);
    write(&app, "kit/b.ts", "import '../store/a'\nimport './c'");
    assert_eq!(
        violations(&app, ""),
        ["file-cycle kit/b.ts:2 -> kit/c.ts", "file-cycle kit/c.ts:1 -> kit/b.ts"]
    );
}

#[test]
fn after_init_a_run_is_quiet_until_a_folder_is_added() {
    let app = tree(
        "//- composer.json\n{}\n//- package.json\n{}\n//- vite.config.js\n//- config/app.php\n//- scripts/build.js
//- app/Models/Loan.php\n<?php\n//- app/Http/Desk.php\n<?php\n//- resources/img/logo.svg
//- resources/js/config/index.js\n//- resources/js/Pages/Loans/Index.js\nimport '../../stores/loans'\nimport '../../../img/logo.svg'
//- resources/js/stores/loans.js\nimport '../Pages/Loans/Index'",
    );
    assay(&app, "check --init").exits(0);
    let report = assay(&app, "check --json").json();
    let layers = report["layers"].as_array().unwrap().iter().map(|layer| &layer["name"]);
    assert_eq!(layers.collect_vec(), ["Http", "Models", "Pages", "config", "stores"]);
    let strict = "check --fail-on warn --fail-on-uncovered";
    assert_eq!(assay(&app, strict).exits(0).stdout.lines().count(), 1);
    write(&app, "resources/js/extra/leak.js", "import '../stores/loans'");
    assert!(assay(&app, "check").exits(0).stdout.contains("1 file in no layer"));
    assert!(assay(&app, strict).exits(1).stdout.contains("extra/leak.js is in no layer"));
}

const DESK: &str = "//- web/desk.ts\nexport function open() {}\nexport function close() {}";

fn shelf(calls: usize) -> String {
    format!(
        "import {{ open }} from '../web/desk'\nexport function stock() {{\n{}}}",
        "open()\n".repeat(calls)
    )
}

#[test]
fn an_entry_accepts_its_uses_and_no_more() {
    let app = app("store", "web", "", DESK);
    write(&app, "store/shelf.ts", shelf(2));
    assay(&app, "check --json -o before.json").exits(1);
    assay(&app, "check --generate-baseline").exits(0);
    write(&app, "store/shelf.ts", shelf(3));
    assert!(assay(&app, "check").exits(1).stdout.contains("of its 3 uses, only 2 accepted"));
    assay(&app, "check --prune-baseline").exits(1);
    write(&app, "store/shelf.ts", shelf(1));
    assay(&app, "check").exits(0);
    assay(&app, "check --prune-baseline").exits(0);
    write(&app, "store/shelf.ts", shelf(2));
    assay(&app, "check").exits(1);

    fs::remove_file(app.path().join(BASELINE)).unwrap();
    assay(&app, "check --compare before.json").exits(0);
    write(&app, "store/shelf.ts", shelf(3));
    assay(&app, "check --compare before.json").exits(1);
}

#[test]
fn pruning_follows_a_moved_file_and_adopts_no_other() {
    let app = app("store", "web", "", DESK);
    let place = |path: &str| app.path().join(path);
    let moved = |from: &str, to: &str, text: String| {
        fs::remove_file(place(from)).unwrap();
        write(&app, to, text);
    };
    write(&app, "store/shelf.ts", shelf(1));
    assay(&app, "check --generate-baseline").exits(0);
    moved("store/shelf.ts", "store/deep/shelf.ts", shelf(1).replace("../", "../../"));
    assay(&app, "check").exits(1);
    assert!(assay(&app, "check --prune-baseline").exits(0).stderr.contains("2 now follow"));
    assay(&app, "check").exits(0);

    git(&app, "init");
    git(&app, "add -A");
    git(&app, "commit -m Accept");
    git(&app, "mv store/deep/shelf.ts store/deep/rack.ts");
    assay(&app, "check --prune-baseline").exits(0);
    assay(&app, "check").exits(0);

    moved("store/deep/rack.ts", "store/other.ts", shelf(1));
    assay(&app, "check --prune-baseline").exits(1);
    assert!(!read(&app, BASELINE).contains("fingerprint"));
}

#[test]
fn baselines_from_before_uses_were_counted_keep_their_verdict() {
    for name in ["go", "php", "python", "python-vendor", "ts", "ts-vendor"] {
        let flags = format!("--baseline tests/stored/baseline-{name}.json --json");
        let counts = &assay(repository(), &format!("check fixtures/arch-rules/{name} {flags}"))
            .json()["counts"];
        assert!(
            counts["skipped"] != 0 && counts["violations"] == 0 && counts["errors"] == 0,
            "{name}: {counts}"
        );
    }

    // The baseline's writer took `SEPARATOR.join` for a call of the constant, and saw no `renew`.
    let app = app(
        "store.py",
        "web.py",
        "",
        "//- web.py\nSEPARATOR = ','\nclass Loan:\n  def renew(self): ...\ndef loans() -> list[Loan]: ...\ndef close(): ...",
    );
    let code = "import web\nweb.SEPARATOR.join([])\nfor _, loan in enumerate(web.loans()): loan.renew()\nweb.loans()\n";
    write(&app, "store.py", code);
    let entry = |(target, edge_type)| json!({ "rule": "disallowed-layer", "source": "store.py", "target": target, "edgeType": edge_type });
    let entries =
        [("web.py", "import"), ("web.SEPARATOR", "call"), ("web.loans", "call")].map(entry);
    write(&app, BASELINE, json!({ "version": 1, "entries": entries }).to_string());
    assert!(assay(&app, "check").exits(0).stdout.contains("generate it again"));
    write(&app, "store.py", format!("{code}web.close()"));
    assert_eq!(violations(&app, ""), ["store.py:5 -> web.py"]);
    write(&app, "store.py", code.replace("web.SEPARATOR", "''"));
    assert!(assay(&app, "check").exits(1).stdout.contains("Stale baseline entry"));
}

#[test]
fn a_use_without_an_import_only_warns_under_such_a_baseline() {
    let app =
        app("store", "web", "", &format!("{DESK}\n//- store/all.ts\nimport.meta.glob('../web/*')"));
    write(&app, "store/shelf.ts", shelf(0));
    let mut entry = json!({ "rule": "disallowed-layer", "source": "store/shelf.ts", "target": "web/desk.ts", "edgeType": "import" });
    write(&app, BASELINE, json!({ "version": 1, "entries": [entry] }).to_string());
    assert!(assay(&app, "check").exits(0).stdout.contains("1 violation (1 not failing)"));
    entry["uses"] = json!(1);
    write(&app, BASELINE, json!({ "version": 1, "entries": [entry] }).to_string());
    assert_eq!(violations(&app, ""), ["store/all.ts:1 -> web/desk.ts"]);
}

#[test]
fn an_absent_submodule_is_unjudged_only_under_a_layer() {
    for (selector, code) in [
        ("libs/core/src/**", 2),
        ("libs/*/src/*.ts", 2),
        ("libs", 2),
        ("{libs/core,web}/**", 2),
        ("web/**", 0),
        ("*", 0),
    ] {
        let app = app(
            "store",
            selector,
            "",
            "//- store/a.ts\n//- .gitmodules\n[submodule \"core\"]\n\tpath = libs/core",
        );
        assay(&app, "check").exits(code);
    }
    let app = app("store", "web", "", "//- store/a.ts\n//- web/kit/a.ts\nimport '../../store/a'");
    git(&app, "init");
    assay(&app, "check --generate-baseline").exits(0);
    let accepted = read(&app, BASELINE);
    fs::remove_file(app.path().join("web/kit/a.ts")).unwrap();
    git(&app, &format!("update-index --add --cacheinfo 160000,{},web/kit", "1".repeat(40)));
    assert!(assay(&app, "check --prune-baseline").exits(2).stdout.contains("not checked out"));
    assert_eq!(read(&app, BASELINE), accepted);
    write(&app, ".assayignore", "web/kit");
    assay(&app, "check").exits(1);
}

/// A shop in `apps/shop` of a repository, with a violation and two calls that nothing serves.
fn shop() -> TempDir {
    let top = tempfile::tempdir().unwrap();
    write_tree(
        &top.path().join("apps/shop"),
        r#"//- .assay/architecture.jsonc
{ "layers": [{ "name": "Store", "selectors": [{ "path": "store" }] }, { "name": "Web", "selectors": [{ "path": "web" }] }] }
//- routes/web.php
<?php Route::get('books', fn () => 1);
//- web/desk.js
//- store/shelf.js
import '../web/desk'
fetch('/books')
fetch('/gone')
fetch(`/hooks/${import.meta.env.VITE_TOKEN}/in`)
fetch('https://chat.example/services/webhook-secret')"#,
    );
    git(&top, "init");
    top
}

const CALLS: &str = "calls --unserved --env VITE_TOKEN=token-secret";

#[test]
fn ci_formats_start_at_the_repository_and_hold_no_secret() {
    let top = shop();
    let places =
        [(".", "apps/shop"), ("apps", "shop"), ("apps/shop", "."), ("apps/shop/web", "..")];
    for ((from, shop), gate) in places.into_iter().cartesian_product(["check", CALLS]) {
        for (format, before) in [
            ("github", "file="),
            ("sarif", "\"uri\": \""),
            ("codeclimate", "\"path\": \""),
            ("junit", ">"),
        ] {
            let stdout = assay(top.path().join(from), &format!("{gate} {shop} --format {format}"))
                .exits(1)
                .stdout;
            assert!(stdout.contains(&format!("{before}apps/shop/store/shelf.js")), "{stdout}");
            assert!(!stdout.contains("secret"), "{stdout}");
        }
    }
    assay(&top, "extract apps/shop --html page.html --env VITE_TOKEN=token-secret").exits(0);
    let page = read(&top, "page.html");
    assert!(page.contains("/hooks/${VITE_TOKEN}/in") && page.contains("chat.example"));
    assert!(!page.contains("token-secret") && !page.contains("webhook-secret"));
}

#[test]
fn accepted_findings_are_no_sarif_results() {
    let top = shop();
    for gate in ["check", CALLS] {
        assay(&top, &format!("{gate} apps/shop --generate-baseline")).exits(0);
        let sarif = assay(&top, &format!("{gate} apps/shop --report-skipped --format sarif"))
            .exits(0)
            .json();
        assert_eq!(sarif["runs"][0]["results"], json!([]));
    }
}

#[test]
fn calls_have_a_baseline_that_only_tightens() {
    let top = shop();
    let shop = &top.path().join("apps/shop");
    let code = read(shop, "store/shelf.js");
    assay(shop, "calls --generate-baseline").exits(2);
    assay(shop, &format!("{CALLS} --generate-baseline")).exits(0);
    assert!(!read(shop, ".assay/calls.baseline.json").contains("secret"));
    let report = assay(shop, &format!("{CALLS} --json")).exits(0).json();
    assert_eq!(
        (&report["ok"], &report["calls"], report["accepted"].as_array().unwrap().len()),
        (&json!(true), &json!([]), 2)
    );

    for further in ["fetch('/gone')", "fetch('/lost')"] {
        write(shop, "store/shelf.js", format!("{code}\n{further}"));
        assay(shop, CALLS).exits(1);
    }
    write(shop, "store/shelf.js", code.replace("/gone", "/books"));
    assert!(assay(shop, CALLS).exits(1).stdout.contains("Stale baseline entry"));
    write(shop, "store/broken.js", "fetch(");
    assay(shop, &format!("{CALLS} --prune-baseline")).exits(2);
    fs::remove_file(shop.join("store/broken.js")).unwrap();
    fs::rename(shop.join("store/shelf.js"), shop.join("web/shelf.js")).unwrap();
    assert!(
        assay(shop, &format!("{CALLS} --prune-baseline"))
            .exits(0)
            .stderr
            .contains("removed 1 stale entry")
    );
    assay(shop, CALLS).exits(0);
}

#[test]
fn what_github_would_cut_off_is_in_the_log() {
    let app = app("store", "web", "", DESK);
    (0..12).for_each(|number| write(&app, &format!("store/{number}.ts"), shelf(0)));
    let stdout =
        run(command(app.path()).env("GITHUB_ACTIONS", "true").arg("check")).exits(1).stdout;
    assert_eq!(stdout.matches("::error").count(), 10);
    assert!((0..12).all(|number| stdout.contains(&format!("store/{number}.ts:1"))), "{stdout}");
}

#[test]
fn a_guess_among_namesakes_decides_no_gate() {
    let files = "//- store/a.php\n<?php echo X::class;\n//- web/1/x.php\n<?php class X {}\n//- web/2/x.php\n<?php class X {}";
    assert!(
        assay(app("store", "web", "", files), "check").exits(0).stdout.contains("(1 not failing)")
    );
}
