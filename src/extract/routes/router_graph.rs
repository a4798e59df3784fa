//! Routers as an app builds them, and the one flattening of them into routes.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Join, Location, Pattern, Policy, Repeats, Route, TrailingSlash};
use crate::facts::{Diagnostic, RouteStatus};

/// The most routes and mounts that one flattening visits. Routers that mount each other several
/// times would otherwise give routes without end.
const MAX_VISITS: usize = 200_000;
const MAX_MOUNT_DEPTH: usize = 256;

/// A framework's model reports three events here: [`Self::route`], [`Self::mount`] and [`Self::serve`].
#[derive(Default)]
pub struct RouterGraph {
    routers: Vec<Router>,
    served: Vec<RouterId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RouterId(pub usize);

#[derive(Default)]
struct Router {
    join: Join,
    registrations: Vec<Registration>,
    is_mounted: bool,
}

enum Registration {
    Route(Box<Route>),
    /// The child, and how many of its registrations come along.
    Mount(Box<Mount>, RouterId, usize),
}

/// What a parent gives to the routes of a router that it mounts.
#[derive(Debug, Clone, Default)]
pub struct Mount {
    pub prefix: Pattern,
    pub host: Option<Pattern>,
    /// Goes before the names of the routes.
    pub name: SmolStr,
    pub middleware: Vec<SmolStr>,
    /// `Conditional` for a mount that only some installs make.
    pub status: RouteStatus,
    /// The parent copies the routes that the child has so far, as in FastAPI, and misses later ones.
    pub is_copy: bool,
    pub location: Location,
}

impl RouterGraph {
    /// A new router, whose paths and mounts are put under its prefix by `join`.
    pub fn router(&mut self, join: Join) -> RouterId {
        self.routers.push(Router { join, ..Router::default() });
        RouterId(self.routers.len() - 1)
    }

    pub fn route(&mut self, router: RouterId, route: Route) {
        self.routers[router.0].registrations.push(Registration::Route(Box::new(route)));
    }

    pub fn mount(&mut self, parent: RouterId, mount: Mount, child: RouterId) {
        self.mount_first(parent, mount, child, self.routers[child.0].registrations.len());
    }

    /// As [`Self::mount`], where a copy takes the first `count` of the child's registrations.
    pub fn mount_first(&mut self, parent: RouterId, mount: Mount, child: RouterId, count: usize) {
        self.routers[child.0].is_mounted = true;
        let count = if mount.is_copy { count } else { usize::MAX };
        self.routers[parent.0].registrations.push(Registration::Mount(mount.into(), child, count));
    }

    /// The app hands its requests to this router.
    pub fn serve(&mut self, router: RouterId) {
        self.served.push(router);
    }

    /// Every route with its whole path: those that are served, in order, then the `unreachable` ones.
    pub fn flatten(&self, policy: Policy, diagnostics: &mut Vec<Diagnostic>) -> Vec<Route> {
        let mut walk = Walk {
            graph: self,
            diagnostics,
            routes: Vec::new(),
            listed: FxHashMap::default(),
            path: Vec::new(),
            visits: 0,
        };
        self.served.iter().for_each(|&router| walk.visit(router, usize::MAX, &Mount::default()));
        let unserved = Mount { status: RouteStatus::Unreachable, ..Mount::default() };
        // Outer routers come first, so that what they mount gets its prefix.
        let (inner, outer): (Vec<_>, Vec<_>) =
            (0..self.routers.len()).partition(|&it| self.routers[it].is_mounted);
        outer
            .into_iter()
            .chain(inner)
            .for_each(|it| walk.visit(RouterId(it), usize::MAX, &unserved));
        for route in &mut walk.routes {
            if policy.trailing_slash == TrailingSlash::Ignored {
                route.pattern = route.pattern.without_trailing_slash();
            }
            route.pattern = route.pattern.with_leading_slash();
            if route.pattern.is_dynamic() {
                let message = format!("part of the URI {} is not known", route.uri());
                walk.diagnostics.push(route.location.note(message));
            }
        }
        settle_repeats(walk.routes, policy.repeats)
    }
}

struct Walk<'g> {
    graph: &'g RouterGraph,
    diagnostics: &'g mut Vec<Diagnostic>,
    routes: Vec<Route>,
    /// How many registrations of each router have been visited.
    listed: FxHashMap<RouterId, usize>,
    /// The routers that lead to the present one.
    path: Vec<RouterId>,
    visits: usize,
}

impl Walk<'_> {
    /// `outer` sums up the mounts that lead to the router.
    fn visit(&mut self, id: RouterId, count: usize, outer: &Mount) {
        let Router { join, registrations, .. } = &self.graph.routers[id.0];
        let (listed, count) = (self.listed.entry(id).or_default(), count.min(registrations.len()));
        // What has been listed already is not listed again as unreachable.
        let known = if outer.status == RouteStatus::Unreachable { *listed } else { 0 };
        *listed = count.max(*listed);
        self.path.push(id);
        for registration in registrations.iter().take(count).skip(known) {
            self.visits += 1;
            match registration {
                Registration::Route(route) => self.routes.push(Route {
                    pattern: route.pattern.under(&outer.prefix, *join),
                    host: route.host.clone().or_else(|| outer.host.clone()),
                    name: route.name.as_ref().map(|name| format!("{}{name}", outer.name).into()),
                    middleware: [&outer.middleware[..], &route.middleware[..]].concat(),
                    status: route.status.max(outer.status),
                    ..Route::clone(route)
                }),
                Registration::Mount(mount, child, _) if self.path.contains(child) => {
                    self.diagnostics
                        .push(mount.location.note("this mounts a router inside itself"));
                }
                Registration::Mount(mount, ..)
                    if self.visits > MAX_VISITS || self.path.len() > MAX_MOUNT_DEPTH =>
                {
                    let Location { file, line } = mount.location.clone();
                    let message = "routers are mounted too often or too deeply to follow";
                    self.diagnostics.push(Diagnostic::unparsed(file, line, message));
                }
                Registration::Mount(mount, child, count) => {
                    let inner = Mount {
                        prefix: mount.prefix.under(&outer.prefix, *join),
                        host: mount.host.clone().or_else(|| outer.host.clone()),
                        name: format!("{}{}", outer.name, mount.name).into(),
                        middleware: [&outer.middleware[..], &mount.middleware[..]].concat(),
                        status: mount.status.max(outer.status),
                        ..Mount::default()
                    };
                    self.visit(*child, *count, &inner);
                }
            }
        }
        self.path.pop();
    }
}

/// One route for each method. A line that ran twice gives one, and the loser of two is `overridden`.
fn settle_repeats(routes: Vec<Route>, repeats: Repeats) -> Vec<Route> {
    let mut settled: Vec<Route> = Vec::new();
    let (mut seen, mut winners) = (FxHashSet::default(), FxHashMap::default());
    for route in &routes {
        for method in &route.methods {
            let accepted: Vec<_> = route.pattern.accepted().collect();
            let address = (method, &route.host, route.pattern.as_str(), accepted);
            if !seen.insert((address.clone(), &route.location, &route.handler, route.status)) {
                continue;
            }
            let mut status = route.status;
            match winners.entry(address) {
                _ if route.pattern.is_dynamic() || !status.serves() => {}
                Entry::Vacant(vacant) => _ = vacant.insert(settled.len()),
                Entry::Occupied(mut winner) => {
                    let earlier = &mut settled[*winner.get()].status;
                    if repeats == Repeats::FirstWins && *earlier == RouteStatus::Live {
                        status = RouteStatus::Overridden;
                    } else if repeats == Repeats::LastWins && status == RouteStatus::Live {
                        *earlier = RouteStatus::Overridden;
                        winner.insert(settled.len());
                    }
                }
            }
            settled.push(Route { methods: vec![method.clone()], status, ..route.clone() });
        }
    }
    settled
}
