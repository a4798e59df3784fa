//! First label files: drafts from an extractor's facts, and true ones from Laravel's router.

mod artisan;
mod from_facts;

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

pub use self::artisan::{Import, import_artisan};
use super::Runner;
use crate::{
    facts::{Facts, List},
    floors::{Kind, Row},
    score::{Found, Look, Scorer, Tree},
};

/// One suite of a new floors file.
pub struct Draft {
    pub name: String,
    pub scorer: &'static Scorer,
    /// The text of its label file.
    pub labels: String,
    pub label_count: usize,
    /// Each ratio at what it is today.
    pub min: Map<String, Value>,
    /// What the record holds of it.
    pub rows: Vec<Row>,
}

impl Runner {
    /// A suite for each kind of fact that the extractor finds in a tree.
    pub fn draft(&self, folder: &Path, backend: Option<&Path>) -> anyhow::Result<Vec<Draft>> {
        let lists = [List::Routes, List::Calls, List::Symbols, List::Edges, List::Dependencies];
        let scan = self.scan_folder(folder, backend, &lists)?;
        let files = from_facts::label_files(&scan.facts, backend.is_none());
        files
            .into_iter()
            .map(|(name, scorer, file)| {
                Draft::new(name, scorer, &file, &scan.facts, &|it| Found::at(&folder.join(it)))
            })
            .collect()
    }
}

impl Draft {
    fn new(
        name: String,
        scorer: &str,
        file: &Value,
        facts: &Facts,
        look: Look,
    ) -> anyhow::Result<Self> {
        let scorer =
            Scorer::named(scorer).with_context(|| format!("there is no scorer `{scorer}`"))?;
        let text = label_file_text(file);
        let labels = scorer.labels(Path::new(&name), &|_| Ok(text.clone()))?;
        let score = labels.score(&[(&Tree::default(), facts)], Default::default(), look);
        let ratios = scorer.metrics.iter().filter(|metric| metric.is_ratio());
        let min = ratios.filter_map(|metric| {
            let floor = Kind::Min.rounded(metric.value(&score.totals)?);
            Some((metric.name.to_owned(), json!(floor)))
        });
        Ok(Self {
            rows: Row::of_suite(&name, &score.misses, &score.extras, labels.unreviewed()),
            name,
            scorer,
            label_count: labels.entries().len(),
            labels: text,
            min: min.collect(),
        })
    }
}

/// Gives each label an id that says what it is, so that it stays the same in a later file.
fn with_ids(labels: impl Iterator<Item = (String, Value)>) -> Vec<Value> {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let labels = labels.map(|(id, label)| {
        let count = *seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        let id = if count == 1 { id } else { format!("{id} #{count}") };
        let fields = label.as_object().cloned().unwrap_or_default();
        Value::Object([("id".to_owned(), id.into())].into_iter().chain(fields).collect())
    });
    labels.collect()
}

/// One label on each line, which keeps a review and a diff short.
fn label_file_text(file: &Value) -> String {
    let member = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("labels", Value::Array(labels)) => {
            format!("  \"labels\": [\n    {}\n  ]", labels.iter().format(",\n    "))
        }
        ("edges", Value::Object(edges)) => {
            let rows = edges.iter().map(|(file, targets)| format!("{}: {targets}", json!(file)));
            format!("  \"edges\": {{\n    {}\n  }}", rows.format(",\n    "))
        }
        _ => format!("  {}: {value}", json!(key)),
    };
    format!("{{\n{}\n}}\n", file.as_object().into_iter().flatten().map(member).format(",\n"))
}
