//! From the lines that a change touches to the symbols that it edits, adds and deletes.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag};
use smol_str::SmolStr;

use super::{Edit, Start, Starts, Walk};
use crate::{
    extract::{
        Needs, Options, Project,
        graph::{Node, SymbolId},
        workspace::FileId,
    },
    query::Queries,
};

/// After this, the rest of a file that was rewritten counts as edited.
const DIFF_TIME: Duration = Duration::from_secs(2);

pub(super) struct Edits<'a, 'p> {
    now: &'a Queries<'p>,
    starts: &'a mut Starts,
    /// The words on the touched lines outside any symbol, such as imports.
    words: FxHashMap<FileId, FxHashSet<String>>,
    /// The symbols that are gone, and as `None` the files.
    gone: Vec<(SmolStr, Option<String>)>,
}

impl<'a, 'p> Edits<'a, 'p> {
    pub fn add(
        now: &'a Queries<'p>,
        before: &Project,
        changed: &[SmolStr],
        starts: &'a mut Starts,
    ) -> anyhow::Result<()> {
        // The old symbols take only the changed files, which is far less work than the old graph.
        let old = Project::new(before.workspace.only(changed), Options::default())?;
        let index = old.index_with(|_| Needs::NONE)?;
        let tables = index.tables(&old.workspace);
        let then = Queries::new(&old.workspace, &tables);
        let mut edits = Self { now, starts, words: FxHashMap::default(), gone: Vec::new() };
        for path in changed {
            match (then.workspace.find(path), now.workspace.find(path)) {
                (Some(old), Some(new)) => edits.add_edited(&then, old, new),
                (None, Some(new)) => now.add_file(new, Edit::Added, edits.starts),
                (old, None) => {
                    edits.gone.push((path.clone(), None));
                    let symbols = old.into_iter().flat_map(|old| then.graph.symbols_in(old));
                    symbols.for_each(|id| edits.add_deleted(&then, id));
                }
            }
        }
        edits.add_users_of_words();
        if edits.gone.is_empty() { Ok(()) } else { edits.add_users_of_what_is_gone(before) }
    }

    fn add_edited(&mut self, then: &Queries, old: FileId, new: FileId) {
        let now = self.now;
        let (old_names, new_names) = (then.by_member_name(old), now.by_member_name(new));
        let added = new_names.iter().filter(|(name, _)| !old_names.contains_key(*name));
        self.starts.symbols.extend(added.flat_map(|(_, ids)| ids).map(|&id| (Edit::Added, id)));
        let deleted =
            then.graph.symbols_in(old).filter(|&id| !new_names.contains_key(&then.member_name(id)));
        deleted.for_each(|id| self.add_deleted(then, id));

        let texts = [(then, old), (now, new)]
            .map(|(side, file)| side.workspace.read(file).unwrap_or_default());
        let [old_lines, new_lines] = texts.each_ref().map(|text| text.lines().collect_vec());
        let deadline = Some(Instant::now() + DIFF_TIME);
        let hunks = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old_lines,
            &new_lines,
            deadline,
        );
        let holders = [then.holders(old, &old_lines), now.holders(new, &new_lines)];
        let mut is_whole = new_names.is_empty();
        for (_, removed, added) in
            hunks.iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != DiffTag::Equal)
        {
            self.starts.gaps.extend(added.is_empty().then_some((new, added.start as u32)));
            let removed = removed.map(|at| (then, old_lines[at], holders[0][at], None));
            let added = added.map(|at| (now, new_lines[at], holders[1][at], Some(at as u32 + 1)));
            for (side, text, holder, line) in removed.chain(added) {
                if !side.counts(text, holder) {
                    continue;
                }
                self.starts.lines.extend(line.map(|line| (new, line)));
                let Some(name) = holder.map(|id| side.member_name(id)) else {
                    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
                    self.words.entry(new).or_default().extend(words.map(str::to_owned));
                    self.starts.users.push(Node::File(new));
                    // What a module passes on has no symbol in it.
                    is_whole |= text.starts_with("export ");
                    continue;
                };
                let field =
                    holder.map(|id| side.graph.symbol(id)).filter(|it| it.kind.holds_value());
                let class = field.and_then(|it| new_names.get(&side.member_name(it.parent?)));
                self.starts.users.extend(class.into_iter().flatten().map(|&id| Node::Symbol(id)));
                let ids = new_names.get(&name).filter(|_| old_names.contains_key(&name));
                self.starts.symbols.extend(ids.into_iter().flatten().map(|&id| (Edit::Edited, id)));
            }
        }
        self.starts.files.extend(is_whole.then_some(new));
    }

    fn add_deleted(&mut self, then: &Queries, id: SymbolId) {
        let definition = then.definition(id);
        self.gone.push((definition.file.clone(), Some(definition.name.clone())));
        self.starts.deleted.push(Start { change: Edit::Deleted, definition });
    }

    /// An import that is rewritten changes what the same lines mean.
    fn add_users_of_words(&mut self) {
        let graph = self.now.graph;
        let users = graph.edges().filter(|edge| {
            let words = graph.file_of(edge.source).and_then(|file| self.words.get(&file));
            let target = words.zip(edge.target.symbol());
            target.is_some_and(|(words, id)| words.contains(graph.symbol(id).name))
        });
        self.starts.users.extend(users.map(|edge| edge.source));
    }

    /// Only the old graph knows them.
    fn add_users_of_what_is_gone(&mut self, before: &Project) -> anyhow::Result<()> {
        let index = before.index()?;
        let tables = index.tables(&before.workspace);
        let then = Queries::new(&before.workspace, &tables);
        let mut gone = Starts::default();
        for (path, names) in &self.gone.iter().chunk_by(|it| &it.0) {
            let Some(file) = then.workspace.find(path) else { continue };
            let symbols = then.by_member_name(file);
            for (_, name) in names {
                match name {
                    Some(name) => gone.symbols.extend(
                        symbols.get(name).into_iter().flatten().map(|&id| (Edit::Deleted, id)),
                    ),
                    None => then.add_file(file, Edit::Deleted, &mut gone),
                }
            }
        }
        let walk = Walk::new(&then, &gone);
        self.starts.other_routes = then.routes_reached(&tables.served_routes(), &walk, &[]);
        let mut names = FxHashMap::default();
        for &node in &walk.reached {
            let (path, name) = then.place(node);
            let Some(file) = self.now.workspace.find(&path) else { continue };
            let names = names.entry(file).or_insert_with(|| self.now.by_member_name(file));
            match name {
                Some(name) => self
                    .starts
                    .users
                    .extend(names.get(&name).into_iter().flatten().map(|&id| Node::Symbol(id))),
                None => self.starts.users.push(Node::File(file)),
            }
        }
        Ok(())
    }
}

impl Queries<'_> {
    /// Overloads share a name.
    fn by_member_name(&self, file: FileId) -> HashMap<String, Vec<SymbolId>> {
        self.graph.symbols_in(file).into_group_map_by(|&id| self.member_name(id))
    }

    /// The innermost symbol around each line of a file. Its decorators are a part of a symbol.
    fn holders(&self, file: FileId, lines: &[&str]) -> Vec<Option<SymbolId>> {
        let mut holders = vec![None; lines.len()];
        for id in self.graph.symbols_in(file) {
            let symbol = self.graph.symbol(id);
            let first = (symbol.line as usize).clamp(1, lines.len().max(1)) - 1;
            let is_free =
                |&at: &usize| holders[at] == symbol.parent && !lines[at].trim().is_empty();
            let start = symbol.parent.map_or(0, |it| self.graph.symbol(it).line as usize);
            let above = (start..first).rev().take_while(is_free);
            let decorator = above.filter(|&at| lines[at].trim_start().starts_with('@')).last();
            let covered = holders.iter_mut().take(symbol.end_line as usize);
            covered.skip(decorator.unwrap_or(first)).for_each(|it| *it = Some(id));
        }
        holders
    }

    /// An empty line is no edit, and a comment between the members of a type is no edit of them all.
    fn counts(&self, line: &str, holder: Option<SymbolId>) -> bool {
        let line = line.trim();
        let is_comment =
            line == "*" || ["//", "/*", "* ", "*/", "# "].iter().any(|it| line.starts_with(it));
        let is_in_function = holder.is_some_and(|id| self.graph.symbol(id).kind.is_function());
        !line.is_empty() && (is_in_function || !is_comment)
    }
}
