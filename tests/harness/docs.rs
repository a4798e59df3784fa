//! Follows docs/walkthrough.md: writes the files that it shows, runs its commands, and holds the
//! output to the lines that it quotes.

use std::{env, path::Path, process::Command};

use regex::Regex;

use crate::{read, support};

#[test]
fn the_walkthrough_works_as_written() {
    let page = read(support::repository(), "docs/walkthrough.md");
    let folder = tempfile::tempdir().unwrap();
    let blocks = Regex::new(r"(?ms)(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```").unwrap();
    let mut commands = 0;
    for block in blocks.captures_iter(&page) {
        if &block[2] != "console" {
            support::write(&folder, &block[1], &block[3]);
            continue;
        }
        for step in format!("\n{}", &block[3]).split("\n$ ").skip(1) {
            let (command, quoted) = step.split_once('\n').unwrap_or((step, ""));
            let (code, output) = shell(folder.path(), command);
            assert_eq!(code, i32::from(command.ends_with("# exits 1")), "{command}\n{output}");
            let mut lines = output.lines();
            for quoted in quoted.lines().filter(|line| *line != "...") {
                assert!(lines.any(|line| line == quoted), "{command}: no {quoted:?} in\n{output}");
            }
            commands += 1;
        }
    }
    assert!(commands >= 8);
}

fn shell(folder: &Path, command: &str) -> (i32, String) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_assay")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder)
        .env_clear()
        .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
        .envs([
            ("GIT_AUTHOR_NAME", "Test"),
            ("GIT_COMMITTER_NAME", "Test"),
            ("EMAIL", "test@example.com"),
        ])
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}
