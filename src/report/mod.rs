//! Results as people and CI systems read them.

pub mod arch;
mod bench;
pub mod calls;
pub mod eval;
mod facts;
pub mod html;
mod query;
pub mod text;
