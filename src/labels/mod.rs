//! Makes label files from what another source knows. An importer is one file here, and one flag of
//! `assay labels import`.

pub mod artisan;
pub mod facts;
pub mod openapi;
pub mod scip;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::score::Ids;

/// A label file that is yet to be written.
#[derive(Default)]
pub struct LabelFile {
    /// The scorers that read it.
    pub scorers: Vec<&'static str>,
    /// What its user should know.
    pub notes: Vec<String>,
    members: Map<String, Value>,
}

impl LabelFile {
    fn new(scorer: &'static str, members: Value) -> Self {
        let members = if let Value::Object(members) = members { members } else { Map::new() };
        Self { scorers: vec![scorer], notes: Vec::new(), members }
    }

    /// One file for the scorers of both, which must keep their labels under different keys.
    fn joined(mut self, other: Self) -> Self {
        self.scorers.extend(other.scorers);
        self.notes.extend(other.notes);
        self.members.extend(other.members);
        self
    }

    /// Puts a key ahead of all others.
    pub fn headed(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.members.shift_insert(0, key.to_owned(), value.into());
        self
    }

    /// One label or one file on each line, which keeps a review and a diff short.
    pub fn text(&self) -> String {
        let member = |(key, value): (&String, &Value)| match value {
            Value::Array(labels) if key == "labels" => {
                format!("  \"labels\": [\n    {}\n  ]", labels.iter().format(",\n    "))
            }
            Value::Object(files) if !files.is_empty() => {
                let rows = files.iter().map(|(file, rows)| format!("{}: {rows}", json!(file)));
                format!("  {}: {{\n    {}\n  }}", json!(key), rows.format(",\n    "))
            }
            _ => format!("  {}: {value}", json!(key)),
        };
        format!("{{\n{}\n}}\n", self.members.iter().map(member).format(",\n"))
    }
}

/// Gives each label an id that says what it is, so that it stays the same in a later file.
fn with_ids(labels: impl Iterator<Item = (String, Value)>) -> Vec<Value> {
    let mut ids = Ids::default();
    let labels = labels.map(|(id, mut label)| {
        if let Some(fields) = label.as_object_mut() {
            fields.shift_insert(0, "id".to_owned(), json!(ids.numbered(id)));
        }
        label
    });
    labels.collect()
}
