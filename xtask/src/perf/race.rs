//! Times commands in turns, so that a noisy machine slows all of them alike.

use std::{
    io::{Read, Seek},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::ensure;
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
#[derive(Clone, Copy)]
pub struct Cost {
    pub ms: f64,
    pub megabytes: f64,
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
        let mut errors = tempfile::tempfile()?;
        self.command.stdout(Stdio::null()).stderr(errors.try_clone()?);
        let start = Instant::now();
        let used = self.command.spawn()?.wait4()?;
        let ms = start.elapsed().as_secs_f64() * 1000.0;
        let mut message = String::new();
        errors.rewind()?;
        errors.read_to_string(&mut message)?;
        ensure!(
            used.status.code() == Some(self.code),
            "{:?} ended with {}: {message}",
            self.command,
            used.status
        );
        Ok(Cost { ms, megabytes: used.rusage.maxrss as f64 / f64::from(1 << 20) })
    }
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
