//! Reads what another tool wrote as facts: the facts format itself, SARIF or a SCIP index.

mod sarif;
pub mod scip;

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, ensure};
use relative_path::PathExt;
use serde::{Deserialize, Deserializer};

use crate::{
    facts::{self, Facts},
    files,
    text::printable,
};

/// `folder` is the absolute path of the tree that the tool scanned.
pub fn read(bytes: &[u8], folder: &Path) -> anyhow::Result<Output> {
    let whole = |facts| Output { facts, unread_keys: BTreeSet::new() };
    if let Ok(index) = scip::Index::parse(bytes) {
        return Ok(whole(index.seen_from(folder).facts()));
    }
    let text = files::decode(bytes).text;
    let mut output = if sarif::is_log(&text) {
        whole(sarif::facts(&text, folder).context("the SARIF log cannot be scored")?)
    } else {
        own_format(&text)?
    };
    make_relative(&mut output.facts, folder);
    Ok(output)
}

/// How much of an output that cannot be read is quoted.
const QUOTED_CHARS: usize = 80;

/// The facts that a tool wrote.
pub struct Output {
    pub facts: Facts,
    /// The keys that the facts format does not have, as in `routes[].path`.
    pub unread_keys: BTreeSet<String>,
}

impl<'de> Deserialize<'de> for Output {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unread_keys = BTreeSet::new();
        let facts = serde_ignored::deserialize(deserializer, |path| {
            unread_keys.insert(without_indices(&path));
        })?;
        Ok(Self { facts, unread_keys })
    }
}

fn without_indices(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => String::new(),
        Map { parent: Root, key } => key.clone(),
        Map { parent, key } => format!("{}.{key}", without_indices(parent)),
        Seq { parent, .. } => without_indices(parent) + "[]",
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => {
            without_indices(parent)
        }
    }
}

fn own_format(text: &str) -> anyhow::Result<Output> {
    ensure!(!text.trim().is_empty(), "the tool printed nothing; it must print facts as JSON");
    // A struct can also be read from a list, which would give facts that support nothing.
    ensure!(
        !text.trim_start().starts_with('['),
        r#"the tool printed a list, but facts are an object, such as {{"routes": [...]}}"#
    );
    let Output { facts, unread_keys } = files::parse_jsonc(text).with_context(|| {
        let start: String = text.trim().chars().take(QUOTED_CHARS).collect();
        let start = printable(&start);
        format!(
            "the tool's output starts `{start}`, and is not SARIF, SCIP or valid facts (see `assay schema facts`)"
        )
    })?;
    ensure!(
        facts.version == facts::VERSION,
        "the facts have version {}, but this release reads version {}",
        facts.version,
        facts::VERSION
    );
    Ok(Output { facts, unread_keys })
}

/// A tool is given an absolute path, so it may well print such paths.
pub fn make_relative(facts: &mut Facts, folder: &Path) {
    facts.visit_places(|file, _| {
        let path = Path::new(file.as_str());
        // `/js/a.ts` is a path in the tree, if the tree has that file.
        let is_in_tree = |rest: &&str| !path.starts_with(folder) && folder.join(rest).exists();
        if let Some(rest) = file.strip_prefix('/').filter(is_in_tree).map(str::to_owned) {
            *file = rest.into();
        } else if let Some(relative) = path.relative_to(folder).ok().filter(|_| path.is_absolute())
        {
            *file = relative.as_str().into();
        }
    });
}
