//! Finds where the PHP methods that routes name are declared, without parsing their files.
//!
//! The index does not do this, so that an edit to a controller keeps its routes.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::extract::{
    graph::paths_in_common,
    routes::{Backend, Handler, Location},
    workspace::{FileId, Workspace, paths},
};

/// A method that its class inherits, or that lies outside the tree, gets no place.
pub(super) fn locate(backend: &mut Backend, workspace: &Workspace) {
    let folder = format!("{}/", backend.folder);
    let unplaced = backend.handlers_mut().filter(|it| it.location.is_none());
    let by_class =
        unplaced.filter_map(|it| Some((it.name.as_ref()?.split_once('@')?.0.to_owned(), it)));
    let by_class = by_class.into_group_map();
    let files = workspace
        .files()
        .filter(|&file| !by_class.is_empty() && workspace.path(file).ends_with(".php"));
    let by_name = files
        .into_group_map_by(|&file| paths::file_name(workspace.path(file)).trim_end_matches(".php"));
    by_class.into_par_iter().for_each(|(class, handlers)| {
        let (namespace, name) = class.rsplit_once('\\').unwrap_or(("", &class));
        let namesakes = by_name.get(name).into_iter().flatten().copied();
        // Folders mostly follow the namespace, so the first file that is read is mostly the one.
        let mut nearest_first = namesakes.sorted_by_cached_key(|&file| {
            let path = workspace.path(file);
            let pairs = paths::parent(path).rsplit('/').zip(namespace.rsplit('\\'));
            let alike = pairs.take_while(|(folder, name)| folder == name).count();
            std::cmp::Reverse((paths_in_common(&folder, path), alike))
        });
        let read = |file: FileId| {
            let text = workspace.read(file).ok()?;
            (namespace.is_empty() || text.contains(&format!("namespace {namespace};")))
                .then_some((file, text))
        };
        let Some((file, text)) = nearest_first.find_map(read) else { return };
        let declared = function_lines(&text);
        for Handler { name, location } in handlers {
            let method = name.as_ref().and_then(|it| it.rsplit('@').next()).unwrap_or_default();
            let line = declared.get(method).copied();
            *location = line
                .map(|line| Location { file: workspace.path(file).clone(), line: line as u32 + 1 });
        }
    });
}

/// The first line, from 0, that declares a function of each name.
fn function_lines(text: &str) -> FxHashMap<&str, usize> {
    let mut lines = FxHashMap::default();
    let code = text.lines().enumerate().filter(|it| !it.1.trim_start().starts_with(['/', '*']));
    for (number, line) in code {
        for (name, _) in line.split("function ").skip(1).filter_map(|it| it.split_once('(')) {
            lines.entry(name).or_insert(number);
        }
    }
    lines
}
