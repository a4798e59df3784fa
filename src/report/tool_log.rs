//! The file of `assay mcp --log`: a line of JSON for each call.

use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    /// Its start, in milliseconds since 1970.
    pub time: u64,
    pub tool: String,
    /// As JSON text, cut short if long.
    pub arguments: String,
    pub ms: f64,
    /// Of the answer.
    pub tokens: usize,
    pub is_error: bool,
}

impl ToolCall {
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("keys are strings") + "\n"
    }
}

pub fn read(path: &Path) -> anyhow::Result<Vec<ToolCall>> {
    let call = |(number, line): (usize, &str)| {
        serde_json::from_str(line).with_context(|| {
            format!("{}:{number}: this is no line that `assay mcp --log` writes", path.display())
        })
    };
    let text = files::read_text(path)?;
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(call).collect()
}
