//! The report of `assay bench scale`. It holds no host name, remote or absolute path.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(title = "Assay scale benchmark")]
pub struct Report {
    #[schemars(extend("const" = crate::bench::VERSION))]
    pub version: u32,
    pub label: String,
    pub status: Status,
    /// SHA-256 over the path and content of every scanned file.
    pub input_digest: Option<String>,
    /// SHA-256 over the output of every stage; null unless all ran.
    pub output_digest: Option<String>,
    pub concurrency: usize,
    pub tool: Tool,
    pub subject: Revision,
    pub hardware: Hardware,
    pub stages: Vec<Stage>,
    pub batches: Option<BatchStatistics>,
    /// By language; `other` stands for files that no front reads.
    pub coverage: BTreeMap<String, Coverage>,
    pub integrity: Option<Integrity>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Ok,
    /// Some files could not be read or parsed in full.
    Degraded,
    /// An earlier stage failed.
    Skipped,
    Failed,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Tool {
    pub version: &'static str,
    #[serde(flatten)]
    pub revision: Revision,
}

/// Both are null outside a git checkout.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Revision {
    pub commit: Option<String>,
    pub dirty: Option<bool>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Hardware {
    pub os: &'static str,
    pub architecture: &'static str,
    pub cpu: Option<String>,
    pub cores: usize,
    pub memory_bytes: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Stage {
    pub name: &'static str,
    pub status: Status,
    pub wall_ms: f64,
    /// Null where the system does not tell.
    pub cpu_ms: Option<f64>,
    /// The most that the process had held by the end of the stage.
    pub peak_memory_bytes: Option<u64>,
    /// The size of the stage's output as JSON.
    pub output_bytes: u64,
    pub warnings: Warnings,
    pub error: Option<String>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Warnings {
    pub count: usize,
    #[schemars(length(max = 5))]
    pub messages: Vec<String>,
    pub truncated: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BatchStatistics {
    pub count: usize,
    pub min_files: usize,
    pub median_files: usize,
    pub max_files: usize,
    /// Imports whose two files are in one batch.
    pub imports_within: usize,
    pub imports_across: usize,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Coverage {
    pub files: usize,
    pub lines: usize,
    /// Files read in full by a language front.
    pub analysed: usize,
    pub symbols: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Integrity {
    /// Every scanned file is in exactly one batch, and is analysed, degraded or unsupported.
    pub ok: bool,
    pub scanned: usize,
    pub batched: usize,
    pub missing: usize,
    pub duplicated: usize,
    pub analysed: usize,
    pub degraded: usize,
    pub unsupported: usize,
}
