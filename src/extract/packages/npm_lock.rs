//! The lockfiles of npm, pnpm and Yarn.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use yaml_rust2::Yaml;

use super::{
    manifests::{Folder, Lock, Manifest},
    npm,
};
use crate::{extract::workspace::paths, files::yaml::parse_yaml};

pub(super) const FILE_NAMES: [&str; 4] =
    ["npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"];

/// Pairs of a package and one that it needs.
type Needs = Vec<(String, String)>;

pub(super) fn read(folder: Folder) -> Option<Lock> {
    let (name, file) = FILE_NAMES.iter().find_map(|&name| Some((name, folder.file(name)?)))?;
    let mut lock = Lock::default();
    let needs = match name {
        "pnpm-lock.yaml" => read_pnpm(folder.parse(file, parse_yaml)?.documents(), &mut lock),
        "yarn.lock" => read_yarn(&folder.read(file)?, &mut lock),
        _ => return Some(read_npm(&folder.parse(file, |text| serde_json::from_str(text))?)),
    };
    let members = member_manifests(folder);
    lock.settle_by_reach(&needs, members.iter().flat_map(Manifest::roots));
    Some(lock)
}

/// One lockfile serves every package of a monorepo.
fn member_manifests(folder: Folder) -> Vec<Manifest> {
    let workspace = folder.workspace();
    // The index watches the manifests anyway.
    let files = workspace.unwatched().files_under(folder.path());
    let manifests = files.filter(|&file| paths::file_name(workspace.path(file)) == "package.json");
    manifests.filter_map(|file| npm::manifest(folder, file)).collect()
}

#[derive(Deserialize)]
struct NpmLock {
    #[serde(default)]
    packages: FxHashMap<String, NpmEntry>,
    /// The only list in a lockfile of version 1.
    #[serde(default)]
    dependencies: FxHashMap<String, NpmEntry>,
}

#[derive(Deserialize)]
struct NpmEntry {
    #[serde(default)]
    dev: bool,
}

fn read_npm(document: &NpmLock) -> Lock {
    let mut lock = Lock::default();
    for (path, entry) in document.packages.iter().chain(&document.dependencies) {
        let package =
            path.rsplit_once("node_modules/").map_or(path.as_str(), |(_, package)| package);
        lock.hold(package.to_lowercase(), Some(entry.dev));
    }
    lock
}

fn read_pnpm(documents: &[Yaml], lock: &mut Lock) -> Needs {
    fn entries(map: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
        map.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str()?, value)))
    }
    let mut needs = Needs::new();
    let sections =
        documents.iter().flat_map(|document| [&document["packages"], &document["snapshots"]]);
    for (key, entry) in sections.flat_map(entries) {
        let package = without_version(key.trim_start_matches('/'));
        let lists = ["dependencies", "optionalDependencies"]
            .into_iter()
            .flat_map(|list| entries(&entry[list]));
        needs.extend(lists.map(|(needed, _)| (package.clone(), needed.to_lowercase())));
        lock.hold(package, None);
    }
    needs
}

/// Yarn 1's format is not YAML, but shares its layout with that of later versions.
fn read_yarn(text: &str, lock: &mut Lock) -> Needs {
    let first_word = |line: &str| without_version(line.trim().trim_start_matches('"'));
    let mut needs = Needs::new();
    let (mut package, mut in_dependencies) = (String::new(), false);
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        if !line.starts_with(' ') {
            package = first_word(line);
            lock.hold(package.as_str(), None);
        } else if !line.starts_with("    ") {
            in_dependencies = matches!(line.trim(), "dependencies:" | "optionalDependencies:");
        } else if in_dependencies {
            needs.push((package.clone(), first_word(line)));
        }
    }
    needs
}

/// The package of `name@1.0`, `@scope/name/1.0` or `name: ^1.0`.
fn without_version(key: &str) -> String {
    let name_start =
        if key.starts_with('@') { key.find('/').map_or(1, |slash| slash + 1) } else { 0 };
    let length = key[name_start..].find(['@', '/', ':', '"', ' ']);
    key[..length.map_or(key.len(), |length| name_start + length)].to_lowercase()
}
