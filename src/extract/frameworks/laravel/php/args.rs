//! The arguments of a call, by position and by name.

use smol_str::SmolStr;

use super::{Array, Key, Truth, Value, is_unknown};

#[derive(Clone, Default)]
pub struct Args<'a> {
    pub positional: Vec<Value<'a>>,
    pub named: Vec<(SmolStr, Value<'a>)>,
}

impl<'a> Args<'a> {
    pub fn of(values: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self { positional: values.into_iter().collect(), named: Vec::new() }
    }

    /// The argument at a position or with a name, else null.
    pub fn get(&self, index: usize, name: &str) -> Value<'a> {
        let named = || self.named.iter().find(|(given, _)| given == name).map(|(_, value)| value);
        self.positional.get(index).or_else(named).cloned().unwrap_or_default()
    }

    /// The argument at a position, counting the named ones after the others.
    pub fn nth(&self, index: usize) -> Option<Value<'a>> {
        self.values().nth(index).cloned()
    }

    /// The first argument under any name, else null.
    pub fn first(&self) -> Value<'a> {
        self.nth(0).unwrap_or_default()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value<'a>> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    /// For a method that takes one array or several values.
    pub fn flattened(&self) -> Value<'a> {
        match self.values().next() {
            Some(first) if first.array().is_some() => first.clone(),
            _ => Value::list(self.values().cloned()),
        }
    }

    pub(super) fn take_named(&mut self, name: &str) -> Option<Value<'a>> {
        let index = self.named.iter().position(|(given, _)| given == name)?;
        Some(self.named.remove(index).1)
    }

    pub(super) fn spread(&mut self, array: &Array<'a>) {
        for (key, value) in
            array.entries().filter(|(_, value)| value.presence() != Truth::Likely(false))
        {
            match key {
                Key::Str(name) if !name.contains(is_unknown) => self.named.push((name, value)),
                _ => self.positional.push(value),
            }
        }
    }

    pub(super) fn into_array(self) -> Array<'a> {
        let mut all: Array = self.positional.into_iter().collect();
        all.append(self.named.into_iter().map(|(name, value)| (Key::Str(name), value)));
        all
    }

    /// The arguments of `__call`.
    pub(super) fn packed(self, method: &str) -> Self {
        Self::of([method.into(), self.into_array().into()])
    }
}

impl<'a> From<&Array<'a>> for Args<'a> {
    fn from(array: &Array<'a>) -> Self {
        let mut args = Self::default();
        args.spread(array);
        args
    }
}
