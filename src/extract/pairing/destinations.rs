//! Which server gets each request, and under what path: proxies, hosts, and bases that are not known.
//!
//! Where the code does not say, the app's other calls may: they are evidence, not a guess.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::extract::{
    frontend::clients::{
        Config, Guess, Request, Start, Variable, has_own_segment, is_local_host, is_loopback,
    },
    interpret::Place,
    modules::{self, Forward, Scripts},
    routes::{self, Backends, Dispatch, RUNTIME_PART, Route, RouteTable},
};

/// A host or a base is shown to be the backend's when routes serve this many of its calls, and most of them.
const MIN_SERVED_CALLS: usize = 3;
/// How many of a base's calls are searched for the prefix that it may hold.
const MAX_PROBED_CALLS: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Destination {
    /// What the unknown base was shown to end in. The row's URL starts with it.
    pub prefix: SmolStr,
    /// As the backend's router sees it.
    pub path: Option<String>,
    /// With no port. `None` when it says nothing about which routes apply.
    pub host: Option<SmolStr>,
    /// The host, if it is not the backend.
    pub other_host: Option<SmolStr>,
    /// What has to be taken for granted for it to reach the backend with this path.
    pub guess: Option<Guess>,
}

/// What the requests that are weighed together have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Server<'r> {
    Host(SmolStr),
    /// The target of the proxy of the app in a folder.
    Proxy(SmolStr, Option<SmolStr>),
    Variable(&'r Variable),
    /// An unknown value with no name, at this call of a client.
    Unnamed(Place),
    Page,
}

/// One for each request.
pub(super) fn of(
    scripts: Scripts,
    routes: &RouteTable,
    config: &Config,
    requests: &[Request],
) -> Vec<Destination> {
    let backends = |request: &Request| routes.backends_of(scripts.workspace.path(request.file()));
    let is_local = |request: &&Request| matches!(request.target.start, Start::Root | Start::Page);
    let asked =
        requests.iter().filter(is_local).filter_map(|it| Some((it.file(), it.target.sent_path()?)));
    let forwards = modules::forwards(scripts, asked);

    let mut destinations = Vec::with_capacity(requests.len());
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (index, request) in requests.iter().enumerate() {
        let mut destination =
            Destination { path: request.target.sent_path(), ..Destination::default() };
        let forward = destination
            .path
            .clone()
            .filter(|_| is_local(&request))
            .and_then(|path| forwards.get(&(request.file(), path)));
        let server = match forward.filter(|it| !is_answered_first(it, &backends(request), request))
        {
            Some(Forward { folder, host, path }) => {
                destination.guess = path.is_none().then_some(Guess::Proxy);
                destination.path = path.clone().or(destination.path);
                (host.as_deref() != Some("")).then(|| Server::Proxy(folder.clone(), host.clone()))
            }
            None => server(request),
        };
        if let Some(server) = server {
            // One name may stand for different bases in different apps.
            let app = backends(request).0.first().map(|it| (it.tree, &it.folder));
            groups.entry((server, app)).or_default().push(index);
        }
        destinations.push(destination);
    }

    for ((server, _), members) in groups {
        let backends = backends(&requests[members[0]]);
        let calls = members.iter().filter_map(|&index| {
            let method = requests[index].method.dispatched(&backends)?;
            Some((
                method.as_str(),
                destinations[index].path.clone().filter(|it| has_own_segment(it))?,
            ))
        });
        let evidence = Evidence { calls: calls.unique().collect(), backends: &backends };
        let verdict = match &server {
            Server::Host(host) => evidence.of_host(host, scripts, config),
            Server::Proxy(_, host) => evidence.of_proxy(host.as_ref(), config),
            _ => evidence.of_base(if server == Server::Page { Guess::Page } else { Guess::Origin }),
        };
        for index in members {
            let Destination { path, guess, .. } = std::mem::take(&mut destinations[index]);
            let climbs = requests[index].target.climbs && !matches!(server, Server::Host(_));
            destinations[index] = if climbs && !verdict.prefix.is_empty() {
                Destination { path, guess: Some(Guess::Origin), ..Destination::default() }
            } else {
                let path = path.map(|path| format!("{}{path}", verdict.prefix));
                Destination { path, guess: guess.or(verdict.guess), ..verdict.clone() }
            };
        }
    }
    destinations
}

/// `None` when the code says that it is the page's own server.
fn server(request: &Request) -> Option<Server<'_>> {
    match (&request.target.start, &request.target.variable) {
        (Start::Root | Start::MissingName(_), _) => None,
        (Start::Host(host), _) => Some(Server::Host(host.clone())),
        (Start::Page, _) => Some(Server::Page),
        (_, Some(variable)) => Some(Server::Variable(variable)),
        (_, None) => Some(Server::Unnamed(request.calls[0].0)),
    }
}

/// Whether the app that has the proxy serves the request itself.
fn is_answered_first(forward: &Forward, backends: &Backends, request: &Request) -> bool {
    let own = backends.0.iter().filter(|it| it.tree == 0 && it.folder == forward.folder);
    let own = Backends(own.copied().collect());
    let asked = request.method.dispatched(&own).zip(request.target.sent_path());
    asked.is_some_and(|(method, path)| own.route_for(method, &path).is_some())
}

/// The distinct calls that go to one server.
struct Evidence<'e> {
    backends: &'e Backends<'e>,
    calls: Vec<(&'e str, String)>,
}

impl Evidence<'_> {
    /// A route that takes any first segment would serve whatever is asked, and so shows nothing.
    fn is_served(&self, method: &str, path: &str) -> bool {
        match self.backends.dispatch(routes::Request::new(method, path)) {
            Dispatch::Served(route) | Dispatch::Package(route) => !route.pattern.starts_open(),
            _ => false,
        }
    }

    fn served_under(&self, prefix: &str) -> usize {
        self.calls
            .iter()
            .filter(|(method, path)| self.is_served(method, &format!("{prefix}{path}")))
            .count()
    }

    /// Of very many calls, an even sample tells which prefixes are not worth counting for.
    fn may_serve_most(&self, prefix: &str) -> bool {
        let step = self.calls.len() / MAX_PROBED_CALLS;
        let is_served =
            |(method, path): &&(&str, String)| self.is_served(method, &format!("{prefix}{path}"));
        step < 4
            || self.calls.iter().step_by(step).filter(is_served).count() * 10 >= MAX_PROBED_CALLS
    }

    fn is_most(&self, served: usize) -> bool {
        served >= MIN_SERVED_CALLS && served * 2 > self.calls.len()
    }

    fn of_host(&self, host: &SmolStr, scripts: Scripts, config: &Config) -> Destination {
        let (name, served) = (without_port(host), self.served_under(""));
        let is_given = scripts.env.values().any(|value| value.to_lowercase().contains(name));
        let is_named = config.hosts.iter().any(|own| own == name)
            || self.backends.0.iter().any(|it| it.has_host(name));
        let is_own =
            is_named || self.is_most(served) || (served > 0 && (is_given || is_local_host(name)));
        if !is_own && !is_local_host(name) {
            return Destination { other_host: Some(host.clone()), ..Destination::default() };
        }
        Destination {
            // The domains of the routes are those of an install, which has no such name.
            host: (!is_loopback(name)).then(|| name.into()),
            guess: (!is_own).then_some(Guess::LocalHost),
            ..Destination::default()
        }
    }

    fn of_proxy(&self, host: Option<&SmolStr>, config: &Config) -> Destination {
        let name = host.map(|host| without_port(host));
        match name {
            _ if self.served_under("") > 0 => Destination::default(),
            Some(name) if config.hosts.iter().any(|own| own == name) => Destination::default(),
            Some(name) if !is_local_host(name) => {
                Destination { other_host: host.cloned(), ..Destination::default() }
            }
            _ => Destination { guess: Some(Guess::Proxy), ..Destination::default() },
        }
    }

    /// The base is known if one prefix, which may be empty, fits most calls and more than any other.
    fn of_base(&self, otherwise: Guess) -> Destination {
        let unserved = self.calls.iter().filter(|(method, path)| !self.is_served(method, path));
        let endings = unserved
            .take(MAX_PROBED_CALLS)
            .flat_map(|(method, path)| ending_in(self.backends, method, path));
        let prefixes = endings.map(|(_, prefix)| prefix).chain([String::new()]).unique();
        let best = prefixes
            .filter(|it| self.may_serve_most(it))
            .map(|prefix| (self.served_under(&prefix), prefix))
            .max_set_by_key(|it| it.0);
        match &best[..] {
            [(served, prefix)] if self.is_most(*served) => {
                Destination { prefix: prefix.into(), ..Destination::default() }
            }
            _ => Destination { guess: Some(otherwise), ..Destination::default() },
        }
    }
}

fn without_port(host: &str) -> &str {
    let is_port =
        |port: &str| port == RUNTIME_PART || port.starts_with(|it: char| it.is_ascii_digit());
    host.rsplit_once(':')
        .filter(|(_, port)| is_port(port) && !port.ends_with(']'))
        .map_or(host, |(name, _)| name)
}

/// The routes that a path is the end of, each with what comes before it.
pub(super) fn ending_in<'r>(
    backends: &Backends<'r>,
    method: &str,
    path: &str,
) -> impl Iterator<Item = (&'r Route, String)> {
    let path = path.trim_matches('/');
    let length = path.split('/').count();
    (backends.0.iter().flat_map(move |it| it.ending_like(path)))
        .filter(move |it| it.method_for(method).is_some())
        .filter_map(move |route| {
            let uri = route.uri().trim_end_matches('/');
            let pairs = || uri.rsplit('/').zip(path.rsplit('/'));
            let fits = pairs().all(|(own, given)| own == given || own.starts_with('{'))
                && pairs().any(|(own, given)| own == given && has_own_segment(own));
            let before = fits.then(|| uri.rsplitn(length + 1, '/').nth(length))??;
            let segments =
                before.split('/').map(|it| if it.contains('{') { RUNTIME_PART } else { it });
            Some((route, format!("/{}", segments.format("/"))))
        })
}
