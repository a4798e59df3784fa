//! Laravel routes, found by interpreting the app's PHP from where Laravel starts.

mod application;
mod config;
mod conventions;
mod layout;
mod packages;
mod php;
mod prelude;
mod router;
mod startup;
mod sweep;
#[cfg(test)]
mod tests;
mod unreached;
mod uri;

use std::{collections::BTreeMap, sync::OnceLock};

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use self::{application::Application, layout::Layout, php::Interpreter};
use super::{Framework, Tree};
use crate::extract::{
    routes::{Backend, Handler, Order, Policy, Repeats, RouteTable, StaticRoot, TrailingSlash},
    workspace::{FileId, Language, paths},
};

pub(super) const FRAMEWORK: Framework = Framework {
    title: "Laravel",
    languages: &[Language::Php],
    is_candidate: sweep::is_candidate,
    extract,
};

/// From this version on, a name that is given twice means the first of its routes.
const FIRST_NAME_WINS: (u32, u32) = (12, 29);
/// From this version on, routes with a domain are tried before the others.
const DOMAINS_COME_FIRST: (u32, u32) = (13, 0);

const POLICY: Policy = Policy {
    order: Order::FirstMatch,
    repeats: Repeats::LastWins,
    trailing_slash: TrailingSlash::Ignored,
    implies_head: true,
    ignores_case: false,
    overrides_method: true,
};

fn extract(&Tree { workspace, env, candidates: find_candidates }: &Tree) -> RouteTable {
    let mut table = RouteTable::default();
    let layouts = layout::find(workspace, &mut table.diagnostics);
    let candidates = OnceLock::new();
    let mut reached = FxHashSet::default();
    for (index, layout) in layouts.iter().enumerate() {
        let arena = Bump::new();
        let mut app = rayon::in_place_scope(|scope| {
            if index == 0 {
                scope.spawn(|_| drop(candidates.set(find_candidates())));
            }
            let mut app =
                Interpreter::new(workspace, &arena, Application::new(layout, env), layout.anchor);
            app.start_app();
            app
        });
        let is_last = index + 1 == layouts.len();
        let mut own: Vec<FileId> = candidates.get().cloned().unwrap_or_default();
        reached.extend(own.iter().copied().filter(|&file| app.files.is_loaded(file)));
        // Code outside every app is swept once, unless some app has reached it.
        own.retain(|&file| match owner(&layouts, workspace.path(file)) {
            Some(owner) => owner.root == layout.root,
            None => is_last && (app.files.is_loaded(file) || !reached.contains(&file)),
        });
        app.sweep(&own);
        own.iter().for_each(|&file| app.note_unreached_calls(file));
        table.backends.push(backend(&mut app, &own));
        table.diagnostics.extend(std::mem::take(&mut app.diagnostics));
    }
    table.diagnostics.sort();
    table.diagnostics.dedup();
    table
}

/// The innermost app that holds a path.
fn owner<'l>(layouts: &'l [Layout], path: &str) -> Option<&'l Layout> {
    let holding = layouts.iter().filter(|layout| paths::below(&layout.root, path).is_some());
    holding.max_by_key(|layout| layout.root.len())
}

fn backend(app: &mut Interpreter, candidates: &[FileId]) -> Backend {
    let (root, version) = (&app.app.layout.root, app.app.layout.version("laravel/framework"));
    let mut routes = app.settle_routes();
    if version >= DOMAINS_COME_FIRST {
        routes.sort_by_key(|route| {
            (!route.status.serves(), route.is_catch_all, route.host.is_none())
        });
    }
    let declared = &app.router.middleware;
    let names: FxHashSet<_> =
        routes.iter().flat_map(|route| &route.middleware).chain(declared.keys()).collect();
    let middleware =
        names.into_iter().map(|it| (it.clone(), middleware_classes(declared, it))).collect();
    routes.extend(packages::routes(app, candidates));
    let mut backend = Backend::new("laravel", root, POLICY, routes);
    let public = paths::join(root, "public").unwrap_or_default();
    backend.static_roots.push(StaticRoot { prefix: "".into(), folder: public.into() });
    backend.middleware = middleware;
    backend.prefers_later_name = version < FIRST_NAME_WINS;
    backend
}

/// The classes that a route's middleware stands for: an alias, a group or a class name.
fn middleware_classes(
    declared: &BTreeMap<SmolStr, Vec<SmolStr>>,
    middleware: &str,
) -> Vec<Handler> {
    let mut names = vec![middleware];
    let mut classes = Vec::new();
    let mut next = 0;
    while let Some(written) = names.get(next) {
        next += 1;
        let name = written.split_once(':').map_or(*written, |(name, _)| name);
        if name.contains('\\') {
            classes
                .push(Handler { name: Some(name.trim_start_matches('\\').into()), location: None });
        }
        for member in declared.get(name).into_iter().flatten() {
            if !names.contains(&member.as_str()) {
                names.push(member);
            }
        }
    }
    classes
}
