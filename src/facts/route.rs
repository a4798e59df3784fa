//! A route that a backend registers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// One method of one route, without the implied HEAD.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// Upper case; `ANY` for a route that takes every verb.
    pub method: SmolStr,
    /// No leading slash; the root is `/`.
    pub uri: SmolStr,
    /// `Class@method` in Laravel, else `function` or `Type.method`; null for closures, views and redirects.
    pub handler: Option<SmolStr>,
    pub name: Option<SmolStr>,
    pub domain: Option<SmolStr>,
    #[serde(default, deserialize_with = "super::or_default")]
    pub middleware: Vec<SmolStr>,
    #[serde(default, deserialize_with = "super::or_default")]
    pub status: RouteStatus,
    /// Part of the URI is unknown, and is written `{?}`.
    #[serde(default, deserialize_with = "super::or_default")]
    pub dynamic: bool,
    pub file: Option<SmolStr>,
    #[serde(default, deserialize_with = "super::Line::optional")]
    pub line: Option<u32>,
    /// In lower case, such as `laravel`.
    pub framework: Option<SmolStr>,
    /// The folder of its backend; `.` for the root.
    pub app: Option<SmolStr>,
    /// Where its handler is declared.
    pub handler_file: Option<SmolStr>,
    pub handler_line: Option<u32>,
}

impl Route {
    /// The URI with one leading slash.
    pub fn path(&self) -> String {
        format!("/{}", self.uri.trim_start_matches('/'))
    }

    /// `METHOD /uri`.
    pub fn spelled(&self) -> String {
        format!("{} {}", self.method, self.path())
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RouteStatus {
    #[default]
    Live,
    /// Registered on some installs only.
    Conditional,
    /// Replaced by a later route with the same method, domain and URI.
    Overridden,
    /// In a route file that nothing mounts.
    Unreachable,
}

impl RouteStatus {
    /// Whether a request can reach the route.
    pub fn serves(self) -> bool {
        matches!(self, Self::Live | Self::Conditional)
    }
}
