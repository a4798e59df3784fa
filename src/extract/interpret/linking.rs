//! Imports, exports and globals.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Domain, Evaluator, External, Root, Value, members::WINDOW};
use crate::extract::{
    lang::script::{Binding, BindingId, FunctionId, Import, Name, Origin, Script},
    modules::{AutoImport, Resolved},
    workspace::FileId,
};

pub(super) type Exports = Rc<FxHashMap<SmolStr, (FileId, BindingId)>>;

#[derive(Default)]
pub(super) struct Linker {
    roots: FxHashMap<Root, Rc<External>>,
    /// The re-exports that are being followed.
    following: FxHashSet<(FileId, SmolStr)>,
    /// What scripts that are no modules declare, which all the scripts of a page share.
    shared: Option<FxHashMap<SmolStr, Vec<(FileId, BindingId)>>>,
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

    fn import_named(&mut self, from: FileId, script: &Script, specifier: Name) -> Value {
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
            Some(name) if &script[import.specifier] == "#imports" => self.global(from, name),
            Some(name) => self.member(&module, name),
            None => module,
        }
    }

    /// An export, ES or CommonJS. The default export of a `.vue` file is the file, whose other
    /// members are those of [`Self::default_export`].
    pub fn export(&mut self, file: FileId, name: &str) -> Value {
        let is_component = self.scripts.is_component(file);
        if name == "default" {
            return if is_component { Value::Module(file) } else { self.default_export(file) };
        }
        if let Some(value) = self.declared_export(file, name) {
            return value;
        }
        let exports = self.common_exports(file);
        let has_stars = self.scripts.get(file).is_some_and(|it| !it.star_exports.is_empty());
        match self.member(&exports, name) {
            Value::Undefined if is_component => {
                let options = self.default_export(file);
                if options.as_object().is_some() {
                    self.member(&options, name)
                } else {
                    Value::Unknown
                }
            }
            Value::Undefined if has_stars => self.starred_package(file, name),
            value => value,
        }
    }

    /// The value after `export default`, or `module.exports`.
    pub fn default_export(&mut self, file: FileId) -> Value {
        self.declared_export(file, "default").unwrap_or_else(|| {
            let exports = self.common_exports(file);
            exports.own("default").unwrap_or(exports)
        })
    }

    fn declared_export(&mut self, file: FileId, name: &str) -> Option<Value> {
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
            for export in script.exports.iter().filter(|it| &script[it.name] != "default") {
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

    /// A name that only `export * from 'package'` can supply.
    fn starred_package(&mut self, file: FileId, name: &str) -> Value {
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        let sources = script.star_exports.iter().map(|&it| self.import_named(file, script, it));
        let package = sources.into_iter().find(|source| source.as_external().is_some());
        package.map_or(Value::Unknown, |package| self.member(&package, name))
    }

    pub(super) fn export_names(&mut self, file: FileId) -> Vec<SmolStr> {
        let mut names: Vec<SmolStr> = Vec::new();
        if let Some(script) = self.scripts.get(file) {
            let values =
                script.exports.iter().filter(|it| script[it.binding].origin != Origin::Ambient);
            names.extend(values.map(|export| script[export.name].into()));
            if !script.star_exports.is_empty() {
                names.extend(self.starred(file).keys().cloned());
            }
        }
        let exports = self.common_exports(file);
        names
            .extend(exports.as_object().into_iter().flat_map(|it| it.own_entries()).map(|it| it.0));
        names.sort_unstable();
        names.dedup();
        names
    }

    fn common_module(&mut self, file: FileId) -> Value {
        if let Some(module) = &self.file(file).common {
            return module.clone();
        }
        let workspace = self.scripts.workspace;
        let exports = match self.scripts.get(file) {
            Some(_) => self.object([]),
            None if workspace.path(file).ends_with(".json") => {
                workspace.read_json(file).map_or(Value::Unknown, |json| self.json(json))
            }
            None => Value::Unknown,
        };
        let module = self.object([("exports".into(), exports)]);
        self.file(file).common = Some(module.clone());
        module
    }

    fn json(&mut self, json: serde_json::Value) -> Value {
        match json {
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Bool(value) => Value::Bool(value),
            serde_json::Value::Array(items) => {
                let items = items.into_iter().map(|item| self.json(item)).collect();
                self.array(items)
            }
            serde_json::Value::Object(members) => {
                let members: Vec<_> =
                    members.into_iter().map(|(key, it)| (key.into(), self.json(it))).collect();
                self.object(members)
            }
            other => other
                .as_i64()
                .and_then(|it| it.try_into().ok())
                .map_or(Value::Unknown, Value::Number),
        }
    }

    pub(super) fn common_exports(&mut self, file: FileId) -> Value {
        self.load(file);
        let module = self.common_module(file);
        match module.own("exports") {
            // A module that is a bare alias of another is left to its default export.
            Some(Value::Module(other)) => self
                .scripts
                .get(other)
                .filter(|it| it.export("default").is_some())
                .map_or(Value::Unknown, |_| self.default_export(other)),
            Some(Value::Either(choices)) => {
                choices.last().map(|it| it.value.clone()).unwrap_or_default()
            }
            exports => exports.unwrap_or_default(),
        }
    }

    /// A name that a file does not declare.
    pub fn global(&mut self, file: FileId, name: &str) -> Value {
        match name {
            "module" => return self.common_module(file),
            "exports" => {
                let module = self.common_module(file);
                return self.member(&module, name);
            }
            _ => {}
        }
        let modules = self.scripts.modules;
        let found = self.file(file).auto_imports.entry(name.into());
        if let Some(AutoImport { module, export }) =
            found.or_insert_with(|| modules.auto_import(file, name)).clone()
        {
            let module = self.module(module);
            return if export == "*" { module } else { self.member(&module, &export) };
        }
        D::global(self, file, name).unwrap_or_else(|| self.host_global(name))
    }

    /// A member of `window`.
    pub fn host_global(&mut self, name: &str) -> Value {
        let window = self.external(Root::Global(WINDOW[0].into()));
        if WINDOW.contains(&name) {
            return window;
        }
        if let Some(assigned) = window.as_external().and_then(|window| window.assigned(name)) {
            return assigned;
        }
        match self.shared_declarations(name)[..] {
            [(file, binding)] => self.variable(file, binding),
            _ => self.external(Root::Global(name.into())),
        }
    }

    fn shared_declarations(&mut self, name: &str) -> Vec<(FileId, BindingId)> {
        let scripts = self.scripts;
        let shared = self.linker.shared.get_or_insert_with(|| {
            let mut shared: FxHashMap<SmolStr, Vec<_>> = FxHashMap::default();
            for (file, script) in scripts
                .iter()
                .filter(|&(file, script)| self.domain.shares_globals(file) && is_classic(script))
            {
                let is_global = |it: &Binding| {
                    it.function == FunctionId::MODULE
                        && matches!(it.origin, Origin::Declared(_) | Origin::Function(_))
                };
                for (id, binding) in script.bindings().filter(|(_, binding)| is_global(binding)) {
                    shared.entry(script[binding.name].into()).or_default().push((file, id));
                }
            }
            shared
        });
        shared.get(name).cloned().unwrap_or_default()
    }
}

/// Whether a file is a plain script, with no imports or exports of either kind.
fn is_classic(script: &Script) -> bool {
    !script.is_module() && script.template.is_none() && !script.mentions(&["require", "exports"])
}
