//! Times commands in turns, so that a noisy machine slows all of them alike.

use std::{
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
    time::Instant,
};

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::shell;

type Preparation<'a> = Box<dyn Fn(usize) -> anyhow::Result<()> + 'a>;

pub struct Runner<'a> {
    pub command: Command,
    /// Runs before each round, untimed, and is given the round's number.
    prepare: Preparation<'a>,
    /// The exit code of a run that did its job.
    code: i32,
}

/// The medians of a command's runs.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Cost {
    pub ms: f64,
    pub megabytes: f64,
}

impl Cost {
    /// Two cells: a peer's time, and how many times as fast Assay is.
    pub fn beside(self, ours: Cost) -> String {
        format!("{self} | {:.1}x", self.ms / ours.ms)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.0} ms", self.ms)
    }
}

impl<'a> Runner<'a> {
    pub fn new(folder: &Path, program: impl Into<PathBuf>, arguments: &[&str]) -> Self {
        let command = shell::command(folder, &program.into().to_string_lossy(), arguments);
        Self { command, prepare: Box::new(|_| Ok(())), code: 0 }
    }

    pub fn after(self, prepare: impl Fn(usize) -> anyhow::Result<()> + 'a) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn exiting(self, code: i32) -> Self {
        Self { code, ..self }
    }

    fn run(&mut self, round: usize) -> anyhow::Result<Cost> {
        (self.prepare)(round)?;
        let command = &self.command;
        let mut meter = Command::new(std::env::current_exe()?);
        meter.args(["measure", &self.code.to_string(), "--"]);
        meter.arg(command.get_program()).args(command.get_args());
        meter.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        meter.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        Ok(serde_json::from_str(&shell::output(&mut meter)?)?)
    }
}

/// Run one command, and print what it cost
#[derive(clap::Args)]
pub struct Measure {
    code: i32,
    program: OsString,
    arguments: Vec<OsString>,
}

/// A child's peak memory starts at its parent's, so each run gets this small, new process for a parent.
pub fn measure(Measure { code, program, arguments }: Measure) -> anyhow::Result<ExitCode> {
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null());
    // A hook makes it fork. Without one, the child is charged with this program's pages of code too.
    // SAFETY: the hook does nothing.
    #[cfg(unix)]
    #[allow(unsafe_code)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || Ok(()));
    }
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let ms = start.elapsed().as_secs_f64() * 1000.0;
    ensure!(used.status.code() == Some(code), "it ended with {}", used.status);
    let cost = Cost { ms, megabytes: used.rusage.maxrss as f64 / f64::from(1 << 20) };
    println!("{}", serde_json::to_string(&cost)?);
    Ok(ExitCode::SUCCESS)
}

/// One round to warm the page cache, and then `rounds` that count.
pub fn race<const N: usize>(rounds: usize, mut runners: [Runner; N]) -> anyhow::Result<[Cost; N]> {
    let mut costs: [Vec<Cost>; N] = std::array::from_fn(|_| Vec::new());
    for round in 0..=rounds {
        for (runner, costs) in runners.iter_mut().zip(&mut costs) {
            costs.push(runner.run(round)?);
        }
    }
    Ok(costs.map(|costs| Cost {
        ms: median(&costs[1..], |cost| cost.ms),
        megabytes: median(&costs[1..], |cost| cost.megabytes),
    }))
}

fn median(costs: &[Cost], figure: impl Fn(&Cost) -> f64) -> f64 {
    let mut figures: Vec<f64> = costs.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
