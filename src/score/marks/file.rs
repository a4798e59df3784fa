//! The labels of the marks scorer, from a JSON file or from the comments of a fixture.

use std::{fmt, path::Path};

use anyhow::{Context, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use super::comments;
use crate::{
    facts::Line,
    score::{
        Ids, Sighting, Store,
        charging::{PatternGlobs, WrittenGlobs},
        reading,
        spelling::{self, Globs},
    },
};

/// In a fixture, it takes the place of the comments.
const LABEL_FILE: &str = "labels.json";

/// Findings of any kind, each on a line.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MarkLabelFile {
    /// The folders or files whose marks are scored; all by default.
    #[serde(default)]
    pub scope: Vec<SmolStr>,
    /// Globs of files whose marks are not scored.
    #[serde(default)]
    pub exclude: Vec<SmolStr>,
    /// Kinds whose marks need no label.
    #[serde(default)]
    pub ignore: Vec<SmolStr>,
    /// For a pattern, globs of the files whose wrong marks count under it.
    #[serde(default)]
    pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    pub unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    pub partial: bool,
    pub labels: Vec<Label>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Label {
    /// Made from the rest by default.
    #[serde(default)]
    pub id: SmolStr,
    /// The kind by default.
    #[serde(default)]
    pub pattern: SmolStr,
    pub kind: SmolStr,
    /// Without one, any key fits.
    pub key: Option<SmolStr>,
    pub file: SmolStr,
    #[serde(deserialize_with = "Line::required")]
    pub line: u32,
    #[serde(default)]
    pub expect: Expect,
    /// It covers every mark of its kind on its line, and the kind may have a dotted prefix.
    #[serde(skip)]
    pub is_semgreps: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Expect {
    #[default]
    Present,
    /// Present, and known to be missed.
    Todo,
    Absent,
    Optional,
}

pub(super) struct MarkLabels {
    pub file: MarkLabelFile,
    pub exclude: Globs,
    pub patterns: PatternGlobs,
    pub warnings: Vec<String>,
    /// With labels in comments, the start of the code on each line of each file.
    code: FxHashMap<SmolStr, Vec<SmolStr>>,
}

/// The error for a folder that holds no label.
#[derive(Debug)]
pub struct NoLabels;

impl fmt::Display for NoLabels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {LABEL_FILE}, and no comment such as `# assay: KIND` in any file")
    }
}

impl Label {
    pub fn new(
        kind: SmolStr,
        key: Option<SmolStr>,
        file: SmolStr,
        line: u32,
        expect: Expect,
    ) -> Self {
        let (id, pattern) = Default::default();
        Self { id, pattern, kind, key, file, line, expect, is_semgreps: false }
    }
}

impl MarkLabels {
    pub fn load(path: &Path, store: Store) -> anyhow::Result<Self> {
        let place = |path: &Path| path.display().to_string();
        let from_json =
            |file, path| Self::new(file, FxHashMap::default()).with_context(|| place(path));
        let Some(names) = (store.list)(path)? else {
            return from_json(reading::parse(path, store)?, path);
        };
        let (in_comments, json) = (Self::from_comments(path, &names, store), path.join(LABEL_FILE));
        let Some(file) = reading::optional(&json, store)? else {
            return in_comments.with_context(|| place(path));
        };
        let mut labels = from_json(file, &json)?;
        let warning = format!("{LABEL_FILE} is read, so the labels in comments are not");
        labels.warnings.extend(in_comments.is_ok().then_some(warning));
        Ok(labels)
    }

    fn from_comments(folder: &Path, names: &[SmolStr], store: Store) -> anyhow::Result<Self> {
        let (mut file, mut code) = (MarkLabelFile::default(), FxHashMap::default());
        for name in names {
            let text = (store.read)(&folder.join(name.as_str()))?;
            if !text.contains('\0') {
                let (labels, lines) = comments::read(name, &text)?;
                file.labels.extend(labels);
                code.insert(name.clone(), lines);
            }
        }
        ensure!(!file.labels.is_empty(), NoLabels);
        Self::new(file, code)
    }

    fn new(
        mut file: MarkLabelFile,
        code: FxHashMap<SmolStr, Vec<SmolStr>>,
    ) -> anyhow::Result<Self> {
        let mut labels = std::mem::take(&mut file.labels);
        file.scope = file.scope.iter().map(|folder| spelling::path(folder)).collect();
        let mut loaded = Self {
            exclude: Globs::of_paths(&file.exclude)?,
            patterns: PatternGlobs::new(&file.pattern_globs)?,
            warnings: Vec::new(),
            file,
            code,
        };
        for label in &mut labels {
            (label.file, label.kind) = (spelling::path(&label.file), label.kind.trim().into());
        }
        labels.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let mut ids = Ids::default();
        for label in &mut labels {
            if label.pattern.is_empty() {
                label.pattern = label.kind.clone();
            }
            if label.id.is_empty() {
                label.id = ids.numbered(format!("{} {}", label.file, loaded.seen(label).text));
            }
        }
        loaded.file.labels = labels;
        Ok(loaded)
    }

    pub fn seen(&self, label: &Label) -> Sighting {
        self.sighting(&label.kind, label.key.as_ref(), &label.file, label.line)
    }

    /// Its text has the line's code and not its number, so that it survives an edit above it.
    pub fn sighting(
        &self,
        kind: &SmolStr,
        key: Option<&SmolStr>,
        file: &SmolStr,
        line: u32,
    ) -> Sighting {
        let code = self.code.get(file).and_then(|lines| lines.get((line as usize).checked_sub(1)?));
        let code = code.map(|code| format!(" at `{code}`")).unwrap_or_default();
        let text = [kind].into_iter().chain(key).join(" ") + &code;
        Sighting { file: Some(file.clone()), line: Some(line), text }
    }
}
