//! Symbols, the edges between them, and dependencies between files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Line;

#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub struct Symbol {
    pub file: SmolStr,
    pub name: SmolStr,
    pub kind: SmolStr,
    #[serde(default, deserialize_with = "Line::optional")]
    pub line: Option<u32>,
    /// The last line of its declaration.
    #[serde(default, deserialize_with = "Line::optional", skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    /// The name with those of the symbols around it, as in `Book.save`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qualified_name: Option<SmolStr>,
    /// Present on Vue components.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Box<Metadata>>,
}

/// What a component declares, with names as written.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default)]
pub struct Metadata {
    #[serde(deserialize_with = "super::or_default")]
    pub props: Vec<SmolStr>,
    #[serde(deserialize_with = "super::or_default")]
    pub emits: Vec<SmolStr>,
}

/// A null symbol stands for the file itself. Edges between different declarations are different
/// edges, whatever their names.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub struct Edge {
    pub source_file: SmolStr,
    pub source_symbol: Option<SmolStr>,
    /// For a target outside the tree, `ecosystem:name`, such as `npm:pg`.
    #[serde(alias = "external")]
    pub target_file: SmolStr,
    pub target_symbol: Option<SmolStr>,
    #[serde(rename = "type")]
    pub edge_type: SmolStr,
    /// The line that holds the target's name in its declaration.
    #[serde(default, deserialize_with = "Line::optional", skip_serializing_if = "Option::is_none")]
    pub target_line: Option<u32>,
    /// The first of `lines`.
    #[serde(default, deserialize_with = "Line::optional")]
    pub line: Option<u32>,
    /// Each line that holds the target's name at a use.
    #[serde(default, deserialize_with = "Line::list", skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u32>,
    /// The target is a guess.
    #[serde(default, deserialize_with = "super::or_default")]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

/// A file's need of another file (`to`), or of something outside the tree (`external`).
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Dependency {
    pub from: SmolStr,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<SmolStr>,
    /// `ecosystem:name`, such as `npm:pg`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external: Option<SmolStr>,
}
