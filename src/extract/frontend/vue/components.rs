//! The `.vue` files behind a value that is used as a component.

use super::Vue;
use crate::extract::{interpret::Value, lang::script::Node, workspace::FileId};

/// The most loaders, wrappers and modules between a value and its component.
const MAX_WRAPPERS: u32 = 8;

impl Vue<'_> {
    /// Several if a condition picks one; none for a component of a package or of a plain script.
    pub(super) fn component_files(&mut self, value: &Value) -> Vec<FileId> {
        let mut files = Vec::new();
        self.unwrap_component(value, MAX_WRAPPERS, &mut files);
        files.sort_unstable();
        files.dedup();
        files
    }

    fn unwrap_component(&mut self, value: &Value, depth: u32, files: &mut Vec<FileId>) {
        let Some(depth) = depth.checked_sub(1) else { return };
        for value in self.evaluator.unref(value).alternatives() {
            let inner = match value {
                Value::Module(file) if self.symbols.component(*file).is_some() => {
                    files.push(*file);
                    continue;
                }
                Value::Module(file) if self.scripts.get(*file).is_some() => {
                    Some(self.evaluator.default_export(*file))
                }
                Value::Object(_) if let Some(file) = self.exporting_component(value) => {
                    files.push(file);
                    continue;
                }
                Value::Object(_) if value.is_function() => Some(self.load_component(value)),
                Value::Object(object) => object.own("loader").or_else(|| object.own("component")),
                Value::External(external) => external.as_call().and_then(|(callee, arguments)| {
                    let index = match callee.name()? {
                        "defineAsyncComponent" | "defineClientComponent" | "withInstall" => 0,
                        "defineLazyHydrationComponent" => 1,
                        name if name.starts_with("hydrate") => 0,
                        _ => return None,
                    };
                    arguments.get(index).cloned()
                }),
                _ => None,
            };
            if let Some(inner) = inner {
                self.unwrap_component(&inner, depth, files);
            }
        }
    }

    /// The `.vue` file whose default export these options or this class are.
    fn exporting_component(&mut self, options: &Value) -> Option<FileId> {
        let file = options.place()?.file;
        self.symbols.component(file)?;
        self.evaluator.default_export(file).is_same(options).then_some(file)
    }

    /// What a loader returns, or else the one module that it hands to a callback.
    fn load_component(&mut self, loader: &Value) -> Value {
        let returned = self.evaluator.apart(|it| it.call(loader, &[Value::Unknown]));
        let code = loader.function();
        let Some(((file, function), script)) =
            code.and_then(|it| Some((it, self.scripts.get(it.0)?)))
        else {
            return returned;
        };
        if returned.alternatives().any(|it| matches!(it, Value::Module(_) | Value::Object(_))) {
            return returned;
        }
        let mut loads = script[function].nodes().filter(|&node| {
            matches!(script[node], Node::Import(_))
                || script.call(node).is_some_and(|call| call.name == "require")
        });
        match (loads.next(), loads.next()) {
            (Some(only), None) => self.evaluator.evaluate(file, only),
            _ => returned,
        }
    }
}
