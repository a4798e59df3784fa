//! Running other tools.

use serde_json::json;

use crate::{assert_has, eval, project, read, support};

const FLOOR: &str = r#""max": {"falsePositives": 9}"#;

#[test]
fn each_way_of_failing_is_a_failed_scan() {
    let folder = project(FLOOR);
    for (command, message) in [
        ("sh -c 'echo first >&2; seq 40 >&2; exit 3'", "exit status: 3"),
        ("sh -c 'kill -9 $$'", "signal: 9"),
        ("sh -c 'echo Loading; echo careful >&2'", "| careful"),
        (r#"echo '{"routes": [{"uri": "a"}]}'"#, "missing field `method`"),
        (r#"echo '{"version": 2}'"#, "version 2"),
        ("echo []", "printed a list"),
        ("true", "printed nothing"),
        ("./missing {}", "cannot start `./missing`"),
        ("cat /dev/zero", "printed more than 512 MiB"),
    ] {
        let run =
            support::run(support::command(folder.path()).args(["eval", "--extractor", command]));
        assert_has(&run.stdout, message);
        assert!(!run.exits(2).stdout.contains("first"));
    }
}

#[test]
fn a_time_out_ends_the_children_too() {
    let folder = project(FLOOR);
    // The child would write as soon as the file `go` appears.
    let child = "(until [ -e go ]; do sleep 0.05; done; touch survived) & echo started >&2; wait";
    let run =
        support::assay(&folder, &format!(r#"eval --timeout 1 --extractor 'sh -c "{child}"'"#));
    assert_has(&run.exits(2).stdout, "timed out after 1s");
    support::write(&folder, "go", "");
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(!folder.path().join("survived").exists());
}

#[test]
fn an_unsupported_list_passes_no_floor() {
    let folder = project(FLOOR);
    support::write(&folder, "app/facts.json", r#"{"routes": []}"#);
    eval(&folder, "").exits(0);
    support::write(&folder, "app/facts.json", r#"{"calls": []}"#);
    assert_has(&eval(&folder, "").exits(1).stdout, "does not support: routes");
}

#[test]
fn words_reach_the_command_as_they_are_and_each_tree_is_scanned_once() {
    let folder = support::tree(
        r#"
//- log.sh
echo "$# $1 $(basename "$2") ${3##*/} ${SECRET-unset}" >> log
echo '{"routes": [], "calls": [], "symbols": [], "edges": []}'
//- my app;x/labels.json
{"labels": []}
//- web/labels.json
{"labels": []}
//- web/expected.json
{"roots": ["one", "two"], "labels": []}
//- web/one/a
//- web/two/a
"#,
    );
    let max = json!({ "unlabelled": 0 });
    let floors = json!({
        "routes": { "fixture": "my app;x", "max": max },
        "again": { "scorer": "http", "fixture": "./my app;x/", "env": { "SECRET": "set" }, "max": max },
        "http": { "fixture": "web", "max": max },
        "edges": { "fixture": "web", "max": max },
    });
    support::write(&folder, "floors.json", floors.to_string());
    support::assay(&folder, "eval --jobs 1 --extractor 'sh log.sh $HOME {} --to={backend}'")
        .exits(0);
    let expected = "3 $HOME my app;x my app;x unset\n3 $HOME web my app;x unset\n\
        3 $HOME one one unset\n3 $HOME two two unset\n";
    assert_eq!(read(&folder, "log"), expected);
}

#[test]
fn absolute_paths_in_facts_are_read_as_relative() {
    let folder = support::tree(
        r#"
//- app/labels.json
{"language": "ts", "edges": {"a.ts": ["b.ts"], "b.ts": []}}
//- deps.sh
echo "{\"dependencies\": [{\"from\": \"$1/a.ts\", \"to\": \"./b.ts\"}]}"
"#,
    );
    support::assay(&folder, "score deps app --min-recall 1 --extractor 'sh deps.sh {}'").exits(0);
}

#[test]
fn a_leading_slash_and_null_for_an_optional_field_are_read_as_meant() {
    let folder = support::tree(
        r#"
//- app/labels.json
{"language": "ts", "edges": {"a.ts": ["b.ts"], "b.ts": []}}
//- app/a.ts
//- app/b.ts
//- facts.json
{"dependencies": [{"from": "/a.ts", "to": "/b.ts"}], "diagnostics": null,
 "routes": [{"method": "GET", "uri": "a", "middleware": null, "status": null, "dynamic": null}],
 "symbols": [{"file": "a.ts", "name": "a", "kind": "class", "metadata": {"props": null}}]}
"#,
    );
    support::assay(&folder, "score deps app --min-recall 1 --extractor 'cat facts.json'").exits(0);
}

#[test]
fn every_format_has_a_schema() {
    for (name, key) in [
        ("facts", "routes"),
        ("floors", "$reasons"),
        ("results", "scanErrors"),
        ("routes-labels", "ignore"),
        ("http-labels", "scope"),
        ("edges-labels", "scoredTypes"),
        ("deps-labels", "optional"),
        ("refs-labels", "calls"),
        ("marks-labels", "partial"),
    ] {
        let schema = support::assay(".", &format!("schema {name}")).exits(0).json();
        assert!(schema["properties"][key].is_object(), "{name}");
    }
    let facts = support::assay(".", "schema facts").json();
    assert_eq!(facts["$defs"]["Route"]["required"], json!(["method", "uri"]));
}
