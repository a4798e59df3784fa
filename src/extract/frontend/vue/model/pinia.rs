//! Pinia stores. A hook such as `useShelfStore` stays the symbolic result of `defineStore(…)`.

use smol_str::SmolStr;

use super::{VueDomain, option};
use crate::extract::{
    interpret::{Call, Evaluator, External, Place, Scripts, Value},
    lang::script::Node,
};

/// Tells stores apart: the place of the definition, and the id if a factory gave it.
pub type Key = (Place, SmolStr);

/// The id of the store that a hook gives.
pub fn id(hook: &External) -> Option<SmolStr> {
    let first = hook.result_of("defineStore")?.first()?;
    Some(option(first, "id").as_ref().unwrap_or(first).as_str()?.into())
}

/// The options or the setup function behind a hook.
pub fn definition<'h>(scripts: Scripts, hook: &'h External) -> Option<(Key, &'h Value)> {
    let definition = hook.result_of("defineStore")?.iter().find(|it| it.as_object().is_some())?;
    let (site, script) = (hook.site()?, scripts.get(hook.site()?.file)?);
    let first = script.call(site.node)?.argument(0);
    let is_fixed = matches!(script[first], Node::String(_) | Node::Object(_));
    Some(((definition.place()?, id(hook).filter(|_| !is_fixed).unwrap_or_default()), definition))
}

/// The objects that hold the members of a hook's store, the state of its options aside.
pub fn groups(evaluator: &mut Evaluator<impl VueDomain>, hook: &External) -> Vec<Value> {
    let Some((key, definition)) = definition(evaluator.scripts, hook) else { return Vec::new() };
    if !definition.is_function() {
        return ["actions", "getters"].iter().filter_map(|it| option(definition, it)).collect();
    }
    if !evaluator.domain.vue().set_up.contains_key(&key) {
        evaluator.domain.vue().set_up.insert(key.clone(), Value::Unknown);
        let members = evaluator.apart(|it| it.perform(&Call::new(definition, None, &[])));
        evaluator.domain.vue().set_up.insert(key.clone(), members);
    }
    vec![evaluator.domain.vue().set_up[&key].clone()]
}
