//! Assay's own extractor: a source tree to facts. It never runs the code that it reads.

pub mod analyses;
pub mod arch;
pub mod cache;
mod export;
pub mod graph;
pub mod http;
pub mod index;
pub mod lang;
pub mod laravel;
pub mod modules;
pub mod packages;
mod project;
pub mod scripts;
mod stack_edges;
pub mod vue;
mod workers;
pub mod workspace;

use std::{collections::BTreeMap, path::PathBuf};

pub use self::{
    export::Extraction,
    project::{GraphNeeds, Project},
    workers::{STACK_BYTES, on_threads, on_workers},
};

/// Values for `env()`, `process.env` and `import.meta.env`, by key.
pub type Env = BTreeMap<String, String>;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The tree that holds the routes, when it is not the scanned one.
    pub backend: Option<PathBuf>,
    pub env: Env,
    /// Sub-folders that are repositories of their own.
    pub repos: Vec<String>,
    /// The folder that keeps analyses between runs; `None` keeps nothing.
    pub cache: Option<PathBuf>,
}
