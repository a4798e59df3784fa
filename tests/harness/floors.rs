//! Validating, checking and raising floors.

use serde_json::json;

use crate::{assert_has, eval, project, read, replace, set_floors, support};

#[test]
fn exit_codes_follow_the_floors() {
    let folder = project(r#""min": {}"#);
    for (floors, code) in [
        (r#""min": {"uriRecall": 0.6666, "precision": 0.5}, "max": {"falsePositives": 1}"#, 0),
        (r#""min": {"uriRecall": 0.6667}"#, 1),
        (r#""max": {"falsePositives": 0}"#, 1),
        (r#""min": {"attributeRecall": 0}"#, 1),
        (r#""patterns": {"*": {"min": {"uriRecall": 0.5}}}"#, 0),
        (r#""patterns": {"*": {"min": {"uriRecall": 1}}}"#, 1),
        (
            r#""patterns": {"*": {"min": {"uriRecall": 1}}, "group": {"min": {"uriRecall": 0.5}}}"#,
            0,
        ),
        (r#""patterns": {"*": {"min": {"uriRecall": 1}}, "group": {"min": {"precision": 1}}}"#, 1),
        (r#""patterns": {"*": {"max": {"unlabelled": 0}}}"#, 1),
        (r#""patterns": {"*": {"min": {"attributeRecall": 1}}}"#, 1),
        (r#""patterns": {"comment": {"min": {"uriRecall": 0}}}"#, 1),
        (r#""min": {"uriRecal": 0}"#, 2),
    ] {
        set_floors(&folder, floors);
        let run = eval(&folder, "--json");
        assert_eq!((run.code, &run.json()["ok"]), (code, &json!(code == 0)), "{floors}");
    }
}

#[test]
fn reporting_nothing_does_not_escape_a_floor_on_precision() {
    let folder = project(r#""min": {"labelled": 3}, "patterns": {"*": {"min": {"precision": 1}}}"#);
    support::write(&folder, "app/facts.json", r#"{"routes": []}"#);
    assert_has(&eval(&folder, "").exits(1).stdout, "plain: precision is n/a");
}

#[test]
fn every_problem_is_named_before_anything_is_scanned() {
    let folder = project("");
    support::write(
        &folder,
        "twice.json",
        read(&folder, "app/labels.json").replace("roles\",", "users\","),
    );
    let floors = r#"{
  "routes": { "fixture": "app", "strictparams": true,
    "min": { "uriRecal": 1, "precision": 95, "handlerRecall": "1", "precision": 1 },
    "max": { "falsePositives": 0.5, "unlabelled": -1 },
    "patterns": { "groop": { "min": { "uriRecall": 1 }, "minimum": {} } } },
  "route": { "fixture": "app", "min": { "uriRecall": 1 } },
  "bare": { "scorer": "routes", "fixture": "app" },
  "lost": { "scorer": "http", "fixture": "app", "labels": "lost.json", "min": { "found": 1 } },
  "twice": { "scorer": "routes", "labels": "twice.json", "env": { "A": 1 }, "min": { "labelled": 1 } },
  "bare": {}
}"#;
    support::write(&folder, "floors.json", floors);
    let run = support::assay(&folder, "eval --extractor 'touch scanned'").exits(2);
    insta::assert_snapshot!(run.stderr);
    assert!(!folder.path().join("scanned").exists());

    for (floors, problem) in
        [(r#"{"$comment": 1}"#, "no suite"), ("", "no suite"), ("{\n\"a\": ]", "json:2:")]
    {
        support::write(&folder, "floors.json", floors);
        assert_has(&eval(&folder, "").exits(2).stderr, problem);
    }
}

#[test]
fn a_failed_scan_outranks_a_missed_floor_and_spares_the_other_suites() {
    let folder = project("");
    let floors = json!({
        "gone": { "scorer": "routes", "fixture": "gone", "labels": "app/labels.json", "min": { "uriRecall": 0 } },
        "routes": { "fixture": "app", "min": { "uriRecall": 1 } },
    });
    support::write(&folder, "floors.json", floors.to_string());
    let results = eval(&folder, "--json").exits(2).json();
    assert_eq!(results["scanErrors"][0]["suite"], "gone");
    assert_eq!(results["scorers"]["routes"]["checks"][0]["ok"], false);
    eval(&folder, "--only routes").exits(1);
    eval(&folder, "--validate").exits(0);
    assert_has(&eval(&folder, "--only rotes").exits(2).stderr, "the nearest is `routes`");
}

#[test]
fn paths_start_from_the_repository_and_fixtures_may_lie_elsewhere() {
    let folder = project(r#""labels": ".\\app\\labels.json", "min": {"uriRecall": 0.5}"#);
    crate::commit(&folder);
    eval(folder.path().join("app"), "").exits(0);
    support::write(&folder, "cache/app/facts.json", r#"{"routes": []}"#);
    eval(&folder, "--fixtures cache").exits(1);
}

#[test]
fn the_ratchet_changes_numbers_and_nothing_else() {
    let folder = project("");
    let floors = |[total, wrong, every]: [&str; 3]| {
        format!(
            "\u{feff}// Ours\r\n{{\"routes\": {{\"max\": {{\"falsePositives\": {wrong}}}, \"$why\": 0.1, \"fixture\": \"app\",\r\n\
             \"min\": {{\"uriRecall\": {total}, /* as is */ \"precision\": 0.50,}},\r\n\
             \"patterns\": {{\"*\": {{\"min\": {{\"uriRecall\": {every}}}}}, \"group\": {{\"min\": {{\"uriRecall\": 0.5}}}}}}}}}}"
        )
    };
    support::write(&folder, "floors.json", floors(["0.1", "7", "0"]));
    assert_has(&eval(&folder, "--tight").exits(1).stdout, "min uriRecall from 0.1 to 0.6666");
    eval(&folder, "--ratchet").exits(0);
    assert_eq!(read(&folder, "floors.json"), floors(["0.6666", "1", "1"]));
    eval(&folder, "--tight").exits(0);

    support::write(&folder, "floors.json", floors(["0.66666", "1", "1"]));
    eval(&folder, "--ratchet").exits(0);
    assert_eq!(read(&folder, "floors.json"), floors(["0.66666", "1", "1"]));
}

#[test]
fn the_ratchet_writes_nothing_after_a_failed_or_partial_run() {
    let folder = project(r#""min": {"uriRecall": 0.1, "precision": 0.9}"#);
    let check = |arguments, code| {
        let before = read(&folder, "floors.json");
        assert_has(&eval(&folder, arguments).exits(code).stderr, "No floor was raised");
        assert_eq!(read(&folder, "floors.json"), before);
    };
    check("--ratchet", 1);
    let other = r#"0.1}}, "b": {"scorer": "routes", "fixture": "b", "labels": "app/labels.json", "min": {"labelled": 1"#;
    replace(&folder, "floors.json", "0.9", other);
    check("--ratchet", 2);
    check("--ratchet --only routes", 0);
}

#[test]
fn score_takes_its_floors_from_flags() {
    let folder = project("");
    for (flags, code) in [
        ("", 0),
        (
            "--min-recall 0.6 --min-recall plain=1 --min-precision 0.5 --max-fp 2 --max-fp plain=0",
            0,
        ),
        ("--min-recall group=0.6", 1),
        ("--min-precision 0.6", 1),
        ("--max-fp 1", 1),
        ("--min-recall 60", 2),
        ("--min-recall groop=1", 2),
        ("--min-recall 0.1 --min-recall 0.2", 2),
        ("--app none", 2),
    ] {
        let run = support::assay(&folder, &format!("score routes app {} {flags}", crate::CAT));
        assert_eq!(run.code, code, "{flags}: {}", run.stderr);
    }
}

#[test]
fn files_as_people_save_them_give_the_clean_result_or_the_cause() {
    let folder = project(r#""min": {"uriRecall": 0.6666}"#);
    let totals = || eval(&folder, "--json").exits(0).json()["scorers"]["routes"]["totals"].clone();
    let clean = totals();
    for path in ["app/labels.json", "app/facts.json"] {
        let text = read(&folder, path).replace("GET", "get").replace("admin/", "/admin/");
        let text = text.replace("\n]", ", // the last\n]").replace('\n', "\r\n");
        support::write(&folder, path, format!("\u{feff}{text}"));
        assert_eq!(totals(), clean);
    }
    replace(&folder, "app/labels.json", "group", "Group ");
    assert_has(&eval(&folder, "").exits(2).stderr, "differ only in case or spaces");
    support::write(&folder, "app/labels.json", "\n");
    assert_has(&eval(&folder, "").exits(2).stderr, "labels.json: the file is empty");
}

#[test]
fn a_label_that_is_likely_a_slip_gets_a_warning() {
    let folder = project(r#""min": {"uriRecall": 0}"#);
    replace(&folder, "app/labels.json", "GET", "GET.");
    for command in ["eval", "score routes app"] {
        let run = support::assay(&folder, &format!("{command} {}", crate::CAT)).exits(0);
        assert_has(&run.stderr, "warning: app/labels.json: label `home` has the method `GET.`");
    }
}

#[test]
fn a_file_listed_twice_keeps_all_its_dependencies() {
    let folder = project("");
    support::write(
        &folder,
        "app/labels.json",
        r#"{"language": "ts", "edges": {"a": ["b"], "a": ["c"]}}"#,
    );
    support::write(&folder, "app/facts.json", r#"{"dependencies": []}"#);
    let results = support::assay(&folder, &format!("score deps app --json {}", crate::CAT)).json();
    assert_eq!(results["scorers"]["deps"]["totals"]["labelled"], 2);
}

#[test]
fn assays_own_extractor_holds_the_repositorys_floors() {
    support::assay(support::repository(), "eval --root .").exits(0);
}
