//! Routers as values of the evaluator, and what all frameworks do with them.

use smol_str::SmolStr;

use super::{handlers, host, paths, server::Engine};
use crate::{
    extract::{
        frameworks::routers::{Router, location},
        interpret::{Call, Native, Place, Value},
        routes::{ANY_METHOD, Join, Order, Pattern, Policy, Route, RouterId, TrailingSlash},
    },
    facts::RouteStatus,
};

/// The members of a router's object that code does not know of.
const ID: &str = "#router";
const BASE: &str = "#base";
const PATH: &str = "#path";

/// The tag of a router's method, whose parts are the router and the method's name.
const METHOD: &str = "router method";

const VERBS: [&str; 10] =
    ["get", "post", "put", "patch", "delete", "head", "options", "search", "propfind", "trace"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavour {
    Express,
    Koa,
    KoaRouter,
    Fastify,
    Hono,
    Nest,
}

/// What a run knows of a router beside its registrations.
pub(super) struct State {
    pub flavour: Flavour,
    /// The object that was made for it, which says when and where that was.
    pub first: Value,
    /// What each route passes through that is registered from now on.
    pub middleware: Vec<SmolStr>,
    /// It was given to a package, as to a server.
    pub is_handed_over: bool,
}

/// A value that stands for a router. There may be several, each with a base path of its own.
pub(super) struct Handle {
    pub id: RouterId,
    pub object: Value,
}

impl Flavour {
    fn router(self) -> Router {
        let lenient = Policy {
            trailing_slash: TrailingSlash::Ignored,
            implies_head: true,
            ignores_case: true,
            ..Policy::default()
        };
        let strict = Policy { implies_head: true, ..Policy::default() };
        let (framework, policy, join) = match self {
            Self::Express => ("express", lenient, Join::Mounted),
            Self::Nest => ("nestjs", lenient, Join::Mounted),
            Self::Koa | Self::KoaRouter => ("koa", lenient, Join::Mounted),
            Self::Fastify => {
                ("fastify", Policy { order: Order::MostSpecific, ..strict }, Join::Mounted)
            }
            Self::Hono => ("hono", strict, Join::OneSlash),
        };
        Router { framework, policy, join, ..Router::default() }
    }
}

/// The method of a route that a router's method of this name registers.
pub(super) fn verb(name: &str) -> Option<SmolStr> {
    match name {
        "all" => Some(ANY_METHOD.into()),
        "del" => Some("DELETE".into()),
        _ => VERBS.contains(&name).then(|| name.to_uppercase().into()),
    }
}

/// The methods in one text or a list of them. One that is not known may be any.
pub(super) fn verbs(js: &mut Engine, written: &Value) -> Vec<SmolStr> {
    let items = handlers::flattened(js, std::slice::from_ref(written));
    let verb = |it: &Value| it.as_str().map(str::to_uppercase).filter(|it| it != "ALL");
    items.iter().map(|it| verb(it).map_or(ANY_METHOD.into(), SmolStr::from)).collect()
}

/// Where a call is written, or else the call that led to it.
pub(super) fn site(js: &Engine, call: &Call) -> Option<Place> {
    js.sites_from(call.site).next()
}

impl Handle {
    /// With `super(…)`, the instance that is being built becomes the router.
    pub fn new(js: &mut Engine, flavour: Flavour, is_app: bool, call: &Call) -> Self {
        let place = site(js, call);
        let folder = place.map(|it| host::package_folder(js, it.file)).unwrap_or_default();
        let id = js.domain.routers.add(Router { folder, is_app, ..flavour.router() });
        let instance = call.this.filter(|_| call.is_new).and_then(Value::as_object).cloned();
        let native =
            Native { tag: ID, parts: Vec::new(), is_function: flavour == Flavour::Express };
        let object = instance.unwrap_or_else(|| js.new_native(native, place));
        object.define(ID, Value::Number(id.0 as i32));
        let object = Value::Object(object);
        js.domain.states.push(State {
            flavour,
            first: object.clone(),
            middleware: Vec::new(),
            is_handed_over: false,
        });
        Self { id, object }
    }

    pub fn of(js: &Engine, value: &Value) -> Option<Self> {
        let Value::Number(id) = value.own(ID)? else { return None };
        ((id as usize) < js.domain.states.len())
            .then(|| Self { id: RouterId(id as usize), object: value.clone() })
    }

    /// The router and the name of the method that a call calls, unless the app's own class defines it.
    pub fn method_of(js: &Engine, call: &Call) -> Option<(Self, SmolStr)> {
        let (router, name) = match call.callee {
            Value::Object(callee) => {
                let [router, name] = callee.native(METHOD)? else { return None };
                (router, name.as_str()?)
            }
            _ => (call.this.filter(|_| !call.is_new)?, call.name?),
        };
        Some((Self::of(js, router)?, name.into()))
    }

    /// A member that the code did not set.
    pub fn member(&self, js: &mut Engine, name: &str) -> Value {
        if verb(name).is_some() || matches!(name, "use" | "route" | "register") {
            let parts = vec![self.object.clone(), name.into()];
            return js.native_function(METHOD, parts, None);
        }
        if name == "fetch" {
            self.hand_over(js);
        }
        // Loaders try `module.default || module` and the like, while packages add members to apps.
        let is_probe = matches!(name, "default" | "__esModule" | "router" | "path" | "autoPrefix");
        if is_probe { Value::Undefined } else { Value::Unknown }
    }

    pub fn flavour(&self, js: &Engine) -> Flavour {
        js.domain.states[self.id.0].flavour
    }

    pub fn hand_over(&self, js: &mut Engine) {
        js.domain.states[self.id.0].is_handed_over = true;
    }

    pub fn router<'e>(&self, js: &'e mut Engine) -> &'e mut Router {
        &mut js.domain.routers[self.id]
    }

    /// Another value for the same router, with the same base path.
    pub fn view(&self, js: &mut Engine) -> Self {
        let members =
            [ID, BASE].into_iter().filter_map(|key| Some((key.into(), self.object.own(key)?)));
        Self { id: self.id, object: js.object(members) }
    }

    pub fn set(&self, key: &str, value: Value) {
        self.object.as_object().inspect(|object| object.define(key, value));
    }

    /// A view whose routes and mounts all go below a path.
    pub fn below(&self, js: &mut Engine, path: &Value) -> Self {
        let view = self.view(js);
        view.set(BASE, js.joined(self.object.own(BASE).into_iter().chain([path.clone()])));
        view
    }

    /// The path of a chain such as `route(path).get(…).post(…)`.
    pub fn chain_path(&self) -> Option<Value> {
        self.object.own(PATH)
    }

    pub fn set_chain_path(&self, path: &Value) {
        self.set(PATH, path.clone());
    }

    /// Each pattern that a path or a list of paths may be, and whether it is there on every install.
    pub fn patterns(&self, js: &mut Engine, path: &Value) -> Vec<(Pattern, RouteStatus)> {
        let (flavour, state) = (self.flavour(js), &js.domain.states[self.id.0]);
        let is_skippable = state.first.as_object().is_some_and(|it| js.may_be_skipped(it));
        let base = self.object.own(BASE).unwrap_or("".into());
        let has_choice = [&base, path].iter().any(|it| matches!(it, Value::Either(_)));
        let status =
            if is_skippable || has_choice { RouteStatus::Conditional } else { RouteStatus::Live };
        let [patterns, bases] = [path, &base].map(|it| paths::patterns(js, it, flavour));
        let below = |(pattern, base): (&Pattern, &Pattern)| match base.parts() {
            [] => pattern.clone(),
            _ => pattern.under(base, Join::OneSlash),
        };
        itertools::iproduct!(&patterns, &bases).map(|it| (below(it), status)).collect()
    }

    /// Registers a route for each path. The last of `chain` is its handler.
    pub fn route(&self, js: &mut Engine, call: &Call, route: Route, path: &Value, chain: &[Value]) {
        let Some(site) = site(js, call) else { return };
        let mut chain = handlers::flattened(js, chain);
        let last = chain.pop().unwrap_or_default();
        let takes_next = handlers::takes_next(js, &last, self.flavour(js));
        let handler = handlers::handler(js, &last, site);
        let own = handlers::middleware(js, &chain);
        let middleware = [js.domain.states[self.id.0].middleware.clone(), own].concat();
        let route = Route { handler, middleware, location: location(js, site), ..route };
        for (pattern, status) in self.patterns(js, path) {
            // `all('/admin/*', requireLogin)` and `get('*', cors())` are middleware in all but name.
            let guards_subtree =
                takes_next && route.methods == [ANY_METHOD] && paths::has_wildcard(&pattern);
            let guards_all =
                paths::is_wild_below_api(&pattern) && (takes_next || last.function().is_none());
            let passes_on = route.passes_on || guards_subtree || guards_all;
            js.domain.routers.route(self.id, Route { pattern, status, passes_on, ..route.clone() });
        }
    }
}

/// A route that has only its method so far.
pub(super) fn for_methods(methods: Vec<SmolStr>) -> Route {
    Route { methods, ..Route::default() }
}
