//! The record: each known miss and wrong fact, so that a fix cannot hide a break.
//!
//! It is stored as JSON Lines: a header, then one sorted row for each fault. No row holds a line
//! number, so the file merges well and outlives edits of the fixtures.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

use crate::{
    files,
    score::{Extra, Miss, WHOLE_ASPECTS},
};

const VERSION: u32 = 1;
const WRONG_FACT: &str = "wrong fact";
const DRAFT: &str = "unreviewed labels";

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// The name of the extractor whose faults these are.
    pub extractor: String,
    /// Sorted. A fault that occurs twice stands twice.
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    extractor: String,
}

/// One known fault: its suite and its problem, then a label's id or a fact's file and text.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Row(Vec<SmolStr>);

/// The rows of a record that no fault has claimed yet.
pub struct Unclaimed<'a>(FxHashMap<&'a Row, usize>);

impl Record {
    pub fn new(extractor: &str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { extractor: extractor.to_owned(), rows: rows.into_iter().sorted().collect() }
    }

    /// `floors.json` has its record in `floors.record.jsonl`.
    pub fn path_beside(floors: &Path) -> PathBuf {
        floors.with_extension("record.jsonl")
    }

    /// `None` when there is no such file. One that cannot be read is an error, as it would gate nothing.
    pub fn load(path: &Path) -> anyhow::Result<Option<Self>> {
        let read =
            |_| Self::parse(&files::read_text(path)?).with_context(|| path.display().to_string());
        path.symlink_metadata().ok().map(read).transpose()
    }

    pub(super) fn parse(text: &str) -> anyhow::Result<Self> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("//"));
        let (number, header) = lines.next().unwrap_or((1, ""));
        let Header { version, extractor } =
            serde_json::from_str(header).ok().with_context(|| {
                format!(
                    r#"line {number} is not a header such as {{"version":1,"extractor":"NAME"}}"#
                )
            })?;
        ensure!(version == VERSION, "it has version {version}, but this release reads {VERSION}");
        let rows = lines.map(|(number, line)| {
            let row = serde_json::from_str::<Row>(line).ok().filter(|row| row.0.len() >= 2);
            row.with_context(|| format!("line {number} is not a known fault; mend or delete it"))
        });
        Ok(Self::new(&extractor, rows.collect::<anyhow::Result<Vec<Row>>>()?))
    }

    pub fn text(&self) -> String {
        let header = Header { version: VERSION, extractor: self.extractor.clone() };
        let rows = self.rows.iter().map(|row| serde_json::json!(row));
        [serde_json::json!(header)].into_iter().chain(rows).map(|it| format!("{it}\n")).collect()
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn rows_of(&self, suite: &str) -> &[Row] {
        let start = self.rows.partition_point(|row| row.suite() < suite);
        let end = self.rows.partition_point(|row| row.suite() <= suite);
        &self.rows[start..end]
    }
}

impl Row {
    /// All that a record holds of one suite.
    pub fn of_suite(suite: &str, misses: &[Miss], extras: &[Extra], is_draft: bool) -> Vec<Self> {
        let misses = misses.iter().filter(|miss| !miss.todo).map(|miss| Self::of_miss(suite, miss));
        let extras = extras.iter().map(|extra| Self::of_extra(suite, extra));
        misses.chain(extras).chain(is_draft.then(|| Self::of_draft(suite))).collect()
    }

    pub fn of_miss(suite: &str, miss: &Miss) -> Self {
        let how = if miss.contradicted { "wrong" } else { "missed" };
        Self(vec![suite.into(), format_smolstr!("{how} {}", miss.aspect), miss.id.clone()])
    }

    pub fn of_extra(suite: &str, extra: &Extra) -> Self {
        let (file, text) = (extra.reported.file.clone(), &extra.reported.text);
        Self(vec![suite.into(), WRONG_FACT.into(), file.unwrap_or_default(), text.into()])
    }

    /// Says that the suite's labels only repeated the extractor, and so could show no fault yet.
    pub fn of_draft(suite: &str) -> Self {
        Self(vec![suite.into(), DRAFT.into()])
    }

    pub fn suite(&self) -> &str {
        &self.0[0]
    }

    /// The rows that excuse this one, since to go from them to it is a gain: a missed value was
    /// once wrong, or its whole label was missed.
    fn worse(&self) -> Vec<Self> {
        let aspect = self.0[1].strip_prefix("missed ").filter(|it| !WHOLE_ASPECTS.contains(it));
        let problems = aspect.into_iter().flat_map(|aspect| {
            let whole = WHOLE_ASPECTS.map(|whole| format_smolstr!("missed {whole}"));
            whole.into_iter().chain([format_smolstr!("wrong {aspect}")])
        });
        let with_problem = |problem| {
            let mut row = self.clone();
            row.0[1] = problem;
            row
        };
        problems.map(with_problem).collect()
    }
}

impl<'a> Unclaimed<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self(rows.iter().counts().into_iter().collect())
    }

    /// Whether the fault is known. Each row is claimed by one fault at most.
    pub fn claim(&mut self, fault: &Row) -> bool {
        match self.0.get_mut(fault) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => fault.worse().iter().any(|row| self.0.contains_key(row)),
        }
    }

    /// The rows whose faults are gone, in order.
    pub fn rest(self) -> Vec<Row> {
        let rows = self.0.into_iter().flat_map(|(row, count)| std::iter::repeat_n(row, count));
        rows.sorted().cloned().collect()
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0[1..].iter().filter(|part| !part.is_empty()).format(": "))
    }
}
