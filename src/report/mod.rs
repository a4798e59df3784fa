//! Results as people and CI systems read them.

pub mod arch;
pub mod eval;
pub mod html;
mod query;
pub mod text;
