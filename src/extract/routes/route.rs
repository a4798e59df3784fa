//! One registered route.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Pattern;
use crate::facts::{Diagnostic, RouteStatus};

/// The method of a route that takes every verb.
pub const ANY_METHOD: &str = "ANY";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Route {
    /// Upper case, without the implied HEAD; or [`ANY_METHOD`].
    pub methods: Vec<SmolStr>,
    pub pattern: Pattern,
    /// `None` takes every host.
    pub host: Option<Pattern>,
    pub handler: Handler,
    pub name: Option<SmolStr>,
    pub middleware: Vec<SmolStr>,
    pub status: RouteStatus,
    /// It answers whatever no other route takes, as the page of a single-page app does, and so
    /// serves no call. [`super::Backend::new`] adds the wildcards that act this way.
    pub is_catch_all: bool,
    /// It guards or logs, and hands the request to the routes after it.
    pub passes_on: bool,
    /// Its handler is known to answer with a page.
    pub gives_page: bool,
    /// The installed package that registers it, where that is not the tree's own code.
    pub package: Option<SmolStr>,
    /// Where it is registered.
    pub location: Location,
}

/// The code that answers a request, or that a request passes through.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handler {
    /// `function` or `Type.method`; in PHP, `Full\Class@method` or `Full\Class`. A closure has none.
    pub name: Option<SmolStr>,
    /// Where it is declared. Edges find a PHP class by its name instead.
    pub location: Option<Location>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: SmolStr,
    pub line: u32,
}

impl Location {
    /// A diagnostic about something here that is not known.
    pub fn note(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::unknown(self.file.clone(), self.line, message)
    }
}

impl Route {
    /// The route's own spelling of a request's method (`ANY`, or `GET` for HEAD), if it takes it.
    pub fn method_for(&self, method: &str) -> Option<&SmolStr> {
        let takes =
            |own: &str| own == method || own == ANY_METHOD || (own == "GET" && method == "HEAD");
        self.methods.iter().find(|own| takes(own))
    }

    /// `METHOD /path`, with the route's own spelling of the method, or else its first.
    pub fn spelled(&self, method: &str) -> SmolStr {
        let method = self.method_for(method).or(self.methods.first()).map_or("", SmolStr::as_str);
        format!("{method} {}", self.pattern.as_str()).into()
    }

    /// The path without its leading slash; the root is `/`.
    pub fn uri(&self) -> &str {
        let path = self.pattern.as_str();
        path.strip_prefix('/').filter(|uri| !uri.is_empty()).unwrap_or(path)
    }

    /// Whether a call can count as served by it.
    pub fn serves_calls(&self) -> bool {
        self.status.serves() && !self.is_catch_all && !self.passes_on
    }
}
