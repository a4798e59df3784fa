//! What the manifests and lockfiles of each folder say, read when first asked for.

use std::sync::{Mutex, OnceLock};

use itertools::Itertools;
use petgraph::{prelude::DiGraphMap, visit::Dfs};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Ecosystem, External, composer, go, maven, npm, npm_lock, pypi_files};
use crate::{
    extract::{
        manifests::JAVA_BUILD_FILES,
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
};

/// The packages that a folder's manifests list.
#[derive(Default)]
pub(super) struct Manifest {
    pub name: Option<SmolStr>,
    pub listed: FxHashMap<SmolStr, Listing>,
}

#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub direct: bool,
    pub dev: Option<bool>,
}

impl Manifest {
    pub fn new(name: Option<&str>, packages: impl Iterator<Item = (SmolStr, bool)>) -> Self {
        let mut manifest = Self { name: name.map(Into::into), ..Self::default() };
        packages.for_each(|(package, dev)| manifest.list(package, dev));
        manifest
    }

    /// Production wins when a package is listed twice.
    pub fn list(&mut self, package: impl Into<SmolStr>, dev: bool) {
        let listing =
            self.listed.entry(package.into()).or_insert(Listing { direct: true, dev: Some(dev) });
        listing.dev = listing.dev.map(|was_dev| was_dev && dev);
    }

    pub fn roots(&self) -> impl Iterator<Item = (&str, bool)> {
        self.listed.iter().map(|(package, listing)| (package.as_str(), listing.dev == Some(true)))
    }
}

/// The packages that a lockfile holds.
#[derive(Default)]
pub(super) struct Lock {
    /// Whether each package is for development only, where that is known.
    pub dev: FxHashMap<SmolStr, Option<bool>>,
    pub autoload: composer::Autoload,
}

impl Lock {
    /// Production wins when a package is locked at several versions.
    pub fn hold(&mut self, package: impl Into<SmolStr>, dev: Option<bool>) {
        let known = self.dev.entry(package.into()).or_default();
        *known = known.zip(dev).map(|(was_dev, dev)| was_dev && dev).or(*known).or(dev);
    }

    /// Settles `dev` for the packages without it: those that only development roots reach have it.
    pub fn settle_by_reach<'a>(
        &mut self,
        needs: &'a [(String, String)],
        roots: impl Iterator<Item = (&'a str, bool)>,
    ) {
        const START: [&str; 2] = ["<production>", "<development>"];
        let mut graph: DiGraphMap<&str, ()> =
            needs.iter().map(|(from, to)| (from.as_str(), to.as_str())).collect();
        graph.extend(roots.map(|(package, dev)| (START[usize::from(dev)], package)));
        for dev in [false, true] {
            let start = graph.add_node(START[usize::from(dev)]);
            let mut search = Dfs::new(&graph, start);
            while let Some(package) = search.next(&graph) {
                if let Some(known) = self.dev.get_mut(package) {
                    known.get_or_insert(dev);
                }
            }
        }
    }
}

pub(super) struct Manifests<'w> {
    pub workspace: &'w Workspace,
    repos: FxHashSet<String>,
    folders: OnceLock<FxHashMap<(Ecosystem, &'w str), Documents>>,
    diagnostics: Mutex<Vec<Diagnostic>>,
}

#[derive(Default)]
struct Documents {
    files: Vec<FileId>,
    manifest: OnceLock<Manifest>,
    lock: OnceLock<Option<Lock>>,
}

impl<'w> Manifests<'w> {
    pub fn new(workspace: &'w Workspace, repos: &[String]) -> Self {
        let repos = repos.iter().cloned().collect();
        Self { workspace, repos, folders: OnceLock::new(), diagnostics: Mutex::default() }
    }

    /// The folders with a manifest or lockfile from a file up to its repository's root, closest first.
    pub fn above(
        &self,
        file: FileId,
        ecosystem: Ecosystem,
    ) -> impl Iterator<Item = Folder<'_, 'w>> {
        let folders = self.folders.get_or_init(|| index(self.workspace));
        paths::ancestors(self.workspace.path(file))
            .take_while_inclusive(|folder| !self.repos.contains(*folder))
            .filter_map(move |path| {
                Some(Folder {
                    manifests: self,
                    ecosystem,
                    path,
                    documents: folders.get(&(ecosystem, path))?,
                })
            })
    }

    /// Each package that any manifest of an ecosystem lists, in order.
    pub fn all_listed(&self, ecosystem: Ecosystem) -> Vec<SmolStr> {
        let folders = self.folders.get_or_init(|| index(self.workspace)).iter();
        let folders = folders.filter(|(key, _)| key.0 == ecosystem);
        let folders = folders.map(|(&(_, path), documents)| Folder {
            manifests: self,
            ecosystem,
            path,
            documents,
        });
        folders
            .flat_map(|folder| folder.manifest().listed.keys().cloned())
            .sorted_unstable()
            .dedup()
            .collect()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.lock().expect("no holder panics").clone()
    }
}

fn index(workspace: &Workspace) -> FxHashMap<(Ecosystem, &str), Documents> {
    let mut folders: FxHashMap<_, Documents> = FxHashMap::default();
    // The index starts afresh when such a file comes or goes.
    for file in workspace.unwatched().files() {
        if let Some(key) = governed_folder(workspace.path(file)) {
            folders.entry(key).or_default().files.push(file);
        }
    }
    folders
}

/// The folder whose packages a manifest or lockfile lists; `None` for any other file.
pub fn governed_folder(path: &str) -> Option<(Ecosystem, &str)> {
    let ecosystem = match paths::file_name(path) {
        "package.json" => Ecosystem::Npm,
        name if npm_lock::FILE_NAMES.contains(&name) => Ecosystem::Npm,
        "composer.json" | "composer.lock" => Ecosystem::Composer,
        "go.mod" => Ecosystem::Go,
        name if JAVA_BUILD_FILES.contains(&name) => Ecosystem::Maven,
        _ => return Some((Ecosystem::Pypi, pypi_files::governed_folder(path)?)),
    };
    Some((ecosystem, paths::parent(path)))
}

/// One folder's manifests and lockfiles of one ecosystem.
#[derive(Clone, Copy)]
pub(super) struct Folder<'m, 'w> {
    manifests: &'m Manifests<'w>,
    ecosystem: Ecosystem,
    path: &'w str,
    documents: &'m Documents,
}

impl<'m, 'w> Folder<'m, 'w> {
    pub fn path(self) -> &'w str {
        self.path
    }

    pub fn workspace(self) -> &'w Workspace {
        self.manifests.workspace
    }

    pub fn manifest(self) -> &'m Manifest {
        self.documents.manifest.get_or_init(|| {
            let manifest = match self.ecosystem {
                Ecosystem::Npm => {
                    self.file("package.json").and_then(|file| npm::manifest(self, file))
                }
                Ecosystem::Composer => composer::manifest(self),
                Ecosystem::Pypi => Some(pypi_files::manifest(self)),
                Ecosystem::Go => go::manifest(self),
                Ecosystem::Maven => maven::manifest(self),
            };
            manifest.unwrap_or_default()
        })
    }

    pub fn lock(self) -> Option<&'m Lock> {
        let lock = self.documents.lock.get_or_init(|| match self.ecosystem {
            Ecosystem::Npm => npm_lock::read(self),
            Ecosystem::Composer => composer::lock(self),
            Ecosystem::Pypi => pypi_files::lock(self),
            Ecosystem::Go | Ecosystem::Maven => None,
        });
        lock.as_ref()
    }

    pub fn files(self) -> &'m [FileId] {
        &self.documents.files
    }

    pub fn file(self, name: &str) -> Option<FileId> {
        self.workspace().find_in(self.path, name)
    }

    pub fn read(self, file: FileId) -> Option<String> {
        self.reported(self.workspace().read(file))
    }

    /// What a reader makes of a file; a fault is noted.
    pub fn read_with<T>(
        self,
        file: FileId,
        read: impl FnOnce(&Workspace, FileId) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.reported(read(self.workspace(), file))
    }

    pub fn parse<T, E: std::fmt::Display>(
        self,
        file: FileId,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let describe = |error: E| {
            let message =
                format!("not valid: {}", error.to_string().lines().next().unwrap_or_default());
            Diagnostic::unparsed(self.workspace().path(file).clone(), None, message)
        };
        self.reported(parse(&self.read(file)?).map_err(describe))
    }

    fn reported<T>(self, result: Result<T, Diagnostic>) -> Option<T> {
        result
            .map_err(|diagnostic| {
                self.manifests.diagnostics.lock().expect("no holder panics").push(diagnostic)
            })
            .ok()
    }
}

/// The closest listing of a package.
pub(super) fn listing(folders: &[Folder], package: &str) -> Option<Listing> {
    folders.iter().find_map(|folder| folder.manifest().listed.get(package).copied())
}

pub(super) fn closest_lock<'m>(folders: &[Folder<'m, '_>]) -> Option<&'m Lock> {
    folders.iter().find_map(|folder| folder.lock())
}

/// A known package, with its status from the closest manifest that lists it, else from a lockfile.
pub(super) fn with_status(folders: &[Folder], ecosystem: Ecosystem, package: &str) -> External {
    let Listing { direct, dev } = listing(folders, package).unwrap_or_else(|| {
        let dev = folders.iter().find_map(|folder| folder.lock()?.dev.get(package).copied());
        Listing { direct: false, dev: dev.flatten() }
    });
    External::package(ecosystem, package, direct, dev)
}
