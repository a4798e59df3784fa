//! The symbols of a graph alone. A file's symbols depend on no other file's text, so after an edit
//! they can be replaced without linking the whole tree again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    graph::{Graph, Symbol, SymbolId},
    workspace::{FileId, Language, Workspace, paths},
};
use crate::facts::DiagnosticKind;

/// Beyond this many edited files, the whole graph is built and stored again.
const MAX_EDITED: usize = 32;

/// The files to analyse again; `None` when the edits reach further, as one to a manifest may.
pub(super) fn to_renew<'w>(
    workspace: &'w Workspace,
    edited: &[FileId],
) -> Option<FxHashSet<&'w str>> {
    let mut renewed = FxHashSet::default();
    for &file in edited {
        let path = workspace.path(file).as_str();
        renewed.insert(path);
        if workspace.language(file)? == Language::Go {
            // A method and its type may be in two files of a package.
            let below = workspace
                .files_under(paths::parent(path))
                .map(|file| workspace.path(file).as_str());
            renewed.extend(below.filter(|other| paths::parent(other) == paths::parent(path)));
        }
    }
    (edited.len() <= MAX_EDITED).then_some(renewed)
}

/// The symbols, namespaces and parse failures of `new` in the `renewed` files, and of `old` in the rest.
pub(super) fn merge(old: &Graph, new: &Graph, renewed: &FxHashSet<&str>) -> Graph {
    let mut merged = Graph { paths: old.paths.clone(), ..Graph::default() };
    let sources = [old, new];
    let side_of = |path: &str| usize::from(renewed.contains(path));
    let files = || (0..).map(FileId).zip(&old.paths).map(|(file, path)| (file, side_of(path)));

    let mut shifts = FxHashMap::default();
    let mut count = 0;
    for (file, side) in files() {
        let mut ids = sources[side].symbols_in(file).peekable();
        shifts.extend(ids.peek().map(|first| (file, count as i64 - i64::from(first.0))));
        count += ids.count();
    }
    let moved = |source: &Graph, id: SymbolId| {
        SymbolId((i64::from(id.0) + shifts[&source.symbol(id).file]) as u32)
    };

    merged.symbols.reserve_exact(count);
    for (file, side) in files() {
        let source = sources[side];
        merged.symbols.extend(source.symbols_in(file).map(|id| {
            let symbol = source.symbol(id);
            Symbol {
                name: symbol.name.clone(),
                parent: symbol.parent.map(|parent| moved(source, parent)),
                details: None,
                ..*symbol
            }
        }));
    }
    for (side, source) in sources.into_iter().enumerate() {
        let namespaces = source
            .namespaces
            .iter()
            .filter(|(first, _)| side_of(source.path(source.symbol(*first).file)) == side);
        merged
            .namespaces
            .extend(namespaces.map(|(first, name)| (moved(source, *first), name.clone())));
        let unparsed = source
            .diagnostics
            .iter()
            .filter(|it| it.kind == DiagnosticKind::Unparsed && side_of(&it.file) == side);
        merged.diagnostics.extend(unparsed.cloned());
    }
    merged.namespaces.sort_by_key(|&(first, _)| first);
    merged
}
