//! What an answer rests on: the code that was not read, and the names that were not resolved.

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use super::Queries;
use crate::extract::{
    graph::{SymbolId, Unresolved},
    packages::Ecosystem,
    workspace::{FileId, UnreadLanguages, unread_language},
};

/// The uses of a symbol's name whose declaration is not known. Any of them may be a use of it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnresolvedUses {
    pub total_unresolved: usize,
    pub unresolved: Vec<Site>,
}

#[derive(Debug, Serialize)]
pub struct Site {
    pub file: SmolStr,
    pub line: u32,
}

impl Queries<'_> {
    pub(super) fn unresolved_uses(&self, ids: &[SymbolId], limit: usize) -> UnresolvedUses {
        let ecosystem = |file| self.workspace.language(file).map(Ecosystem::of);
        let symbols = ids.iter().map(|&id| self.graph.symbol(id));
        let names = symbols.map(|it| (Unresolved::digest(it.name), ecosystem(it.file)));
        let names = names.unique().collect_vec();
        let is_namesake = |it: &Unresolved| {
            // A template, which has no language of its own, may use any.
            let fits = |own| ecosystem(it.file).is_none_or(|used| Some(used) == own);
            names.iter().any(|&(name, own)| name == it.name && fits(own))
        };
        let uses = self.graph.unresolved().filter(is_namesake).collect_vec();
        let site = |it: &Unresolved| Site { file: self.graph.path(it.file).clone(), line: it.line };
        UnresolvedUses {
            total_unresolved: uses.len(),
            unresolved: uses.iter().take(limit).map(site).collect(),
        }
    }

    /// The languages that may hold what an answer with `found` rows lacks, should that be none.
    pub(super) fn unread_languages(&self, found: usize) -> UnreadLanguages {
        if found == 0 { UnreadLanguages::of(self.workspace) } else { UnreadLanguages::default() }
    }

    /// Refuses a question about a file whose content is not read, unless something is `known` of
    /// it anyway, as of a style sheet that a script imports.
    pub(super) fn ensure_read(&self, file: FileId, is_known: bool) -> anyhow::Result<()> {
        let path = self.graph.path(file);
        if let Some(language) = unread_language(path) {
            anyhow::bail!("{path} is in {language}, which Assay does not read");
        }
        let is_read = is_known || self.workspace.language(file).is_some();
        anyhow::ensure!(is_read, "{path} is in no language that Assay reads");
        Ok(())
    }
}
