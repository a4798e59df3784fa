//! One app that serves HTTP.

use std::{collections::BTreeMap, sync::OnceLock};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{
    ANY_METHOD, Handler, Order, Part, Policy, Route, dispatch::Lookup, matching::Constraints,
};
use crate::extract::workspace::paths;

#[derive(Default, Serialize, Deserialize)]
pub struct Backend {
    /// In lower case, as the table of frameworks has it.
    pub framework: SmolStr,
    /// `""` for the root of its tree.
    pub folder: SmolStr,
    /// 0 for the scanned tree, else which of the trees that were named beside it.
    pub tree: usize,
    pub policy: Policy,
    pub static_roots: Vec<StaticRoot>,
    /// The code that each name among its routes' middleware stands for.
    pub middleware: BTreeMap<SmolStr, Vec<Handler>>,
    /// Its own routes in the order that they are tried, then those of installed packages.
    pub(super) routes: Vec<Route>,
    #[serde(skip)]
    pub(super) lookup: OnceLock<Lookup>,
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

    /// Keeps the routes that `keep` accepts, which may also change them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Route) -> bool) {
        self.routes.retain_mut(|route| route.package.is_some() || keep(route));
        self.lookup.take();
    }

    /// Whether a path of the scanned tree lies in its folder.
    pub(super) fn holds(&self, path: &str) -> bool {
        self.tree == 0 && paths::below(&self.folder, path).is_some()
    }
}

/// Marks the routes whose last segment takes slashes, under a prefix that other routes share.
fn mark_catch_alls(routes: &mut [Route]) {
    let serving = routes.iter().filter(|route| route.status.serves());
    let paths =
        serving.map(|route| SmolStr::new(route.pattern.as_str())).sorted().dedup().collect_vec();
    let constraints = Constraints::of(routes.iter().map(|route| &route.pattern));
    for route in routes {
        let Some(Part::Parameter { accepts, .. }) =
            route.pattern.parts().iter().rfind(|it| it.text() != Some(""))
        else {
            continue;
        };
        let path = route.pattern.as_str();
        let (prefix, last) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let is_whole_segment = last.is_empty() || last.rfind('{') == Some(0);
        let from_prefix = paths[paths.partition_point(|other| other.as_str() < prefix)..].iter();
        let is_shared =
            || from_prefix.take_while(|other| other.starts_with(prefix)).any(|other| other != path);
        route.is_catch_all |=
            is_whole_segment && constraints.spans_segments(accepts) && is_shared();
    }
}
