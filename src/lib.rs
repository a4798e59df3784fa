//! Assay scores static code extractors against labelled code, and is an extractor itself.
//!
//! The library's stable part is [`extract_facts`], the [`facts`] that it returns, and the [`Gate`].
//! The other modules are public for the command and its tests, and may change in any release.
//!
//! ```
//! use assay::facts::List;
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("loans.ts"), "export const load = () => fetch('/api/loans')")?;
//!
//! let facts = assay::extract_facts(folder.path(), &[List::Calls])?;
//! let calls = facts.calls.unwrap();
//! assert_eq!(calls[0].url.as_deref(), Some("/api/loans"));
//! assert!(facts.routes.is_none());
//! # anyhow::Ok(())
//! ```

#[doc(hidden)]
pub mod arch;
#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod extract;
pub mod facts;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod floors;
mod gate;
mod intake;
mod labels;
mod mcp;
#[doc(hidden)]
pub mod query;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod score;
#[doc(hidden)]
pub mod text;

pub use self::gate::Gate;

/// Extracts the given lists of facts from a tree. It runs none of the code, and writes nothing.
///
/// A file that cannot be read or parsed is listed in [`facts::Facts::diagnostics`]. The call fails
/// only if `root` is no readable folder, or its `.assay/http.jsonc` is invalid.
pub fn extract_facts(
    root: &std::path::Path,
    lists: &[facts::List],
) -> anyhow::Result<facts::Facts> {
    arch::facts(&extract::Project::open(root, extract::Options::default())?, lists)
}
