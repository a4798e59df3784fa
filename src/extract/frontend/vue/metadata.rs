//! The props and emits that a component declares.

use smol_str::SmolStr;

use super::{
    Vue,
    model::{declared_names, option, this::Owner},
};
use crate::{
    extract::{
        interpret::{Place, Value},
        lang::script::{CallSite, Script},
        workspace::FileId,
    },
    facts::Metadata,
};

impl Vue<'_> {
    pub(super) fn metadata(&mut self, file: FileId) -> Metadata {
        let mut metadata = Metadata::default();
        let Some(script) = self.scripts.get(file) else { return metadata };
        let layers = self.layers(Owner::File(file));
        for (key, names) in [("props", &mut metadata.props), ("emits", &mut metadata.emits)] {
            if let Some((options, declared)) =
                layers.first().and_then(|it| Some((it, option(it, key)?)))
            {
                let place = options.place().unwrap_or(Place { file, node: Default::default() });
                names.extend(self.names_or_doubt(&declared, place, key));
            }
        }
        let has_macros = self.scripts.has_script_setup(file);
        for call in script.calls().filter(|_| has_macros) {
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
        let (names, is_whole) = declared_names(&mut self.evaluator, declared);
        if !is_whole {
            let message = format!("some {what} are computed in a way that is not followed");
            self.doubt(place, message);
        }
        names
    }
}
