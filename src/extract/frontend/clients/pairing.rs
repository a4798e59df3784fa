//! Finds what serves a request, or why nothing does.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Outcome, Row, UNKNOWN_METHOD,
    config::Config,
    packages,
    requests::{Method, Request, Via},
    url::{self, Start, Target},
};
use crate::{
    extract::{
        frameworks::laravel::{Dispatch, Entry, RUNTIME_PART, RouteTable, UNKNOWN_PART},
        modules::Scripts,
        workspace::{Workspace, paths},
    },
    facts::Call,
};

/// A host or a prefix is taken for the backend's when routes serve this many of its paths, and most of them.
const MIN_SERVED_PATHS: usize = 3;

pub(super) struct Pairing<'p> {
    workspace: &'p Workspace,
    routes: &'p RouteTable,
    own_hosts: FxHashSet<SmolStr>,
    known: FxHashMap<(Method, Target), Result<&'p Entry, Outcome>>,
}

impl<'p> Pairing<'p> {
    pub fn new(
        scripts: Scripts<'p>,
        routes: &'p RouteTable,
        config: &Config,
        requests: &[Request],
    ) -> Self {
        let by_host = requests.iter().filter_map(|request| match &request.target.start {
            Start::Host(host) => {
                Some((host, (request.method.dispatched()?, request.target.path.as_ref()?)))
            }
            _ => None,
        });
        let is_backend = |host: &str, calls: &[(&SmolStr, &SmolStr)]| {
            let served =
                calls.iter().filter(|(method, path)| has_route(routes, method, path)).count();
            let is_given = scripts.env.values().any(|value| value.to_lowercase().contains(host));
            matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0" | "10.0.2.2")
                || [".test", ".localhost", ".local"].iter().any(|end| host.ends_with(end))
                || config.hosts.iter().any(|own| own == host)
                || routes.routes.iter().any(|route| route.domain.as_deref() == Some(host))
                || served * 2 > calls.len() && served >= MIN_SERVED_PATHS
                || is_given && served > 0
        };
        let hosts = by_host.unique().into_group_map();
        let own_hosts = hosts
            .into_iter()
            .filter(|(host, calls)| is_backend(host, calls))
            .map(|it| it.0.clone())
            .collect();
        Self { workspace: scripts.workspace, routes, own_hosts, known: FxHashMap::default() }
    }

    pub fn is_served(&mut self, request: &Request) -> bool {
        self.pair(request).is_ok()
    }

    pub fn row(&mut self, request: &Request, file: &SmolStr, line: u32) -> Row {
        let method = request.method.dispatched().map_or("", SmolStr::as_str);
        let paired = match request.via {
            Via::Client => self.pair(request),
            Via::Component => {
                let by_path =
                    || Some(routes_at(self.routes, request.target.path.as_ref()?).first()?.1);
                let route = if method.is_empty() { by_path() } else { self.pair(request).ok() };
                Err(Outcome::Component { route: route.map(|it| spell(it, method)) })
            }
            Via::Untraced => Err(Outcome::UnknownClient),
        };
        let route = paired.as_ref().ok();
        let call = Call {
            file: file.clone(),
            line,
            method: request.method.sent.clone().unwrap_or(UNKNOWN_METHOD.into()),
            url: request.target.path.clone(),
            route: route.map(|route| spell(route, method)),
            handler: route.and_then(|route| route.handler.clone()),
        };
        Row { call, outcome: paired.err().unwrap_or(Outcome::Served) }
    }

    fn pair(&mut self, request: &Request) -> Result<&'p Entry, Outcome> {
        let key = (request.method.clone(), request.target.clone());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let paired = self.dispatch(&request.method, &request.target);
        self.known.insert(key, paired.clone());
        paired
    }

    fn dispatch(&self, request: &Method, target: &Target) -> Result<&'p Entry, Outcome> {
        match &target.start {
            Start::MissingName(name) => return Err(self.missing_name(name)),
            Start::Host(host) if !self.own_hosts.contains(host) => {
                return Err(Outcome::OtherHost { host: host.clone() });
            }
            _ => {}
        }
        let path = target.path.as_deref().ok_or(Outcome::UnknownUrl)?;
        let method = request.dispatched().ok_or(Outcome::UnknownMethod)?;
        let dispatch = self.routes.dispatch(method, path);
        let longer = || {
            let is_open = matches!(target.start, Start::Origin | Start::Anything | Start::Page);
            let route = is_open.then(|| ending_in(self.routes, method, path).next())??.0;
            Some(match target.start {
                Start::Page => Outcome::RelativeUrl,
                _ => Outcome::UnknownBase { route: spell(route, method) },
            })
        };
        if let Dispatch::Served(route) = dispatch {
            // `${x}/export` is hardly the page of a user called "export".
            let is_doubtful = match target.start {
                Start::Anything => true,
                _ => route.uri.starts_with('{') && !path.starts_with("/{"),
            };
            return is_doubtful.then(longer).flatten().map_or(Ok(route), Err);
        }
        if let Some(package) = packages::serving(self.routes, method, path) {
            return Err(Outcome::Package { package });
        }
        if let Some(path) = self.static_file(path).filter(|_| method == "GET" || method == "HEAD") {
            return Err(Outcome::StaticFile { path });
        }
        Err(match dispatch {
            Dispatch::Unknown(route) => Outcome::RuntimePart { route: spell(route, method) },
            Dispatch::Dynamic(route) => Outcome::DynamicRoute { route: spell(route, method) },
            _ if let Some(outcome) = longer() => outcome,
            Dispatch::Unmounted(route) => {
                Outcome::NotMounted { route: spell(route, method), file: route.file.clone() }
            }
            Dispatch::WrongVerb(_) if request.is_assumed => Outcome::UnknownMethod,
            Dispatch::WrongVerb(routes) => Outcome::WrongVerb {
                routes: routes.iter().map(|route| spell(route, method)).unique().collect(),
            },
            _ if target.start == Start::Anything => Outcome::UnknownUrl,
            _ => Outcome::NoSuchPath { nearest: self.nearest(method, path) },
        })
    }

    /// A file in a `public` folder, or what by its extension or place is one.
    fn static_file(&self, path: &str) -> Option<SmolStr> {
        let (known, is_whole) =
            path.split_once(RUNTIME_PART).map_or((path, true), |it| (paths::parent(it.0), false));
        let exists = self.routes.apps.iter().map(|app| app.root.as_str()).chain([""]).any(|root| {
            let public = paths::join(root, &format!("public{known}")).unwrap_or_default();
            if is_whole {
                self.workspace.find(&public).is_some()
            } else {
                !known.is_empty() && self.workspace.is_folder(&public)
            }
        });
        let extension = paths::file_name(path).rsplit_once('.').map(|it| it.1);
        let is_asset = matches!(
            extension,
            Some("js" | "css" | "svg" | "png" | "jpg" | "gif" | "wasm" | "woff2" | "mp3" | "html")
        );
        (exists || is_asset || path.starts_with("/storage/") || path.starts_with("/build/"))
            .then(|| path.into())
    }

    fn nearest(&self, method: &str, path: &str) -> Option<SmolStr> {
        let distance = |route: &&Entry| {
            let pieces = route
                .path()
                .split('{')
                .map(|it| it.split_once('}').map_or(it, |it| it.1).to_owned())
                .join(RUNTIME_PART);
            (strsim::levenshtein(&pieces, path), route.method_for(method).is_none())
        };
        serving(self.routes).min_by_key(distance).map(|route| spell(route, method))
    }

    fn missing_name(&self, name: &SmolStr) -> Outcome {
        let names =
            || serving(self.routes).filter_map(|route| Some((route, route.name.as_deref()?)));
        let may_be =
            |own: &str| own.split_once(UNKNOWN_PART).is_some_and(|it| name.starts_with(it.0));
        if let Some((route, _)) = names().find(|(_, own)| may_be(own)) {
            return Outcome::DynamicRoute { route: spell(route, "") };
        }
        if let Some(package) = packages::naming(self.routes, name) {
            return Outcome::Package { package };
        }
        let nearest = names().map(|it| it.1).min_by_key(|own| strsim::levenshtein(own, name));
        Outcome::NoSuchName { name: name.clone(), nearest: nearest.map(SmolStr::from) }
    }
}

/// Whether a route serves the path, other than one that takes any first segment.
pub(super) fn has_route(routes: &RouteTable, method: &str, path: &str) -> bool {
    matches!(routes.dispatch(method, path), Dispatch::Served(route) if !route.uri.starts_with('{'))
}

/// The routes that serve a path, each with its method. Those that spell out most of it win.
pub(super) fn routes_at<'r>(routes: &'r RouteTable, path: &str) -> Vec<(&'static str, &'r Entry)> {
    let served = ["GET", "POST", "PUT", "PATCH", "DELETE"].into_iter().filter_map(|method| {
        match routes.dispatch(method, path) {
            Dispatch::Served(route) if !route.uri.starts_with('{') => Some((method, route)),
            _ => None,
        }
    });
    served.min_set_by_key(|(_, route)| route.uri.matches('{').count())
}

fn serving(routes: &RouteTable) -> impl Iterator<Item = &Entry> {
    routes.routes.iter().filter(|route| route.status.serves() && !route.catch_all)
}

/// The routes that the path is the end of, each with what comes before it.
pub(super) fn ending_in<'r>(
    routes: &'r RouteTable,
    method: &str,
    path: &str,
) -> impl Iterator<Item = (&'r Entry, &'r str)> {
    let length = path.split('/').count() - 1;
    serving(routes).filter(|route| route.method_for(method).is_some()).filter_map(move |route| {
        let pairs = || route.uri.rsplit('/').zip(path[1..].rsplit('/'));
        let fits = pairs().all(|(own, given)| own == given || own.starts_with('{'))
            && pairs().any(|(own, given)| own == given && url::has_own_segment(own));
        Some((route, fits.then(|| route.uri.rsplitn(length + 1, '/').nth(length))??))
    })
}

/// `METHOD /uri`, with the route's own spelling of the method, or else its first.
pub(super) fn spell(route: &Entry, method: &str) -> SmolStr {
    let method = route.method_for(method).or(route.methods.first()).map_or("", SmolStr::as_str);
    format!("{method} {}", route.path()).into()
}
