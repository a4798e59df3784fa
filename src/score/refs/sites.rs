//! The edges of the facts, as one site for each of their lines.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::file::{RefsLabels, TOP_LEVEL};
use crate::{
    facts::Edge,
    score::{Sighting, spelling},
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub file: SmolStr,
    pub line: Option<u32>,
    pub target_file: SmolStr,
    pub target_line: Option<u32>,
    /// As the labels call the target.
    pub name: SmolStr,
    /// As the labels call the function that holds it.
    pub caller: SmolStr,
    /// Its type is not one that needs a label. Of equal sites, one that needs a label sorts first.
    pub is_free: bool,
}

impl Site {
    /// The text holds no line, so that a record of faults survives edits.
    pub fn sighting(&self) -> Sighting {
        let text = format!("{} -> {}#{}", self.caller, self.target_file, self.name);
        Sighting { file: Some(self.file.clone()), line: self.line, text }
    }
}

impl RefsLabels {
    /// Sorted and distinct.
    pub(super) fn sites<'a>(&self, edges: impl Iterator<Item = &'a Edge>) -> Vec<Site> {
        let names: FxHashMap<_, _> =
            self.rows.iter().map(|it| ((&it.target_file, it.target_line), &it.name)).collect();
        let callers = self.callers_by_name();
        let mut sites = Vec::new();
        for edge in edges {
            let file = spelling::path(&edge.source_file);
            let target_file = spelling::path(&edge.target_file);
            let labelled = edge.target_line.and_then(|line| names.get(&(&target_file, line)));
            let written = edge.target_symbol.as_deref().map(spelling::short_name);
            let name = labelled.map(|name| name.as_str()).or(written);
            let is_free = match &self.scored_types {
                Some(types) => !types.contains(&edge.edge_type),
                None => name.is_none() && edge.target_line.is_none(),
            };
            let mut lines = edge.lines.iter().copied().chain(edge.line).map(Some).collect_vec();
            if lines.is_empty() {
                lines.push(None);
            }
            for line in lines {
                let caller = match (line, edge.source_symbol.as_deref()) {
                    (Some(line), _) => self.caller(&file, line),
                    (None, Some(name)) => callers.get(&(&*file, name)).copied().unwrap_or(name),
                    (None, None) => TOP_LEVEL,
                };
                sites.push(Site {
                    file: file.clone(),
                    line,
                    target_file: target_file.clone(),
                    target_line: edge.target_line,
                    name: name.unwrap_or(TOP_LEVEL).into(),
                    caller: caller.into(),
                    is_free,
                });
            }
        }
        sites.sort();
        sites.dedup_by(|later, first| *first == Site { is_free: first.is_free, ..later.clone() });
        sites
    }

    /// The name of each function by its short name. One that is written so comes before a method.
    fn callers_by_name(&self) -> FxHashMap<(&str, &str), &str> {
        let functions = self.functions.iter().flat_map(|(file, functions)| {
            functions.iter().rev().map(move |it| (file.as_str(), it.name.as_str()))
        });
        let short = functions.clone().map(|(file, it)| ((file, spelling::short_name(it)), it));
        short.chain(functions.map(|(file, it)| ((file, it), it))).collect()
    }
}
