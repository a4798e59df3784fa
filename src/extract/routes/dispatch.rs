//! Which route a request reaches, when its path is known only in part.

use itertools::Itertools;

use super::{
    Backend, Order, Route, TrailingSlash,
    matching::{Fit, RUNTIME},
};
use crate::facts::RouteStatus;

/// Stands in a request's path or host for a value that is known only at run time. It is taken to
/// hold no slash, and to meet the constraint that it lands on.
pub const RUNTIME_PART: &str = "{}";

/// Whether a segment of a request's path looks like the value of a parameter.
pub fn is_value(segment: &str) -> bool {
    segment.contains(RUNTIME_PART) || segment.starts_with(|it: char| it.is_ascii_digit())
}

#[derive(Debug, Clone, Copy)]
pub struct Request<'r> {
    /// Upper case, after any override.
    pub method: &'r str,
    /// With a leading slash, and no query.
    pub path: &'r str,
    /// In lower case, with no port. `None` when it is the page's own, which may be any.
    pub host: Option<&'r str>,
}

impl<'r> Request<'r> {
    pub fn new(method: &'r str, path: &'r str) -> Self {
        Self { method, path, host: None }
    }
}

/// What becomes of a request. The variants are in order of precedence.
#[derive(Debug, Clone, strum::EnumDiscriminants)]
#[strum_discriminants(name(Precedence), vis(pub(self)), derive(PartialOrd, Ord))]
pub enum Dispatch<'t> {
    /// A live or conditional route that is no catch-all.
    Served(&'t Route),
    /// A route of an installed package.
    Package(&'t Route),
    /// It depends on a runtime value: one meets a literal part of this route.
    Unknown(&'t Route),
    /// A route whose path is not fully known may serve it.
    Dynamic(&'t Route),
    /// Only a route that nothing mounts fits.
    Unmounted(&'t Route),
    /// These routes have the path, and none has the method.
    WrongVerb(Vec<&'t Route>),
    /// Nothing has the path but this catch-all, which then answers.
    CatchAll(&'t Route),
    NoSuchPath,
}

/// The backends that a frontend's requests can reach, the likeliest first.
#[derive(Clone)]
pub struct Backends<'t>(pub Vec<&'t Backend>);

impl<'t> Backends<'t> {
    /// The best that any of them makes of a request.
    pub fn dispatch(&self, request: Request) -> Dispatch<'t> {
        let answers = self.0.iter().map(|backend| backend.dispatch(request));
        answers.min_by_key(|answer| Precedence::from(answer)).unwrap_or(Dispatch::NoSuchPath)
    }

    pub fn routes(&self) -> impl Iterator<Item = &'t Route> {
        self.0.iter().flat_map(|backend| backend.routes())
    }

    /// The routes that take a request for some value of its runtime parts.
    pub fn possible(&self, request: Request) -> impl Iterator<Item = &'t Route> {
        let fitting = self.0.iter().flat_map(move |backend| backend.fitting(request));
        fitting
            .map(|(route, _)| route)
            .filter(move |it| it.serves_calls() && it.method_for(request.method).is_some())
    }

    /// The route that a name means: one that serves if there is one, and a package's only if the
    /// tree has none.
    pub fn named(&self, name: &str) -> Option<&'t Route> {
        let own = self.0.iter().flat_map(|backend| {
            let mut named = backend.with_name(name).filter(|it| it.package.is_none()).collect_vec();
            if backend.prefers_later_name {
                named.reverse();
            }
            named
        });
        own.min_by_key(|route| !route.status.serves())
            .or_else(|| self.0.iter().find_map(|backend| backend.with_name(name).next()))
    }

    /// The route that serves a request, unless it is one that takes any first segment.
    pub fn route_for(&self, method: &str, path: &str) -> Option<&'t Route> {
        match self.dispatch(Request::new(method, path)) {
            Dispatch::Served(route) if !route.pattern.starts_open() => Some(route),
            _ => None,
        }
    }

    /// The same for each common method. The routes that spell out most of the path win.
    pub fn routes_at(&self, path: &str) -> Vec<(&'static str, &'t Route)> {
        let methods = ["GET", "POST", "PUT", "PATCH", "DELETE"].into_iter();
        let served = methods.filter_map(|method| Some((method, self.route_for(method, path)?)));
        served.min_set_by_key(|(_, route)| route.pattern.shape().matches(RUNTIME_PART).count())
    }
}

impl Backend {
    /// Whether a route is bound to this host, and not just to any.
    pub fn has_host(&self, host: &str) -> bool {
        let hosts = self.routes.iter().filter_map(|route| route.host.as_ref());
        let mut named = hosts.filter(|own| {
            !own.is_dynamic() && own.parts().last().is_some_and(|it| it.text().is_some())
        });
        named.any(|own| self.constraints().fit(own, &marked(host), true) == Some(Fit::Sure))
    }

    pub fn dispatch(&self, request: Request) -> Dispatch<'_> {
        let bare = request.path.trim_end_matches('/');
        let (has_slash, is_read) = (bare != request.path, matches!(request.method, "GET" | "HEAD"));
        let redirected = match self.policy.trailing_slash {
            TrailingSlash::Ignored if !bare.is_empty() => {
                return self.dispatch_as_given(Request { path: bare, ..request });
            }
            TrailingSlash::Redirected if has_slash => Some(bare.to_owned()),
            TrailingSlash::Redirected | TrailingSlash::Appended => Some(format!("{bare}/")),
            TrailingSlash::AppendedForGet if is_read => Some(format!("{bare}/")),
            _ => None,
        };
        match (self.dispatch_as_given(request), redirected) {
            (direct @ (Dispatch::Served(_) | Dispatch::CatchAll(_)), _) | (direct, None) => direct,
            (direct, Some(path)) => {
                let redirected = self.dispatch_as_given(Request { path: &path, ..request });
                std::cmp::min_by_key(direct, redirected, |answer| Precedence::from(answer))
            }
        }
    }

    fn dispatch_as_given(&self, request: Request) -> Dispatch<'_> {
        let takes = |route: &Route| {
            let is_implied = |own: &str| own == "GET" && request.method == "HEAD";
            route
                .method_for(request.method)
                .is_some_and(|own| self.policy.implies_head || !is_implied(own))
        };
        let is_exact = |route: &Route| !route.is_catch_all && !route.pattern.is_dynamic();
        let (mut fits, of_packages): (Vec<_>, Vec<_>) = self
            .fitting(request)
            .filter(|(route, _)| !route.passes_on)
            .partition(|(route, _)| route.package.is_none());
        let sure = fits.iter().filter(|&&(route, fit)| fit == Fit::Sure && is_exact(route));
        let exact = sure.map(|&(route, _)| route).collect_vec();

        // A route that is sure to take the request hides the later ones.
        let is_end = |&(route, fit): &(&Route, Fit)| {
            let stops = if route.is_catch_all {
                takes(route)
            } else {
                self.policy.order == Order::FirstPath && is_exact(route)
            };
            stops && fit == Fit::Sure && route.status == RouteStatus::Live && route.host.is_none()
        };
        if let Some((end, &(last, _))) = fits.iter().find_position(|it| is_end(it)) {
            // One registration may have given a route for each of its methods.
            let own = fits[end..].iter().take_while(|(route, _)| route.location == last.location);
            fits.truncate(end + own.count());
        }
        let answering = |is_wanted: &dyn Fn(&Route, Fit) -> bool| {
            let mut fits = fits.iter().filter(|(route, _)| route.status.serves() && takes(route));
            fits.find(|&&(route, fit)| is_wanted(route, fit)).map(|&(route, _)| route)
        };
        let of_package =
            || of_packages.iter().find(|&&(route, fit)| fit == Fit::Sure && takes(route));
        let unmounted = || exact.iter().find(|route| !route.status.serves() && takes(route));
        let wrong_verb = || {
            let others = exact.iter().filter(|route| route.status.serves() && !takes(route));
            Some(others.copied().collect_vec()).filter(|others| !others.is_empty())
        };
        let catch_all =
            if self.has_open_catch_alls { Dispatch::Dynamic } else { Dispatch::CatchAll };
        (answering(&|route, fit| is_exact(route) && fit == Fit::Sure).map(Dispatch::Served))
            .or_else(|| of_package().map(|&(route, _)| Dispatch::Package(route)))
            .or_else(|| answering(&|route, _| is_exact(route)).map(Dispatch::Unknown))
            .or_else(|| answering(&|route, _| !route.is_catch_all).map(Dispatch::Dynamic))
            .or_else(|| unmounted().copied().map(Dispatch::Unmounted))
            .or_else(|| wrong_verb().map(Dispatch::WrongVerb))
            .or_else(|| answering(&|_, fit| fit == Fit::Sure).map(catch_all))
            .unwrap_or(Dispatch::NoSuchPath)
    }

    /// The routes whose path and host may be those of the request, in order.
    fn fitting(&self, request: Request) -> impl Iterator<Item = (&Route, Fit)> {
        let (path, host) = (marked(request.path), request.host.map(marked));
        self.starting_like(&path).filter_map(move |route| {
            let fit = |path| self.constraints().fit(&route.pattern, path, self.policy.ignores_case);
            // In `/{page?}`, the root's slash is left out along with the parameter.
            let of_path = fit(&path).or_else(|| if path == "/" { fit("") } else { None })?;
            let Some((own, host)) = route.host.as_ref().zip(host.as_ref()) else {
                return Some((route, of_path));
            };
            let of_host = self.constraints().fit(own, host, true)?;
            Some((route, of_path.min(if own.is_dynamic() { Fit::Possible } else { of_host })))
        })
    }
}

fn marked(text: &str) -> String {
    text.replace(RUNTIME_PART, RUNTIME.encode_utf8(&mut [0; 4]))
}
