//! Composer packages and PHP's extensions.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    Ecosystem, External,
    manifests::{self, Folder, Lock, Manifest},
};
use crate::extract::manifests::{ComposerJson, ComposerLock};

/// How the locked packages load their classes.
#[derive(Default)]
pub(super) struct Autoload {
    /// The packages under each PSR-4 or PSR-0 prefix, in lower case and without the last separator.
    prefixes: FxHashMap<String, Vec<SmolStr>>,
    /// The packages with a class map or files, whose names the lockfile does not tell.
    unmapped: Vec<SmolStr>,
}

static EXTENSIONS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("php_builtins.txt").lines().filter(|line| !line.starts_with('#'));
    let lists = lines.filter_map(|line| line.split_once(' '));
    lists
        .flat_map(|(extension, names)| names.split(' ').map(move |name| (name, extension)))
        .collect()
});

pub(super) fn external(folders: &[Folder], name: &str) -> External {
    let name = name.trim_start_matches('\\');
    let lower = name.to_ascii_lowercase();
    if let Some(extension) = EXTENSIONS.get(lower.as_str()) {
        return External::builtin(Ecosystem::Composer, extension);
    }
    // A global function has no namespace that could point to its package.
    if !name.contains('\\') && name.starts_with(|c: char| !c.is_ascii_uppercase()) {
        return External::unattributed(Ecosystem::Composer, name);
    }
    let package = match manifests::closest_lock(folders) {
        Some(Lock { autoload, .. }) => {
            match prefixes_of(&lower).find_map(|prefix| autoload.prefixes.get(prefix)) {
                Some(sharing) => only_or_required(folders, sharing),
                None => named_like(&lower, autoload.unmapped.iter()),
            }
        }
        None => named_like(
            &lower,
            folders.iter().flat_map(|folder| folder.manifest().listed.keys()).unique(),
        ),
    };
    match package {
        Some(package) => manifests::with_status(folders, Ecosystem::Composer, package),
        None => External::unattributed(Ecosystem::Composer, name),
    }
}

/// Longest first. PSR-0 also splits at underscores.
fn prefixes_of(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rmatch_indices(['\\', '_']).map(|(end, _)| &name[..end]))
}

fn only_or_required<'p>(folders: &[Folder], sharing: &'p [SmolStr]) -> Option<&'p SmolStr> {
    let eligible =
        |package: &&SmolStr| sharing.len() == 1 || manifests::listing(folders, package).is_some();
    sharing.iter().filter(eligible).exactly_one().ok()
}

/// The one package whose vendor and name, or else whose name alone, open the namespace.
fn named_like<'p>(name: &str, packages: impl Iterator<Item = &'p SmolStr>) -> Option<&'p SmolStr> {
    let same = |a: &str, b: &str| {
        a.bytes().filter(u8::is_ascii_alphanumeric).eq(b.bytes().filter(u8::is_ascii_alphanumeric))
    };
    let mut segments = name.split('\\');
    let (first, second) = (segments.next()?, segments.next().unwrap_or_default());
    let closeness = |package: &str| match package.split_once('/')? {
        (vendor, name) if same(vendor, first) && same(name, second) => Some(2),
        (_, name) => same(name, first).then_some(1),
    };
    let fitting = packages.filter_map(|package| Some((closeness(package)?, package)));
    fitting
        .max_set_by_key(|&(closeness, _)| closeness)
        .into_iter()
        .map(|(_, package)| package)
        .exactly_one()
        .ok()
}

pub(super) fn manifest(folder: Folder) -> Option<Manifest> {
    let manifest = folder.read_with(folder.file("composer.json")?, ComposerJson::read)?;
    Some(Manifest::new(manifest.name(), manifest.requirements()))
}

pub(super) fn lock(folder: Folder) -> Option<Lock> {
    let document = folder.parse(folder.file("composer.lock")?, ComposerLock::parse)?;
    let mut lock = Lock::default();
    for (list, dev) in [(document.packages, false), (document.packages_dev, true)] {
        for locked in list.into_iter().flatten() {
            let package = SmolStr::from(locked.name.to_lowercase());
            let prefixes = locked.autoload_roots().map(|it| it.prefix.trim_matches(['\\', '_']));
            for prefix in prefixes.unique().map(str::to_ascii_lowercase) {
                lock.autoload.prefixes.entry(prefix).or_default().push(package.clone());
            }
            if locked.has_unmapped_names() {
                lock.autoload.unmapped.push(package.clone());
            }
            lock.hold(package, Some(dev));
        }
    }
    Some(lock)
}
