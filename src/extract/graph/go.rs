//! Where Go's import paths and package-level names lead.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use super::{
    GoPackage, Graph, Node, PackageId, SymbolId, SymbolKind,
    evaluator::Evaluator,
    go_modules::GoModules,
    go_values,
    index::Index,
    resolver::{Resolver, Value},
    value::Scope,
};
use crate::extract::{
    lang::summary::{DeclarationId, PathId},
    manifests::is_test_by_name,
    packages::{Ecosystem, External, Origin, Packages},
    workspace::{FileId, Language, Workspace, paths},
};

pub(super) struct Go<'a, 'w> {
    workspace: &'a Workspace,
    packages: &'a Packages<'w>,
    modules: GoModules<'a>,
    folders: Vec<Folder<'a>>,
    folder_ids: FxHashMap<&'a str, PackageId>,
    /// By folder, package name and own name: a folder may also hold `x_test` and `main`.
    declared: FxHashMap<(PackageId, &'a str, &'a str), SymbolId>,
}

struct Folder<'a> {
    package: GoPackage,
    /// The package name that importers see.
    name: &'a str,
    module: Option<&'a str>,
}

impl<'a, 'w> Go<'a, 'w> {
    pub fn new(index: &Index<'a>, packages: &'a Packages<'w>) -> Self {
        let workspace = index.workspace;
        let mut go = Self {
            workspace,
            packages,
            modules: GoModules::new(workspace),
            folders: Vec::new(),
            folder_ids: FxHashMap::default(),
            declared: FxHashMap::default(),
        };
        for file in index.files_in(Language::Go) {
            go.add_file(index, file);
        }
        go
    }

    fn add_file(&mut self, index: &Index<'a>, file: FileId) {
        let path = self.workspace.path(file);
        let id = self.add_folder(paths::parent(path));
        let folder = &mut self.folders[id.0 as usize];
        folder.package.files.push(file);
        let Some(summary) = index.summary(file) else { return };
        let package = summary.namespace(DeclarationId(0));
        if matches!(folder.name, "" | "main") && !is_test_by_name(path) {
            folder.name = package;
        }
        for (declaration, it) in summary.declarations() {
            if it.parent.is_none() && it.kind != SymbolKind::Method {
                let key = (id, package, summary.name(it.name));
                let symbol = index.symbol_id(file, declaration);
                let chosen = self.declared.entry(key).or_insert(symbol);
                if *chosen != symbol && !summary.is_variant && index.origin(*chosen).1.is_variant {
                    *chosen = symbol;
                }
            }
        }
    }

    fn add_folder(&mut self, folder: &'a str) -> PackageId {
        *self.folder_ids.entry(folder).or_insert_with(|| {
            let module = self.modules.around(folder);
            let import_path = match module.map(|it| (it, paths::below(it, folder))) {
                Some((module, None | Some(""))) => self.modules.path(module).clone(),
                Some((module, Some(rest))) => {
                    format_smolstr!("{}/{rest}", self.modules.path(module))
                }
                None if folder.is_empty() => ".".into(),
                None => folder.into(),
            };
            let package = GoPackage { import_path, folder: folder.into(), files: Vec::new() };
            self.folders.push(Folder { package, name: "", module });
            PackageId(self.folders.len() as u32 - 1)
        })
    }

    /// Makes each method whose type is in another file a member of it.
    pub fn attach_methods(&self, index: &mut Index<'a>) {
        for file in self.folders.iter().flat_map(|folder| &folder.package.files) {
            let Some(summary) = index.summary(*file) else { continue };
            for &(method, receiver) in &summary.receivers {
                let owner = self.in_own_package(index, *file, summary.name(receiver));
                index.attach(index.symbol_id(*file, method), owner);
            }
        }
    }

    pub fn into_packages(self) -> Vec<GoPackage> {
        self.folders.into_iter().map(|folder| folder.package).collect()
    }

    fn folder(&self, id: PackageId) -> &Folder<'a> {
        &self.folders[id.0 as usize]
    }

    fn folder_of(&self, file: FileId) -> PackageId {
        self.folder_ids[paths::parent(self.workspace.path(file))]
    }

    fn in_own_package(&self, index: &Index, file: FileId, name: &str) -> Option<SymbolId> {
        let package = index.summary(file)?.namespace(DeclarationId(0));
        self.declared.get(&(self.folder_of(file), package, name)).copied()
    }
}

impl Resolver for Go<'_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Go
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        let own = self.folder(self.folder_of(file));
        let package_in = |folder: &str, rest: &str| {
            let id = self.folder_ids.get(paths::join(folder, rest)?.as_str())?;
            Some(Value::Package(*id))
        };
        if specifier.starts_with('.') {
            return package_in(&own.package.folder, specifier).unwrap_or_default();
        }
        let mut longest = None;
        for (path, folder) in self.modules.offering(own.module, specifier) {
            if let Some(package) = package_in(folder, &specifier[path.len()..]) {
                return package;
            }
            longest = longest.or(Some(path));
        }
        // A required module may have a path below that of one in the tree.
        let is_required = |path: &str| {
            let package = self.external(file, specifier, None).package;
            package.is_some_and(|package| package.len() > path.len())
        };
        if longest.is_none_or(is_required) { Value::Outside } else { Value::Unknown }
    }

    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        let index = evaluator.index;
        let declared = self.in_own_package(index, file, name);
        // A package need not be named as its import path suggests.
        let imported = || {
            let summary = index.summary(file)?;
            let unnamed = summary.imports.iter().filter(|import| import.member.is_none());
            unnamed
                .map(|import| self.module(file, summary.name(import.specifier)))
                .find(|it| matches!(it, Value::Package(id) if self.folder(*id).name == name))
        };
        (declared.map_or(Value::Unknown, Value::Symbol))
            .or_else(|| evaluator.exported(file, name))
            .or_else(|| imported().unwrap_or_default())
    }

    fn missing_member(&self, evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
        let Value::Package(id) = of else { return go_values::member(evaluator, of, name) };
        let symbol = self.declared.get(&(id, self.folder(id).name, name));
        symbol.copied().map_or(Value::Unknown, Value::Symbol)
    }

    fn external(&self, file: FileId, name: &str, _member: Option<&str>) -> External {
        self.packages.external(file, Ecosystem::Go, name)
    }

    fn each(&self, evaluator: &mut Evaluator, of: Value, position: usize) -> Value {
        go_values::each(evaluator, of, position)
    }

    fn member_order(&self, evaluator: &mut Evaluator, class: SymbolId) -> Option<Vec<SymbolId>> {
        Some(go_values::embedded_by_depth(evaluator, class))
    }

    fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        file: FileId,
        path: PathId,
        _scope: Scope,
    ) -> Option<Value> {
        go_values::indexed(evaluator, file, path)
    }

    fn namespace(&self, file: FileId, stated: &str) -> SmolStr {
        let import_path = &self.folder(self.folder_of(file)).package.import_path;
        let is_apart = stated.ends_with("_test") && is_test_by_name(self.workspace.path(file));
        if is_apart { format_smolstr!("{import_path}_test") } else { import_path.clone() }
    }
}

/// A module is a development one when only tests import it. Files that were not analysed might.
pub(super) fn mark_test_only_modules(graph: &mut Graph) {
    let mut in_production = FxHashSet::default();
    for dependency in &graph.dependencies {
        if let Node::External(id) = dependency.to
            && graph.external(id).ecosystem == Ecosystem::Go
            && !is_test_by_name(graph.path(dependency.from))
        {
            in_production.insert(graph.external(id).name.clone());
        }
    }
    for external in &mut graph.externals {
        if external.ecosystem == Ecosystem::Go && external.origin == Origin::Package {
            external.dev = Some(!in_production.contains(&external.name));
        }
    }
}
