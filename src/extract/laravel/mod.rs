//! Laravel routes, found by interpreting the app's PHP from where Laravel starts.

use super::{Env, workspace::Workspace};
use crate::facts::{Diagnostic, Route};

#[derive(Default)]
pub struct RouteTable {
    pub diagnostics: Vec<Diagnostic>,
}

impl RouteTable {
    /// One row per method, sorted.
    pub fn facts(&self) -> Vec<Route> {
        Vec::new()
    }
}

pub fn extract(_workspace: &Workspace, _env: &Env) -> RouteTable {
    RouteTable::default()
}
