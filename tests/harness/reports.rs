//! What each format shows.

use crate::{CAT, assert_has, eval, project, read, replace, support};

const FLOORS: &str =
    r#""min": {"uriRecall": 1, "precision": 0.4}, "patterns": {"*": {"min": {"uriRecall": 0.5}}}"#;

#[track_caller]
fn check(name: &str, output: &str) {
    let filters = vec![
        (r#"(time="|"seconds": )[\d.e-]+"#, "${1}0"),
        (r"\d+\.\d\d s\b", "0.00 s"),
        (r"\d+ MB *", "0 MB"),
    ];
    insta::with_settings!({ filters => filters }, { insta::assert_snapshot!(name, output) });
}

#[test]
fn each_format_shows_the_same_run() {
    let folder = project(FLOORS);
    for format in ["table", "markdown", "junit", "github"] {
        check(format, &eval(&folder, &format!("--format {format}")).exits(1).stdout);
    }
    let mut results = eval(&folder, "--json").exits(1).json();
    let patterns = results["scorers"]["routes"]["patterns"].as_object_mut().unwrap();
    patterns.retain(|name, _| name == "group");
    check("json", &format!("{results:#}"));
    assert_has(&eval(&folder, "--intervals").stdout, "0.6666 2/3 [0.208, 0.939]");
}

#[test]
fn a_report_goes_to_its_file_and_the_job_summary_grows() {
    let folder = project(FLOORS);
    support::write(&folder, "summary.md", "Before\n");
    let arguments =
        shell_words::split(&format!("eval {CAT} --json --format junit --output out/a.xml"));
    let mut command = support::command(folder.path());
    let run =
        support::run(command.args(arguments.unwrap()).env("GITHUB_STEP_SUMMARY", "summary.md"));
    assert_eq!(run.exits(1).json()["ok"], false);
    assert_has(&read(&folder, "out/a.xml"), "<failure");
    assert_has(&read(&folder, "summary.md"), "Before\n### routes");
    assert_eq!(eval(&folder, "--json --format junit").exits(2).json()["ok"], false);
}

#[test]
fn text_from_facts_stays_text() {
    let folder = project(FLOORS);
    replace(&folder, "app/facts.json", r#""roles""#, r#""<b>|\u001b[2J\n::error::x""#);
    for format in ["table", "markdown", "junit", "github"] {
        let output = eval(&folder, &format!("--format {format}")).stdout;
        assert_has(&output, "2J");
        assert!(!output.contains('\u{1b}') && !output.contains("\n::error::x"), "{output}");
        assert!(!output.contains("<b>") || ["table", "github"].contains(&format), "{output}");
    }
}

#[test]
fn unreviewed_labels_show_in_every_format() {
    let folder = project(FLOORS);
    replace(&folder, "app/labels.json", "{", r#"{"unreviewed": true, "#);
    for format in ["table", "markdown", "junit", "github"] {
        assert_has(
            &eval(&folder, &format!("--format {format}")).stdout.to_lowercase(),
            "unreviewed",
        );
    }
}

/// Facts that find `roles` and lose `home`, so that the recall stays the same.
fn other_facts(folder: &tempfile::TempDir) -> String {
    let facts = read(folder, "app/facts.json");
    facts.replace(r#""roles""#, r#""admin/roles""#).replace(r#"{"method": "GET", "uri": "/"},"#, "")
}

#[test]
fn a_diff_shows_what_an_equal_total_hides() {
    let folder = project(FLOORS);
    let old = eval(&folder, "--json --output old.json").json();
    support::write(&folder, "app/facts.json", other_facts(&folder));
    replace(&folder, "app/labels.json", r#""id": "old""#, r#""id": "older""#);
    let new = eval(&folder, "--json --output new.json").json();
    let recall = "/scorers/routes/totals/uriRecall";
    assert_eq!(old.pointer(recall).unwrap(), new.pointer(recall).unwrap());
    check("diff", &support::assay(&folder, "diff old.json new.json").exits(1).stdout);
    support::assay(&folder, "diff new.json new.json").exits(0);
    support::assay(&folder, "diff old.json floors.json").exits(2);
}

#[test]
fn finding_a_route_with_a_wrong_handler_breaks_nothing() {
    let folder = project(FLOORS);
    eval(&folder, "--json --output found.json");
    replace(&folder, "app/facts.json", r#"{"method": "GET", "uri": "admin/users""#, "// ");
    eval(&folder, "--json --output lost.json");
    let gain = support::assay(&folder, "diff lost.json found.json").exits(0);
    assert!(gain.stdout.contains("0 broke, 1 fixed"), "{}", gain.stdout);
    let loss = support::assay(&folder, "diff found.json lost.json").exits(1);
    assert!(loss.stdout.contains("1 broke, 0 fixed"), "{}", loss.stdout);
}

#[test]
fn a_comparison_names_what_only_one_tool_gets() {
    let folder = project(FLOORS);
    support::write(&folder, "other.json", other_facts(&folder));
    support::write(&folder, "empty.json", "{}");
    let tools = "--extractor a='cat {}/facts.json' --extractor b='cat other.json' --extractor c='cat empty.json'";
    check("compare", &support::assay(&folder, &format!("compare {tools}")).exits(0).stdout);

    let run = support::assay(&folder, "compare --json --extractor assay --extractor broken=false");
    let tools = &run.exits(2).json()["tools"];
    assert!(tools["assay"]["scorers"]["routes"]["peakBytes"].as_u64().unwrap() > 0);
    assert_eq!(tools["broken"]["scanErrors"][0]["suite"], "routes");
}
