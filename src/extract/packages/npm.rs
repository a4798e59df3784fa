//! npm packages and Node's built-in modules.

use super::{
    Ecosystem, External,
    manifests::{self, Folder, Manifest},
};
use crate::extract::{
    manifests::{PackageJson, split_package},
    workspace::FileId,
};

pub(super) fn external(folders: &[Folder], specifier: &str) -> External {
    let bare = specifier.strip_prefix("node:");
    let (spelled, _) = split_package(bare.unwrap_or(specifier));
    let package = spelled.to_lowercase();
    let is_builtin = bare.is_some()
        || (nodejs_built_in_modules::BUILTINS.contains(&specifier)
            && manifests::listing(folders, &package).is_none());
    if is_builtin {
        return External::builtin(Ecosystem::Npm, &format!("node:{package}"));
    }
    let found = manifests::with_status(folders, Ecosystem::Npm, &package);
    External { name: spelled.into(), package: Some(spelled.into()), ..found }
        .with_part(specifier, spelled != specifier)
}

pub(super) fn manifest(folder: Folder, file: FileId) -> Option<Manifest> {
    let manifest = folder.read_with(file, PackageJson::read)?;
    Some(Manifest::new(manifest.name(), manifest.dependencies()))
}
