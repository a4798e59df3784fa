//! What a config file evaluates to, as plain data.

use smol_str::SmolStr;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum ConfigValue {
    #[default]
    Undefined,
    Unknown,
    Bool(bool),
    Number(f64),
    /// A computed absolute path starts with a stand-in for the tree's root, which
    /// [`Modules::path`](super::Modules::path) understands.
    String(SmolStr),
    /// The source of a regular expression.
    Regex(SmolStr),
    Array(Vec<ConfigValue>),
    Object(Vec<(SmolStr, ConfigValue)>),
}

impl ConfigValue {
    /// The member at a dotted path, such as `resolve.alias`.
    pub fn get(&self, path: &str) -> &Self {
        path.split('.').fold(self, |value, key| {
            let member = value.entries().iter().rfind(|(name, _)| name == key);
            member.map_or(&Self::Undefined, |(_, value)| value)
        })
    }

    pub fn entries(&self) -> &[(SmolStr, Self)] {
        match self {
            Self::Object(entries) => entries,
            _ => &[],
        }
    }

    /// The items of an option that takes one value or a list.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            Self::Undefined => &[],
            one => std::slice::from_ref(one),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::as_str)
    }

    /// Objects merge at any depth and lists join. Otherwise `other` wins, if it is known.
    pub(super) fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Object(mut entries), Self::Object(others)) => {
                for (key, value) in others {
                    match entries.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, known)) => *known = std::mem::take(known).merge(value),
                        None => entries.push((key, value)),
                    }
                }
                Self::Object(entries)
            }
            (Self::Array(mut items), Self::Array(mut others)) => {
                others.retain(|other| !items.contains(other));
                items.append(&mut others);
                Self::Array(items)
            }
            (Self::Undefined, other) => other,
            (known, Self::Undefined | Self::Unknown) => known,
            (_, other) => other,
        }
    }
}
