//! Groups, the files that they mount, and the mounts that cannot be followed.

use std::mem;

use itertools::Itertools;

use super::attributes::{Attributes, BYTES_PER_STEP};
use crate::{
    extract::{
        frameworks::laravel::php::{
            Args, Interpreter, Truth, Value, fits_wildcards, is_unknown, relative,
        },
        lang::php::syntax::last_segment,
        workspace::{FileId, paths},
    },
    facts::RouteStatus,
};

/// Static calls that make a package register routes, as the end of the class name and the method.
const VENDOR_ROUTE_CALLS: [(&str, &str); 8] = [
    ("", "routes"),
    ("", "registerRoutes"),
    ("Folio", "path"),
    ("Folio", "route"),
    ("Mcp", "web"),
    ("Mcp", "oauthRoutes"),
    ("JsonApiRoute", "server"),
    ("Orion", "resource"),
];

/// A place that may mount files which the run did not reach.
pub struct UnseenMount {
    /// A path in the tree, in which each unknown part matches any text.
    pattern: String,
    pub group: Attributes,
}

impl UnseenMount {
    pub fn may_mount(&self, path: &str) -> bool {
        let parts = self.pattern.split(is_unknown).collect_vec();
        fits_wildcards(path, &parts) || paths::below(&self.pattern, path).is_some()
    }
}

impl<'a> Interpreter<'a> {
    pub fn in_group<T>(&mut self, attributes: Attributes, run: impl FnOnce(&mut Self) -> T) -> T {
        let merged =
            self.router.group.as_ref().unwrap_or(&Attributes::default()).merged(attributes);
        self.charge(merged.steps());
        let outer = self.router.group.replace(merged);
        let result = run(self);
        self.router.group = outer;
        result
    }

    /// `routes` is a closure, a path, or a list of those.
    pub(super) fn group(&mut self, attributes: Attributes, routes: &Value<'a>) {
        self.in_group(attributes, |this| {
            let router = Value::Object(this.router_object());
            let is_callable = routes.get(0).object().is_some()
                && routes.get(1).known_text().is_some_and(|name| !name.ends_with(".php"));
            let routes = if is_callable { Value::list([routes.clone()]) } else { routes.clone() };
            for routes in routes.to_array().values() {
                let load = |this: &mut Self| match routes.plain() {
                    Value::Closure(_) | Value::Array(_) => {
                        this.call(routes.plain(), Args::of([router.clone()]))
                    }
                    _ => this.mount(routes, router.clone()),
                };
                this.when(routes.presence(), load);
            }
        });
        self.register_released_resources();
    }

    /// Runs a route file, in which `$router` is the router.
    pub fn mount(&mut self, path: &Value<'a>, this: Value<'a>) -> Value<'a> {
        self.router.reached.insert(self.place);
        self.for_each_path(path, |interpreter, path| {
            match interpreter.locate(path) {
                Some(file) => interpreter.mount_file(file, this.clone()),
                None => interpreter.mount_unseen(path),
            }
            Value::Null
        })
    }

    /// Keeps in mind that a condition chooses between two PHP files, if it does.
    pub fn may_be_either_file(&mut self, usual: &Value<'a>, other: &Value<'a>) -> bool {
        let file =
            |value: &Value| value.known_text().filter(|path| path.ends_with(".php")).cloned();
        let (Some(usual), Some(other)) = (file(usual), file(other)) else {
            self.may_be_mounted(usual);
            self.may_be_mounted(other);
            return false;
        };
        self.router.either_file.insert((usual, other));
        true
    }

    /// Loads a path, and each other one that a condition may have put in its place.
    pub fn for_each_path(
        &mut self,
        path: &Value<'a>,
        load: impl Fn(&mut Self, &str) -> Value<'a>,
    ) -> Value<'a> {
        let usual = self.text(path);
        self.charge(self.router.either_file.len());
        let choices = self.router.either_file.iter().filter(|_| path.origin().is_some());
        let others = choices
            .filter_map(|(end, other)| {
                Some(format!("{}{other}", usual.strip_suffix(end.as_str())?))
            })
            .collect_vec();
        let load_others = |this: &mut Self| {
            for other in &others {
                this.when(Truth::Unknown, |this| load(this, other));
            }
            Value::UNKNOWN
        };
        let is_usual = if others.is_empty() { Truth::Known(true) } else { Truth::Likely(true) };
        self.choose(is_usual, |this| load(this, &usual), load_others)
    }

    pub fn mount_file(&mut self, file: FileId, this: Value<'a>) {
        let router = Value::Object(self.router_object());
        self.entry(|interpreter| interpreter.include(file, &[("router", router), ("this", this)]));
        self.entry(Self::register_released_resources);
    }

    pub fn mount_unseen(&mut self, path: &str) {
        let shown = relative(path).unwrap_or_else(|| path.to_owned());
        if !path.contains(is_unknown) {
            return self
                .note(format!("{shown} is not in the scanned tree, so its routes cannot be seen"));
        }
        self.note("the file that is mounted here is not known; route files that may be meant are conditional");
        self.add_unseen_mount(shown);
    }

    fn add_unseen_mount(&mut self, pattern: String) {
        let group = self.router.group.clone().unwrap_or_default();
        self.charge(group.steps() + pattern.len() / BYTES_PER_STEP);
        self.router.unseen_mounts.push(UnseenMount { pattern, group });
    }

    /// Keeps in mind a path that the run may have lost sight of.
    fn may_be_mounted(&mut self, value: &Value<'a>) {
        let Some(path) = value.known_text().and_then(|path| relative(path)) else { return };
        if path.ends_with(".php") || path.to_ascii_lowercase().contains("route") {
            self.add_unseen_mount(path);
        }
    }

    /// A call into the framework or PHP, which may run the callbacks that it is given. It is taken
    /// not to throw on a default install.
    pub fn call_unseen(&mut self, args: &Args<'a>) -> Value<'a> {
        for argument in args.values() {
            self.may_be_mounted(argument);
            if let Value::Closure(closure) = argument.plain()
                && self.may_add_routes(&closure.function.context, closure.text.clone())
            {
                let reason = "code outside this tree decides whether this callback runs, and under which prefix, so its routes are conditional";
                let callback = argument.plain();
                let place = mem::replace(&mut self.place, closure.place);
                self.under(RouteStatus::Conditional, reason, |this| {
                    this.call(callback, Args::default())
                });
                self.place = place;
            }
            if let Value::Closure(closure) = argument.plain() {
                self.forget_shared(closure);
            }
        }
        self.raise(Truth::Likely(false));
        Value::UNKNOWN
    }

    pub fn note_vendor_routes(&mut self, class: &str, method: &str) {
        let adds_routes =
            VENDOR_ROUTE_CALLS.iter().any(|(end, known)| *known == method && class.ends_with(end));
        if adds_routes
            && self
                .class(class)
                .is_none_or(|class| class.method(method).or(class.method("__callStatic")).is_none())
        {
            let class = last_segment(class);
            self.note(format!(
                "{class}::{method}() adds routes in vendor code, which cannot be seen"
            ));
        }
    }
}
