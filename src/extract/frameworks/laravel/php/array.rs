//! PHP's ordered map.

use std::ops::{Add, Sub};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{ANONYMOUS, Origin, Truth, Value, is_unknown};

/// The most elements that an array holds, nested ones included. Further ones are unknown.
pub const MAX_ARRAY_ELEMENTS: usize = 100_000;
/// The most text that its keys and values hold together.
const MAX_ARRAY_TEXT_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Int(i64),
    Str(SmolStr),
}

impl Key {
    pub fn of(value: &Value) -> Self {
        match value.plain() {
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
                value.int().map_or(Self::Str(Value::UNKNOWN.text()), Self::Int)
            }
            _ => value.text().as_str().into(),
        }
    }

    pub fn value<'a>(&self) -> Value<'a> {
        match self {
            Self::Int(number) => Value::Int(*number),
            Self::Str(text) if self.is_anonymous() && text.chars().all(is_unknown) => {
                Value::UNKNOWN
            }
            Self::Str(text) => text.clone().into(),
        }
    }

    /// Two such keys may differ, though they look alike.
    pub fn is_anonymous(&self) -> bool {
        matches!(self, Self::Str(text) if text.contains(ANONYMOUS))
    }

    fn is_known(&self) -> bool {
        !matches!(self, Self::Str(text) if text.contains(is_unknown))
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Self::Int(number),
            _ => Self::Str(text.into()),
        }
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Int(index as i64)
    }
}

#[derive(Clone, Default)]
pub struct Array<'a> {
    entries: IndexMap<Key, Value<'a>, FxBuildHasher>,
    next_index: i64,
    weight: Weight,
    /// It may have keys that are not known.
    open: bool,
    /// Elements from this index on follow one that may be missing, so their indexes may be lower.
    shifted_from: Option<i64>,
    /// The position that `current()` reads.
    pub pointer: usize,
}

impl<'a> Array<'a> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn is_filled(&self) -> Truth {
        self.values().map(Value::presence).fold(Truth::Known(false), Truth::or)
    }

    /// Whether it is known which keys it has.
    pub fn is_certain(&self) -> bool {
        !self.open && self.values().all(|value| value.presence() == Truth::Known(true))
    }

    /// The array as a default install has it, if its keys there are known.
    pub fn by_default(&self) -> Option<(Self, Option<Origin>)> {
        if self.is_certain() {
            return Some((self.clone(), None));
        }
        let mut usual = Self::default();
        for (key, value) in self.iter() {
            match (value.presence().by_default().filter(|_| !self.open)?, self.shifted_from) {
                (false, _) => {}
                (true, Some(_)) => usual.append([(key.clone(), value.as_element())]),
                (true, None) => usual.insert(key.clone(), value.as_element()),
            }
        }
        Some((usual, Some(Origin::Default)))
    }

    /// The same elements, of which none is sure to be there, or in its place.
    pub fn blurred(&self) -> Self {
        self.iter().map(|(key, value)| (key.clone(), value.plain().optional(None))).collect()
    }

    /// What `foreach` gives as an element's key.
    pub fn key(&self, key: &Key) -> Value<'a> {
        if self.is_shifted(key) { Value::UNKNOWN } else { key.value() }
    }

    fn is_shifted(&self, key: &Key) -> bool {
        self.shifted_from.is_some_and(|from| matches!(key, Key::Int(at) if *at >= from))
    }

    pub fn next_key(&self) -> Key {
        Key::Int(self.next_index)
    }

    pub fn is_list(&self) -> bool {
        self.entries.keys().enumerate().all(|(index, key)| *key == index.into())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Key, &Value<'a>)> {
        self.entries.iter()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (Key, Value<'a>)> {
        self.iter().map(|(key, value)| (key.clone(), value.clone()))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value<'a>> {
        self.entries.values()
    }

    /// The values that a default install has, or may have.
    pub fn usual_values(&self) -> impl Iterator<Item = &Value<'a>> {
        self.values().filter(|value| value.presence().by_default() != Some(false))
    }

    pub fn get(&self, key: &Key) -> Option<&Value<'a>> {
        self.entries.get(key)
    }

    /// What `$array[$key]` gives.
    pub fn read(&self, key: &Key) -> Value<'a> {
        match self.get(key) {
            _ if self.is_shifted(key) => Value::UNKNOWN,
            Some(value) if !key.is_anonymous() => value.as_element(),
            Some(_) => Value::UNKNOWN,
            None if self.open || (!key.is_known() && self.len() > 0) => Value::UNKNOWN,
            None => Value::Null,
        }
    }

    /// Reads an element that is about to be set again, and lets go of it.
    pub fn take(&mut self, key: &Key) -> Value<'a> {
        let value = self.get(key).map_or_else(|| self.read(key), Value::as_element);
        self.insert(key.clone(), Value::Null);
        value
    }

    /// As `$array[$key] = $value`. A key that is not known does not replace another such.
    pub fn add(&mut self, key: Key, value: Value<'a>) {
        // What stands for the unknown elements is not replaced by one of them.
        if let Some(many) =
            self.get(&key).filter(|old| old.stands_for_many() && !key.is_anonymous())
        {
            self.add(Key::of(&Value::UNKNOWN), many.clone());
        }
        let key = match key {
            Key::Int(_) if key == self.next_key() => return self.push(value),
            Key::Str(ref text) if key.is_anonymous() && self.entries.contains_key(&key) => {
                let bits = format!("{:b}", self.len());
                let bits = bits.chars().map(|bit| if bit == '0' { ANONYMOUS } else { char::MAX });
                Key::Str(text.chars().chain(bits).collect())
            }
            key => key,
        };
        self.insert(key, value);
    }

    /// As [`Self::add`], for an element of another array, which may be missing there.
    pub fn overlay(&mut self, key: Key, value: Value<'a>) {
        let value = match (self.get(&key).filter(|_| !key.is_anonymous()), value.presence()) {
            (None, _) | (_, Truth::Known(_)) => value,
            (Some(old), Truth::Likely(false)) => old.clone().with(Origin::Default),
            _ => value.as_element(),
        };
        self.add(key, value);
    }

    /// An unknown array is laid over this one, and may replace what has a name.
    pub fn forget_named(&mut self) {
        let keys: Vec<Key> = self.entries.keys().cloned().collect();
        let named = keys.into_iter().filter(|key| matches!(key, Key::Str(_)));
        named.for_each(|key| self.insert(key, Value::UNKNOWN));
    }

    pub fn insert(&mut self, key: Key, mut value: Value<'a>) {
        let others = self.weight - self.weight_at(&key);
        let total = others + Weight::of(&key, &value);
        if total.elements > MAX_ARRAY_ELEMENTS || total.text_bytes > MAX_ARRAY_TEXT_BYTES {
            value = Value::UNKNOWN.optional(None);
        }
        if let Key::Int(index) = key {
            if self.entries.last().is_some_and(|(_, last)| last.stands_for_many()) {
                self.shifted_from.get_or_insert(index.max(self.next_index));
            }
            self.next_index = self.next_index.max(index.saturating_add(1));
        }
        self.open |= !key.is_known() || value.stands_for_many();
        self.weight = others + Weight::of(&key, &value);
        self.entries.insert(key, value);
    }

    pub fn push(&mut self, value: Value<'a>) {
        let last = self.get(&Key::Int(self.next_index - 1));
        if last.is_some_and(|last| last.presence().by_default() != Some(true)) {
            self.shifted_from.get_or_insert(self.next_index - 1);
        } else if self.open {
            self.shifted_from.get_or_insert(self.next_index);
        }
        if self.weight.elements <= MAX_ARRAY_ELEMENTS {
            self.insert(Key::Int(self.next_index), value);
        }
    }

    /// Adds elements as `array_merge` does: numbered ones are numbered anew.
    pub fn append(&mut self, entries: impl IntoIterator<Item = (Key, Value<'a>)>) {
        for (key, value) in entries {
            match key {
                Key::Int(_) => self.push(value),
                Key::Str(_) => self.overlay(key, value),
            }
        }
    }

    pub fn remove(&mut self, key: &Key) {
        self.weight = self.weight - self.weight_at(key);
        self.entries.shift_remove(key);
    }

    fn weight_at(&self, key: &Key) -> Weight {
        self.get(key).map(|value| Weight::of(key, value)).unwrap_or_default()
    }
}

impl Value<'_> {
    /// Whether this array element stands for any number of unknown ones.
    pub fn stands_for_many(&self) -> bool {
        matches!(self, Self::Setting(value, _) if matches!(**value, Self::Unknown(_)))
    }

    pub(super) fn weight(&self) -> Weight {
        match self.plain() {
            Self::Array(array) => array.weight,
            Self::Str(text) => Weight { elements: 0, text_bytes: text.len() },
            _ => Weight::default(),
        }
    }
}

/// What a value holds at any depth. An array that is nested twice counts twice.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub elements: usize,
    pub text_bytes: usize,
}

impl Weight {
    fn of(key: &Key, value: &Value) -> Self {
        let text_bytes = if let Key::Str(text) = key { text.len() } else { 0 };
        Self { elements: 1, text_bytes } + value.weight()
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            elements: self.elements + other.elements,
            text_bytes: self.text_bytes + other.text_bytes,
        }
    }
}

impl Sub for Weight {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            elements: self.elements - other.elements,
            text_bytes: self.text_bytes - other.text_bytes,
        }
    }
}

impl<'a> FromIterator<Value<'a>> for Array<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        let mut array = Self::default();
        values.into_iter().take(MAX_ARRAY_ELEMENTS + 1).for_each(|value| array.push(value));
        array
    }
}

impl<'a> FromIterator<(Key, Value<'a>)> for Array<'a> {
    fn from_iter<I: IntoIterator<Item = (Key, Value<'a>)>>(entries: I) -> Self {
        let mut array = Self::default();
        entries.into_iter().for_each(|(key, value)| array.insert(key, value));
        array
    }
}
