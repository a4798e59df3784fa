//! The arguments that several commands of the harness share.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::ensure;
use smol_str::SmolStr;

use crate::{
    cli::output,
    eval::{Limits, Runner, Saved, Tool},
    floors::{Bases, Filter, Floors, Suite, unknown},
    score::{SCORERS, Scorer},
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
    /// A further exit code of the extractor that is no failure, such as a linter's 1 (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    accept_exit: Vec<u8>,
}

impl LimitArgs {
    /// Scans that are weighed run one at a time, so that their times do not depend on each other.
    pub fn runner(&self, tool: Tool, weighs: bool) -> Runner {
        let runner = Runner::new(tool);
        let jobs = self.jobs.unwrap_or(if weighs { NonZeroUsize::MIN } else { runner.jobs });
        let limits = Limits { timeout: self.timeout, accepted_exits: self.accept_exit.clone() };
        Runner { limits, jobs, weighs, ..runner }
    }
}

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Score only these apps or roots of the labels: a name, a folder of them or a glob (repeatable)
    #[arg(long, value_name = "NAME")]
    app: Vec<SmolStr>,
    /// Score only these patterns: a name or a glob (repeatable)
    #[arg(long, value_name = "NAME")]
    pattern: Vec<SmolStr>,
}

impl FilterArgs {
    pub fn apply(&self, suites: &mut Vec<Suite>) -> anyhow::Result<()> {
        Filter { roots: self.app.clone(), patterns: self.pattern.clone() }.apply(suites)
    }

    /// Leaves in the floors only the suites that the filter and `--only` both let through.
    pub fn narrow(&self, floors: &mut Floors, only: &[String]) -> anyhow::Result<()> {
        floors.select(only)?;
        floors.suites.retain(|suite| only.is_empty() || only.contains(&suite.spec.name));
        self.apply(&mut floors.suites)?;
        floors.suites.iter_mut().for_each(Suite::drop_floors_of_the_whole);
        Ok(())
    }

    pub fn is_given(&self) -> bool {
        !(self.app.is_empty() && self.pattern.is_empty())
    }
}

#[derive(clap::Args)]
pub(super) struct SavedArgs {
    /// Keep each tool's facts in this folder, as TOOL/SUITE.json or TOOL/SUITE/ROOT.json
    #[arg(long, value_name = "DIR")]
    save_facts: Option<PathBuf>,
    /// Score the facts that --save-facts kept, and run no extractor
    #[arg(long, value_name = "DIR", conflicts_with = "save_facts")]
    load_facts: Option<PathBuf>,
}

impl SavedArgs {
    pub fn add_to(&self, runner: Runner) -> Runner {
        if let Some(folder) = &self.load_facts {
            let tool = &runner.tool.name;
            output::note(format_args!(
                "{tool} does not run; its facts come from {}",
                folder.display()
            ));
        }
        let saved =
            self.save_facts.clone().map(Saved::Write).or(self.load_facts.clone().map(Saved::Read));
        Runner { saved, ..runner }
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
    extractor: ExtractorArgs,
    #[command(flatten)]
    pub filter: FilterArgs,
    #[command(flatten)]
    saved: SavedArgs,
    /// Also run on copies rewritten without a change of meaning, and fail if a label flips
    #[arg(long, conflicts_with = "load_facts")]
    pub perturb: bool,
}

impl RunArgs {
    pub fn runner(&self) -> Runner {
        self.saved.add_to(self.extractor.runner())
    }
}

pub(super) fn scorer(name: &str) -> Result<&'static Scorer, String> {
    Scorer::named(name).ok_or_else(|| unknown("scorer", name, SCORERS.iter().map(|it| it.name)))
}

pub(super) fn print_warnings(suite: &Suite) {
    for warning in suite.warnings() {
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
