//! npm packages and Node's built-in modules.

use serde_json::Value;

use super::{
    Ecosystem, External,
    manifests::{self, Folder, Manifest},
};
use crate::extract::{
    modules::{DEPENDENCY_LISTS, split_package},
    workspace::FileId,
};

pub(super) fn external(folders: &[Folder], specifier: &str) -> External {
    let bare = specifier.strip_prefix("node:");
    let (spelled, _) = split_package(bare.unwrap_or(specifier));
    let package = spelled.to_lowercase();
    let is_builtin = bare.is_some()
        || nodejs_built_in_modules::BUILTINS.contains(&specifier)
            && manifests::listing(folders, &package).is_none();
    if is_builtin {
        return External::builtin(Ecosystem::Npm, &format!("node:{package}"));
    }
    let found = manifests::with_status(folders, Ecosystem::Npm, &package);
    External { name: spelled.into(), package: Some(spelled.into()), ..found }
}

pub(super) fn manifest(folder: Folder, file: FileId) -> Option<Manifest> {
    Some(json_manifest(&folder.read_json(file)?, &DEPENDENCY_LISTS))
}

/// A manifest whose `lists` are objects keyed by package.
pub(super) fn json_manifest(document: &Value, lists: &[(&str, bool)]) -> Manifest {
    let mut manifest =
        Manifest { name: document["name"].as_str().map(Into::into), ..Manifest::default() };
    for &(list, dev) in lists {
        for package in document[list].as_object().into_iter().flat_map(|list| list.keys()) {
            manifest.list(package.to_lowercase(), dev);
        }
    }
    manifest
}
