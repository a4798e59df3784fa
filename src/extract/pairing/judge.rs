//! Finds what serves a request, or why nothing does.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Outcome, Row, UNKNOWN_METHOD};
use crate::{
    extract::{
        frontend::clients::{Found, Method, Request, Start, Target, Via, has_own_segment},
        modules::Scripts,
        routes::{self, Backends, Dispatch, RUNTIME_PART, Route, RouteTable, UNKNOWN_PART},
        workspace::{FileId, Workspace, paths},
    },
    facts::Call,
};

/// A host or a prefix is taken for the backend's when routes serve this many of its paths, and most of them.
const MIN_SERVED_PATHS: usize = 3;

pub(super) struct Judge<'p> {
    workspace: &'p Workspace,
    routes: &'p RouteTable,
    own_hosts: FxHashSet<SmolStr>,
    known: FxHashMap<(FileId, Method, Target), Result<&'p Route, Outcome>>,
}

impl<'p> Judge<'p> {
    pub fn new(scripts: Scripts<'p>, routes: &'p RouteTable, found: &Found) -> Self {
        let workspace = scripts.workspace;
        let by_host = found.requests.iter().filter_map(|request| {
            let Start::Host(host) = &request.target.start else { return None };
            let backends = routes.backends_of(workspace.path(request.file()));
            let (method, path) =
                (request.method.dispatched(&backends)?, request.target.sent_path()?);
            Some((
                host,
                (backends.route_for(method, &path).is_some(), method, &request.target.path),
            ))
        });
        let is_backend = |host: &str, served: usize, calls: usize| {
            let is_given = scripts.env.values().any(|value| value.to_lowercase().contains(host));
            matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0" | "10.0.2.2")
                || [".test", ".localhost", ".local"].iter().any(|end| host.ends_with(end))
                || found.config.hosts.iter().any(|own| own == host)
                || routes.routes().flat_map(|route| &route.host).any(|own| own.as_str() == host)
                || (served * 2 > calls && served >= MIN_SERVED_PATHS)
                || (is_given && served > 0)
        };
        let hosts = by_host.unique().into_group_map().into_iter();
        let own = hosts.filter(|(host, calls)| {
            is_backend(host, calls.iter().filter(|it| it.0).count(), calls.len())
        });
        let own_hosts = own.map(|(host, _)| host.clone()).collect();
        Self { workspace, routes, own_hosts, known: FxHashMap::default() }
    }

    fn backends(&self, request: &Request) -> Backends<'p> {
        self.routes.backends_of(self.workspace.path(request.file()))
    }

    pub fn is_served(&mut self, request: &Request) -> bool {
        self.pair(request).is_ok()
    }

    pub fn row(&mut self, request: &Request, file: &SmolStr, line: u32) -> Row {
        let backends = self.backends(request);
        let method = request.method.dispatched(&backends).map_or("", SmolStr::as_str);
        let paired = match request.via {
            Via::Client => self.pair(request),
            Via::Component => {
                let by_path = || Some(backends.routes_at(&request.target.sent_path()?).first()?.1);
                let route = if method.is_empty() { by_path() } else { self.pair(request).ok() };
                Err(Outcome::Component { route: route.map(|it| it.spelled(method)) })
            }
            Via::Untraced => Err(Outcome::UnknownClient),
        };
        let route = paired.as_ref().ok();
        let call = Call {
            file: file.clone(),
            line,
            method: request.method.sent.clone().unwrap_or(UNKNOWN_METHOD.into()),
            url: request.target.path.clone(),
            route: route.map(|route| route.spelled(method)),
            handler: route.and_then(|route| route.handler.name.clone()),
        };
        let route_at = route.map(|route| route.location.clone());
        Row { call, route_at, outcome: paired.err().unwrap_or(Outcome::Served) }
    }

    fn pair(&mut self, request: &Request) -> Result<&'p Route, Outcome> {
        let key = (request.file(), request.method.clone(), request.target.clone());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let paired = self.dispatch(&self.backends(request), &request.method, &request.target);
        self.known.insert(key, paired.clone());
        paired
    }

    fn dispatch(
        &self,
        backends: &Backends<'p>,
        request: &Method,
        target: &Target,
    ) -> Result<&'p Route, Outcome> {
        match &target.start {
            Start::MissingName(name) => return Err(missing_name(backends, name)),
            Start::Host(host) if !self.own_hosts.contains(host) => {
                return Err(Outcome::OtherHost { host: host.clone() });
            }
            _ => {}
        }
        let path = target.path.as_deref().ok_or(Outcome::UnknownUrl)?;
        let method = request.dispatched(backends).ok_or(Outcome::UnknownMethod)?;
        let sent = target.sent_path().unwrap_or_default();
        let dispatch = backends.dispatch(routes::Request::new(method, &sent));
        let longer = || {
            let is_open = matches!(target.start, Start::Origin | Start::Anything | Start::Page);
            let route = is_open.then(|| ending_in(backends, method, path))??;
            Some(match target.start {
                Start::Page => Outcome::RelativeUrl,
                _ => Outcome::UnknownBase { route: route.spelled(method) },
            })
        };
        if let Dispatch::Served(route) = dispatch {
            // `${x}/export` is hardly the page of a user called "export".
            let is_doubtful = match target.start {
                Start::Anything => true,
                _ => route.pattern.starts_open() && !path.starts_with("/{"),
            };
            return is_doubtful.then(longer).flatten().map_or(Ok(route), Err);
        }
        if let Dispatch::Package(Route { package: Some(package), .. }) = dispatch {
            return Err(Outcome::Package { package: package.clone() });
        }
        if let Some(path) =
            self.static_file(backends, path).filter(|_| method == "GET" || method == "HEAD")
        {
            return Err(Outcome::StaticFile { path });
        }
        Err(match dispatch {
            Dispatch::Unknown(route) => Outcome::RuntimePart { route: route.spelled(method) },
            Dispatch::Dynamic(route) => Outcome::DynamicRoute { route: route.spelled(method) },
            _ if let Some(outcome) = longer() => outcome,
            Dispatch::Unmounted(route) => Outcome::NotMounted {
                route: route.spelled(method),
                file: route.location.file.clone(),
            },
            Dispatch::WrongVerb(_) if request.is_assumed => Outcome::UnknownMethod,
            Dispatch::WrongVerb(routes) => Outcome::WrongVerb {
                routes: routes.iter().map(|route| route.spelled(method)).unique().collect(),
            },
            _ if target.start == Start::Anything => Outcome::UnknownUrl,
            _ => Outcome::NoSuchPath { nearest: nearest(backends, method, path) },
        })
    }

    /// A file in a `public` folder, or what by its extension or place is one.
    fn static_file(&self, backends: &Backends, path: &str) -> Option<SmolStr> {
        let (known, is_whole) =
            path.split_once(RUNTIME_PART).map_or((path, true), |it| (paths::parent(it.0), false));
        let roots = backends.0.iter().flat_map(|backend| &backend.static_roots);
        let inside =
            roots.filter_map(|root| Some((&*root.folder, known.strip_prefix(&*root.prefix)?)));
        let exists = inside.chain([("public", known)]).any(|(folder, rest)| {
            let public = paths::join(folder, rest).unwrap_or_default();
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
}

fn nearest(backends: &Backends, method: &str, path: &str) -> Option<SmolStr> {
    let distance = |route: &&Route| {
        (strsim::levenshtein(&route.pattern.shape(), path), route.method_for(method).is_none())
    };
    backends
        .routes()
        .filter(|route| route.serves_calls())
        .min_by_key(distance)
        .map(|route| route.spelled(method))
}

fn missing_name(backends: &Backends, name: &SmolStr) -> Outcome {
    let serving = || backends.routes().filter(|route| route.serves_calls());
    let may_be_named = |route: &&Route| {
        let start = route.name.as_ref().and_then(|own| own.split_once(UNKNOWN_PART));
        start.is_some_and(|(start, _)| name.starts_with(start))
    };
    match serving().chain(backends.package_routes()).find(may_be_named) {
        Some(Route { package: Some(package), .. }) => Outcome::Package { package: package.clone() },
        Some(route) => Outcome::DynamicRoute { route: route.spelled("") },
        None => {
            let names = serving().filter_map(|route| route.name.as_ref());
            let nearest = names.min_by_key(|own| strsim::levenshtein(own, name)).cloned();
            Outcome::NoSuchName { name: name.clone(), nearest }
        }
    }
}

/// The first route that the path is the end of.
fn ending_in<'r>(backends: &Backends<'r>, method: &str, path: &str) -> Option<&'r Route> {
    let length = path.split('/').count() - 1;
    backends.routes().filter(|it| it.serves_calls() && it.method_for(method).is_some()).find(
        |route| {
            let segments = || route.uri().trim_end_matches('/').rsplit('/');
            let pairs = || segments().zip(path[1..].rsplit('/'));
            pairs().all(|(own, given)| own == given || own.starts_with('{'))
                && pairs().any(|(own, given)| own == given && has_own_segment(own))
                && segments().count() > length
        },
    )
}
