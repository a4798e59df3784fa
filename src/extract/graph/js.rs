//! Where the names of JavaScript, TypeScript and Vue files lead.

use rustc_hash::FxHashMap;

use super::{
    EdgeType,
    calls::Arguments,
    evaluator::Evaluator,
    index::Index,
    js_values,
    offers::Offers,
    resolver::{Resolver, Value},
};
use crate::extract::{
    lang::{Summary, js::GLOBAL_TYPE, summary::Load},
    modules::{AutoImport, Modules, Resolved, is_virtual},
    packages::{Ecosystem, External, Packages},
    workspace::{FileId, paths},
};

pub(super) struct Js<'a, 'm, 'p> {
    index: &'a Index<'a>,
    modules: &'a Modules<'m>,
    packages: &'a Packages<'p>,
    /// By name, the files that declare a type for all others, each with the folder of its package.
    global_types: FxHashMap<&'a str, Vec<(&'m str, FileId)>>,
}

pub(super) fn offers(summary: &Summary) -> Offers {
    let types = summary.exported_names().filter_map(|name| name.strip_prefix(GLOBAL_TYPE));
    Offers { types: types.map(Into::into).collect(), ..Offers::default() }
}

impl<'a, 'm, 'p> Js<'a, 'm, 'p> {
    pub fn new(
        index: &'a Index<'a>,
        offers: &'a [Offers],
        modules: &'a Modules<'m>,
        packages: &'a Packages<'p>,
    ) -> Self {
        let workspace = modules.workspace;
        let mut global_types = FxHashMap::<_, Vec<_>>::default();
        for (file, offers) in workspace.unwatched().files().zip(offers) {
            for name in &offers.types {
                let manifest = workspace.nearest(workspace.path(file), "package.json");
                let folder = manifest.map_or("", |it| paths::parent(workspace.path(it)));
                global_types.entry(name.as_str()).or_default().push((folder, file));
            }
        }
        Self { index, modules, packages, global_types }
    }

    /// A package may offer one file to `import` and another to `require`.
    fn resolve(&self, file: FileId, specifier: &str) -> Resolved {
        let is_required = |summary: &Summary| {
            let mut required =
                summary.imports.iter().filter(|it| it.edge_type == EdgeType::Require);
            required.any(|import| summary.name(import.specifier) == specifier)
        };
        if !specifier.starts_with('.') && self.index.summary(file).is_some_and(is_required) {
            return self.modules.resolve_required(file, specifier);
        }
        self.modules.resolve(file, specifier)
    }

    fn auto_imported(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        let Some(AutoImport { module, export }) = self.modules.auto_import(file, name) else {
            return Value::Unknown;
        };
        match module {
            Resolved::File(module) if export == "*" => Value::Module(module),
            Resolved::File(module) => evaluator.member(Value::Module(module), &export),
            Resolved::Package(specifier) if !is_virtual(&specifier) => Value::Outside,
            _ => Value::Unknown,
        }
    }

    fn global_type(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        let path = self.modules.workspace.path(file);
        let visible = self.global_types.get(name).into_iter().flatten();
        let visible = visible.filter(|(folder, _)| paths::below(folder, path).is_some());
        let closest = visible.rev().max_by_key(|(folder, _)| folder.len());
        let export = |&(_, file)| evaluator.exported(file, &format!("{GLOBAL_TYPE}{name}"));
        closest.map(export).unwrap_or_default()
    }
}

impl Resolver for Js<'_, '_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Npm
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        match self.resolve(file, specifier) {
            Resolved::File(file) => Value::Module(file),
            // It is no dependency, and its members are what the file could auto-import.
            Resolved::Package(specifier) if is_virtual(&specifier) => Value::Namespace(file.0),
            Resolved::Package(_) => Value::Outside,
            Resolved::Missing => Value::Unknown,
        }
    }

    fn loaded(&self, file: FileId, load: &Load) -> Vec<Resolved> {
        let mut loaded = self.modules.loaded(file, load);
        loaded.retain(|it| !matches!(it, Resolved::Package(name) if is_virtual(name)));
        loaded
    }

    /// A global type is none, like the types of the language's own library.
    fn is_implied_import(&self, file: FileId, name: &str) -> bool {
        self.modules.auto_import(file, name).is_some()
    }

    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        (self.auto_imported(evaluator, file, name))
            .or_else(|| self.global_type(evaluator, file, name))
    }

    fn missing_member(&self, evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
        match (of, name) {
            (Value::Namespace(file), _) => self.auto_imported(evaluator, FileId(file), name),
            // Bundlers let the exports of a CommonJS module be imported as its default.
            (Value::Module(_), "default") => of,
            (Value::Symbol(symbol) | Value::Bound { member: symbol, .. }, "call" | "apply")
                if !evaluator.index.symbol(symbol).kind.is_type() =>
            {
                let is_function = !evaluator.index.symbol(symbol).kind.holds_value();
                if is_function { of } else { Value::Unknown }
            }
            _ => js_values::member(evaluator, of, name),
        }
    }

    fn implied_members(&self, _module: FileId) -> Vec<&str> {
        vec!["default"]
    }

    fn each(&self, evaluator: &mut Evaluator, of: Value, _position: usize) -> Value {
        js_values::each(evaluator, of)
    }

    fn apply(&self, evaluator: &mut Evaluator, callee: Value, arguments: Arguments) -> Value {
        js_values::method(evaluator, callee, Some(arguments)).or_else(|| callee)
    }

    fn callable(&self, evaluator: &mut Evaluator, value: Value) -> Value {
        js_values::method(evaluator, value, None)
    }

    fn external(&self, file: FileId, name: &str, member: Option<&str>) -> External {
        let auto_imported = member.filter(|_| is_virtual(name)).unwrap_or(name);
        let auto_import = self.modules.auto_import(file, auto_imported);
        let module = auto_import.map_or_else(|| self.modules.resolve(file, name), |it| it.module);
        let specifier = if let Resolved::Package(specifier) = &module { specifier } else { name };
        self.packages.external(file, Ecosystem::Npm, specifier)
    }
}

#[cfg(test)]
mod tests;
