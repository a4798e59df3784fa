//! Reads `composer.json` and `composer.lock`.

use serde::Deserialize;
use serde_json::Value;
use smol_str::SmolStr;

use super::{JsonManifest, strings};
use crate::{
    extract::workspace::{FileId, Workspace},
    facts::Diagnostic,
};

#[derive(Clone)]
pub struct ComposerJson(JsonManifest);

impl ComposerJson {
    pub fn read(workspace: &Workspace, file: FileId) -> Result<Self, Diagnostic> {
        JsonManifest::read(workspace, file).map(Self)
    }

    /// Each required package in lower case, and whether it is for development only.
    pub fn requirements(&self) -> impl Iterator<Item = (SmolStr, bool)> {
        self.packages_in(&[("require", false), ("require-dev", true)])
    }

    /// Where the classes of the package and of its tests are.
    pub fn autoload_roots(&self) -> impl Iterator<Item = AutoloadRoot<'_>> {
        roots_in(&self.json["autoload"]).chain(roots_in(&self.json["autoload-dev"]))
    }
}

impl std::ops::Deref for ComposerJson {
    type Target = JsonManifest;

    fn deref(&self) -> &JsonManifest {
        &self.0
    }
}

/// A folder, as written, that holds the classes whose names start with `prefix`.
pub struct AutoloadRoot<'m> {
    pub prefix: &'m str,
    pub folder: &'m str,
    /// PSR-0 spells the prefix in the path too.
    pub keeps_prefix: bool,
}

fn roots_in(autoload: &Value) -> impl Iterator<Item = AutoloadRoot<'_>> {
    [("psr-4", false), ("psr-0", true)].into_iter().flat_map(|(standard, keeps_prefix)| {
        autoload[standard].as_object().into_iter().flatten().flat_map(move |(prefix, folders)| {
            strings(folders).map(move |folder| AutoloadRoot { prefix, folder, keeps_prefix })
        })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct ComposerLock {
    pub packages: Option<Vec<LockedPackage>>,
    pub packages_dev: Option<Vec<LockedPackage>>,
}

impl ComposerLock {
    /// Composer writes this file, so the quicker, strict parser will do.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }
}

#[derive(Deserialize)]
pub struct LockedPackage {
    pub name: SmolStr,
    #[serde(default)]
    pub version: SmolStr,
    #[serde(default)]
    autoload: Value,
}

impl LockedPackage {
    pub fn autoload_roots(&self) -> impl Iterator<Item = AutoloadRoot<'_>> {
        roots_in(&self.autoload)
    }

    /// Whether it has a class map or files, whose names the lockfile does not tell.
    pub fn has_unmapped_names(&self) -> bool {
        self.autoload["classmap"].is_array() || self.autoload["files"].is_array()
    }
}
