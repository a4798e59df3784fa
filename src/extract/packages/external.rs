//! Something outside the workspace that code refers to.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::extract::workspace::Language;

/// One name may give several externals, since `direct` and `dev` depend on the closest manifest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct External {
    pub ecosystem: Ecosystem,
    /// The element's name: `pg`, `node:path`, `ext-date`, `python:re`, `os/exec` or `env`. It is
    /// spelled as in the source when the package is not known.
    pub name: SmolStr,
    pub origin: Origin,
    /// `None` when no package, or more than one, could supply the name.
    pub package: Option<SmolStr>,
    /// Whether a manifest lists the package.
    pub direct: Option<bool>,
    pub dev: Option<bool>,
    /// What is used, where that lies inside the package: `lodash/fp`, `django.db`, `a.org/kit/sql`.
    pub part: Option<SmolStr>,
}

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
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ecosystem {
    Npm,
    Composer,
    Pypi,
    Go,
    Maven,
}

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
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    Package,
    Builtin,
    Ambient,
}

impl Ecosystem {
    pub fn of(language: Language) -> Self {
        match language {
            Language::Php => Self::Composer,
            Language::Python => Self::Pypi,
            Language::Go => Self::Go,
            Language::Java => Self::Maven,
            Language::JavaScript | Language::TypeScript | Language::Vue => Self::Npm,
        }
    }
}

impl External {
    pub(super) fn package(
        ecosystem: Ecosystem,
        name: &str,
        direct: bool,
        dev: Option<bool>,
    ) -> Self {
        Self {
            package: Some(name.into()),
            direct: Some(direct),
            dev,
            ..Self::unattributed(ecosystem, name)
        }
    }

    pub(super) fn unattributed(ecosystem: Ecosystem, name: &str) -> Self {
        Self { origin: Origin::Package, ..Self::ambient(ecosystem, name) }
    }

    pub(super) fn builtin(ecosystem: Ecosystem, name: &str) -> Self {
        Self { origin: Origin::Builtin, ..Self::ambient(ecosystem, name) }
    }

    /// Notes the path by which a package is used, if that goes on beyond its first name.
    pub(super) fn with_part(self, path: &str, is_inside: bool) -> Self {
        Self { part: is_inside.then(|| path.into()), ..self }
    }

    /// Process-wide state, such as `env` or `window`.
    pub fn ambient(ecosystem: Ecosystem, name: &str) -> Self {
        Self {
            ecosystem,
            name: name.into(),
            origin: Origin::Ambient,
            package: None,
            direct: None,
            dev: None,
            part: None,
        }
    }
}

impl std::fmt::Display for External {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.ecosystem, self.name)
    }
}
