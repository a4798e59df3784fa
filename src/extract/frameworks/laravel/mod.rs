//! Laravel routes, found by interpreting the app's PHP from where Laravel starts.

mod application;
mod config;
mod conventions;
mod dispatch;
mod layout;
mod php;
mod prelude;
mod router;
mod startup;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod unreached;
mod uri;

use std::sync::OnceLock;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use self::{application::Application, layout::Layout, php::Interpreter};
pub use self::{
    dispatch::{Dispatch, RUNTIME_PART},
    sweep::{candidates, is_candidate},
    table::{App, Entry, RouteTable, UNKNOWN_PART},
};
use crate::extract::{
    Env,
    workspace::{FileId, Workspace, paths},
};

/// Runs on the extractor's workers, whose stacks are deep enough for the interpreter.
pub fn extract(workspace: &Workspace, env: &Env) -> RouteTable {
    extract_among(workspace, env, || candidates(workspace))
}

/// As [`extract`], for a caller that keeps track of the [`candidates`]. A tree with no app needs none.
pub fn extract_among(
    workspace: &Workspace,
    env: &Env,
    find_candidates: impl Fn() -> Vec<FileId> + Sync,
) -> RouteTable {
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
        table.add_app(&mut app);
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

impl RouteTable {
    fn add_app(&mut self, app: &mut Interpreter) {
        self.routes.extend(app.settle_routes());
        self.diagnostics.extend(std::mem::take(&mut app.diagnostics));
        self.middleware.append(&mut app.router.middleware);
        let Layout { root, packages, .. } = app.app.layout;
        self.apps.push(App { root: root.clone(), packages: packages.iter().cloned().collect() });
    }
}
