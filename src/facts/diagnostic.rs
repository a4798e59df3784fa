//! Something that an extractor could not work out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Diagnostic {
    #[serde(default)]
    pub file: SmolStr,
    #[serde(default, deserialize_with = "super::Line::optional")]
    pub line: Option<u32>,
    pub message: String,
    #[serde(default)]
    pub kind: DiagnosticKind,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum DiagnosticKind {
    /// The file was read, but a value or target in it is not known.
    #[default]
    Unknown,
    /// The file could not be read or parsed in full, so facts may be missing.
    Unparsed,
}

impl Diagnostic {
    pub fn unknown(
        file: impl Into<SmolStr>,
        line: impl Into<Option<u32>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            file: file.into(),
            line: line.into(),
            message: message.into(),
            kind: DiagnosticKind::Unknown,
        }
    }

    pub fn unparsed(
        file: impl Into<SmolStr>,
        line: impl Into<Option<u32>>,
        message: impl Into<String>,
    ) -> Self {
        Self { kind: DiagnosticKind::Unparsed, ..Self::unknown(file, line, message) }
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
