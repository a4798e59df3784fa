//! Values that reach a component without an import: plugins, provide and inject, React contexts.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    components,
    frontend::{Engine, is_service},
    libraries, platform,
};
use crate::extract::{
    frontend::vue::model::definitions,
    interpret::{Call, Place, Root, Step, Value},
};

/// The global that stands for what every Vue component inherits.
pub(super) const COMPONENT: &str = "Vue component";

#[derive(Default)]
pub(super) struct Provided {
    /// The members of every component, such as `$http`.
    members: FxHashMap<SmolStr, Value>,
    injectable: FxHashMap<Key, Value>,

    /// What `$.ajaxSetup` was given.
    pub ajax_defaults: Vec<Value>,
    has_vue_resource: Option<bool>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(SmolStr),
    /// A symbol or context, by where it is made.
    Made(Place),
}

impl Key {
    fn of(value: &Value) -> Option<Self> {
        let made = || value.as_external()?.chain().find_map(|link| link.site());
        value.as_key().map(Self::Name).or_else(|| made().map(Self::Made))
    }
}

/// Something unknown never displaces something known, as setup code also runs out of context.
fn add<K: std::hash::Hash + Eq>(table: &mut FxHashMap<K, Value>, key: K, value: &Value) {
    let known = table.remove(&key);
    let values = known.iter().chain([value]).flat_map(Value::alternatives);
    let values = values.filter(|it| !it.is_nullish() && !matches!(it, Value::Unknown));
    let made_at = |it: &Value| it.place().or_else(|| it.as_external()?.site());
    let mut distinct: Vec<&Value> = Vec::new();
    for value in values {
        if !distinct.iter().any(|it| made_at(it).is_some() && made_at(it) == made_at(value)) {
            distinct.push(value);
        }
    }
    if !distinct.is_empty() {
        table.insert(key, Value::any_of(distinct.into_iter().cloned()));
    }
}

impl Provided {
    pub fn provide(&mut self, key: &Value, value: &Value) {
        if let Some(key) = Key::of(key) {
            add(&mut self.injectable, key, value);
        }
    }

    pub fn has_member(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub fn inject(&self, key: &Value) -> Option<Value> {
        self.injectable.get(&Key::of(key)?).cloned()
    }

    /// Nuxt's way: the value is also the member `$name`.
    fn provide_member(&mut self, name: &str, value: &Value) {
        add(&mut self.members, format!("${name}").into(), value);
    }
}

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let name = call.callee.external_name().or(call.name)?;
    let (first, second) = (call.argument(0), call.argument(1));
    let is_setup = engine.is_lasting();
    match name {
        "inject" if matches!(call.callee, Value::Unknown) && call.this.is_none() && is_setup => {
            engine.domain.provided.provide_member(first.as_str()?, second);
        }
        "inject" | "useContext" => return engine.domain.provided.inject(first),
        "provide" if is_setup => {
            engine.domain.provided.provide(first, second);
            engine.domain.provided.provide_member(first.as_str()?, second);
        }
        "defineNuxtPlugin" if is_setup => {
            let setup =
                if first.is_function() { first.clone() } else { engine.member(first, "setup") };
            let returned = engine.call(&setup, &[Value::Unknown]);
            let provided = engine.member(&returned, "provide");
            for (name, value) in engine.entries(&provided) {
                engine.domain.provided.provide_member(&name, &value);
            }
        }
        "ajaxSetup" if is_setup => engine.domain.provided.ajax_defaults.push(first.clone()),
        "use" if is_setup => install(engine, call)?,
        _ => return None,
    }
    Some(call.this.cloned().unwrap_or_default())
}

/// `app.use(plugin, options)`, where that adds members.
fn install(engine: &mut Engine, call: &Call) -> Option<()> {
    let (plugin, options) = (call.argument(0), call.argument(1));
    if plugin.as_external().is_some_and(|it| it.root_name() == "vue-axios") {
        let is_table = options.as_object().is_some();
        let named = ["$http", "axios"].map(|name| (name.into(), options.clone()));
        for (name, client) in if is_table { engine.entries(options) } else { named.into() } {
            add(&mut engine.domain.provided.members, name.clone(), &client);
            engine.assign(call.this?, &name, client, call.site?);
        }
        return Some(());
    }
    // What a plugin of Pinia returns becomes a member of every store.
    call.callee.as_external().filter(|it| it.root_name() == "pinia")?;
    let returned = definitions::install(engine, call)?;
    for (name, value) in engine.entries(&returned) {
        add(&mut engine.domain.provided.members, name, &value);
    }
    Some(())
}

/// `<Context.Provider value={…}>`.
pub(super) fn element(engine: &mut Engine, element: &Call) {
    let is_context = element
        .callee
        .as_external()
        .is_some_and(|it| it.chain().any(|it| it.name() == Some("createContext")));
    if is_context && engine.is_lasting() {
        let value = engine.member(element.argument(0), "value");
        engine.domain.provided.provide(element.callee, &value);
    }
}

pub(super) fn assign(
    engine: &mut Engine,
    object: &Value,
    name: &str,
    value: &Value,
    target: Place,
) {
    let script = engine.scripts.get(target.file);
    let written = script.and_then(|script| script.identifier(script.object_of(target.node)?));
    let owner = object.external_name().or(written);
    let is_shared = matches!(owner, Some("prototype" | "globalProperties"))
        || (owner == Some("store") && is_service(value));
    if is_shared && engine.is_lasting() {
        add(&mut engine.domain.provided.members, name.into(), value);
    }
}

/// Members that start with `$` are found on anything that may be a component, a store or the app.
pub(super) fn member(engine: &mut Engine, object: &Value, name: &str) -> Option<Value> {
    let external = object.as_external();
    if external.is_some_and(|it| it.assigned(name).is_some()) {
        return None;
    }
    if external.is_some_and(|it| it.from.is_none() && it.root_name() == "window") {
        // A page that has a global axios has one axios, which its modules import too.
        return (name == "axios").then(|| engine.external(Root::Package(name.into())));
    }
    let is_component = external.is_some_and(|it| it.from.is_none() && it.root_name() == COMPONENT);
    let is_shared = name.len() > 1
        && name.starts_with('$')
        && object.as_object().is_none_or(|it| it.prototype().is_none());
    if !is_component && (!is_shared || external.is_some_and(libraries::is_client)) {
        return None;
    }
    if let Some(value) = engine.domain.provided.members.get(name) {
        return Some(value.clone());
    }
    let is_configured = engine.domain.config.clients.iter().any(|client| client.word() == name);
    match name {
        _ if is_configured => Some(engine.external(Root::Global(name.into()))),
        "$http" | "$axios" | "axios" => Some(default_client(engine, name)),
        "$root" if let Some(root) = components::root(engine) => Some(root),
        "$inertia" | "$fetch" | "$router" | "$store" => {
            Some(engine.external(Root::Global(name.into())))
        }
        _ => is_component.then_some(Value::Unknown),
    }
}

/// What vue-resource and Nuxt's axios module install.
fn default_client(engine: &mut Engine, name: &str) -> Value {
    let (scripts, files) = (engine.domain.scripts, engine.domain.files);
    let has_resource = || {
        scripts
            .among(files)
            .any(|(_, script)| script.imports.iter().any(|&it| &script[it] == "vue-resource"))
    };
    if name == "$http" && *engine.domain.provided.has_vue_resource.get_or_insert_with(has_resource)
    {
        let vue = engine.external(Root::Package("vue".into()));
        return engine.member(&vue, "http");
    }
    let axios = engine.external(Root::Package("axios".into()));
    let apps = engine.domain.scripts.modules.nuxt_apps();
    let configured = apps
        .iter()
        .filter_map(|app| app.layers.first())
        .find(|it| it.config.get("axios.baseURL").as_str().is_some());
    let made = configured.and_then(|layer| {
        let base = platform::setting(engine, layer.config.get("axios.baseURL"), "API_URL");
        let arguments = [engine.object([("baseURL".into(), base)])].into();
        let site = Place { file: layer.file, node: Default::default() };
        Some(engine.member(&axios, "create").as_external()?.then(Step::Call {
            arguments,
            site,
            is_new: false,
        }))
    });
    let client = made.unwrap_or(axios);
    if client.as_external().is_some_and(|it| it.from.is_some()) {
        add(&mut engine.domain.provided.members, name.into(), &client);
    }
    client
}
