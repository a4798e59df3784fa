//! Runs other programs, without a shell.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};

pub fn command(folder: &Path, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command
}

/// The command's standard output. A failure carries its standard error.
pub fn output(command: &mut Command) -> anyhow::Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {:?}; install it", command.get_program()))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// Runs a command with its output shown.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot run {:?}; install it", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Builds the `assay` binary with a Cargo profile, and returns its path.
pub fn build_assay(profile: &str) -> anyhow::Result<PathBuf> {
    build(profile, "--bin=assay")
}

/// The program that was given, or else `target` built as for a release.
pub fn given_or_built(given: Option<&Path>, target: &str) -> anyhow::Result<PathBuf> {
    match given {
        Some(path) => path.canonicalize().with_context(|| format!("no program {}", path.display())),
        None => build("dist", target),
    }
}

/// Builds one program, such as `--bench=parse`, and returns its path.
fn build(profile: &str, target: &str) -> anyhow::Result<PathBuf> {
    let arguments = [
        "build",
        "--quiet",
        target,
        "--message-format=json-render-diagnostics",
        "--profile",
        profile,
    ];
    let messages = output(&mut command(&crate::repository(), "cargo", &arguments))?;
    let name = target.rsplit('=').next().unwrap_or(target);
    let messages =
        messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut about_target = messages.filter(|message| message["target"]["name"] == name);
    about_target
        .find_map(|message| Some(message["executable"].as_str()?.into()))
        .context("cargo built no program")
}
