//! Resource and singleton routes, with all their options.

use std::{mem, rc::Rc};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{
    attributes::{Attributes, as_elements},
    inflect,
};
use crate::extract::frameworks::laravel::php::{
    ANONYMOUS, Args, Array, Interpreter, Key, Kind, Object, ScopeId, SourceLine, Truth, Value,
    is_unknown,
};

const RESOURCE_ACTIONS: [&str; 7] =
    ["index", "create", "store", "show", "edit", "update", "destroy"];
const SINGLETON_ACTIONS: [&str; 6] = ["show", "edit", "update", "create", "store", "destroy"];

/// What finding the parameter for one part of a name costs.
const WILDCARD_STEPS: usize = 16;

#[derive(Default)]
pub struct Resources<'a> {
    pending: Vec<Pending<'a>>,
    /// From `resourceVerbs`.
    verbs: FxHashMap<SmolStr, SmolStr>,
    /// From `resourceParameters`.
    parameters: FxHashMap<SmolStr, SmolStr>,
    keeps_plurals: bool,
}

/// Laravel registers a resource when the last reference to it goes.
struct Pending<'a> {
    options: Rc<Object<'a>>,
    name: SmolStr,
    controller: SmolStr,
    is_singleton: bool,
    group: Option<Attributes>,
    scope: ScopeId,
    place: SourceLine,
}

impl<'a> Interpreter<'a> {
    /// `None` if `method` is not one that adds resources.
    pub(super) fn add_resources(
        &mut self,
        method: &str,
        preset: &Value<'a>,
        args: &Args<'a>,
    ) -> Option<Value<'a>> {
        let kind = method.trim_start_matches("softdeletable").trim_start_matches("api");
        let (is_api, is_singleton) = (method.starts_with("api"), kind.starts_with("singleton"));
        let add =
            |this: &mut Self, name: &Value<'a>, controller: &Value<'a>, options: Value<'a>| {
                let mut all = Array::default();
                if is_api {
                    let actions = ["index", "store", "show", "update", "destroy"];
                    let excluded = this.texts(&options.get("except"));
                    let only = actions
                        .into_iter()
                        .filter(|action| !excluded.iter().any(|excluded| excluded == action));
                    all.insert("only".into(), Value::list(only.map(Value::from)));
                }
                all.append(options.to_array().entries().chain(preset.to_array().entries()));
                this.add_pending(name, controller, &all, is_singleton)
            };
        match kind {
            "resource" | "singleton" => Some(add(
                self,
                &args.get(0, "name"),
                &args.get(1, "controller"),
                args.get(2, "options"),
            )),
            "resources" | "singletons" => {
                for (name, controller) in args.get(0, kind).to_array().iter() {
                    let name =
                        if controller.stands_for_many() { Value::UNKNOWN } else { name.value() };
                    self.when(controller.presence(), |this| {
                        add(this, &name, controller, args.get(1, "options"))
                    });
                }
                Some(Value::Null)
            }
            _ => None,
        }
    }

    fn add_pending(
        &mut self,
        name: &Value<'a>,
        controller: &Value<'a>,
        options: &Array<'a>,
        is_singleton: bool,
    ) -> Value<'a> {
        self.register_released_resources();
        let resource = self.object_from(Kind::Resource, options);
        let (name, controller) = (self.text(name), self.text(controller));
        let (group, scope, place) = (self.router.group.clone(), self.scope, self.place);
        self.charge(group.as_ref().map_or(0, Attributes::steps));
        let pending = resource.object().cloned().map(|options| Pending {
            options,
            name,
            controller,
            is_singleton,
            group,
            scope,
            place,
        });
        self.router.resources.pending.extend(pending);
        resource
    }

    pub(super) fn configure_resources(&mut self, method: &str, args: &Args<'a>) -> Option<()> {
        let pairs = |this: &mut Self| this.pairs(&args.first());
        match method {
            "resourceverbs" => {
                let verbs = pairs(self);
                self.router.resources.verbs.extend(verbs);
            }
            "resourceparameters" => {
                self.router.resources.parameters = pairs(self).into_iter().collect()
            }
            "singularresourceparameters" => {
                self.router.resources.keeps_plurals =
                    args.nth(0).is_some_and(|first| first.truth().by_default() == Some(false));
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn change_resource(
        &mut self,
        resource: &Rc<Object<'a>>,
        method: &str,
        args: &Args<'a>,
    ) -> Option<()> {
        let (value, second) = (args.first(), args.nth(1).unwrap_or_default());
        let added = |key, entries: Vec<_>| (key, resource.slots.extended(key, entries));
        let per_action =
            || value.to_array().values().map(|action| (Key::of(action), second.clone())).collect();
        let (key, value) = match method {
            "only" | "except" => (method, args.flattened()),
            "names" | "parameters" | "middleware" => (method, value),
            "shallow" | "creatable" | "destroyable" => (method, args.nth(0).unwrap_or(true.into())),
            "name" => added("names", per_action()),
            "parameter" => added("parameters", per_action()),
            "middlewarefor" => added("middleware_for", per_action()),
            "withoutmiddlewarefor" => added("excluded_middleware_for", per_action()),
            "withoutmiddleware" => added("excluded_middleware", vec![(Key::Int(0), value)]),
            // Each call replaces the constraints before it.
            _ => ("wheres", as_elements(self.constraints(method, args)?).collect::<Array>().into()),
        };
        self.charge_copying(&value);
        self.write(&resource.slots, key, value);
        Some(())
    }

    pub(super) fn register_released_resources(&mut self) {
        if self.afford(self.router.resources.pending.len() / 16) {
            self.register_resources(|pending| Rc::strong_count(&pending.options) == 1);
        }
    }

    pub(super) fn register_all_resources(&mut self) {
        self.register_resources(|_| true);
    }

    fn register_resources(&mut self, is_due: impl Fn(&Pending) -> bool) {
        for pending in
            self.router.resources.pending.extract_if(.., |pending| is_due(pending)).collect_vec()
        {
            let group = mem::replace(&mut self.router.group, pending.group.clone());
            let (scope, place) = (
                mem::replace(&mut self.scope, pending.scope),
                mem::replace(&mut self.place, pending.place),
            );
            let (prefix, name) = pending.name.rsplit_once('/').unwrap_or(("", &pending.name));
            let options = Value::from(pending.options.slots.to_array());
            self.in_group(Attributes::with_prefix(prefix), |this| {
                let is_singleton = pending.is_singleton;
                if !is_singleton && this.uses_own_registrar(&pending, name, &options) {
                    return;
                }
                let actions: &[&str] =
                    if is_singleton { &SINGLETON_ACTIONS } else { &RESOURCE_ACTIONS };
                for action in actions {
                    this.charge_copying(&options);
                    this.when(has_action(action, &options, is_singleton), |this| {
                        this.add_action(name, &pending.controller, is_singleton, action, &options)
                    });
                }
            });
            (self.router.group, self.scope, self.place) = (group, scope, place);
        }
    }

    /// Hands a resource to the `ResourceRegistrar` that the app binds, if it binds one.
    fn uses_own_registrar(&mut self, resource: &Pending, name: &str, options: &Value<'a>) -> bool {
        let registrar = self.call_function("assay_resource_registrar", Args::default());
        let is_bound = registrar.object().is_some();
        if is_bound {
            let args = [name.into(), resource.controller.clone().into(), options.clone()];
            self.call_method(&registrar, "register", Args::of(args));
        }
        is_bound
    }

    /// What the prelude's `ResourceRegistrar` leaves to this model.
    pub fn resource_intrinsic(&mut self, function: &str, args: &Args<'a>) -> Option<Value<'a>> {
        let part = function.strip_prefix("assay_resource_")?;
        let (name, options) = (args.get(0, "").text(), args.get(1, ""));
        let (action, controller) = (args.get(2, "").text(), args.get(3, "").text());
        Some(match part {
            "wildcard" => self.wildcard(&name, &options).into(),
            "name" => route_name(&name, &action, &options).into(),
            "has" => has_action(&action, &options, false).into(),
            "route" => self.add_action(&name, &controller, false, &action, &options),
            _ => return None,
        })
    }

    fn add_action(
        &mut self,
        name: &str,
        controller: &str,
        is_singleton: bool,
        action: &str,
        options: &Value<'a>,
    ) -> Value<'a> {
        let is_member =
            matches!(action, "edit" | "update" | "destroy") || (action == "show" && !is_singleton);
        let is_shallow = is_member && options.get("shallow").truth().by_default() == Some(true);
        let name = if is_shallow { name.rsplit('.').next().unwrap_or(name) } else { name };
        if !self.afford(name.split('.').count() * WILDCARD_STEPS) {
            return Value::UNKNOWN;
        }
        let mut parts = Vec::new();
        for segment in name.split('.') {
            parts.extend([
                segment.into(),
                format_smolstr!("{{{}}}", self.wildcard(segment, options)),
            ]);
        }
        if !is_member || is_singleton {
            parts.pop();
        }
        if matches!(action, "create" | "edit") {
            parts.push(self.router.resources.verbs.get(action).cloned().unwrap_or(action.into()));
        }
        let methods: &[SmolStr] = match action {
            "store" => &["POST".into()],
            "update" => &["PUT".into(), "PATCH".into()],
            "destroy" => &["DELETE".into()],
            _ => &["GET".into()],
        };
        let mut for_action = |all: &str, each: &str| {
            self.texts(&Value::list([options.get(all), options.get(each).get(action)]))
        };
        let own = Attributes {
            middleware: for_action("middleware", "middleware_for"),
            without_middleware: for_action("excluded_middleware", "excluded_middleware_for"),
            name: Some(route_name(name, action, options)),
            constraints: self.pairs(&options.get("wheres")),
            ..Attributes::default()
        };
        let handler = self.handler(&format_smolstr!("{controller}@{action}").into());
        self.push_route(methods, &parts.join("/"), own, handler)
    }

    fn wildcard(&self, segment: &str, options: &Value<'a>) -> String {
        let Resources { parameters, keeps_plurals, .. } = &self.router.resources;
        let given = options.get("parameters");
        let named = given.array().and_then(|given| given.get(&segment.into())).map(Value::text);
        let wildcard = match named.or_else(|| parameters.get(segment).cloned()) {
            Some(named) => named.into(),
            None if *keeps_plurals && given.text() != "singular" => segment.into(),
            None => inflect::singular(segment),
        };
        if wildcard.contains(is_unknown) { ANONYMOUS.into() } else { wildcard.replace('-', "_") }
    }
}

fn has_action(action: &str, options: &Value, is_singleton: bool) -> Truth {
    let lists = |key: &str, when_absent: bool| match options.get(key) {
        list if matches!(list.plain(), Value::Null) => Truth::Known(when_absent),
        list => list.to_array().values().fold(Truth::Known(false), |found, item| {
            let is_action =
                item.known_text().map_or(Truth::Unknown, |item| Truth::Known(item == action));
            found.or(item.presence().and(is_action))
        }),
    };
    let flag = |key: &str| options.get(key).truth();
    let is_offered = match action {
        "create" | "store" if is_singleton => flag("creatable"),
        "destroy" if is_singleton => flag("creatable").or(flag("destroyable")),
        _ => Truth::Known(true),
    };
    is_offered.and(lists("only", true)).and(lists("except", false).not())
}

fn route_name(resource: &str, action: &str, options: &Value) -> SmolStr {
    let names = options.get("names");
    let resource = match (names.plain(), names.get(action).plain()) {
        (Value::Str(_) | Value::Unknown(_), _) => names.text(),
        (_, Value::Null) => resource.into(),
        (_, own) => return own.text(),
    };
    let prefix = options.get("as");
    let dot = if matches!(prefix.plain(), Value::Null) { "" } else { "." };
    format!("{}{dot}{resource}.{action}", prefix.text()).trim_matches('.').into()
}
