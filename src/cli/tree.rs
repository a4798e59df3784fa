//! The arguments of every command that scans a tree.

use std::path::PathBuf;

use crate::extract::{Options, Project, cache};

#[derive(clap::Args)]
pub(super) struct TreeArgs {
    /// The folder to scan
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// The tree that holds the routes, when it is another one
    #[arg(long, value_name = "DIR")]
    pub backend: Option<PathBuf>,
    /// A value for env(), process.env or import.meta.env (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub env: Vec<(String, String)>,
    /// A sub-folder that is a repository of its own (repeatable)
    #[arg(long = "repo", value_name = "DIR")]
    pub repos: Vec<String>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
}

impl TreeArgs {
    pub fn open(&self) -> anyhow::Result<Project> {
        let options = Options {
            backend: self.backend.clone(),
            env: self.env.iter().cloned().collect(),
            repos: self.repos.clone(),
            cache: cache_folder(self.no_cache),
        };
        Project::open(&self.dir, options)
    }
}

pub(super) fn cache_folder(no_cache: bool) -> Option<PathBuf> {
    let chosen = std::env::var_os(cache::FOLDER_VARIABLE)
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("assay"))).filter(|_| !no_cache)
}

pub(super) fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (key, value) = argument.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}
