//! Finds the package behind a name from outside the workspace, from manifests and lockfiles alone.

mod composer;
mod external;
mod go;
mod manifests;
mod maven;
mod npm;
mod npm_lock;
mod pypi;
mod pypi_aliases;
mod pypi_files;
#[cfg(test)]
mod tests;

use std::sync::{OnceLock, RwLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::manifests::{Folder, Manifests};
pub use self::{
    external::*,
    manifests::governed_folder,
    maven::{MavenModules, java_package},
    pypi::normalise as normalise_pypi_name,
};
use super::workspace::{FileId, Workspace};
use crate::facts::Diagnostic;

pub struct Packages<'w> {
    manifests: Manifests<'w>,
    found: RwLock<FxHashMap<Lookup<'w>, External>>,
    /// What any Maven module lists, since a module also gets what those that it needs list.
    artifacts: OnceLock<Vec<SmolStr>>,
}

/// An ecosystem, the closest folder with a manifest of it, and a name.
type Lookup<'w> = (Ecosystem, Option<&'w str>, SmolStr);

impl<'w> Packages<'w> {
    /// Look-ups of manifests stop at the root of each of `repos`.
    pub fn new(workspace: &'w Workspace, repos: &[String]) -> Self {
        Self {
            manifests: Manifests::new(workspace, repos),
            found: RwLock::default(),
            artifacts: OnceLock::new(),
        }
    }

    /// The package or built-in behind a name that `file` uses: an npm specifier, a qualified PHP
    /// class or function name, a dotted Python module, a Go import path or a full Java name.
    pub fn external(&self, file: FileId, ecosystem: Ecosystem, name: &str) -> External {
        let key = (
            ecosystem,
            self.manifests.above(file, ecosystem).next().map(Folder::path),
            SmolStr::new(name),
        );
        if let Some(external) = self.found.read().expect("no holder panics").get(&key) {
            return external.clone();
        }
        let folders: Vec<Folder> = self.manifests.above(file, ecosystem).collect();
        let external = match ecosystem {
            Ecosystem::Npm => npm::external(&folders, name),
            Ecosystem::Composer => composer::external(&folders, name),
            Ecosystem::Pypi => pypi::external(&folders, name),
            Ecosystem::Go => go::external(&folders, name),
            Ecosystem::Maven => {
                let artifacts = self.artifacts.get_or_init(|| self.manifests.all_listed(ecosystem));
                maven::external(&folders, artifacts, name)
            }
        };
        self.found.write().expect("no holder panics").insert(key, external.clone());
        external
    }

    /// The name in the closest manifest of the file's own ecosystem.
    pub fn manifest_name(&self, file: FileId) -> Option<SmolStr> {
        let ecosystem = Ecosystem::of(self.manifests.workspace.language(file)?);
        self.manifests.above(file, ecosystem).find_map(|folder| folder.manifest().name.clone())
    }

    pub fn maven_modules(&self) -> MavenModules {
        MavenModules::new(&self.manifests)
    }

    /// Manifests and lockfiles that could not be read so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.manifests.diagnostics()
    }
}
