//! Class components, read as the options that their decorators stand for.

use std::rc::Rc;

use heck::ToKebabCase;
use smol_str::SmolStr;

use super::{Mapped, option, vuex::Kind};
use crate::extract::{
    interpret::{Domain, Evaluator, Object, Place, Value},
    lang::script::{Node, NodeId, PropertyKind, Script},
    workspace::FileId,
};

pub(super) fn options<D: Domain>(
    evaluator: &mut Evaluator<D>,
    class: &Rc<Object>,
) -> Option<Value> {
    let place @ Place { file, node } = class.place?;
    let script = evaluator.scripts.get(file)?;
    let Node::Class { members, .. } = script[node] else { return None };
    let options = decorator_options(evaluator, place, script);
    let [methods, props, emits] = [(); 3].map(|()| evaluator.new_object(class.place, None));
    for (key, group) in [("methods", &methods), ("props", &props), ("emits", &emits)] {
        let Some(given) = option(&Value::Object(options.clone()), key) else { continue };
        for name in declared_names(evaluator, &given).0 {
            group.define(name.clone(), option(&given, &name).unwrap_or_default());
        }
    }
    for &member in &script[members] {
        let Node::Property { key, value, kind, is_static: false } = script[member] else {
            continue;
        };
        let Some(key) = script.string(key) else { continue };
        if kind == PropertyKind::Value {
            methods.define(key, evaluator.evaluate(file, value));
        }
        for &decorator in script.attachments(member) {
            let call = script.call(decorator);
            let callee = call.map_or(decorator, |call| call.callee);
            let argument = call.map(|call| evaluator.evaluate(file, call.argument(0)));
            let given = argument.as_ref().and_then(Value::as_str);
            match script.called_name(callee).unwrap_or_default() {
                "Prop" | "Model" => props.define(key, Value::Unknown),
                "PropSync" | "ModelSync" => props.define(given.unwrap_or(key), Value::Unknown),
                "VModel" => props.define("value", Value::Unknown),
                "Emit" => emits.define(given.map_or(key.to_kebab_case(), Into::into), Value::Null),
                _ => {
                    if let Some(mapped) =
                        decorated(evaluator, file, script, callee, given.unwrap_or(key))
                    {
                        methods.define(key, mapped.into_value(evaluator));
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
pub(super) fn decorator_options<D: Domain>(
    evaluator: &mut Evaluator<D>,
    class: Place,
    script: &Script,
) -> Rc<Object> {
    let options = evaluator.new_object(Some(class), None);
    let decorators = script.attachments(class.node);
    if let Some(decorator) = decorators.iter().find_map(|&it| script.call(it)) {
        let given = evaluator.evaluate(class.file, decorator.argument(0));
        evaluator.copy_members(&options, &given);
    }
    options
}

/// The store member that a decorator of vuex-class names: `@Action` or `@loans.Action`.
fn decorated<D: Domain>(
    evaluator: &mut Evaluator<D>,
    file: FileId,
    script: &Script,
    callee: NodeId,
    name: &str,
) -> Option<Mapped> {
    let kind = match script.called_name(callee)? {
        "Action" => Kind::Action,
        "Mutation" => Kind::Mutation,
        "Getter" => Kind::Getter,
        "State" => Kind::State,
        _ => return None,
    };
    let decorator = evaluator.evaluate(file, callee);
    let decorator = decorator.as_external().filter(|it| !it.root_name().contains("module"))?;
    let namespace = match decorator.owner()?.result_of("namespace") {
        Some(arguments) => arguments.first()?.as_str()?,
        None => "",
    };
    Some(Mapped::new(kind, namespace, name, Value::Undefined))
}

/// The strings of a list or the keys of an object, and whether there are no others.
pub fn declared_names<D: Domain>(
    evaluator: &mut Evaluator<D>,
    declared: &Value,
) -> (Vec<SmolStr>, bool) {
    let is_whole = declared.is_nullish() || declared.as_object().is_some_and(|it| !it.is_open());
    let entries = evaluator.entries(declared).into_iter();
    let names = match declared.is_array() {
        true => entries.filter_map(|(_, name)| name.as_str().map(SmolStr::from)).collect(),
        false => entries.map(|(name, _)| name).collect(),
    };
    (names, is_whole)
}
