//! `impact` of a whole change, or of several names and files: all that it reaches, at any depth.

mod edits;
mod ends;
mod walk;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use smol_str::SmolStr;

use self::{edits::Edits, walk::Walk};
use super::{Definition, Definitions, Queries, UnresolvedUses};
use crate::{
    extract::{
        Needs, Options, Project,
        graph::{Node, SymbolId},
        workspace::{FileId, Language, UnreadLanguages},
    },
    facts::DiagnosticKind,
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reach {
    /// The commit that is compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The names that are neither a symbol nor a file.
    pub missing: Vec<Definitions>,
    pub symbols: Listed<Start>,
    /// The files that the change or the names cover.
    pub files: Listed<SmolStr>,
    /// How many other symbols and files are reached.
    pub total_affected: usize,
    pub routes: Listed<String>,
    pub pages: Listed<SmolStr>,
    pub tests: Listed<SmolStr>,
    /// Those of the three lists of which the whole tree shows nothing, so that 0 proves nothing.
    pub none_in_tree: Vec<&'static str>,
    /// The files whose effect is not known: they are not parsed in full, or are no code that is
    /// read and nothing imports them.
    pub not_followed: Listed<SmolStr>,
    #[serde(flatten)]
    pub unresolved: UnresolvedUses,
    #[serde(skip_serializing_if = "UnreadLanguages::is_empty")]
    pub unread_languages: UnreadLanguages,
}

/// The first rows of a list, and how many it has.
#[derive(Debug, Serialize)]
pub struct Listed<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl<T> Listed<T> {
    fn new(items: impl IntoIterator<Item = T>, limit: usize) -> Self {
        let mut items = Vec::from_iter(items);
        let total = items.len();
        items.truncate(limit);
        Self { total, items }
    }
}

/// A symbol that the walk starts from. A deleted one has its old lines.
#[derive(Debug, Serialize)]
pub struct Start {
    pub change: Edit,
    #[serde(flatten)]
    pub definition: Definition,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Edit {
    Deleted,
    Edited,
    Added,
    /// The user gave its name.
    Named,
}

/// What the walk starts from, in the terms of one graph.
#[derive(Default)]
struct Starts {
    symbols: Vec<(Edit, SymbolId)>,
    /// The files that count as a whole, for those that import them.
    files: Vec<FileId>,
    /// The lines that are touched, for the routes that are registered there.
    lines: Vec<(FileId, u32)>,
    /// The lines below which some were taken out.
    gaps: Vec<(FileId, u32)>,
    /// What is reached already, by way of something that is no longer in the graph.
    users: Vec<Node>,
    deleted: Vec<Start>,
    /// The routes that no walk of this graph finds, since they are gone or their mount has changed.
    other_routes: Vec<String>,
}

impl Queries<'_> {
    /// From some names, and from all that has changed since the project was as `before`.
    pub(super) fn reach(
        &self,
        names: &[String],
        before: Option<&Project>,
        limit: usize,
    ) -> anyhow::Result<Reach> {
        let (mut starts, mut missing, mut files) = (Starts::default(), Vec::new(), Vec::new());
        for name in names {
            let ids = self.named(name);
            if self.is_file(name) {
                let file = self.file(name)?;
                self.add_file(file, Edit::Named, &mut starts);
                files.push(self.graph.path(file).clone());
            } else if ids.is_empty() {
                missing.push(self.definitions(name, &[], limit));
            } else {
                starts.symbols.extend(ids.into_iter().map(|id| (Edit::Named, id)));
            }
        }
        let served = self.graph.served_routes();
        if let Some(before) = before {
            let changed = self.workspace.changed_since(&before.workspace);
            Edits::add(self, before, &changed, &mut starts)?;
            starts.other_routes.extend(ends::routes_changed_since(before, &served));
            files.extend(changed);
        }
        let files = files.into_iter().sorted().dedup().collect_vec();
        starts.symbols = starts.symbols.into_iter().sorted().unique_by(|it| it.1).collect();

        let ids = starts.symbols.iter().map(|it| it.1).collect_vec();
        let walk = Walk::new(self, &starts);
        let routes = self
            .routes_reached(&served, &walk, &starts.gaps)
            .into_iter()
            .chain(starts.other_routes);
        let (deleted, shown) = (starts.deleted.len(), starts.symbols.iter().take(limit));
        let shown = shown.map(|&(change, id)| Start { change, definition: self.definition(id) });
        let symbols = Listed::new(starts.deleted.into_iter().chain(shown), limit);
        let (pages, tests) = (self.pages(), self.tests());
        let lacks = [
            ("routes", served.is_empty()),
            ("pages", pages.is_empty()),
            ("tests", tests.is_empty()),
        ];
        Ok(Reach {
            none_in_tree: lacks.iter().filter(|it| it.1).map(|it| it.0).collect(),
            base: before.and_then(|before| before.commit.clone()),
            missing,
            symbols: Listed { total: deleted + ids.len(), ..symbols },
            total_affected: walk.affected,
            routes: Listed::new(routes.sorted().dedup(), limit),
            pages: Listed::new(self.files_reached(&walk, &pages), limit),
            tests: Listed::new(self.files_reached(&walk, &tests), limit),
            not_followed: Listed::new(self.not_followed(&files)?, limit),
            files: Listed::new(files, limit),
            unresolved: self.unresolved_uses(&ids, limit),
            unread_languages: UnreadLanguages::of(self.workspace),
        })
    }

    /// Whether an argument means a file. A symbol of that name comes first.
    pub(super) fn is_file(&self, written: &str) -> bool {
        written.contains(['.', '/']) && self.file(written).is_ok() && self.named(written).is_empty()
    }

    fn add_file(&self, file: FileId, edit: Edit, starts: &mut Starts) {
        starts.symbols.extend(self.graph.symbols_in(file).map(|id| (edit, id)));
        starts.files.push(file);
        let lines = self.workspace.read(file).unwrap_or_default().lines().count() as u32;
        starts.lines.extend((1..=lines).map(|line| (file, line)));
    }

    fn not_followed(&self, paths: &[SmolStr]) -> anyhow::Result<Vec<SmolStr>> {
        let mut unparsed = Vec::new();
        if self.graph.unparsed > 0 {
            // The index only counts them.
            let alone = Project::new(self.workspace.only(paths), Options::default())?;
            let diagnostics = alone.graph(Needs::IMPORTS)?.diagnostics.into_iter();
            unparsed.extend(
                diagnostics.filter(|it| it.kind == DiagnosticKind::Unparsed).map(|it| it.file),
            );
        }
        let imported: FxHashSet<_> = self.graph.dependencies().map(|it| it.to).collect();
        let is_lost = |path: &&SmolStr| {
            let is_imported =
                self.workspace.find(path).is_some_and(|it| imported.contains(&Node::File(it)));
            let is_code = Language::of(path).is_some();
            unparsed.contains(path) || (!is_code && !is_imported)
        };
        Ok(paths.iter().filter(is_lost).cloned().collect())
    }
}
