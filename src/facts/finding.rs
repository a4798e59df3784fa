//! Architecture findings and smells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Declares an enum that is written in kebab case and ordered as it is declared.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($(#[$variant_meta])* $variant),+ }
    };
}

/// The judgement of one dependency, or a fault in the layers or their configuration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub kind: FindingKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<End>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<End>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_type: Option<SmolStr>,
    /// `exact`, or `inferred` when every edge was resolved on name alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verifiability: Option<SmolStr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<SmolStr>,
    /// How many edges were merged into this finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<u32>,
    /// For a violation, how many lines make it. A baseline accepts that many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uses: Option<u32>,
    #[serde(default)]
    pub fingerprint: SmolStr,
    /// `baseline` or `compare`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_by: Option<SmolStr>,
    /// The ancestors through which the source inherits the dependency, or the files in no layer that lead to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<SmolStr>,
    #[serde(default)]
    pub message: String,
}

words!(FindingKind { Violation, Skipped, Uncovered, Allowed, Warning, Error });

words!(Rule {
    Config,
    DisallowedLayer,
    EmptyLayer,
    FileCycle,
    InternalElement,
    MultiLayer,
    PlusCycle,
    PrivateLayer,
    StaleBaseline,
    Uncovered,
    UnlayeredFile,
    UnresolvedImport,
    UnservedCall,
});

words!(
    #[derive(Default)]
    Severity {
        Info,
        Warn,
        #[default]
        Error,
    }
);

/// One end of a finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct End {
    pub element: SmolStr,
    /// Empty for an external.
    #[serde(default)]
    pub file: SmolStr,
    /// The layer that was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<SmolStr>,
    /// All its layers, when it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<SmolStr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<SmolStr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "super::Line::optional")]
    pub line: Option<u32>,
    /// The file that holds `line` when it is not `file`, as for a Go method away from its type.
    #[serde(rename = "lineFile", skip_serializing_if = "Option::is_none")]
    pub line_file: Option<SmolStr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external: Option<Box<ExternalEnd>>,
}

/// Where an element outside the workspace comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExternalEnd {
    pub ecosystem: SmolStr,
    /// `package`, `builtin` or `ambient`.
    #[serde(default)]
    pub origin: SmolStr,
    pub package: Option<SmolStr>,
    pub direct: Option<bool>,
    pub dev: Option<bool>,
}

impl Finding {
    /// A finding without ends.
    pub fn new(kind: FindingKind, rule: Option<Rule>, severity: Severity, message: String) -> Self {
        Self {
            kind,
            rule,
            severity,
            source: None,
            target: None,
            edge_type: None,
            verifiability: None,
            layer: None,
            edges: None,
            uses: None,
            fingerprint: SmolStr::default(),
            skipped_by: None,
            via: Vec::new(),
            message,
        }
    }

    /// The layer that the finding is about: `layer`, else that of its source.
    pub fn subject_layer(&self) -> Option<&SmolStr> {
        self.layer.as_ref().or_else(|| self.source.as_ref()?.layer.as_ref())
    }
}

/// A weakness in the design. Smells do not affect the exit code.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Smell {
    #[serde(rename = "type")]
    pub smell_type: SmolStr,
    #[serde(default)]
    pub severity: SmellSeverity,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub involved_files: Vec<SmolStr>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub involved_layers: Vec<SmolStr>,
    /// Only smells from `rules` are scored.
    #[serde(default = "Smell::rules")]
    pub source: SmolStr,
}

impl Smell {
    /// The source of the smells that architecture rules give.
    pub fn rules() -> SmolStr {
        SmolStr::new_static("rules")
    }
}

words!(
    #[derive(Default)]
    SmellSeverity {
        Critical,
        #[default]
        Warning,
        Info,
    }
);

words!(
    /// The types of smell that architecture rules give.
    SmellType {
        LayerViolation,
        VendorLeak,
        LayerCycle,
        LayerSkip,
        DeprecatedUsage,
        UndeclaredDependency,
        DevDependencyInProd,
        OrphanElement,
        BaselineDebt,
        ArchitectureConfig,
        DeadAllowance,
        WeakAllowance,
        UnstableLayerDependency,
        AbstractnessDistance,
    }
);
