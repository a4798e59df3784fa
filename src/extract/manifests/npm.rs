//! Reads `package.json`.

use smol_str::SmolStr;

use super::JsonManifest;
use crate::{
    extract::workspace::{FileId, Workspace},
    facts::Diagnostic,
};

/// Each list, and whether it is for development only. The package itself installs the first two.
const LISTS: [(&str, bool); 4] = [
    ("dependencies", false),
    ("devDependencies", true),
    ("peerDependencies", false),
    ("optionalDependencies", false),
];

pub struct PackageJson(JsonManifest);

impl PackageJson {
    pub fn read(workspace: &Workspace, file: FileId) -> Result<Self, Diagnostic> {
        JsonManifest::read(workspace, file).map(Self)
    }

    /// Each listed package in lower case, and whether it is for development only.
    pub fn dependencies(&self) -> impl Iterator<Item = (SmolStr, bool)> {
        self.packages_in(&LISTS)
    }

    /// The version range that a package is listed with.
    pub fn dependency(&self, package: &str) -> Option<&str> {
        LISTS.iter().find_map(|&(list, _)| self.json[list][package].as_str())
    }

    /// As [`Self::dependency`], without peers, whose ranges say what would do and not what is used.
    pub fn installed(&self, package: &str) -> Option<&str> {
        LISTS[..2].iter().find_map(|&(list, _)| self.json[list][package].as_str())
    }
}

impl std::ops::Deref for PackageJson {
    type Target = JsonManifest;

    fn deref(&self) -> &JsonManifest {
        &self.0
    }
}

/// A package's name, and the sub-path after it.
pub fn split_package(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    end.map_or((specifier, ""), |(end, _)| (&specifier[..end], &specifier[end + 1..]))
}
