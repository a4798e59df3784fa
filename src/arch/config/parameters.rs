//! Substitutes `%name%` in the strings of a configuration.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::cursor::Cursor;

/// The longest value that a parameter may grow to.
const MAX_VALUE_BYTES: usize = 1 << 16;

/// Each parameter's value, with the parameters in it substituted.
pub struct Parameters<'d>(FxHashMap<&'d str, String>);

impl<'d> Parameters<'d> {
    pub fn new(written: &IndexMap<&'d str, Cursor<'d>>) -> Self {
        let mut parameters = Self(FxHashMap::default());
        for name in written.keys() {
            parameters.resolve(name, written, &mut Vec::new());
        }
        parameters
    }

    /// Leaves an undefined parameter as it is written.
    pub fn lenient(&self, text: &str) -> String {
        substitute(text, |name| self.0.get(name).cloned())
    }

    /// Notes an undefined parameter as a fault.
    pub fn strict(&self, text: &str, at: &Cursor) -> String {
        substitute(text, |name| self.0.get(name).cloned().or_else(|| undefined(name, at)))
    }

    fn resolve(
        &mut self,
        name: &str,
        written: &IndexMap<&'d str, Cursor<'d>>,
        open: &mut Vec<&'d str>,
    ) -> Option<String> {
        let (&name, at) = written.get_key_value(name)?;
        if let Some(value) = self.0.get(name) {
            return Some(value.clone());
        }
        if let Some(start) = open.iter().position(|&other| other == name) {
            at.fault(format!("parameters form a loop: {} → {name}", open[start..].join(" → ")));
            return Some(String::new());
        }
        open.push(name);
        let mut value = substitute(at.text().unwrap_or_default(), |inner| {
            self.resolve(inner, written, open).or_else(|| undefined(inner, at))
        });
        open.pop();
        if value.len() > MAX_VALUE_BYTES {
            at.fault(format!("the value grows beyond {MAX_VALUE_BYTES} bytes"));
            value.clear();
        }
        self.0.insert(name, value.clone());
        Some(value)
    }
}

fn undefined(name: &str, at: &Cursor) -> Option<String> {
    at.fault(format!(
        "undefined parameter \"{name}\"; add it to \"parameters\", or write %% for a % sign"
    ));
    None
}

fn substitute(text: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('%') {
        result.push_str(before);
        rest = after;
        match after.split_once('%').filter(|(name, _)| is_name(name)) {
            None => result.push('%'),
            Some((name, after)) => {
                let value = if name.is_empty() { Some("%".to_owned()) } else { value_of(name) };
                result.push_str(&value.unwrap_or_else(|| format!("%{name}%")));
                rest = after;
            }
        }
    }
    result + rest
}
