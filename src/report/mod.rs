//! Results as people and CI systems read them.

pub mod arch;
mod bench;
pub mod eval;
pub mod html;
mod query;
pub mod text;
