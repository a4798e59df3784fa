//! Reads the patterns that `urls.py` builds.

use itertools::Itertools;

use super::super::{
    Engine,
    events::{self, Site},
    patterns::Syntax,
};
use crate::{
    extract::{
        interpret::{
            Place, Value,
            python::{classes, lists, present, settings},
        },
        lang::script::FunctionId,
        routes::RouterId,
        workspace::FileId,
    },
    facts::RouteStatus,
};

pub(super) fn serve(py: &mut Engine, project: &Value, root: FileId) {
    let router = events::new_router(py, "django", Some(project), root);
    let module_end = py.scripts.get(root).map(|script| script[FunctionId::MODULE].node);
    let at = Place { file: root, node: module_end.unwrap_or_default() };
    add_all(py, router, &Value::Module(root), Site { place: at, status: RouteStatus::Live });
}

pub(super) fn leftovers(py: &mut Engine) {
    let has_project =
        py.domain.apps.iter().any(|&(router, _)| py.domain.routers[router].framework == "django");
    // What includes a pattern is made after it.
    for pattern in std::mem::take(&mut py.domain.made).iter().rev() {
        let Some(place) = pattern.own("at").and_then(|at| at.place()) else { continue };
        let is_socket = pattern
            .own("callback")
            .is_some_and(|it| it.as_external().is_some_and(|it| it.result_of("as_asgi").is_some()));
        if !is_socket && pattern.own("_is_listed").is_none() && pattern.own("package").is_none() {
            let router = events::new_router(py, "django", None, place.file);
            py.domain.routers[router].is_app = !has_project;
            let status = if has_project { RouteStatus::Live } else { RouteStatus::Conditional };
            add(py, router, pattern, Site { place, status });
        }
    }
}

/// `source` is a module or a list. `outer` is where it is included.
fn add_all(py: &mut Engine, router: RouterId, source: &Value, outer: Site) {
    let patterns = py.each(source, |py, source| match source {
        Value::Module(_) => classes::attribute(py, source, "urlpatterns").unwrap_or_default(),
        _ => source.clone(),
    });
    for item in lists::items(py, &patterns) {
        let site = Site { status: RouteStatus::Live, ..outer }.unless_sure(&item);
        for pattern in present(&item).filter(|it| !it.is_nullish()) {
            py.deeper(outer.place, |py| add(py, router, pattern, site));
        }
    }
}

fn add(py: &mut Engine, router: RouterId, pattern: &Value, outer: Site) {
    let (Some(object), Some(place)) =
        (pattern.as_object(), pattern.own("at").and_then(|it| it.place()))
    else {
        let place = pattern
            .as_external()
            .and_then(|it| it.site())
            .filter(|it| !py.dialect.prelude.holds(it.file));
        return events::mount_unread(
            py,
            router,
            (&"".into(), Syntax::Django),
            pattern,
            Site { place: place.unwrap_or(outer.place), ..outer },
        );
    };
    object.define("_is_listed", Value::Bool(true));
    let [route, view, name, is_regex, package] =
        ["route", "callback", "name", "is_regex", "package"]
            .map(|it| pattern.own(it).unwrap_or(Value::Null));
    let path =
        (&route, if is_regex.truth() == Some(true) { Syntax::Regex } else { Syntax::Django });
    let site = Site { place, ..outer }.unless_sure(&view);
    for view in present(&view).collect_vec() {
        let Some(included) = view.own("included") else {
            let options = events::RouteOptions {
                name: name.clone(),
                package: package.clone(),
                ..Default::default()
            };
            events::add_route(py, router, path, view, &options, site);
            continue;
        };
        let included = settings::plain(py, &included);
        if !included.alternatives().any(|it| it.is_array() || matches!(it, Value::Module(_))) {
            events::mount_unread(py, router, path, &included, site);
            continue;
        }
        // An include that is reached twice is read once.
        let known = view.own("_router").and_then(|it| {
            if let Value::Number(id) = it { Some(RouterId(id as usize)) } else { None }
        });
        let child = known.unwrap_or_else(|| {
            let child = events::new_router(py, "django", None, place.file);
            view.as_object().inspect(|it| it.define("_router", Value::Number(child.0 as i32)));
            add_all(py, child, &included, site);
            child
        });
        let namespace = view.own("namespace").and_then(|it| Some(format!("{}:", it.as_str()?)));
        events::add_mount(
            py,
            router,
            path,
            child,
            (namespace.unwrap_or_default().into(), &Value::Null),
            site,
        );
    }
}
