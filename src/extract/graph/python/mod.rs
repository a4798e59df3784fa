//! Where Python's module names lead, without knowing `sys.path`.

mod resolvers;

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use self::resolvers::PythonModules;
use super::{
    index::Index,
    python_layout::ImportedPackages,
    resolver::{Value, paths_in_common},
};
use crate::extract::{
    manifests::{PythonRoot, python_roots},
    packages::{Ecosystem, External, Origin, Packages, normalise_pypi_name},
    workspace::{FileId, Language, Question, Workspace, paths},
};

/// The modules that say what their folder is, so that any import may depend on them.
pub(super) const LAYOUT_MODULES: [&str; 2] = ["__init__", "manage"];

pub(super) struct Python<'a, 'w> {
    workspace: &'a Workspace,
    packages: &'a Packages<'w>,
    /// The folders that hold Python at any depth. The first is above the scanned one.
    folders: Vec<Folder<'a>>,
    folder_ids: FxHashMap<&'a str, FolderId>,
    /// What each name in a folder imports as.
    entries: FxHashMap<(FolderId, &'a str), Importable>,
    /// For each top-level name, the roots that offer it to files elsewhere.
    offers: FxHashMap<&'a str, Vec<FolderId>>,
    /// The packages that a manifest places in a folder of another name.
    renamed: Vec<(String, FolderId)>,
    imported_packages: ImportedPackages,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FolderId(u32);

const ABOVE_ROOT: FolderId = FolderId(0);

#[derive(Default)]
struct Folder<'a> {
    path: &'a str,
    parent: Option<FolderId>,
    init: Option<FileId>,
    /// Of the modules and packages in it.
    names: Vec<&'a str>,
    /// It has a manifest, or is the scanned folder.
    is_project: bool,
    /// A manifest says that it holds top-level modules.
    is_declared_root: bool,
}

#[derive(Clone, Copy, Default)]
struct Importable {
    file: Option<FileId>,
    folder: Option<FolderId>,
}

impl<'a, 'w> Python<'a, 'w> {
    pub fn new(index: &Index<'a>, packages: &'a Packages<'w>) -> Self {
        Self::of_files(index.workspace, index.files_in(Language::Python), packages)
    }

    fn of_files(
        workspace: &'a Workspace,
        files: impl IntoIterator<Item = FileId>,
        packages: &'a Packages<'w>,
    ) -> Self {
        let mut python = Self {
            workspace,
            packages,
            folders: vec![Folder::default()],
            folder_ids: FxHashMap::default(),
            entries: FxHashMap::default(),
            offers: FxHashMap::default(),
            renamed: Vec::new(),
            imported_packages: ImportedPackages::default(),
        };
        // Paths are in order, so a module comes before its `.pyi` stub.
        for file in files {
            let path = workspace.path(file);
            let folder = python.add_folder(paths::parent(path));
            match paths::stem(path) {
                "__init__" => python.folders[folder.0 as usize].init.get_or_insert(file),
                name => python.entries.entry((folder, name)).or_default().file.get_or_insert(file),
            };
        }
        python.add_declared_roots();
        let mut offers = FxHashMap::<_, Vec<_>>::default();
        for (&(root, name), entry) in &python.entries {
            python.folders[root.0 as usize].names.push(name);
            let is_package = entry.folder.is_some_and(|it| python.folder(it).init.is_some());
            if python.is_source_root(root) || (is_package && !python.is_in_package(root)) {
                offers.entry(name).or_default().push(root);
            }
        }
        python.offers = offers;
        python
    }

    fn add_folder(&mut self, path: &'a str) -> FolderId {
        if let Some(&id) = self.folder_ids.get(path) {
            return id;
        }
        let (parent, name) = match path {
            // The scanned folder may itself be the package that its files import.
            "" => (ABOVE_ROOT, self.root_name()),
            _ => (self.add_folder(paths::parent(path)), paths::file_name(path)),
        };
        let id = FolderId(self.folders.len() as u32);
        let has = |name| self.workspace.find_in(path, name).is_some();
        // A `setup.py` in a package is just a module.
        let is_project = has("pyproject.toml")
            || has("setup.cfg")
            || (path.is_empty() || has("setup.py")) && !has("__init__.py");
        self.folders.push(Folder { path, parent: Some(parent), is_project, ..Folder::default() });
        self.folder_ids.insert(path, id);
        self.entries.entry((parent, name)).or_default().folder = Some(id);
        id
    }

    fn add_declared_roots(&mut self) {
        let projects = self.folders.iter().filter(|folder| folder.is_project);
        let roots = projects.flat_map(|it| python_roots(self.workspace, it.path)).collect_vec();
        for PythonRoot { package, folder } in roots {
            match self.folder_ids.get(folder.as_str()) {
                Some(id) if package.is_empty() => {
                    self.folders[id.0 as usize].is_declared_root = true
                }
                Some(&id) => self.renamed.push((package, id)),
                None => {}
            }
        }
    }

    fn root_name(&self) -> &'a str {
        let is_package = self.workspace.find("__init__.py").is_some();
        let name = self.workspace.root().and_then(|root| root.file_name()?.to_str());
        name.filter(|_| is_package).unwrap_or_default()
    }

    fn folder(&self, id: FolderId) -> &Folder<'a> {
        &self.folders[id.0 as usize]
    }

    fn folder_of(&self, file: FileId) -> FolderId {
        self.folder_ids[paths::parent(self.workspace.path(file))]
    }

    /// A folder and those above it, nearest first.
    fn upwards(&self, folder: FolderId) -> impl Iterator<Item = FolderId> {
        std::iter::successors(Some(folder), |&folder| self.folder(folder).parent)
    }

    fn is_source_root(&self, id: FolderId) -> bool {
        self.folder(id).is_declared_root || self.starts_names(id)
    }

    /// A project's folder, or the `src` in it. Baselines hold the qualified names that start here.
    fn starts_names(&self, id: FolderId) -> bool {
        let folder = self.folder(id);
        folder.is_project
            || paths::file_name(folder.path) == "src"
                && folder.parent.is_some_and(|parent| self.folder(parent).is_project)
    }

    /// Where programs are started from, even if it has a stray `__init__.py`.
    fn is_working_folder(&self, id: FolderId) -> bool {
        self.folder(id).path.is_empty() || self.entries.contains_key(&(id, "manage"))
    }

    fn is_in_package(&self, folder: FolderId) -> bool {
        (self.upwards(folder).take_while(|&folder| !self.is_source_root(folder)))
            .any(|folder| self.folder(folder).init.is_some())
    }

    /// A package beats a module of the same name, which beats a folder without `__init__.py`.
    fn child(&self, folder: FolderId, name: &str) -> Value {
        let entry = self.entries.get(&(folder, name)).copied().unwrap_or_default();
        match (entry.folder.map(|folder| self.package(folder)), entry.file) {
            (Some(package @ Value::Module(_)), _) | (Some(package), None) => package,
            (_, Some(file)) => Value::Module(file),
            (None, None) => Value::Unknown,
        }
    }

    fn package(&self, folder: FolderId) -> Value {
        self.folder(folder).init.map_or(Value::Namespace(folder.0), Value::Module)
    }

    fn submodule(&self, asker: FileId, of: Value, name: &str) -> Value {
        let folder = match of {
            Value::Namespace(folder) => FolderId(folder),
            Value::Module(file) if paths::stem(self.workspace.path(file)) == "__init__" => {
                self.folder_of(file)
            }
            _ => return Value::Unknown,
        };
        self.workspace
            .on_behalf_of(asker)
            .depend_on(Question::File(self.folder(folder).path, name));
        self.child(folder, name)
    }

    fn descend(&self, asker: FileId, from: Value, dotted: &str) -> Value {
        let names = dotted.split('.').filter(|name| !name.is_empty());
        names.fold(from, |module, name| self.submodule(asker, module, name))
    }

    fn absolute(&self, file: FileId, dotted: &str) -> Value {
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        self.workspace.on_behalf_of(file).depend_on(Question::Stem(top));
        let own_path = self.workspace.path(file);
        if let Some(module) = self.in_renamed_package(file, dotted) {
            return module;
        }
        let own = self.upwards(self.folder_of(file)).filter(|&root| {
            self.entries.contains_key(&(root, top))
                && (self.is_working_folder(root)
                    || !(self.is_in_package(root) || self.yields_to_root(file, root, top)))
        });
        // Most imports never get this far, so it is sorted on demand.
        let offered = self.offers.get(top).into_iter().flat_map(|roots| {
            roots.iter().copied().sorted_by_cached_key(|&root| {
                let closeness = paths_in_common(own_path, self.folder(root).path);
                (!self.is_source_root(root), Reverse(closeness), root)
            })
        });

        let mut found = Value::Outside;
        for root in own.chain(offered) {
            let package = self.child(root, top);
            if (package == Value::Module(file) && rest.is_empty() && !self.is_source_root(root))
                || self.is_installed(file, root, package, dotted)
            {
                continue;
            }
            match (package, self.descend(file, package, rest)) {
                (_, module @ Value::Module(_)) | (Value::Module(_), module) => return module,
                // A namespace package may go on under another root.
                (_, module) if !matches!(found, Value::Namespace(_)) => found = module,
                _ => {}
            }
        }
        let is_known = |it: External| {
            it.origin == Origin::Builtin
                || it.package.is_some_and(|package| !self.is_part_of(found, &package))
        };
        match found {
            Value::Outside => found,
            _ if is_known(self.packages.external(file, Ecosystem::Pypi, dotted)) => Value::Outside,
            _ => found,
        }
    }

    /// Whether a namespace package lies in the project that builds the given distribution.
    fn is_part_of(&self, namespace: Value, distribution: &str) -> bool {
        let Value::Namespace(folder) = namespace else { return false };
        let mut files = self.workspace.files_under(self.folder(FolderId(folder)).path);
        let file = files.find(|&file| self.workspace.language(file) == Some(Language::Python));
        let project = file.and_then(|file| self.packages.manifest_name(file));
        project.is_some_and(|name| normalise_pypi_name(&name) == distribution)
    }

    fn in_renamed_package(&self, file: FileId, dotted: &str) -> Option<Value> {
        let importer = self.workspace.path(file);
        let fitting = self.renamed.iter().filter_map(|(package, folder)| {
            let rest =
                dotted.strip_prefix(package).filter(|it| it.is_empty() || it.starts_with('.'))?;
            Some((
                (package.len(), paths_in_common(importer, self.folder(*folder).path)),
                *folder,
                rest,
            ))
        });
        let (_, folder, rest) = fitting.max_by_key(|it| it.0)?;
        Some(self.descend(file, self.package(folder), rest))
    }

    /// Whether a source root has a namesake of `name` in `folder`, and wins: only a script sees
    /// the modules beside it.
    fn yields_to_root(&self, file: FileId, folder: FolderId, name: &str) -> bool {
        let has_namesake =
            |root| self.is_source_root(root) && matches!(self.child(root, name), Value::Module(_));
        !self.is_source_root(folder)
            && self.upwards(folder).any(has_namesake)
            && self.imported_packages.holds(self.workspace, &self.dotted(folder).join("."), file)
    }

    /// Whether the standard library or a listed package is a likelier source than `root`.
    fn is_installed(&self, file: FileId, root: FolderId, package: Value, dotted: &str) -> bool {
        let folder = self.folder(root);
        let is_own =
            root == ABOVE_ROOT || paths::below(folder.path, self.workspace.path(file)).is_some();
        let is_source_root = root == ABOVE_ROOT || self.is_source_root(root);
        if (is_own && is_source_root) || package == Value::Unknown {
            return false;
        }
        let external = self.packages.external(file, Ecosystem::Pypi, dotted);
        external.origin == Origin::Builtin || (!is_source_root && external.direct == Some(true))
    }

    /// The dotted name of a folder, from the closest source root.
    fn dotted(&self, folder: FolderId) -> Vec<&'a str> {
        let below_root = |&folder: &FolderId| folder != ABOVE_ROOT && !self.starts_names(folder);
        let name = |folder| match self.folder(folder).path {
            "" => self.root_name(),
            path => paths::file_name(path),
        };
        let mut names: Vec<_> = self.upwards(folder).take_while(below_root).map(name).collect();
        names.retain(|name| !name.is_empty());
        names.reverse();
        names
    }
}
