//! Results as people and CI systems read them.

pub mod arch;
mod bench;
pub mod calls;
mod change;
mod markdown;
pub mod eval;
mod facts;
mod github;
pub mod html;
mod junit;
pub mod openapi;
mod query;
