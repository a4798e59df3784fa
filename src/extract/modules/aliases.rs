//! The aliases of bundlers, and the patterns of tsconfig and package.json.

use regex::Regex;
use smol_str::SmolStr;

use super::{ConfigValue, files::ROOT};

#[derive(Clone)]
pub(super) struct Alias {
    key: Key,
    /// A computed path, a path from `root`, or another specifier.
    pub target: SmolStr,
    pub root: SmolStr,
}

#[derive(Clone)]
enum Key {
    /// The whole specifier, or its first segments.
    Prefix(SmolStr),
    Exact(SmolStr),
    Regex(Regex),
}

impl Alias {
    /// An alias for a folder of the tree.
    pub fn to_folder(key: &str, folder: &str) -> Self {
        let target = format!("{ROOT}/{folder}").into();
        Self { key: Key::Prefix(key.into()), target, root: SmolStr::default() }
    }

    /// Reads `{ key: target }`, `[{ find, replacement }]` or `[{ name, alias }]`. The keys whose
    /// targets are not known go to `unknown`.
    pub fn list(option: &ConfigValue, root: &str, unknown: &mut Vec<SmolStr>) -> Vec<Self> {
        let mut aliases = Vec::new();
        let mut add = |key: Option<Key>, written: &str, targets: &ConfigValue| {
            if key.is_none() || targets.items().contains(&ConfigValue::Unknown) {
                unknown.push(written.into());
            }
            let alias = |target: &str| {
                Some(Self { key: key.clone()?, target: target.into(), root: root.into() })
            };
            aliases.extend(targets.strings().filter_map(alias));
        };
        for item in option.items() {
            match (item.get("find"), item.get("name"), item.get("alias")) {
                (ConfigValue::Regex(source), ..) => {
                    add(Regex::new(source).ok().map(Key::Regex), source, item.get("replacement"));
                }
                (ConfigValue::String(key), ..) => add(Key::new(key), key, item.get("replacement")),
                (_, ConfigValue::String(key), target @ ConfigValue::String(_)) => {
                    add(Key::new(key), key, target);
                }
                _ => item.entries().iter().for_each(|(key, it)| add(Key::new(key), key, it)),
            }
        }
        aliases
    }

    pub fn apply(&self, specifier: &str) -> Option<String> {
        match &self.key {
            Key::Exact(key) => (key == specifier).then(|| self.target.to_string()),
            Key::Prefix(key) => {
                let rest = specifier.strip_prefix(key.as_str())?;
                let target = self.target.trim_end_matches('/');
                (rest.is_empty() || rest.starts_with('/')).then(|| format!("{target}{rest}"))
            }
            Key::Regex(key) => {
                let found = key.captures(specifier)?;
                let whole = found.get(0)?;
                let numbered = (1..found.len()).fold(self.target.to_string(), |target, group| {
                    let text = found.get(group).map_or("", |it| it.as_str());
                    target.replace(&format!("${group}"), text)
                });
                Some(format!(
                    "{}{numbered}{}",
                    &specifier[..whole.start()],
                    &specifier[whole.end()..]
                ))
            }
        }
    }
}

impl Key {
    fn new(key: &str) -> Option<Self> {
        if key.starts_with('^') {
            return Regex::new(key).ok().map(Self::Regex);
        }
        Some(match key.strip_suffix('$').filter(|exact| !exact.is_empty()) {
            Some(exact) => Self::Exact(exact.into()),
            None => Self::Prefix(key.trim_end_matches("/*").trim_end_matches('/').into()),
        })
    }
}

/// The entry whose key fits `specifier` best, and the text that the key's `*` stands for.
pub(super) fn best_pattern<'s, 'k, T>(
    entries: impl Iterator<Item = (&'k str, T)>,
    specifier: &'s str,
) -> Option<(T, &'s str)> {
    let fit = |(key, value): (&str, T)| match key.split_once('*') {
        None => (key == specifier).then_some(((usize::MAX, 0), value, "")),
        Some((before, after)) => {
            let star = specifier.strip_prefix(before)?.strip_suffix(after)?;
            Some(((before.len(), after.len()), value, star))
        }
    };
    entries.filter_map(fit).max_by_key(|it| it.0).map(|(_, value, star)| (value, star))
}
