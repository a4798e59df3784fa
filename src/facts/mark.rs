//! Any finding that has a kind and a place: a lint result, an environment variable, a table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Line;

#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Mark {
    /// A rule's id, or any other name for what was found.
    pub kind: SmolStr,
    pub file: SmolStr,
    #[serde(deserialize_with = "Line::required")]
    pub line: u32,
    /// Which one of its kind it is, such as a variable's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<SmolStr>,
}
