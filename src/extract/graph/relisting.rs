//! What files that come or go do to the links of the others, beyond the paths and names that those
//! looked for.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Node, python::LAYOUT_MODULES};
use crate::extract::workspace::{Language, Relisting, Workspace, paths};

impl Node {
    pub fn relisted(self, relisting: &Relisting) -> Self {
        if let Self::File(file) = self { Self::File(relisting.place(file)) } else { self }
    }
}

/// The languages whose packages may have changed: a folder got its first file of one or lost its
/// last, or a module came or went that tells Python what a folder is.
pub(super) fn reshaped_languages(
    workspace: &Workspace,
    relisting: &Relisting,
) -> FxHashSet<Language> {
    let home = |path| Some((Language::of(path)?, paths::parent(path)));
    let mut languages = FxHashSet::default();
    for own @ (language, folder) in relisting.paths().filter_map(home).unique() {
        let mut kept = relisting.kept_under(workspace, folder);
        if !kept.any(|file| home(workspace.path(file)) == Some(own)) {
            languages.insert(language);
        }
    }
    let lays_out = |path: &str| {
        Language::of(path) == Some(Language::Python) && LAYOUT_MODULES.contains(&paths::stem(path))
    };
    languages.extend(relisting.paths().any(lays_out).then_some(Language::Python));
    languages
}
