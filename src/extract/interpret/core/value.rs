//! Values that are known in full, in part or not at all.

use std::rc::Rc;

use smol_str::SmolStr;

use super::{Code, External, Object};
use crate::extract::{lang::script::NodeId, workspace::FileId};

/// A value with more alternatives is unknown.
pub(super) const MAX_CHOICES: usize = 24;
/// From this many alternatives on, further texts are blurred.
const MAX_SHARP_CHOICES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub node: NodeId,
}

/// A promise is the value that it resolves to.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unknown,
    Undefined,
    Null,
    Bool(bool),
    Number(i32),
    String(SmolStr),
    /// A string with parts that are not known.
    Text(Rc<[Part]>),
    /// Also arrays, functions, classes and regular expressions.
    Object(Rc<Object>),
    /// A file's namespace.
    Module(FileId),
    External(Rc<External>),
    /// One of several values, none of which is an `Either`.
    Either(Rc<[Choice]>),
}

#[derive(Clone)]
pub enum Part {
    Literal(SmolStr),
    /// A value whose text is not known, with the expression that put it there.
    Hole(Value, Option<Place>),
}

#[derive(Clone)]
pub struct Choice {
    pub value: Value,
    pub(super) guard: Guard,
}

/// A test, by its hash, and how it came out, in the lowest bit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Condition(u32);

impl Condition {
    /// Holds for what rests on a guess. No test has this number.
    pub const GUESSED: Self = Self(4);
    /// Holds for the row that a table lacks, which only a test on the row takes into account.
    pub const NO_ROW: Self = Self(8);

    pub fn new(hash: u64) -> Self {
        Self((hash >> 20) as u32 & !1 | 2)
    }

    /// Another test about the same thing.
    pub fn variant(self, number: u32) -> Self {
        Self(self.0 ^ (number << 2))
    }

    pub fn holds(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn when(self, holds: bool) -> Self {
        Self(self.0 ^ u32::from(!holds))
    }
}

/// The first few conditions under which a choice is taken. They keep together the values that
/// one test chose.
#[derive(Clone, Copy, Default)]
pub(super) struct Guard([Condition; 4]);

impl Guard {
    pub fn of(conditions: impl IntoIterator<Item = Condition>) -> Self {
        let mut guard = Self::default();
        for (index, condition) in conditions.into_iter().enumerate() {
            let is_mark = matches!(condition, Condition::GUESSED | Condition::NO_ROW);
            if index < guard.0.len() || is_mark {
                guard.0[index.min(guard.0.len() - 1)] = condition;
            }
        }
        guard
    }

    pub fn conditions(self) -> impl Iterator<Item = Condition> {
        self.0.into_iter().take_while(|&condition| condition != Condition::default())
    }

    pub fn fits(self, path: &[Condition]) -> bool {
        self.conditions().all(|condition| !path.contains(&condition.when(false)))
    }

    fn and(self, other: Self) -> Self {
        Self::of(self.conditions().chain(other.conditions().filter(|it| !self.0.contains(it))))
    }

    fn or(self, other: Self) -> Self {
        Self::of(self.conditions().filter(|it| other.0.contains(it)))
    }
}

impl Value {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Rc<Object>> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_external(&self) -> Option<&Rc<External>> {
        match self {
            Self::External(external) => Some(external),
            _ => None,
        }
    }

    /// As [`External::name`].
    pub fn external_name(&self) -> Option<&str> {
        self.as_external()?.name()
    }

    /// As [`External::package`].
    pub fn package(&self) -> Option<&str> {
        self.as_external()?.package()
    }

    /// Where an object, function or class is written.
    pub fn place(&self) -> Option<Place> {
        self.as_object()?.place
    }

    /// As [`Object::own`].
    pub fn own(&self, name: &str) -> Option<Self> {
        self.as_object()?.own(name)
    }

    /// Whether an option is on, if it is given and that is known.
    pub fn own_truth(&self, name: &str) -> Option<bool> {
        self.own(name)?.truth()
    }

    /// As [`Object::own_entries`].
    pub fn own_entries(&self) -> Vec<(SmolStr, Self)> {
        self.as_object().map(|object| object.own_entries()).unwrap_or_default()
    }

    /// As [`Object::function`].
    pub fn function(&self) -> Option<Code> {
        self.as_object()?.function()
    }

    pub fn is_array(&self) -> bool {
        self.as_object().is_some_and(|object| object.is_array())
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::String(_) | Self::Text(_))
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn is_function(&self) -> bool {
        self.as_object().is_some_and(|object| object.is_function())
    }

    /// The value itself, or each of its choices.
    pub fn alternatives(&self) -> impl Iterator<Item = &Self> {
        let (single, choices) = match self {
            Self::Either(choices) => (None, &choices[..]),
            single => (Some(single), &[][..]),
        };
        single
            .into_iter()
            .chain(choices.iter().filter(|it| !it.is_no_row()).map(|choice| &choice.value))
    }

    /// A row of a table, under a key that the table may lack. Only a test tells it from the row itself.
    pub fn or_no_row(self) -> Self {
        Self::choose([
            Choice::under(self, &[]),
            Choice::under(Self::Undefined, &[Condition::NO_ROW]),
        ])
    }

    /// As a test sees it: a row that may be missing may be undefined.
    pub(super) fn as_tested(&self) -> Self {
        match self {
            Self::Either(choices) if choices.iter().any(Choice::is_no_row) => {
                Self::choose(choices.iter().map(|it| Choice {
                    value: it.value.clone(),
                    guard: Guard::of(it.guard.conditions().filter(|&it| it != Condition::NO_ROW)),
                }))
            }
            other => other.clone(),
        }
    }

    /// Anything, with this value as a guess. See [`super::Evaluator::is_guessing`].
    pub fn or_anything(self) -> Self {
        Self::choose([
            Choice::under(Self::Unknown, &[]),
            Choice::under(self, &[Condition::GUESSED]),
        ])
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::External(external) => external.is_instance().then_some(true),
            Self::Undefined | Self::Null => Some(false),
            Self::Bool(value) => Some(*value),
            Self::Number(number) => Some(*number != 0),
            Self::String(text) => Some(!text.is_empty()),
            Self::Text(parts) => {
                parts.iter().any(|it| matches!(it, Part::Literal(_))).then_some(true)
            }
            Self::Object(_) | Self::Module(_) => Some(true),
            Self::Either(choices) => {
                let first = choices[0].value.truth();
                choices.iter().all(|choice| choice.value.truth() == first).then_some(first)?
            }
        }
    }

    /// Whether nothing that is known tells the two apart.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown)
            | (Self::Undefined, Self::Undefined)
            | (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Module(a), Self::Module(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            (Self::Either(a), Self::Either(b)) => Rc::ptr_eq(a, b),
            (Self::External(a), Self::External(b)) => a.is_same(b),
            (Self::Text(a), Self::Text(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b.iter()).all(|pair| match pair {
                        (Part::Literal(a), Part::Literal(b)) => a == b,
                        (Part::Hole(a, _), Part::Hole(b, _)) => a.is_same(b),
                        _ => false,
                    })
            }
            _ => false,
        }
    }

    /// One of `values`; undefined if there are none.
    pub fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        Self::choose(values.into_iter().map(|value| Choice { value, guard: Guard::default() }))
    }

    pub(super) fn choose(choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::choose_blurring(choices, |_| None)
    }

    pub(super) fn choose_blurring(
        choices: impl IntoIterator<Item = Choice>,
        blur: fn(&Self) -> Option<Self>,
    ) -> Self {
        let mut merged: Vec<Choice> = Vec::new();
        let mut add = |value: Self, guard: Guard| {
            if merged.len() > MAX_CHOICES {
                return;
            }
            let is_crowded = merged.len() >= MAX_SHARP_CHOICES && value.is_text();
            let value = is_crowded.then(|| blur(&value)).flatten().unwrap_or(value);
            match merged.iter().position(|known| known.value.is_same(&value)) {
                Some(index) => merged[index].guard = merged[index].guard.or(guard),
                None => merged.push(Choice { value, guard }),
            }
        };
        for Choice { value, guard } in choices {
            match value {
                Self::Either(inner) => {
                    inner.iter().for_each(|it| add(it.value.clone(), guard.and(it.guard)));
                }
                value => add(value, guard),
            }
        }
        let is_counter =
            || merged.iter().all(|it| matches!(it.value, Self::Number(_) | Self::Bool(_)));
        match merged.len() {
            0 => Self::Undefined,
            1 => merged.swap_remove(0).value,
            count if count > MAX_CHOICES || is_counter() => Self::Unknown,
            _ => Self::Either(merged.into()),
        }
    }

    /// Without the alternatives that are false.
    pub fn where_true(self) -> Self {
        let Self::Either(choices) = &self else { return self };
        Self::choose(choices.iter().filter(|it| it.value.truth() != Some(false)).cloned())
    }

    /// Without the choices that a condition rules out, unless it rules out all.
    pub(super) fn given(self, condition: Condition) -> Self {
        let Self::Either(choices) = &self else { return self };
        let fitting = choices.iter().filter(|choice| choice.guard.fits(&[condition]));
        if (1..choices.len()).contains(&fitting.clone().count()) {
            Self::choose(fitting.cloned())
        } else {
            self
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }
}

impl Choice {
    pub(super) fn is_no_row(&self) -> bool {
        self.guard.0.contains(&Condition::NO_ROW)
    }

    /// The innermost conditions come last, and count first.
    pub(super) fn under(value: Value, conditions: &[Condition]) -> Self {
        Self { value, guard: Guard::of(conditions.iter().rev().copied()) }
    }
}
