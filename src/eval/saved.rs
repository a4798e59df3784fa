//! Keeps each tool's facts in a folder, so that they can be scored again with no scan.

use std::path::{Path, PathBuf};

use anyhow::Context;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::extractor::Scan;
use crate::{facts::Facts, files, intake, score::Tree};

#[derive(Debug, Clone)]
pub enum Saved {
    /// Each scan's facts are written to this folder.
    Write(PathBuf),
    /// The facts in this folder stand in for the scans.
    Read(PathBuf),
}

/// A file is a facts document with two further keys.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    cost: Cost,
    #[serde(flatten)]
    facts: &'a Facts,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cost {
    seconds: f64,
    peak_bytes: Option<u64>,
}

/// `TOOL/SUITE.json`, or `TOOL/SUITE/ROOT.json`. No name can lead out of the folder.
pub(super) fn path(folder: &Path, tool: &str, suite: &str, tree: &Tree) -> PathBuf {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'(').remove(b')');
    let names = [tool, suite].into_iter().chain(tree.folder.split('/')).filter(|it| !it.is_empty());
    let inside: PathBuf =
        names.map(|name| utf8_percent_encode(name, ESCAPED).to_string()).collect();
    folder.join(inside).with_extension("json")
}

/// For a failed scan it removes the file, so that older facts cannot stand in for the failure.
pub(super) fn write(path: &Path, scan: Option<&Scan>) -> anyhow::Result<()> {
    let Some(scan) = scan else {
        return if path.exists() { Ok(std::fs::remove_file(path)?) } else { Ok(()) };
    };
    let cost = Cost { seconds: scan.seconds, peak_bytes: scan.peak_bytes };
    files::write_atomically(path, serde_json::to_vec(&Document { cost, facts: &scan.facts })?)
}

pub(super) fn read(path: &Path, tree: &Path) -> anyhow::Result<Scan> {
    let text = files::read_text(path).context("no such facts were saved; see --save-facts")?;
    let place = || path.display().to_string();
    let output = intake::read(text.as_bytes(), tree).with_context(place)?;
    let Cost { seconds, peak_bytes } = files::parse_jsonc(&text).with_context(place)?;
    Ok(Scan { facts: output.facts, unread_keys: Default::default(), seconds, peak_bytes })
}
