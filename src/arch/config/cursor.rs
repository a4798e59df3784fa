//! Walks a JSON document, noting every fault with its file and JSON pointer.

use std::{cell::RefCell, str::FromStr};

use itertools::Itertools;
use serde_json::Value;
use strum::VariantNames;

use crate::{arch::ConfigError, facts::Rule, text};

/// The faults found so far.
#[derive(Default)]
pub struct Faults(RefCell<Vec<ConfigError>>);

impl Faults {
    pub fn add(&self, error: ConfigError) {
        self.0.borrow_mut().push(error);
    }

    /// `value`, unless there was a fault.
    pub fn or_ok<T>(&self, value: T) -> Result<T, Vec<ConfigError>> {
        // A family's selectors are read once for each of its layers.
        let errors: Vec<_> = self.0.take().into_iter().unique().collect();
        if errors.is_empty() { Ok(value) } else { Err(errors) }
    }
}

/// A value and its place. A reader that meets the wrong type notes a fault and returns nothing.
#[derive(Clone)]
pub struct Cursor<'d> {
    pub value: &'d Value,
    pub file: &'d str,
    pub pointer: String,
    faults: &'d Faults,
}

impl<'d> Cursor<'d> {
    pub fn new(file: &'d str, value: &'d Value, faults: &'d Faults) -> Self {
        Self { value, file, pointer: String::new(), faults }
    }

    pub fn error(&self, message: impl Into<String>) -> ConfigError {
        ConfigError { pointer: self.pointer.clone(), ..ConfigError::new(self.file, message) }
    }

    pub fn fault(&self, message: impl Into<String>) {
        self.faults.add(self.error(message));
    }

    pub fn breaks(&self, rule: Rule, layer: &str, message: String) {
        self.faults.add(ConfigError { rule, layer: Some(layer.into()), ..self.error(message) });
    }

    /// Notes that `name` is none of `known`, and suggests the nearest.
    pub fn unknown(&self, what: &str, name: &str, known: &[&str]) {
        let cure = match text::near_miss(name, known) {
            Some(nearest) => format!("; did you mean \"{nearest}\"?"),
            None if known.is_empty() => String::new(),
            None => format!("; use one of {}", known.iter().take(30).join(", ")),
        };
        self.fault(format!("unknown {what} \"{name}\"{cure}"));
    }

    /// Notes a fault when `found` is nothing.
    pub fn expect<T>(&self, wanted: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            let actual = match self.value {
                Value::Array(_) => "a list".to_owned(),
                Value::Object(_) => "an object".to_owned(),
                scalar => scalar.to_string(),
            };
            self.fault(format!("expected {wanted}, found {actual}"));
        }
        found
    }

    pub fn text(&self) -> Option<&'d str> {
        self.expect("a string", self.value.as_str())
    }

    pub fn flag(&self) -> Option<bool> {
        self.expect("true or false", self.value.as_bool())
    }

    /// `text` as one of an enum's names.
    pub fn parse<T: FromStr + VariantNames>(&self, what: &str, text: &str) -> Option<T> {
        text.parse().inspect_err(|_| self.unknown(what, text, T::VARIANTS)).ok()
    }

    pub fn word<T: FromStr + VariantNames>(&self, what: &str) -> Option<T> {
        self.parse(what, self.text()?)
    }

    pub fn items(&self) -> Vec<Self> {
        let items = self.expect("a list", self.value.as_array()).into_iter().flatten();
        items.enumerate().map(|(index, value)| self.child(&index.to_string(), value)).collect()
    }

    /// JSON has no comments, so a key `$comment` is one.
    pub fn fields(&self) -> Vec<(&'d str, Self)> {
        let fields = self.expect("an object", self.value.as_object()).into_iter().flatten();
        let fields = fields.filter(|(key, _)| *key != "$comment");
        fields.map(|(key, value)| (key.as_str(), self.child(key, value))).collect()
    }

    /// The fields whose key is known; the others are faults.
    pub fn known_fields(&self, known: &[&str]) -> Vec<(&'d str, Self)> {
        let mut fields = self.fields();
        fields.retain(|(key, field)| {
            known.contains(key) || {
                field.unknown("key", key, known);
                false
            }
        });
        fields
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).map(|value| self.child(key, value))
    }

    pub fn required(&self, key: &str) -> Option<Self> {
        let field = self.get(key);
        if field.is_none() && self.value.is_object() {
            self.fault(format!("\"{key}\" is missing"));
        }
        field
    }

    fn child(&self, key: &str, value: &'d Value) -> Self {
        let pointer = format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1"));
        Self { value, pointer, file: self.file, faults: self.faults }
    }
}
