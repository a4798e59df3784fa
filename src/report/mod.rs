//! Results as people and CI systems read them.

pub mod arch;
mod bench;
pub mod calls;
mod change;
pub mod diagnostics;
pub mod eval;
pub mod facts;
mod github;
pub mod html;
mod junit;
mod markdown;
pub mod openapi;
mod query;
pub mod routes;
pub mod tool_log;
