//! The symbols that `dispatch` and `commit` calls lead to.

use super::{
    Vue,
    model::{
        self, option,
        vuex::{self, Kind, Member},
    },
};
use crate::extract::{
    graph::SymbolId,
    interpret::Value,
    lang::script::{CallSite, Node, Script},
    workspace::FileId,
};

impl Vue<'_> {
    /// The members that a full name means in `file`.
    pub(super) fn vuex_targets(&mut self, file: FileId, kind: Kind, path: &str) -> Vec<SymbolId> {
        let members = self.evaluator.domain.model.vuex.find(&self.apps, file, kind, path);
        members.iter().filter_map(|member| self.vuex_symbol(kind, member)).collect()
    }

    fn vuex_symbol(&mut self, kind: Kind, member: &Member) -> Option<SymbolId> {
        match kind {
            Kind::State => self.symbol_of_key(&member.group, &member.name),
            _ => self.symbol_of(&member.value),
        }
    }

    /// What a call runs, if its callee, called `name`, is a store's `dispatch` or `commit`.
    pub(super) fn dispatched(
        &mut self,
        file: FileId,
        script: &Script,
        call: &CallSite,
        name: &str,
    ) -> Option<Vec<SymbolId>> {
        let kind = match name {
            "dispatch" => Kind::Action,
            "commit" => Kind::Mutation,
            _ => return None,
        };
        vuex::read_loose_modules(&mut self.evaluator, file, script);
        let mut around = script.functions_around(call.node);
        let modules = around
            .find_map(|function| self.evaluator.domain.model.vuex.actions.get(&(file, function)))
            .cloned();
        let source = call.receiver.or(script.declaration(call.callee).map(|it| it.1));
        // A class module has its context as `this.context`.
        let is_context = script.parameter(source.unwrap_or(call.callee)).is_some()
            || source.is_some_and(|it| script.word(it) == Some("context"));
        let is_local = modules.is_some() && is_context;
        let is_root = |source| match script[source] {
            Node::This => modules.is_some(),
            _ if script.word(source) == Some("$store") => true,
            _ => script.is_handed(source, "store"),
        };
        if !is_local && !source.is_some_and(is_root) && !self.is_of_store(file, call) {
            return None;
        }

        let given = self.evaluator.evaluate(file, call.argument(0));
        let (given, settings) = option(&given, "type").map_or((given, 2), |given| (given, 1));
        let settings = self.evaluator.evaluate(file, call.argument(settings));
        let is_local =
            is_local && option(&settings, "root").is_none_or(|it| it.truth() != Some(true));
        let mut targets = Vec::new();
        for path in given.alternatives().filter_map(Value::as_str) {
            let Some(modules) = modules.as_ref().filter(|_| is_local) else {
                targets.extend(self.vuex_targets(file, kind, path));
                continue;
            };
            for &module in modules {
                let members = self.evaluator.domain.model.vuex.find_local(module, kind, path);
                targets.extend(members.iter().filter_map(|member| self.vuex_symbol(kind, member)));
            }
        }
        Some(targets)
    }

    fn is_of_store(&mut self, file: FileId, call: &CallSite) -> bool {
        let callee = self.value(file, call.callee);
        callee.alternatives().filter_map(|it| it.as_external()?.owner()).any(|store| {
            store.name() == Some("$store")
                || store.result_of("useStore").is_some()
                || store.as_call().is_some_and(|(maker, _)| model::makes_store(maker))
        })
    }
}
