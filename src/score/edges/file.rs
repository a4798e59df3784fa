//! The label file of the edges scorer.

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;

use crate::facts::Line;
use crate::score::{charging::WrittenGlobs, reading, spelling};

/// The symbols of a project, and the edges between them.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct EdgeLabelFile {
    /// The edge types that enter precision.
    #[serde(default = "default_scored_types")]
    pub scored_types: Vec<SmolStr>,
    /// Sub-folders that are each scanned as a project.
    #[serde(default)]
    pub roots: Vec<SmolStr>,
    /// The folders whose edges enter precision; all by default.
    #[serde(default)]
    pub scope: Vec<SmolStr>,
    /// Globs of files whose edges do not enter precision.
    #[serde(default)]
    pub exclude: Vec<SmolStr>,
    /// A glob that both ends of an edge must match to enter precision.
    pub only: Option<SmolStr>,
    /// Props and emits must be equal, where by default a label may list a part of them.
    #[serde(default)]
    pub exact_metadata: bool,
    /// For a pattern, globs of the files whose wrong facts count against it.
    #[serde(default, rename = "patternGlobs")]
    pub pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    pub unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    pub partial: bool,
    pub labels: Vec<Label>,
}

pub(super) fn default_scored_types() -> Vec<SmolStr> {
    ["call", "render", "navigate"].map(SmolStr::new_static).into()
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Label {
    pub id: SmolStr,
    pub pattern: SmolStr,
    /// A free name that groups the results.
    pub version: Option<SmolStr>,
    #[serde(default)]
    pub expect: Expect,
    pub edge: Option<EdgeClaim>,
    pub symbol: Option<SymbolClaim>,
    pub file: Option<SmolStr>,
    #[serde(default, deserialize_with = "Line::optional")]
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Expect {
    #[default]
    Present,
    Absent,
    Optional,
}

/// An omitted symbol matches any; a null one matches only null. A symbol may be qualified.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
pub(super) struct EdgeClaim {
    #[serde(alias = "sourceFile")]
    pub source_file: SmolStr,
    #[serde(alias = "sourceSymbol", default, deserialize_with = "reading::stated")]
    pub source_symbol: Option<Option<SmolStr>>,
    /// For a target outside the tree, `ecosystem:name`.
    #[serde(alias = "targetFile", alias = "external")]
    pub target_file: SmolStr,
    #[serde(alias = "targetSymbol", default, deserialize_with = "reading::stated")]
    pub target_symbol: Option<Option<SmolStr>>,
    #[serde(alias = "type")]
    pub edge_type: SmolStr,
}

/// Without `name` and `kind`, it is the file's component.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SymbolClaim {
    pub file: SmolStr,
    pub name: Option<SmolStr>,
    pub kind: Option<SmolStr>,
    #[serde(default)]
    pub metadata: MetadataClaim,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct MetadataClaim {
    pub props: Option<Vec<SmolStr>>,
    pub emits: Option<Vec<SmolStr>>,
    #[serde(rename = "$comment")]
    _comment: Option<serde_json::Value>,
}

impl EdgeLabelFile {
    pub fn respell(&mut self) {
        let respell = |path: &mut SmolStr| *path = spelling::path(path);
        self.roots.iter_mut().chain(&mut self.scope).for_each(respell);
        for label in &mut self.labels {
            let ends =
                label.edge.iter_mut().flat_map(|it| [&mut it.source_file, &mut it.target_file]);
            let symbol_file = label.symbol.iter_mut().map(|symbol| &mut symbol.file);
            ends.chain(symbol_file).chain(&mut label.file).for_each(respell);
        }
        self.labels.sort_by(|a, b| a.id.cmp(&b.id));
    }
}
