//! The tools whose facts can be scored, and one scan by one of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use itertools::Itertools;
use relative_path::PathExt;
use serde::{Deserialize, Deserializer};

use super::{process, weighing};
use crate::{
    extract::{self, Project},
    facts::{self, Facts, List},
    files,
    text::printable,
};

#[derive(Debug, Clone)]
pub enum Extractor {
    /// Assay's own.
    Own,
    /// Assay's own in a process for each tree, so that it is timed and weighed as any other tool.
    OwnProcess,
    /// A program and its arguments, in which `{}` and `{backend}` stand for the paths.
    Command(Vec<String>),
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
        let Self::Command(words) = self else { return request };
        let takes_backend = words.iter().any(|word| word.contains("{backend}"));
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
        timeout: Duration,
        weighs: bool,
    ) -> anyhow::Result<Scan> {
        files::interrupt::check()?;
        let Request { folder, backend, repos, env } = request.clone();
        let mut command;
        match self {
            Self::Own => {
                let start = Instant::now();
                let options = extract::Options { backend, env, repos, cache: None };
                let facts = crate::arch::facts(&Project::open(&folder, options)?, lists)?;
                let lacks_rules = lists.contains(&List::Findings) && facts.findings.is_none();
                ensure!(!lacks_rules, "there is no .assay/architecture.jsonc, so no rule to check");
                return Ok(Scan {
                    facts,
                    unread_keys: BTreeSet::new(),
                    seconds: start.elapsed().as_secs_f64(),
                    peak_bytes: None,
                });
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
        let output = if weighs {
            weighing::run(&command, timeout)?
        } else {
            process::run(command, timeout)?
        };
        let Printed { facts, unread_keys } =
            read_facts(&output.stdout, &folder).map_err(|error| output.stderr.explain(error))?;
        Ok(Scan { facts, unread_keys, seconds: output.seconds, peak_bytes: output.peak_bytes })
    }
}

fn with_paths(word: &str, folder: &Path, backend: &Path) -> OsString {
    let join = |pieces: Vec<OsString>, path: &Path| pieces.join(path.as_os_str());
    let parts =
        word.split("{backend}").map(|part| join(part.split("{}").map_into().collect(), folder));
    join(parts.collect(), backend)
}

/// How much of an output that cannot be read is quoted.
const QUOTED_CHARS: usize = 80;

/// The facts that a command printed.
struct Printed {
    facts: Facts,
    unread_keys: BTreeSet<String>,
}

impl<'de> Deserialize<'de> for Printed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unread_keys = BTreeSet::new();
        let facts = serde_ignored::deserialize(deserializer, |path| {
            unread_keys.insert(without_indices(&path));
        })?;
        Ok(Self { facts, unread_keys })
    }
}

fn without_indices(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => String::new(),
        Map { parent: Root, key } => key.clone(),
        Map { parent, key } => format!("{}.{key}", without_indices(parent)),
        Seq { parent, .. } => without_indices(parent) + "[]",
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => {
            without_indices(parent)
        }
    }
}

fn read_facts(stdout: &[u8], folder: &Path) -> anyhow::Result<Printed> {
    let text = files::decode(stdout).text;
    ensure!(!text.trim().is_empty(), "the command printed nothing; it must print facts as JSON");
    // A struct can also be read from a list, which would give facts that support nothing.
    ensure!(
        !text.trim_start().starts_with('['),
        r#"the command printed a list, but facts are an object, such as {{"routes": [...]}}"#
    );
    let Printed { mut facts, unread_keys } = files::parse_jsonc(&text).with_context(|| {
        let start: String = text.trim().chars().take(QUOTED_CHARS).collect();
        let start = printable(&start);
        format!("the command's output starts `{start}`, and is not valid facts (see `assay schema facts`)")
    })?;
    ensure!(
        facts.version == facts::VERSION,
        "the facts have version {}, but this release reads version {}",
        facts.version,
        facts::VERSION
    );
    // The command was given an absolute path, so it may well print such paths.
    facts.visit_places(|file, _| {
        let path = Path::new(file.as_str());
        // `/js/a.ts` is a path in the tree, if the tree has that file.
        let is_in_tree = |rest: &&str| !path.starts_with(folder) && folder.join(rest).exists();
        if let Some(rest) = file.strip_prefix('/').filter(is_in_tree).map(str::to_owned) {
            *file = rest.into();
        } else if let Some(relative) = path.relative_to(folder).ok().filter(|_| path.is_absolute())
        {
            *file = relative.as_str().into();
        }
    });
    Ok(Printed { facts, unread_keys })
}
