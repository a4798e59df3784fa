//! Class components, read as the options that their decorators stand for.

use std::rc::Rc;

use heck::ToKebabCase;

use super::{
    Vue,
    framework::Mapped,
    options::option,
    syntax::{self, CallSite},
    vuex::Kind,
};
use crate::extract::{
    lang::script::{Node, NodeId, PropertyKind, Script},
    scripts::{Object, Place, Value},
    workspace::FileId,
};

impl Vue<'_> {
    pub(super) fn class_options(&mut self, class: &Rc<Object>) -> Option<Value> {
        let place @ Place { file, node } = class.place?;
        let script = self.scripts.get(file)?;
        let Node::Class { members, .. } = script[node] else { return None };
        let options = self.decorator_options(place, script);
        let [methods, props, emits] =
            [(); 3].map(|()| self.evaluator.new_object(class.place, None));
        for (key, group) in [("methods", &methods), ("props", &props), ("emits", &emits)] {
            let Some(given) = option(&Value::Object(options.clone()), key) else { continue };
            for name in self.declared_names(&given).0 {
                group.define(name.clone(), option(&given, &name).unwrap_or_default());
            }
        }
        for &member in &script[members] {
            let Node::Property { key, value, kind, is_static: false } = script[member] else {
                continue;
            };
            let Some(key) = script.string(key) else { continue };
            if kind == PropertyKind::Value {
                methods.define(key, self.evaluator.evaluate(file, value));
            }
            for &decorator in script.attachments(member) {
                let call = CallSite::at(script, decorator);
                let callee = call.map_or(decorator, |call| call.callee);
                let argument = call.map(|call| self.evaluator.evaluate(file, call.argument(0)));
                let given = argument.as_ref().and_then(Value::as_str);
                match syntax::called_name(script, callee).unwrap_or_default() {
                    "Prop" | "Model" => props.define(key, Value::Unknown),
                    "PropSync" | "ModelSync" => props.define(given.unwrap_or(key), Value::Unknown),
                    "VModel" => props.define("value", Value::Unknown),
                    "Emit" => {
                        emits.define(given.map_or(key.to_kebab_case(), Into::into), Value::Null)
                    }
                    _ => {
                        if let Some(mapped) =
                            self.decorated(file, script, callee, given.unwrap_or(key))
                        {
                            methods.define(key, mapped.into_value(&mut self.evaluator));
                        }
                    }
                }
            }
        }
        for (key, group) in [("methods", methods), ("props", props), ("emits", emits)] {
            options.define(key, Value::Object(group));
        }
        if let Some(parent) = class.prototype() {
            options.define("extends", parent.clone());
        }
        Some(Value::Object(options))
    }

    /// A copy of the options that a class's decorator is given.
    pub(super) fn decorator_options(&mut self, class: Place, script: &Script) -> Rc<Object> {
        let options = self.evaluator.new_object(Some(class), None);
        let decorators = script.attachments(class.node);
        if let Some(decorator) = decorators.iter().find_map(|&it| CallSite::at(script, it)) {
            let given = self.evaluator.evaluate(class.file, decorator.argument(0));
            self.evaluator.copy_members(&options, &given);
        }
        options
    }

    /// The store member that a decorator of vuex-class names: `@Action` or `@loans.Action`.
    fn decorated(
        &mut self,
        file: FileId,
        script: &Script,
        callee: NodeId,
        name: &str,
    ) -> Option<Mapped> {
        let kind = match syntax::called_name(script, callee)? {
            "Action" => Kind::Action,
            "Mutation" => Kind::Mutation,
            "Getter" => Kind::Getter,
            "State" => Kind::State,
            _ => return None,
        };
        let decorator = self.evaluator.evaluate(file, callee);
        let decorator = decorator.as_external().filter(|it| !it.root_name().contains("module"))?;
        let namespace = match decorator.owner()?.result_of("namespace") {
            Some(arguments) => arguments.first()?.as_str()?,
            None => "",
        };
        Some(Mapped::new(kind, namespace, name, Value::Undefined))
    }
}
