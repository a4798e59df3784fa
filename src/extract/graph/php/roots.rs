//! The folders in which Composer's autoloader looks for classes.

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt};

use crate::extract::{
    manifests::{AutoloadRoot, ComposerJson},
    workspace::{Workspace, paths},
};

pub(super) struct Root {
    pub folder: String,
    /// PSR-0 spells the prefix in the path too.
    pub keeps_prefix: bool,
}

/// `Packages` reports the manifests that cannot be read.
pub(super) fn autoload_roots(workspace: &Workspace) -> FxHashMap<SmolStr, Vec<Root>> {
    let mut roots = FxHashMap::<_, Vec<_>>::default();
    let files = workspace.files_named("composer.json");
    for manifest in files.flat_map(|file| ComposerJson::read(workspace, file)) {
        for AutoloadRoot { prefix, folder, keeps_prefix } in manifest.autoload_roots() {
            let folder = paths::join(&manifest.folder, &folder.replace('\\', "/"));
            let prefix = prefix.trim_matches('\\').to_ascii_lowercase_smolstr();
            roots
                .entry(prefix)
                .or_default()
                .extend(folder.map(|folder| Root { folder, keeps_prefix }));
        }
    }
    roots
}
