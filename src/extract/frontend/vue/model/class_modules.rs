//! The classes of vuex-module-decorators, read as the Vuex modules that they stand for.

use super::{VueDomain, classes::decorator_options, option, vuex::Kind};
use crate::extract::{
    interpret::{Evaluator, Place, Value},
    lang::script::{Node, NodeId, PropertyKind, Script},
    workspace::FileId,
};

/// Notes the methods of each class module, and lists those that register themselves: each
/// with its file and its name.
pub(super) fn self_registering(
    evaluator: &mut Evaluator<impl VueDomain>,
    scripts: &[(FileId, &Script)],
) -> Vec<(FileId, Value, Value)> {
    let mut found = Vec::new();
    for &(file, script) in
        scripts.iter().filter(|(_, script)| script.mentions(&["vuex-module-decorators"]))
    {
        for (node, code) in script.nodes() {
            let Node::Class { members, .. } = code else { continue };
            let names = script[members].iter().filter_map(|&it| script.key(it));
            evaluator.domain.vue().vuex.class_methods.extend(names.map(Into::into));
            let class = evaluator.evaluate(file, node);
            let module = options(evaluator, &class);
            if option(&module, "dynamic").is_some_and(|it| it.truth() == Some(true)) {
                let name = option(&module, "name").unwrap_or_default();
                found.push((file, name, class));
            }
        }
    }
    found
}

/// A module as an object of options, whether it is written as one or as a class.
pub(super) fn options(evaluator: &mut Evaluator<impl VueDomain>, module: &Value) -> Value {
    let class = module.as_object().filter(|it| it.is_class()).and_then(|it| it.place);
    class.and_then(|class| class_module(evaluator, class)).unwrap_or_else(|| module.clone())
}

fn class_module(evaluator: &mut Evaluator<impl VueDomain>, class: Place) -> Option<Value> {
    let (file, script) = (class.file, evaluator.scripts.get(class.file)?);
    let Node::Class { members, .. } = script[class.node] else { return None };
    let options = decorator_options(evaluator, class, script);
    for kind in [Kind::Action, Kind::Mutation, Kind::Getter] {
        let group = evaluator.new_object(Some(class), None);
        for &member in script[members].iter().filter(|&&it| kind_of(script, it) == Some(kind)) {
            if let Node::Property { key, value, .. } = script[member]
                && let Some(name) = script.word(key)
            {
                group.define(name, evaluator.evaluate(file, value));
            }
        }
        options.define(kind.option(), Value::Object(group));
    }
    Some(Value::Object(options))
}

fn kind_of(script: &Script, member: NodeId) -> Option<Kind> {
    if matches!(script[member], Node::Property { kind: PropertyKind::Getter, .. }) {
        return Some(Kind::Getter);
    }
    script.attachments(member).iter().find_map(|&decorator| {
        let callee = script.call(decorator).map_or(decorator, |call| call.callee);
        match script.called_name(callee)? {
            "Action" | "MutationAction" => Some(Kind::Action),
            "Mutation" => Some(Kind::Mutation),
            _ => None,
        }
    })
}
