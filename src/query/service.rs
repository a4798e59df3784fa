//! A question in, an answer out.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
};

use anyhow::anyhow;
use serde::Serialize;

use super::{
    Definitions, Dependencies, Impact, Map, Outline, Queries, Reach, References, Validation,
};
use crate::{
    extract::{Needs, Options, Project},
    text::counted,
};

/// Answers questions about one folder, for as long as a process lives and from any thread.
///
/// It holds nothing of the tree between questions, so each answer is as fresh as a new run's. What
/// makes later answers quick is the cache that its options name.
#[derive(Debug, Clone)]
pub struct Service {
    root: PathBuf,
    options: Options,
}

#[derive(Debug, Clone)]
pub enum Question {
    Find {
        name: String,
        limit: usize,
    },
    Validate {
        name: String,
        limit: usize,
    },
    References {
        name: String,
        limit: usize,
    },
    Impact {
        name: String,
        limit: usize,
    },
    /// The impact of several names or files, and of all that has changed since a git revision.
    Reach {
        names: Vec<String>,
        against: Option<String>,
        limit: usize,
    },
    Outline {
        file: String,
    },
    Dependencies {
        file: String,
    },
    Map {
        budget: usize,
    },
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    Definitions(Definitions),
    Validation(Validation),
    References(References),
    Impact(Impact),
    Reach(Box<Reach>),
    Outline(Outline),
    Dependencies(Dependencies),
    Map(Map),
}

#[derive(Debug)]
pub struct Reply {
    pub answer: Answer,
    /// How many files could not be read or parsed in full, and so may be missing from it.
    pub unparsed: usize,
}

impl Reply {
    pub fn note(&self) -> Option<String> {
        let files = (self.unparsed > 0).then(|| counted(self.unparsed, "file"))?;
        Some(format!("note: {files} not read in full; `assay extract` lists them"))
    }
}

impl Service {
    pub fn new(root: impl Into<PathBuf>, options: Options) -> Self {
        Self { root: root.into(), options }
    }

    pub fn ask(&self, question: &Question) -> anyhow::Result<Reply> {
        self.with_project(|project| {
            let workspace = &project.workspace;
            let before = match question {
                Question::Reach { against: Some(revision), .. } => {
                    Some(project.at_merge_base(revision)?)
                }
                _ => None,
            };
            let index = match question {
                Question::Dependencies { .. } => project.dependency_index()?,
                _ => project.index_with(|it| question.needs(&Queries::new(workspace, it)))?,
            };
            let tables = index.tables(workspace);
            let answer = question.answer(&Queries::new(workspace, &tables), before.as_ref())?;
            Ok(Reply { answer, unparsed: tables.unparsed })
        })
    }

    /// Runs `work` on the tree as it is now. A panic costs only this call.
    pub fn with_project<T>(
        &self,
        work: impl FnOnce(&Project) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        // Nothing that the work can leave half changed outlives it.
        let work = AssertUnwindSafe(|| work(&Project::open(&self.root, self.options.clone())?));
        catch_unwind(work).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
            Err(anyhow!("an internal error stopped the answer; please report it: {cause}"))
        })
    }
}

impl Question {
    /// What the index must hold, judged by what it holds so far.
    fn needs(&self, queries: &Queries) -> Needs {
        match self {
            Self::References { name, .. } => queries.needs_of_references(name),
            Self::Impact { name, .. } if !queries.is_file(name) => queries.needs_of_impact(name),
            Self::Impact { .. } | Self::Reach { .. } | Self::Map { .. } => Needs::ALL,
            Self::Find { .. }
            | Self::Validate { .. }
            | Self::Outline { .. }
            | Self::Dependencies { .. } => Needs::NONE,
        }
    }

    fn answer(&self, queries: &Queries, before: Option<&Project>) -> anyhow::Result<Answer> {
        Ok(match self {
            Self::Find { name, limit } => Answer::Definitions(queries.find(name, *limit)),
            Self::Validate { name, limit } => Answer::Validation(queries.validate(name, *limit)),
            Self::References { name, limit } => {
                Answer::References(queries.references(name, *limit))
            }
            Self::Impact { name, limit } if queries.is_file(name) => {
                Answer::Reach(queries.reach(std::slice::from_ref(name), None, *limit)?.into())
            }
            Self::Impact { name, limit } => Answer::Impact(queries.impact(name, *limit)),
            Self::Reach { names, limit, .. } => {
                Answer::Reach(queries.reach(names, before, *limit)?.into())
            }
            Self::Outline { file } => Answer::Outline(queries.outline(queries.file(file)?)?),
            Self::Dependencies { file } => {
                Answer::Dependencies(queries.dependencies(queries.file(file)?)?)
            }
            Self::Map { budget } => Answer::Map(queries.map(*budget)),
        })
    }
}

impl Answer {
    /// False when no symbol has the name that was asked about.
    pub fn is_found(&self) -> bool {
        match self {
            Self::Definitions(found)
            | Self::Validation(Validation { found, .. })
            | Self::References(References { found, .. })
            | Self::Impact(Impact { found, .. }) => found.total > 0,
            Self::Reach(reach) => reach.missing.is_empty(),
            Self::Outline(_) | Self::Dependencies(_) | Self::Map(_) => true,
        }
    }
}
