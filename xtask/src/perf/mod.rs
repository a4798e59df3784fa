//! `cargo xtask perf`: times the program beside its peers, and prints the tables of docs/benchmarks.md.

mod growth;
mod imports;
mod indexing;
mod peers;
pub mod race;
mod rules;
mod sizes;

use std::{
    fs,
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
    subjects::{self, Store, Subject},
};

/// Time every command beside its peers, which must be on PATH
#[derive(clap::Args)]
pub struct Args {
    /// What to time [default: all]
    parts: Vec<Part>,
    /// The runs of each command, whose median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Of the repositories, time only this one (repeatable)
    #[arg(long, value_name = "OWNER/NAME")]
    only: Vec<String>,
    /// An `assay` that is built already [default: build it with the profile `dist`]
    #[arg(long, value_name = "FILE")]
    assay: Option<PathBuf>,
    /// The same for benches/parse.rs
    #[arg(long, value_name = "FILE")]
    parse: Option<PathBuf>,
    #[command(flatten)]
    store: Store,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Cold extraction, beside tessera, codingest and bare parsing
    Cold,
    /// Ten times the files, and ten times the labels
    Growth,
    /// Every command, on a small tree and on large ones
    Sizes,
    /// File dependencies, beside ruff, rev-dep and bare parsing
    Imports,
    /// Queries with a warm cache, beside tessera
    Warm,
    /// routes, calls, map and eval, beside tessera
    Commands,
    /// Routes outside Laravel, beside tessera
    Routes,
    /// Layer checks, beside import-linter, tach, dependency-cruiser and fallow
    Rules,
}

struct Bench {
    assay: PathBuf,
    parse: Option<PathBuf>,
    rounds: usize,
    only: Vec<String>,
    store: Store,
    scratch: TempDir,
}

pub fn run(Args { parts, rounds, only, assay, parse, store }: Args) -> anyhow::Result<ExitCode> {
    only.iter().try_for_each(|name| subject(name).map(drop))?;
    let bench = Bench {
        assay: shell::given_or_built(assay.as_deref(), "--bin=assay")?,
        parse,
        rounds: rounds.into(),
        only,
        store,
        scratch: tempfile::tempdir()?,
    };
    let mut code = ExitCode::SUCCESS;
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        let outcome = match part {
            Part::Cold => indexing::cold(&bench),
            Part::Growth => growth::run(&bench),
            Part::Sizes => sizes::run(&bench),
            Part::Imports => imports::run(&bench),
            Part::Warm => indexing::warm(&bench),
            Part::Commands => indexing::commands(&bench),
            Part::Routes => indexing::routes(&bench),
            Part::Rules => rules::run(&bench),
        };
        // One missing peer should not cost the other tables.
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
            code = ExitCode::from(2);
        }
    }
    Ok(code)
}

impl Bench {
    fn assay<'a>(&self, folder: &Path, arguments: &[&str]) -> Runner<'a> {
        let mut runner = Runner::new(folder, &self.assay, arguments);
        runner.command.env(cache::FOLDER_VARIABLE, self.scratch.path().join("cache"));
        runner
    }

    fn bare_parser(&self) -> anyhow::Result<PathBuf> {
        shell::given_or_built(self.parse.as_deref(), "--bench=parse")
    }

    fn times(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| it == name)
    }

    /// A copy of a subject, since the peers write into the tree.
    fn copy_of(&self, name: &str) -> anyhow::Result<PathBuf> {
        self.copy(&self.store.get(&subject(name)?)?)
    }

    /// A copy of some of a subject's files, so that tools with different defaults read the same.
    fn part_of(&self, name: &str, keeps: fn(&str) -> bool) -> anyhow::Result<PathBuf> {
        let (whole, part) = (self.copy_of(name)?, self.new_folder()?);
        for path in Workspace::open(&whole)?.paths().iter().filter(|path| keeps(path)) {
            let target = part.join(path);
            fs::create_dir_all(target.parent().unwrap_or(&part))?;
            fs::rename(whole.join(path), target)?;
        }
        Ok(part)
    }

    fn new_folder(&self) -> anyhow::Result<PathBuf> {
        Ok(tempfile::tempdir_in(self.scratch.path())?.keep())
    }

    fn copy(&self, root: &Path) -> anyhow::Result<PathBuf> {
        let copy = self.new_folder()?;
        assay::bench::speed::copy(&Workspace::open(root)?, root, &copy)?;
        Ok(copy)
    }
}

fn subject(name: &str) -> anyhow::Result<Subject> {
    let subject = subjects::load()?.into_iter().find(|subject| subject.name == name);
    subject.with_context(|| format!("expected/corpus/subjects.json has no repository {name}"))
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
