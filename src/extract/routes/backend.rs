//! One app that serves HTTP.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{
    ANY_METHOD, Handler, Order, Part, Policy, Route, lookup::Lookup, matching::Constraints,
};
use crate::{extract::workspace::paths, facts};

/// With this many other paths below its prefix, a wildcard stands behind a whole section of an app.
const SECTION_PATHS: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Backend {
    /// In lower case, as the table of frameworks has it.
    pub framework: SmolStr,
    /// `""` for the root of its tree.
    pub folder: SmolStr,
    /// 0 for the scanned tree, else which of the trees that were named beside it.
    pub tree: usize,
    pub policy: Policy,
    /// It is a frontend's own server, as in Nuxt and Next, which leaves other paths to other backends.
    pub is_of_frontend: bool,
    /// Its catch-alls are no pages, and may answer a call or forward it.
    pub has_open_catch_alls: bool,
    /// Of two routes with one name, the name means the later.
    pub prefers_later_name: bool,
    pub static_roots: Vec<StaticRoot>,
    /// The code that each name among its routes' middleware stands for.
    pub middleware: BTreeMap<SmolStr, Vec<Handler>>,
    /// Its own routes in the order that they are tried, then those of installed packages.
    pub(super) routes: Vec<Route>,
    #[serde(skip)]
    pub(super) lookup: Lookup,
}

/// A folder whose files are served as they are.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StaticRoot {
    /// The path that leads to it, with no trailing slash.
    pub prefix: SmolStr,
    /// From the root of the backend's tree.
    pub folder: SmolStr,
}

impl Backend {
    /// `routes` are in the order of registration, and each path has a leading slash.
    pub fn new(framework: &str, folder: &str, policy: Policy, mut routes: Vec<Route>) -> Self {
        if policy.order == Order::MostSpecific {
            routes.sort_by_cached_key(|route| {
                let takes_any = route.methods.iter().any(|method| method == ANY_METHOD);
                (route.host.is_none(), route.pattern.specificity(), takes_any)
            });
        }
        routes.sort_by_key(|route| route.package.is_some());
        let own = routes.partition_point(|route| route.package.is_none());
        mark_catch_alls(&mut routes[..own]);
        Self {
            framework: framework.into(),
            folder: folder.into(),
            policy,
            routes,
            ..Self::default()
        }
    }

    /// The routes that the tree registers, in the order that they are tried.
    pub fn routes(&self) -> impl DoubleEndedIterator<Item = &Route> {
        self.routes.iter().filter(|route| route.package.is_none())
    }

    /// The routes that installed packages are known to register.
    pub fn package_routes(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter().filter(|route| route.package.is_some())
    }

    pub fn handlers_mut(&mut self) -> impl Iterator<Item = &mut Handler> {
        self.routes.iter_mut().map(|route| &mut route.handler)
    }

    /// One row for each method of one of its routes.
    pub fn facts_of(&self, route: &Route) -> impl Iterator<Item = facts::Route> {
        route.methods.iter().map(|method| facts::Route {
            method: method.clone(),
            uri: route.uri().into(),
            handler: route.handler.name.clone(),
            name: route.name.clone(),
            domain: route.host.as_ref().map(|host| host.as_str().into()),
            middleware: route.middleware.clone(),
            status: route.status,
            dynamic: route.pattern.is_dynamic(),
            file: Some(route.location.file.clone()),
            line: Some(route.location.line),
            framework: Some(self.framework.clone()),
            app: Some(if self.folder.is_empty() { ".".into() } else { self.folder.clone() }),
            handler_file: route.handler.location.as_ref().map(|it| it.file.clone()),
            handler_line: route.handler.location.as_ref().map(|it| it.line),
        })
    }

    /// Keeps the routes that `keep` accepts, which may also change them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Route) -> bool) {
        self.routes.retain_mut(|route| route.package.is_some() || keep(route));
        self.lookup = Lookup::default();
    }

    /// Whether a path of the scanned tree lies in its folder.
    pub(super) fn holds(&self, path: &str) -> bool {
        self.tree == 0 && paths::below(&self.folder, path).is_some()
    }
}

/// Whether a segment is `api` or a version such as `v1`.
pub fn is_api_segment(segment: &str) -> bool {
    let is_number = |it: &str| it.chars().all(|it| it.is_ascii_digit() || it == '.');
    segment == "api" || segment.strip_prefix('v').is_some_and(is_number)
}

/// Marks the wildcards that only take what the routes beside them leave: at the root of the app or
/// its API, or as the page or the default of a section. One such as `files/{path}` serves its calls.
fn mark_catch_alls(routes: &mut [Route]) {
    let serving = routes.iter().filter(|route| route.status.serves());
    let paths =
        serving.map(|route| SmolStr::new(route.pattern.as_str())).sorted().dedup().collect_vec();
    let constraints = Constraints::of(routes.iter().map(|route| &route.pattern));
    for route in routes {
        let Some(Part::Parameter { accepts, is_optional, .. }) =
            route.pattern.parts().iter().rfind(|it| it.text() != Some(""))
        else {
            continue;
        };
        let path = route.pattern.as_str();
        let (prefix, last) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let is_whole_segment = last.is_empty() || last.rfind('{') == Some(0);
        let from_prefix = paths[paths.partition_point(|other| other.as_str() < prefix)..].iter();
        let siblings = from_prefix
            .take_while(|other| other.starts_with(prefix))
            .filter(|other| *other != path);
        let siblings = siblings.take(SECTION_PATHS).count();
        let mut segments = prefix.split('/').filter(|segment| !segment.is_empty());
        let is_at_root = segments.clone().all(is_api_segment);
        let takes = |method: &str| route.methods.iter().all(|own| own == method);
        let may_be_default = takes(ANY_METHOD) || (takes("GET") && !segments.any(is_api_segment));
        let is_default =
            may_be_default && (route.gives_page || *is_optional || siblings == SECTION_PATHS);
        // `/{locale}/{any}` stands at the root too.
        let is_bare = route.pattern.parts().iter().filter_map(Part::text).all(|it| it == "/");
        route.is_catch_all |= is_whole_segment
            && ((siblings > 0 && (is_at_root || is_default))
                || (is_bare && may_be_default && paths.len() > 1))
            && constraints.spans_segments(accepts);
    }
}
