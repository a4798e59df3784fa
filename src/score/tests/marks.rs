//! The marks scorer, and its labels in comments.

use std::{io, path::Path};

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{check, check_refused, figures, look, score_text};
use crate::{
    facts::Facts,
    score::{Labels, NoLabels, Options, Scorer, Store, Tree},
};

/// Each written as `kind[=key]@file:line`.
fn marks(written: &str) -> Vec<Value> {
    let mark = |written: &str| {
        let (what, file, line) = written.split(['@', ':']).collect_tuple().unwrap();
        let (kind, key) =
            what.split_once('=').map_or((what, None), |(kind, key)| (kind, Some(key)));
        json!({ "kind": kind, "key": key, "file": file, "line": line.parse::<f64>().unwrap() })
    };
    written.split_whitespace().map(mark).collect()
}

fn expecting(expect: &str, written: &str) -> Vec<Value> {
    let mut labels = marks(written);
    labels.iter_mut().for_each(|label| label["expect"] = json!(expect));
    labels
}

fn fixture(files: &[(&str, &str)]) -> anyhow::Result<Box<dyn Labels>> {
    let read = |path: &Path| {
        let file = files.iter().find(|(name, _)| path == Path::new("fixture").join(name));
        Ok(file.ok_or(io::Error::from(io::ErrorKind::NotFound))?.1.to_owned())
    };
    let list = |_: &Path| Ok(Some(files.iter().map(|(name, _)| (*name).into()).collect()));
    Scorer::named("marks").unwrap().labels("fixture".as_ref(), Store { read: &read, list: &list })
}

/// The labels of one file: each that asks for a mark as `line kind key`, then those that forbid one.
fn read(text: &str) -> String {
    let labels = match fixture(&[("a", text)]) {
        Ok(labels) => labels,
        Err(error) if error.is::<NoLabels>() => return String::new(),
        Err(error) => return format!("{error:#}"),
    };
    let mut misses = labels.score(&[], Options::default(), &look).misses;
    misses.sort();
    let asked = misses.iter().map(|miss| {
        let (what, _) = miss.expected.text.split_once(" at `").unwrap();
        format!("{} {what}{}", miss.expected.line.unwrap(), if miss.todo { " to do" } else { "" })
    });
    let forbidding =
        labels.entries().into_iter().filter(|it| misses.iter().all(|miss| miss.id != it.id));
    asked.chain(forbidding.map(|label| format!("not {}", label.pattern))).join(", ")
}

#[test]
fn marks_match_one_to_one() {
    let labels = [
        // The label with no key must leave `A` to the one that names it.
        marks("env@a:1 env=A@a:1 env=C@a:2 F1@a:3 F1@a:3 F2@./a:4"),
        expecting("todo", "F2@a:4 F3@a:5"),
        expecting("absent", "F4@a:6 env=X@a:7 F9@a:9"),
        expecting("optional", "F5@a:8"),
    ];
    let facts = marks(
        "env=A@a:1 env=B@a:1 env=D@a:2 F1@a:3 F2@a:4 F3@.\\a:5 F3@a:5 F4=k@a:6 env=Y@a:7 F5@a:8 F6@b:1 *@b:2",
    );
    let totals = "recall 5/8, precision 5/11, labelled 8, found 5, reported 11, missed 2, todo 2, \
        todoFound 1, negatives 3, falsePositives 6, wrongFacts 6";
    let misses = "a F1 #2:mark a F2 #2:mark a env C:mark";
    assert_snapshot!(check(
        "marks",
        json!({ "labels": labels.concat() }),
        json!({ "marks": facts }),
        totals,
        misses
    ));
}

#[test]
fn a_label_file_may_name_its_labels_and_narrow_what_it_judges() {
    let mut labels = marks("F1@s/a:1 F1@t/a:1 F1@s/gen/a:1 F1@s/b:1");
    (labels[0]["id"], labels[0]["pattern"], labels[0]["kind"]) =
        (json!("first"), json!("own"), json!(" F1 "));
    let labels = json!({ "scope": ["./s"], "exclude": ["s/gen"], "ignore": ["W1"], "unreviewed": true,
        "patternGlobs": { "globbed": ["s/c"] }, "labels": labels });
    let facts = marks("F1@s/a:1 F2@s/a:2 F2@s/b:2 F2@s/c:1 W1@s/a:3 F1@t/b:1 F1@s/gen/b:1");
    let totals = "recall 1/2, precision 1/4, labelled 2, found 1, reported 4, missed 1, falsePositives 3, wrongFacts 3";
    assert_snapshot!(check("marks", labels, json!({ "marks": facts }), totals, "s/b F1:mark"));
    check_refused(
        "marks",
        json!({ "labels": [{ "kind": "F1", "file": "a", "line": 1.5 }] }),
        "a line number",
    );
}

#[test]
fn comments_are_read_in_any_syntax() {
    for comment in [
        "# assay: K",
        "#assay:K",
        "## ASSAY : K ",
        "// assay: K",
        "/// assay: K",
        "//! assay: K",
        "-- assay: K",
        ";; assay: K",
        "% assay: K",
        "! assay: K",
        "' assay: K",
        "/* assay: K */",
        "/** assay: K*/",
        "<!-- assay: K -->",
        "(* assay: K *)",
        "{- assay: K -}",
        "{# assay: K #}",
        "{/* assay: K */}",
        "{{-- assay: K --}}",
        "{{/* assay: K */}}",
        "{{! assay: K }}",
        "<%# assay: K %>",
        "--[[ assay: K ]]",
        "# ruleid: K",
        "# assay: K # why",
        "// assay: K -- why",
        "// assay: K // why",
        "# assay: K,",
    ] {
        assert_eq!(read(&format!("first\ncode {comment}\nnext")), "2 K", "{comment}");
        assert_eq!(read(&format!("first\r\n  {comment}\r\n\r\nnext")), "4 K", "{comment}");
    }
    for comment in ["REM assay: K", "\" assay: K", ":: assay: K", "/*\r * assay: K\r more\r */"] {
        let lines = comment.split('\r').count();
        assert_eq!(read(&format!("{comment}\nnext")), format!("{} K", lines + 1), "{comment}");
    }
}

#[test]
fn a_comment_that_stands_alone_speaks_of_the_next_line_of_code() {
    for (text, labels) in [
        ("# assay: A\n# why\n# assay: B\nx\n# assay: C\ny", "4 A, 4 B, 6 C"),
        ("# assay: A\nx # assay: B\ny", "2 A, 2 B"),
        ("x # assay: A\n# assay: B\ny", "1 A, 3 B"),
        ("// assay: A\n/* one\ntwo */ /* three */\n#include <x>", "4 A"),
        ("/* assay: A */ x\ny", "1 A"),
        ("/* assay: A */\n// why\nx", "3 A"),
        ("# assay: A\n#[Attribute]\nx", "2 A"),
        ("// assay: A\n(*p).x = 1", "2 A"),
        ("# TODO # assay: A\nx", "1 A"),
        ("x\n# assay: A\n\n", "fixture: a:2: no code follows this label"),
    ] {
        assert_eq!(read(text), labels, "{text}");
    }
}

#[test]
fn directives_give_kinds_keys_and_expectations() {
    for (line, labels) in [
        ("x # assay: env HOME, @a/b-c.d, sql \"a, b\"", "1 @a/b-c.d, 1 env HOME, 1 sql a, b"),
        ("x # assay: url https://a/#b", "1 url https://a/#b"),
        ("x # assay: A # assay-not: B # assay-todo: C", "1 A, 1 C to do, not B"),
        ("x # ruleid: A # ok: B # todoruleid: C # todook: D", "1 A, 1 C to do, not B, not D"),
        ("x = \"a\", 'b' # assay: A \"k\"", "1 A k"),
        ("fn f<'a>(x: &'a u8) // assay: A \"it's\"", "1 A it's"),
        ("x = \"a\"# assay: A", "1 A"),
        ("x ' assay: A # as in 'b' c", "1 A"),
        ("x ' assay: A # the others'", "1 A"),
    ] {
        assert_eq!(read(line), labels, "{line}");
    }
}

#[test]
fn strings_and_prose_hold_no_label() {
    for line in [
        "x = \"# assay: A\"",
        "x = 'a', f'# asay: A'",
        "x = `// assay: A`",
        "x = \"\\\" # assay: A\"",
        "assay: A",
        "x = { assay: 1 }",
        "x # ok: this is fine",
        "x # ok",
        "x # ok A",
        "x # or: A",
        "x # todo: A",
        "x # todoo: A",
        "x # essay: on three words",
        "x # array: A",
        "x # rules: A",
        "# Assay docs",
        "x # assay reads three words",
        "x # Assay config: in three words",
        "x # other-not: A",
        "x # todorule1: A",
        "x # todorul: A",
        "x\0 # assay: A",
    ] {
        assert_eq!(read(line), "", "{line}");
    }
}

#[test]
fn a_misspelt_directive_is_refused_with_its_place() {
    for (written, meant) in [
        ("asay:", "assay"),
        ("assay", "assay"),
        ("assay-nto:", "assay-not"),
        ("asay-nt:", "assay-not"),
        ("assay_not:", "assay-not"),
        ("assay not:", "assay-not"),
        ("assay-tood:", "assay-todo"),
        ("assay-ignore:", "assay"),
        ("assay missing:", "assay"),
        ("rule-id:", "ruleid"),
        ("todo-rule-id:", "todoruleid"),
    ] {
        let expected = format!("fixture: a:2: `# {written}` is no directive; write `{meant}:`");
        assert_eq!(read(&format!("x\ny # {written} A")), expected);
    }
    assert!(read("x # assay-ignore: in three words").contains("is no directive"));
    for line in ["x # assay:", "x # assay: A B C", "x # ruleid: (A)", "x # assay-not: A,,B"] {
        assert!(
            read(line).starts_with("fixture: a:1: `") && read(line).contains("takes a kind"),
            "{line}"
        );
    }
}

#[test]
fn ids_and_faults_hold_the_code_and_not_its_line() {
    let long = "y".repeat(70);
    let faults = |above: usize| {
        let text = format!("{}a  b # assay: A\na b # assay: A\n{long}", "\n".repeat(above));
        let wrong = marks(&format!("B@a:{} B@a:0 B@a:99", above + 3));
        let facts: Facts = serde_json::from_value(json!({ "marks": wrong })).unwrap();
        let score = fixture(&[("a", &text)]).unwrap().score(
            &[(&Tree::default(), &facts)],
            Options::default(),
            &look,
        );
        let ids = score.misses.iter().map(|miss| miss.id.to_string());
        ids.chain(score.extras.into_iter().map(|extra| extra.reported.text)).collect_vec()
    };
    assert_eq!(
        faults(0),
        ["a A at `a b`", "a A at `a b` #2", "B", &format!("B at `{}`", &long[..60]), "B"]
    );
    assert_eq!(faults(0), faults(3));
}

#[test]
fn semgreps_labels_cover_a_line_and_a_prefixed_rule() {
    let labels = fixture(&[("a", "x # ruleid: a.eval\ny # assay: own")]).unwrap();
    let facts = json!({ "marks": marks("rules.a.eval@a:1 a.eval@a:1 rules.own@a:2") });
    let facts: Facts = serde_json::from_value(facts).unwrap();
    let score = labels.score(&[(&Tree::default(), &facts)], Options::default(), &look);
    assert!(figures("marks", &score.totals).starts_with("recall 1/2, precision 1/2"));
    assert_snapshot!(score_text(&score));
}

#[test]
fn a_label_file_in_the_fixture_comes_before_its_comments() {
    let file = json!({ "labels": marks("J@a:1") }).to_string();
    for (code, warnings) in [("x # assay: A", 1), ("x", 0)] {
        let labels = fixture(&[("a", code), ("labels.json", &file)]).unwrap();
        assert_eq!(
            (labels.patterns().iter().join(" "), labels.warnings().len()),
            ("J".to_owned(), warnings)
        );
    }
    let error = format!("{:#}", fixture(&[("a", "x")]).err().unwrap());
    assert!(error.starts_with("fixture: there is no labels.json, and no comment"), "{error}");
}

#[test]
fn a_miss_that_is_to_do_is_known_without_a_record() {
    let labels = fixture(&[("a", "x # assay: A\ny # assay-todo: B")]).unwrap();
    let misses = labels.score(&[], Options::default(), &look).misses;
    let known = misses.iter().map(|miss| (miss.pattern.as_str(), miss.known)).sorted();
    assert_eq!(known.collect_vec(), [("A", false), ("B", true)]);
}
