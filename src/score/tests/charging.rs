//! Which pattern a wrong fact counts against.

use serde_json::{Value, json};

use super::{check_refused, edges::edge_label, load, score_with};
use crate::score::{Found, Options, UNLABELLED, WRONG_FACTS};

/// Labels as `pattern file line target`, with `-` for no line.
fn labels(rows: &[&str]) -> Value {
    let label = |(id, row): (usize, &&str)| {
        let words: Vec<&str> = row.split(' ').collect();
        let mut label =
            edge_label(&id.to_string(), "present", &format!("{} f call t {}", words[1], words[3]));
        (label["pattern"], label["line"]) = (json!(words[0]), json!(words[2].parse::<u32>().ok()));
        label
    };
    json!({ "labels": Vec::from_iter(rows.iter().enumerate().map(label)) })
}

/// The pattern of one wrong edge, written as a label is. Each root reports it; `file` says which counts.
fn charged(labels: &Value, root: &str, row: &str) -> String {
    let words: Vec<&str> = row.split(' ').collect();
    let edge = json!({ "sourceFile": words[0], "sourceSymbol": "f", "type": "call", "targetFile": "t",
        "targetSymbol": words[2], "line": words[1].parse::<u32>().ok() });
    let score = score_with("edges", labels, &json!({ "edges": [edge] }), Options::default());
    let extra = score.extras.iter().find(|it| it.reported.file.as_ref().unwrap().starts_with(root));
    let pattern = &extra.unwrap().pattern;
    assert!(
        score.patterns[pattern].get(WRONG_FACTS) > 0 && score.patterns[pattern].get("reported") > 0
    );
    pattern.to_string()
}

#[test]
fn the_nearest_label_of_its_file_gives_a_fact_its_pattern() {
    let labels = labels(&[
        "top b 10 x",
        "bottom b 20 x2",
        "before a 15 x",
        "after c 15 x",
        "load d - load",
        "save d - save",
    ]);
    for (fact, pattern) in [
        ("b 1 y", "top"),
        ("b 15 y", "top"),
        ("b 16 y", "bottom"),
        ("b 99 y", "bottom"),
        ("d 5 z", "save"),
        ("d - loan", "load"),
        ("d - salt", "save"),
        ("bb 15 y", UNLABELLED),
    ] {
        assert_eq!(charged(&labels, "", fact), pattern, "{fact}");
    }
}

#[test]
fn else_the_nearest_label_of_its_root_does() {
    let mut labels = labels(&["first x/a/a 1 x", "second x/b/z 9 x", "other z/a 1 x"]);
    labels["roots"] = json!(["x", "y", "z"]);
    for (root, fact, pattern) in [
        ("x", "a/z 9 y", "first"),
        ("x", "b/a 1 y", "second"),
        ("y", "a 1 y", UNLABELLED),
        ("z", "0 1 y", "other"),
    ] {
        assert_eq!(charged(&labels, root, fact), pattern, "{root} {fact}");
    }
}

#[test]
fn the_first_glob_that_fits_comes_before_any_label() {
    let mut labels = labels(&["near lib/a 1 x"]);
    labels["patternGlobs"] =
        json!({ "$comment": "", "narrow": ["lib/a"], "wide": ["other", "lib"] });
    assert_eq!(
        ["lib/a 1 y", "lib/b 1 y"].map(|fact| charged(&labels, "", fact)),
        ["narrow", "wide"]
    );
}

#[test]
fn every_scorer_with_files_takes_globs() {
    for (scorer, mut labels) in [
        ("routes", json!({ "labels": [] })),
        ("http", json!({ "labels": [] })),
        ("edges", json!({ "labels": [] })),
        ("deps", json!({ "language": "ts", "edges": {} })),
        ("marks", json!({ "labels": [] })),
        ("refs", json!({ "calls": {} })),
    ] {
        labels["patternGlobs"] = json!({ "p": ["a"] });
        assert_eq!(
            load(scorer, &labels).unwrap().reach().pattern_globs,
            [("p".into(), vec!["a".into()])]
        );
        for (globs, cause) in [
            (json!({ "*": [] }), "cannot name the pattern `*`"),
            (json!({ "p": [], "P": [] }), "differ only in case"),
            (json!({ "p": ["{a"] }), "{a"),
        ] {
            labels["patternGlobs"] = globs;
            check_refused(scorer, labels.clone(), cause);
        }
    }
}

#[test]
fn an_edge_to_nothing_is_wrong_though_only_leaves_its_target_out() {
    let mut labels = labels(&["p a.vue 1 x"]);
    labels["only"] = json!("*.vue");
    let edge =
        |source, target| json!({ "sourceFile": source, "type": "call", "targetFile": target });
    let facts = json!({ "edges": [edge("a.vue", "ghost.js"), edge("a.vue", "b.js"), edge("a.js", "ghost.vue")] });
    let score = score_with("edges", &labels, &facts, Options::default());
    assert_eq!((score.totals.get(WRONG_FACTS), score.unscored["excluded"].count), (1, 2));
}

#[test]
fn a_path_holds_a_file_a_folder_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "").unwrap();
    let found = ["a", "", "b"].map(|name| Found::at(&folder.path().join(name)));
    assert_eq!(found, [Found::File, Found::Folder, Found::Nothing]);
}
