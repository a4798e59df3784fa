//! The props and emits that a component declares.

use smol_str::SmolStr;

use super::{
    Vue,
    options::option,
    syntax::{self, CallSite},
};
use crate::{
    extract::{
        lang::script::Script,
        scripts::{Place, Value},
        workspace::FileId,
    },
    facts::Metadata,
};

impl Vue<'_> {
    pub(super) fn metadata(&mut self, file: FileId) -> Metadata {
        let mut metadata = Metadata::default();
        let Some(script) = self.scripts.get(file) else { return metadata };
        let layers = self.file_layers(file);
        for (key, names) in [("props", &mut metadata.props), ("emits", &mut metadata.emits)] {
            if let Some((options, declared)) =
                layers.first().and_then(|it| Some((it, option(it, key)?)))
            {
                let place = options.place().unwrap_or(Place { file, node: Default::default() });
                names.extend(self.names_or_doubt(&declared, place, key));
            }
        }
        let has_macros = self.has_script_setup(file);
        for call in syntax::calls(script).filter(|_| has_macros) {
            match call.name {
                "defineProps" => {
                    metadata.props.extend(self.macro_names(file, script, &call, "props"))
                }
                "defineEmits" => {
                    metadata.emits.extend(self.macro_names(file, script, &call, "emits"))
                }
                "defineModel" => {
                    let name = script.string(call.argument(0)).unwrap_or("modelValue");
                    metadata.props.push(name.into());
                    metadata.emits.push(format!("update:{name}").into());
                }
                _ => {}
            }
        }
        for names in [&mut metadata.props, &mut metadata.emits] {
            names.sort_unstable();
            names.dedup();
        }
        metadata
    }

    fn macro_names(
        &mut self,
        file: FileId,
        script: &Script,
        call: &CallSite,
        what: &str,
    ) -> Vec<SmolStr> {
        let Some(&declared) = script.attachments(call.node).first() else {
            let declared = self.evaluator.evaluate(file, call.argument(0));
            return self.names_or_doubt(&declared, Place { file, node: call.node }, what);
        };
        let members = self.types.members(Place { file, node: declared });
        for source in members.unread {
            let message = format!("the {what} that come from {source} are not known");
            self.doubts.add(file, script.line(call.node), message);
        }
        let mut names = members.names;
        for place in members.values {
            let declared = self.evaluator.evaluate(place.file, place.node);
            names.extend(self.names_or_doubt(&declared, place, what));
        }
        names
    }

    fn names_or_doubt(&mut self, declared: &Value, place: Place, what: &str) -> Vec<SmolStr> {
        let (names, is_whole) = self.declared_names(declared);
        if !is_whole {
            let message = format!("some {what} are computed in a way that is not followed");
            self.doubts.add(place.file, self.line(place).max(1), message);
        }
        names
    }

    /// The strings of a list or the keys of an object, and whether there are no others.
    pub(super) fn declared_names(&mut self, declared: &Value) -> (Vec<SmolStr>, bool) {
        let is_whole =
            declared.is_nullish() || declared.as_object().is_some_and(|it| !it.is_open());
        let entries = self.evaluator.entries(declared).into_iter();
        let names = match declared.as_object().is_some_and(|it| it.is_array()) {
            true => entries.filter_map(|(_, name)| name.as_str().map(SmolStr::from)).collect(),
            false => entries.map(|(name, _)| name).collect(),
        };
        (names, is_whole)
    }
}
