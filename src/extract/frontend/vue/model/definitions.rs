//! How components and plugins are written.

use std::rc::Rc;

use super::classes;
use crate::extract::{
    interpret::{Call, Domain, Evaluator, Js, Value},
    workspace::FileId,
};

/// The options whose members are functions of the instance.
pub const GROUPS: [&str; 5] = ["methods", "computed", "watch", "actions", "getters"];
/// The hooks that run as a component appears.
pub const HOOKS: [&str; 4] = ["created", "beforeMount", "mounted", "activated"];
/// Functions that return the function they are given, changed only in when it runs.
pub const WRAPPERS: [&str; 3] = ["debounce", "throttle", "memoize"];
/// The most option objects that make up one component.
const MAX_LAYERS: usize = 256;

/// The option objects of a component, from the highest priority to the lowest: its own, its mixins
/// from last to first, then its base.
pub type Layers = Rc<[Value]>;

pub fn layers<D: Domain<Dialect = Js>>(evaluator: &mut Evaluator<D>, component: &Value) -> Layers {
    let scripts = evaluator.scripts;
    let (mut layers, mut pending) = (Vec::<Value>::new(), vec![component.clone()]);
    for _ in 0..MAX_LAYERS {
        match pending.pop() {
            None => break,
            Some(Value::Module(file)) if scripts.get(file).is_some() => {
                if evaluator.declares_default(file) || !scripts.has_script_setup(file) {
                    pending.push(exported_options(evaluator, file));
                }
                pending.extend(macro_options(evaluator, file));
            }
            Some(either @ Value::Either(_)) => pending.extend(either.alternatives().cloned()),
            Some(Value::Object(class)) if class.is_class() => {
                pending.extend(classes::options(evaluator, &class));
            }
            Some(options @ Value::Object(_)) if !layers.iter().any(|it| it.is_same(&options)) => {
                pending.extend(option(&options, "extends"));
                if let Some(mixins) = option(&options, "mixins") {
                    pending.extend(evaluator.items(&mixins));
                }
                layers.push(options);
            }
            // A wrapper from a package, such as `toNative(Page)`, keeps the options it is given.
            Some(Value::External(wrapper)) => {
                pending.extend(wrapper.as_call().and_then(|(_, given)| given.last().cloned()));
            }
            Some(_) => {}
        }
    }
    layers.into()
}

/// The argument of `defineOptions`.
fn macro_options<D: Domain<Dialect = Js>>(
    evaluator: &mut Evaluator<D>,
    file: FileId,
) -> Option<Value> {
    let script =
        evaluator.scripts.get(file).filter(|_| evaluator.scripts.has_script_setup(file))?;
    let call = script.calls().find(|call| call.name == "defineOptions")?;
    Some(evaluator.evaluate(file, call.argument(0)))
}

/// A file's default export. A wrapper that cannot be followed keeps the options it is given.
fn exported_options<D: Domain<Dialect = Js>>(evaluator: &mut Evaluator<D>, file: FileId) -> Value {
    let given = evaluator.scripts.get(file).and_then(|script| {
        let (_, value) = script.declaration_of(script.export("default")?)?;
        script.call(value)?.arguments.last().copied()
    });
    match (evaluator.default_export(file), given) {
        (Value::Unknown, Some(given)) => evaluator.evaluate(file, given),
        (exported, _) => exported,
    }
}

/// What the plugin returns in `app.use(plugin, options)`; `None` if the plugin's code is not in the tree.
pub fn install<D: Domain<Dialect = Js>>(
    evaluator: &mut Evaluator<D>,
    call: &Call,
) -> Option<Value> {
    let plugin = call.argument(0);
    let method = evaluator.member(plugin, "install");
    let install = [&method, plugin].into_iter().find(|it| it.is_function())?;
    let arguments = [call.this.cloned().unwrap_or_default(), call.argument(1).clone()];
    Some(evaluator.invoke(&Call::new(install, Some(plugin), &arguments).at(call.site)))
}

/// `Vue.extend(options)` and `Base.extend(options)`.
pub fn extend<D: Domain<Dialect = Js>>(evaluator: &mut Evaluator<D>, call: &Call) -> Option<Value> {
    let (base, options) = (call.this?, call.argument(0));
    if !matches!(base, Value::Object(_) | Value::Module(_)) {
        // Clients and utilities have an `extend` too.
        let is_options = ["data", "template", "render", "components", "props", "mixins", "name"]
            .iter()
            .chain(&GROUPS)
            .chain(&HOOKS)
            .any(|key| options.own(key).is_some());
        return (is_options || is_vue_itself(base)).then(|| options.clone());
    }
    let extended = evaluator.new_object(options.place(), None);
    evaluator.copy_members(&extended, options);
    extended.define("extends", base.clone());
    Some(Value::Object(extended))
}

pub fn is_vue_itself(value: &Value) -> bool {
    value.as_external().is_some_and(|it| matches!(it.name(), Some("vue" | "Vue")))
}

/// An own member of an object, or of any of a value's alternatives.
pub fn option(object: &Value, key: &str) -> Option<Value> {
    object.alternatives().find_map(|object| object.own(key))
}
