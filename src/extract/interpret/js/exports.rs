//! The exports of ES modules, CommonJS modules and JSON files.

use smol_str::SmolStr;

use super::Js;
use crate::extract::{
    interpret::{Conventions, Domain, Evaluator, Value},
    workspace::FileId,
};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    /// An export, ES or CommonJS. A file that is its own default export has the other
    /// members of [`Self::default_export`].
    pub(super) fn any_export(&mut self, file: FileId, name: &str) -> Value {
        let is_whole = D::Conventions::exports_itself(self.scripts, file);
        if name == "default" {
            return if is_whole { Value::Module(file) } else { self.default_export(file) };
        }
        if let Some(value) = self.declared_export(file, name) {
            return value;
        }
        let exports = self.common_exports(file);
        let has_stars = self.scripts.get(file).is_some_and(|it| !it.star_exports.is_empty());
        match self.member(&exports, name) {
            Value::Undefined if is_whole => {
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
        let declared = self.declares_default(file).then(|| self.declared_export(file, "default"));
        declared.flatten().unwrap_or_else(|| {
            let exports = self.common_exports(file);
            exports.own("default").unwrap_or(exports)
        })
    }

    /// `export *` does not pass a default export on.
    pub fn declares_default(&self, file: FileId) -> bool {
        self.scripts.get(file).is_some_and(|script| script.export("default").is_some())
    }

    pub(super) fn any_export_names(&mut self, file: FileId) -> Vec<SmolStr> {
        let mut names = self.declared_export_names(file);
        names.retain(|name| name != "default" || self.declares_default(file));
        let exports = self.common_exports(file);
        names.extend(exports.own_entries().into_iter().map(|it| it.0));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// A name that only `export * from 'package'` can supply.
    fn starred_package(&mut self, file: FileId, name: &str) -> Value {
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        let sources = script.star_exports.iter().map(|&it| self.import_named(file, script, it));
        let package = sources.into_iter().find(|source| source.as_external().is_some());
        package.map_or(Value::Unknown, |package| self.member(&package, name))
    }

    pub(super) fn common_module(&mut self, file: FileId) -> Value {
        if let Some(module) = &self.dialect_file(file).module {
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
        self.dialect_file(file).module = Some(module.clone());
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
            Some(Value::Module(other)) if self.declares_default(other) => {
                self.default_export(other)
            }
            Some(Value::Module(_)) => Value::Unknown,
            Some(Value::Either(choices)) => {
                choices.last().map(|it| it.value.clone()).unwrap_or_default()
            }
            exports => exports.unwrap_or_default(),
        }
    }
}
