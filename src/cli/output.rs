//! Writes to standard output and standard error. A closed pipe is no fault, and leaves the exit code alone.

use std::{
    fmt::Display,
    io::{self, BufWriter, StdoutLock, Write},
};

use anyhow::Context;
use itertools::Itertools;
use serde::Serialize;

use crate::{facts, text::printable};

/// Prints text as it is. Colour is dropped unless standard output is a terminal.
pub(super) fn text(text: impl Display) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout().lock();
    finish(stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()))
}

pub(super) fn json(document: &impl Serialize) -> anyhow::Result<()> {
    written(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        writeln!(out)
    })
}

/// Prints what `write` writes, as it comes.
pub(super) fn written(
    write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    finish(write(&mut stdout).and_then(|()| stdout.flush()))
}

pub(super) fn json_or_text(
    as_json: bool,
    result: &(impl Serialize + Display),
) -> anyhow::Result<()> {
    if as_json { json(result) } else { text(result) }
}

/// Prints one line to standard error.
pub(super) fn note(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Reports a failed run. With `--json`, standard output is still one JSON document.
pub(super) fn error(error: &anyhow::Error, wants_json: bool) {
    let message = error.chain().join(": ");
    format!("error: {message}").lines().for_each(note);
    if wants_json {
        error_document(&message);
    }
}

pub(super) fn usage(usage: &clap::Error, wants_json: bool) {
    let _ = usage.print();
    if wants_json && usage.use_stderr() {
        error_document(usage.to_string().trim());
    }
}

fn error_document(message: &str) {
    let _ = json(&serde_json::json!({ "version": facts::VERSION, "ok": false, "error": message }));
}

fn finish(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
