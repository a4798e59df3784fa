//! The marks scorer on a linter that is really run.

use tempfile::TempDir;

use crate::{assert_has, commit, read, replace, support};

/// Reports each `import os` and `.pop(` as SARIF, with the paths that it was given, and exits 1.
const PROJECT: &str = r#"
//- lint.py
import json, pathlib, sys
found = [
    {"ruleId": rule, "locations": [{"physicalLocation": {"artifactLocation": {"uri": path.as_uri()}, "region": {"startLine": line}}}]}
    for path in pathlib.Path(sys.argv[1]).rglob("*.py")
    for line, text in enumerate(path.read_text("utf-8-sig").splitlines(), 1)
    for rule, word in [("os", "import os"), ("pop", "pop(")]
    if word in text
]
print(json.dumps({"version": "2.1.0", "runs": [{"results": found}]}))
sys.exit(1)
//- app/a.py
import os  # assay: os
import sys  # assay: sys
import re  # assay-todo: re
# assay: pop
sys.argv.pop()
name = "import os"
"#;

const LINT: &str = "--extractor lint='python3 lint.py {}' --accept-exit 1";

fn gated() -> TempDir {
    let folder = support::tree(PROJECT);
    support::assay(&folder, &format!("init app {LINT}")).exits(0);
    commit(&folder);
    folder
}

#[test]
fn a_line_above_a_label_upsets_nothing() {
    let folder = gated();
    assert_eq!(read(&folder, "floors.record.jsonl").lines().count(), 3);
    replace(&folder, "app/a.py", "import os ", "# A new line.\n\nimport os ");
    support::assay(&folder, &format!("eval {LINT} --tight --against HEAD --perturb")).exits(0);
}

#[test]
fn a_wrong_mark_that_moves_to_other_code_is_a_new_fault() {
    let folder = gated();
    replace(&folder, "app/a.py", "name =", "other =");
    assert_has(
        &support::assay(&folder, &format!("eval {LINT}")).exits(1).stdout,
        "Newly wrong (1)",
    );
}

#[test]
fn a_label_that_is_to_do_is_known_until_it_is_found() {
    let folder = gated();
    replace(&folder, "floors.json", "0.5", "0");
    replace(&folder, "app/a.py", "name =", "x = 1  # assay-todo: x\nname =");
    assert_has(
        &support::assay(&folder, &format!("eval {LINT} --only marks")).exits(0).stdout,
        "Still to do (2)",
    );
    replace(&folder, "app/a.py", "assay: os", "assay-todo: os");
    assert_has(
        &support::assay(&folder, &format!("eval {LINT} --tight")).exits(1).stdout,
        "make it an ordinary one",
    );
}

#[test]
fn a_misspelt_directive_stops_the_run() {
    let folder = support::tree(PROJECT);
    replace(&folder, "app/a.py", "assay: pop", "assya: pop");
    for command in ["score marks app", "init app"] {
        assert_has(
            &support::assay(&folder, &format!("{command} {LINT}")).exits(2).stderr,
            "a.py:4: `# assya:`",
        );
    }
}

#[test]
fn only_the_named_exit_codes_are_accepted() {
    let folder = gated();
    for command in ["eval", "score marks app", "compare"] {
        let run = |flags| {
            support::assay(
                &folder,
                &format!("{command} --extractor lint='python3 lint.py {{}}' {flags}"),
            )
        };
        assert_has(&run("--accept-exit 3").exits(2).stdout, "add --accept-exit 1");
        run("--accept-exit 3 --accept-exit 1").exits(0);
    }
    // A crash may have the same code as a finding.
    replace(&folder, "lint.py", "found = [", "found = 1 / 0 + [");
    assert_has(
        &support::assay(&folder, &format!("eval {LINT}")).exits(2).stdout,
        "ZeroDivisionError",
    );
}
