//! The order in which the meanings of a specifier are tried.

use super::{
    Modules, Resolved,
    aliases::Alias,
    files::{Finder, ROOT, is_relative, locate},
};
use crate::extract::{
    manifests::split_package,
    workspace::{FileId, paths},
};

/// How many aliases may lead to one another.
const MAX_ALIAS_CHAIN: u32 = 4;

/// What the configs say that a specifier may be, best first.
#[derive(Default)]
struct Candidates {
    places: Vec<String>,
    /// What an alias renames it to, when that is no path.
    package: Option<String>,
    /// A rule was written for it, so it is no package unless a manifest lists one.
    is_claimed: bool,
}

impl Modules<'_> {
    pub fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        self.resolve_with(self.finder(from), specifier)
    }

    /// As [`Self::resolve`], for `require`.
    pub fn resolve_required(&self, from: FileId, specifier: &str) -> Resolved {
        let mut finder = self.finder(from);
        finder.is_required = true;
        self.resolve_with(finder, specifier)
    }

    fn resolve_with(&self, mut finder: Finder, specifier: &str) -> Resolved {
        let found = self.first_meaning(finder, specifier);
        let adds_vue = matches!(found, Resolved::File(file) if self.workspace.path(file).ends_with(".vue"))
            && !specifier.contains(".vue");
        if !adds_vue || self.tries_vue_first(finder.importer) {
            return found;
        }
        // This tool never adds `.vue`, so whatever it finds without that comes first.
        finder.adds_vue = false;
        match self.first_meaning(finder, specifier) {
            other @ Resolved::File(_) => other,
            _ => found,
        }
    }

    fn first_meaning(&self, finder: Finder, specifier: &str) -> Resolved {
        let (from, specifier) = (finder.importer, without_loaders(specifier));
        let Candidates { places, package, is_claimed } = self.candidates(from, specifier);
        let names_folder = specifier.ends_with(['/', '.']);
        let file_at = |place: &String| {
            let file = if names_folder { None } else { finder.file(place) };
            file.or_else(|| self.folder_entry(finder, place))
        };
        if let Some(file) = places.iter().find_map(file_at) {
            return Resolved::File(file);
        }
        if let Some(installed) = places.iter().find_map(|place| installed(place, specifier)) {
            return Resolved::Package(installed.into());
        }
        if let Some(package) = package {
            // An alias that only picks one of a package's builds leaves it the same module.
            let is_same = split_package(&package).0 == specifier;
            return self.package(finder, if is_same { specifier } else { &package });
        }
        if specifier.starts_with('#')
            && let Some(resolved) = self.package_import(finder, specifier)
        {
            return resolved;
        }
        let is_path = is_relative(specifier) || specifier.starts_with('/');
        let is_alias = specifier.is_empty()
            || matches!(specifier.split('/').next(), Some("@" | "@@" | "~" | "~~"));
        if is_path || is_alias {
            return Resolved::Missing;
        }
        match self.package(finder, specifier) {
            Resolved::Package(_)
                if is_claimed && self.dependency(from, split_package(specifier).0).is_none() =>
            {
                Resolved::Missing
            }
            resolved => resolved,
        }
    }

    /// The place in the tree that a relative, aliased or absolute path names, existing or not.
    pub fn path(&self, from: FileId, specifier: &str) -> Option<String> {
        let Candidates { places, is_claimed, .. } = self.candidates(from, specifier);
        let existing = places.iter().find(|place| self.workspace.on_behalf_of(from).exists(place));
        existing.or(places.first().filter(|_| is_claimed)).cloned()
    }

    pub(super) fn finder(&self, from: FileId) -> Finder<'_> {
        let mut finder = Finder::plain(self.workspace, from);
        let mut configured = self.folders_above(from).map(|(_, folder)| &folder.extensions[..]);
        finder.extensions = configured.find(|it| !it.is_empty()).unwrap_or_default();
        finder.ts_config = self.ts_config(from);
        finder
    }

    /// A package of the tree, else one from outside.
    pub(super) fn package(&self, finder: Finder, specifier: &str) -> Resolved {
        let Some((folder, rest)) = self.local_package(finder.importer, specifier) else {
            return Resolved::Package(specifier.into());
        };
        self.package_file(finder, &folder, rest).map_or(Resolved::Missing, Resolved::File)
    }

    /// What a specifier that starts with `/` is relative to.
    pub(super) fn web_root(&self, from: FileId) -> &str {
        let by_config = self.folders_above(from).find_map(|(_, it)| it.web_root.as_deref());
        let by_manifest = || Some(self.manifests_above(from).next()?.folder.as_str());
        by_config.or_else(by_manifest).unwrap_or_default()
    }

    fn candidates(&self, from: FileId, specifier: &str) -> Candidates {
        let mut found = Candidates::default();
        if is_relative(specifier) || specifier.starts_with(ROOT) {
            let place = locate(paths::parent(self.workspace.path(from)), specifier);
            let merged = place.iter().flat_map(|place| self.in_other_root_dirs(from, place));
            found.places = place.iter().cloned().chain(merged).collect();
            found.is_claimed = true;
            return found;
        }
        self.add_configured(from, specifier, MAX_ALIAS_CHAIN, &mut found);
        if specifier.starts_with('/') {
            let root = self.web_root(from);
            let places = [specifier.to_owned(), format!("public{specifier}")];
            found.places.extend(places.iter().filter_map(|place| paths::join(root, place)));
            found.is_claimed = true;
        }
        found
    }

    fn in_other_root_dirs(&self, from: FileId, place: &str) -> Vec<String> {
        let roots = self.ts_config(from).and_then(|it| it.root_dirs.as_deref()).unwrap_or_default();
        let rest =
            roots.iter().filter_map(|root| paths::below(root, place)).min_by_key(|it| it.len());
        roots.iter().filter_map(|root| paths::join(root, rest?)).collect()
    }

    /// The closest folder with a rule for the specifier has the last word.
    fn add_configured(&self, from: FileId, specifier: &str, chain: u32, found: &mut Candidates) {
        let mut is_nearest_project = true;
        for (_, folder) in self.folders_above(from) {
            let mut roots: Vec<&String> = folder.module_roots.iter().collect();
            let mut is_claimed = false;
            if !folder.tsconfigs.is_empty() {
                for config in self.ts_project(folder).configs_for(self.workspace.path(from)) {
                    if let Some((places, claims)) = config.places(specifier)
                        && (claims || is_nearest_project)
                    {
                        found.places.extend(places);
                        is_claimed |= claims;
                    }
                    roots.extend(config.base_url.iter().filter(|_| is_nearest_project));
                }
                is_nearest_project = false;
            }
            for alias in &folder.aliases {
                if let Some(target) = alias.apply(specifier) {
                    self.add_aliased(from, alias, (specifier, &target), chain, found);
                    is_claimed = true;
                }
            }
            found.places.extend(roots.iter().filter_map(|root| paths::join(root, specifier)));
            if is_claimed {
                found.is_claimed = true;
                return;
            }
        }
    }

    fn add_aliased(
        &self,
        from: FileId,
        alias: &Alias,
        (specifier, target): (&str, &str),
        chain: u32,
        found: &mut Candidates,
    ) {
        let place = locate(&alias.root, target);
        if is_relative(target) || target.starts_with('/') {
            return found.places.extend(place);
        }
        let (name, renamed) = (split_package(specifier).0, split_package(target).0);
        let is_folder =
            paths::join(&alias.root, renamed).is_some_and(|it| self.workspace.is_folder(&it));
        if is_folder && self.dependency(from, renamed).is_none() {
            return found.places.extend(place);
        }
        let known = found.places.len();
        if chain > 0 && renamed != name {
            self.add_configured(from, target, chain - 1, found);
        }
        if found.places.len() == known || !found.is_claimed {
            found.package.get_or_insert_with(|| target.to_owned());
        }
    }
}

/// Drops webpack's `loader!` and Vite's `?raw`.
fn without_loaders(specifier: &str) -> &str {
    let specifier = specifier.rsplit('!').next().unwrap_or(specifier);
    specifier.split('?').next().unwrap_or(specifier)
}

/// The package at a place among the installed ones, which are not part of the tree.
fn installed(place: &str, specifier: &str) -> Option<String> {
    let after = |folder: &str| {
        let (before, rest) = place.rsplit_once(folder)?;
        (before.is_empty() || before.ends_with('/')).then_some(rest)
    };
    let is_package = |rest: &str| split_package(rest).0 == specifier;
    match (after("node_modules/"), place.strip_prefix("vendor/")) {
        (Some(rest), _) => Some(if is_package(rest) { specifier } else { rest }.to_owned()),
        (_, Some(rest)) if is_relative(specifier) => Some(format!("composer:{rest}")),
        (_, Some(_)) => Some(specifier.to_owned()),
        _ => None,
    }
}
