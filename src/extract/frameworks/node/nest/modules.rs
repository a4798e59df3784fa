//! Follows the `imports` of NestJS modules to their controllers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{decorators, nest_call};
use crate::{
    extract::{
        frameworks::{node::server::Engine, routers::location},
        interpret::{Place, Value},
        lang::script::{Node, NodeId},
    },
    facts::RouteStatus,
};

/// The most modules that are followed. Factories can make new ones without end.
const MAX_MODULES: usize = 20_000;

/// A controller that a module lists.
pub(super) struct Listed {
    pub class: Value,
    /// The path that `RouterModule` gives its module.
    pub prefix: Value,
    pub status: RouteStatus,
}

#[derive(Default)]
pub(super) struct ModuleGraph {
    pub controllers: Vec<Listed>,
    /// Some module or list of controllers is not known.
    pub is_incomplete: bool,
    /// The module of each of the controllers.
    owners: Vec<Option<Place>>,
    prefixes: FxHashMap<Place, Value>,
    /// The calls of NestJS's own modules, such as `ConfigModule.forRoot(…)`.
    configured: Vec<Value>,
}

impl ModuleGraph {
    pub fn of(js: &mut Engine, root: &Value) -> Self {
        let mut graph = Self::default();
        let (mut pending, mut seen) =
            (vec![(root.clone(), RouteStatus::Live, None)], FxHashSet::default());
        for _ in 0..MAX_MODULES {
            let Some((module, status, importer)) = pending.pop() else { break };
            let mut follow = |modules: Vec<Value>, status, place| {
                pending.extend(modules.into_iter().rev().map(|it| (it, status, place)));
            };
            match &module {
                Value::Either(_) => follow(
                    module.alternatives().cloned().collect(),
                    RouteStatus::Conditional,
                    importer,
                ),
                Value::Object(_) if module.is_array() => {
                    follow(js.items(&module), status, importer)
                }
                Value::Object(object) if object.is_class() && !seen.insert(object.place) => {}
                Value::Object(_) => {
                    // A dynamic module is an object that adds to the lists of its class.
                    let class = module.own("module");
                    let owner = class.as_ref().unwrap_or(&module).place();
                    let (controllers, imports) = (
                        graph.list(js, &module, "controllers"),
                        graph.list(js, &module, "imports"),
                    );
                    for (class, listing) in controllers {
                        graph.controllers.push(Listed {
                            class,
                            prefix: "".into(),
                            status: status.max(listing),
                        });
                        graph.owners.push(owner);
                    }
                    for (import, listing) in imports.into_iter().rev() {
                        follow(vec![import], status.max(listing), owner);
                    }
                    follow(Vec::from_iter(class), status, owner);
                }
                Value::External(external) => match nest_call(external) {
                    Some(("forwardRef", [later, ..])) => {
                        follow(vec![js.call(later, &[])], status, importer)
                    }
                    Some(("registerWhen", [inner, ..])) => {
                        follow(vec![inner.clone()], RouteStatus::Conditional, importer)
                    }
                    Some(("register", [routes])) if external.root_name() == "@nestjs/core" => {
                        graph.add_prefixes(js, routes, &"".into(), 0);
                    }
                    _ => graph.configured.push(module.clone()),
                },
                Value::Unknown => graph.note_unknown(js, importer, "imports"),
                _ => {}
            }
        }
        for (controller, owner) in graph.controllers.iter_mut().zip(&graph.owners) {
            if let Some(prefix) = owner.and_then(|it| graph.prefixes.get(&it)) {
                controller.prefix = prefix.clone();
            }
        }
        graph
    }

    /// What the factories in `ConfigModule.forRoot({ load })` give, as one object.
    pub fn settings(js: &mut Engine, root: &Value) -> Value {
        let settings = js.new_object(None, None);
        for module in Self::of(js, root).configured {
            let Some(("forRoot", [options])) = module.as_external().and_then(|it| nest_call(it))
            else {
                continue;
            };
            for factory in options.own("load").map(|it| js.items(&it)).unwrap_or_default() {
                if let Some(("registerAs", [Value::String(key), factory])) =
                    factory.as_external().and_then(|it| nest_call(it))
                {
                    settings.define(key.clone(), js.call(factory, &[]));
                } else {
                    let loaded = js.call(&factory, &[]);
                    js.copy_members(&settings, &loaded);
                }
            }
        }
        Value::Object(settings)
    }

    /// The items of one list of a module, each with whether it is surely there.
    fn list(&mut self, js: &mut Engine, module: &Value, key: &str) -> Vec<(Value, RouteStatus)> {
        let is_class = module.as_object().is_some_and(|it| it.is_class());
        let list = match module.place().filter(|_| is_class) {
            Some(class) => declared_list(js, class, key).unwrap_or_default(),
            None => vec![js.member(module, key)],
        };
        let mut pending: Vec<_> =
            list.into_iter().rev().map(|it| (it, RouteStatus::Live)).collect();
        let mut listed = Vec::new();
        for _ in 0..MAX_MODULES {
            match pending.pop() {
                None => break,
                Some((Value::Unknown, _)) => self.note_unknown(js, module.place(), key),
                Some((Value::External(it), _)) if it.package().is_none() => {
                    self.note_unknown(js, module.place(), key)
                }
                Some((choice @ Value::Either(_), _)) => {
                    pending.extend(
                        choice.alternatives().map(|it| (it.clone(), RouteStatus::Conditional)),
                    );
                }
                Some((items, status)) if items.is_array() => {
                    pending.extend(js.items(&items).into_iter().rev().map(|it| (it, status)));
                }
                Some(item) => listed.push(item),
            }
        }
        listed
    }

    fn note_unknown(&mut self, js: &mut Engine, module: Option<Place>, key: &str) {
        self.is_incomplete = true;
        let note = module
            .map(|it| location(js, it).note(format!("not all `{key}` of this module are known")));
        js.domain.notes.extend(note);
    }

    /// Reads `RouterModule.register([{ path, module, children }])`.
    fn add_prefixes(&mut self, js: &mut Engine, routes: &Value, outer: &Value, depth: usize) {
        for route in js.items(routes).into_iter().filter(|_| depth < 16) {
            let own = route.own("path").unwrap_or("".into());
            let path = js.joined([outer.clone(), "/".into(), own]);
            let module = route.own("module").unwrap_or(route.clone());
            self.prefixes.extend(module.place().map(|class| (class, path.clone())));
            if let Some(children) = route.own("children") {
                self.add_prefixes(js, &children, &path, depth + 1);
            }
        }
    }
}

/// One list of a class's `@Module`. Where the options are written out, the providers stay unread,
/// and a list that is spread under a condition leaves the other items certain.
fn declared_list(js: &mut Engine, class: Place, key: &str) -> Option<Vec<Value>> {
    let script = js.scripts.get(class.file)?;
    let mut calls = script.attachments(class.node).iter().filter_map(|&it| script.call(it));
    if let Some(call) = calls.find(|call| call.name == "Module")
        && let Node::Object(members) = script[call.argument(0)]
        && script[members].iter().all(|&it| script.key(it).is_some())
    {
        let member = script[members].iter().find(|&&it| script.key(it) == Some(key))?;
        let Node::Property { value, .. } = script[*member] else { return None };
        let items =
            if let Node::Array(items) = script[value] { &script[items] } else { &[value][..] };
        let unspread =
            |&item: &NodeId| if let Node::Spread(list) = script[item] { list } else { item };
        return Some(items.iter().map(|item| js.evaluate(class.file, unspread(item))).collect());
    }
    let options = decorators(js, class, &["Module"]).pop()?.arguments.pop()?;
    Some(vec![js.member(&options, key)])
}
