//! Vuex: where an action is sent, and the URLs that a store's state and getters hold.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::frontend::Engine;
use crate::extract::{
    lang::script::{FunctionId, Node, NodeId, Script},
    scripts::{Call, External, Part, Place, Root, Scripts, Value},
    workspace::FileId,
};

const STORE: &str = "$store";

type Places = FxHashMap<SmolStr, Vec<Place>>;

#[derive(Default)]
pub(super) struct Stores {
    /// The functions of files that speak of actions, by name.
    actions: Option<Places>,
    /// The code of each getter and each piece of state, by name, whichever module has it.
    members: Option<Places>,
    /// What each of those was found to hold, by whether it is a getter; `None` if it is no path.
    paths: FxHashMap<(SmolStr, bool), Option<Value>>,
}

pub(super) fn store(engine: &mut Engine) -> Value {
    engine.external(Root::Global(STORE.into()))
}

/// Whether a parameter is the context of an action, by its name or the members that it takes.
pub(super) fn is_context(script: &Script, parameter: NodeId) -> bool {
    script.has_key(parameter, &["state", "rootState", "getters", "rootGetters"])
        || matches!(script.identifier(parameter), Some("context" | "ctx")) && is_module(script)
}

fn is_module(script: &Script) -> bool {
    script.mentions(&["commit", "namespaced"])
}

/// In a member of `const actions = {…}`, it is the store.
pub(super) fn this(engine: &mut Engine, file: FileId, function: FunctionId) -> Option<Value> {
    let (script, (holder, _)) = (engine.scripts.get(file)?, engine.holder(file, function)?);
    let Node::Declare { target, .. } = script[engine.parent(file, holder)?] else { return None };
    (script.identifier(target)? == "actions" && is_module(script)).then(|| store(engine))
}

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    if call.name == Some("dispatch") {
        return dispatch(engine, call);
    }
    let helper = call.callee.as_external().filter(|it| it.root_name() == "vuex")?.name()?;
    let is_getter = helper == "mapGetters";
    if !is_getter && helper != "mapState" {
        return None;
    }
    let state = store(engine);
    let state = engine.member(&state, "state");
    let computed = engine.new_object(None, Some(Value::Unknown));
    for (key, source) in engine.entries(call.arguments.last()?) {
        match source.as_str() {
            Some(name) if let Some(path) = path(engine, name, is_getter) => {
                let key = if key.parse::<usize>().is_ok() { name.into() } else { key };
                computed.define(key, engine.constant(path));
            }
            Some(_) => {}
            None => computed.define(key, engine.bind(source, None, vec![state.clone()])),
        }
    }
    Some(Value::Object(computed))
}

/// `store.getters.name` or `store.state.module.name`, if it is a path.
pub(super) fn member(engine: &mut Engine, object: &Value, name: &str) -> Option<Value> {
    let owner = object.as_external().filter(|it| matches!(it.root_name(), STORE | "vuex"))?;
    let mut names = owner.chain().take(2).filter_map(External::name);
    let is_getter = names.find_map(|name| match name {
        "getters" | "rootGetters" => Some(true),
        "state" | "rootState" => Some(false),
        _ => None,
    })?;
    path(engine, name, is_getter)
}

fn path(engine: &mut Engine, name: &str, is_getter: bool) -> Option<Value> {
    let key = (SmolStr::from(name.rsplit('/').next()?), is_getter);
    if let Some(known) = engine.domain.stores.paths.get(&key) {
        return known.clone();
    }
    engine.domain.stores.paths.insert(key.clone(), None);
    if engine.domain.stores.members.is_none() {
        engine.domain.stores.members = Some(members(engine));
    }
    let is_of_kind = |it: &&Place| {
        engine
            .scripts
            .get(it.file)
            .is_some_and(|script| matches!(script[it.node], Node::Function(_)) == is_getter)
    };
    let places = engine.domain.stores.members.as_ref()?.get(&key.0)?;
    let &place = places.iter().filter(is_of_kind).exactly_one().ok()?;
    let mut value = engine.evaluate(place.file, place.node);
    if is_getter {
        let store = store(engine);
        let arguments =
            ["state", "getters", "state", "getters"].map(|it| engine.member(&store, it));
        value = engine.apart(|engine| engine.perform(&Call::new(&value, None, &arguments)));
    }
    let found = Some(value).filter(|it| it.alternatives().any(Value::has_slash));
    engine.domain.stores.paths.insert(key, found.clone());
    found
}

/// A piece of state that a mutation assigns is listed twice, and so is not known.
fn members(engine: &mut Engine) -> Places {
    let (scripts, mut members) = (engine.scripts, Places::default());
    for (file, script) in scripts.among(engine.domain.files) {
        let path = scripts.workspace.path(file);
        let is_store = |name: &str| {
            matches!(name, "mutations" | "getters" | "namespaced" | "Store" | "createStore")
        };
        if path.ends_with(".vue") || !path.contains("store") && !script.names().any(is_store) {
            continue;
        }
        let name = |node| script.word(node);
        for (id, node) in script.nodes() {
            let (key, value) = match node {
                Node::Assign { target, .. } if let Node::Member { object, .. } = script[target] => {
                    (name(target).filter(|_| name(object) == Some("state")), NodeId::NONE)
                }
                Node::Property { key, value, .. } => {
                    let holder = engine.parent(file, id).and_then(|it| engine.parent(file, it));
                    let group = match holder.map(|it| script[it]) {
                        Some(Node::Property { key, .. } | Node::Declare { target: key, .. }) => {
                            name(key)
                        }
                        _ => script.function_name(script.function_of(id)),
                    };
                    let group =
                        group.filter(|it| *it != "default").unwrap_or(path).to_ascii_lowercase();
                    (
                        name(key).filter(|_| group.contains("state") || group.contains("getters")),
                        value,
                    )
                }
                _ => continue,
            };
            if let Some(key) = key {
                members.entry(key.into()).or_default().push(Place { file, node: value });
            }
        }
    }
    members
}

/// Follows `dispatch('module/action', payload)` when the payload may hold the URL.
fn dispatch(engine: &mut Engine, call: &Call) -> Option<Value> {
    let (path, payload) = (call.argument(0).as_str()?, call.argument(1));
    let has_text = |value: &Value| value.parts(None).any(|part| matches!(part, Part::Literal(_)));
    let members = payload.as_object().map(|it| it.own_entries()).unwrap_or_default();
    if !has_text(payload) && !members.iter().any(|(_, value)| has_text(value)) {
        return None;
    }
    let (module, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (scripts, files) = (engine.scripts, engine.domain.files);
    let actions = engine.domain.stores.actions.get_or_insert_with(|| actions(scripts, files));
    let mut candidates = actions.get(name)?.clone();
    if candidates.len() > 1 {
        let is_near = |it: &Place| match module.rsplit('/').next() {
            Some("") | None => Some(it.file) == call.site.map(|site| site.file),
            Some(module) => scripts.workspace.path(it.file).contains(module),
        };
        candidates.retain(is_near);
    }
    let [action] = candidates[..] else { return None };
    let (action, arguments) =
        (engine.evaluate(action.file, action.node), [store(engine), payload.clone()]);
    Some(engine.invoke(&Call { site: call.site, ..Call::new(&action, None, &arguments) }))
}

fn actions(scripts: Scripts, files: &[FileId]) -> Places {
    let mut actions = Places::default();
    for (file, script) in scripts.among(files) {
        if !scripts.workspace.path(file).contains("actions") && !script.mentions(&["actions"]) {
            continue;
        }
        for function in script.functions_in(FunctionId::MODULE) {
            if let Some(name) = script.function_name(function) {
                actions
                    .entry(name.into())
                    .or_default()
                    .push(Place { file, node: script[function].node });
            }
        }
    }
    actions
}
