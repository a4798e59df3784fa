//! The record of known faults: its file, what its rows excuse, and its history.

use super::Project;
use crate::{
    floors::{Record, Row, Unclaimed},
    score::{Extra, Miss, Sighting},
};

const HEADER: &str = r#"{"version":1,"extractor":"mine"}"#;

/// The miss of label `a`, from words such as `wrong handler`.
fn miss(problem: &str) -> Row {
    let (how, aspect) = problem.split_once(' ').unwrap();
    let miss = Miss {
        id: "a".into(),
        aspect: aspect.into(),
        contradicted: how == "wrong",
        ..Miss::default()
    };
    Row::of_miss("s", &miss)
}

#[test]
fn a_record_is_sorted_and_reads_back() {
    let reported =
        Sighting { file: Some("a.ts".into()), line: Some(7), text: "GET \"a\"\n".into() };
    let extras = [Extra { reported, ..Extra::default() }, Extra::default()];
    let rows = [
        Row::of_suite("t", &[], &extras, true),
        Row::of_suite("r", &[Miss::default()], &[], false),
    ];
    let record = Record::new("mine", rows.concat().into_iter().chain([miss("wrong url")]));
    insta::assert_snapshot!(record.text(), @r#"
    {"version":1,"extractor":"mine"}
    ["r","missed ",""]
    ["s","wrong url","a"]
    ["t","unreviewed labels"]
    ["t","wrong fact","",""]
    ["t","wrong fact","a.ts","GET \"a\"\n"]
    "#);
    assert_eq!(Record::parse(&format!("// Ours\n\n{}", record.text())).unwrap(), record);
    assert_eq!(record.rows_of("s"), [miss("wrong url")]);
    assert_eq!(
        [record.rows().len(), record.rows_of("t").len(), record.rows_of("sa").len()],
        [5, 3, 0]
    );
    assert_eq!([1, 3].map(|row| record.rows()[row].to_string()), ["wrong url: a", "wrong fact"]);
}

#[test]
fn a_damaged_record_is_refused_with_its_line() {
    for (text, cause) in [
        (String::new(), "line 1 is not a header"),
        ("\n[\"s\",\"missed route\",\"a\"]".to_owned(), "line 2 is not a header"),
        (HEADER.replace('1', "2"), "version 2"),
        (format!("{HEADER}\n[\"s\"]"), "line 2 is not a known fault"),
        (format!("{HEADER}\n\n======="), "line 3 is not a known fault"),
    ] {
        let project = Project::of_suite(r#""min": {"precision": 1}"#);
        project.write("floors.record.jsonl", text);
        let error = format!("{:#}", project.load().err().unwrap());
        assert!(error.contains("floors.record.jsonl: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_row_excuses_its_own_fault_once_and_any_that_is_milder() {
    for (recorded, fault, is_known) in [
        ("missed route", "missed handler", true),
        ("wrong handler", "missed handler", true),
        ("missed route", "wrong handler", false),
        ("missed handler", "wrong handler", false),
        ("missed handler", "missed route", false),
        ("missed call", "missed route", false),
        ("wrong name", "missed handler", false),
    ] {
        let rows = [miss(recorded)];
        let mut unclaimed = Unclaimed::new(&rows);
        assert_eq!(unclaimed.claim(&miss(fault)), is_known, "{recorded}, {fault}");
        assert_eq!(unclaimed.rest(), rows);
    }
    let rows = [miss("missed route"), miss("missed route")];
    let mut unclaimed = Unclaimed::new(&rows);
    assert_eq!([0; 3].map(|_| unclaimed.claim(&rows[0])), [true, true, false]);
    assert_eq!(unclaimed.rest(), []);
}

#[test]
fn a_record_may_only_shrink() {
    let project = Project::of_suite(r#""min": {"precision": 1}"#);
    project.commit("First");
    let write = |header: &str, rows: &str| {
        project.write("floors.record.jsonl", format!("{header}\n{rows}"))
    };
    write(HEADER, r#"["routes","missed route","r1"]"#);
    assert_eq!(project.weakenings(), "the record did not exist then");
    project.write(".gitignore", "*.jsonl");
    assert_eq!(
        project.weakenings(),
        "record = the record could not be compared: git ignores the file"
    );
    project.write(".gitignore", "");
    project.commit("Second");

    for (rows, weakening) in [
        ("", ""),
        (r#"["routes","missed handler","r1"]"#, ""),
        (r#"["new","missed route","r1"]"#, ""),
        (
            r#"["routes","missed route","r2"]"#,
            "routes/record = routes: the record grew by 1 fault, such as `missed route: r2`",
        ),
    ] {
        write(HEADER, rows);
        assert_eq!(project.weakenings(), weakening);
    }
    write(&HEADER.replace("mine", "yours"), "");
    assert_eq!(project.weakenings(), "extractor = the record's extractor `mine` became `yours`");
    std::fs::remove_file(project.path("floors.record.jsonl")).unwrap();
    assert_eq!(project.weakenings(), "record = the record was deleted");

    write("", "");
    project.commit("Third");
    write(HEADER, "");
    assert!(project.weakenings().starts_with("record = the record could not be compared: line 1"));
}
