//! First suites: on labels that are drafted from an extractor's facts, or on true ones.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{Runner, SuiteResult, suite_result};
use crate::{
    facts::List,
    floors::{Kind, Row, Spec, Suite},
    labels,
    score::{NoLabels, SCORERS, Scorer, Standing, Store},
};

/// One suite for a floors file.
pub struct Draft {
    /// Its name, unless another suite has that.
    pub kind: String,
    pub scorer: &'static Scorer,
    pub labels: DraftLabels,
    result: SuiteResult,
}

pub enum DraftLabels {
    /// The text of a label file that is yet to be written.
    Drafted(String),
    Given(PathBuf),
}

/// What `init` scans.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub folder: &'a Path,
    /// The tree that holds the routes, when it is another one.
    pub backend: Option<&'a Path>,
}

impl Runner {
    /// A suite for each kind of fact that the extractor finds. Marks that the tree labels itself keep
    /// those labels.
    pub fn draft(&self, subject: Subject) -> anyhow::Result<Vec<Draft>> {
        use List::{Calls, Dependencies, Edges, Marks, Routes, Symbols};
        let lists = [Routes, Calls, Symbols, Edges, Dependencies, Marks];
        let scan = Arc::new(self.scan_folder(subject.folder, subject.backend, &lists)?);
        let draft = |kind, suite: Suite, labels| {
            let result = suite_result(&suite, &[(&suite.trees[0], Arc::clone(&scan))]);
            Draft { kind, scorer: suite.spec.scorer, labels, result }
        };
        let mut drafts = Vec::new();
        if scan.facts.supports(Marks) {
            match Suite::load(subject.spec(scorer("marks"), subject.folder)) {
                Ok(suite) => {
                    let labels = DraftLabels::Given(subject.folder.to_owned());
                    drafts.push(draft("marks".to_owned(), suite, labels));
                }
                Err(error) if error.is::<NoLabels>() => {}
                Err(error) => return Err(error),
            }
        }
        for (kind, file) in labels::facts::drafts(&scan.facts) {
            let is_the_backends = kind == "routes" && subject.backend.is_some();
            if is_the_backends || drafts.iter().any(|draft| draft.kind == kind) {
                continue;
            }
            let (text, spec) =
                (file.text(), subject.spec(scorer(file.scorers[0]), Path::new(&kind)));
            let suite = Suite::load_from(spec, Store::of_files(&|_| Ok(text.clone())))?;
            drafts.push(draft(kind, suite, DraftLabels::Drafted(text)));
        }
        Ok(drafts)
    }

    /// A suite on true labels, for the given scorer or else for each that can read them.
    pub fn adopt(
        &self,
        subject: Subject,
        labels: &Path,
        scorer: Option<&'static Scorer>,
    ) -> anyhow::Result<Vec<Draft>> {
        let suites = match scorer {
            Some(scorer) => vec![Suite::load(subject.spec(scorer, labels))?],
            None => subject.suites_that_read(labels)?,
        };
        let results = self.run(&suites.iter().collect_vec());
        if let Some(error) = results.scan_errors.first() {
            bail!("{}", error.message);
        }
        let drafts = suites.iter().zip(results.scorers).map(|(suite, (kind, result))| {
            let labels = DraftLabels::Given(labels.to_owned());
            Draft { kind, scorer: suite.spec.scorer, labels, result }
        });
        let drafts = drafts.filter(|draft| !draft.min().is_empty()).collect_vec();
        ensure!(
            !drafts.is_empty(),
            "the extractor gives none of the facts that these labels are about"
        );
        Ok(drafts)
    }
}

fn scorer(name: &str) -> &'static Scorer {
    Scorer::named(name).expect("drafts name only scorers that exist")
}

impl Subject<'_> {
    fn spec(self, scorer: &'static Scorer, labels: &Path) -> Spec {
        Spec {
            name: scorer.name.to_owned(),
            scorer,
            fixture: self.folder.to_owned(),
            labels: labels.to_owned(),
            backend: self.backend.map(Path::to_owned),
            env: Default::default(),
            options: Default::default(),
            bounds: Vec::new(),
        }
    }

    fn suites_that_read(self, labels: &Path) -> anyhow::Result<Vec<Suite>> {
        ensure!(labels.exists(), "there is no {}", labels.display());
        let suites =
            SCORERS.iter().filter_map(|scorer| Suite::load(self.spec(scorer, labels)).ok());
        // `edges` reads any list of labels, but finds no claim in those of another scorer.
        let suites = suites.filter(|suite| {
            let needs_claims = suite.spec.scorer.name == "edges";
            let mut required =
                suite.labels.entries().into_iter().filter(|it| it.standing == Standing::Required);
            required.any(|label| !needs_claims || !label.claims.is_empty())
        });
        let suites = suites.collect_vec();
        let labels = labels.display();
        ensure!(
            !suites.is_empty(),
            "no scorer finds a label in {labels}; --scorer NAME says why not"
        );
        Ok(suites)
    }
}

impl Draft {
    pub fn label_count(&self) -> usize {
        self.result.labels.len()
    }

    /// Each ratio at what it is today.
    pub fn min(&self) -> Map<String, Value> {
        let floors = self.result.ratios.iter().filter_map(|ratio| {
            Some((ratio.clone(), json!(Kind::Min.rounded(self.result.totals.value(ratio)?))))
        });
        floors.collect()
    }

    /// What the record holds of it, under the name that it is given.
    pub fn rows(&self, name: &str) -> Vec<Row> {
        Row::of_suite(name, &self.result.misses, &self.result.extras, self.result.unreviewed)
    }
}
