//! Floors and labels, compared with their past in git.

use std::fs;

use itertools::Itertools;

use super::Project;

const FILES: [(&str, &str); 7] = [
    (
        "floors.json",
        r#"{ "$reasons": { "routes/old": "Long ago." },
      "routes": { "fixture": "app", "labels": "routes", "strictParams": true,
        "min": { "uriRecall": 0.9, "precision": 1 }, "max": { "falsePositives": 0 },
        "patterns": { "hard": { "min": { "uriRecall": 0.5 } }, "*": { "min": { "uriRecall": 0.8 } } } },
      "http": { "fixture": "app", "labels": "http", "min": { "urlRecall": 1 } },
      "edges": { "fixture": "app", "labels": "edges", "min": { "recall": 1 } },
      "deps": { "fixture": "app", "labels": "deps", "min": { "recall": 1 } },
      "arch": { "fixture": "app", "labels": ".", "min": { "recall": 1 } } }"#,
    ),
    (
        "routes",
        r#"{ "ignore": ["y/*"], "labels": [
      { "id": "r1", "pattern": "easy", "method": "GET", "uri": "a", "handler": "A@a" },
      { "id": "r2", "pattern": "easy", "method": "GET", "uri": "b" },
      { "id": "r3", "pattern": "hard", "method": "GET", "uri": "c" } ] }"#,
    ),
    (
        "http",
        r#"{ "scope": ["js"], "ignore": [], "labels": [
      { "id": "h1", "pattern": "p", "file": "js/a/a.js", "line": 1, "method": "GET", "url": "/a", "route": null },
      { "id": "h2", "pattern": "p", "file": "lib/a.js", "line": 1, "method": "GET", "url": "/a", "route": null } ] }"#,
    ),
    (
        "edges",
        r#"{ "exactMetadata": true, "scoredTypes": ["call", "import"], "roots": ["x", "y"], "labels": [
      { "id": "e1", "pattern": "p", "edge": { "source_file": "a", "target_file": "b", "edge_type": "call" } },
      { "id": "e2", "pattern": "q", "expect": "optional", "edge": { "source_file": "a", "target_file": "c", "edge_type": "call" } } ] }"#,
    ),
    ("deps", r#"{ "language": "ts", "optional": {}, "edges": { "a": ["b"], "b": [] } }"#),
    (
        "expected-findings.json",
        r#"{ "apps": { "x": {}, "y": {} }, "rows": [{ "id": "f1", "app": "x", "kind": "error" }] }"#,
    ),
    ("expected-smells.json", r#"{ "complete": { "x": ["layer-cycle"] }, "rows": [] }"#),
];

impl Project {
    fn committed() -> Self {
        let project = Self::new("");
        FILES.iter().for_each(|(file, text)| project.write(file, text));
        project.commit("First");
        project
    }

    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{old}");
        self.write(file, text.replacen(old, new, 1));
    }
}

/// Makes each edit on its own, and holds the weakenings that it gives.
#[track_caller]
fn check(file: &str, edits: &[(&str, &str, &str)]) {
    let project = Project::committed();
    let original = project.read(file);
    for (old, new, weakenings) in edits {
        project.replace(file, old, new);
        assert_eq!(project.weakenings(), *weakenings, "{old} to {new}");
        project.write(file, &original);
    }
}

#[test]
fn floors_may_only_rise() {
    check(
        "floors.json",
        &[
            ("0.9", "1", ""),
            (
                "0.9",
                "0.89",
                "routes/total/uriRecall = routes: total: min uriRecall of 0.9 became 0.89",
            ),
            (
                r#""uriRecall": 0.9,"#,
                "",
                "routes/total/uriRecall = routes: total: min uriRecall of 0.9 was removed",
            ),
            (
                ": 0 }",
                ": 1 }",
                "routes/total/falsePositives = routes: total: max falsePositives of 0 became 1",
            ),
            ("true", "false", "routes/strictParams = routes: strictParams was turned off"),
            (r#""deps":"#, r#""$deps":"#, "deps/suite = deps: the suite was removed"),
            (
                r#""labels": "edges","#,
                r#""labels": "deps", "scorer": "deps","#,
                "edges/suite = edges: the suite was removed",
            ),
        ],
    );
}

#[test]
fn a_pattern_is_held_to_the_floor_that_it_had_by_name_or_by_the_star() {
    check(
        "floors.json",
        &[
            (r#""hard":"#, r#""$hard":"#, ""),
            ("0.5", "0.4", "routes/hard/uriRecall = routes: hard: min uriRecall of 0.5 became 0.4"),
            (
                r#""hard":"#,
                r#""easy":"#,
                "routes/easy/uriRecall = routes: easy: min uriRecall of 0.8 became 0.5",
            ),
            (
                r#""*":"#,
                r#""easy":"#,
                "routes/*/uriRecall = routes: *: min uriRecall of 0.8 was removed",
            ),
            // A pattern that only follows the star is not named again.
            (
                "0.8 } }",
                r#"0.7 } }, "easy": { "max": { "flagged": 0 } }"#,
                "routes/*/uriRecall = routes: *: min uriRecall of 0.8 became 0.7",
            ),
        ],
    );
}

#[test]
fn a_label_may_be_respelled_or_state_more_but_not_be_edited() {
    check(
        "routes",
        &[
            (r#""GET", "uri": "a""#, r#""get", "uri": "/a", "name": "a", "line": 4"#, ""),
            (r#""easy""#, r#""other""#, ""),
            (r#""r2""#, r#""r4""#, "routes/labels/r2 = routes: label `r2` was deleted"),
            (
                r#""b""#,
                r#""b", "expect": "absent""#,
                "routes/labels/r2 = routes: label `r2` now expects the opposite",
            ),
            (
                r#""A@a""#,
                "null",
                "routes/labels/r1 = routes: label `r1` no longer states its handler",
            ),
            (
                "A@a",
                "A@b",
                "routes/labels/r1 = routes: label `r1` changed its handler from `A@a` to `A@b`",
            ),
            (
                "easy",
                "hard",
                "routes/labels/r1 = routes: label `r1` moved to `hard`, which has lower floors",
            ),
            (
                "{",
                r#"{ "patternGlobs": { "hard": ["**"] },"#,
                "routes/patternGlobs = routes: the globs of the patterns changed",
            ),
            ("y/*", "x/*", "routes/exempt/ignore x/* = routes: fewer facts are judged: ignore x/*"),
        ],
    );
}

#[test]
fn a_scope_may_only_widen() {
    check(
        "http",
        &[
            (r#"["js"]"#, "[]", ""),
            (r#""line": 1"#, r#""line": 2"#, ""),
            (r#""h2""#, r#""h3""#, ""),
            (r#"["js"]"#, r#"["js/a"]"#, "http/scope = http: the labels' scope was narrowed"),
            (
                "js/a/a.js",
                "lib/a.js",
                "http/labels/h1 = http: label `h1` was turned optional or ignored",
            ),
        ],
    );
}

#[test]
fn an_optional_label_may_go_but_not_come() {
    check(
        "edges",
        &[
            (r#""expect": "optional","#, "", ""),
            (
                r#""e2""#,
                r#""e3""#,
                "edges/labels/e3 = edges: label `e3` is new, and lets a wrong fact pass",
            ),
            (
                r#""p","#,
                r#""p", "expect": "optional","#,
                "edges/labels/e1 = edges: label `e1` was turned optional or ignored",
            ),
            (
                r#""c""#,
                r#""d""#,
                "edges/labels/e2 = edges: label `e2` changed its edge from `a: call * -> c#*` to `a: call * -> d#*`",
            ),
            (r#", "import""#, "", "edges/scoredTypes/import = edges: `import` is no longer scored"),
            (r#", "y""#, "", "edges/roots/y = edges: `y` is no longer scored"),
        ],
    );
    check(
        "deps",
        &[
            ("{}", r#"{ "unlabelled": ["a"] }"#, ""),
            (r#""ts","#, r#""ts", "patternGlobs": { "p": ["a"] },"#, ""),
            (
                r#""ts""#,
                r#""go""#,
                "deps/targets/each file = deps: `each file` is no longer scored",
            ),
            (
                "{}",
                r#"{ "b": ["a"] }"#,
                "deps/labels/b -> a = deps: label `b -> a` is new, and lets a wrong fact pass",
            ),
            (r#", "b": []"#, "", "deps/files/b = deps: `b` is no longer scored"),
            (
                r#""ts","#,
                r#""ts", "scope": ["a", "b"],"#,
                "deps/scope = deps: the labels' scope was narrowed",
            ),
        ],
    );
}

#[test]
fn an_app_or_smell_type_with_no_rows_still_asks_for_silence() {
    check(
        "expected-findings.json",
        &[(r#", "y": {}"#, "", "arch/apps/y = arch: `y` is no longer scored")],
    );
    check(
        "expected-smells.json",
        &[(
            "layer-cycle",
            "layer-skip",
            "arch/complete/x/layer-cycle = arch: `x/layer-cycle` is no longer scored",
        )],
    );
}

#[test]
fn a_new_smells_file_does_not_hide_the_findings() {
    let project = Project::committed();
    let smells = project.read("expected-smells.json");
    fs::remove_file(project.path("expected-smells.json")).unwrap();
    project.commit("Second");
    project.write("expected-smells.json", smells);
    project.replace("expected-findings.json", "f1", "f2");
    assert_eq!(project.weakenings(), "arch/labels/f1 = arch: label `f1` was deleted");
}

#[test]
fn a_reason_must_cover_the_key_say_something_and_be_new() {
    let project = Project::committed();
    let unexplained = |reason: &str| {
        project.write("floors.json", FILES[0].1.replace("0.9", "0.7"));
        project.replace("floors.json", r#""routes/old": "Long ago.""#, reason);
        project.load().unwrap().against("HEAD").unwrap().unexplained().join("\n")
    };
    let failure = "routes: total: min uriRecall of 0.9 became 0.7; if that is meant, say why under \
        \"$reasons\": { \"routes/total/uriRecall\": \"...\" }";
    assert_eq!(unexplained(r#""routes/total": "Harder.", "http/*": "Harder.", "*": " ""#), failure);
    assert_eq!(unexplained(r#""routes/total/uriRecall": "Harder.""#), "");
    assert_eq!(unexplained(r#""routes/*": "Harder.""#), "");

    project.commit("Second");
    project.replace("floors.json", "0.7", "0.6");
    let reason = || project.load().unwrap().against("HEAD").unwrap().weakenings.remove(0).reason;
    assert_eq!(reason(), None);
    project.replace("floors.json", "Harder.", "Harder still.");
    assert_eq!(reason().unwrap(), "Harder still.");
}
