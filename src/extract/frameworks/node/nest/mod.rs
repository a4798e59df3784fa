//! NestJS. Its start is evaluated; its controllers are found through the decorators of its modules.

mod controllers;
mod modules;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::modules::{Listed, ModuleGraph};
use super::{
    express,
    router::{Flavour, Handle},
    server::Engine,
};
use crate::{
    extract::{
        interpret::{Call, External, Place, Value},
        lang::script::Node,
        routes::{Order, RouterId},
        workspace::FileId,
    },
    facts::RouteStatus,
};

/// The tag of `ConfigService.get`, whose part is the loaded configuration.
const SETTING: &str = "ConfigService.get";

/// What `NestFactory.create` gave, with its settings.
#[derive(Clone, Default)]
pub(super) struct App {
    router: Option<RouterId>,
    module: Value,
    prefix: Option<Value>,
    /// The routes that the prefix leaves out.
    exclude: Vec<Value>,
    /// The options of `enableVersioning`, if versions are a part of the path.
    versioning: Option<Value>,
    is_started: bool,
    is_closed: bool,
}

pub(super) fn function(js: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    if (package, name) != ("@nestjs/core", "create") {
        return None;
    }
    let app = Handle::new(js, Flavour::Nest, true, call);
    if call.argument(1).as_external().is_some_and(|it| it.root_name().contains("fastify")) {
        app.router(js).policy.order = Order::MostSpecific;
    }
    js.domain.nest_apps.push(App {
        router: Some(app.id),
        module: call.argument(0).clone(),
        ..App::default()
    });
    Some(app.object)
}

pub(super) fn method(js: &mut Engine, handle: &Handle, name: &str, call: &Call) -> Option<Value> {
    let index = js.domain.nest_apps.iter().position(|app| app.router == Some(handle.id))?;
    let (mut app, first) = (js.domain.nest_apps[index].clone(), call.argument(0));
    match name {
        "setGlobalPrefix" => {
            let exclude = js.member(call.argument(1), "exclude");
            (app.prefix, app.exclude) = (Some(first.clone()), js.items(&exclude));
        }
        "enableVersioning" => {
            let kind = first.own("type");
            let is_in_path = kind.is_none_or(|it| it.external_name() == Some("URI"));
            app.versioning = is_in_path.then(|| first.clone());
        }
        "listen" | "init" => app.is_started = true,
        "close" => app.is_closed = true,
        "useStaticAssets" => {
            let prefix = call.argument(1).own("prefix").unwrap_or("".into());
            handle.add_static_root(js, prefix.as_str()?, first);
        }
        "get" | "resolve" if call.arguments.last().is_none_or(|it| !it.is_function()) => {
            return Some(provider(js, &app, first));
        }
        "set" | "enable" | "disable" => return None,
        // The adapter and its instance are taken for the app itself.
        _ => return express::method(js, handle, name, call),
    }
    js.domain.nest_apps[index] = app;
    Some(handle.object.clone())
}

fn provider(js: &mut Engine, app: &App, token: &Value) -> Value {
    if token.external_name() != Some("ConfigService") {
        return js.open_instance(token);
    }
    let settings = ModuleGraph::settings(js, &app.module);
    let get = js.native_function(SETTING, vec![settings], None);
    js.object([("get".into(), get.clone()), ("getOrThrow".into(), get)])
}

/// `config.get('app.prefix', 'api')`: the loaded value, else the environment's, else the default.
pub(super) fn setting(js: &mut Engine, call: &Call) -> Option<Value> {
    let [settings] = call.callee.as_object()?.native(SETTING)? else { return None };
    let key = call.argument(0).as_str()?;
    let loaded = key.split('.').fold(settings.clone(), |it, name| js.member(&it, name));
    let given = js.scripts.env.get(key).map(|it| it.as_str().into());
    let default = call.arguments.get(1).filter(|it| it.as_object().is_none()).cloned();
    Some(Some(loaded).filter(|it| !it.is_nullish()).or(given).or(default).unwrap_or_default())
}

/// Registers the controllers of each app, and as `unreachable` those that no module lists.
pub(super) fn add_controllers(js: &mut Engine, candidates: &[FileId]) {
    // An app that is only made to be closed again, as for reading its settings, serves nothing.
    let mut apps = std::mem::take(&mut js.domain.nest_apps);
    apps.retain(|app| app.is_started || !app.is_closed);
    let mut listed = FxHashSet::default();
    let mut incomplete = None;
    for app in &apps {
        let graph = js.apart(|js| ModuleGraph::of(js, &app.module));
        for controller in &graph.controllers {
            listed.extend(controller.class.place());
            js.apart(|js| controllers::add(js, app, controller));
        }
        incomplete = incomplete.or(graph.is_incomplete.then_some(app));
    }
    for (file, script) in js
        .scripts
        .among(candidates)
        .filter(|(_, script)| script.mentions(&["Controller"]))
        .collect_vec()
    {
        let classes = script.nodes().filter(|(_, node)| matches!(node, Node::Class { .. }));
        let classes = classes.map(|(node, _)| Place { file, node });
        for place in
            classes.filter(|it| !listed.contains(it) && !script.attachments(it.node).is_empty())
        {
            // Where a list of a module could not be read, the controller may well be in it.
            let status = incomplete.map_or(RouteStatus::Unreachable, |_| RouteStatus::Conditional);
            let controller =
                Listed { class: js.evaluate(file, place.node), prefix: "".into(), status };
            let app = incomplete.or(apps.first()).cloned().unwrap_or_default();
            js.apart(|js| controllers::add(js, &app, &controller));
        }
    }
}

/// A decorator of a NestJS package that is applied.
struct Decorator {
    name: String,
    arguments: Vec<Value>,
    place: Place,
}

/// The decorators of a class or member that may have one of the `wanted` names. The app's own
/// decorators are followed to those that they apply.
fn decorators(js: &mut Engine, of: Place, wanted: &[&str]) -> Vec<Decorator> {
    let Some(script) = js.scripts.get(of.file) else { return Vec::new() };
    let mut found = Vec::new();
    for &node in script.attachments(of.node) {
        // The arguments of other packages' decorators would load much code for nothing.
        let callee =
            script.call(node).map_or(Value::Unknown, |call| js.evaluate(of.file, call.callee));
        let name = callee.as_external().map(|it| it.name().unwrap_or_default());
        if name.is_some_and(|name| !wanted.contains(&name) && name != "applyDecorators") {
            continue;
        }
        let mut pending = vec![js.evaluate(of.file, node)];
        while let Some(applied) = pending.pop() {
            let Some((name, arguments)) = applied.as_external().and_then(|it| nest_call(it)) else {
                continue;
            };
            if name == "applyDecorators" {
                pending.extend_from_slice(arguments);
            } else if wanted.contains(&name) {
                found.push(Decorator {
                    name: name.to_owned(),
                    arguments: arguments.to_vec(),
                    place: Place { node, ..of },
                });
            }
        }
    }
    found
}

/// The name and arguments of the NestJS function that a value is the result of.
fn nest_call(value: &External) -> Option<(&str, &[Value])> {
    let (callee, arguments) =
        value.as_call().filter(|_| value.root_name().starts_with("@nestjs/"))?;
    Some((callee.name()?, arguments))
}
