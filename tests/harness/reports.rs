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
    assert_has(&read(&folder, "summary.md"), "Before\nExtractor");
    assert_eq!(eval(&folder, "--json --format junit").exits(2).json()["ok"], false);
}

#[test]
fn a_suite_that_passes_is_one_row_unless_more_is_asked_for() {
    let folder = project(r#""min": {"precision": 0.5, "uriRecall": 0.6666}"#);
    check("passing", &eval(&folder, "").exits(0).stdout);
    for flags in ["--only routes", "--verbose"] {
        let report = eval(&folder, flags).exits(0).stdout;
        assert_has(&report, "uriRecall ≥0.6666, precision ≥0.5");
        assert!(report.contains("Missed (2)") && !report.contains("attributeRecall"), "{report}");
    }
}

#[test]
fn github_gets_no_more_than_it_shows() {
    let folder = project(FLOORS);
    let suite =
        serde_json::json!({ "scorer": "routes", "fixture": "app", "min": { "uriRecall": 1 } });
    let suites: serde_json::Map<_, _> =
        (0..1500).map(|n| (format!("s{n}"), suite.clone())).collect();
    support::write(&folder, "floors.json", serde_json::to_string(&suites).unwrap());
    support::write(&folder, "summary.md", "Before\n".repeat(1000));
    let arguments = shell_words::split(&format!("eval {CAT} --format github")).unwrap();
    let mut command = support::command(folder.path());
    let log = support::run(command.args(arguments).env("GITHUB_STEP_SUMMARY", "summary.md"))
        .exits(1)
        .stdout;
    for level in ["::error ", "::warning "] {
        assert_eq!(log.lines().filter(|line| line.starts_with(level)).count(), 10);
    }
    assert_has(&log, "and 1491 more");
    assert_has(&log, "== s1499 (");
    let summary = read(&folder, "summary.md");
    assert!((1 << 19..=1 << 20).contains(&summary.len()), "{}", summary.len());
    assert_has(&summary, "The report is cut here");
    assert_has(&summary, "0 of 1500 checks held");
}

#[test]
fn known_faults_get_no_annotation() {
    let folder = project(r#""min": {"uriRecall": 0}"#);
    eval(&folder, "--ratchet").exits(0);
    let log = eval(&folder, "--format github").exits(0).stdout;
    assert!(!log.contains("::warning") && log.contains("4 known"), "{log}");
}

#[test]
fn the_last_line_says_what_happened() {
    let folder = project(FLOORS);
    let report =
        support::assay(&folder, "eval --extractor 'echo Loading the config'").exits(2).stdout;
    assert_has(&report, "starts `Loading the config`");
    assert!(report.ends_with("\nNOT JUDGED: 1 suite could not be judged\n"), "{report}");
    crate::commit(&folder);
    replace(&folder, "floors.json", "0.4", "0.3");
    let report = support::assay(&folder, "eval --validate --against HEAD").exits(1).stdout;
    assert_has(&report, "\nFAIL: --against found 1 change with no reason; nothing was scanned\n");
}

#[test]
fn text_from_facts_stays_text() {
    let folder = project(FLOORS);
    replace(&folder, "app/facts.json", r#""roles""#, r#""<b>|\u001b[2J\n::error::x ##[error]y""#);
    replace(&folder, "app/facts.json", r#""web.php", "line": 9"#, r#""::error::z", "line": 9"#);
    for format in ["table", "markdown", "junit", "github"] {
        let output = eval(&folder, &format!("--format {format}")).stdout;
        assert_has(&output, "2J");
        assert!(!output.contains('\u{1b}') && !output.contains("\n::error::x"), "{output}");
        let is_command = |line: &str| {
            line.trim_start().starts_with("::error::")
                || (line.contains("##[") && !line.starts_with("::"))
        };
        assert!(format == "junit" || !output.lines().any(is_command), "{output}");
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
fn a_comparison_ranks_by_the_ratios() {
    let folder = project(FLOORS);
    let route =
        |uri: &str| serde_json::json!({ "method": "GET", "uri": uri, "handler": "Users@index" });
    let junk = (0..20).map(|n| route(&n.to_string()));
    let noisy = ["/", "admin/users", "admin/roles"].map(route).into_iter().chain(junk);
    for (tool, routes) in
        [("silent", vec![]), ("careful", vec![route("/")]), ("noisy", noisy.collect())]
    {
        support::write(&folder, tool, serde_json::json!({ "routes": routes }).to_string());
    }
    for (other, best, words) in [
        ("silent", vec!["noisy"], "noisy is best"),
        ("careful", vec![], "no tool leads on every ratio"),
    ] {
        let compare =
            format!("compare --extractor {other}='cat {other}' --extractor noisy='cat noisy'");
        let report = support::assay(&folder, &compare).exits(0).stdout;
        assert_has(&report, words);
        assert!(
            report.contains("Only noisy gets these right") && !report.contains("missed"),
            "{report}"
        );
        assert_eq!(
            support::assay(&folder, &format!("{compare} --json")).json()["best"],
            serde_json::json!(best)
        );
    }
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
