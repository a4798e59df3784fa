//! Reads, validates, checks and raises floors.

mod bound;
mod check;
mod filter;
mod history;
mod parse;
mod ratchet;
mod record;
mod revision;
mod schema;
#[cfg(test)]
mod tests;
mod timeline;
mod weakening;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::bail;
use itertools::Itertools;
use smol_str::SmolStr;

pub use self::{
    bound::{Bound, Kind, Scope},
    check::{Check, Measured},
    filter::{Cut, Filter},
    history::{History, Weakening},
    ratchet::Raise,
    record::{Record, Row, Unclaimed},
    schema::schema,
    timeline::{Timeline, timeline},
};
use crate::{
    files,
    score::{self, Labels, Scorer, Store, Tree},
    text,
};

/// A valid floors file, with the labels that it names.
pub struct Floors {
    path: PathBuf,
    bases: Bases,
    text: String,
    pub suites: Vec<Suite>,
    /// The known faults, if they are recorded.
    pub record: Option<Record>,
    /// Why each deliberate weakening was made, by its key.
    reasons: BTreeMap<String, String>,
}

/// The folders that the paths in a floors file start from.
#[derive(Clone)]
pub struct Bases {
    pub root: PathBuf,
    /// For `fixture` and `backend`.
    pub fixtures: PathBuf,
}

/// What a floors file says of one suite.
pub struct Spec {
    pub name: String,
    pub scorer: &'static Scorer,
    pub fixture: PathBuf,
    pub labels: PathBuf,
    pub backend: Option<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub options: score::Options,
    pub bounds: Vec<Bound>,
}

/// A suite that is ready to run.
pub struct Suite {
    pub spec: Spec,
    pub labels: Box<dyn Labels>,
    pub trees: Vec<Tree>,
    pub cut: Cut,
}

/// A fault in a floors file.
struct Problem {
    /// In bytes from the start of the text.
    offset: usize,
    message: String,
}

impl Floors {
    /// Fails with every problem of the file and its labels. It scans nothing.
    pub fn load(path: &Path, bases: Bases) -> anyhow::Result<Self> {
        let text = files::read_text(path)?;
        let parse::Document { specs, reasons, mut problems } = parse::document(&text, &bases);
        let mut suites = Vec::new();
        for (offset, spec) in specs {
            let name = spec.name.clone();
            match Suite::load(spec) {
                Ok(suite) => {
                    problems.extend(suite.unknown_patterns());
                    suites.push(suite);
                }
                Err(error) => {
                    problems.push(Problem { offset, message: format!("{name}: {error:#}") })
                }
            }
        }
        if problems.is_empty() {
            let record = Record::load(&Record::path_beside(path))?;
            return Ok(Self { path: path.to_owned(), bases, text, suites, record, reasons });
        }
        problems.sort_by_key(|problem| problem.offset);
        let lines = problems.iter().map(|Problem { offset, message }| {
            let line = text::line_at(&text, *offset);
            format!("  {}:{line}: {message}", path.display())
        });
        bail!("the floors file is not valid, so nothing was scanned\n{}", lines.format("\n"))
    }

    pub fn record_path(&self) -> PathBuf {
        Record::path_beside(&self.path)
    }

    /// The named suites in the file's order, or all when none is named.
    pub fn select(&self, only: &[String]) -> anyhow::Result<Vec<&Suite>> {
        let names = || self.suites.iter().map(|suite| suite.spec.name.as_str());
        if let Some(name) = only.iter().find(|name| !names().any(|known| known == *name)) {
            bail!("--only: {}", unknown("suite", name, names()));
        }
        Ok(self
            .suites
            .iter()
            .filter(|it| only.is_empty() || only.contains(&it.spec.name))
            .collect())
    }
}

impl Suite {
    pub fn load(spec: Spec) -> anyhow::Result<Self> {
        Self::load_from(spec, Store::DISK)
    }

    pub fn load_from(spec: Spec, store: Store) -> anyhow::Result<Self> {
        let labels = spec.scorer.labels(&spec.labels, store)?;
        Ok(Self { spec, trees: labels.trees(), labels, cut: Cut::default() })
    }

    /// What is scored as it stands, but is likely a slip.
    pub fn warnings(&self) -> Vec<String> {
        let fixture = &self.spec.fixture;
        let is_missing = |entry: &&SmolStr| {
            let folders = entry.split('/').take_while(|name| !name.contains(['*', '?', '[', '{']));
            fixture.is_dir() && !fixture.join(folders.collect::<PathBuf>()).exists()
        };
        let scope = self.labels.reach().scope;
        let missing = scope.iter().filter(is_missing).map(|entry| {
            format!("`scope` names `{entry}`, which the fixture lacks, so nothing is scored there")
        });
        self.labels.warnings().into_iter().chain(missing).collect()
    }

    /// The names that a floor may bound.
    fn patterns(&self) -> BTreeSet<SmolStr> {
        let mut patterns = self.labels.patterns();
        patterns.extend(self.labels.reach().pattern_globs.into_iter().map(|(name, _)| name));
        patterns.insert(score::UNLABELLED.into());
        patterns
    }

    /// Fails if a bound names a pattern that no label has.
    pub fn check_patterns(&self) -> anyhow::Result<()> {
        match self.unknown_patterns().into_iter().next() {
            Some(problem) => bail!(problem.message),
            None => Ok(()),
        }
    }

    fn unknown_patterns(&self) -> Vec<Problem> {
        let known = self.patterns();
        let bounds = self.spec.bounds.iter().unique_by(|bound| &bound.scope);
        let problems = bounds.filter_map(|bound| match &bound.scope {
            Scope::Pattern(name) if !known.contains(name) => {
                let problem = unknown("pattern", name, known.iter().map(|it| it.as_str()));
                let message = format!("{}: {problem}", self.spec.name);
                Some(Problem { offset: bound.span.start, message })
            }
            _ => None,
        });
        problems.collect()
    }
}

/// Says that a name is not known, and which valid one is nearest.
pub fn unknown<'a>(noun: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    match text::most_alike(name, valid, 1).pop() {
        Some(nearest) => format!("unknown {noun} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {noun} `{name}`; there is none"),
    }
}
