//! An interrupt or a full disk leaves no half-written file, no scratch folder and no command.

use std::{fs, os::unix::process::ExitStatusExt, path::Path};

use itertools::Itertools;

use crate::{assert_has, eval, project, support};

const FLOOR: &str = r#""min": {"uriRecall": 0.1}"#;

/// Each file and folder, with its text.
fn contents(folder: &Path) -> Vec<(String, Option<String>)> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    let paths = entries.map(|entry| entry.unwrap().into_path()).sorted();
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).ok())).collect()
}

/// Runs `assay` with an extractor that runs `script`, in which `$ASSAY` is the id of the process.
#[track_caller]
fn check(arguments: &str, script: &str, signal: i32) {
    let folder = project(FLOOR);
    support::write(&folder, "report.md", "An earlier report.");
    // Each of the extractor's processes inherits descriptor 3, a copy of this test's pipe. So
    // `output` would wait for one that outlived the run, and then find what it wrote.
    support::write(
        &folder,
        "mock.sh",
        format!("linger() {{ sleep 20; echo orphan >&3; }}\n{script}"),
    );
    fs::create_dir(folder.path().join("scratch")).unwrap();
    let before = contents(folder.path());

    let output = std::process::Command::new("sh")
        .args([
            "-c",
            &format!(r#"ASSAY=$$ exec "$0" {arguments} 3>&1"#),
            env!("CARGO_BIN_EXE_assay"),
        ])
        .current_dir(&folder)
        .env("TMPDIR", folder.path().join("scratch"))
        .env("GITHUB_STEP_SUMMARY", folder.path().join("summary.md"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "");
    assert_eq!(output.status.signal(), Some(signal));
    assert_eq!(contents(folder.path()), before);
}

const EVAL: &str = "eval --extractor 'sh mock.sh {}' --ratchet --output report.md --html page.html";

#[test]
fn an_interrupt_ends_the_extractor_and_writes_nothing() {
    for (name, signal) in [("INT", 2), ("TERM", 15)] {
        check(EVAL, &format!("linger & kill -{name} $ASSAY; linger"), signal);
    }
}

#[test]
fn an_interrupt_counts_even_when_the_extractor_finishes() {
    check(EVAL, "kill $ASSAY; sleep 0.1; cat $1/facts.json", 15);
}

#[test]
fn an_interrupt_removes_rewritten_copies() {
    let script = "case $1 in */scratch/*) kill $ASSAY; linger;; esac; cat $1/facts.json";
    check(&format!("{EVAL} --perturb"), script, 15);
}

#[test]
fn an_interrupt_ends_a_command_that_is_being_weighed() {
    check("compare --extractor a='sh mock.sh' --output report.md", "kill $ASSAY; linger", 15);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let run = eval(project(FLOOR), "--output /dev/full").exits(2);
    assert_has(&run.stderr, "cannot write /dev/full: No space left");
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let folder = project(&format!("{FLOOR}, \"$padding\": \"{}\"", " ".repeat(4096)));
    let before = contents(folder.path());
    let limited = format!(r#"trap '' XFSZ; ulimit -f 1; exec "$0" eval --ratchet {}"#, crate::CAT);
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_assay")]).current_dir(&folder);
    assert_has(&support::run(&mut shell).exits(2).stderr, "cannot write floors.json");
    assert_eq!(contents(folder.path()), before);
}
