//! What the functions of Vue and its libraries do, as far as the evaluator must know.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{definitions, vuex::Kind};
use crate::extract::{
    frontend::conventions::{self, Browser},
    interpret::{Call, Domain, Evaluator, External, Js, Part, Place, Root, Scripts, Step, Value},
    workspace::{FileId, paths},
};

/// Functions that return the function they are given, changed only in when it runs.
pub(super) const WRAPPERS: [&str; 3] = ["debounce", "throttle", "memoize"];
/// The key under which a [`Mapped`] keeps its parts. No code can spell it.
const MAPPED: &str = "\0mapped";
/// The global that stands for a promise's `resolve`.
const RESOLVE: &str = "\0resolve";

#[derive(Default)]
pub(super) struct Framework {
    /// See [`super::apps::framework_files`].
    pub own_files: FxHashSet<FileId>,
    /// The calls that set an app up, in the order in which they ran.
    pub setups: Vec<Setup>,
    /// The sites of those calls, and of the others that start-up must reach.
    pub reached: FxHashSet<Place>,
    /// What the promises that are being made have resolved to.
    resolved: Vec<Value>,
}

pub(super) struct Setup {
    pub action: Action,
    pub site: Place,
    /// The file whose code led to the call.
    pub origin: FileId,
    pub receiver: Value,
    pub arguments: [Value; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Component,
    Mixin,
    NuxtComponent,
    NuxtFolder,
    Store,
    StoreModule,
    Router,
    Routes,
}

/// A member that a map helper or a decorator takes from a store.
pub(super) struct Mapped {
    pub kind: Kind,
    pub path: SmolStr,
    /// For Pinia, the store.
    pub store: Value,
}

type Eval<'p> = Evaluator<'p, Framework>;

impl Domain for Framework {
    type Dialect = Js;
    type Conventions = Browser;

    fn runs_top_level(scripts: Scripts, file: FileId) -> bool {
        !scripts.has_script_setup(file)
    }

    fn call(evaluator: &mut Eval, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        if call.callee.place().is_some_and(|it| evaluator.domain.own_files.contains(&it.file)) {
            let vue = evaluator.external(Root::Package("vue".into()));
            let callee = call.name.map(|name| evaluator.member(&vue, name)).unwrap_or_default();
            return Some(evaluator.invoke(&Call { callee: &callee, ..*call }));
        }
        if call.callee.as_object().is_some() {
            return (WRAPPERS.contains(&call.name?) && first.is_function()).then(|| first.clone());
        }
        let external = call.callee.as_external();
        let name = external.and_then(|it| it.name()).or(call.name)?;
        let action = match name {
            "defineComponent" | "defineNuxtComponent" => {
                // `defineComponent(setup, options)` has its options last.
                return call
                    .arguments
                    .get(usize::from(first.is_function()))
                    .or(Some(first))
                    .cloned();
            }
            "getModule" if first.as_object().is_some_and(|it| it.is_class()) => {
                return Some(evaluator.member(first, "prototype"));
            }
            "extend" if call.arguments.len() == 1 => return definitions::extend(evaluator, call),
            "mixins" | "Mixins" | "vue-typed-mixins" => {
                let mixins = evaluator.array(call.arguments.to_vec());
                return Some(evaluator.object([("mixins".into(), mixins)]));
            }
            "require" if first.as_object().is_some() => {
                let specifier = evaluator.member(first, "0");
                return Some(evaluator.import(call.site?.file, specifier.as_str()?));
            }
            "require" if matches!(first, Value::Text(_)) => {
                let arguments = [in_production(first)];
                return Some(evaluator.perform(&Call { arguments: &arguments, ..*call }));
            }
            "Promise" if call.is_new && first.is_function() => {
                return Some(promise(evaluator, first));
            }
            RESOLVE => {
                evaluator.domain.resolved.push(first.clone());
                return Some(Value::Undefined);
            }
            "basename" | "parse" if external?.root_name().contains("path") => {
                return file_name(evaluator, name, call);
            }
            "use" | "createApp" | "createSSRApp" => {
                evaluator.domain.reached.extend(call.site);
                if name != "use" {
                    return None;
                }
                definitions::install(evaluator, call);
                return Some(call.this.cloned().unwrap_or_default());
            }
            "component" if call.arguments.len() == 2 => Action::Component,
            "mixin" => Action::Mixin,
            "addComponent" => Action::NuxtComponent,
            "addComponentsDir" => Action::NuxtFolder,
            "registerModule" => Action::StoreModule,
            "addRoute" | "addRoutes" => Action::Routes,
            _ if makes_router(external?) => Action::Router,
            _ if makes_store(external?) => Action::Store,
            _ => {
                return map_helper(evaluator, call, external?)
                    .or_else(|| conventions::helper(evaluator, call));
            }
        };
        let site = call.site?;
        let origin = evaluator.outermost(site).file;
        let receiver = call.this.cloned().unwrap_or_default();
        let arguments = [first.clone(), call.argument(1).clone()];
        evaluator.domain.reached.insert(site);
        let setup = Setup { action, site, origin, receiver: receiver.clone(), arguments };
        evaluator.domain.setups.push(setup);
        match action {
            // Vue 2's `Vue.component` gives the component, and Vue 3's `app.component` the app.
            Action::Component if definitions::is_vue_itself(&receiver) => {
                Some(call.argument(1).clone())
            }
            Action::Component | Action::Mixin => Some(receiver),
            _ => None,
        }
    }

    fn member(evaluator: &mut Eval, _object: &Value, name: &str) -> Option<Value> {
        matches!(name, "$router" | "$store").then(|| evaluator.external(Root::Global(name.into())))
    }
}

pub(super) fn makes_router(callee: &External) -> bool {
    match callee.name() {
        Some("createRouter") => !callee.root_name().contains("h3"),
        Some("vue-router" | "VueRouter") => true,
        Some("Router") => callee.root_name() == "vue-router",
        _ => false,
    }
}

pub(super) fn makes_store(callee: &External) -> bool {
    matches!(callee.name(), Some("createStore" | "Store"))
        && (callee.package().is_none() || callee.root_name().contains("vuex"))
}

/// What `new Promise(executor)` resolves to, as loaders that retry or time out are written with it.
fn promise(evaluator: &mut Eval, executor: &Value) -> Value {
    let earlier = evaluator.domain.resolved.len();
    let resolve = evaluator.external(Root::Global(RESOLVE.into()));
    evaluator.call(executor, &[resolve, Value::Unknown]);
    let resolved = evaluator.domain.resolved.split_off(earlier);
    if resolved.is_empty() { Value::Unknown } else { Value::any_of(resolved) }
}

/// `path.basename` and `path.parse`, which give components their names.
fn file_name(evaluator: &mut Eval, function: &str, call: &Call) -> Option<Value> {
    let path = call.argument(0).as_str()?;
    let name = paths::file_name(path);
    if function == "parse" {
        return Some(
            evaluator
                .object([("name".into(), paths::stem(path).into()), ("base".into(), name.into())]),
        );
    }
    let extension = if call.arguments.len() > 1 { call.argument(1).as_str()? } else { "" };
    Some(name.strip_suffix(extension).unwrap_or(name).into())
}

/// A text as it is in a production build, such as the path in `require('./load.' + NODE_ENV)`.
fn in_production(text: &Value) -> Value {
    Value::text(text.parts(None).map(|part| match part {
        Part::Hole(Value::External(hole), _) if hole.env_key() == Some("NODE_ENV") => {
            Part::Literal("production".into())
        }
        part => part,
    }))
}

fn map_helper(evaluator: &mut Eval, call: &Call, helper: &External) -> Option<Value> {
    let kind = match helper.name()? {
        "mapActions" => Kind::Action,
        "mapMutations" => Kind::Mutation,
        "mapGetters" => Kind::Getter,
        "mapState" | "mapWritableState" => Kind::State,
        "mapStores" => {
            let stores = call.arguments.iter().filter_map(|hook| {
                let id = super::pinia::id(hook)?;
                Some((format!("{id}Store").into(), store_of(hook, call)))
            });
            return Some(evaluator.object(stores));
        }
        _ => return None,
    };
    let names = call.arguments.last().filter(|it| it.as_object().is_some())?;
    let (namespace, store) = match definitions::mapped_source(call) {
        None => ("", Value::Undefined),
        Some(Value::String(namespace)) => (namespace.as_str(), Value::Undefined),
        Some(hook) => ("", store_of(hook, call)),
    };

    let mapped = evaluator.new_object(call.site, None);
    for (key, member) in definitions::mapped_members(evaluator, names) {
        if let Value::String(name) = member {
            let member = Mapped::new(kind, namespace, &name, store.clone()).into_value(evaluator);
            mapped.define(key, member);
        }
    }
    Some(Value::Object(mapped))
}

/// What a Pinia hook such as `useShelfStore` returns.
fn store_of(hook: &Value, call: &Call) -> Value {
    let Some((hook, site)) = hook.as_external().zip(call.site) else { return Value::Unknown };
    hook.then(Step::Call { arguments: [].into(), site, is_new: false })
}

impl Mapped {
    pub fn new(kind: Kind, namespace: &str, name: &str, store: Value) -> Self {
        let path = match namespace.trim_end_matches('/') {
            "" => name.into(),
            namespace => format!("{namespace}/{name}").into(),
        };
        Self { kind, path, store }
    }

    pub fn into_value<D: Domain>(self, evaluator: &mut Evaluator<D>) -> Value {
        evaluator.object([
            (MAPPED.into(), self.kind.option().into()),
            ("path".into(), Value::String(self.path)),
            ("store".into(), self.store),
        ])
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        let object = value.as_object()?;
        let option = object.own(MAPPED)?;
        let kind = Kind::ALL.into_iter().find(|kind| option.as_str() == Some(kind.option()))?;
        Some(Self { kind, path: object.own("path")?.as_str()?.into(), store: object.own("store")? })
    }
}
