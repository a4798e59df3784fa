//! The models of backend frameworks: one folder each, and one table.

mod file_routes;
mod go;
mod laravel;
mod node;
mod python;
mod routers;
mod spring;
mod unread;

pub use self::unread::unread_backends;
use super::{
    Env,
    manifests::PackageJson,
    routes::RouteTable,
    workspace::{FileId, Language, Workspace},
};

pub const FRAMEWORKS: &[Framework] = &[
    laravel::FRAMEWORK,
    node::FRAMEWORK,
    python::FRAMEWORK,
    spring::FRAMEWORK,
    go::FRAMEWORK,
    file_routes::NUXT,
    file_routes::NEXT,
    file_routes::SVELTEKIT,
];

pub struct Framework {
    /// As people write it.
    pub title: &'static str,
    /// The languages of its handlers.
    pub languages: &'static [Language],
    /// A quick test of whether a file may register routes, for [`Tree::candidates`].
    pub is_candidate: fn(&Workspace, FileId) -> bool,
    /// Finds its backends, and returns at once from a tree that has none. It runs on the
    /// extractor's workers, whose stacks are deep enough for an interpreter.
    pub extract: fn(&Tree) -> RouteTable,
}

/// A package that depends on one of these builds a frontend.
#[rustfmt::skip]
const FRONTEND_PACKAGES: [&str; 12] = [
    "@angular/router", "@sveltejs/kit", "@vitejs/plugin-react", "@vitejs/plugin-vue", "@vue/cli-service",
    "next", "nuxt", "react-router", "react-router-dom", "react-scripts", "vike", "vue-router",
];

impl Framework {
    /// Its backends. A Node server in a frontend's package may do no more than render its pages,
    /// so it does not keep that frontend from other backends.
    pub fn backends(&self, tree: &Tree) -> RouteTable {
        let mut table = (self.extract)(tree);
        if self.languages.iter().any(|language| language.is_script()) {
            for backend in &mut table.backends {
                let file = tree.workspace.find_in(&backend.folder, "package.json");
                let manifest = file.and_then(|file| PackageJson::read(tree.workspace, file).ok());
                backend.is_of_frontend |= manifest.is_some_and(|it| {
                    FRONTEND_PACKAGES.iter().any(|name| it.installed(name).is_some())
                });
            }
        }
        table
    }
}

/// What a framework's model reads.
pub struct Tree<'t> {
    /// The index keeps the routes until a file that was read through this is edited, or one that
    /// was looked for comes or goes.
    pub workspace: &'t Workspace,
    pub env: &'t Env,
    /// The files that pass [`Framework::is_candidate`], in order. The search does not count as
    /// reading, so an edit to a file that still fails the test keeps the routes.
    pub candidates: &'t (dyn Fn() -> Vec<FileId> + Sync),
}

/// Whether a route can lead to code in this language.
pub fn may_handle(language: Language) -> bool {
    FRAMEWORKS.iter().any(|framework| framework.languages.contains(&language))
}
