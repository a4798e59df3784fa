//! What a check gives: plain data for reporters and pages.

use std::path::PathBuf;

use serde::Serialize;
use smol_str::SmolStr;

use crate::facts::{self, Diagnostic, Finding, FindingKind, Rule, Severity, Smell};

/// The result of a check. As JSON, it is the `json` report.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub version: u32,
    pub counts: Counts,
    /// The findings that were asked for, in report order.
    pub findings: Vec<Finding>,
    pub layers: Vec<LayerProfile>,
    /// The dependency matrix.
    pub layer_edges: Vec<LayerEdge>,
    pub config_errors: Vec<ConfigError>,
    /// Why the findings are not the whole truth: there was nothing to check, or a file that they
    /// depend on could not be parsed.
    pub obstacles: Vec<Diagnostic>,
    /// What else could not be read or resolved in scope.
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smells: Option<Vec<Smell>>,
    /// Every source file in scope, with its layers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<FileLayers>>,
    /// The source files in no layer, when what is uncovered is listed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlayered_files: Vec<SmolStr>,
    /// The rule file, where findings without a file of their own are shown.
    pub config_file: String,
    #[serde(skip)]
    pub codeclimate: CodeClimateMap,
    /// The baseline to write, when generating or pruning one.
    #[serde(skip)]
    pub baseline_update: Option<BaselineUpdate>,
}

impl Outcome {
    pub(super) fn new(config_file: &str) -> Self {
        Self { version: facts::VERSION, config_file: config_file.to_owned(), ..Self::default() }
    }

    /// Why the run could not be judged.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let faults = self.config_errors.iter().map(ToString::to_string);
        faults.chain(self.obstacles.iter().map(ToString::to_string))
    }

    pub fn is_unjudged(&self) -> bool {
        self.problems().next().is_some()
    }
}

/// How many findings there are of each kind, listed or not.
#[derive(Debug, Default, Serialize)]
pub struct Counts {
    pub violations: usize,
    pub skipped: usize,
    pub uncovered: usize,
    pub allowed: usize,
    pub warnings: usize,
    pub errors: usize,
    /// The source files in scope that are in no layer.
    #[serde(rename = "unlayeredFiles")]
    pub unlayered_files: usize,
}

impl Counts {
    pub(super) fn add(&mut self, kind: FindingKind) {
        *match kind {
            FindingKind::Violation => &mut self.violations,
            FindingKind::Skipped => &mut self.skipped,
            FindingKind::Uncovered => &mut self.uncovered,
            FindingKind::Allowed => &mut self.allowed,
            FindingKind::Warning => &mut self.warnings,
            FindingKind::Error => &mut self.errors,
        } += 1;
    }
}

#[derive(Debug, Serialize)]
pub struct LayerProfile {
    pub name: SmolStr,
    /// Its files, top-level symbols and externals.
    pub elements: usize,
    pub files: usize,
    pub overlay: bool,
    /// Its dependencies on elements without a layer.
    pub uncovered: usize,
    /// Ca: the files of other layers that depend on it.
    pub afferent: usize,
    /// Ce: its files that depend on another layer.
    pub efferent: usize,
    /// I = Ce / (Ca + Ce), or 0.
    pub instability: f64,
    /// Its top-level classes, interfaces, traits, structs and enums.
    pub types: usize,
    /// The interfaces and traits among them.
    #[serde(rename = "abstractTypes")]
    pub abstract_types: usize,
    /// A = abstract types / types, or 0.
    pub abstractness: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
}

/// The findings from one layer to another. `warnings` are the violations at severity `warn`.
#[derive(Debug, Default, Serialize)]
pub struct LayerEdge {
    pub from: SmolStr,
    pub to: SmolStr,
    pub allowed: usize,
    pub violations: usize,
    pub warnings: usize,
    pub skipped: usize,
}

#[derive(Debug, Serialize)]
pub struct FileLayers {
    pub file: SmolStr,
    pub layers: Vec<SmolStr>,
}

/// A fault in a rule file or baseline.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct ConfigError {
    pub file: String,
    /// A JSON pointer; empty for the whole document.
    pub pointer: String,
    pub message: String,
    /// `config` or `plus-cycle`.
    pub rule: Rule,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<SmolStr>,
}

impl ConfigError {
    pub(super) fn new(file: &str, message: impl Into<String>) -> Self {
        let (file, message) = (file.to_owned(), message.into());
        Self { file, pointer: String::new(), message, rule: Rule::Config, layer: None }
    }
}

impl std::fmt::Display for ConfigError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let at = if self.pointer.is_empty() { "" } else { " at " };
        write!(f, "{}{at}{}: {}", self.file, self.pointer, self.message)
    }
}

#[derive(Debug)]
pub struct BaselineUpdate {
    pub path: PathBuf,
    /// Nothing when the file is right as it is.
    pub text: Option<String>,
    pub summary: String,
}

/// Which findings beyond errors fail a check.
#[derive(Debug, Clone, Copy, Default)]
pub struct Strictness {
    pub warnings: bool,
    pub uncovered: bool,
}

impl Strictness {
    /// Whether the finding causes an exit code other than 0.
    pub fn fails(self, finding: &Finding) -> bool {
        match finding.kind {
            FindingKind::Violation => self.warnings || finding.severity == Severity::Error,
            FindingKind::Warning => self.warnings,
            FindingKind::Uncovered => self.uncovered,
            FindingKind::Error => true,
            FindingKind::Skipped | FindingKind::Allowed => false,
        }
    }
}

/// The Code Climate severity of each sort of finding.
#[derive(Debug, Clone, Copy)]
pub struct CodeClimateMap {
    pub error: Impact,
    pub warn: Impact,
    pub skipped: Impact,
    pub uncovered: Impact,
}

impl Default for CodeClimateMap {
    fn default() -> Self {
        use Impact::{Info, Major, Minor};
        Self { error: Major, warn: Minor, skipped: Minor, uncovered: Info }
    }
}

#[derive(Debug, Clone, Copy, Serialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Impact {
    Info,
    Minor,
    Major,
    Critical,
    Blocker,
}
