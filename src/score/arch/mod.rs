//! Scores architecture findings and smells, app by app.

mod findings;
mod smells;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::ensure;
use itertools::Itertools;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use smol_str::SmolStr;
use strum::VariantNames;

use self::{findings::FindingLabels, smells::SmellLabels};
use super::{
    Entry, Headline, Labels, Look, Metric, Options, Reach, Score, Scorer, Store, Tree, WRONG_FACTS,
    reading::{self, Members},
    spelling,
};
use crate::facts::{
    Facts,
    List::{Findings, Smells},
    SmellType,
};

const FINDINGS_FILE: &str = "expected-findings.json";
const SMELLS_FILE: &str = "expected-smells.json";
const ECOSYSTEMS: [&str; 5] = ["npm", "composer", "pypi", "go", "maven"];

pub(super) static SCORER: Scorer = Scorer {
    name: "arch",
    lists: &[Findings, Smells],
    metrics: &[
        Metric::recall("recall", Findings, "matched", "expected"),
        Metric::precision("precision", Findings, "matched", "reported", "expected"),
        Metric::recall("smellRecall", Smells, "smellsMatched", "smellsExpected"),
        Metric::precision(
            "smellPrecision",
            Smells,
            "smellsMatched",
            "smellsReported",
            "smellsExpected",
        ),
        Metric::count("expected", Findings),
        Metric::count("reported", Findings),
        Metric::count("matched", Findings),
        Metric::count("falsePositives", Findings),
        Metric::count(WRONG_FACTS, Findings),
    ],
    headline: Headline {
        labels: "expected",
        recall: "recall",
        precision: "precision",
        bounds_patterns: true,
    },
    default_labels: "",
    load,
    schemas: &[
        ("finding-labels", || schema_for!(FindingLabels)),
        ("smell-labels", || schema_for!(SmellLabels)),
    ],
};

/// Each app's folder in the fixture, with its settings.
type Apps = Members<App>;

#[derive(Deserialize, JsonSchema)]
struct App {
    /// The sub-folders that are repositories of their own.
    repos: Option<Vec<String>>,
}

struct ArchLabels {
    findings: FindingLabels,
    smells: SmellLabels,
}

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    // Naming one of the two files means the folder that holds both.
    let names_file = path.ends_with(FINDINGS_FILE) || path.ends_with(SMELLS_FILE);
    let folder = path.parent().filter(|_| names_file).unwrap_or(path);
    let findings: Option<FindingLabels> = reading::optional(&folder.join(FINDINGS_FILE), store)?;
    let smells: Option<SmellLabels> = reading::optional(&folder.join(SMELLS_FILE), store)?;
    let folder = folder.display();
    ensure!(
        findings.is_some() || smells.is_some(),
        "{folder} holds neither {FINDINGS_FILE} nor {SMELLS_FILE}"
    );
    let mut labels =
        ArchLabels { findings: findings.unwrap_or_default(), smells: smells.unwrap_or_default() };
    labels.smells.respell();

    let apps = labels.apps();
    ensure!(!apps.is_empty(), "{folder}: the labels name no app under \"apps\"");
    let named = (labels.findings.rows.iter().map(|row| &row.app))
        .chain(labels.smells.rows.iter().map(|row| &row.app))
        .chain(labels.smells.complete.names());
    for app in named {
        ensure!(
            apps.contains_key(app),
            "{folder}: the app `{app}` has labels, but is not under \"apps\""
        );
    }
    // The two files number their rows on their own.
    let taken: BTreeSet<_> = labels.findings.rows.iter().map(|row| &row.id).collect();
    for row in labels.smells.rows.iter_mut().filter(|row| taken.contains(&row.id)) {
        row.id = format!("smell:{}", row.id).into();
    }
    Ok(Box::new(labels))
}

impl ArchLabels {
    fn apps(&self) -> BTreeMap<&SmolStr, &App> {
        self.smells.apps.iter().chain(self.findings.apps.iter()).collect()
    }
}

impl Labels for ArchLabels {
    fn entries(&self) -> Vec<Entry> {
        self.findings.entries().chain(self.smells.entries()).collect()
    }

    fn patterns(&self) -> BTreeSet<SmolStr> {
        [&findings::SCORED_KINDS, &ECOSYSTEMS[..], SmellType::VARIANTS]
            .concat()
            .into_iter()
            .map(Into::into)
            .collect()
    }

    fn trees(&self) -> Vec<Tree> {
        let tree = |(name, app): (&SmolStr, &App)| Tree {
            folder: spelling::path(name),
            repos: app.repos.clone().unwrap_or_default(),
        };
        self.apps().into_iter().map(tree).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.smells.warnings()
    }

    fn reach(&self) -> Reach {
        let apps = self.findings.apps.names().map(|app| ("apps", app.clone()));
        let complete = self.smells.complete.iter().flat_map(|(app, types)| {
            types.iter().map(move |it| ("complete", format!("{app}/{it}").into()))
        });
        Reach { listed: apps.chain(complete).collect(), ..Reach::default() }
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, _: Look) -> Score {
        let mut score = Score::default();
        for app in self.apps().into_keys() {
            let Some((_, facts)) =
                scans.iter().find(|(tree, _)| tree.folder == spelling::path(app))
            else {
                continue;
            };
            // An app that only the smell labels name has no labels for its findings.
            let findings = facts.findings.as_deref().unwrap_or_default();
            if self.findings.apps.names().contains(app) {
                self.findings.score(app, findings, &mut score);
            } else {
                for finding in findings {
                    score.leave_unscored("in unlabelled apps", || findings::sighting(app, finding));
                }
            }
            self.smells.score(app, facts.smells.as_deref().unwrap_or_default(), &mut score);
        }
        score
    }
}
