//! Misses and wrong facts, each with the source lines that it is about.

use std::{cell::LazyCell, cmp::Reverse, path::Path};

use itertools::Itertools;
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
    /// `None` for the top of a file in which no line stands out.
    line: Option<usize>,
    /// The label or fact names no line.
    guessed: bool,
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
        let file = sighting.file.as_ref()?;
        let lines = texts.entry(file.clone()).or_insert_with(|| read(workspace.as_ref()?, file));
        Excerpt::new(sighting, lines.as_ref()?)
    };
    let misses = result.misses.iter().map(|miss| (true, Fault::from(miss), miss.nearest.as_ref()));
    let extras = result.extras.iter().map(|it| (false, Fault::from(it), it.nearest.as_ref()));
    let shown = misses.chain(extras).map(|(missed, fault, nearest)| {
        let excerpt = excerpt(&fault.sighting).or_else(|| excerpt(nearest?));
        ShownFault { tool, suite, missed, fault, nearest, excerpt }
    });
    shown.collect()
}

impl Excerpt {
    fn new(sighting: &Sighting, lines: &[String]) -> Option<Self> {
        let file = sighting.file.clone()?;
        let given = sighting.line.map(|line| line as usize);
        let line = given.or_else(|| likeliest_line(&sighting.text.replacen(&*file, "", 1), lines));
        lines.get(line.unwrap_or(1).checked_sub(1)?)?;
        let middle = line.unwrap_or(1 + CONTEXT_LINES);
        let start = middle.saturating_sub(CONTEXT_LINES).max(1);
        let lines = lines[start - 1..lines.len().min(middle + CONTEXT_LINES)].to_vec();
        Some(Self { file, line, guessed: given.is_none(), start, lines })
    }
}

/// The first line that shares the most letters with a text, in whole words.
fn likeliest_line(text: &str, lines: &[String]) -> Option<usize> {
    let wanted = words(text).unique().collect_vec();
    let shared = |line: &str| {
        let held =
            wanted.iter().filter(|word| line.contains(**word) && words(line).contains(*word));
        held.map(|word| word.len()).sum::<usize>()
    };
    let (letters, Reverse(line)) =
        lines.iter().map(|it| shared(it)).zip((1..).map(Reverse)).max()?;
    (letters > 0).then_some(line)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

/// Only source files of the tree are quoted, whatever path a label or a tool names.
fn read(workspace: &Workspace, path: &str) -> Option<Vec<String>> {
    let file = workspace.find(path).filter(|&file| workspace.language(file).is_some())?;
    let text = workspace.read(file).ok()?;
    Some(text.lines().map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect())
}
