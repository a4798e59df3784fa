//! `assay mcp`: the commands that only read, as tools of the Model Context Protocol.

mod answers;
mod page;
mod server;
mod tools;

pub use self::{server::serve, tools::Toolbox};
