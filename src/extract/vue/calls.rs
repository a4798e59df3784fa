//! Call edges that go through a component's instance or a store.

use super::{Vue, framework::Mapped, options::option};
use crate::extract::{
    graph::{EdgeType, SymbolId},
    lang::script::{CallSite, Node, Script},
    scripts::{Place, Value},
    workspace::FileId,
};

impl Vue<'_> {
    pub(super) fn link_calls(&mut self, file: FileId, script: &Script) {
        let has_stores = !self.vuex.is_empty() || !self.pinia.is_empty();
        for (node, code) in script.nodes() {
            let place = Place { file, node };
            let targets = match code {
                Node::Call { .. } => script.call(node).map(|call| self.called(file, script, &call)),
                Node::Object(_) if script.has_key(node, &["methods", "computed"]) => {
                    has_stores.then(|| self.mapped(place))
                }
                Node::Class { .. } if !script.attachments(node).is_empty() => {
                    has_stores.then(|| self.mapped(place))
                }
                _ => None,
            };
            for target in targets.into_iter().flatten() {
                self.link(place, EdgeType::Call, target);
            }
        }
    }

    fn called(&mut self, file: FileId, script: &Script, call: &CallSite) -> Vec<SymbolId> {
        if let Some((layers, name)) = self.instance_member(file, call.callee)
            && let Some(method) = self.method(file, &layers, name)
        {
            return self.targets(file, &method);
        }
        let name = script.destructured_key(call.callee).unwrap_or(call.name);
        let mut targets = self.dispatched(file, script, call, name).unwrap_or_default();
        if self.pinia.may_have(name) {
            let callee = self.value(file, call.callee);
            targets.extend(self.pinia_target(&callee));
        }
        if self.vuex.class_methods.contains(name) {
            let callee = self.value(file, call.callee);
            targets.extend(self.symbol_of(&callee));
        }
        targets
    }

    /// The store members that some options take in through map helpers.
    fn mapped(&mut self, options: Place) -> Vec<SymbolId> {
        let layers = self.layers_at(options);
        let groups =
            ["methods", "computed"].into_iter().filter_map(|it| option(layers.first()?, it));
        let members = groups.filter_map(|group| Some(group.as_object()?.own_entries())).flatten();
        let mapped = members.filter(|(_, member)| Mapped::from_value(member).is_some());
        mapped.flat_map(|(_, member)| self.targets(options.file, &member)).collect()
    }

    /// What runs when a member of an instance is called.
    fn targets(&mut self, file: FileId, member: &Value) -> Vec<SymbolId> {
        let target = match Mapped::from_value(member) {
            Some(Mapped { kind, path, store: Value::Undefined }) => {
                return self.vuex_targets(file, kind, &path);
            }
            Some(Mapped { path, store, .. }) => self.store_member(&store, &path),
            None => {
                // `toRefs` wraps the functions of a reactive object too.
                let unwrapped = option(member, "value").filter(Value::is_function);
                let function = unwrapped.as_ref().unwrap_or(member);
                self.symbol_of(function).or_else(|| self.pinia_target(member))
            }
        };
        target.into_iter().collect()
    }
}
