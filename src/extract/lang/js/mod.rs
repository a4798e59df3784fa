//! The JavaScript and TypeScript front.

use serde::{Deserialize, Serialize};

use super::{Analysis, Source, Wanted};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Module {}

pub fn analyse(_source: &Source, _wanted: Wanted) -> Analysis {
    Analysis::default()
}
