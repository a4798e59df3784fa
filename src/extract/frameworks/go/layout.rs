//! The packages of a tree, and which imports which.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::flavour::Flavour;
use crate::extract::{
    graph::GoModules,
    interpret::{Resolved, Resolver, go::packages::Packages},
    workspace::{FileId, Workspace, paths},
};

pub(super) struct Layout<'w> {
    workspace: &'w Workspace,
    modules: GoModules<'w>,
    pub packages: Rc<Packages>,
    /// From folder to folders.
    pub imports: HashMap<&'w str, Vec<&'w str>>,
    pub importers: HashMap<&'w str, Vec<&'w str>>,
    texts: RefCell<FxHashMap<FileId, String>>,
}

impl<'w> Layout<'w> {
    pub fn new(workspace: &'w Workspace, files: &[FileId]) -> Self {
        let (modules, packages) =
            (GoModules::new(workspace), Rc::new(Packages::new(workspace, files)));
        let mut layout = Self {
            workspace,
            modules,
            packages: packages.clone(),
            imports: HashMap::new(),
            importers: HashMap::new(),
            texts: RefCell::default(),
        };
        for package in packages.0.values() {
            let own = layout.folder(package.files[0]);
            let imported = package.imports.iter().filter_map(|it| layout.package(own, it));
            let imported: Vec<_> = imported.map(|it| layout.folder(it)).collect();
            imported.iter().for_each(|it| layout.importers.entry(it).or_default().push(own));
            layout.imports.insert(own, imported);
        }
        layout
    }

    pub fn folder(&self, file: FileId) -> &'w str {
        paths::parent(self.workspace.path(file))
    }

    /// The folder of the module that a folder is in.
    pub fn module(&self, folder: &str) -> SmolStr {
        self.modules.around(folder).unwrap_or_default().into()
    }

    /// The first file of the package that an import path leads to.
    fn package(&self, from: &str, import_path: &str) -> Option<FileId> {
        let first_file = |folder: &str| Some(self.packages.0.get(folder)?.files[0]);
        let own = self.modules.around(from);
        let mut offered = self.modules.offering(own, import_path).into_iter();
        offered
            .find_map(|(path, folder)| {
                first_file(&paths::join(folder, &import_path[path.len()..])?)
            })
            .or_else(|| {
                // The scanned folder may be a part of a module. Then only the end of a path can tell.
                let is_own = own.is_none()
                    && import_path != "net/http"
                    && Flavour::of(import_path).is_none();
                import_path
                    .match_indices('/')
                    .filter(|_| is_own)
                    .find_map(|(slash, _)| first_file(&import_path[slash + 1..]))
            })
    }

    /// A package and all that it imports, each after its own imports.
    pub fn in_order(
        &self,
        folder: &'w str,
        seen: &mut FxHashSet<&'w str>,
        order: &mut Vec<&'w str>,
    ) {
        if seen.insert(folder) {
            self.imports[folder].iter().for_each(|it| self.in_order(it, seen, order));
            order.push(folder);
        }
    }

    /// The files of a package that hold a text.
    pub fn mentioning(&self, folder: &str, text: &str) -> Vec<FileId> {
        let (mut texts, finder) = (self.texts.borrow_mut(), memchr::memmem::Finder::new(text));
        let holds = |&file: &FileId| {
            let text =
                texts.entry(file).or_insert_with(|| self.workspace.read(file).unwrap_or_default());
            finder.find(text.as_bytes()).is_some()
        };
        self.packages.0[folder].files.iter().copied().filter(holds).collect()
    }
}

impl Resolver for Layout<'_> {
    fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        self.package(self.folder(from), specifier)
            .map_or_else(|| Resolved::Package(specifier.into()), Resolved::File)
    }
}
