//! One file's text to plain data. Nothing here does I/O or looks at another file.

mod bundles;
mod flat_tree;
pub mod go;
pub mod java;
pub mod js;
pub mod js_guard;
mod loading;
mod nesting;
pub mod page;
pub mod php;
pub mod python;
mod scoped;
pub mod script;
pub mod sfc;
mod source;
pub mod summary;

use serde::{Deserialize, Serialize};

use self::loading::LoadingWords;
pub use self::{
    nesting::{Level, MAX_LINKS, Nesting},
    source::Source,
    summary::Summary,
};
use crate::{
    extract::workspace::Language,
    facts::{Diagnostic, DiagnosticKind},
};

/// All that later stages know of one file. It depends on the file's path and text alone.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Analysis {
    /// Declarations, imports and references, for the graph.
    pub summary: Summary,
    // The summary and these come first, so that they can be decoded without the rest.
    pub diagnostics: Vec<Diagnostic>,
    /// The code of a JS, TS or Vue file, for the evaluator.
    pub script: Option<Box<script::Script>>,
    /// The template and blocks of a Vue file.
    pub component: Option<Box<sfc::Component>>,
}

impl Analysis {
    fn refused(cause: Diagnostic) -> Self {
        Self { diagnostics: vec![cause], ..Self::default() }
    }
}

/// How much of an [`Analysis`] is needed. Less is quicker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    pub depth: Depth,
    /// [`Analysis::script`] and [`Analysis::component`], which take a depth of declarations or more.
    pub scripts: bool,
}

/// What a [`Summary`] must hold. The first two leave out the uses of auto-imported names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// All that gives a dependency. A syntax error that can hide none may go unnoticed.
    Dependencies,
    /// Imports, and the declarations outside functions.
    Outline,
    /// Imports and all declarations.
    Declarations,
    /// Also calls, instantiations and types in use.
    References,
}

impl Wanted {
    pub const ALL: Self = Self { depth: Depth::References, scripts: true };
    pub const DECLARATIONS: Self = Self::summary(Depth::Declarations);
    pub const SCRIPTS: Self = Self { depth: Depth::Declarations, scripts: true };

    pub const fn summary(depth: Depth) -> Self {
        Self { depth, scripts: false }
    }

    pub fn references(self) -> bool {
        self.depth == Depth::References
    }

    /// Whether the PHP in Blade views is read.
    pub fn views(self) -> bool {
        matches!(self.depth, Depth::Dependencies | Depth::References)
    }
}

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    if source.language == Language::JavaScript && bundles::is_bundle(source.path, source.text) {
        let skipped = Diagnostic::unknown(source.path, None, "not read: it is a built bundle");
        return Analysis::refused(skipped);
    }
    match wanted.depth {
        Depth::Dependencies => dependencies(source),
        _ => by_front(source, wanted),
    }
}

fn dependencies(source: &Source) -> Analysis {
    let Source { path, language, text, .. } = *source;
    let Some(words) = LoadingWords::of(language, text) else {
        let mut analysis = by_front(source, Wanted::summary(Depth::References));
        (analysis.summary.references, analysis.summary.links) = Default::default();
        return analysis;
    };
    // At this depth a front repairs no syntax error, which most likely comes of the cut.
    let read_head =
        |head| by_front(&Source::new(path, language, head), Wanted::summary(Depth::Dependencies));
    let head = words.head(language, text).map(read_head);
    let is_sound = |head: &Analysis| {
        head.diagnostics.iter().all(|diagnostic| diagnostic.kind != DiagnosticKind::Unparsed)
    };
    head.filter(is_sound).unwrap_or_else(|| by_front(source, Wanted::summary(Depth::Outline)))
}

fn by_front(source: &Source, wanted: Wanted) -> Analysis {
    match source.language {
        Language::Php => php::analyse(source, wanted),
        Language::Python => python::analyse(source, wanted),
        Language::Go => go::analyse(source, wanted),
        Language::Java => java::analyse(source, wanted),
        Language::JavaScript | Language::TypeScript | Language::Vue => js::analyse(source, wanted),
    }
}
