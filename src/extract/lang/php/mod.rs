//! The PHP front.

pub mod syntax;

use super::{Analysis, Source, Wanted};

pub fn analyse(_source: &Source, _wanted: Wanted) -> Analysis {
    Analysis::default()
}

/// Ends the name of a function, which may also be the name of a class.
pub const FUNCTION_MARK: &str = "()";
/// Opens the name of a function for which PHP tries the global namespace next.
pub const UNQUALIFIED_MARK: &str = "?";
