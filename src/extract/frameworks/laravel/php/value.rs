//! The values of interpreted PHP, including those that are known only in part.

use std::rc::Rc;

use smol_str::{SmolStr, ToSmolStr};

use super::{Array, Closure, Key, Object, Truth, number::float_text};

/// Stands inside a string for text that is not known. The private-use characters after it each
/// stand for one setting that has no default.
pub const ANONYMOUS: char = '\u{f0000}';

/// The longest string that is kept; a longer one is unknown.
pub const MAX_STRING_BYTES: usize = 1 << 20;

pub fn is_unknown(character: char) -> bool {
    character >= ANONYMOUS
}

#[derive(Clone, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// May hold characters that stand for unknown text.
    Str(SmolStr),
    Array(Rc<Array<'a>>),
    Closure(Rc<Closure<'a>>),
    Object(Rc<Object<'a>>),
    /// Holds the character that stands for it in a string.
    Unknown(char),
    /// A value that depends on the install. It never holds another setting or an unknown, unless
    /// it is optional.
    Setting(Rc<Value<'a>>, Origin),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Set with `--env`, and so certain.
    Given,
    /// What an install has unless it is changed.
    Default,
    /// An array element that only some installs have; the flag tells whether a default one does.
    Optional(Option<bool>),
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Self::Unknown(ANONYMOUS);

    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().collect::<Array>().into()
    }

    /// The value without its origin.
    pub fn plain(&self) -> &Self {
        match self {
            Self::Setting(value, _) => value,
            value => value,
        }
    }

    /// The origin that a value computed from this one has.
    pub fn origin(&self) -> Option<Origin> {
        match self {
            Self::Setting(_, origin) => Some(Origin::Default.min(*origin)),
            _ => None,
        }
    }

    /// Marks the value as a setting, unless it has an origin of its own.
    pub fn with(self, origin: impl Into<Option<Origin>>) -> Self {
        match (origin.into(), &self) {
            (None, _) | (_, Self::Unknown(_) | Self::Setting(..)) => self,
            (Some(origin), _) => Self::Setting(Rc::new(self), origin),
        }
    }

    pub fn optional(&self, by_default: Option<bool>) -> Self {
        let by_default = Truth::uncertain(by_default).and(self.presence()).by_default();
        Self::Setting(Rc::new(self.plain().clone()), Origin::Optional(by_default))
    }

    /// The result of unseen code that is likely to be this object. A chain of calls goes on with
    /// the object, but a condition learns nothing from it.
    pub fn perhaps(&self) -> Self {
        self.optional(None)
    }

    /// Whether an array has this element.
    pub fn presence(&self) -> Truth {
        match self {
            Self::Setting(_, Origin::Optional(by_default)) => Truth::uncertain(*by_default),
            _ => Truth::Known(true),
        }
    }

    /// What reading this array element gives.
    pub fn as_element(&self) -> Self {
        match self.presence() {
            Truth::Known(_) => self.clone(),
            Truth::Likely(true) => self.plain().clone().with(Origin::Default),
            Truth::Likely(false) => Self::Null.with(Origin::Default),
            Truth::Unknown => Self::UNKNOWN,
        }
    }

    /// The value on a default install, where a setting without a default is null.
    pub fn settled(&self) -> Option<(Self, Option<Origin>)> {
        match self.plain() {
            Self::Unknown(ANONYMOUS) => None,
            Self::Unknown(_) => Some((Self::Null, Some(Origin::Default))),
            Self::Str(text) if text.contains(ANONYMOUS) => None,
            Self::Str(text) if text.contains(is_unknown) => {
                Some((text.replace(is_unknown, "").into(), Some(Origin::Default)))
            }
            value => Some((value.clone(), self.origin())),
        }
    }

    pub fn truth(&self) -> Truth {
        Truth::Known(match self {
            Self::Null => false,
            Self::Bool(holds) => *holds,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Str(text) if !text.is_empty() && text.chars().all(is_unknown) => {
                return Truth::uncertain((!text.contains(ANONYMOUS)).then_some(false));
            }
            Self::Str(text) if text.contains(ANONYMOUS) && text.trim_matches(is_unknown) == "0" => {
                return Truth::Unknown;
            }
            Self::Str(text) => !text.is_empty() && text != "0",
            Self::Array(array) => return array.is_filled(),
            Self::Closure(_) | Self::Object(_) => true,
            Self::Unknown(ANONYMOUS) | Self::Setting(_, Origin::Optional(_)) => {
                return Truth::Unknown;
            }
            Self::Unknown(_) => return Truth::Likely(false),
            Self::Setting(value, Origin::Given) => return value.truth(),
            Self::Setting(value, _) => return Truth::uncertain(value.truth().by_default()),
        })
    }

    pub fn is_null(&self) -> Truth {
        match self {
            Self::Unknown(ANONYMOUS) | Self::Setting(_, Origin::Optional(_)) => Truth::Unknown,
            Self::Unknown(_) => Truth::Likely(true),
            Self::Setting(value, Origin::Default) => Truth::Likely(matches!(**value, Self::Null)),
            value => Truth::Known(matches!(value.plain(), Self::Null)),
        }
    }

    /// The value as a string. An object's `__toString` is the interpreter's business.
    pub fn text(&self) -> SmolStr {
        match self.plain() {
            Self::Null | Self::Bool(false) => SmolStr::default(),
            Self::Bool(true) => "1".into(),
            Self::Int(number) => number.to_smolstr(),
            Self::Float(number) => float_text(*number),
            Self::Str(text) => text.clone(),
            Self::Unknown(character) => character.to_smolstr(),
            _ => ANONYMOUS.to_smolstr(),
        }
    }

    /// The text of a string that is fully known.
    pub fn known_text(&self) -> Option<&SmolStr> {
        match self.plain() {
            Self::Str(text) if !text.contains(is_unknown) => Some(text),
            _ => None,
        }
    }

    pub fn array(&self) -> Option<&Rc<Array<'a>>> {
        match self.plain() {
            Self::Array(array) => Some(array),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<&Rc<Object<'a>>> {
        match self.plain() {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// As PHP's `(array)`. What is unknown becomes an array with any number of unknown elements.
    pub fn to_array(&self) -> Rc<Array<'a>> {
        match self.plain() {
            Self::Array(array) => array.clone(),
            Self::Null => Rc::default(),
            Self::Unknown(_) => Rc::new([Self::UNKNOWN.optional(None)].into_iter().collect()),
            Self::Object(object) if object.is_bare() => Rc::new(object.slots.to_array()),
            _ => Rc::new([self.clone()].into_iter().collect()),
        }
    }

    /// The element of an array, or null.
    pub fn get(&self, key: impl Into<Key>) -> Self {
        match self.plain() {
            Self::Array(array) => array.read(&key.into()).with(self.origin()),
            Self::Unknown(_) => Self::UNKNOWN,
            _ => Self::Null.with(self.origin()),
        }
    }

    /// Whether two values are alike in all that is known of them.
    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Unknown(a), Self::Unknown(b)) => a == b,
            (Self::Closure(a), Self::Closure(b)) => Rc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            (Self::Array(a), Self::Array(b)) => {
                let mut pairs = a.iter().zip(b.iter());
                Rc::ptr_eq(a, b)
                    || (a.len() == b.len()
                        && pairs.all(|(a, b)| {
                            a.0 == b.0
                                && a.1.plain().same(b.1.plain())
                                && a.1.presence() == b.1.presence()
                        }))
            }
            (Self::Setting(a, first), Self::Setting(b, second)) => first == second && a.same(b),
            _ => false,
        }
    }
}

impl From<SmolStr> for Value<'_> {
    fn from(text: SmolStr) -> Self {
        let mut characters = text.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) if is_unknown(only) => Self::Unknown(only),
            _ if text.len() > MAX_STRING_BYTES => Self::UNKNOWN,
            _ => Self::Str(text),
        }
    }
}

impl From<&str> for Value<'_> {
    fn from(text: &str) -> Self {
        SmolStr::new(text).into()
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for Value<'_> {
    fn from(holds: bool) -> Self {
        Self::Bool(holds)
    }
}

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<Truth> for Value<'_> {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::Known(holds) => Self::Bool(holds),
            Truth::Likely(holds) => Self::Bool(holds).with(Origin::Default),
            Truth::Unknown => Self::UNKNOWN,
        }
    }
}

impl<'a> From<Array<'a>> for Value<'a> {
    fn from(array: Array<'a>) -> Self {
        Self::Array(Rc::new(array))
    }
}

impl From<&serde_json::Value> for Value<'_> {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(holds) => Self::Bool(*holds),
            Json::Number(number) => (number.as_i64().map(Self::Int))
                .or(number.as_f64().map(Self::Float))
                .unwrap_or(Self::UNKNOWN),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::list(items.iter().map(Self::from)),
            Json::Object(members) => {
                let members =
                    members.iter().map(|(key, value)| (key.as_str().into(), value.into()));
                members.collect::<Array>().into()
            }
        }
    }
}
