//! The routes of a tree, in the order that Laravel tries them.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::facts::{Diagnostic, Route, RouteStatus};

/// Stands for a part of a URI or name that could not be worked out.
pub const UNKNOWN_PART: &str = "{?}";

#[derive(Default, Serialize, Deserialize)]
pub struct RouteTable {
    /// In dispatch order: as registered, with fallbacks last; then the routes that nothing mounts.
    pub routes: Vec<Entry>,
    pub apps: Vec<App>,
    pub diagnostics: Vec<Diagnostic>,
    /// What each middleware alias and group that the tree declares stands for.
    pub(super) middleware: BTreeMap<SmolStr, Vec<SmolStr>>,
}

/// A Laravel app, or a package that no app in the tree loads.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct App {
    /// The folder of its `composer.json`, and so of `public/`; `""` for the root.
    pub root: SmolStr,
    /// The Composer packages that it requires or locks, in lower case and sorted.
    pub packages: Vec<SmolStr>,
}

/// One registered route.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Upper case, without the implied HEAD; `["ANY"]` for a route that takes every verb.
    pub methods: Vec<SmolStr>,
    /// No leading slash and no binding fields; the root is `/`.
    pub uri: SmolStr,
    /// `Full\Class@method`.
    pub handler: Option<SmolStr>,
    pub name: Option<SmolStr>,
    pub domain: Option<SmolStr>,
    pub middleware: Vec<SmolStr>,
    /// The pattern that each parameter must match; one that is not known holds [`UNKNOWN_PART`].
    pub constraints: Vec<(SmolStr, SmolStr)>,
    pub status: RouteStatus,
    /// Part of the URI is [`UNKNOWN_PART`].
    pub dynamic: bool,
    /// A fallback, or a last segment that accepts slashes under a prefix that other routes share.
    pub catch_all: bool,
    pub is_fallback: bool,
    pub file: SmolStr,
    pub line: u32,
    #[serde(skip)]
    pub(super) matcher: super::dispatch::LazyMatcher,
}

impl Entry {
    /// The route's own spelling of a request's method (`ANY`, or `GET` for HEAD), if it takes it.
    pub fn method_for(&self, method: &str) -> Option<&SmolStr> {
        let takes = |own: &str| own == method || own == "ANY" || (own == "GET" && method == "HEAD");
        self.methods.iter().find(|own| takes(own))
    }

    /// The URI with one leading slash.
    pub fn path(&self) -> String {
        format!("/{}", self.uri.trim_start_matches('/'))
    }

    pub fn fact(&self, method: &SmolStr) -> Route {
        Route {
            method: method.clone(),
            uri: self.uri.clone(),
            handler: self.handler.clone(),
            name: self.name.clone(),
            domain: self.domain.clone(),
            middleware: self.middleware.clone(),
            status: self.status,
            dynamic: self.dynamic,
            file: Some(self.file.clone()),
            line: Some(self.line),
        }
    }
}

impl RouteTable {
    /// One row per method, sorted.
    pub fn facts(&self) -> Vec<Route> {
        (self.routes.iter())
            .flat_map(|route| route.methods.iter().map(|method| route.fact(method)))
            .sorted()
            .dedup()
            .collect()
    }

    /// The route that `route('name')` means: one that serves, if there is one.
    pub fn named(&self, name: &str) -> Option<&Entry> {
        let named = self.routes.iter().rev().filter(|route| route.name.as_deref() == Some(name));
        named.min_by_key(|route| !route.status.serves())
    }

    /// Whether an app in the tree requires or locks a Composer package.
    pub fn requires(&self, package: &str) -> bool {
        self.apps.iter().any(|app| app.packages.iter().any(|required| required == package))
    }

    /// The classes that a route's middleware stands for: an alias, a group or a class name.
    pub fn middleware_classes(&self, middleware: &str) -> Vec<SmolStr> {
        let mut names = vec![middleware];
        let mut classes = Vec::new();
        let mut next = 0;
        while let Some(written) = names.get(next) {
            next += 1;
            let name = written.split_once(':').map_or(*written, |(name, _)| name);
            if name.contains('\\') {
                classes.push(name.trim_start_matches('\\').into());
            }
            for member in self.middleware.get(name).into_iter().flatten() {
                if !names.contains(&member.as_str()) {
                    names.push(member);
                }
            }
        }
        classes
    }
}
