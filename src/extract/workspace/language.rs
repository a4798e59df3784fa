//! Which language a file is written in.

use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    Php,
    JavaScript,
    TypeScript,
    Vue,
    Python,
    Go,
    Java,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        // A lone `char` would be sought with `memrchr`, which is slow to start for so few bytes.
        let (stem, extension) = path.rsplit_once(['.'])?;
        Some(match extension {
            // Blade is a template language, although its files end in `.php`.
            "php" if !stem.ends_with(".blade") => Self::Php,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "tsx" | "mts" | "cts" => Self::TypeScript,
            "vue" => Self::Vue,
            "py" | "pyi" => Self::Python,
            "go" => Self::Go,
            "java" => Self::Java,
            _ => return None,
        })
    }

    /// JavaScript, TypeScript or a Vue component.
    pub fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Vue)
    }
}
