//! Turns the registrations of a run into routes and mounts.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Engine,
    flavour::Flavour,
    handlers, net_http, paths,
    router::{self, Reach, Target, View},
};
use crate::{
    extract::{
        frameworks::routers::location,
        interpret::{
            Place, Value,
            go::{settings, structs},
        },
        lang::script::{Node, NodeId},
        routes::{
            ANY_METHOD, Accepts, Mount, Part, Pattern, Route, RouteTable, RouterId, TrailingSlash,
        },
    },
    facts::RouteStatus,
};

/// For each router that chi mounts, the one that it is mounted on.
type Parents = FxHashMap<RouterId, RouterId>;

pub(super) fn table(go: &mut Engine) -> RouteTable {
    let registered = go.domain.views.iter().filter(|it| it.target.is_some());
    let views = registered.sorted_by_key(|it| &it.order).cloned().collect_vec();
    let mut parents = Parents::default();
    for view in views.iter().filter(|it| it.reach == Reach::Mounted) {
        let children = view.target.iter().flat_map(|it| handlers::routers(go, &it.handler));
        parents.extend(children.map(|(child, _)| (child, view.root)));
    }
    for view in views {
        let Some(target) = &view.target else { continue };
        view.paths.iter().for_each(|path| add(go, &parents, view.clone(), target, path));
    }
    choose_apps(go);
    let mut table = std::mem::take(&mut go.domain.routers).into_table();
    table.diagnostics.append(&mut go.domain.notes);
    let has_sites = |path: &str| {
        go.domain.survey.sites.iter().any(|it| go.scripts.workspace.path(it.file) == path)
    };
    table.diagnostics.extend(go.diagnostics.iter().filter(|it| has_sites(&it.file)).cloned());
    table
}

fn add(go: &mut Engine, parents: &Parents, mut view: View, target: &Target, written: &str) {
    if written.contains(paths::NEEDED) {
        return router::note(
            go,
            Some(target.site),
            "this is registered only where a setting that is empty by default gives its path",
        );
    }
    let flavour = go.domain.roots[view.root.0].flavour;
    let path = match flavour {
        Flavour::Http => net_http::read_pattern(&mut view, written),
        Flavour::Chi => net_http::take_method(&mut view, written),
        _ => written,
    };
    let pattern = paths::pattern(flavour, path);
    let host = view.host.as_ref().map(|it| paths::pattern(Flavour::Gorilla, it));
    let (middleware, location) =
        (handlers::middleware(go, &view.middleware), location(go, target.site));
    let mount = Mount { host, middleware, status: target.status, location, ..Mount::default() };
    if mount_routers(go, parents, &view, &pattern, &mount, &target.handler) {
        return;
    }
    let handler = handlers::handler(go, &target.handler);
    let wildcard = Part::parameter("wildcard", Accepts::Anything);
    let is_opaque = target.handler.as_external().is_some_and(|it| {
        it.package() != Some("net/http") || matches!(it.as_call(), Some((_, [])))
    });
    let is_opaque = is_opaque || matches!(target.handler, Value::Unknown | Value::Undefined);
    let package =
        match (view.reach, target.handler.as_external().and_then(|it| it.result_of("Profiler"))) {
            (Reach::File | Reach::Folder, _) | (Reach::Mounted, Some(_)) => {
                Some(go.domain.routers[view.root].framework.into())
            }
            _ => None,
        };
    let pattern = match view.reach {
        Reach::Path | Reach::File => pattern,
        // It may be a router.
        Reach::Mounted if is_opaque && package.is_none() && handler.location.is_none() => {
            paths::subtree(&pattern, Part::Unknown)
        }
        Reach::Mounted => paths::subtree(&pattern.without_trailing_slash(), wildcard),
        // A folder at the root would answer every call.
        Reach::Folder if pattern.as_str().trim_matches('/').is_empty() => return,
        Reach::Subtree | Reach::Folder => paths::subtree(&pattern, wildcard),
    };
    let name = ["#name", "Name"].iter().find_map(|it| Some(view.object.own(it)?.as_str()?.into()));
    let methods = if view.methods.is_empty() { vec![ANY_METHOD.into()] } else { view.methods };
    let Mount { host, middleware, status, location, .. } = mount;
    go.domain.routers.route(
        view.root,
        Route {
            methods,
            pattern,
            host,
            handler,
            name,
            middleware,
            status,
            package,
            location,
            ..Route::default()
        },
    );
}

/// Mounts the routers behind a handler, and says whether there are any.
fn mount_routers(
    go: &mut Engine,
    parents: &Parents,
    view: &View,
    pattern: &Pattern,
    mount: &Mount,
    handler: &Value,
) -> bool {
    let takes_rest = |part: &Part| {
        matches!(part, Part::Parameter { accepts: Accepts::Anything | Accepts::Regex(_), .. })
    };
    let is_open = matches!(view.reach, Reach::Subtree | Reach::Mounted)
        || pattern.parts().last().is_some_and(takes_rest);
    // A struct that answers one path may hold a router for other ends, such as to build links.
    if !is_open && structs::is_struct(handler) {
        return false;
    }
    let above = std::iter::successors(Some(view.root), |it| parents.get(it).copied())
        .take(parents.len() + 1)
        .collect_vec();
    let mut children = handlers::routers(go, handler);
    children.retain(|(child, _)| !above.contains(child));
    let is_choice = handler.alternatives().any(Value::is_nullish)
        || (matches!(handler, Value::Either(_)) && children.len() > 1);
    let status = if is_choice { mount.status.max(RouteStatus::Conditional) } else { mount.status };
    for (child, stripped) in &children {
        // chi tells a router of its own what is left of the path. Any other sees all that was not stripped.
        let (parent, prefix) = match go.domain.roots[child.0].flavour {
            Flavour::Chi if view.reach == Reach::Mounted => (view.root, pattern.clone()),
            _ => (*above.last().unwrap_or(&view.root), paths::pattern(Flavour::Gorilla, stripped)),
        };
        go.domain.routers.mount(
            parent,
            Mount { prefix: prefix.without_trailing_slash(), status, ..mount.clone() },
            *child,
        );
    }
    !children.is_empty()
}

/// A router that nothing mounts takes requests, unless it never leaves its variable.
fn choose_apps(go: &mut Engine) {
    let roots = go.domain.routers.roots();
    let in_use = roots
        .iter()
        .filter(|&&it| !go.domain.routers[it].registrations.is_empty())
        .copied()
        .collect_vec();
    for &id in &in_use {
        let root = &go.domain.roots[id.0];
        let (first, is_handed_over, is_woken) =
            (root.first.value(go), root.is_handed_over, root.is_woken);
        let is_app = is_handed_over || !first.place().is_some_and(|it| stays_in_variable(go, it));
        let redirects =
            first.own("RedirectTrailingSlash").and_then(|it| settings::plain(go, &it).truth());
        let router = &mut go.domain.routers[id];
        router.is_app = is_app;
        if redirects == Some(false) {
            router.policy.trailing_slash = TrailingSlash::Strict;
        }
        if is_app && is_woken && !is_handed_over && in_use.len() > 1 {
            router::note(
                go,
                first.place(),
                "it is not known where this router is served or mounted, so its routes may lack a prefix",
            );
        }
    }
}

/// Whether what a call makes goes into a local variable that is used only for its methods.
fn stays_in_variable(go: &mut Engine, site: Place) -> bool {
    let Some((script, parent)) = go.scripts.get(site.file).zip(go.parent(site.file, site.node))
    else {
        return false;
    };
    let Node::Declare { target, .. } = script[parent] else { return false };
    let is_use = |node: &NodeId| *node != target && script[*node] == script[target];
    let mut uses = script[script.function_of(parent)].nodes().filter(is_use);
    uses.all(|it| {
        go.parent(site.file, it).is_some_and(
            |it| matches!(script[it], Node::Member { name, .. } if &script[name] != "With"),
        )
    })
}
