//! Reads YAML, at a cost that its aliases cannot blow up.

use anyhow::ensure;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use yaml_rust2::{
    Event, Yaml, YamlLoader,
    parser::{MarkedEventReceiver, Parser},
    scanner::TScalarStyle,
};

const MAX_NESTING: usize = 64;

/// Copies of copies can outgrow any memory, so aliases may stand for about this much.
const MAX_COPIED_BYTES: usize = 128 << 20;
const NODE_BYTES: usize = 128;

/// An alias reads as null. pnpm writes none, and people use them only for versions.
pub fn parse_yaml(text: &str) -> anyhow::Result<YamlLoader> {
    load(text, false)
}

/// The first document, with its aliases and `<<` keys filled in. Numbers that are not whole are text.
pub fn as_json(text: &str) -> anyhow::Result<Value> {
    Ok(load(text, true)?.documents().first().map(json).unwrap_or_default())
}

/// The same for every document.
pub fn each_as_json(text: &str) -> anyhow::Result<Vec<Value>> {
    Ok(load(text, true)?.documents().iter().map(json).collect())
}

fn load(text: &str, copies_aliases: bool) -> anyhow::Result<YamlLoader> {
    let (mut parser, mut loader) = (Parser::new_from_str(text), YamlLoader::default());
    let (mut documents, mut size, mut copied) = (0, 0, 0);
    // The anchor of each collection that is open, and the size of all that came before it.
    let mut open = Vec::new();
    let mut sizes = FxHashMap::default();
    loop {
        let (mut event, place) = parser.next_token()?;
        match &event {
            Event::StreamEnd => break,
            Event::DocumentEnd => documents += 1,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((*anchor, size))
            }
            Event::SequenceEnd | Event::MappingEnd => {
                sizes.extend(open.pop().map(|(anchor, before)| (anchor, size - before)));
            }
            Event::Scalar(text, _, anchor, _) => {
                size += text.len();
                sizes.insert(*anchor, text.len());
            }
            Event::Alias(anchor) if copies_aliases => {
                let copy = sizes.get(anchor).copied().unwrap_or_default();
                (size, copied) = (size + copy, copied + copy);
            }
            Event::Alias(_) => event = Event::Scalar("~".into(), TScalarStyle::Plain, 0, None),
            _ => {}
        }
        size += NODE_BYTES;
        let line = place.line();
        ensure!(open.len() <= MAX_NESTING, "nested over {MAX_NESTING} deep at line {line}");
        let limit = MAX_COPIED_BYTES >> 20;
        ensure!(
            copied <= MAX_COPIED_BYTES,
            "the aliases stand for over {limit} MiB at line {line}"
        );
        loader.on_event(event, place);
    }
    // The loader keeps its one fault to itself, and stops.
    ensure!(loader.documents().len() == documents, "a key is repeated");
    Ok(loader)
}

fn json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Boolean(flag) => (*flag).into(),
        Yaml::Array(items) => items.iter().map(json).collect(),
        Yaml::Hash(pairs) => {
            let mut members = Map::new();
            for (key, value) in pairs {
                match (json(key), json(value)) {
                    (key, Value::Array(sources)) if key == "<<" => merge(&mut members, sources),
                    (key, source) if key == "<<" => merge(&mut members, vec![source]),
                    (Value::String(key), value) => drop(members.insert(key, value)),
                    (key, value) => drop(members.insert(key.to_string(), value)),
                }
            }
            members.into()
        }
        Yaml::Alias(_) | Yaml::Null | Yaml::BadValue => Value::Null,
    }
}

fn merge(members: &mut Map<String, Value>, sources: Vec<Value>) {
    for source in sources {
        let Value::Object(source) = source else { continue };
        for (key, value) in source {
            members.entry(key).or_insert(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{as_json, parse_yaml};

    #[test]
    fn aliases_are_not_copied_and_faults_are_named() {
        let loader = parse_yaml("a: &a [x]\nb: *a").unwrap();
        let document = &loader.documents()[0];
        assert!(document["a"].is_array() && document["b"].is_null());
        let fault = |text: &str| parse_yaml(text).err().unwrap().to_string();
        assert_eq!(fault("a: 1\na: 2"), "a key is repeated");
        assert_eq!(fault(&"- ".repeat(100)), "nested over 64 deep at line 1");
    }

    #[test]
    fn json_has_aliases_filled_in_up_to_a_limit() {
        let read = as_json("a: &a {x: 1, y: 2}\n200: {y: 3.0, <<: *a}").unwrap();
        assert_eq!(read["200"], json!({ "x": 1, "y": "3.0" }));
        let many = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(200));
        assert_eq!(
            as_json(&many).unwrap_err().to_string(),
            "the aliases stand for over 128 MiB at line 2"
        );
    }
}
