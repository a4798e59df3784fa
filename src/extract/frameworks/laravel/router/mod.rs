//! A model of Laravel's router, which the interpreted code calls.

mod attributes;
pub mod inflect;
mod mounts;
mod resources;
mod routes;
mod settle;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

pub use self::{attributes::Attributes, mounts::UnseenMount};
use self::{attributes::as_elements, resources::Resources, routes::Registered};
use super::php::{
    Args, Interpreter, Key, Kind, Object, SourceLine, Truth, Value, fold, is_unknown,
};

/// The methods of the router that register nothing, in lower case and by how they start.
const INERT: [&str; 21] = [
    "aliasmiddleware",
    "bind",
    "class",
    "current",
    "dispatch",
    "flush",
    "getbinding",
    "getcurrent",
    "getgroupstack",
    "getlast",
    "getmiddleware",
    "getpatterns",
    "getroutes",
    "has",
    "input",
    "is",
    "matched",
    "model",
    "removemiddleware",
    "set",
    "substitute",
];

/// How the other methods of a route start that return the route.
const FLUENT: [&str; 7] = ["block", "defaults", "metadata", "missing", "scope", "set", "with"];

pub fn is_inert(method: &str) -> bool {
    let method = fold(method);
    INERT.iter().any(|start| method.starts_with(start))
}

pub fn is_route_facade(class: &str) -> bool {
    let class = class.trim_start_matches('\\');
    ["Route", "Illuminate\\Support\\Facades\\Route"]
        .iter()
        .any(|facade| facade.eq_ignore_ascii_case(class))
}

#[derive(Default)]
pub struct Router<'a> {
    pub routes: Vec<Registered>,
    /// The lines at which the router was called.
    pub reached: FxHashSet<SourceLine>,
    pub unseen_mounts: Vec<UnseenMount>,
    /// Middleware aliases and groups, with what each stands for.
    pub middleware: BTreeMap<SmolStr, Vec<SmolStr>>,
    /// Pairs of file names that a condition chooses between, the usual one first.
    either_file: BTreeSet<(SmolStr, SmolStr)>,
    object: Option<Rc<Object<'a>>>,
    group: Option<Attributes>,
    patterns: Vec<(SmolStr, SmolStr)>,
    /// By the folded name; those of routes, resources and the router are rarely named alike.
    macros: FxHashMap<SmolStr, Value<'a>>,
    resources: Resources<'a>,
}

impl Router<'_> {
    pub fn is_in_group(&self) -> bool {
        self.group.is_some()
    }
}

impl<'a> Interpreter<'a> {
    pub fn router_object(&mut self) -> Rc<Object<'a>> {
        let object =
            self.router.object.take().unwrap_or_else(|| self.new_object(None, Kind::Router));
        self.router.object.insert(object).clone()
    }

    /// Calls a method of the router or of an object that it handed out.
    pub fn call_router(
        &mut self,
        object: &Rc<Object<'a>>,
        name: &str,
        args: Args<'a>,
    ) -> Value<'a> {
        self.router.reached.insert(self.place);
        let (this, method) = (Value::Object(object.clone()), fold(name));
        let result = match object.kind {
            Kind::Route(index) => {
                self.change_route(index, &method, &args).map(|value| value.unwrap_or(this.clone()))
            }
            Kind::Resource => self.change_resource(object, &method, &args).map(|()| this.clone()),
            _ => (self.register(object, &method, &args))
                .or_else(|| self.configure(&method, &args))
                .or_else(|| self.set_attribute(object, &method, &args)),
        };
        if let Some(result) = result {
            return result;
        }
        if let Some(body) = self.router.macros.get(&method).cloned() {
            let body = match body.plain() {
                Value::Closure(closure) => closure.bound_to(&this),
                _ => body,
            };
            return self.nested(|this| this.call(&body, args)).unwrap_or(Value::UNKNOWN);
        }
        if let Some(macros) = self.stand_ins("Assay\\VendorMacros", name) {
            let positional = [this].into_iter().chain(args.positional).collect();
            return self.call_static(macros, name, Args { positional, ..args });
        }
        if matches!(object.kind, Kind::Route(_) | Kind::Resource) {
            return match FLUENT.iter().any(|start| method.starts_with(start)) {
                true => this,
                false if method.starts_with("get") => Value::UNKNOWN,
                false => this.perhaps(),
            };
        }
        self.call_vendor_macro(object, name, args)
    }

    fn register(
        &mut self,
        object: &Rc<Object<'a>>,
        method: &str,
        args: &Args<'a>,
    ) -> Option<Value<'a>> {
        let preset = Value::from(object.slots.to_array());
        let (verbs, uri, action) = match method {
            "get" | "post" | "put" | "patch" | "delete" | "options" | "any" => {
                (method.into(), args.get(0, "uri"), args.get(1, "action"))
            }
            "match" | "addroute" => {
                (args.get(0, "methods"), args.get(1, "uri"), args.get(2, "action"))
            }
            "view" => ("get".into(), args.get(0, "uri"), Value::Null),
            "redirect" | "permanentredirect" => ("any".into(), args.get(0, "uri"), Value::Null),
            "fallback" => return Some(self.add_fallback(&preset, &args.get(0, "action"))),
            "group" if object.kind == Kind::Router && args.values().count() > 1 => {
                let attributes = self.attributes(&args.get(0, "attributes"));
                self.group(attributes, &args.get(1, "routes"));
                return Some(Value::Object(object.clone()));
            }
            "group" => {
                let attributes = self.attributes(&preset);
                self.group(attributes, &args.get(0, "callback"));
                return Some(Value::Object(object.clone()));
            }
            _ => return self.add_resources(method, &preset, args),
        };
        Some(self.add_route(&verbs, &uri, &preset, &action))
    }

    /// The methods that change the router's own state, or ask about it.
    fn configure(&mut self, method: &str, args: &Args<'a>) -> Option<Value<'a>> {
        let (first, second) = (args.get(0, "name"), args.get(1, ""));
        match method {
            "pattern" => {
                let pattern = self.text(&args.get(1, "pattern"));
                self.router.patterns.push((args.get(0, "key").text(), pattern));
            }
            "patterns" => {
                let patterns = self.pairs(&first);
                self.router.patterns.extend(patterns);
            }
            "macro" => drop(self.router.macros.insert(fold(&first.text()), args.get(1, "macro"))),
            "mixin" => {
                for name in first.object()?.class.as_ref()?.method_names() {
                    let body = self.call_method(&first, name, Args::default());
                    self.router.macros.insert(fold(name), body);
                }
            }
            "aliasmiddleware"
            | "middlewaregroup"
            | "pushmiddlewaretogroup"
            | "prependmiddlewaretogroup" => {
                let members = self.texts(&second);
                self.router.middleware.entry(first.text()).or_default().extend(members);
            }
            "hasmacro" => {
                let is_defined = self.router.macros.contains_key(&fold(&first.text()));
                return Some(if is_defined { Truth::Known(true) } else { Truth::Unknown }.into());
            }
            "has" => return Some(self.has_route(&first.text()).into()),
            "hasgroupstack" => return Some(self.router.is_in_group().into()),
            // Laravel's last entry holds all the groups merged, and is the one that gets read.
            "getgroupstack" => {
                return Some(Value::list(self.router.group.iter().map(|it| it.to_array().into())));
            }
            "getlastgroupprefix" => {
                return Some(self.router.group.as_ref().map_or("", |group| &group.prefix).into());
            }
            _ => self.configure_resources(method, args)?,
        }
        Some(Value::Object(self.router_object()))
    }

    /// `prefix`, `middleware` and the like, which start a registrar or go on with one.
    fn set_attribute(
        &mut self,
        object: &Rc<Object<'a>>,
        method: &str,
        args: &Args<'a>,
    ) -> Option<Value<'a>> {
        let first = args.first();
        let (key, value) = match method {
            "prefix" | "domain" | "namespace" | "controller" | "as" | "missing" | "metadata" => {
                (method, first)
            }
            "name" => ("as", first),
            "middleware" => (method, args.flattened()),
            "can" => ("can", self.ability(args).into()),
            "scopebindings" | "withoutscopedbindings" => ("scope_bindings", first),
            "withoutmiddleware" => {
                let key = "excluded_middleware";
                (key, object.slots.extended(key, [(Key::Int(0), first)]))
            }
            _ => (
                "where",
                object.slots.extended("where", as_elements(self.constraints(method, args)?)),
            ),
        };
        self.charge_copying(&value);
        let registrar = match object.kind {
            Kind::Registrar => object.clone(),
            _ => self.new_object(None, Kind::Registrar),
        };
        self.write(&registrar.slots, key, value);
        Some(Value::Object(registrar))
    }

    /// The middleware that `can()` stands for.
    fn ability(&mut self, args: &Args<'a>) -> SmolStr {
        format_smolstr!("can:{}", self.texts(&Value::list(args.values().cloned())).join(","))
    }

    /// A method that is neither the router's nor a macro of the app.
    fn call_vendor_macro(
        &mut self,
        object: &Rc<Object<'a>>,
        name: &str,
        args: Args<'a>,
    ) -> Value<'a> {
        if is_inert(name) {
            return Value::UNKNOWN;
        }
        self.note(if name.contains(is_unknown) {
            "the router method that is called here is not known, so its route is not listed".to_owned()
        } else {
            format!("Route::{name}() is defined outside this tree; the routes that it adds cannot be seen")
        });
        let attributes = self.attributes(&object.slots.to_array().into());
        self.in_group(attributes, |this| this.call_unseen(&args));
        Value::Object(object.clone()).perhaps()
    }
}
