//! The three benchmarks report what they claim to. No time is asserted.

mod support;

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use support::{Run, assay, tree, write};

const APP: &str = "
//- src/a.ts
import { b } from './b'
export function a() { return b() }
//- src/b.ts
export function b() { return 1 }
//- tool/c.py
def c(): pass
//- README.md
text
";

fn names(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn speed_probes_the_most_called_symbol_of_a_generated_repository() {
    let folder = tree("");
    let report = assay(&folder, "bench speed --scale 30 --json --out out.json").exits(0).json();
    assert_eq!((&report["files"], &report["probe"]), (&json!(30), &json!("sharedHelper")));
    assert_eq!(names(&report["index"]), ["cold", "unchanged", "one edit"]);
    assert_eq!(
        names(&report["queries"]),
        ["definition", "references", "outline", "impact", "validate"]
    );
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(folder.path().join("out.json")).unwrap())
            .unwrap(),
        report
    );
}

#[test]
fn speed_edits_a_copy_and_refuses_an_unknown_probe() {
    let app = tree(APP);
    assert!(assay(&app, "bench speed --path .").exits(0).stdout.contains('█'));
    assert_eq!(
        fs::read_to_string(app.path().join("src/b.ts")).unwrap(),
        "export function b() { return 1 }\n"
    );
    assert!(
        assay(&app, "bench speed --path . --probe nothing")
            .exits(2)
            .stderr
            .contains("no symbol nothing")
    );
}

#[test]
fn tokens_of_the_generated_repository() {
    insta::assert_snapshot!(assay(tree(""), "bench tokens").exits(0).stdout);
}

#[test]
fn tokens_show_a_loss_and_take_other_prices() {
    let app = tree(APP);
    write(
        &app,
        "prices.json",
        r#"{ "$comment": "Made up.", "mine": { "input": 1000000, "output": 2000000 } }"#,
    );
    let report = assay(&app, "bench tokens --path . --prices prices.json --model mine --json")
        .exits(0)
        .json();
    let with = &report["summary"]["with"];
    let figure = |key: &str| with[key].as_f64().unwrap();
    assert_eq!(figure("cost"), figure("inputTokens") + 2.0 * figure("outputTokens"));
    assert!(
        report["summary"]["savingsPercent"].as_f64().unwrap() < 0.0,
        "reading two lines beats asking about them"
    );
    assert!(
        assay(&app, "bench tokens --model other")
            .exits(2)
            .stderr
            .contains("choose from claude-sonnet-4")
    );
}

/// Runs the scale benchmark, checks its report against the schema, and returns it.
#[track_caller]
fn scale(subject: impl AsRef<Path>, arguments: &str, code: i32) -> Value {
    let out = tree("");
    let subject = subject.as_ref().to_str().unwrap();
    assay(&out, &format!("bench scale '{subject}' --label app --output r.json {arguments}"))
        .exits(code);
    let text = fs::read_to_string(out.path().join("r.json")).unwrap();
    let markdown = fs::read_to_string(out.path().join("r.md")).unwrap();
    assert!(
        markdown.starts_with("# Scale benchmark: app")
            && !markdown.contains(subject)
            && !text.contains(subject)
    );
    assert_eq!(
        out.path().join("r.artifacts/batches.json").exists(),
        arguments.contains("--keep-artifacts")
    );
    let report = serde_json::from_str(&text).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("scale.json", assay(&out, "schema scale").exits(0).json()).unwrap();
    let schema = compiler.compile("scale.json", &mut schemas).unwrap();
    schemas.validate(&report, schema).unwrap();
    report
}

#[test]
fn scale_digests_follow_the_input_and_not_the_concurrency() {
    let app = tree(APP);
    let (one, many) =
        (scale(&app, "--concurrency 1", 0), scale(&app, "--concurrency 32 --keep-artifacts", 0));
    assert_eq!(one["status"], "ok");
    assert_eq!(names(&one["stages"]), ["scan", "importMap", "batches", "structure"]);
    assert_eq!(
        one["coverage"]["typescript"],
        json!({ "files": 2, "lines": 3, "analysed": 2, "symbols": 2 })
    );
    assert_eq!((&one["integrity"]["ok"], &one["integrity"]["batched"]), (&json!(true), &json!(4)));
    assert_eq!(one["batches"]["importsWithin"], 1);
    write(&app, "src/b.ts", "export function d() { return 1 }\n");
    let edited = scale(&app, "", 0);
    for digest in ["inputDigest", "outputDigest"] {
        assert_eq!(one[digest], many[digest]);
        assert_ne!(one[digest], edited[digest]);
    }
}

#[test]
fn scale_reports_empty_degraded_and_failed_runs() {
    let app = tree("");
    assert_eq!(scale(&app, "", 0)["integrity"]["scanned"], 0);

    (0..7).for_each(|at| write(&app, &format!("bad{at}.py"), "def ("));
    let degraded = scale(&app, "", 0);
    assert_eq!(
        (&degraded["status"], &degraded["integrity"]["degraded"]),
        (&json!("degraded"), &json!(7))
    );
    let warnings = &degraded["stages"][3]["warnings"];
    assert_eq!(
        (warnings["messages"].as_array().unwrap().len(), &warnings["truncated"]),
        (5, &json!(true))
    );

    write(&app, ".assay/http.jsonc", "{ broken");
    let failed = scale(&app, "", 1);
    assert_eq!(
        (&failed["stages"][3]["status"], &failed["outputDigest"]),
        (&json!("failed"), &Value::Null)
    );
    assert!(failed["inputDigest"].is_string());
}

#[test]
fn scale_records_the_subjects_commit_and_runs_none_of_its_filters() {
    let app = tree(&format!("{APP}//- .gitattributes\n*.md filter=mark\n"));
    let git = |arguments: &str| {
        let output = Command::new("git")
            .args(shell_words::split(arguments).unwrap())
            .current_dir(&app)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    git("init");
    git("add .");
    git("-c user.name=test -c user.email=test@example.com commit -m first");
    assert_eq!(
        scale(&app, "", 0)["subject"],
        json!({ "commit": git("rev-parse HEAD"), "dirty": false })
    );
    git("config filter.mark.clean 'touch ran; cat'");
    write(&app, "README.md", "next\n");
    assert_eq!(scale(&app, "", 0)["subject"]["dirty"], true);
    assert!(!app.path().join("ran").exists());
}

#[test]
fn scale_writes_no_report_on_bad_usage() {
    let folder = tree("//- app/a.ts\n");
    let refused = |arguments: &str| -> Run {
        assay(&folder, &format!("bench scale --label app {arguments}")).exits(2)
    };
    refused("app --output r.json --concurrency 33");
    refused("missing --output r.json");
    assert!(
        refused("app --output app/new/r.json").stderr.contains("inside the measured repository")
    );
    #[cfg(unix)]
    for (link, target, output) in
        [("link", "app", "link/r.json"), ("dangling.json", "app/r.json", "dangling.json")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        assert!(
            refused(&format!("app --output {output}"))
                .stderr
                .contains("inside the measured repository")
        );
    }
    assert!(!folder.path().join("r.json").exists());
    assert_eq!(fs::read_dir(folder.path().join("app")).unwrap().count(), 1);
}
