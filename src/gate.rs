//! The gate as a library call, for an extractor that is written in Rust.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::ensure;

use crate::{
    eval::{self, Extractor, Runner, Tool},
    facts::Facts,
    floors::{Bases, Floors},
    report::eval::{self as report, Style},
    text::uncoloured,
};

/// Runs a floors file on a function, as `assay eval` does on a command.
///
/// ```
/// use assay::facts::{Facts, Mark};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::create_dir(folder.path().join("sample"))?;
/// std::fs::write(folder.path().join("sample/a.py"), "import os  # assay: unused")?;
/// let floors = folder.path().join("floors.json");
/// std::fs::write(&floors, r#"{ "marks": { "fixture": "sample", "min": { "recall": 1 } } }"#)?;
///
/// let gate = assay::Gate::new(floors, "mine");
/// gate.run(|_tree| {
///     let mark = Mark { kind: "unused".into(), file: "a.py".into(), line: 1, key: None };
///     Ok(Facts { marks: Some(vec![mark]), ..Facts::default() })
/// })?;
/// assert!(gate.run(|_tree| Ok(Facts::default())).is_err());
/// # anyhow::Ok(())
/// ```
#[derive(Debug, Clone)]
#[must_use = "a gate checks nothing until it is run"]
pub struct Gate {
    floors: PathBuf,
    extractor: String,
    demands: eval::Gate,
}

impl Gate {
    /// Paths in the floors file start from its folder. `extractor` is the name that reports and the
    /// record know the function by.
    pub fn new(floors: impl Into<PathBuf>, extractor: impl Into<String>) -> Self {
        Self { floors: floors.into(), extractor: extractor.into(), demands: eval::Gate::default() }
    }

    /// Also fails when a floor could be raised, or a known fault is fixed.
    pub fn tight(mut self) -> Self {
        self.demands.tight = true;
        self
    }

    /// Raises the floors and writes the record, if the whole run passes.
    pub fn ratchet(mut self) -> Self {
        self.demands.ratchet = true;
        self
    }

    /// As [`Self::ratchet`], and lets new faults into the record.
    pub fn accept_faults(mut self) -> Self {
        self.demands.accept_faults = true;
        self.ratchet()
    }

    /// Also runs on copies that are rewritten without a change of meaning, and fails if a label flips.
    pub fn perturb(mut self) -> Self {
        self.demands.perturb = true;
        self
    }

    /// Also fails when floors, labels or the record ask for less than at a git revision.
    pub fn against(mut self, revision: impl Into<String>) -> Self {
        self.demands.against = Some(revision.into());
        self
    }

    /// Returns the report, or fails with it wherever `assay eval` would not exit 0.
    ///
    /// `extract` is given the absolute path of each tree, perhaps on several threads at once.
    pub fn run(
        &self,
        extract: impl Fn(&Path) -> anyhow::Result<Facts> + Send + Sync + 'static,
    ) -> anyhow::Result<String> {
        let root = self.floors.parent().unwrap_or(Path::new("")).to_owned();
        let floors = Floors::load(&self.floors, Bases { fixtures: root.clone(), root })?;
        let tool = Tool {
            name: self.extractor.clone(),
            extractor: Extractor::Function(Arc::new(extract)),
        };
        let results = self.demands.run(&Runner::new(tool), &floors, &floors.select(&[])?)?;
        let page = report::results(&results, Style::default()).terminal();
        let mut text = uncoloured(&page);
        if self.demands.ratchet {
            text += &eval::ratchet(&floors, &results)?;
        }
        ensure!(results.ok, text);
        Ok(text)
    }
}
