//! The arguments of every command that scans a tree.

use std::path::PathBuf;

use anyhow::anyhow;

use crate::{
    extract::{Env, Options, Project, cache},
    files,
    text::line_at,
};

#[derive(clap::Args)]
pub(super) struct TreeArgs {
    /// The folder to scan
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// A tree that holds the routes, when it is another one (repeatable)
    #[arg(long = "backend", value_name = "DIR")]
    pub backends: Vec<PathBuf>,
    #[command(flatten)]
    pub env: EnvArgs,
    /// A sub-folder that is a repository of its own (repeatable)
    #[arg(long = "repo", value_name = "DIR")]
    pub repos: Vec<String>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(clap::Args)]
pub(super) struct EnvArgs {
    /// A value for env(), process.env or import.meta.env (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    env: Vec<(String, String)>,
    /// A dotenv file of such values; a later file, and --env, outrank it (repeatable)
    #[arg(long = "env-file", value_name = "FILE")]
    env_files: Vec<PathBuf>,
}

impl EnvArgs {
    pub fn read(&self) -> anyhow::Result<Env> {
        let mut env = Env::new();
        for path in &self.env_files {
            let text = files::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
            for entry in dotenvy::from_read_iter(text.as_bytes()) {
                // The library's message holds the line, which may hold a secret.
                let (key, value) = entry.map_err(|error| {
                    let place = match error {
                        dotenvy::Error::LineParse(line, _) => text.find(line.trim()),
                        _ => None,
                    };
                    let line = place.map(|at| format!(":{}", line_at(&text, at)));
                    anyhow!(
                        "{}{}: write it as KEY=VALUE, and quote a value with spaces",
                        path.display(),
                        line.unwrap_or_default()
                    )
                })?;
                env.insert(key, value);
            }
        }
        env.extend(self.env.iter().cloned());
        Ok(env)
    }
}

impl TreeArgs {
    pub fn open(&self) -> anyhow::Result<Project> {
        Project::open(&self.dir, self.options()?)
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        Ok(Options {
            backends: self.backends.clone(),
            env: self.env.read()?,
            repos: self.repos.clone(),
            cache: cache_folder(self.no_cache),
            is_confined: false,
        })
    }
}

pub(super) fn cache_folder(no_cache: bool) -> Option<PathBuf> {
    let chosen = std::env::var_os(cache::FOLDER_VARIABLE)
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("assay"))).filter(|_| !no_cache)
}

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (key, value) = argument.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}
