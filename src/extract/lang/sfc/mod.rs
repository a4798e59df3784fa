//! The blocks and template of a Vue single-file component.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Component {}
