//! The domain: what the models report, kept as routers, routes and mounts.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{Engine, django, fastapi, flask, handlers, model_of, patterns::Syntax};
use crate::{
    extract::{
        frameworks::routers::{Router, Routers},
        interpret::{
            Call, Domain, Place, Value,
            python::{
                Arguments, HOST, Python, classes, is_opaque, lists, native, parts, present,
                settings, site_in_tree,
            },
        },
        lang::script::{FunctionId, NodeId, Script},
        routes::{ANY_METHOD, Join, Location, Mount, Route, RouterId},
        workspace::{FileId, paths},
    },
    facts::RouteStatus,
};

/// Its parts are its id, and how many uncertain imports were under way when it was made.
const ROUTER: &str = "router";
/// Stands in the text of a path for a part that is not known.
pub(super) const HOLE: char = '\0';
/// A package with one of these in its name is, or extends, a framework.
const EXTENDED: [&str; 6] = ["django", "fastapi", "flask", "ninja", "rest_framework", "starlette"];
const PROJECT_FILES: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt", "manage.py"];

#[derive(Default)]
pub(super) struct Server {
    pub routers: Routers,
    /// In order. Their paths are parsed at the end, when all converters are known.
    pub events: Vec<Event>,
    pub apps: Vec<(RouterId, Value)>,
    /// Django's patterns, and the routers that make them.
    pub made: Vec<Value>,
    /// The functions that run once an app has started.
    pub hooks: Vec<Value>,
    /// The calls in the tree whose callee was known.
    pub reached: FxHashSet<Place>,
    pub entered: FxHashSet<(FileId, FunctionId)>,
    /// The best status that the code which is being run can give.
    pub status: RouteStatus,
}

pub(super) struct Event {
    pub router: RouterId,
    pub path: String,
    pub syntax: Syntax,
    pub host: Option<String>,
    pub kind: EventKind,
}

pub(super) enum EventKind {
    /// With `is_loose`, its trailing slash may be there or not.
    Route {
        route: Box<Route>,
        is_loose: bool,
    },
    Mount(Box<Mount>, RouterId),
    /// All that lies under the path, which a package serves.
    Package(Box<Route>),
}

/// Where something is registered, and how surely.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub place: Place,
    pub status: RouteStatus,
}

impl Site {
    /// Conditional, if a value is one of several.
    pub fn unless_sure(self, value: &Value) -> Self {
        let is_sure = !matches!(value, Value::Either(_));
        Self {
            status: self.status.max(if is_sure {
                RouteStatus::Live
            } else {
                RouteStatus::Conditional
            }),
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct RouteOptions {
    pub methods: Option<Value>,
    pub name: Value,
    pub host: Value,
    pub package: Value,
    pub is_loose: bool,
}

impl Domain for Server {
    type Dialect = Python;
    type Conventions = ();

    const RUNS_IN_ORDER: bool = true;
    const STEPS: u32 = 5_000_000;

    fn call(py: &mut Engine, call: &Call) -> Option<Value> {
        py.domain.entered.extend(call.callee.function());
        let package = call.callee.as_external().and_then(|it| it.package());
        if package == Some(HOST) {
            return for_model(py, call.callee.as_external()?.name()?, call);
        }
        // What an extension of a framework does with a call is not known.
        let is_extension = package.is_some_and(|it| EXTENDED.iter().any(|name| it.contains(name)));
        if !is_extension && !matches!(call.callee, Value::Unknown | Value::Undefined) {
            py.domain.reached.extend(call.site);
        }
        None
    }

    fn member(py: &mut Engine, class: &Value, name: &str) -> Option<Value> {
        (name == "as_view" && classes::name(class).is_some()).then(|| {
            let as_view = model_of(py, "django.views", name);
            py.bind(as_view, None, vec![class.clone()])
        })
    }
}

/// The functions of the module [`HOST`] that are about routes. The dialect's `_assay.pyi` describes them.
fn for_model(py: &mut Engine, function: &str, call: &Call) -> Option<Value> {
    let arguments = Arguments::new(call.arguments);
    let (first, second, third) = (call.argument(0), call.argument(1), call.argument(2));
    let keyword = |name| arguments.keyword(name).unwrap_or(Value::Null);
    match function {
        "here" => {
            let place = spelling_site(py, call, first);
            return Some(native(py, "place", Vec::new(), place));
        }
        "new_router" => {
            let framework = ["fastapi", "flask", "starlette"]
                .into_iter()
                .find(|&it| first.as_str() == Some(it))?;
            let place = site_in_tree(py, call)?;
            let id = new_router(
                py,
                framework,
                arguments.positional.get(1).filter(|it| !it.is_nullish()),
                place.file,
            );
            py.domain.routers[id].app = py.domain.routers[id].is_app.then_some(place);
            if keyword("joins_as_written").truth() == Some(true) {
                py.domain.routers[id].join = Join::Concatenated;
            }
            let parts = [id.0 as i32, py.dialect.uncertain_imports as i32].map(Value::Number);
            return Some(native(py, ROUTER, parts.into(), None));
        }
        "made" => py.domain.made.push(first.clone()),
        "later" => py.domain.hooks.push(first.clone()),
        "route" | "mount" => {
            let place = keyword("at").place().or_else(|| spelling_site(py, call, second))?;
            if !first.alternatives().any(|it| parts(it, ROUTER).is_some()) {
                note(py, place, "this registers on a router that is not known");
            }
            for router in first.alternatives() {
                let Some(&[Value::Number(id), Value::Number(imports)]) = parts(router, ROUTER)
                else {
                    continue;
                };
                let may_skip = py.may_be_skipped(router.as_object()?)
                    || py.dialect.uncertain_imports as i32 > imports;
                let status = py.domain.status.max(if may_skip {
                    RouteStatus::Conditional
                } else {
                    RouteStatus::Live
                });
                let (id, site) = (RouterId(id as usize), Site { place, status }.unless_sure(third));
                let path = (
                    second,
                    if py.domain.routers[id].framework == "flask" {
                        Syntax::Flask
                    } else {
                        Syntax::Starlette
                    },
                );
                let (name, host) = (keyword("name"), keyword("host"));
                for target in present(third) {
                    if function == "route" {
                        let methods = Some(keyword("methods")).filter(|it| !it.is_nullish());
                        let is_loose = keyword("is_loose").truth() == Some(true);
                        let options = RouteOptions {
                            methods,
                            name: name.clone(),
                            host: host.clone(),
                            package: keyword("package"),
                            is_loose,
                        };
                        add_route(py, id, path, target, &options, site);
                    } else if let Some(child) = router_in(py, target, 4) {
                        add_mount(
                            py,
                            id,
                            path,
                            child,
                            (name.as_str().unwrap_or_default().into(), &host),
                            site,
                        );
                    } else if !target.is_nullish() {
                        mount_unread(py, id, path, target, site);
                    }
                }
            }
        }
        _ => return None,
    }
    Some(Value::Null)
}

/// The router of an app, also through the middleware around it.
fn router_in(py: &mut Engine, app: &Value, depth: u32) -> Option<RouterId> {
    let inner = match app {
        Value::External(external) => external
            .as_call()?
            .1
            .iter()
            .flat_map(|it| [Some(it.clone()), it.own("app")])
            .flatten()
            .collect(),
        _ if let Some(&[Value::Number(id), _]) = parts(app, ROUTER) => {
            return Some(RouterId(id as usize));
        }
        _ => ["_router", "router", "app"].iter().filter_map(|name| app.own(name)).collect_vec(),
    };
    inner.iter().flat_map(present).find_map(|it| router_in(py, it, depth.checked_sub(1)?))
}

/// The call under way that has a part of the path among its arguments, or else the innermost.
fn spelling_site(py: &Engine, call: &Call, path: &Value) -> Option<Place> {
    fn spells(script: &Script, node: NodeId, path: &str, depth: u32) -> bool {
        let mut found =
            script.string(node).is_some_and(|it| it == path || (it.len() > 1 && path.contains(it)));
        if depth > 0 {
            script
                .each_child(node, |child| found = found || spells(script, child, path, depth - 1));
        }
        found
    }
    let path = settings::default_of(path).unwrap_or(path).spelled(HOLE);
    let mut sites = py
        .frames()
        .iter()
        .rev()
        .filter_map(|frame| frame.site)
        .filter(|it| !py.dialect.prelude.holds(it.file));
    let spelling = sites.find(|site| {
        py.scripts.get(site.file).is_some_and(|script| spells(script, site.node, &path, 4))
    });
    spelling.or_else(|| site_in_tree(py, call))
}

pub(super) fn new_router(
    py: &mut Engine,
    framework: &'static str,
    app: Option<&Value>,
    file: FileId,
) -> RouterId {
    let workspace = py.scripts.workspace;
    let is_project = |folder: &&str| {
        workspace.find_in(folder, "__init__.py").is_none()
            && PROJECT_FILES.iter().any(|name| workspace.find_in(folder, name).is_some())
    };
    let folder = paths::ancestors(workspace.path(file)).find(is_project).unwrap_or_default().into();
    let (policy, join) = match framework {
        "django" => (django::POLICY, Join::Concatenated),
        "flask" => (flask::POLICY, Join::OneSlash),
        "fastapi" => (fastapi::POLICY, Join::Concatenated),
        _ => (fastapi::STARLETTE_POLICY, Join::Concatenated),
    };
    let app_place = app.map(|_| Place { file, node: NodeId::NONE });
    let router = Router {
        framework,
        folder,
        policy,
        join,
        is_app: app.is_some(),
        app: app_place,
        ..Router::default()
    };
    let id = py.domain.routers.add(router);
    py.domain.apps.extend(app.map(|app| (id, app.clone())));
    id
}

pub(super) fn location(py: &Engine, place: Place) -> Location {
    let line = py.scripts.get(place.file).map_or(1, |script| script.line(place.node));
    Location { file: py.scripts.workspace.path(place.file).clone(), line }
}

pub(super) fn note(py: &mut Engine, place: Place, message: impl Into<String>) {
    let note = location(py, place).note(message);
    py.diagnostics.push(note);
}

/// Records an event for each text that the path may be.
fn record(
    py: &mut Engine,
    router: RouterId,
    (path, syntax): (&Value, Syntax),
    host: &Value,
    site: Site,
    kind: impl Fn(Location, RouteStatus) -> EventKind,
) {
    let path = settings::plain(py, path);
    let status = site.unless_sure(&path).status;
    let is_partly_known = present(&path).any(|it| it.as_str().is_some());
    for path in present(&path) {
        if let Some(setting) = settings::needed_by(path) {
            note(
                py,
                site.place,
                format!(
                    "this is left out, since its path needs the setting {setting}, which is blank"
                ),
            );
        } else if py.domain.status != RouteStatus::Live && path.as_str().is_none() {
            note(
                py,
                site.place,
                "nothing was seen to lead to this registration, and its path is not known",
            );
        } else if is_partly_known && path.as_str().is_none() {
            note(py, site.place, "this may also have a path that is not known");
        } else {
            let host = host.is_text().then(|| host.spelled(HOLE));
            let kind = kind(location(py, site.place), status);
            py.domain.events.push(Event { router, path: path.spelled(HOLE), syntax, host, kind });
        }
    }
}

pub(super) fn add_route(
    py: &mut Engine,
    router: RouterId,
    path: (&Value, Syntax),
    view: &Value,
    options: &RouteOptions,
    site: Site,
) {
    let framework = py.domain.routers[router].framework;
    let is_django = framework == "django";
    let view = handlers::View::of(py, view);
    if is_django && let Some(outside) = view.outside() {
        return match outside.as_external().is_some_and(|it| it.name() == Some("urls")) {
            true => mount_unread(py, router, path, outside, site),
            false => add_package_view(py, router, path, outside, site),
        };
    }
    if let Some(base) = view.unread_base() {
        note(py, site.place, format!("this view may answer more verbs, through its base {base}"));
    }
    let listed = options.methods.as_ref().map(|methods| lists::items(py, methods));
    let listed = listed
        .map(|all| all.iter().flat_map(present).map(|it| settings::plain(py, it)).collect_vec());
    if listed.iter().flatten().any(|it| it.as_str().is_none()) {
        note(py, site.place, "not all the verbs of this route are known");
    }
    let listed = listed.map(|all| {
        all.iter()
            .map(|it| it.as_str().map_or(ANY_METHOD.into(), |it| it.to_uppercase().into()))
            .collect_vec()
    });
    let mut answers = view.answers(py, listed, if is_django { ANY_METHOD } else { "GET" });
    if answers.is_empty() {
        note(py, site.place, "this view answers no verb that is known");
    }
    let get = answers
        .iter()
        .find(|(method, _)| method == "GET")
        .filter(|_| framework != "fastapi")
        .map(|it| it.1.clone());
    answers.retain(|(method, handler)| method != "HEAD" || Some(handler) != get.as_ref());
    let [name, package] =
        [&options.name, &options.package].map(|it| it.as_str().map(SmolStr::from));
    for (method, handler) in answers {
        record(py, router, path, &options.host, site, |location, status| {
            let route = Route {
                methods: vec![method.clone()],
                handler: handler.clone(),
                name: name.clone(),
                package: package.clone(),
                status,
                location,
                ..Route::default()
            };
            EventKind::Route { route: route.into(), is_loose: options.is_loose }
        });
    }
}

pub(super) fn add_mount(
    py: &mut Engine,
    router: RouterId,
    path: (&Value, Syntax),
    child: RouterId,
    (name, host): (SmolStr, &Value),
    site: Site,
) {
    record(py, router, path, host, site, |location, status| {
        EventKind::Mount(
            Mount { name: name.clone(), status, location, ..Mount::default() }.into(),
            child,
        )
    });
}

/// The package that a value, or the class of one, comes from.
fn package_of(value: &Value) -> Option<SmolStr> {
    let mut line = classes::lineage(classes::class_of(value).unwrap_or(value));
    line.find_map(|it| Some(it.as_external()?.package()?.split('.').next()?.into()))
}

fn package_route(package: &SmolStr, location: Location, status: RouteStatus) -> Box<Route> {
    Route {
        methods: vec![ANY_METHOD.into()],
        package: Some(package.clone()),
        status,
        location,
        ..Route::default()
    }
    .into()
}

/// A view whose code, and so whose verbs, are outside the tree.
fn add_package_view(
    py: &mut Engine,
    router: RouterId,
    path: (&Value, Syntax),
    view: &Value,
    site: Site,
) {
    let Some(package) = package_of(view) else { return };
    note(
        py,
        site.place,
        format!("this route is not listed, since its view and verbs are in {package}"),
    );
    record(py, router, path, &Value::Null, site, |location, status| EventKind::Route {
        route: package_route(&package, location, status),
        is_loose: false,
    });
}

/// Routes that are in a package, or that are not known at all.
pub(super) fn mount_unread(
    py: &mut Engine,
    router: RouterId,
    path: (&Value, Syntax),
    routes: &Value,
    site: Site,
) {
    let Some(package) = package_of(routes) else {
        py.dialect.has_blind_import |= is_opaque(routes);
        return note(py, site.place, "the routes that this mounts are not known");
    };
    note(py, site.place, format!("the routes that this takes from {package} are not listed"));
    record(py, router, path, &Value::Null, site, |location, status| {
        EventKind::Package(package_route(&package, location, status))
    });
}
