//! Assay's own extractor: a source tree to facts. It never runs the code that it reads.

pub mod analyses;
pub mod arch;
mod export;
pub mod graph;
pub mod http;
pub mod lang;
pub mod laravel;
pub mod modules;
pub mod packages;
mod project;
pub mod scripts;
mod stack_edges;
pub mod vue;
pub mod workspace;

use std::{collections::BTreeMap, path::PathBuf};

pub use self::project::{GraphNeeds, Project};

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

/// The stack that parsers and evaluators need at their depth limits.
pub const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on the extractor's threads, whose stacks are [`STACK_BYTES`] large.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .build()
            .expect("the system can start threads")
    });
    WORKERS.install(work)
}
