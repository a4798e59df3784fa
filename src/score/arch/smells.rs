//! Matches the rows of `expected-smells.json` with smells.

use std::collections::BTreeSet;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;
use strum::VariantNames;

use super::Apps;
use crate::{
    facts::{Smell, SmellType},
    score::{
        Entry, Extra, Miss, Score, Sighting, Standing,
        labels::{claims, list_text},
        matching::Matching,
        reading::Members,
        spelling,
    },
};

/// Every smell of the listed types that each app must give.
#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct SmellLabels {
    /// Apps that the finding labels do not name.
    #[serde(default)]
    pub apps: Apps,
    /// For each app, the types that are labelled in full. Other rows and smells are ignored.
    pub complete: Members<Vec<SmellType>>,
    pub rows: Vec<Row>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Row {
    pub id: SmolStr,
    pub app: SmolStr,
    #[serde(rename = "type")]
    smell_type: SmolStr,
    files: Option<Vec<SmolStr>>,
    layers: Option<Vec<SmolStr>>,
    /// A part of the description.
    contains: Option<String>,
}

impl SmellLabels {
    pub fn respell(&mut self) {
        for layer in self.rows.iter_mut().flat_map(|row| &mut row.layers).flatten() {
            *layer = layer.trim().into();
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.rows.iter().map(|row| Entry {
            id: row.id.clone(),
            pattern: row.smell_type.clone(),
            standing: match self.complete_types(&row.app).contains(row.smell_type.as_str()) {
                true => Standing::Required,
                false => Standing::Ignored,
            },
            claims: claims([
                ("app", Some(row.app.clone())),
                ("type", Some(row.smell_type.clone())),
                ("files", row.files.as_ref().map(|it| list_text(&Vec::from_iter(paths(it))))),
                ("layers", row.layers.as_deref().map(list_text)),
                ("contains", row.contains.as_ref().map(Into::into)),
            ]),
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let unknown =
            self.rows.iter().filter(|row| !SmellType::VARIANTS.contains(&&*row.smell_type));
        let warning = |Row { id, smell_type, .. }: &Row| {
            format!("label `{id}` is never scored, since `{smell_type}` is no type of smell")
        };
        unknown.map(warning).collect()
    }

    fn complete_types(&self, app: &str) -> BTreeSet<&'static str> {
        let lists = self.complete.iter().filter(|(name, _)| *name == app);
        lists.flat_map(|(_, types)| types).map_into().collect()
    }

    pub fn score(&self, app: &str, smells: &[Smell], score: &mut Score) {
        let complete = self.complete_types(app);
        let rows = self
            .rows
            .iter()
            .filter(|row| row.app == app && complete.contains(row.smell_type.as_str()));
        let rows = rows.sorted_by_key(|row| &row.id).collect_vec();
        let is_scored = |smell: &&Smell| {
            smell.source == Smell::rules() && complete.contains(smell.smell_type.as_str())
        };
        let (smells, others): (Vec<&Smell>, Vec<&Smell>) =
            smells.iter().sorted().partition(is_scored);
        for smell in others {
            score.leave_unscored("smells of other types", || smell_sighting(app, smell));
        }
        let mut matching = Matching::new(rows.len(), smells.len());
        matching.extend(
            |row| Some(&rows[row].smell_type),
            |smell| Some(&smells[smell].smell_type),
            |row, smell| rows[row].fits(smells[smell]),
        );

        for (row, smell) in rows.iter().zip(&matching.fact_of) {
            count(score, &row.smell_type, "expected", "smellsExpected");
            match smell {
                Some(_) => count(score, &row.smell_type, "matched", "smellsMatched"),
                None => score.misses.push(Miss {
                    expected: row.sighting(),
                    id: row.id.clone(),
                    pattern: row.smell_type.clone(),
                    aspect: "smell".into(),
                    ..Miss::default()
                }),
            }
        }
        for (smell, row) in smells.iter().zip(&matching.label_of) {
            count(score, &smell.smell_type, "reported", "smellsReported");
            if row.is_none() {
                count(score, &smell.smell_type, "falsePositives", "smellsUnclaimed");
                score.add_extra(Extra {
                    reported: smell_sighting(app, smell),
                    pattern: smell.smell_type.clone(),
                    reason: "unlabelled".into(),
                    ..Extra::default()
                });
            }
        }
        let [missed, unclaimed] = [&matching.fact_of, &matching.label_of]
            .map(|partners| partners.iter().filter(|it| it.is_none()).count());
        if (missed, unclaimed) != (0, 0) {
            score.failures.push(format!(
                "{app}: smells must match exactly: {missed} missed, {unclaimed} unlabelled"
            ));
        }
    }
}

/// Under its pattern a smell counts as a finding does, but the totals keep the two apart.
fn count(score: &mut Score, smell_type: &str, in_pattern: &'static str, in_totals: &'static str) {
    score.patterns.entry(smell_type.into()).or_default().add(in_pattern);
    score.totals.add(in_totals);
}

impl Row {
    fn fits(&self, smell: &Smell) -> bool {
        self.files.as_ref().is_none_or(|files| paths(files) == paths(&smell.involved_files))
            && (self.layers.as_ref()).is_none_or(|layers| {
                layers.iter().sorted().eq(smell.involved_layers.iter().sorted())
            })
            && self.contains.as_ref().is_none_or(|part| smell.description.contains(part))
    }

    fn sighting(&self) -> Sighting {
        let names = self.files.iter().chain(&self.layers).flatten().map(SmolStr::as_str);
        let text = [self.smell_type.as_str()]
            .into_iter()
            .chain(names)
            .chain(self.contains.as_deref())
            .join(" ");
        sighting(&self.app, self.files.as_deref().unwrap_or_default(), text)
    }
}

fn paths(files: &[SmolStr]) -> BTreeSet<SmolStr> {
    files.iter().map(|file| spelling::path(file)).collect()
}

fn smell_sighting(app: &str, smell: &Smell) -> Sighting {
    sighting(app, &smell.involved_files, format!("{} {}", smell.smell_type, smell.description))
}

fn sighting(app: &str, files: &[SmolStr], text: String) -> Sighting {
    Sighting {
        file: Some(spelling::path_in(app, files.first().map_or("", |file| file))),
        line: None,
        text,
    }
}
