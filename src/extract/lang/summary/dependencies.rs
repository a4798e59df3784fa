//! The ways in which a file depends on others without an import.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::PathId;

/// A name that makes the file depend on its declaration, with or without an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mention {
    pub path: PathId,
    /// It stands in a doc comment, so only rules count it, as type-only.
    pub is_documented: bool,
    pub line: u32,
}

/// Files that a script has a bundler, a loader or the browser fetch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Load {
    /// `import.meta.glob(patterns)`.
    Glob(Vec<SmolStr>),
    /// `require.context(folder, is_recursive, /filter/)`.
    Context { folder: SmolStr, is_recursive: bool, filter: SmolStr },
    /// The fixed parts of a specifier that is partly computed. Bundlers take all files that fit.
    Template(Vec<SmolStr>),
    /// A worker's script, or `new URL(path, import.meta.url)`.
    Url(SmolStr),
    /// An AMD id that is not relative.
    Amd(SmolStr),
    /// A specifier in a JSDoc comment.
    Documented(SmolStr),
}
