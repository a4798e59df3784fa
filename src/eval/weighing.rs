//! Measures a command's peak memory, from a small process in between.
//!
//! The system counts the memory of the process that starts a command as the command's own. The
//! harness holds labels and facts, so a command that it started itself would seem as large as those.

use std::{ffi::OsString, path::Path, process::Command, time::Instant};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

use super::process::{self, Limits, Output};
use crate::files;

/// The hidden subcommand that calls [`weigh`].
pub const SUBCOMMAND: &str = "weigh-command";

#[derive(Serialize, Deserialize)]
struct Receipt {
    failure: Option<String>,
    code: Option<i32>,
    seconds: f64,
    peak_bytes: u64,
}

/// Runs a command as [`process::run`] does, and adds its peak memory.
pub(super) fn run(command: &Command, limits: &Limits) -> anyhow::Result<Output> {
    let _deferral = files::interrupt::defer();
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("receipt.json");
    let mut between = Command::new(std::env::current_exe()?);
    between
        .arg(SUBCOMMAND)
        .arg(&path)
        .arg("--")
        .arg(command.get_program())
        .args(command.get_args());
    let output = process::run(between, limits)?;
    let Receipt { failure, code, seconds, peak_bytes } = files::read_jsonc(&path)?;
    match failure.filter(|_| !limits.accept(code)) {
        Some(failure) => {
            Err(process::explain_failure(failure, code, &output.stdout, &output.stderr))
        }
        None => Ok(Output { seconds, peak_bytes: Some(peak_bytes).filter(|&it| it > 0), ..output }),
    }
}

/// Runs a program with this process's streams, and writes down how it ended and what it cost.
pub fn weigh(receipt: &Path, words: &[OsString]) -> anyhow::Result<()> {
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let start = Instant::now();
    let ended = Command::new(program).args(arguments).spawn().and_then(Wait4::wait4);
    let (failure, code, peak_bytes) = match ended {
        Ok(ResUse { status, rusage }) => {
            (process::failure(program, status), status.code(), rusage.maxrss)
        }
        Err(error) => (Some(format!("cannot start `{}`: {error}", program.display())), None, 0),
    };
    let seconds = start.elapsed().as_secs_f64();
    files::write_atomically(
        receipt,
        files::pretty_json(&Receipt { failure, code, seconds, peak_bytes }),
    )
}
