//! Labels of dependencies and references from a compiler's SCIP index.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde_json::json;

use super::{LabelFile, facts};
use crate::intake::scip::Index;

/// One file for the scorers `deps` and `refs`, or for the one that is named.
pub fn import(bytes: &[u8], scorer: Option<&str>) -> anyhow::Result<LabelFile> {
    ensure!(matches!(scorer, None | Some("deps" | "refs")), "an index labels `deps` and `refs`");
    let index = Index::parse(bytes)?;
    let (found, further_links) = index.facts_and_further_links();
    let dependencies = found.dependencies.iter().flatten();

    // An import of a script that exports nothing leaves no trace in an index, so such a file is not
    // judged as a target.
    let defining = found.symbols.iter().flatten().map(|symbol| symbol.file.as_str());
    let ends = dependencies.clone().flat_map(|it| it.to.iter().chain([&it.from]));
    let known: BTreeSet<&str> = defining.chain(ends.map(|file| file.as_str())).collect();
    let files = index.files().filter(|file| known.contains(file));
    let deps = facts::deps(dependencies, files).map(|mut file| {
        let by_file = further_links.iter().chunk_by(|(from, _)| from);
        let optional = by_file
            .into_iter()
            .map(|(from, links)| (from.to_string(), json!(links.map(|(_, to)| to).collect_vec())));
        file.members.insert("optional".to_owned(), optional.collect());
        file
    });
    // What the indexer did not read, it says nothing of.
    let refs = facts::refs(&found).map(|mut file| {
        file.members.insert("indirect".to_owned(), json!(index.uses_of_locals()));
        file.members.insert("locals".to_owned(), json!(index.locals()));
        file.headed("files", index.files().collect_vec())
    });

    let wanted = [refs, deps].into_iter().flatten();
    let wanted = wanted.filter(|file| scorer.is_none_or(|scorer| file.scorers.contains(&scorer)));
    let file = wanted.reduce(LabelFile::joined).context("the index has nothing to label")?;
    Ok(file.headed("provenance", format!("Imported from a SCIP index by {}.", index.tool())))
}
