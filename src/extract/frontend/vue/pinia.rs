//! The symbols that the members of Pinia stores lead to.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{Vue, model::pinia};
use crate::extract::{
    graph::SymbolId,
    interpret::{Place, Value},
};

#[derive(Default)]
pub(super) struct Stores {
    /// The actions and getters of all stores, which tell the calls that are worth evaluating.
    names: FxHashSet<SmolStr>,
    exists: bool,
}

impl Stores {
    pub fn is_empty(&self) -> bool {
        !self.exists
    }

    pub fn may_have(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

impl Vue<'_> {
    /// Reads a call of `defineStore`.
    pub(super) fn note_pinia_store(&mut self, call: Place) {
        self.pinia.exists = true;
        let hooks = self.evaluator.evaluate(call.file, call.node);
        for hook in hooks.alternatives().filter_map(Value::as_external) {
            for group in pinia::groups(&mut self.evaluator, hook) {
                let members = self.evaluator.entries(&group);
                self.pinia.names.extend(members.into_iter().map(|(name, _)| name));
            }
        }
    }

    /// The symbol of a value such as `useShelfStore().restock`.
    pub(super) fn pinia_target(&mut self, member: &Value) -> Option<SymbolId> {
        member.alternatives().filter_map(Value::as_external).find_map(|member| {
            self.store_member(&Value::External(member.owner()?.clone()), member.name()?)
        })
    }

    pub(super) fn store_member(&mut self, store: &Value, name: &str) -> Option<SymbolId> {
        let (callee, arguments) = store.as_external()?.as_call()?;
        let hook = match callee.name() {
            Some("storeToRefs") => arguments.first()?.as_external()?.as_call()?.0,
            _ => callee,
        };
        let groups = pinia::groups(&mut self.evaluator, hook);
        let member = groups.iter().find_map(|group| match self.evaluator.member(group, name) {
            Value::Undefined => None,
            member => Some(member),
        });
        match member {
            Some(member) => self.symbol_of(&member),
            None => {
                let options = hook.result_of("defineStore")?.last()?;
                let state = self.result(options, "state")?;
                self.symbol_of_key(&state, name)
            }
        }
    }
}
