//! Requests for files that a server hands out as they are.

use super::Outcome;
use crate::extract::{
    routes::{Backends, RUNTIME_PART},
    workspace::{FileId, Workspace, paths},
};

/// The folders of a frontend that its tools publish, each with the path that leads to it.
const PUBLISHED: [(&str, &str); 3] = [("", "public"), ("", "static"), ("/assets", "src/assets")];

/// `from` is the file that asks for `path`.
pub(super) fn find(
    trees: &[&Workspace],
    backends: &Backends,
    from: FileId,
    path: &str,
) -> Option<Outcome> {
    let scanned = trees[0];
    let app = scanned
        .nearest(scanned.path(from), "package.json")
        .map_or("", |it| paths::parent(scanned.path(it)));
    let of_frontend = PUBLISHED
        .iter()
        .filter_map(|&(prefix, folder)| Some((scanned, prefix, paths::join(app, folder)?)));
    let of_backends = backends.0.iter().flat_map(|backend| {
        backend
            .static_roots
            .iter()
            .map(|root| (trees[backend.tree], root.prefix.as_str(), root.folder.to_string()))
    });
    let (known, is_whole) =
        path.split_once(RUNTIME_PART).map_or((path, true), |it| (paths::parent(it.0), false));
    let places: Vec<_> = (of_backends.chain(of_frontend))
        .filter_map(|(tree, prefix, folder)| {
            let rest = known
                .strip_prefix(prefix)
                .filter(|rest| rest.starts_with('/') || !prefix.is_empty())?;
            Some((tree, paths::join(&folder, rest)?))
        })
        .collect();
    let exists = |(tree, place): &(&Workspace, String)| {
        if is_whole { tree.find(place).is_some() } else { tree.is_folder(place) }
    };
    if places.iter().any(exists) {
        return Some(Outcome::StaticFile { path: path.into() });
    }
    let may_be_file = paths::file_name(path).contains('.') || path.ends_with(RUNTIME_PART);
    // Git is told to leave out what a build or an upload puts there.
    let ignored = places
        .into_iter()
        .find(|(tree, place)| may_be_file && tree.is_ignored_by_git(place, !is_whole));
    ignored.map(|(_, place)| Outcome::BuiltFile { place: place.into() })
}
