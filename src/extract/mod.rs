//! Assay's own extractor: a source tree to facts. It never runs the code that it reads.

pub mod analyses;
pub mod cache;
mod export;
pub mod frameworks;
pub mod frontend;
pub mod graph;
pub mod index;
pub mod interpret;
pub mod lang;
pub mod manifests;
pub mod modules;
mod needs;
pub mod packages;
pub mod pairing;
mod pipeline;
pub mod routes;
mod workers;
pub mod workspace;

use std::{collections::BTreeMap, path::PathBuf};

pub use self::{
    export::{Extraction, Judgements},
    needs::Needs,
    pipeline::Project,
    workers::{STACK_BYTES, on_threads, on_workers},
};

/// Values for `env()`, `process.env` and `import.meta.env`, by key.
pub type Env = BTreeMap<String, String>;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The trees that hold the routes, when the scanned one does not.
    pub backends: Vec<PathBuf>,
    pub env: Env,
    /// Sub-folders that are repositories of their own.
    pub repos: Vec<String>,
    /// The folder that keeps analyses between runs; `None` keeps nothing.
    pub cache: Option<PathBuf>,
    /// Whether a rule file or baseline outside the scanned tree is refused.
    pub is_confined: bool,
}
