//! The classes of vuex-module-decorators, read as the Vuex modules that they stand for.

use super::{Vue, classes::decorator_options, options::option, vuex::Kind};
use crate::extract::{
    interpret::{Place, Value},
    lang::script::{Node, NodeId, PropertyKind, Script},
};

impl Vue<'_> {
    /// Notes the methods of each class module, and registers those that register themselves.
    pub(super) fn add_class_modules(&mut self) {
        let scripts = self.app_scripts().into_iter();
        for (file, script) in
            scripts.filter(|(_, script)| script.mentions(&["vuex-module-decorators"]))
        {
            for (node, code) in script.nodes() {
                let Node::Class { members, .. } = code else { continue };
                let names = script[members].iter().filter_map(|&it| script.key(it));
                self.vuex.class_methods.extend(names.map(Into::into));
                let class = self.evaluator.evaluate(file, node);
                let module = self.module_options(&class);
                if option(&module, "dynamic").is_some_and(|it| it.truth() == Some(true)) {
                    let name = option(&module, "name").unwrap_or_default();
                    self.register_module(file, &name, &module);
                }
            }
        }
    }

    /// A module as an object of options, whether it is written as one or as a class.
    pub(super) fn module_options(&mut self, module: &Value) -> Value {
        let class = module.as_object().filter(|it| it.is_class()).and_then(|it| it.place);
        class.and_then(|class| self.class_module(class)).unwrap_or_else(|| module.clone())
    }

    fn class_module(&mut self, class: Place) -> Option<Value> {
        let (file, script) = (class.file, self.scripts.get(class.file)?);
        let Node::Class { members, .. } = script[class.node] else { return None };
        let options = decorator_options(&mut self.evaluator, class, script);
        for kind in [Kind::Action, Kind::Mutation, Kind::Getter] {
            let group = self.evaluator.new_object(Some(class), None);
            for &member in script[members].iter().filter(|&&it| kind_of(script, it) == Some(kind)) {
                if let Node::Property { key, value, .. } = script[member]
                    && let Some(name) = script.word(key)
                {
                    group.define(name, self.evaluator.evaluate(file, value));
                }
            }
            options.define(kind.option(), Value::Object(group));
        }
        Some(Value::Object(options))
    }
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
