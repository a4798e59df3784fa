//! Python distributions and the standard library.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Ecosystem, External,
    manifests::{self, Folder},
    pypi_aliases,
};

static STANDARD_LIBRARY: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("python_builtins.txt").split_whitespace().collect());

pub(super) fn external(folders: &[Folder], module: &str) -> External {
    let top = module.split('.').next().unwrap_or(module);
    if STANDARD_LIBRARY.contains(top) {
        return External::builtin(Ecosystem::Pypi, &format!("python:{top}"));
    }
    match distribution_of(folders, module) {
        Some(package) => manifests::with_status(folders, Ecosystem::Pypi, &package)
            .with_part(module, top != module),
        None => External::unattributed(Ecosystem::Pypi, module),
    }
}

fn distribution_of(folders: &[Folder], module: &str) -> Option<String> {
    let lock = manifests::closest_lock(folders);
    let occurs = |package: &String| {
        manifests::listing(folders, package).is_some()
            || lock.is_some_and(|lock| lock.dev.contains_key(package.as_str()))
    };
    let prefixes =
        || std::iter::once(module).chain(module.rmatch_indices('.').map(|(end, _)| &module[..end]));
    for prefix in prefixes() {
        let aliases = pypi_aliases::distributions(prefix).iter().map(|&alias| alias.to_owned());
        let mut found = aliases.chain([normalise(prefix)]).unique().filter(occurs).peekable();
        if found.peek().is_some() {
            return found.exactly_one().ok();
        }
    }
    // A lockfile holds all that is installed, so an alias that it lacks is not the source of this module.
    match prefixes().map(pypi_aliases::distributions).find(|aliases| !aliases.is_empty())? {
        &[only] if lock.is_none() => Some(only.to_owned()),
        _ => None,
    }
}

/// The form of PEP 503.
pub fn normalise(name: &str) -> String {
    name.split(['-', '_', '.']).filter(|part| !part.is_empty()).join("-").to_ascii_lowercase()
}
