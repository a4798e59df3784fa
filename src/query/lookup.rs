//! Symbols by name and by file: `find`, `validate` and `outline`.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Definition, Queries, symbol_set::SymbolSet};
use crate::{
    extract::{
        graph::{EdgeType, Naming, SymbolId},
        workspace::{FileId, UnreadLanguages},
    },
    text,
};

const NEAR_MISSES: usize = 5;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Definitions {
    pub name: String,
    /// How many there are, also beyond the limit.
    pub total: usize,
    pub definitions: Vec<Definition>,
    /// Similar names, when nothing has this one.
    pub near_misses: Vec<String>,
    /// Given when the answer is empty.
    #[serde(skip_serializing_if = "UnreadLanguages::is_empty")]
    pub unread_languages: UnreadLanguages,
}

#[derive(Debug, Serialize)]
pub struct Validation {
    pub exists: bool,
    #[serde(flatten)]
    pub found: Definitions,
}

#[derive(Debug, Serialize)]
pub struct Outline {
    pub file: SmolStr,
    pub symbols: Vec<Definition>,
}

impl Queries<'_> {
    pub fn find(&self, name: &str, limit: usize) -> Definitions {
        self.definitions(name, &self.named(name), limit)
    }

    pub fn validate(&self, name: &str, limit: usize) -> Validation {
        let found = self.find(name, limit);
        Validation { exists: found.total > 0, found }
    }

    pub fn outline(&self, file: FileId) -> anyhow::Result<Outline> {
        let symbols = self.graph.symbols_in(file).map(|id| self.definition(id)).collect_vec();
        self.ensure_read(file, !symbols.is_empty())?;
        Ok(Outline { file: self.graph.path(file).clone(), symbols })
    }

    /// Symbols by falling number of calls to them, each with a name that finds it alone.
    pub fn most_called(&self) -> impl Iterator<Item = (String, SymbolId)> {
        let calls =
            self.graph.edges().filter(|edge| edge.edge_type == EdgeType::Call && !edge.is_repeat);
        let counts = calls.filter_map(|edge| edge.target.symbol()).counts();
        counts.into_iter().sorted_by_key(|&(id, count)| (std::cmp::Reverse(count), id)).map(
            |(id, _)| {
                let short = self.member_name(id);
                (if self.named(&short) == [id] { short } else { self.graph.qualified_name(id) }, id)
            },
        )
    }

    /// The symbols whose qualified name ends with the segments of `name`, in any language's spelling.
    pub fn named(&self, name: &str) -> Vec<SymbolId> {
        let name = name.trim().trim_end_matches("()");
        let wanted: Vec<&str> = segments(name).collect();
        let fits = |&id: &SymbolId| {
            let own = self.graph.symbol(id).name;
            name.ends_with(own)
                && (own == name
                    || segments(&self.graph.qualified_name(id)).collect_vec().ends_with(&wanted))
        };
        self.graph.symbol_ids().filter(fits).collect()
    }

    /// The symbols, and the members of those that are types.
    pub(super) fn with_members(&self, ids: &[SymbolId]) -> SymbolSet {
        let mut found = SymbolSet::of(self.graph, ids.iter().copied());
        let is_type = |&id: &SymbolId| !self.graph.symbol(id).kind.is_function();
        let types = SymbolSet::of(self.graph, ids.iter().copied().filter(is_type));
        let is_member = |&id: &SymbolId| self.graph.parent(id).is_some_and(|it| types.contains(it));
        self.graph.symbol_ids().filter(is_member).for_each(|id| found.insert(id));
        found
    }

    pub(super) fn definitions(&self, name: &str, ids: &[SymbolId], limit: usize) -> Definitions {
        Definitions {
            name: name.to_owned(),
            total: ids.len(),
            definitions: ids.iter().take(limit).map(|&id| self.definition(id)).collect(),
            near_misses: if ids.is_empty() { self.near_misses(name) } else { Vec::new() },
            unread_languages: self.unread_languages(ids.len()),
        }
    }

    fn near_misses(&self, name: &str) -> Vec<String> {
        let Some(last) = segments(name).last() else { return Vec::new() };
        let is_qualified = segments(name).count() > 1;
        let names = self.graph.symbol_ids().map(|id| self.graph.symbol(id).name);
        let close_in_length =
            names.filter(|own| own.len().abs_diff(last.len()) <= last.len() / 2).unique();
        let close: FxHashSet<&str> =
            close_in_length.filter(|own| text::is_near(own, last)).collect();
        let candidates =
            self.graph.symbol_ids().filter(|&id| close.contains(self.graph.symbol(id).name));
        let spelled = candidates.map(|id| {
            if is_qualified { self.member_name(id) } else { self.graph.symbol(id).name.to_string() }
        });
        let written = segments(name).tail(2).join(".");
        text::most_alike(&written, spelled.unique(), NEAR_MISSES)
    }
}

fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.split("->")
        .flat_map(|part| part.split([':', '.', '\\', '/', '#', '@']))
        .filter(|segment| !segment.is_empty())
}
