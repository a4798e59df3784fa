//! `cargo xtask perf`: times the release build beside its peers, and prints the tables of docs/benchmarks.md.

mod growth;
mod indexing;
mod race;
mod rules;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use assay::extract::{cache, workspace::Workspace};
use clap::ValueEnum;
use tempfile::TempDir;

use self::race::Runner;
use crate::{
    shell,
    subjects::{self, Store},
};

/// Time every command beside its peers, which must be on PATH
#[derive(clap::Args)]
pub struct Args {
    /// What to time [default: all]
    parts: Vec<Part>,
    /// The runs of each command, whose median counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    store: Store,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Cold extraction, beside tessera and bare parsing
    Cold,
    /// Queries with a warm cache, beside tessera
    Warm,
    /// routes, calls, map and eval, beside tessera
    Commands,
    /// Layer checks, beside import-linter, tach and dependency-cruiser
    Rules,
    /// Ten times the files, and ten times the labels
    Growth,
}

struct Bench {
    assay: PathBuf,
    rounds: usize,
    store: Store,
    scratch: TempDir,
}

pub fn run(Args { parts, rounds, store }: Args) -> anyhow::Result<ExitCode> {
    let bench = Bench {
        assay: shell::build_assay("release")?,
        rounds: rounds.into(),
        store,
        scratch: tempfile::tempdir()?,
    };
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        match part {
            Part::Cold => indexing::cold(&bench),
            Part::Warm => indexing::warm(&bench),
            Part::Commands => indexing::commands(&bench),
            Part::Rules => rules::run(&bench),
            Part::Growth => growth::run(&bench),
        }?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Bench {
    fn assay<'a>(&self, folder: &Path, arguments: &[&str]) -> Runner<'a> {
        let mut runner = Runner::new(folder, &self.assay, arguments);
        runner.command.env(cache::FOLDER_VARIABLE, self.scratch.path().join("cache"));
        runner
    }

    /// A copy of a subject, since the peers write into the tree.
    fn copy_of(&self, name: &str) -> anyhow::Result<PathBuf> {
        let subject = subjects::load()?.into_iter().find(|subject| subject.name == name);
        self.copy(&self.store.get(&subject.with_context(|| format!("no subject {name}"))?)?)
    }

    fn copy(&self, root: &Path) -> anyhow::Result<PathBuf> {
        let copy = tempfile::tempdir_in(self.scratch.path())?.keep();
        assay::bench::speed::copy(&Workspace::open(root)?, root, &copy)?;
        Ok(copy)
    }
}

fn peer(program: &str) -> anyhow::Result<PathBuf> {
    which::which(program)
        .with_context(|| format!("{program} is not on PATH; docs/benchmarks.md names the peers"))
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
