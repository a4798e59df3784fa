//! Finds what serves a request, or why nothing does.

use std::{cell::OnceCell, rc::Rc};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{
    Group, Outcome, Row, UNKNOWN_METHOD,
    destinations::{self, Destination, ending_in},
    nearest, static_files,
};
use crate::{
    extract::{
        frontend::clients::{Config, Found, Guess, Request, Start, Variable, Via},
        modules::Scripts,
        routes::{self, Backends, Dispatch, RUNTIME_PART, Route, RouteTable, UNKNOWN_PART},
        workspace::Workspace,
    },
    facts::Call,
};

pub(super) struct Judge<'p> {
    /// The scanned tree, then those of the backends that were named beside it.
    trees: &'p [&'p Workspace],
    routes: &'p RouteTable,
    config: &'p Config,
    requests: &'p [Request],
    /// For each request.
    destinations: Vec<Destination>,
    /// For each request that has been asked about.
    verdicts: Vec<Option<Rc<Verdict<'p>>>>,
    /// The routes that some request is sure to reach, as they are spelled.
    called: OnceCell<FxHashSet<SmolStr>>,
}

struct Verdict<'p> {
    route: Result<&'p Route, Outcome>,
    guess: Option<Guess>,
    url: Option<SmolStr>,
}

impl<'p> Judge<'p> {
    pub fn new(
        scripts: Scripts,
        trees: &'p [&'p Workspace],
        routes: &'p RouteTable,
        found: &'p Found,
    ) -> Self {
        let Found { requests, config, .. } = found;
        let destinations = destinations::of(scripts, routes, config, requests);
        Self {
            trees,
            routes,
            config,
            requests,
            destinations,
            verdicts: vec![None; requests.len()],
            called: OnceCell::new(),
        }
    }

    pub fn is_served(&mut self, request: &Request) -> bool {
        self.verdict(request).route.is_ok()
    }

    pub fn row(&mut self, request: &Request, file: &SmolStr, line: u32) -> Row {
        let backends = self.backends(request);
        let method = request.method.dispatched(&backends).map_or("", SmolStr::as_str);
        let verdict = self.verdict(request);
        let paired = match (request.via, verdict.route.clone()) {
            (Via::Client, paired) => paired,
            // Asking for the URL fails, whatever is then done with it.
            (_, Err(Outcome::NoSuchName { name, nearest, .. })) => {
                Err(Outcome::NoSuchName { name, nearest, is_sent: false })
            }
            (Via::Component, paired) => {
                let by_path = || Some(backends.routes_at(&request.target.sent_path()?).first()?.1);
                let route = if method.is_empty() { by_path() } else { paired.ok() };
                Err(Outcome::Component { route: route.map(|it| it.spelled(method)) })
            }
            (Via::Untraced, _) => Err(Outcome::UnknownClient),
        };
        let route = paired.as_ref().ok();
        let call = Call {
            file: file.clone(),
            line,
            method: request.method.sent.clone().unwrap_or(UNKNOWN_METHOD.into()),
            url: verdict.url.clone(),
            route: route.map(|route| route.spelled(method)),
            handler: route.and_then(|route| route.handler.name.clone()),
        };
        let route_at = route.map(|route| route.location.clone());
        let waits_for = request
            .target
            .variable
            .clone()
            .filter(|_| verdict.guess == Some(Guess::Origin) && is_shared(request));
        Row {
            call,
            waits_for,
            inferred_base: self.destinations[self.position(request)].prefix.clone(),
            outcome: paired.err().unwrap_or(Outcome::Served),
            guess: verdict.guess,
            route_at,
        }
    }

    fn backends(&self, request: &Request) -> Backends<'p> {
        self.routes.backends_of(self.trees[0].path(request.file()))
    }

    fn position(&self, request: &Request) -> usize {
        self.requests.element_offset(request).expect("it is one of those that were found")
    }

    fn verdict(&mut self, request: &Request) -> Rc<Verdict<'p>> {
        let index = self.position(request);
        let known = self.verdicts[index].take();
        let verdict =
            known.unwrap_or_else(|| Rc::new(self.weigh(request, &self.destinations[index])));
        self.verdicts[index].insert(verdict).clone()
    }

    /// Dispatches a request, and then keeps every guess from making it unserved.
    fn weigh(&self, request: &Request, destination: &Destination) -> Verdict<'p> {
        let (backends, target) = (self.backends(request), &request.target);
        let url = target.path.as_deref().map(|path| match (&*destination.prefix, path) {
            (prefix, "/") if !prefix.is_empty() => prefix.into(),
            (prefix, path) => SmolStr::from([prefix, path].concat()),
        });
        let query = target.has_guessed_query.then_some(Guess::Query);
        let method = request.method.is_assumed.then_some(Guess::Method);
        let guess =
            request.guess.or(destination.guess).or(query).or(method).filter(|_| url.is_some());
        let outcome = match self.dispatch(&backends, request, destination) {
            Ok(route) => return Verdict { route: Ok(route), guess, url },
            Err(outcome) => outcome,
        };
        let name = if let Start::MissingName(name) = &target.start { Some(name) } else { None };
        if let Some(glob) = url.as_ref().or(name).and_then(|it| self.config.serving_elsewhere(it)) {
            return Verdict { route: Err(Outcome::Listed { glob }), guess: None, url };
        }
        if outcome.group() != Group::Unserved {
            return Verdict { route: Err(outcome), guess, url };
        }
        let plain_fits = |_: &Guess| {
            let (method, path) = (request.method.dispatched(&backends), destination.path.as_ref());
            method.zip(path).is_some_and(|(method, path)| {
                let dispatch = backends
                    .dispatch(routes::Request::new(method, &format!("{path}{RUNTIME_PART}")));
                matches!(
                    dispatch,
                    Dispatch::Served(_) | Dispatch::Unknown(_) | Dispatch::Dynamic(_)
                )
            })
        };
        // On the page's own host, a path that ends no route fails whatever comes before it.
        let is_decisive = |guess: &Guess| {
            !(target.is_on_own_host && matches!(guess, Guess::Page | Guess::Origin))
        };
        let guess =
            request.guess.or(destination.guess.filter(is_decisive)).or(query.filter(plain_fits));
        let outcome = match guess {
            None => outcome,
            Some(Guess::Origin) if target.start == Start::Anything && !is_shared(request) => {
                Outcome::UnknownUrl
            }
            Some(Guess::Origin) => {
                Outcome::UnknownBase { route: None, variable: target.variable.clone() }
            }
            Some(guess) => Outcome::Doubtful { guess, otherwise: Box::new(outcome) },
        };
        Verdict { route: Err(outcome), guess, url }
    }

    /// Whether the runtime parts of a request are shown to be parameters, although they could spell
    /// the text of some routes: other routes have parameters there, and each of those that it could
    /// reach has a call that spells it out.
    fn lacks_parameter_route(&self, backends: &Backends, request: routes::Request) -> bool {
        let is_called = |route: &Route| {
            self.called
                .get_or_init(|| self.called_routes())
                .contains(&route.spelled(request.method))
        };
        request.path.contains(RUNTIME_PART)
            && backends.0.iter().any(|it| it.has_shape(request.path.trim_end_matches('/')))
            && backends.possible(request).all(is_called)
    }

    fn called_routes(&self) -> FxHashSet<SmolStr> {
        let called =
            self.requests.iter().zip(&self.destinations).filter_map(|(request, destination)| {
                let backends = self.backends(request);
                let method = request.method.dispatched(&backends)?;
                Some(backends.route_for(method, destination.path.as_ref()?)?.spelled(method))
            });
        called.collect()
    }

    fn dispatch(
        &self,
        backends: &Backends<'p>,
        request: &Request,
        destination: &Destination,
    ) -> Result<&'p Route, Outcome> {
        let target = &request.target;
        if let Start::MissingName(name) = &target.start {
            return Err(missing_name(backends, name));
        }
        if let Some(host) = &destination.other_host {
            return Err(Outcome::OtherHost { host: host.clone() });
        }
        let path = destination.path.as_deref().ok_or(Outcome::UnknownUrl)?;
        let method = request.method.dispatched(backends).ok_or(Outcome::UnknownMethod)?;
        let host = destination.host.as_deref();
        let asked = routes::Request { method, path, host };
        let dispatch = backends.dispatch(asked);
        // A route that would serve it, were there something before the path.
        let longer = || {
            let end = match destination.guess {
                Some(Guess::Origin) => path,
                // Other calls may be made from other pages, and so do not settle this.
                _ if target.start == Start::Page => path,
                // The first segment may be the folder that the app is mounted in, or be empty.
                _ => path.strip_prefix("/{}").filter(|_| target.variable.is_some())?,
            };
            let whole = backends.route_for(method, end).filter(|_| end != path);
            let route = whole.or_else(|| Some(ending_in(backends, method, end).next()?.0))?;
            Some(match target.start {
                Start::Page => Outcome::RelativeUrl,
                _ => Outcome::UnknownBase {
                    route: Some(route.spelled(method)),
                    variable: target.variable.clone(),
                },
            })
        };
        let is_read = matches!(method.as_str(), "GET" | "HEAD");
        let file =
            || is_read.then(|| static_files::find(self.trees, backends, request.file(), path))?;
        Err(match dispatch {
            Dispatch::Served(route) => {
                // `${x}/export` is hardly the page of a user called "export".
                let is_doubtful = target.start == Start::Anything
                    || (route.pattern.starts_open() && !path.starts_with("/{"));
                return is_doubtful.then(longer).flatten().map_or(Ok(route), Err);
            }
            Dispatch::Package(route) => {
                Outcome::Package { package: route.package.clone().unwrap_or_default() }
            }
            _ if let Some(outcome) = file() => outcome,
            Dispatch::Unknown(_) if self.lacks_parameter_route(backends, asked) => {
                longer().unwrap_or(Outcome::NoSuchPath { nearest: None })
            }
            Dispatch::Unknown(route) if path.contains(RUNTIME_PART) => {
                Outcome::RuntimePart { route: route.spelled(method) }
            }
            Dispatch::Unknown(route) => Outcome::UnknownConstraint { route: route.spelled(method) },
            Dispatch::Dynamic(route) => Outcome::DynamicRoute { route: route.spelled(method) },
            _ if let Some(outcome) = longer() => outcome,
            Dispatch::Unmounted(route) => Outcome::NotMounted {
                route: route.spelled(method),
                file: route.location.file.clone(),
            },
            Dispatch::WrongVerb(_) if request.method.is_assumed => Outcome::UnknownMethod,
            Dispatch::WrongVerb(routes) => Outcome::WrongVerb {
                routes: routes.iter().map(|route| route.spelled(method)).unique().collect(),
            },
            Dispatch::CatchAll(_) | Dispatch::NoSuchPath => {
                Outcome::NoSuchPath { nearest: nearest::route(backends, method, path) }
            }
        })
    }
}

/// Whether the unknown start of a URL is one value for the whole app, and no parameter or the like.
fn is_shared(request: &Request) -> bool {
    matches!(request.target.variable, Some(Variable::Environment(_) | Variable::Global(_)))
}

fn missing_name(backends: &Backends, name: &SmolStr) -> Outcome {
    let may_be_named = |route: &&Route| {
        let start = route.name.as_ref().and_then(|own| own.split_once(UNKNOWN_PART));
        start.is_some_and(|(start, _)| name.starts_with(start))
    };
    let routes = backends.0.iter().flat_map(|it| it.named_in_part()).filter(may_be_named);
    let routes = routes.filter(|route| route.package.is_some() || route.serves_calls());
    match routes.min_by_key(|route| route.package.is_some()) {
        Some(Route { package: Some(package), .. }) => Outcome::Package { package: package.clone() },
        Some(route) => Outcome::DynamicRoute { route: route.spelled("") },
        None => {
            let nearest = nearest::name(backends, name);
            Outcome::NoSuchName { name: name.clone(), nearest, is_sent: true }
        }
    }
}
