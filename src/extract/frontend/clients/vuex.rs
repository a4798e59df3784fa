//! What a Vuex store is to the code that uses it: where an action is sent, and the paths that its
//! state and getters hold. Anything else of it stays symbolic.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::frontend::Engine;
use crate::extract::{
    frontend::reactive::as_state,
    frontend::vue::model::{
        Mapped, startup,
        vuex::{self, Kind, Member},
    },
    interpret::{Call, External, Part, Root, Step, Value},
    lang::script::FunctionId,
    workspace::FileId,
};

const STORE: &str = "$store";

/// By module and name, what each getter gives; `None` if that is no path.
pub(super) type Getters = FxHashMap<(usize, SmolStr), Option<Value>>;

pub(super) fn start_up(engine: &mut Engine) {
    let (apps, scripts) = (engine.domain.apps.clone(), engine.scripts.among(engine.domain.files));
    let signs = ["createStore", "Store", "registerModule", "vuex-module-decorators", "actions"];
    let scripts = scripts.filter(|(_, script)| script.mentions(&signs)).collect_vec();
    let sites = startup::sites(&scripts, |call| {
        matches!(call.name, "createStore" | "Store" | "registerModule")
    });
    startup::reach(engine, &sites);
    vuex::read_stores(engine, &apps, &scripts);
    scripts.iter().for_each(|&(file, script)| vuex::read_loose_modules(engine, file, script));
}

fn store(engine: &mut Engine) -> Value {
    engine.external(Root::Global(STORE.into()))
}

/// What the actions of a module are given: the store, with the module's number as its first step.
fn context(engine: &mut Engine, module: usize) -> Value {
    let store = store(engine);
    store
        .as_external()
        .map_or(Value::Unknown, |it| it.then(Step::Member(module.to_string().into())))
}

/// The module whose context a value was read from, and the members that were read after that.
fn read_from(value: &External) -> (Option<usize>, Vec<&str>) {
    let mut names = value
        .chain()
        .take_while(|it| it.owner().is_some())
        .filter_map(External::name)
        .collect_vec();
    let module = names.last().and_then(|first| first.parse().ok());
    names.truncate(names.len() - usize::from(module.is_some()));
    names.reverse();
    (module, names)
}

fn is_class(engine: &Engine, module: usize) -> bool {
    engine.domain.model.vuex.modules[module].definition.as_object().is_some_and(|it| it.is_class())
}

/// The `this` and the first argument of a function that is an action of one module.
pub(super) fn given(engine: &mut Engine, file: FileId, function: FunctionId) -> Option<[Value; 2]> {
    let vuex = &engine.domain.model.vuex;
    let modules = vuex.actions.get(&(file, function))?;
    let is_one = modules.iter().map(|&it| &vuex.modules[it].keys).all_equal();
    let module = *modules.last().filter(|&&it| !is_class(engine, it))?;
    Some([store(engine), if is_one { context(engine, module) } else { Value::Unknown }])
}

/// The function that a mapped member stands for. Of state and getters, only paths are given.
pub(super) fn mapped(engine: &mut Engine, mapped: &Mapped) -> Option<Value> {
    let (Mapped { kind, path, selector, .. }, store) = (mapped, store(engine));
    if selector.is_function() {
        let module = engine
            .domain
            .model
            .vuex
            .modules
            .iter()
            .position(|it| !path.is_empty() && it.namespace == *path);
        let holder = module.map_or(store, |module| context(engine, module));
        let first = engine.member(&holder, if *kind == Kind::State { "state" } else { "dispatch" });
        return Some(engine.bind(selector.clone(), None, vec![first]));
    }
    if *kind == Kind::Action {
        let dispatch = engine.member(&store, "dispatch");
        return Some(engine.bind(dispatch, None, vec![path.as_str().into()]));
    }
    let members = engine.domain.model.vuex.named(*kind, path).to_vec();
    path_in(engine, *kind, members).map(|path| engine.constant(path))
}

/// Runs the actions that a factory made. Out of context, they would lack what it was given.
pub(super) fn run_made_actions(engine: &mut Engine) {
    let is_made = |it: &Value| it.as_object().and_then(|it| it.is_from_open_scope()) == Some(false);
    for (index, module) in engine.domain.model.vuex.modules.clone().iter().enumerate() {
        let actions = engine.entries(&module.definition.own("actions").unwrap_or_default());
        for action in actions.into_iter().map(|it| it.1).filter(is_made) {
            engine.in_passing(|engine| {
                let mut state = module.definition.own("state").unwrap_or_default();
                if state.is_function() {
                    state = engine.perform(&Call::new(&state, None, &[]));
                }
                let prototype = context(engine, index);
                let context = engine.new_object(None, Some(prototype));
                context.define("state", as_state(&state));
                engine.perform(&Call::new(&action, None, &[Value::Object(context), Value::Unknown]))
            });
        }
    }
}

/// `store.getters.name` or `store.state.module.name`, if it is a path.
pub(super) fn member(engine: &mut Engine, object: &Value, name: &str) -> Option<Value> {
    let (module, names) =
        read_from(object.as_external().filter(|it| matches!(it.root_name(), STORE | "vuex"))?);
    let (vuex, (&first, keys)) = (&engine.domain.model.vuex, names.split_first()?);
    let own = module.filter(|_| !first.starts_with("root")).and_then(|it| vuex.modules.get(it));
    let (kind, members) = match first {
        "getters" | "rootGetters" if keys.is_empty() => {
            let namespace = own.map_or("", |it| &it.namespace);
            (Kind::Getter, vuex.named(Kind::Getter, &format!("{namespace}{name}")).to_vec())
        }
        "state" | "rootState" => {
            let keys =
                keys.iter().fold(own.map_or(String::new(), |it| it.keys.clone()), |keys, key| {
                    keys + key + "/"
                });
            let is_in_reach =
                |store: usize| own.map_or(vuex.origins[store].is_some(), |own| own.store == store);
            let holders =
                vuex.modules.iter().positions(|it| it.keys == keys && is_in_reach(it.store));
            let members = holders.flat_map(|holder| {
                vuex.find_local(holder, Kind::State, name)
                    .into_iter()
                    .filter(move |it| it.module == holder)
            });
            (Kind::State, members.collect())
        }
        _ => return None,
    };
    path_in(engine, kind, members)
}

/// The path that all of these members hold.
fn path_in(engine: &mut Engine, kind: Kind, members: Vec<Member>) -> Option<Value> {
    let paths = members.iter().map(|member| match kind {
        Kind::Getter => getter(engine, member),
        _ => (is_path(&member.value) && !is_assigned(engine, member)).then(|| member.value.clone()),
    });
    paths
        .dedup_by(|a, b| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a.is_same(b)))
        .exactly_one()
        .ok()?
}

fn is_path(value: &Value) -> bool {
    value.alternatives().any(Value::has_slash)
}

/// Whether a file with a mutation or an action of its module assigns to a piece of state.
fn is_assigned(engine: &mut Engine, state: &Member) -> bool {
    let module = engine.domain.model.vuex.modules[state.module].definition.clone();
    ["mutations", "actions"].into_iter().any(|group| {
        let group = engine.member(&module, group);
        let files = engine.entries(&group).into_iter().filter_map(|it| Some(it.1.function()?.0));
        files.dedup().any(|file| !engine.writes_to(file, &state.name).is_empty())
    })
}

fn getter(engine: &mut Engine, getter: &Member) -> Option<Value> {
    let key = (getter.module, getter.name.clone());
    if let Some(known) = engine.domain.getters.get(&key) {
        return known.clone();
    }
    engine.domain.getters.insert(key.clone(), None);
    let context = context(engine, getter.module);
    let arguments =
        ["state", "getters", "rootState", "rootGetters"].map(|it| engine.member(&context, it));
    let found = Some(engine.apart(|it| it.perform(&Call::new(&getter.value, None, &arguments))))
        .filter(is_path);
    engine.domain.getters.insert(key, found.clone());
    found
}

/// Follows `dispatch('module/action', payload)` when the payload may hold the URL.
pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external();
    if call.name != Some("dispatch") && callee.and_then(|it| it.name()) != Some("dispatch") {
        return None;
    }
    let (path, payload) = (call.argument(0).as_str()?, call.argument(1));
    let has_text = |value: &Value| value.parts(None).any(|part| matches!(part, Part::Literal(_)));
    let members = payload.own_entries();
    if !has_text(payload) && !members.iter().any(|(_, value)| has_text(value)) {
        return None;
    }
    let (vuex, is_root) =
        (&engine.domain.model.vuex, call.argument(2).own_truth("root") == Some(true));
    let actions = match callee
        .and_then(|it| read_from(it).0)
        .filter(|&it| !is_root && it < vuex.modules.len())
    {
        Some(module) => vuex.find_local(module, Kind::Action, path),
        None => vuex.find(&engine.domain.apps, call.site?.file, Kind::Action, path),
    };
    let results = actions.iter().map(|action| {
        let (store, arguments) = (store(engine), [context(engine, action.module), payload.clone()]);
        // The action of a class has its context as `this`, and is given the payload alone.
        let (this, arguments) = if is_class(engine, action.module) {
            (None, &arguments[1..])
        } else {
            (Some(&store), &arguments[..])
        };
        engine.invoke(&Call::new(&action.value, this, arguments).at(call.site))
    });
    results.reduce(|_, _| Value::Unknown)
}
