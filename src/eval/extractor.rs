//! The tools whose facts can be scored, and one scan by one of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::Instant,
};

use anyhow::ensure;
use itertools::Itertools;

use super::{Limits, process, weighing};
use crate::{
    extract::{self, Project},
    facts::{Facts, List},
    files, intake,
};

type Function = dyn Fn(&Path) -> anyhow::Result<Facts> + Send + Sync;

#[derive(Clone)]
pub enum Extractor {
    /// Assay's own.
    Own,
    /// Assay's own in a process for each tree, so that it is timed and weighed as any other tool.
    OwnProcess,
    /// A program and its arguments, in which `{}` and `{backend}` stand for the paths.
    Command(Vec<String>),
    /// A function of the program that uses the library.
    Function(Arc<Function>),
}

/// What an extractor is asked to scan. Suites that ask the same share one scan.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub folder: PathBuf,
    pub backend: Option<PathBuf>,
    pub repos: Vec<String>,
    pub env: BTreeMap<String, String>,
}

pub(super) struct Scan {
    pub facts: Facts,
    /// The keys of the output that the facts format does not have, as in `routes[].path`.
    pub unread_keys: BTreeSet<String>,
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
}

impl Extractor {
    /// Splits a command into words as a shell would, but expands nothing.
    pub fn command(line: &str) -> anyhow::Result<Self> {
        let words = shell_words::split(line)?;
        ensure!(!words.is_empty(), "the command is empty");
        Ok(Self::Command(words))
    }

    /// Drops what this extractor is never told.
    pub(super) fn narrow(&self, request: Request) -> Request {
        let takes_backend = match self {
            Self::Own | Self::OwnProcess => return request,
            Self::Command(words) => words.iter().any(|word| word.contains("{backend}")),
            Self::Function(_) => false,
        };
        Request {
            folder: request.folder,
            backend: request.backend.filter(|_| takes_backend),
            repos: Vec::new(),
            // As variables of a process, these would let a floors file run code.
            env: BTreeMap::new(),
        }
    }

    pub(super) fn scan(
        &self,
        request: &Request,
        lists: &[List],
        limits: &Limits,
        weighs: bool,
    ) -> anyhow::Result<Scan> {
        files::interrupt::check()?;
        let Request { folder, backend, repos, env } = request.clone();
        let start = Instant::now();
        let in_process = |facts| {
            let seconds = start.elapsed().as_secs_f64();
            Ok(Scan { facts, unread_keys: BTreeSet::new(), seconds, peak_bytes: None })
        };
        let mut command;
        match self {
            Self::Own => {
                let options = extract::Options {
                    backends: Vec::from_iter(backend),
                    env,
                    repos,
                    ..Default::default()
                };
                let facts = crate::arch::facts(&Project::open(&folder, options)?, lists)?;
                let lacks_rules = lists.contains(&List::Findings) && facts.findings.is_none();
                ensure!(!lacks_rules, "there is no .assay/architecture.jsonc, so no rule to check");
                return in_process(facts);
            }
            Self::Function(extract) => {
                let mut facts = extract(&folder)?;
                intake::make_relative(&mut facts, &folder);
                return in_process(facts);
            }
            Self::OwnProcess => {
                command = Command::new(std::env::current_exe()?);
                command.args(["extract", "--no-cache", "--json"]).arg(&folder);
                command.args(backend.iter().flat_map(|it| [Path::new("--backend"), it]));
                command.args(repos.iter().map(|repo| format!("--repo={repo}")));
                command.args(env.iter().map(|(key, value)| format!("--env={key}={value}")));
            }
            Self::Command(words) => {
                let backend = backend.as_ref().unwrap_or(&folder);
                let mut words = words.iter().map(|word| with_paths(word, &folder, backend));
                command = Command::new(words.next().unwrap_or_default());
                command.args(words);
            }
        }
        let output =
            if weighs { weighing::run(&command, limits)? } else { process::run(command, limits)? };
        let intake::Output { facts, unread_keys } =
            intake::read(&output.stdout, &folder).map_err(|error| output.stderr.explain(error))?;
        Ok(Scan { facts, unread_keys, seconds: output.seconds, peak_bytes: output.peak_bytes })
    }
}

fn with_paths(word: &str, folder: &Path, backend: &Path) -> OsString {
    let join = |pieces: Vec<OsString>, path: &Path| pieces.join(path.as_os_str());
    let parts =
        word.split("{backend}").map(|part| join(part.split("{}").map_into().collect(), folder));
    join(parts.collect(), backend)
}
