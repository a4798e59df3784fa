//! Vuex: where an action is sent, and the URLs that a store's state and getters hold.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::frontend::Engine;
use crate::extract::{
    frontend::vue::definitions,
    interpret::{Call, External, Part, Place, Root, Scripts, Value},
    lang::script::{FunctionId, Node, NodeId, Script},
    workspace::FileId,
};

const STORE: &str = "$store";
/// The most modules whose actions are run, which bounds a module that holds itself.
const MAX_MODULES: usize = 2_000;

type Places = FxHashMap<SmolStr, Vec<Place>>;

#[derive(Default)]
pub(super) struct Stores {
    /// The functions of files that speak of actions, by name.
    actions: Option<Places>,
    /// The code of each getter and each piece of state, by name, whichever module has it.
    members: Option<Places>,
    /// What each of those was found to hold, by whether it is a getter; `None` if it is no path.
    paths: FxHashMap<(SmolStr, bool), Option<Value>>,
    /// The options of each store, and each module that is registered later.
    roots: Vec<Value>,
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
    let callee = call.callee.as_external();
    let is_vuex = callee.is_some_and(|it| matches!(it.root_name(), "vuex" | "Vuex"));
    let name = callee.and_then(|it| it.name()).or(call.name)?;
    match name {
        _ if name == "dispatch" || call.name == Some("dispatch") => dispatch(engine, call),
        "mapGetters" | "mapState" | "mapActions" if is_vuex => map(engine, call, name),
        "createStore" | "Store" | "registerModule" if engine.is_lasting() => {
            engine.domain.stores.roots.extend(
                call.arguments
                    .iter()
                    .find(|it| it.as_object().is_some() && !it.is_array())
                    .cloned(),
            );
            None
        }
        _ => None,
    }
}

/// Of state and getters, only those that hold a path are given.
fn map(engine: &mut Engine, call: &Call, helper: &str) -> Option<Value> {
    let store = store(engine);
    let namespace = definitions::mapped_source(call).and_then(Value::as_str).unwrap_or_default();
    let mapped = engine.new_object(None, Some(Value::Unknown));
    for (key, source) in definitions::mapped_members(engine, call.arguments.last()?) {
        let member = match source.as_str() {
            Some(name) if helper == "mapActions" => {
                let action = format!("{}/{name}", namespace.trim_end_matches('/'));
                let dispatch = engine.member(&store, "dispatch");
                engine.bind(dispatch, None, vec![action.as_str().into()])
            }
            Some(name) if let Some(path) = path(engine, name, helper == "mapGetters") => {
                engine.constant(path)
            }
            Some(_) => continue,
            None => {
                let state = engine.member(&store, "state");
                engine.bind(source, None, vec![state])
            }
        };
        mapped.define(key, member);
    }
    Some(Value::Object(mapped))
}

/// Runs the actions that a factory made. Out of context, they would lack what it was given.
pub(super) fn run_made_actions(engine: &mut Engine) {
    let mut pending = std::mem::take(&mut engine.domain.stores.roots);
    for _ in 0..MAX_MODULES {
        let Some(module) = pending.pop() else { return };
        let mut group =
            |name| engine.entries(&module.own(name).unwrap_or_default()).into_iter().map(|it| it.1);
        pending.extend(group("modules"));
        let is_made =
            |it: &Value| it.as_object().and_then(|it| it.is_from_open_scope()) == Some(false);
        for action in group("actions").filter(is_made) {
            engine.in_passing(|engine| {
                let state = module.own("state").unwrap_or_default();
                let state = if state.is_function() {
                    engine.perform(&Call::new(&state, None, &[]))
                } else {
                    state
                };
                let store = store(engine);
                let context = engine.new_object(None, Some(store));
                context.define("state", engine.as_state(&state));
                engine.perform(&Call::new(&action, None, &[Value::Object(context), Value::Unknown]))
            });
        }
    }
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
