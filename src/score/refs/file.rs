//! The label file of the refs scorer, and its rows in one spelling.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, bail};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use crate::{
    facts::Line,
    score::{
        Sighting, Status, Store,
        charging::{PatternGlobs, WrittenGlobs},
        reading::{self, Members},
        spelling::{self, Globs},
    },
};

/// The calls of a project, site by site, as a compiler resolves them.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RefsLabelFile {
    /// With `go`, `java`, `python` or `typescript`, only that compiler's files are scored.
    language: Option<SmolStr>,
    /// Folders or globs; all files by default.
    #[serde(default)]
    scope: Vec<SmolStr>,
    #[serde(default)]
    exclude: Vec<SmolStr>,
    /// The only files that are scored, as when the labels come from an index of some.
    files: Option<Vec<SmolStr>>,
    /// The edge types that need a label: `call` and `instantiation` for `calls`, and every type
    /// for `references`.
    edge_types: Option<Vec<SmolStr>>,
    /// For a pattern, globs of the files whose wrong facts count against it.
    #[serde(default)]
    pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    partial: bool,
    /// For each file, rows of `[line, targetFile, targetLine, name, pattern]`.
    calls: Option<Members<Vec<WrittenRow>>>,
    /// In the place of `calls`, when the rows are all uses of a name.
    references: Option<Members<Vec<WrittenRow>>>,
    /// Lines with a call whose target is not known.
    #[serde(default)]
    unresolved: Members<Vec<Line>>,
    /// Lines that call a value, such as a parameter.
    #[serde(default)]
    indirect: Members<Vec<Line>>,
    /// Lines that declare something local, whose uses have no rows and are not wrong.
    #[serde(default)]
    locals: Members<Vec<Line>>,
    /// The outermost functions, as `[firstLine, lastLine, name]`.
    #[serde(default)]
    functions: Members<Vec<(Line, Line, SmolStr)>>,
}

type WrittenRow = (Line, SmolStr, Line, SmolStr, SmolStr);

pub(super) struct RefsLabels {
    pub scope: Vec<SmolStr>,
    pub exclude: Vec<SmolStr>,
    pub files: Option<FxHashSet<SmolStr>>,
    /// `None` stands for every type.
    pub scored_types: Option<Vec<SmolStr>>,
    pub status: Status,
    pub patterns: PatternGlobs,
    /// Those with both files in scope, by place.
    pub rows: Vec<Row>,
    /// The lines that are neither right nor wrong.
    pub open_lines: FxHashSet<(SmolStr, u32)>,
    /// The declarations whose uses are neither right nor wrong.
    pub locals: FxHashSet<(SmolStr, u32)>,
    /// Each file's, by first line.
    pub functions: FxHashMap<SmolStr, Vec<Function>>,
    /// Empty for any file.
    endings: &'static [&'static str],
    included: Globs,
    excluded: Globs,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub file: SmolStr,
    pub line: u32,
    pub target_file: SmolStr,
    pub target_line: u32,
    pub name: SmolStr,
    pub pattern: SmolStr,
    /// It holds no line, so that it stays the same when the labels are made again after an edit.
    pub id: SmolStr,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Function {
    pub first: u32,
    pub last: u32,
    pub name: SmolStr,
}

/// The edge types that are calls.
pub const CALL_TYPES: [&str; 2] = ["call", "instantiation"];

impl RefsLabels {
    pub fn load(path: &Path, store: Store) -> anyhow::Result<Self> {
        let file: RefsLabelFile = reading::parse(path, store)?;
        Self::new(file).with_context(|| path.display().to_string())
    }

    fn new(file: RefsLabelFile) -> anyhow::Result<Self> {
        let (written, default_types) = match (file.calls, file.references) {
            (Some(calls), None) => (calls, Some(CALL_TYPES.map(SmolStr::new_static).into())),
            (None, Some(references)) => (references, None),
            _ => bail!("give the rows under either `calls` or `references`"),
        };
        let open_lines = by_path(&file.unresolved).chain(by_path(&file.indirect));
        let functions = by_path(&file.functions).map(|(file, (first, last, name))| {
            (file, Function { first: first.0, last: last.0, name: name.clone() })
        });
        let mut labels = Self {
            endings: endings_of(file.language.as_deref().unwrap_or_default()),
            included: Globs::of_paths(&file.scope)?,
            excluded: Globs::of_paths(&file.exclude)?,
            scope: file.scope.iter().map(|it| spelling::path(it)).collect(),
            exclude: file.exclude,
            files: file.files.map(|files| files.iter().map(|it| spelling::path(it)).collect()),
            scored_types: file.edge_types.or(default_types),
            status: Status { unreviewed: file.unreviewed, partial: file.partial },
            patterns: PatternGlobs::new(&file.pattern_globs)?,
            rows: Vec::new(),
            open_lines: open_lines.map(|(file, line)| (file, line.0)).collect(),
            locals: by_path(&file.locals).map(|(file, line)| (file, line.0)).collect(),
            functions: functions.sorted().into_group_map().into_iter().collect(),
        };
        let rows =
            by_path(&written).map(|(file, (line, target, target_line, name, pattern))| Row {
                file,
                line: line.0,
                target_file: spelling::path(target),
                target_line: target_line.0,
                name: name.clone(),
                pattern: pattern.clone(),
                id: SmolStr::default(),
            });
        let rows = rows.filter(|row| labels.judges(&row.file) && labels.judges(&row.target_file));
        let mut rows = rows.sorted().collect_vec();
        let mut ids = reading::Ids::default();
        for row in &mut rows {
            let text = labels.text(&row.file, row.line, &row.target_file, &row.name);
            row.id = ids.numbered(format!("{} {text}", row.file));
        }
        labels.rows = rows;
        Ok(labels)
    }

    pub fn judges(&self, file: &str) -> bool {
        let is_whole_tree = self.scope.is_empty() || self.scope.contains(&SmolStr::default());
        (is_whole_tree || self.included.matches(file))
            && !self.excluded.matches(file)
            && (self.endings.is_empty() || self.endings.iter().any(|it| file.ends_with(it)))
            && self.files.as_ref().is_none_or(|files| files.contains(file))
    }

    pub fn function_at(&self, file: &str, line: u32) -> Option<&Function> {
        let functions = self.functions.get(file)?;
        let begun = &functions[..functions.partition_point(|it| it.first <= line)];
        begun.last().filter(|function| line <= function.last)
    }

    /// The name of the function that holds a line.
    pub fn caller(&self, file: &str, line: u32) -> &str {
        self.function_at(file, line).map_or(TOP_LEVEL, |function| &function.name)
    }

    fn text(&self, file: &str, line: u32, target_file: &str, name: &str) -> String {
        format!("{} -> {target_file}#{name}", self.caller(file, line))
    }

    pub fn sighting(&self, row: &Row) -> Sighting {
        let Row { file, line, target_file, target_line, name, .. } = row;
        let text = format!("{} on line {target_line}", self.text(file, *line, target_file, name));
        Sighting { file: Some(file.clone()), line: Some(*line), text }
    }

    /// What the row asserts beyond its id: which of several namesakes is the target.
    pub fn claims(&self, row: &Row) -> BTreeMap<&'static str, SmolStr> {
        let target = self.function_at(&row.target_file, row.target_line);
        target.map(|function| ("target", function.name.clone())).into_iter().collect()
    }
}

/// A compiler says nothing of the files in other languages that lie among its own.
fn endings_of(language: &str) -> &'static [&'static str] {
    match language {
        "go" => &[".go"],
        "java" => &[".java"],
        "python" => &[".py", ".pyi"],
        "typescript" => &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue"],
        _ => &[],
    }
}

/// The caller of a site that is in no function.
pub(super) const TOP_LEVEL: &str = "(file)";

fn by_path<T>(members: &Members<Vec<T>>) -> impl Iterator<Item = (SmolStr, &T)> {
    members.iter().flat_map(|(file, items)| {
        let file = spelling::path(file);
        items.iter().map(move |item| (file.clone(), item))
    })
}
