//! The routes of any backend, and which of them a request reaches. Nothing here knows a framework.

mod backend;
mod dispatch;
mod likeness;
mod lookup;
mod matching;
mod pattern;
mod policy;
mod route;
mod router_graph;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::{
    backend::{Backend, StaticRoot, is_api_segment},
    dispatch::{Backends, Dispatch, RUNTIME_PART, Request, is_value},
    pattern::{Accepts, Join, Part, Pattern, UNKNOWN_PART},
    policy::{Order, Policy, Repeats, TrailingSlash},
    route::{ANY_METHOD, Handler, Location, Route},
    router_graph::{Mount, RouterGraph, RouterId},
};
use crate::facts::{self, Diagnostic};

/// The backends that were found, with what could not be worked out about them.
#[derive(Default, Serialize, Deserialize)]
pub struct RouteTable {
    pub backends: Vec<Backend>,
    pub diagnostics: Vec<Diagnostic>,
}

impl RouteTable {
    pub fn joined(mut self, mut other: Self) -> Self {
        self.backends.append(&mut other.backends);
        self.diagnostics.append(&mut other.diagnostics);
        self
    }

    /// With further diagnostics, and all of them in order.
    pub fn noting<'d>(mut self, diagnostics: impl Iterator<Item = &'d Diagnostic>) -> Self {
        self.diagnostics.extend(diagnostics.cloned());
        self.diagnostics.sort();
        self.diagnostics.dedup();
        self
    }

    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.backends.iter().flat_map(Backend::routes)
    }

    pub fn has_routes(&self) -> bool {
        self.routes().next().is_some()
    }

    /// One row per method, sorted.
    pub fn facts(&self) -> Vec<facts::Route> {
        let rows = self
            .backends
            .iter()
            .flat_map(|backend| backend.routes().flat_map(|it| backend.facts_of(it)));
        rows.sorted().dedup().collect()
    }

    /// The backends that the requests of a scanned file can reach, the likeliest first.
    ///
    /// A file belongs to the innermost backend around it. That rules out the other backends of the
    /// same framework, and all that lie outside its folder. A frontend's own server rules out only
    /// those of other frontends.
    pub fn backends_of(&self, file: &str) -> Backends<'_> {
        let around = || self.backends.iter().filter(|backend| backend.holds(file));
        let owner = around().filter(|it| !it.is_of_frontend).max_by_key(|it| it.folder.len());
        let has_own_server = around().any(|backend| backend.is_of_frontend);
        let is_reached = |backend: &&Backend| match owner {
            _ if backend.is_of_frontend && backend.tree == 0 && has_own_server => {
                backend.holds(file)
            }
            None => true,
            Some(owner) => {
                backend.tree != owner.tree
                    || backend.folder == owner.folder
                    || (backend.framework != owner.framework
                        && !backend.is_of_frontend
                        && owner.holds(&backend.folder))
            }
        };
        let reached = self.backends.iter().filter(is_reached);
        Backends(
            reached
                .sorted_by_key(|it| {
                    (
                        !it.holds(file),
                        !it.is_of_frontend,
                        it.holds(file).then(|| std::cmp::Reverse(it.folder.len())),
                    )
                })
                .collect(),
        )
    }
}
