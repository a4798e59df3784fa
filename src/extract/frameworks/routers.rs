//! The routers that one run of a tree's code makes, sorted into backends.
//!
//! A run can build several apps, of several frameworks. Routers that mount each other are one group,
//! and the groups of one framework and folder are one backend.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::extract::interpret::{Domain, Evaluator, Place};
use crate::extract::routes::{
    Backend, Handler, Join, Location, Mount, Pattern, Policy, Route, RouteTable, RouterGraph,
    RouterId, StaticRoot,
};

#[derive(Default)]
pub(super) struct Routers {
    routers: Vec<Router>,
    /// The code behind each name of middleware.
    pub middleware: BTreeMap<SmolStr, Vec<Handler>>,
}

#[derive(Default)]
pub(super) struct Router {
    pub framework: &'static str,
    /// The folder of the app that it would be the root of.
    pub folder: SmolStr,
    pub policy: Policy,
    pub join: Join,
    /// Goes before all that is registered on it, earlier or later.
    pub prefix: Pattern,
    /// It takes requests, unless another router mounts it.
    pub is_app: bool,
    /// Where the app is made, if apps that are made in different places are different backends.
    pub app: Option<Place>,
    pub static_roots: Vec<StaticRoot>,
    pub registrations: Vec<Registration>,
}

pub(super) enum Registration {
    Route(Route),
    /// With `is_copy`, the number of the child's registrations at that time counts.
    Mount(Mount, RouterId, usize),
}

pub(super) fn location(evaluator: &Evaluator<impl Domain>, place: Place) -> Location {
    let line = evaluator.scripts.line(place);
    Location { file: evaluator.scripts.workspace.path(place.file).clone(), line }
}

impl Routers {
    /// Notes the code behind a name of middleware, for the graph.
    pub fn note_middleware(&mut self, name: &SmolStr, handler: Handler) {
        let code = self.middleware.entry(name.clone()).or_default();
        if handler.location.is_some() && !code.contains(&handler) {
            code.push(handler);
        }
    }

    pub fn add(&mut self, router: Router) -> RouterId {
        self.routers.push(router);
        RouterId(self.routers.len() - 1)
    }

    pub fn route(&mut self, router: RouterId, route: Route) {
        self[router].registrations.push(Registration::Route(route));
    }

    pub fn mount(&mut self, parent: RouterId, mount: Mount, child: RouterId) {
        let count = self[child].registrations.len();
        self[parent].registrations.push(Registration::Mount(mount, child, count));
    }

    /// The routers that no other mounts.
    pub fn roots(&self) -> Vec<RouterId> {
        let mut is_root = vec![true; self.routers.len()];
        self.mounts().for_each(|(parent, child)| is_root[child] &= parent == child);
        (0..is_root.len()).filter(|&it| is_root[it]).map(RouterId).collect()
    }

    pub fn into_table(self) -> RouteTable {
        let mut groups = UnionFind::new(self.routers.len());
        self.mounts().for_each(|(parent, child)| _ = groups.union(parent, child));
        let mut served = self.roots();
        served.retain(|&root| self[root].is_app);
        // The first app of a group says which backend it is.
        let leaders: FxHashMap<usize, usize> =
            served.iter().rev().map(|app| (groups.find(app.0), app.0)).collect();
        let mut backends: IndexMap<_, Vec<RouterId>> = IndexMap::new();
        for index in 0..self.routers.len() {
            let group = groups.find(index);
            let leader = &self.routers[*leaders.get(&group).unwrap_or(&group)];
            backends
                .entry((leader.framework, &leader.folder, leader.app))
                .or_default()
                .push(RouterId(index));
        }
        let mut table = RouteTable::default();
        for ((framework, folder, _), members) in backends {
            let apps: Vec<_> =
                served.iter().copied().filter(|it| members.binary_search(it).is_ok()).collect();
            let policy = self[*apps.first().unwrap_or(&members[0])].policy;
            let routes = self.graph(&members, &apps).flatten(policy, &mut table.diagnostics);
            if routes.iter().any(|route| route.package.is_none()) {
                let mut backend = Backend::new(framework, folder, policy, routes);
                backend.static_roots =
                    apps.iter().flat_map(|&it| self[it].static_roots.clone()).collect();
                backend.middleware = self.middleware.clone();
                table.backends.push(backend);
            }
        }
        table
    }

    fn mounts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.routers.iter().enumerate().flat_map(|(parent, router)| {
            router.registrations.iter().filter_map(move |registration| match registration {
                Registration::Mount(_, child, _) => Some((parent, child.0)),
                Registration::Route(_) => None,
            })
        })
    }

    fn graph(&self, members: &[RouterId], apps: &[RouterId]) -> RouterGraph {
        let mut graph = RouterGraph::default();
        let ids: FxHashMap<RouterId, RouterId> =
            members.iter().map(|&it| (it, graph.router(self[it].join))).collect();
        for &member in members {
            let Router { prefix, join, registrations, .. } = &self[member];
            let under = |pattern: &Pattern| match prefix.parts() {
                [] => pattern.clone(),
                _ => pattern.under(prefix, *join),
            };
            for registration in registrations {
                match registration {
                    Registration::Route(route) => graph.route(
                        ids[&member],
                        Route { pattern: under(&route.pattern), ..route.clone() },
                    ),
                    Registration::Mount(mount, child, count) => {
                        let mount = Mount { prefix: under(&mount.prefix), ..mount.clone() };
                        graph.mount_first(ids[&member], mount, ids[child], *count);
                    }
                }
            }
        }
        apps.iter().for_each(|app| graph.serve(ids[app]));
        graph
    }
}

impl std::ops::Index<RouterId> for Routers {
    type Output = Router;

    fn index(&self, id: RouterId) -> &Router {
        &self.routers[id.0]
    }
}

impl std::ops::IndexMut<RouterId> for Routers {
    fn index_mut(&mut self, id: RouterId) -> &mut Router {
        &mut self.routers[id.0]
    }
}
