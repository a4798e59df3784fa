//! Imports, exports and globals.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Dialect, Domain, Evaluator, External, Root, Value};
use crate::extract::{
    lang::script::{BindingId, FunctionId, Import, Name, Origin, Script},
    workspace::FileId,
};

/// Says where imports lead.
pub trait Resolver {
    fn resolve(&self, from: FileId, specifier: &str) -> Resolved;

    /// Where a name comes from that `from` may use with no import.
    fn auto_import(&self, _from: FileId, _name: &str) -> Option<AutoImport> {
        None
    }

    /// Whether a specifier names the module that offers all those names.
    fn offers_auto_imports(&self, _specifier: &str) -> bool {
        false
    }

    /// The files that patterns import, each with its key.
    fn glob(&self, _from: FileId, _patterns: &[&str]) -> Vec<(String, FileId)> {
        Vec::new()
    }

    /// The files of a folder that is imported whole, each with its key.
    fn folder(&self, _from: FileId, _folder: &str, _recursive: bool) -> Vec<(String, FileId)> {
        Vec::new()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolved {
    File(FileId),
    /// A package or built-in, with its sub-path: `shop`, `shop/cart`, `node:fs`, `#app`.
    Package(SmolStr),
    /// A path or alias that leads to no file of the tree.
    Missing,
}

impl Resolved {
    pub fn file(&self) -> Option<FileId> {
        if let Self::File(file) = self { Some(*file) } else { None }
    }
}

/// Where a name that needs no import comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AutoImport {
    pub module: Resolved,
    /// The exported name: `default`, or `*` for the whole module.
    pub export: SmolStr,
}

pub(super) type Exports = Rc<FxHashMap<SmolStr, (FileId, BindingId)>>;

#[derive(Default)]
pub(super) struct Linker {
    roots: FxHashMap<Root, Rc<External>>,
    /// The re-exports that are being followed.
    following: FxHashSet<(FileId, SmolStr)>,
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// Runs a file's top level, unless it has run. Its imports run when they are first read.
    pub fn load(&mut self, file: FileId) -> Value {
        if let Some(script) = self.scripts.get(file) {
            self.open_scope(file, script, FunctionId::MODULE);
        }
        Value::Module(file)
    }

    pub fn external(&mut self, root: Root) -> Value {
        let roots = &mut self.linker.roots;
        Value::External(
            roots.entry(root).or_insert_with_key(|it| External::new(it.clone())).clone(),
        )
    }

    /// The module or package that a specifier names.
    pub fn import(&mut self, from: FileId, specifier: &str) -> Value {
        match self.scripts.modules.resolve(from, specifier) {
            Resolved::Missing => D::missing_module(self, specifier).unwrap_or_default(),
            resolved => self.module(resolved),
        }
    }

    fn module(&mut self, resolved: Resolved) -> Value {
        match resolved {
            Resolved::File(file) => Value::Module(file),
            Resolved::Package(specifier) => self.external(Root::Package(specifier)),
            Resolved::Missing => Value::Unknown,
        }
    }

    /// As [`Self::import`], for a specifier that a script spells out.
    pub fn import_named(&mut self, from: FileId, script: &Script, specifier: Name) -> Value {
        if let Some(module) = self.file(from).specifiers.get(&specifier) {
            return module.clone();
        }
        let module = self.import(from, &script[specifier]);
        self.file(from).specifiers.insert(specifier, module.clone());
        module
    }

    pub(super) fn imported(&mut self, from: FileId, script: &Script, import: Import) -> Value {
        let module = self.import_named(from, script, import.specifier);
        match import.name.map(|name| &script[name]) {
            Some(name) if self.scripts.modules.offers_auto_imports(&script[import.specifier]) => {
                self.global(from, name)
            }
            Some(name) => self.member(&module, name),
            None => module,
        }
    }

    pub fn export(&mut self, file: FileId, name: &str) -> Value {
        D::Dialect::export(self, file, name)
    }

    /// A name that a file does not declare.
    pub fn global(&mut self, file: FileId, name: &str) -> Value {
        D::Dialect::global(self, file, name)
    }

    /// A name that the resolver or the domain gives a file with no import.
    pub fn provided_global(&mut self, file: FileId, name: &str) -> Option<Value> {
        let modules = self.scripts.modules;
        let found = self.file(file).auto_imports.entry(name.into());
        let Some(AutoImport { module, export }) =
            found.or_insert_with(|| modules.auto_import(file, name)).clone()
        else {
            return D::global(self, file, name);
        };
        let module = self.module(module);
        Some(if export == "*" { module } else { self.member(&module, &export) })
    }

    /// What a file exports by name, itself or through `export *`.
    pub fn declared_export(&mut self, file: FileId, name: &str) -> Option<Value> {
        let script = self.scripts.get(file)?;
        let (file, binding) = match script.export(name) {
            Some(binding) => (file, binding),
            None if script.star_exports.is_empty() => return None,
            None => *self.starred(file).get(name)?,
        };
        let script = self.scripts.get(file)?;
        let place = super::Place { file, node: script[FunctionId::MODULE].node };
        match script[binding].origin {
            Origin::Import(import) => {
                let key = (file, SmolStr::from(name));
                if !self.linker.following.insert(key.clone()) {
                    return Some(Value::Unknown);
                }
                let value = self.deeper(place, |this| this.imported(file, script, import));
                self.linker.following.remove(&key);
                value
            }
            Origin::Ambient => Some(Value::Unknown),
            _ => self.deeper(place, |this| this.variable(file, binding)),
        }
    }

    fn starred(&mut self, file: FileId) -> Exports {
        if let Some(exports) = &self.file(file).starred {
            return exports.clone();
        }
        let mut exports = FxHashMap::default();
        let (mut seen, mut pending) = (FxHashSet::from_iter([file]), vec![file]);
        while let Some(file) = pending.pop() {
            let Some(script) = self.scripts.get(file) else { continue };
            for export in &script.exports {
                exports.entry(script[export.name].into()).or_insert((file, export.binding));
            }
            for &specifier in &script.star_exports {
                if let Value::Module(source) = self.import_named(file, script, specifier)
                    && seen.insert(source)
                {
                    pending.push(source);
                }
            }
        }
        self.file(file).starred.insert(Rc::new(exports)).clone()
    }

    pub fn declared_export_names(&mut self, file: FileId) -> Vec<SmolStr> {
        let Some(script) = self.scripts.get(file) else { return Vec::new() };
        let values =
            script.exports.iter().filter(|it| script[it.binding].origin != Origin::Ambient);
        let mut names: Vec<SmolStr> = values.map(|export| script[export.name].into()).collect();
        if !script.star_exports.is_empty() {
            names.extend(self.starred(file).keys().cloned());
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}
