//! The Go front.

pub mod manifest;

use super::{Analysis, Source, Wanted};

pub fn analyse(_source: &Source, _wanted: Wanted) -> Analysis {
    Analysis::default()
}
