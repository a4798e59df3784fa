//! What one file declares and refers to, in any language.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {}
