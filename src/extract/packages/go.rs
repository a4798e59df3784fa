//! Go modules and the standard library.

use super::{
    Ecosystem, External,
    manifests::{Folder, Listing, Manifest},
};
use crate::extract::{manifests::GoManifest, workspace::paths};

pub(super) fn external(folders: &[Folder], import_path: &str) -> External {
    if import_path == "C" {
        return External::ambient(Ecosystem::Go, import_path);
    }
    // A module sees only its own go.mod.
    let required = folders.first().map(|folder| &folder.manifest().listed);
    let mut modules = std::iter::once(import_path).chain(paths::ancestors(import_path));
    let found = modules.find_map(|module| Some((module, required?.get(module)?)));
    match found {
        Some((module, listing)) if !names_other_major_version(&import_path[module.len()..]) => {
            External::package(Ecosystem::Go, module, listing.direct, None)
                .with_part(import_path, module != import_path)
        }
        None if !import_path.split('/').next().is_some_and(|host| host.contains('.')) => {
            External::builtin(Ecosystem::Go, import_path)
        }
        _ => External::unattributed(Ecosystem::Go, import_path),
    }
}

fn names_other_major_version(rest: &str) -> bool {
    let major =
        rest.split('/').nth(1).and_then(|segment| segment.strip_prefix('v')?.parse::<u32>().ok());
    major.is_some_and(|major| major >= 2)
}

pub(super) fn manifest(folder: Folder) -> Option<Manifest> {
    let text = folder.read(folder.file("go.mod")?)?;
    let GoManifest { module, requirements, .. } = GoManifest::parse(folder.path(), &text);
    let listed = requirements.into_iter().map(|(it, direct)| (it, Listing { direct, dev: None }));
    Some(Manifest { name: module, listed: listed.collect() })
}
