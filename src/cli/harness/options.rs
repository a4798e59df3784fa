//! The arguments that several commands of the harness share.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::ensure;

use crate::{
    cli::output,
    eval::{Runner, Tool},
    floors::{Bases, Floors, Suite},
};

#[derive(clap::Args)]
pub(super) struct RootArg {
    /// The folder that paths in the floors file start from [default: the repository that the command runs in]
    #[arg(long, value_name = "DIR", overrides_with = "root")]
    root: Option<PathBuf>,
}

impl RootArg {
    /// Relative where it can be, so that messages stay short.
    pub fn folder(&self) -> PathBuf {
        self.root.clone().unwrap_or_else(|| {
            let current = std::env::current_dir().unwrap_or_default();
            let levels = current.ancestors().position(|folder| folder.join(".git").exists());
            std::iter::repeat_n("..", levels.unwrap_or(0)).collect()
        })
    }
}

#[derive(clap::Args)]
pub(super) struct FloorsArgs {
    /// The floors file [default: floors.json in the root]
    #[arg(long, value_name = "FILE")]
    floors: Option<PathBuf>,
    #[command(flatten)]
    pub root: RootArg,
    /// The folder that `fixture` and `backend` start from [default: the root]
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,
    /// Run only this suite (repeatable)
    #[arg(long, value_name = "SUITE")]
    pub only: Vec<String>,
}

impl FloorsArgs {
    pub fn load(&self) -> anyhow::Result<Floors> {
        let root = self.root.folder();
        let path = self.floors.clone().unwrap_or_else(|| root.join("floors.json"));
        ensure!(
            path.exists(),
            "there is no {}; name a floors file with --floors, or start one with `assay init`",
            path.display()
        );
        let fixtures = self.fixtures.clone().unwrap_or_else(|| root.clone());
        let floors = Floors::load(&path, Bases { root, fixtures })?;
        floors.suites.iter().for_each(print_warnings);
        Ok(floors)
    }
}

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// How long one run of an extractor's command may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// How many trees to scan at once [default: one for each core, but 1 when comparing]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl LimitArgs {
    /// Scans that are weighed run one at a time, so that their times do not depend on each other.
    pub fn runner(&self, tool: Tool, weighs: bool) -> Runner {
        let cores = std::thread::available_parallelism().ok().filter(|_| !weighs);
        let jobs = self.jobs.or(cores).unwrap_or(NonZeroUsize::MIN);
        Runner { tool, timeout: self.timeout, jobs, weighs }
    }
}

#[derive(clap::Args)]
pub(super) struct ExtractorArgs {
    /// Use the facts that this command prints; {} is the tree and {backend} its backend. No shell is used. Reports and the record know it by NAME
    #[arg(long, value_name = "[NAME=]COMMAND", value_parser = Tool::parse)]
    extractor: Option<Tool>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl ExtractorArgs {
    pub fn runner(&self) -> Runner {
        self.limits.runner(self.extractor.clone().unwrap_or_default(), false)
    }
}

#[derive(clap::Args)]
pub(super) struct RunArgs {
    #[command(flatten)]
    pub extractor: ExtractorArgs,
    /// Also run on copies rewritten without a change of meaning, and fail if a label flips
    #[arg(long)]
    pub perturb: bool,
}

pub(super) fn print_warnings(suite: &Suite) {
    for warning in suite.labels.warnings() {
        output::note(format_args!("warning: {}: {warning}", suite.spec.labels.display()));
    }
}

pub(super) fn refuse_to_replace(path: &Path, force: bool) -> anyhow::Result<()> {
    let is_taken = path.symlink_metadata().is_ok();
    ensure!(
        force || !is_taken,
        "{} exists, so nothing was written; --force replaces it",
        path.display()
    );
    Ok(())
}

fn seconds(argument: &str) -> Result<Duration, &'static str> {
    let seconds = argument.trim_end_matches('s').parse().ok().filter(|seconds| *seconds > 0.0);
    (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .ok_or("write a number of seconds above 0")
}
