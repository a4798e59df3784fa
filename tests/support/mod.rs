//! Runs the real binary on trees in scratch folders.

// Each test program uses its own part of this module.
#![allow(dead_code)]

use std::{fs, path::Path};

use assert_cmd::Command;
use tempfile::TempDir;

/// What a run printed, and its exit code.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `assay` in `folder`, cut off from the user's cache and from the variables of CI systems.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_assay"));
    command
        .current_dir(folder)
        .env("ASSAY_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
        .env_remove("GITHUB_ACTIONS")
        .env_remove("GITHUB_STEP_SUMMARY")
        .env_remove("CLICOLOR_FORCE");
    command
}

pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().expect("no signal ends assay"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs `assay ARGUMENTS` in `folder`. The arguments are split as a shell would split them.
pub fn assay(folder: impl AsRef<Path>, arguments: &str) -> Run {
    run(command(folder.as_ref()).args(shell_words::split(arguments).unwrap()))
}

/// A scratch folder, written as one text in which a line `//- path` starts each file.
pub fn tree(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_tree(folder.path(), text);
    folder
}

pub fn write_tree(folder: &Path, text: &str) {
    let files = assay::extract::workspace::Workspace::from_text(text);
    for file in files.files() {
        write(folder, files.path(file), files.read(file).unwrap());
    }
}

pub fn write(folder: impl AsRef<Path>, path: &str, content: impl AsRef<[u8]>) {
    let path = folder.as_ref().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Runs git in `folder`, with an author and without the user's settings.
#[track_caller]
pub fn git(folder: impl AsRef<Path>, arguments: &str) {
    let mut git = std::process::Command::new("git");
    git.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = git.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
