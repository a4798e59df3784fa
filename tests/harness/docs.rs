//! Runs the commands that the manual shows, and holds the output to the lines that it quotes.

use std::{env, path::Path, process::Command};

use regex::Regex;

use crate::{read, support};

#[test]
fn the_walkthrough_works_as_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut commands = 0;
    for (file, language, text) in blocks("docs/walkthrough.md") {
        if language == "console" {
            commands += follow(folder.path(), &text);
        } else {
            support::write(&folder, &file.unwrap(), text);
        }
    }
    assert!(commands >= 8);
}

#[test]
fn the_readme_shows_real_output() {
    let sessions = blocks("README.md").into_iter().filter(|(_, language, _)| language == "console");
    assert!(sessions.map(|(.., text)| follow(support::repository(), &text)).sum::<usize>() >= 2);
}

/// Each code block: the file that the sentence before it names, its language and its text.
fn blocks(page: &str) -> Vec<(Option<String>, String, String)> {
    let page = read(support::repository(), page);
    let block = Regex::new(r"(?ms)(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```").unwrap();
    let parts = |found: regex::Captures| {
        (found.get(1).map(|file| file.as_str().into()), found[2].into(), found[3].into())
    };
    block.captures_iter(&page).map(parts).collect()
}

/// Runs the commands of a console block, and returns how many there were.
fn follow(folder: &Path, session: &str) -> usize {
    let session = format!("\n{session}");
    let steps: Vec<&str> = session.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (command, quoted) = step.split_once('\n').unwrap_or((step, ""));
        let (code, output) = shell(folder, command);
        assert_eq!(code, i32::from(command.ends_with("# exits 1")), "{command}\n{output}");
        let mut lines = output.lines();
        for quoted in quoted.lines().filter(|line| *line != "...") {
            assert!(lines.any(|line| line == quoted), "{command}: no {quoted:?} in\n{output}");
        }
    }
    steps.len()
}

fn shell(folder: &Path, command: &str) -> (i32, String) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_assay")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder)
        .env_clear()
        .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
        .env("ASSAY_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .envs([
            ("GIT_AUTHOR_NAME", "Test"),
            ("GIT_COMMITTER_NAME", "Test"),
            ("EMAIL", "test@example.com"),
        ])
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}
