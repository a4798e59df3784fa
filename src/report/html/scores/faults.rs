//! Misses and wrong facts, each with the source lines that it is about.

use std::{cell::LazyCell, path::Path};

use rustc_hash::FxHashMap;
use serde::Serialize;
use smol_str::SmolStr;

use crate::{
    eval::{Fault, SuiteResult},
    extract::workspace::Workspace,
    score::Sighting,
};

/// The lines shown on each side of a fault's own.
const CONTEXT_LINES: usize = 2;
const MAX_LINE_CHARS: usize = 200;

#[derive(Serialize)]
pub(super) struct ShownFault<'a> {
    tool: &'a str,
    suite: &'a str,
    /// A missed label, and not a wrong fact.
    missed: bool,
    #[serde(flatten)]
    fault: Fault,
    nearest: Option<&'a Sighting>,
    /// At the fault's place; without one, at the place of the nearest.
    excerpt: Option<Excerpt>,
}

#[derive(Serialize)]
struct Excerpt {
    file: SmolStr,
    line: usize,
    /// The number of the first of `lines`.
    start: usize,
    lines: Vec<String>,
}

pub(super) fn with_source<'a>(
    tool: &'a str,
    suite: &'a str,
    result: &'a SuiteResult,
) -> Vec<ShownFault<'a>> {
    let workspace = LazyCell::new(|| Workspace::open(Path::new(&result.fixture)).ok());
    let mut texts = FxHashMap::default();
    let mut excerpt = |sighting: &Sighting| {
        let (file, line) = (sighting.file.clone()?, sighting.line? as usize);
        let lines = texts.entry(file.clone()).or_insert_with(|| read(workspace.as_ref()?, &file));
        let lines = lines.as_ref().filter(|lines| (1..=lines.len()).contains(&line))?;
        let start = line.saturating_sub(CONTEXT_LINES).max(1);
        let end = lines.len().min(line + CONTEXT_LINES);
        Some(Excerpt { file, line, start, lines: lines[start - 1..end].to_vec() })
    };
    let misses = result.misses.iter().map(|miss| (true, Fault::from(miss), miss.nearest.as_ref()));
    let extras = result.extras.iter().map(|it| (false, Fault::from(it), it.nearest.as_ref()));
    let shown = misses.chain(extras).map(|(missed, fault, nearest)| {
        let excerpt = excerpt(&fault.sighting).or_else(|| excerpt(nearest?));
        ShownFault { tool, suite, missed, fault, nearest, excerpt }
    });
    shown.collect()
}

/// Only source files of the tree are quoted, whatever path a label or a tool names.
fn read(workspace: &Workspace, path: &str) -> Option<Vec<String>> {
    let file = workspace.find(path).filter(|&file| workspace.language(file).is_some())?;
    let text = workspace.read(file).ok()?;
    Some(text.lines().map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect())
}
