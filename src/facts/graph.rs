//! Symbols, the edges between them, and dependencies between files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Symbol {
    pub file: SmolStr,
    pub name: SmolStr,
    pub kind: SmolStr,
    pub line: Option<u32>,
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

/// A null symbol stands for the file itself.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub struct Edge {
    pub source_file: SmolStr,
    pub source_symbol: Option<SmolStr>,
    pub target_file: SmolStr,
    pub target_symbol: Option<SmolStr>,
    #[serde(rename = "type")]
    pub edge_type: SmolStr,
    pub line: Option<u32>,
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
