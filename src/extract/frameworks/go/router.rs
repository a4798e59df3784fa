//! Routers as values of the evaluator. A group, a route and a router are all views of one root, and
//! become routes only when the run is over, since some can be changed until then.

use smol_str::SmolStr;

use super::{Engine, flavour::Flavour, paths};
use crate::{
    extract::{
        frameworks::routers::{Router, location},
        interpret::{
            Call, External, Place, Value,
            go::{items, settings},
            native, parts,
        },
        routes::{ANY_METHOD, RouterId},
    },
    facts::RouteStatus,
};

pub(super) const VERBS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"];

/// The tag of a view, whose part is its number, and that of its method, whose parts are the view and the name.
const VIEW: &str = "router";
const METHOD: &str = "router method";

pub(super) struct Root {
    pub flavour: Flavour,
    /// Its first view, which says when and where it was made.
    pub first: Handle,
    /// It was started, or given to another module.
    pub is_handed_over: bool,
    /// It was made by a function whose caller is not known.
    pub is_woken: bool,
}

#[derive(Clone)]
pub(super) struct View {
    pub root: RouterId,
    pub object: Value,
    /// Each that it may have, in the router's own syntax.
    pub paths: Vec<String>,
    pub host: Option<String>,
    /// None stands for all.
    pub methods: Vec<SmolStr>,
    pub middleware: Vec<Value>,
    pub reach: Reach,
    /// It is made under a condition, or has several paths.
    pub is_conditional: bool,
    /// Routes are tried in this order.
    pub order: Vec<usize>,
    /// What makes it a registration.
    pub target: Option<Target>,
}

/// The requests that a registration takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Path,
    /// Also all below its path.
    Subtree,
    /// The same, by chi's `Mount`.
    Mounted,
    /// Those for files, for which it is no route.
    File,
    Folder,
}

#[derive(Clone)]
pub(super) struct Target {
    pub handler: Value,
    pub site: Place,
    pub status: RouteStatus,
}

/// The number of a view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Handle(usize);

pub(super) fn add_default_mux(go: &mut Engine) {
    Handle::new(go, Flavour::Http, None).hand_over(go);
}

pub(super) fn note(go: &mut Engine, site: Option<Place>, message: impl Into<String>) {
    let note = site.map(|it| location(go, it).note(message));
    go.domain.notes.extend(note);
}

/// The router for a value of which only the type is known: the one router that has that type. Only
/// gin and echo tell a root from a group by its type, so only for them can a new one stand in.
pub(super) fn stand_in(
    go: &mut Engine,
    flavour: Flavour,
    value: &External,
    call: &Call,
) -> Option<Handle> {
    let name = value.as_call()?.0.name()?;
    if name != flavour.model().type_name && (flavour, name) != (Flavour::Chi, "Router") {
        return None;
    }
    let roots = go.domain.roots.iter().skip(1).filter(|it| it.flavour == flavour);
    match (&roots.map(|it| it.first).collect::<Vec<_>>()[..], flavour) {
        ([], Flavour::Gin | Flavour::Echo) => Some(Handle::new(go, flavour, call.site)),
        ([only], _) => {
            let id = only.view(go).root;
            let has_groups = go.domain.views.iter().any(|it| {
                it.root == id
                    && it.target.is_none()
                    && !it.paths[0].is_empty()
                    && flavour == Flavour::Gorilla
            });
            (!has_groups).then_some(*only)
        }
        _ => None,
    }
}

/// The methods in a list of them. One that is not known may be any.
pub(super) fn verbs(go: &mut Engine, written: &[Value]) -> Vec<SmolStr> {
    let all: Vec<_> = written
        .iter()
        .flat_map(|it| if it.is_array() { items(go, it) } else { vec![it.clone()] })
        .collect();
    let all: Vec<_> = all.iter().map(|it| settings::plain(go, it)).collect();
    let verb = |it: &Value| it.as_str().map_or(ANY_METHOD.into(), |it| it.to_uppercase().into());
    all.iter().flat_map(Value::alternatives).map(verb).collect()
}

impl Handle {
    pub const DEFAULT_MUX: Self = Self(0);

    pub fn new(go: &mut Engine, flavour: Flavour, site: Option<Place>) -> Self {
        let router =
            Router { folder: go.domain.folder.clone(), app: site, ..(flavour.model().router)() };
        let root = go.domain.routers.add(router);
        let view = View {
            root,
            object: Value::Unknown,
            paths: vec![String::new()],
            host: None,
            methods: Vec::new(),
            middleware: Vec::new(),
            reach: Reach::Path,
            is_conditional: false,
            order: Vec::new(),
            target: None,
        };
        let first = Self::add(go, view, site);
        let is_woken = go.domain.routers_before_waking > 0;
        go.domain.roots.push(Root { flavour, first, is_handed_over: false, is_woken });
        first
    }

    fn add(go: &mut Engine, view: View, site: Option<Place>) -> Self {
        let number = go.domain.views.len();
        let object = native(go, VIEW, vec![Value::Number(number as i32)], site);
        go.domain.views.push(View { object, ..view });
        Self(number)
    }

    pub fn of(value: &Value) -> Option<Self> {
        let [Value::Number(number)] = parts(value, VIEW)? else { return None };
        Some(Self(*number as usize))
    }

    pub fn method_of(callee: &Value) -> Option<(Self, &str)> {
        let [view, name] = parts(callee, METHOD)? else { return None };
        Some((Self::of(view)?, name.as_str()?))
    }

    pub fn member(self, go: &mut Engine, name: &str) -> Value {
        let parts = vec![self.value(go), name.into()];
        match name {
            "RouterGroup" => self.value(go),
            "ServeHTTP" => {
                self.hand_over(go);
                self.value(go)
            }
            _ => go.native_function(METHOD, parts, None),
        }
    }

    pub fn value(self, go: &Engine) -> Value {
        go.domain.views[self.0].object.clone()
    }

    pub fn view<'e>(self, go: &'e mut Engine) -> &'e mut View {
        &mut go.domain.views[self.0]
    }

    pub fn root(self, go: &Engine) -> RouterId {
        go.domain.views[self.0].root
    }

    pub fn router<'e>(self, go: &'e mut Engine) -> &'e mut Router {
        let root = self.root(go);
        &mut go.domain.routers[root]
    }

    pub fn flavour(self, go: &Engine) -> Flavour {
        go.domain.roots[self.root(go).0].flavour
    }

    pub fn hand_over(self, go: &mut Engine) {
        let root = self.root(go);
        go.domain.roots[root.0].is_handed_over = true;
    }

    pub fn base_path(self, go: &mut Engine) -> Value {
        let known = |it: &String| {
            if it.contains(paths::HOLES) { Value::Unknown } else { it.as_str().into() }
        };
        Value::any_of(self.view(go).paths.iter().map(known))
    }

    /// A new view that starts as this one is now.
    pub fn child(self, go: &mut Engine) -> Self {
        let mut view = View { target: None, ..self.view(go).clone() };
        // Only a subrouter of gorilla/mux keeps its place among the routes of its parent.
        if self.flavour(go) != Flavour::Gorilla {
            view.order.clear();
        }
        view.order.push(go.domain.views.len());
        view.is_conditional |= self.may_be_skipped(go);
        Self::add(go, view, None)
    }

    pub fn below(self, go: &mut Engine, call: &Call, path: &Value) -> Self {
        let is_prefix = matches!(call.name, Some("Group" | "Mount" | "Route" | "PathPrefix"));
        // A setting with no default is no path on its own.
        let is_unset = !is_prefix
            && settings::has_blank(path)
            && settings::as_text(go, path).as_str() == Some("");
        let added = paths::texts(go, if is_unset { &Value::Unknown } else { path }, call.site);
        let join = self.flavour(go).model().join;
        let view = self.view(go);
        view.is_conditional |= added.len() > 1;
        view.paths = itertools::iproduct!(&view.paths, &added)
            .take(paths::MAX_PATHS)
            .map(|(prefix, path)| join(prefix, path))
            .collect();
        self
    }

    pub fn using(self, go: &mut Engine, middleware: &[Value]) -> Self {
        self.view(go).middleware.extend_from_slice(middleware);
        self
    }

    pub fn reaching(self, go: &mut Engine, reach: Reach) -> Self {
        self.view(go).reach = reach;
        self
    }

    /// Whether the running code may be skipped on the way from where its root was made.
    fn may_be_skipped(self, go: &Engine) -> bool {
        let first = go.domain.roots[self.root(go).0].first.value(go);
        first.as_object().is_some_and(|it| go.may_be_skipped(it))
    }

    /// Makes this view a registration.
    pub fn answering(self, go: &mut Engine, call: &Call, handler: &Value) -> Self {
        let Some(site) = call.site else { return self };
        let root = self.root(go);

        let package = go.dialect.packages.of(go.scripts.workspace, site.file);
        let is_in_variant = package.is_some_and(|it| it.variants.contains(&site.file));
        let has_unknown_caller = (1..go.domain.routers_before_waking).contains(&root.0);
        let status = if go.domain.is_unused {
            RouteStatus::Unreachable
        } else if is_in_variant
            || has_unknown_caller
            || self.view(go).is_conditional
            || self.may_be_skipped(go)
        {
            RouteStatus::Conditional
        } else {
            RouteStatus::Live
        };
        self.view(go).target = Some(Target { handler: handler.clone(), site, status });
        self
    }

    /// Registers a route below this view.
    pub fn route(
        self,
        go: &mut Engine,
        call: &Call,
        methods: Vec<SmolStr>,
        path: &Value,
        handler: &Value,
    ) -> Self {
        let route = self.child(go).below(go, call, path);
        route.view(go).methods = methods;
        route.answering(go, call, handler)
    }

    /// Serves files below or at the path that a call starts with.
    pub fn files(self, go: &mut Engine, call: &Call, reach: Reach) -> Self {
        self.route(go, call, vec!["GET".into()], call.argument(0), call.argument(1))
            .reaching(go, reach)
    }
}
