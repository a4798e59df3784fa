//! Architecture rules: layers, findings and smells.

use super::Project;
use crate::facts::{Finding, Smell};

/// What the project's own rule file gives, or `None` when it has none.
pub fn facts(_project: &Project) -> anyhow::Result<Option<(Vec<Finding>, Vec<Smell>)>> {
    Ok(None)
}
