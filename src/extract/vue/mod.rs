//! Symbols and edges of Vue components, stores and routers, as Vue resolves them.

use super::{graph::Graph, scripts::Scripts};

/// Adds Vue's edges, component metadata and diagnostics to the graph.
pub fn extend(_graph: &mut Graph, _scripts: Scripts) {}
