//! What the readers of all label files share.

use std::{borrow::Cow, fmt, io, marker::PhantomData, path::Path};

use anyhow::Context;
use rustc_hash::FxHashMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor},
};
use smol_str::SmolStr;

use super::Store;
use crate::files;

pub(super) fn parse<T: DeserializeOwned>(path: &Path, store: Store) -> anyhow::Result<T> {
    files::parse_jsonc(&(store.read)(path)?).with_context(|| path.display().to_string())
}

/// `None` when there is no such file.
pub(super) fn optional<T: DeserializeOwned>(
    path: &Path,
    store: Store,
) -> anyhow::Result<Option<T>> {
    let is_missing = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
    };
    match parse(path, store) {
        Err(error) if error.downcast_ref().is_some_and(is_missing) => Ok(None),
        parsed => parsed.map(Some),
    }
}

/// Tells a `null` (`Some(None)`) from a missing key (`None`).
pub(super) fn stated<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Warns of a method that is no verb, since a label that forbids it could never fail.
pub(super) fn method_warning(id: &str, method: &str) -> Option<String> {
    let is_word = method.chars().all(|it| it.is_ascii_uppercase() || "-_*".contains(it));
    (method.is_empty() || !is_word).then(|| {
        format!("label `{id}` has the method `{method}`; write one verb, such as GET or ANY")
    })
}

/// Makes ids of texts that may repeat.
#[derive(Default)]
pub struct Ids(FxHashMap<String, usize>);

impl Ids {
    /// The text itself, then `text #2` and so on.
    pub fn numbered(&mut self, text: String) -> SmolStr {
        let count = self.0.entry(text.clone()).or_default();
        *count += 1;
        if *count == 1 { text.into() } else { format!("{text} #{count}").into() }
    }
}

/// An object whose keys are names, without its comments. A key that stands twice keeps both
/// values, where a map would drop one.
pub(super) struct Members<T>(Vec<(SmolStr, T)>);

impl<T> Members<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &T)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.0.iter().map(|(name, _)| name)
    }
}

/// `$comment` is one, but `$id.tsx` and `$lib/a` are paths.
fn is_comment(key: &str) -> bool {
    key.starts_with('$') && !key.contains(['.', '/'])
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Members<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MembersVisitor(PhantomData))
    }
}

struct MembersVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for MembersVisitor<T> {
    type Value = Members<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<T>, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = map.next_key::<SmolStr>()? {
            if is_comment(&key) {
                map.next_value::<IgnoredAny>()?;
            } else {
                members.push((key, map.next_value()?));
            }
        }
        Ok(Members(members))
    }
}

impl<T: JsonSchema> JsonSchema for Members<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Members_of_{}", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "patternProperties": { "^\\$[^./]*$": true },
            "additionalProperties": generator.subschema_for::<T>(),
        })
    }
}
