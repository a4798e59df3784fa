//! JS and TS code in the form that the evaluator runs.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Script {}
