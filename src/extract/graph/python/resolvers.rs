//! What the graph and the evaluator ask about Python's modules.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{ABOVE_ROOT, FolderId, Python};
use crate::extract::{
    graph::{
        SymbolId,
        evaluator::Evaluator,
        python_classes, python_values,
        resolver::{Resolver, Value},
    },
    interpret::{self, Resolved},
    packages::{Ecosystem, External, Origin, Packages},
    workspace::{FileId, Language, Workspace, paths},
};

impl Resolver for Python<'_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Pypi
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        let dotted = specifier.trim_start_matches('.');
        let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) else {
            return self.absolute(file, dotted);
        };
        let folder = self.upwards(self.folder_of(file)).nth(levels).filter(|&it| it != ABOVE_ROOT);
        folder.map_or(Value::Unknown, |folder| self.descend(file, self.package(folder), dotted))
    }

    fn import(&self, file: FileId, specifier: &str, member: Option<&str>) -> Value {
        match (self.module(file, specifier), member) {
            (Value::Namespace(_), Some(name)) => {
                let separator = if specifier.ends_with('.') { "" } else { "." };
                self.module(file, &[specifier, separator, name].concat())
            }
            (module, Some(name)) => self.submodule(file, module, name).or_else(|| module),
            (module, None) => module,
        }
    }

    /// A name that the file does not bind is a built-in, or comes from `import *`.
    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        evaluator.exported(file, name)
    }

    fn missing_member(&self, evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
        self.submodule(evaluator.file, of, name).or_else(|| {
            let Value::Namespace(folder) = of else {
                return python_values::member(evaluator, of, name);
            };
            let dotted = self.dotted(FolderId(folder)).into_iter().chain([name]).join(".");
            match self.absolute(evaluator.file, &dotted) {
                Value::Outside => Value::Unknown,
                module => module,
            }
        })
    }

    fn implied_members(&self, module: FileId) -> Vec<&str> {
        let is_package = paths::stem(self.workspace.path(module)) == "__init__";
        if is_package { self.folder(self.folder_of(module)).names.clone() } else { Vec::new() }
    }

    fn external(&self, file: FileId, name: &str, member: Option<&str>) -> External {
        let find = |name: &str| self.packages.external(file, Ecosystem::Pypi, name);
        let module = find(name);
        // In `from google.cloud import storage`, it is the member that names the package.
        let member = member.filter(|_| module.origin != Origin::Builtin);
        let with_member = member.map(|member| find(&format!("{name}.{member}")));
        with_member.filter(|external| external.package.is_some()).unwrap_or(module)
    }

    fn namespace(&self, file: FileId, _stated: &str) -> SmolStr {
        let module = Some(paths::stem(self.workspace.path(file))).filter(|&it| it != "__init__");
        self.dotted(self.folder_of(file)).into_iter().chain(module).join(".").into()
    }

    fn missing_element(&self, evaluator: &mut Evaluator, of: Value) -> Value {
        python_values::element(evaluator, of)
    }

    fn each(&self, evaluator: &mut Evaluator, of: Value, _position: usize) -> Value {
        python_values::each(evaluator, of)
    }

    fn callable(&self, evaluator: &mut Evaluator, value: Value) -> Value {
        python_values::special_method(evaluator, value, "__call__")
    }

    fn member_order(&self, evaluator: &mut Evaluator, class: SymbolId) -> Option<Vec<SymbolId>> {
        python_classes::resolution_order(evaluator, class)
    }

    fn calls_receiver(&self, evaluator: &mut Evaluator, class: SymbolId, member: &str) -> bool {
        python_classes::may_come_from_framework(evaluator, class, member)
    }

    fn names_function(&self, evaluator: &mut Evaluator, variable: Value) -> bool {
        python_values::names_function(evaluator, variable)
    }

    fn names_class(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
    }
}

/// The same answers, for the evaluator.
pub struct PythonModules<'a, 'w>(Python<'a, 'w>);

impl<'a, 'w> PythonModules<'a, 'w> {
    pub fn new(workspace: &'a Workspace, packages: &'a Packages<'w>) -> Self {
        Self(Python::of_files(workspace, workspace.lookup().files_in(Language::Python), packages))
    }
}

impl interpret::Resolver for PythonModules<'_, '_> {
    fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        match self.0.module(from, specifier) {
            Value::Module(file) => Resolved::File(file),
            Value::Outside => Resolved::Package(specifier.into()),
            _ => Resolved::Missing,
        }
    }

    /// For a package without `__init__.py`, one of its files, with the package's path as the key.
    fn folder(&self, from: FileId, specifier: &str, _: bool) -> Vec<(String, FileId)> {
        let Value::Namespace(folder) = self.0.module(from, specifier) else { return Vec::new() };
        let path = self.0.folder(FolderId(folder)).path;
        self.0.workspace.files_under(path).take(1).map(|file| (path.to_owned(), file)).collect()
    }
}
