//! Groups files into batches of related ones, and counts the imports between them.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::model::BatchStatistics;
use crate::extract::workspace::{FileId, Workspace, paths};

const MAX_FILES: usize = 32;

/// Joins files along imports, those within a folder first, and then with their neighbours in a folder,
/// as long as no batch grows past [`MAX_FILES`].
pub(super) fn group(workspace: &Workspace, imports: &[(FileId, FileId)]) -> Vec<Vec<FileId>> {
    let share_folder = |&(a, b): &(FileId, FileId)| {
        paths::parent(workspace.path(a)) == paths::parent(workspace.path(b))
    };
    let (near, far): (Vec<_>, Vec<_>) = imports.iter().copied().partition(share_folder);
    let neighbours = workspace.files().tuple_windows().filter(share_folder);

    let mut sets = UnionFind::new(workspace.paths().len());
    let mut sizes = vec![1; workspace.paths().len()];
    for (a, b) in near.into_iter().chain(far).chain(neighbours) {
        let size = sizes[sets.find(a.index())] + sizes[sets.find(b.index())];
        if size <= MAX_FILES && sets.union(a.index(), b.index()) {
            sizes[sets.find(a.index())] = size;
        }
    }
    workspace
        .files()
        .into_group_map_by(|file| sets.find(file.index()))
        .into_values()
        .sorted()
        .collect()
}

pub(super) fn statistics(batches: &[Vec<FileId>], imports: &[(FileId, FileId)]) -> BatchStatistics {
    let sizes: Vec<usize> = batches.iter().map(Vec::len).sorted().collect();
    let size_at = |at: usize| sizes.get(at).copied().unwrap_or(0);
    let batch_of: rustc_hash::FxHashMap<FileId, usize> = batches
        .iter()
        .enumerate()
        .flat_map(|(at, files)| files.iter().map(move |&file| (file, at)))
        .collect();
    let imports_within =
        imports.iter().filter(|(from, to)| batch_of.get(from) == batch_of.get(to)).count();
    BatchStatistics {
        count: batches.len(),
        min_files: size_at(0),
        median_files: size_at(sizes.len() / 2),
        max_files: sizes.last().copied().unwrap_or(0),
        imports_within,
        imports_across: imports.len() - imports_within,
    }
}
