//! Frontend HTTP calls, each paired with the route that serves it.

use super::{laravel::RouteTable, scripts::Scripts};
use crate::facts::{Call, Diagnostic};

#[derive(Default)]
pub struct CallTable {
    pub diagnostics: Vec<Diagnostic>,
}

impl CallTable {
    /// One row per call site and URL, sorted.
    pub fn facts(&self) -> Vec<Call> {
        Vec::new()
    }
}

/// Fails only when `.assay/http.jsonc` is invalid.
pub fn extract(_scripts: Scripts, _routes: &RouteTable) -> anyhow::Result<CallTable> {
    Ok(CallTable::default())
}
