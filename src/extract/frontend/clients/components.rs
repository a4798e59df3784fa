//! The instances of Vue components and Pinia stores, as values.

use std::{collections::BTreeMap, rc::Rc};

use itertools::Itertools;
use smol_str::SmolStr;

use super::{frontend::Engine, provided::COMPONENT, vuex};
use crate::extract::{
    frontend::reactive::as_state,
    frontend::vue::model::{
        Mapped,
        definitions::{self, HOOKS},
        pinia,
        this::Owner,
        vuex::Kind,
    },
    interpret::{Call, Object, Place, Root, Value},
    lang::script::{NodeId, Script},
    workspace::FileId,
};

#[derive(Default)]
pub(super) struct Components {
    /// A component has a blank id.
    instances: BTreeMap<pinia::Key, Value>,
}

impl Components {
    pub fn forget(&mut self, file: FileId) {
        let first = |file| (Place { file, node: NodeId::NONE }, SmolStr::default());
        let own = self.instances.extract_if(first(file)..first(FileId(file.0 + 1)), |_, _| true);
        own.for_each(|(_, instance)| free(&instance));
    }
}

impl Drop for Components {
    fn drop(&mut self) {
        self.instances.values().for_each(free);
    }
}

/// An instance and its bound methods hold one another.
fn free(instance: &Value) {
    instance.as_object().inspect(|it| it.clear());
}

/// A class has its instances as any other class does.
pub(super) fn of(engine: &mut Engine, owner: Owner) -> Option<Value> {
    match owner {
        Owner::File(file) => Some(match options_of(engine, &Value::Module(file)) {
            Some(options) => instance(engine, &options),
            None => inherited(engine),
        }),
        Owner::Options(place) => {
            let options = engine.evaluate(place.file, place.node);
            (!options.as_object()?.is_class()).then(|| instance(engine, &options))
        }
    }
}

/// The options object behind `defineComponent(…)`, `Vue.extend(…)` or an imported component.
fn options_of(engine: &mut Engine, value: &Value) -> Option<Value> {
    let value = if let Value::Module(file) = value { &engine.default_export(*file) } else { value };
    let wrapped = value.as_external().and_then(|it| it.as_call()?.1.last());
    Some(wrapped.unwrap_or(value).clone()).filter(|it| it.place().is_some() && !it.is_function())
}

fn inherited(engine: &mut Engine) -> Value {
    engine.external(Root::Global(COMPONENT.into()))
}

fn instance(engine: &mut Engine, options: &Value) -> Value {
    instance_named(engine, options, SmolStr::default())
}

fn instance_named(engine: &mut Engine, options: &Value, id: SmolStr) -> Value {
    let Some(place) = options.place() else { return Value::Unknown };
    let key = (place, id);
    if let Some(instance) = engine.domain.components.instances.get(&key) {
        return instance.clone();
    }
    engine.apart(|engine| {
        let prototype = inherited(engine);
        let instance = engine.new_object(Some(place), Some(prototype));
        let this = Value::Object(instance.clone());
        engine.domain.components.instances.insert(key, this.clone());
        let global = engine.domain.model.mixins.iter().flat_map(|it| it.1.iter().rev());
        let mut layers = global.unique_by(|it| it.place()).cloned().collect_vec();
        layers.extend(definitions::layers(engine, options).iter().rev().cloned());
        layers.iter().for_each(|layer| add_members(engine, &instance, layer));
        layers.iter().for_each(|layer| add_state(engine, &instance, layer));
        instance.backdate(2);
        this
    })
}

fn option(engine: &mut Engine, options: &Value, name: &str) -> Vec<(SmolStr, Value)> {
    let group = engine.member(options, name);
    let members = engine.entries(&group).into_iter();
    members
        .filter_map(|(name, member)| match Mapped::from_value(&member) {
            Some(mapped) => Some((name, from_store(engine, &mapped)?)),
            None => Some((name, member)),
        })
        .collect()
}

/// The method or computed property that a map helper makes.
fn from_store(engine: &mut Engine, mapped: &Mapped) -> Option<Value> {
    if mapped.store.is_nullish() {
        return vuex::mapped(engine, mapped);
    }
    if mapped.selector.is_function() {
        return Some(engine.bind(mapped.selector.clone(), None, vec![mapped.store.clone()]));
    }
    let member = engine.member(&mapped.store, &mapped.path);
    Some(if mapped.kind == Kind::Action { member } else { engine.constant(member) })
}

fn add_members(engine: &mut Engine, instance: &Rc<Object>, options: &Value) {
    let this = Value::Object(instance.clone());
    for (name, declared) in option(engine, options, "props") {
        let default = engine.member(&declared, "default");
        let default = Some(default).filter(|it| it.as_str().is_some_and(|it| it.contains('/')));
        let name = declared.as_str().map_or(name, SmolStr::from);
        instance.define(name, default.unwrap_or_default().or_anything());
    }
    for (name, key) in option(engine, options, "inject") {
        let name = if name.parse::<usize>().is_ok() { key.as_key().unwrap_or(name) } else { name };
        let key = if key.as_object().is_some() { engine.member(&key, "from") } else { key };
        let provided = &engine.domain.provided;
        let value = provided.inject(&key).or_else(|| provided.inject(&name.as_str().into()));
        instance.define(name, value.unwrap_or_default());
    }
    for group in ["methods", "actions"] {
        for (name, method) in option(engine, options, group) {
            let bound = method
                .is_function()
                .then(|| engine.bind(method.clone(), Some(this.clone()), Vec::new()));
            instance.define(name, bound.unwrap_or(method));
        }
    }
    for group in ["computed", "getters"] {
        for (name, computed) in option(engine, options, group) {
            // `mapStores` gives the stores themselves.
            if computed.as_object().is_some_and(|it| it.prototype().is_some()) {
                instance.define(name, computed);
                continue;
            }
            let function =
                if computed.is_function() { computed } else { engine.member(&computed, "get") };
            let function = engine.bind(function, None, vec![this.clone()]);
            instance.define(name, engine.getter(function));
        }
    }
}

fn add_state(engine: &mut Engine, instance: &Rc<Object>, options: &Value) {
    let this = Value::Object(instance.clone());
    for name in ["setup", "data", "state"] {
        let mut state = engine.member(options, name);
        if state.is_function() {
            state = engine.call_with(&state, Some(&this), &[this.clone(), Value::Unknown]);
        }
        if name != "setup" {
            as_state(&state);
        }
        for (key, value) in engine.entries(&state) {
            let value = engine.unref(&value);
            instance.define(
                key.clone(),
                if name == "state" { as_shared(engine, options, &key, value) } else { value },
            );
        }
    }
}

/// Any file may change the state of a store, so a path there is only a first value if another file
/// assigns to a member of that name, binds an input to one, or patches a store.
fn as_shared(engine: &Engine, store: &Value, key: &str, value: Value) -> Value {
    let home = store.place().map(|it| it.file);
    let changes = |(file, script): (FileId, &Script)| {
        Some(file) != home
            && script.mentions(&[key])
            && (script.mentions(&["$patch"])
                || script
                    .assigned(|it| {
                        script.identifier(it) == Some(key)
                            || script.object_of(it).and_then(|it| script.identifier(it))
                                == Some(key)
                    })
                    .is_some())
    };
    if value.has_slash() && engine.scripts.among(engine.domain.files).any(changes) {
        value.or_anything()
    } else {
        value
    }
}

/// Runs the hooks and methods that a component inherits, which may read a URL that the component supplies.
pub(super) fn run_inherited(engine: &mut Engine, file: FileId) {
    let inherits = |script: &Script| script.mentions(&["mixins", "extends", "extend"]);
    if !engine.scripts.is_component(file) || !engine.scripts.get(file).is_some_and(inherits) {
        return;
    }
    let Some(options) = options_of(engine, &Value::Module(file)) else { return };
    let this = instance(engine, &options);
    for layer in definitions::layers(engine, &options).iter().skip(1).rev() {
        for hook in HOOKS {
            let hook = engine.member(layer, hook);
            engine.apart(|engine| engine.call_with(&hook, Some(&this), &[]));
        }
        for (_, method) in option(engine, layer, "methods") {
            let arguments = [const { Value::Unknown }; 4];
            let call = Call { is_used: false, ..Call::new(&method, Some(&this), &arguments) };
            engine.in_passing(|engine| engine.invoke(&call));
        }
    }
}

/// Runs the `provide` option of each component.
pub(super) fn provide_options(engine: &mut Engine) {
    let files = engine.scripts.among(engine.domain.files);
    for (file, script) in files.filter(|(_, script)| script.mentions(&["provide"])) {
        for (node, _) in script.nodes().filter(|&(node, _)| script.has_key(node, &["provide"])) {
            let options = engine.evaluate(file, node);
            let mut provided = options.own("provide").unwrap_or_default();
            if provided.is_function() {
                let this = instance(engine, &options);
                provided =
                    engine.apart(|engine| engine.perform(&Call::new(&provided, Some(&this), &[])));
            }
            for (key, value) in engine.entries(&provided) {
                engine.domain.provided.provide(&Value::String(key), &value);
            }
        }
    }
}

/// `this.$root`, where the tree creates one app only.
pub(super) fn root(engine: &mut Engine) -> Option<Value> {
    let only = engine.domain.model.roots.values().exactly_one().ok()?.clone();
    options_of(engine, &only).map(|options| instance(engine, &options))
}

/// The store that a Pinia hook returns.
pub(super) fn store(engine: &mut Engine, call: &Call) -> Option<Value> {
    let hook = call.callee.as_external()?;
    let (key, definition) = pinia::definition(engine.scripts, hook)?;
    if !definition.is_function() {
        return Some(instance_named(engine, definition, key.1));
    }

    if !engine.domain.components.instances.contains_key(&key) {
        engine.domain.components.instances.insert(key.clone(), Value::Unknown);
        let store = engine.apart(|engine| {
            let returned = pinia::groups(engine, hook).pop().unwrap_or_default();
            let store = engine.new_object(None, Some(Value::Unknown));
            engine.entries(&returned).into_iter().for_each(|(key, it)| {
                let value = engine.unref(&it);
                store.define(key.clone(), as_shared(engine, definition, &key, value));
            });
            Value::Object(store)
        });
        engine.domain.components.instances.insert(key.clone(), store);
    }
    engine.domain.components.instances.get(&key).cloned()
}
