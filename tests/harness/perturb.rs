//! `--perturb` catches an extractor that reads lines, and passes Assay's own.

use std::collections::BTreeSet;

use crate::{assert_has, read, support};

/// It wants a call alone on its line, in single quotes, straight after the import of axios.
const PROJECT: &str = r#"
//- naive.sh
echo '{"calls": ['
cat $1/api.js | awk -F"'" '
  NR == 1 && !/^import axios/ { exit }
  /^axios\.get\(\047.*\)$/ { printf "{\"file\": \"api.js\", \"line\": %d, \"method\": \"GET\", \"url\": \"%s\"},", NR, $2 }'
echo ']}'
//- app/api.js
import axios from 'axios'
import { show } from './show'

show(' a ').trim().toString()
axios.get('/users')
//- app/show.js
export const show = (text) => text
//- app/labels.json
{"labels": [{"id": "users", "pattern": "axios", "file": "api.js", "line": 5, "method": "GET", "url": "/users", "route": null}]}
"#;

#[test]
fn each_rewrite_catches_a_naive_extractor() {
    let folder = support::tree(PROJECT);
    let source = read(&folder, "app/api.js");
    let score = "score http app --extractor 'sh naive.sh {}' --perturb";
    let results = support::assay(&folder, &format!("{score} --json")).exits(1).json();
    let suite = &results["scorers"]["http"];
    assert_eq!(suite["totals"]["urlRecall"], 1.0);
    let flips = suite["flips"].as_array().unwrap().iter().filter(|flip| flip["id"] == "users");
    let rewrites: BTreeSet<&str> = flips.map(|flip| flip["rewrite"].as_str().unwrap()).collect();
    assert_eq!(rewrites, ["bom", "chains", "crlf", "folder", "import-order", "quotes"].into());
    assert_has(&support::assay(&folder, score).stdout, "crlf causes api.js:5: missed call");
    assert_eq!(read(&folder, "app/api.js"), source);
}

#[test]
fn label_lines_follow_the_rewrite() {
    let folder = support::tree(PROJECT);
    let results = support::assay(&folder, "score http app --perturb --json").exits(0).json();
    assert_eq!(results["scorers"]["http"]["totals"]["urlRecall"], 1.0);
    assert_eq!(results["scorers"]["http"]["flips"], serde_json::json!([]));
}

#[test]
fn a_language_that_cannot_be_rewritten_is_not_judged() {
    let folder = support::tree(
        r#"
//- app/config/routes.rb
get "users", to: "users#index"
//- app/labels.json
{"labels": [{"id": "users", "pattern": "plain", "method": "GET", "uri": "users"}]}
"#,
    );
    let run = |file: &str| {
        let facts =
            format!(r#"{{"routes": [{{"method": "GET", "uri": "users", "file": {file}}}]}}"#);
        support::write(&folder, "facts.json", facts);
        support::assay(&folder, "score routes app --extractor 'cat facts.json' --perturb")
    };
    assert_has(&run("null").exits(2).stdout, "tested nothing");
    support::write(&folder, "app/menu.js", "open('menu')\n");
    let report = run(r#""config/routes.rb""#).exits(2).stdout;
    assert_has(&report, "changed: crlf 2, bom 1, chains 0, quotes 1, import-order 0, folder 0.");
    run(r#""menu.js""#).exits(0);
}
