//! The imports that bundlers add to the language.

use super::{CONTEXT, Js};
use crate::extract::{
    interpret::{Call, Conventions, Domain, Evaluator, External, Native, Value},
    workspace::FileId,
};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    /// `require(…)`, `require.context(…)` and `import.meta.glob(…)`.
    pub(super) fn bundler_call(&mut self, callee: &External, call: &Call) -> Option<Value> {
        let from = call.site?.file;
        match (callee.root_name(), callee.name()?) {
            ("require", "require") => Some(self.each(call.argument(0), |this, specifier| {
                match specifier.as_str().map(|specifier| this.import(from, specifier)) {
                    Some(Value::Module(file)) if this.is_common(file) => this.common_exports(file),
                    module => module.unwrap_or_default(),
                }
            })),
            ("require", "context") => {
                let recursive = call.arguments.len() < 2 || call.argument(1).truth() != Some(false);
                let context = self.new_native(
                    Native { tag: CONTEXT, parts: Vec::new(), is_function: true },
                    call.site,
                );
                for (key, file) in
                    self.scripts.modules.folder(from, call.argument(0).as_str()?, recursive)
                {
                    if self.regex_method(call.argument(2), "test", &key.as_str().into()).truth()
                        != Some(false)
                    {
                        context.define(key, Value::Module(file));
                    }
                }
                Some(Value::Object(context))
            }
            ("import.meta", name @ ("glob" | "globEager")) => {
                let patterns = self.one_or_many(call.argument(0));
                let patterns: Vec<&str> = patterns.iter().filter_map(Value::as_str).collect();
                let eager = name == "globEager"
                    || self.member(call.argument(1), "eager").truth() == Some(true);
                let export = self.member(call.argument(1), "import");
                let modules = self.new_object(call.site, None);
                for (key, file) in self.scripts.modules.glob(from, &patterns) {
                    let value =
                        export.as_str().map_or(Value::Module(file), |name| self.export(file, name));
                    modules.define(key, if eager { value } else { self.constant(value) });
                }
                Some(Value::Object(modules))
            }
            _ => None,
        }
    }

    fn is_common(&self, file: FileId) -> bool {
        !D::Conventions::exports_itself(self.scripts, file)
            && self
                .scripts
                .get(file)
                .is_none_or(|it| it.exports.is_empty() && it.star_exports.is_empty())
    }
}
