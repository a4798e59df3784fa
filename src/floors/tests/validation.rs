//! What a floors file says, and why one is refused.

use itertools::Itertools;
use serde_json::json;

use super::{Project, suite};
use crate::floors::{Bound, Kind, Scope, schema, unknown};

/// Holds every problem of the file, each after its line.
#[track_caller]
fn check(floors: &str, problems: &[&str]) {
    let error = Project::new(floors).load().err().map(|it| it.to_string()).unwrap_or_default();
    let found = error.lines().skip(1).map(|line| line.split_once("floors.json:").unwrap().1);
    assert_eq!(found.collect_vec(), problems, "{floors}");
}

#[test]
fn each_fault_of_a_suite_has_one_message() {
    for (members, problem) in [
        (r#""min": {"uriRecal": 1}"#, "unknown metric `uriRecal`; the nearest is `uriRecall`"),
        (
            r#""min": {"precision": 95.5}"#,
            "precision is a ratio from 0 to 1, not 95.5; for 95.5% write 0.955",
        ),
        (r#""min": {"precision": 101}"#, "precision is a ratio from 0 to 1, not 101"),
        (r#""min": {"precision": -0.1}"#, "precision is a ratio from 0 to 1, not -0.1"),
        (
            r#""max": {"flagged": 0.5}"#,
            "flagged is a count, so it takes a whole number from 0 up, not 0.5",
        ),
        (
            r#""max": {"flagged": -1}"#,
            "flagged is a count, so it takes a whole number from 0 up, not -1",
        ),
        (r#""max": {"flagged": "1"}"#, "flagged takes a number without quotes, such as 0.95 or 3"),
        (r#""max": {"flagged": 0, "flagged": 1}"#, "repeated key `flagged`"),
        (r#""max": 1"#, "`max` must be an object"),
        (
            r#""min": {"$note": 1}"#,
            r#"the suite has no floor; add one, such as "min": { "uriRecall": 0.9 }"#,
        ),
        (r#""max": {"flagged": 0}, "mni": {}"#, "unknown key `mni`; the nearest is `min`"),
        (r#""max": {"flagged": 0}, "strictParams": 1"#, "`strictParams` must be true or false"),
        (r#""max": {"flagged": 0}, "env": {"A": 1}"#, "`A` must be a string"),
        (r#""max": {"flagged": 0}, "labels": 1"#, "`labels` must be a string"),
        (
            r#""max": {"flagged": 0}, "scorer": "route""#,
            "unknown scorer `route`; the nearest is `routes`",
        ),
        (
            r#""patterns": {"eazy": {"max": {"flagged": 0, "unlabelled": 0}}}"#,
            "unknown pattern `eazy`; the nearest is `easy`",
        ),
    ] {
        check(&suite(members), &[&format!("1: routes: {problem}")]);
    }
}

#[test]
fn problems_come_in_the_order_of_their_lines() {
    let floors = r#"{
      "routes": { "fixture": "app", "patterns": {
        "eazy": { "min": { "precision": 1 } } } },
      "web": { "fixture": "app" },
      "http": { "min": { "found": 1 } },
      "deps": 1 }"#;
    check(
        floors,
        &[
            "3: routes: unknown pattern `eazy`; the nearest is `easy`",
            "4: web: unknown scorer `web`; the nearest is `deps` (a suite with a name of its own needs `scorer`)",
            "5: http: `fixture` is missing; name the folder to scan",
            "6: deps: `deps` must be an object",
        ],
    );
    check(r#"{"$comment": 1}"#, &["1: there is no suite; `assay init` writes a first one"]);
    check("{\n\"a\": ]", &["2: Unexpected close bracket"]);
}

#[test]
fn unreadable_labels_are_a_problem_of_their_suite() {
    let project = Project::of_suite(r#""labels": "lost.json", "min": {"precision": 1}"#);
    assert!(project.load().err().unwrap().to_string().contains(":1: routes: cannot read"));
}

#[test]
fn paths_start_from_their_bases_and_http_borrows_the_routes() {
    let floors = |backend: &str| {
        format!(
            r#"{{ "own": {{ "scorer": "http", "fixture": "own", "labels": "none.json", "min": {{ "found": 0 }} }},
            "http": {{ "fixture": " a\\b ", {backend} "labels": "none.json", "env": {{ "A": "b", "$c": 1 }},
                "strictParams": false, "min": {{ "found": 0 }} }},
            "routes": {{ "fixture": "app", "strictParams": true, "min": {{ "precision": 0 }} }} }}"#
        )
    };
    for (written, backend) in [("", "fixtures/app"), (r#""backend": "api","#, "fixtures/api")] {
        let project = Project::new(&floors(written));
        project.write("none.json", r#"{ "labels": [] }"#);
        let floors = project.load().unwrap();
        let (own, http, routes) = floors.suites.iter().map(|it| &it.spec).collect_tuple().unwrap();
        assert_eq!([&own.backend, &routes.backend], [&None, &None]);
        assert_eq!(http.backend, Some(project.path(backend)));
        assert_eq!(http.fixture, project.path("fixtures/a/b"));
        assert_eq!(json!(http.env), json!({ "A": "b" }));
        assert_eq!([own, http, routes].map(|it| it.options.strict_params), [false, false, true]);
    }
}

#[test]
fn suites_are_selected_in_the_files_order() {
    let suite = json!({ "scorer": "routes", "fixture": "app", "min": { "precision": 1 } });
    let floors = json!({ "one": suite, "two": suite, "six": suite }).to_string();
    let floors = Project::new(&floors).load().unwrap();
    let select = |only: &str| match floors.select(&only.split_whitespace().map_into().collect_vec())
    {
        Ok(suites) => suites.iter().map(|suite| &suite.spec.name).join(" "),
        Err(error) => error.to_string(),
    };
    assert_eq!(select(""), "one two six");
    assert_eq!(select("six one"), "one six");
    assert_eq!(select("one tow"), "--only: unknown suite `tow`; the nearest is `two`");
}

#[test]
fn a_bound_from_elsewhere_must_name_a_pattern_too() {
    let mut floors = Project::of_suite(r#""min": {"precision": 1}"#).load().unwrap();
    let suite = &mut floors.suites[0];
    assert!(suite.check_patterns().is_ok());
    let metric = suite.spec.bounds[0].metric;
    suite.spec.bounds.push(Bound::new(Scope::of_pattern("x"), metric, Kind::Min, 1.0).unwrap());
    assert!(suite.check_patterns().unwrap_err().to_string().contains("unknown pattern `x`"));
}

#[test]
fn the_nearest_name_is_one_slip_away_or_else_the_most_alike() {
    assert_eq!(unknown("key", "AB", ["abcde", "ba"]), "unknown key `AB`; the nearest is `ba`");
    assert!(unknown("key", "fix", ["fixture", "labels"]).ends_with("`fixture`"));
    assert_eq!(unknown("key", "a", []), "unknown key `a`; there is none");
}

#[test]
fn the_schema_knows_each_key_and_the_kind_of_each_metric() {
    let schema = schema().to_value();
    let (suite, bounds) = (&schema["additionalProperties"], &schema["$defs"]["bounds"]);
    let keys = suite["properties"].as_object().unwrap().keys().collect_vec();
    assert_eq!(keys, crate::floors::parse::SUITE_KEYS);
    assert_eq!(bounds["properties"]["precision"], json!({ "$ref": "#/$defs/ratio" }));
    assert_eq!(bounds["properties"]["found"], json!({ "$ref": "#/$defs/count" }));
    assert_eq!(bounds["additionalProperties"], false);
}
