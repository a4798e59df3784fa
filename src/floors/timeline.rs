//! How each floor moved through git. A commit is compared with its parents, never with its
//! neighbour in the log.

use std::{path::PathBuf, rc::Rc};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    Bases, Floors, Kind, parse,
    revision::{Logged, Revision},
};
use crate::files;

/// Only the latest commits are read.
const MAX_COMMITS: usize = 100;

#[derive(Debug, Default, Serialize)]
pub struct Timeline {
    /// Each comes after its parents.
    pub commits: Vec<Commit>,
    pub floors: Vec<Series>,
    /// What could not be followed, in sentences.
    pub gaps: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Commit {
    pub id: String,
    /// `YYYY-MM-DD`.
    pub date: String,
    pub subject: String,
    /// What came before it is not known, so its floors may be older.
    pub cut: bool,
}

#[derive(Debug, Serialize)]
pub struct Series {
    #[serde(flatten)]
    pub floor: FloorName,
    /// The value at the latest commit that could be read.
    pub latest: Option<f64>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct FloorName {
    pub suite: String,
    /// `total`, `*` or a pattern.
    pub scope: String,
    pub metric: &'static str,
    pub kind: Kind,
}

/// A change to a floor. A value is `None` where there is no such floor.
#[derive(Debug, Serialize)]
pub struct Step {
    /// The place of the commit in the timeline.
    pub at: usize,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

/// The floors at one commit; none if it has no floors file.
type Levels = Rc<IndexMap<FloorName, f64>>;

/// Empty outside git.
pub fn timeline(floors: &Floors) -> Timeline {
    let found = files::real_path(&floors.path).ok().and_then(|path| {
        let head = Revision::find(path.parent()?, "HEAD").ok()?;
        Some(Past { head, paths: vec![path], bases: &floors.bases, versions: FxHashMap::default() })
    });
    found.map_or(Ok(Timeline::default()), Past::timeline).unwrap_or_else(|error| Timeline {
        gaps: vec![format!("The history could not be read: {error:#}")],
        ..Timeline::default()
    })
}

struct Past<'a> {
    head: Revision,
    /// Where the floors file is, and then where it was.
    paths: Vec<PathBuf>,
    bases: &'a Bases,
    /// By commit: its floors, or why they cannot be read.
    versions: FxHashMap<String, Result<Levels, String>>,
}

impl Past<'_> {
    fn timeline(mut self) -> anyhow::Result<Timeline> {
        let log = self.log_through_moves()?;
        let (mut commits, mut gaps) = (Vec::new(), Vec::new());
        if let Some(oldest) = log.get(MAX_COMMITS - 1).filter(|_| log.len() > MAX_COMMITS) {
            gaps.push(format!(
                "The history is cut at {}: only the latest {MAX_COMMITS} commits to the floors file are read.",
                named(oldest)
            ));
        }
        let mut steps: IndexMap<FloorName, Vec<Step>> = IndexMap::new();
        let mut latest = Levels::default();
        for entry in log.iter().take(MAX_COMMITS).rev() {
            match self.version(&entry.commit) {
                Ok(levels) => latest = levels,
                Err(cause) => {
                    gaps.push(format!(
                        "The floors of {} cannot be read ({cause}). What it changed is listed under a later commit.",
                        named(entry)
                    ));
                    continue;
                }
            }
            let before = self.before(entry, &latest, &log);
            let cut = before.is_none();
            if cut {
                gaps.push(format!(
                    "The history is cut at {}: its floors may be older. If the clone is shallow, `git fetch --unshallow` gets the rest.",
                    named(entry)
                ));
            }
            let before = before.unwrap_or_default();
            for floor in latest.keys().chain(before.keys()).unique() {
                let (from, to) = (before.get(floor).copied(), latest.get(floor).copied());
                if from != to {
                    let step = Step { at: commits.len(), from, to };
                    steps.entry(floor.clone()).or_default().push(step);
                }
            }
            let Logged { commit: id, date, subject, .. } = entry.clone();
            commits.push(Commit { id, date, subject, cut });
        }
        let floors = steps.into_iter().map(|(floor, steps)| {
            let latest = latest.get(&floor).copied();
            Series { floor, latest, steps }
        });
        Ok(Timeline { commits, floors: floors.collect(), gaps })
    }

    /// Newest first, with one commit more than is shown.
    fn log_through_moves(&mut self) -> anyhow::Result<Vec<Logged>> {
        loop {
            let log = self.head.log(&self.paths, MAX_COMMITS + 1)?;
            let Some(origin) = log.iter().find_map(|entry| self.origin(entry)) else {
                return Ok(log);
            };
            self.paths.push(origin);
            self.versions.clear();
        }
    }

    /// If a commit brings the floors file: of those that it deletes, the one with the most suites
    /// in common. Git's own search for moves is no use here, as enough edits defeat it.
    fn origin(&mut self, entry: &Logged) -> Option<PathBuf> {
        let had_file = |parent: &String| !self.version(parent).is_ok_and(|it| it.is_empty());
        if entry.parents.iter().any(had_file) {
            return None;
        }
        let levels = self.version(&entry.commit).ok().filter(|it| !it.is_empty())?;
        let parent = self.head.at(&format!("{}^", entry.commit));
        let deleted = parent.deleted_by(&entry.commit);
        let candidates = parent.files_with("fixture").into_iter();
        let candidates = candidates.filter(|it| deleted.contains(it) && !self.paths.contains(it));
        let scored = candidates.filter_map(|path| {
            let specs = parse::document(&parent.read(&path).ok()??, self.bases).specs;
            let kept = specs.iter().filter(|(_, old)| levels.keys().any(|it| it.suite == old.name));
            (!specs.is_empty()).then(|| (kept.count(), path))
        });
        scored.max().map(|(_, path)| path)
    }

    /// The floors that a commit started from. `None` if they are not known.
    fn before(&mut self, entry: &Logged, own: &Levels, log: &[Logged]) -> Option<Levels> {
        let parents: Option<Vec<Levels>> =
            entry.parents.iter().map(|parent| self.last_readable(parent, log)).collect();
        match parents?.as_slice() {
            [] => self.start(&entry.commit),
            [parent] => Some(parent.clone()),
            parents => {
                let base = self.head.common_ancestor(&entry.parents);
                let base = base.and_then(|base| self.version(&base).ok());
                Some(merged(parents, base.as_ref(), own))
            }
        }
    }

    /// What comes before the first commit of a log: no floors, unless the clone ends there.
    fn start(&self, commit: &str) -> Option<Levels> {
        (!self.head.at(commit).lacks_its_parents()).then(Levels::default)
    }

    fn last_readable(&mut self, commit: &str, log: &[Logged]) -> Option<Levels> {
        self.version(commit).ok().or_else(|| {
            match log.iter().find(|entry| entry.commit == commit)?.parents.first() {
                Some(parent) => self.last_readable(parent, log),
                None => self.start(commit),
            }
        })
    }

    fn version(&mut self, commit: &str) -> Result<Levels, String> {
        let read = || {
            let revision = self.head.at(commit);
            let text = self.paths.iter().find_map(|path| revision.read(path).transpose());
            let text = text.transpose().map_err(|error| format!("{error:#}"))?;
            text.map_or(Ok(Levels::default()), |text| levels_of(&text, self.bases))
        };
        self.versions.entry(commit.to_owned()).or_insert_with(read).clone()
    }
}

/// A file with any problem may have lost floors that nobody removed.
fn levels_of(text: &str, bases: &Bases) -> Result<Levels, String> {
    let document = parse::document(text, bases);
    if let Some(problem) = document.problems.into_iter().next() {
        return Err(problem.message);
    }
    let levels = document.specs.iter().flat_map(|(_, spec)| {
        spec.bounds.iter().map(|bound| {
            let (suite, scope) = (spec.name.clone(), bound.scope.to_string());
            (FloorName { suite, scope, metric: bound.metric.name, kind: bound.kind }, bound.floor)
        })
    });
    Ok(Rc::new(levels.collect()))
}

/// What a merge holds if it changes nothing itself: each floor from the branch that moved it, and
/// the strictest if several did. With no base to tell which did, any parent's value will do.
fn merged(parents: &[Levels], base: Option<&Levels>, own: &Levels) -> Levels {
    let floors = parents.iter().flat_map(|parent| parent.keys()).unique();
    let levels = floors.filter_map(|floor| {
        let value = |levels: &Levels| levels.get(floor).copied();
        let values = parents.iter().map(value).collect_vec();
        let moved = values.iter().copied().filter(|it| base.is_none_or(|base| value(base) != *it));
        let stricter = |a: Option<f64>, b: Option<f64>| {
            a.into_iter().chain(b).reduce(|a, b| if floor.kind.allows(a, b) { b } else { a })
        };
        let expected = match base {
            None if values.contains(&value(own)) => value(own),
            _ => moved.reduce(stricter).unwrap_or(values[0]),
        };
        Some((floor.clone(), expected?))
    });
    Rc::new(levels.collect())
}

fn named(entry: &Logged) -> String {
    format!("commit {:.7} of {}", entry.commit, entry.date)
}
