//! The facts format: what any extractor hands to the scorers.
//!
//! Paths are relative to the scanned directory, with `/`. Lines start at 1.

mod call;
mod diagnostic;
mod document;
mod finding;
mod graph;
mod line;
mod mark;
mod route;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;

pub(crate) use self::line::Line;
pub use self::{
    call::*, diagnostic::*, document::Document, finding::*, graph::*, mark::*, route::*,
};

/// The version of the facts format that this release writes.
pub const VERSION: u32 = 1;

/// The facts of one tree. A missing list is not supported, which differs from an empty one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Facts {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routes: Option<Vec<Route>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<Call>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbols: Option<Vec<Symbol>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<Vec<Edge>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<Vec<Dependency>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<Finding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smells: Option<Vec<Smell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marks: Option<Vec<Mark>>,
    #[serde(deserialize_with = "or_default")]
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads `null` as a missing key, since Go and others print it for a list that is empty.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    // The cache's binary form holds the value as it was written.
    if !deserializer.is_human_readable() {
        return T::deserialize(deserializer);
    }
    Option::<T>::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Default for Facts {
    fn default() -> Self {
        Self {
            version: VERSION,
            routes: None,
            calls: None,
            symbols: None,
            edges: None,
            dependencies: None,
            findings: None,
            smells: None,
            marks: None,
            diagnostics: Vec::new(),
        }
    }
}

impl Facts {
    pub fn supports(&self, list: List) -> bool {
        match list {
            List::Routes => self.routes.is_some(),
            List::Calls => self.calls.is_some(),
            List::Symbols => self.symbols.is_some(),
            List::Edges => self.edges.is_some(),
            List::Dependencies => self.dependencies.is_some(),
            List::Findings => self.findings.is_some(),
            List::Smells => self.smells.is_some(),
            List::Marks => self.marks.is_some(),
        }
    }

    /// Visits each path in the routes, calls, symbols, edges, dependencies and marks: once for each
    /// line that is given in it.
    pub(crate) fn visit_places(&mut self, mut visit: impl FnMut(&mut SmolStr, Option<&mut u32>)) {
        for route in self.routes.iter_mut().flatten() {
            if let Some(file) = &mut route.file {
                visit(file, route.line.as_mut());
            }
        }
        for call in self.calls.iter_mut().flatten() {
            visit(&mut call.file, Some(&mut call.line));
        }
        for symbol in self.symbols.iter_mut().flatten() {
            visit(&mut symbol.file, symbol.line.as_mut());
            visit(&mut symbol.file, symbol.end_line.as_mut());
        }
        for edge in self.edges.iter_mut().flatten() {
            visit(&mut edge.source_file, edge.line.as_mut());
            edge.lines.iter_mut().for_each(|line| visit(&mut edge.source_file, Some(line)));
            visit(&mut edge.target_file, edge.target_line.as_mut());
        }
        for mark in self.marks.iter_mut().flatten() {
            visit(&mut mark.file, Some(&mut mark.line));
        }
        for dependency in self.dependencies.iter_mut().flatten() {
            visit(&mut dependency.from, None);
            if let Some(to) = &mut dependency.to {
                visit(to, None);
            }
        }
    }
}

/// One list of the facts, for asking an extractor for only what is needed.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum List {
    Routes,
    Calls,
    Symbols,
    Edges,
    Dependencies,
    Findings,
    Smells,
    Marks,
}
