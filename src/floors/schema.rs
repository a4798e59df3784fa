//! The JSON Schema of a floors file, from the table of scorers.

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use super::parse::REASONS;
use crate::score::SCORERS;

pub fn schema() -> Schema {
    let metrics = SCORERS.iter().flat_map(|scorer| scorer.metrics).map(|metric| {
        let kind = if metric.is_ratio() { "ratio" } else { "count" };
        (metric.name.to_owned(), reference(kind))
    });
    let scorers: Vec<&str> = SCORERS.iter().map(|scorer| scorer.name).collect();
    let text = json!({ "type": "string" });
    let mut suite = closed(json!({
        "scorer": { "enum": scorers, "description": "By default, the suite's key." },
        "fixture": text,
        "labels": text,
        "backend": text,
        "env": map_of(&text),
        "strictParams": { "type": "boolean" },
        "min": reference("bounds"),
        "max": reference("bounds"),
        "patterns": map_of(&closed(json!({ "min": reference("bounds"), "max": reference("bounds") }))),
    }));
    suite["required"] = json!(["fixture"]);
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Floors",
        "description": "Suites by name. Keys that start with $ are comments.",
        "type": "object",
        "properties": { REASONS: map_of(&text) },
        "patternProperties": { "^\\$": true },
        "additionalProperties": suite,
        "$defs": {
            "ratio": { "type": "number", "minimum": 0, "maximum": 1 },
            "count": { "type": "integer", "minimum": 0 },
            "bounds": closed(Map::from_iter(metrics).into()),
        },
    })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn map_of(values: &Value) -> Value {
    json!({ "type": "object", "patternProperties": { "^\\$": true }, "additionalProperties": values })
}

fn closed(properties: Value) -> Value {
    let mut object = map_of(&json!(false));
    object["properties"] = properties;
    object
}
