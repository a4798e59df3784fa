//! One file's text to plain data. Nothing here does I/O or looks at another file.

mod flat_tree;
pub mod go;
pub mod java;
pub mod js;
pub mod js_guard;
pub mod page;
pub mod php;
pub mod python;
pub mod script;
pub mod sfc;
mod source;
pub mod summary;

use serde::{Deserialize, Serialize};

pub use self::{source::Source, summary::Summary};
use crate::{extract::workspace::Language, facts::Diagnostic};

/// All that later stages know of one file. It depends on the file's path and text alone.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Analysis {
    /// Declarations, imports and references, for the graph.
    pub summary: Summary,
    /// The code of a JS, TS or Vue file, for the evaluator.
    pub script: Option<Box<script::Script>>,
    /// The template and blocks of a Vue file.
    pub component: Option<Box<sfc::Component>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How much of an [`Analysis`] is needed. Less is quicker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    /// Calls, instantiations and types in use, besides declarations and imports.
    pub references: bool,
    /// [`Analysis::script`] and [`Analysis::component`].
    pub scripts: bool,
}

impl Wanted {
    pub const ALL: Self = Self { references: true, scripts: true };
}

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    match source.language {
        Language::Php => php::analyse(source, wanted),
        Language::Python => python::analyse(source, wanted),
        Language::Go => go::analyse(source, wanted),
        Language::Java => java::analyse(source, wanted),
        Language::JavaScript | Language::TypeScript | Language::Vue => js::analyse(source, wanted),
    }
}
