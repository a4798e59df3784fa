//! An HTTP request that a frontend makes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Line;

/// One URL that one call site can request.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Call {
    pub file: SmolStr,
    /// The line of the client's method name.
    #[serde(deserialize_with = "Line::required")]
    pub line: u32,
    pub method: SmolStr,
    /// The path, each runtime part as `{}`; null when nothing is known.
    pub url: Option<SmolStr>,
    /// `METHOD /uri` of the route that serves the call; null when none does.
    pub route: Option<SmolStr>,
    pub handler: Option<SmolStr>,
}
