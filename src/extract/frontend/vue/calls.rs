//! Call edges that go through a component's instance or a store.

use super::{
    Vue,
    model::{Mapped, option, this::Owner},
};
use crate::extract::{
    graph::{EdgeType, SymbolId},
    interpret::{Place, Value},
    lang::script::{CallSite, Node, NodeId, Operator, Script},
    workspace::FileId,
};

/// How many variables and conditions a callee is followed through.
const MAX_ALIAS_DEPTH: u32 = 4;
/// How many of the values of one variable are followed.
const MAX_ASSIGNMENTS: usize = 8;

impl Vue<'_> {
    pub(super) fn link_calls(&mut self, file: FileId, script: &Script) {
        let has_stores =
            !self.evaluator.domain.model.vuex.origins.is_empty() || !self.pinia.is_empty();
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
        if !self.pinia.is_empty() {
            for member in chosen_members(script, call.callee, MAX_ALIAS_DEPTH) {
                targets.extend(self.chosen_action(file, script, member));
            }
        }
        if self.evaluator.domain.model.vuex.class_methods.contains(name) {
            let callee = self.value(file, call.callee);
            targets.extend(self.symbol_of(&callee));
        }
        targets
    }

    /// The Pinia action that one of the values of a callee is.
    fn chosen_action(&mut self, file: FileId, script: &Script, node: NodeId) -> Option<SymbolId> {
        let name = script.destructured_key(node).or_else(|| script.identifier(node))?;
        let action = self.pinia.may_have(name).then(|| self.value(file, node))?;
        self.pinia_target(&action)
    }

    /// The store members that some options take in through map helpers.
    fn mapped(&mut self, options: Place) -> Vec<SymbolId> {
        let layers = self.layers(Owner::Options(options));
        let groups =
            ["methods", "computed"].into_iter().filter_map(|it| option(layers.first()?, it));
        let members = groups.filter_map(|group| Some(group.as_object()?.own_entries())).flatten();
        let mapped = members.filter(|(_, member)| Mapped::from_value(member).is_some());
        mapped.flat_map(|(_, member)| self.targets(options.file, &member)).collect()
    }

    /// What runs when a member of an instance is called.
    fn targets(&mut self, file: FileId, member: &Value) -> Vec<SymbolId> {
        let target = match Mapped::from_value(member) {
            Some(Mapped { kind, path, store: Value::Undefined, .. }) => {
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

/// What a variable or a condition may stand for, as `a.b` and `c` in `const run = ok ? a.b : c`.
fn chosen_members(script: &Script, node: NodeId, depth: u32) -> Vec<NodeId> {
    let choices = match script[node] {
        _ if depth == 0 => Vec::new(),
        Node::If { then, otherwise, .. } => vec![then, otherwise],
        Node::Binary { operator: Operator::Or | Operator::Coalesce, left, right } => {
            vec![left, right]
        }
        Node::Local(binding) => {
            let declared = script.declaration(node).filter(|it| script[it.0] == script[node]);
            let scope = script[binding].reassigned.then(|| &script[script[binding].function]);
            let assigned =
                scope.into_iter().flat_map(|it| it.nodes()).filter_map(|it| match script[it] {
                    Node::Assign { target, value } if script[target] == script[node] => Some(value),
                    _ => None,
                });
            declared.map(|it| it.1).into_iter().chain(assigned).take(MAX_ASSIGNMENTS).collect()
        }
        _ => Vec::new(),
    };
    let with_further = |it| chosen_members(script, it, depth - 1).into_iter().chain([it]);
    choices.into_iter().filter(|it| it.is_some()).flat_map(with_further).collect()
}
