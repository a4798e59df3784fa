//! The models of backend frameworks: one folder each, and one table.

mod file_routes;
mod laravel;
mod node;
mod python;
mod routers;
mod unread;

pub use self::unread::unread_backends;
use super::{
    Env,
    routes::RouteTable,
    workspace::{FileId, Language, Workspace},
};

pub const FRAMEWORKS: &[Framework] = &[
    laravel::FRAMEWORK,
    node::FRAMEWORK,
    python::FRAMEWORK,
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

/// What a framework's model reads.
pub struct Tree<'t> {
    /// The index keeps the routes until a file that was read through this is edited.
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
