//! What becomes of a call.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use crate::extract::frontend::clients::{Guess, Variable};

/// Routes are written `METHOD /uri`. The variants go from best known to least.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    Served,
    Package {
        package: SmolStr,
    },
    StaticFile {
        path: SmolStr,
    },
    /// `.assay/http.jsonc` says that something else serves it.
    Listed {
        glob: SmolStr,
    },
    OtherHost {
        host: SmolStr,
    },
    DynamicRoute {
        route: SmolStr,
    },
    NotMounted {
        route: SmolStr,
        file: SmolStr,
    },
    WrongVerb {
        routes: Vec<SmolStr>,
    },
    NoSuchPath {
        nearest: Option<SmolStr>,
    },
    NoSuchName {
        name: SmolStr,
        nearest: Option<SmolStr>,
        /// A client is given the URL, rather than a component.
        is_sent: bool,
    },
    /// It would be unserved, if a guess holds.
    Doubtful {
        guess: Guess,
        otherwise: Box<Outcome>,
    },
    /// The tree has no such file, but git ignores its place.
    BuiltFile {
        place: SmolStr,
    },
    /// It depends on a constraint of this route that is not known, or cannot be compiled.
    UnknownConstraint {
        route: SmolStr,
    },
    /// A runtime part stands where this route has literal text.
    RuntimePart {
        route: SmolStr,
    },
    /// What comes before the path is not known. It fits this route if that holds a prefix.
    UnknownBase {
        route: Option<SmolStr>,
        variable: Option<Variable>,
    },
    RelativeUrl,
    UnknownMethod,
    UnknownUrl,
    /// It looks like a request, but what is called was not traced to a client.
    UnknownClient,
    /// A component or widget is given the URL, and makes the request itself.
    Component {
        route: Option<SmolStr>,
    },
    /// A function requests the URL that it is given, and nothing was seen to give it one.
    UnusedWrapper,
}

/// The outcomes that are shown together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Served,
    /// Answered by something other than a known route of the backend.
    Elsewhere,
    Unknown,
    Unserved,
}

impl Outcome {
    pub fn group(&self) -> Group {
        match self {
            Self::Served => Group::Served,
            Self::Package { .. }
            | Self::StaticFile { .. }
            | Self::Listed { .. }
            | Self::OtherHost { .. }
            | Self::DynamicRoute { .. } => Group::Elsewhere,
            Self::NotMounted { .. }
            | Self::WrongVerb { .. }
            | Self::NoSuchPath { .. }
            | Self::NoSuchName { .. } => Group::Unserved,
            _ => Group::Unknown,
        }
    }

    /// Whether the site is sure to make a request of its own.
    pub fn is_call(&self) -> bool {
        !matches!(
            self,
            Self::UnknownClient
                | Self::Component { .. }
                | Self::UnusedWrapper
                | Self::NoSuchName { is_sent: false, .. }
        )
    }

    /// Whether it names a host that is not known to be the backend.
    pub fn may_leave_the_app(&self) -> bool {
        matches!(self, Self::OtherHost { .. } | Self::Doubtful { guess: Guess::LocalHost, .. })
    }

    /// The route that comes closest to serving the call.
    pub fn nearest(&self) -> Option<&SmolStr> {
        match self {
            Self::DynamicRoute { route }
            | Self::NotMounted { route, .. }
            | Self::RuntimePart { route }
            | Self::UnknownConstraint { route } => Some(route),
            Self::WrongVerb { routes } => routes.first(),
            Self::Component { route } | Self::UnknownBase { route, .. } => route.as_ref(),
            Self::NoSuchPath { nearest } | Self::NoSuchName { nearest, .. } => nearest.as_ref(),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nearest = self.nearest().map(|route| format!("; nearest: {route}")).unwrap_or_default();
        match self {
            Self::Served => write!(f, "served"),
            Self::Package { package } => write!(f, "a route of {package}"),
            Self::StaticFile { path } => write!(f, "the static file {path}"),
            Self::OtherHost { host } => write!(f, "another host: {host}"),
            Self::DynamicRoute { route } => write!(f, "the dynamic route {route} may serve it"),
            Self::NotMounted { route, file } => write!(f, "route not mounted: {route} in {file}"),
            Self::WrongVerb { routes } => {
                write!(f, "wrong verb: there is {}", routes.iter().join(", "))
            }
            Self::NoSuchPath { .. } => write!(f, "no such path{nearest}"),
            Self::NoSuchName { name, .. } => write!(f, "no route is named {name}{nearest}"),
            Self::RuntimePart { route } => {
                write!(f, "the route depends on a runtime part; it may be {route}")
            }
            Self::UnknownBase { route, variable } => {
                write!(f, "the base URL is not known")?;
                route.iter().try_for_each(|route| write!(f, "; it may be {route}"))?;
                variable.iter().try_for_each(|variable| write!(f, " ({})", variable.cure()))
            }
            Self::Listed { glob } => write!(f, "listed in .assay/http.jsonc as {glob}"),
            Self::Doubtful { guess, otherwise } => {
                write!(f, "unserved only if {guess}: {otherwise}")
            }
            Self::BuiltFile { place } => {
                write!(f, "it may be a built file, since git ignores {place}")
            }
            Self::UnknownConstraint { route } => write!(
                f,
                "it depends on a constraint of {route} that is not known or cannot be compiled"
            ),
            Self::RelativeUrl => write!(f, "the URL is relative to a page that is not known"),
            Self::UnknownMethod => write!(f, "the method is not known"),
            Self::UnknownUrl => write!(f, "the URL is not known"),
            Self::UnknownClient => {
                write!(
                    f,
                    "may be a request, but the client is not known (name it in .assay/http.jsonc)"
                )
            }
            Self::Component { route } => {
                write!(
                    f,
                    "a component is given this URL; its route: {}",
                    route.as_deref().unwrap_or("none known")
                )
            }
            Self::UnusedWrapper => write!(f, "the URL is a parameter, and no caller was found"),
        }
    }
}
