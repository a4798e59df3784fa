//! Routers, routes and mounts, as they are made.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    Engine, django, fastapi, flask, handlers,
    patterns::{HOLE, Syntax},
};
use crate::{
    extract::{
        frameworks::routers::{Router, location},
        interpret::{
            Place, Value,
            python::{classes, is_opaque, lists, present, settings},
        },
        lang::script::NodeId,
        routes::{ANY_METHOD, Join, Location, Mount, Route, RouterId},
        workspace::{FileId, paths},
    },
    facts::RouteStatus,
};

const PROJECT_FILES: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt", "manage.py"];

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
        return match outside.external_name() == Some("urls") {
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
