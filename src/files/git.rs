//! Asks git about a repository.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};

use super::decode;

/// What git prints when run in `folder`. It takes no lock, so it disturbs no other git.
pub fn output(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let mut command = Command::new("git");
    command.current_dir(folder).arg("--no-optional-locks").args(arguments).stdin(Stdio::null());
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", decode(&output.stderr).text.trim());
    Ok(decode(&output.stdout).text)
}

/// The top of the closest repository around an absolute folder.
pub fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
