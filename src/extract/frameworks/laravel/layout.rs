//! Finds the apps in a tree, and reads what their manifests say.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::Value as Json;
use smol_str::SmolStr;

use crate::{
    extract::{
        manifests::{ComposerJson, ComposerLock, JsonManifest, is_test},
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
};

/// Assumed when no manifest names a version.
const NEWEST_LARAVEL: i64 = 13;

/// One app, or a package that stands alone.
pub struct Layout {
    pub root: SmolStr,
    /// Where diagnostics about the whole app point.
    pub anchor: FileId,
    pub bootstrap: Option<FileId>,
    pub laravel_version: i64,
    /// Required or locked.
    pub packages: BTreeSet<SmolStr>,
    /// The version of each locked package.
    locked: BTreeMap<SmolStr, SmolStr>,
    /// The app's own manifest, then those of the in-repo packages that it installs.
    pub installed: Vec<ComposerJson>,
    /// The namespaces whose classes are all in the tree.
    pub namespaces: Vec<String>,
    pub modules: Vec<Module>,
}

/// A folder with a `module.json`, as nwidart/laravel-modules and its forks load them.
pub struct Module {
    pub manifest: JsonManifest,
    pub is_enabled: bool,
}

fn is_for_laravel(manifest: &ComposerJson) -> bool {
    let is_laravel = |name: SmolStr| name.contains("laravel") || name.starts_with("illuminate/");
    manifest.json.pointer("/extra/laravel").is_some() || requirements(manifest).any(is_laravel)
}

fn requirements(manifest: &ComposerJson) -> impl Iterator<Item = SmolStr> {
    manifest.requirements().map(|(package, _)| package)
}

/// The highest major version that the constraint on the framework allows.
fn laravel_version(manifest: &ComposerJson) -> Option<i64> {
    let names = ["laravel/framework", "illuminate/routing", "illuminate/support"];
    let constraint = names.iter().find_map(|name| manifest.json["require"][name].as_str())?;
    let major =
        |range: &str| range.split(|c: char| !c.is_ascii_digit()).find_map(|part| part.parse().ok());
    constraint.split('|').filter(|range| !range.starts_with('>')).filter_map(major).max()
}

/// Tests, templates and samples hold route calls that belong to no running app.
pub fn is_test_or_template(path: &str) -> bool {
    let is_sample = |folder| matches!(folder, "stubs" | "Stubs" | "workbench" | "testbench");
    is_test(path) || paths::parent(path).split('/').any(is_sample)
}

/// Hidden files and IDE helpers declare again what the framework does.
pub fn is_for_editors(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || part.starts_with("_ide_helper"))
}

pub fn find(workspace: &Workspace, diagnostics: &mut Vec<Diagnostic>) -> Vec<Layout> {
    let files = |name| {
        workspace.files_named(name).filter(|&file| !is_test_or_template(workspace.path(file)))
    };
    let (composer, faults): (Vec<_>, Vec<_>) =
        files("composer.json").map(|file| ComposerJson::read(workspace, file)).partition_result();
    diagnostics.extend(faults);
    let roots = roots(workspace, &composer);
    let modules = files("module.json").take_while(|_| !roots.is_empty());
    let (modules, faults): (Vec<_>, Vec<_>) =
        modules.map(|file| JsonManifest::read(workspace, file)).partition_result();
    diagnostics.extend(faults);
    let layout = |(root, anchor)| Layout::new(workspace, root, anchor, &composer, &modules);
    roots.into_iter().map(layout).collect()
}

/// The folders with a bootstrap file; failing those, the outermost that look like Laravel code.
fn roots<'w>(workspace: &'w Workspace, manifests: &'w [ComposerJson]) -> Vec<(&'w str, FileId)> {
    let holding = |start: &'static str, is_wanted: fn(&str) -> bool| {
        workspace.lookup().files_holding(start).filter_map(move |file| {
            let path = workspace.path(file);
            let parent = paths::parent(path);
            let fits = paths::file_name(parent) == paths::parent(start)
                && is_wanted(paths::file_name(path));
            (fits && !is_test_or_template(path)).then(|| (paths::parent(parent), file))
        })
    };
    let apps = holding("bootstrap/app.php", |name| name == "app.php").collect_vec();
    if !apps.is_empty() {
        return apps;
    }
    let packages = manifests.iter().filter(|manifest| is_for_laravel(manifest));
    let packages = packages.map(|manifest| (manifest.folder.as_str(), manifest.file));
    let mut roots: Vec<(&str, FileId)> = Vec::new();
    for (root, anchor) in packages
        .chain(holding("routes/", |name| name.ends_with(".php")))
        .sorted_by_key(|(root, _)| root.len())
    {
        if !roots.iter().any(|(outer, _)| *outer == root || paths::below(outer, root).is_some()) {
            roots.push((root, anchor));
        }
    }
    roots
}

impl Layout {
    fn new(
        workspace: &Workspace,
        root: &str,
        anchor: FileId,
        manifests: &[ComposerJson],
        modules: &[JsonManifest],
    ) -> Self {
        let (own, mut others): (Vec<_>, Vec<_>) =
            manifests.iter().partition(|manifest| manifest.folder == root);
        let mut installed = own.into_iter().cloned().collect_vec();
        let mut packages: BTreeSet<_> = installed.iter().flat_map(requirements).collect();
        let locked = locked_packages(workspace, root).unwrap_or_default();
        packages.extend(locked.keys().cloned());
        while let Some(index) = others
            .iter()
            .position(|other| other.name().is_some_and(|it| packages.contains(&*it.to_lowercase())))
        {
            let package = others.remove(index);
            packages.extend(package.map("/require").map(|(name, _)| name.to_lowercase().into()));
            installed.push(package.clone());
        }
        let namespaces = installed.iter().flat_map(|manifest| manifest.map("/autoload/psr-4"));
        Self {
            root: root.into(),
            anchor,
            bootstrap: workspace.find_in(root, "bootstrap/app.php"),
            laravel_version: installed.first().and_then(laravel_version).unwrap_or(NEWEST_LARAVEL),
            namespaces: namespaces
                .map(|(namespace, _)| namespace.clone())
                .filter(|namespace| !namespace.is_empty())
                .collect(),
            modules: find_modules(workspace, root, modules),
            packages,
            locked,
            installed,
        }
    }

    /// The major and minor version of a package: the locked one, or else the newest that is allowed.
    pub fn version(&self, package: &str) -> (u32, u32) {
        let numbers = |text: &str| -> Vec<u32> {
            text.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
        };
        if let Some(&[major, minor, ..]) = self.locked.get(package).map(|it| numbers(it)).as_deref()
        {
            return (major, minor);
        }
        let constraint = self.installed.first().and_then(|it| it.json["require"][package].as_str());
        let ranges = constraint
            .into_iter()
            .flat_map(|it| it.split('|'))
            .map(str::trim)
            .filter(|it| !it.starts_with('>'));
        let newest = ranges.filter_map(|range| match numbers(range)[..] {
            [major, minor, ..] if !range.starts_with(['^', '~']) => Some((major, minor)),
            [major, ..] => Some((major, u32::MAX)),
            [] => None,
        });
        newest.max().unwrap_or((u32::MAX, u32::MAX))
    }

    pub fn own_manifest(&self) -> Option<&ComposerJson> {
        self.installed.first().filter(|manifest| manifest.folder == self.root)
    }
}

fn locked_packages(workspace: &Workspace, root: &str) -> Option<BTreeMap<SmolStr, SmolStr>> {
    let text = workspace.read(workspace.find_in(root, "composer.lock")?).ok()?;
    Some(
        ComposerLock::parse(&text)
            .ok()?
            .packages?
            .into_iter()
            .map(|package| (package.name, package.version))
            .collect(),
    )
}

fn find_modules(workspace: &Workspace, root: &str, manifests: &[JsonManifest]) -> Vec<Module> {
    let statuses = workspace.find_in(root, "modules_statuses.json");
    let statuses: Json =
        statuses.and_then(|file| workspace.read_json(file).ok()).unwrap_or_default();
    let own = manifests.iter().filter(|manifest| paths::below(root, &manifest.folder).is_some());
    let priority = |manifest: &&JsonManifest| {
        manifest.json["priority"].as_i64().or(manifest.json["order"].as_i64())
    };
    let module = |manifest: &JsonManifest| Module {
        is_enabled: statuses[manifest.name().unwrap_or_default()]
            .as_bool()
            .unwrap_or(statuses.is_null() && manifest.json["active"] == 1),
        manifest: manifest.clone(),
    };
    own.sorted_by_key(priority).map(module).collect()
}
