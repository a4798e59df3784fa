//! Python's manifests and lockfiles: pyproject.toml, requirements files, uv.lock and poetry.lock.

use toml::{Table, Value};

use super::{
    manifests::{Folder, Lock, Manifest},
    pypi::normalise,
};
use crate::extract::{
    manifests::{toml_at, toml_entries, toml_items},
    workspace::paths,
};

/// The folder whose code a manifest or lockfile speaks for; `None` for any other file.
pub(super) fn governed_folder(path: &str) -> Option<&str> {
    let (folder, name) = (paths::parent(path), paths::file_name(path));
    match name {
        "pyproject.toml" | "uv.lock" | "poetry.lock" => Some(folder),
        _ if !name.ends_with(".txt") => None,
        _ if paths::file_name(folder) == "requirements" => Some(paths::parent(folder)),
        _ => name.contains("requirements").then_some(folder),
    }
}

pub(super) fn manifest(folder: Folder) -> Manifest {
    let mut manifest = Manifest::default();
    if let Some(project) = read_toml(folder, "pyproject.toml") {
        read_project(&project, &mut manifest);
    }
    for &file in folder.files() {
        let Some(stem) = paths::file_name(folder.workspace().path(file)).strip_suffix(".txt")
        else {
            continue;
        };
        let text = folder.read(file).unwrap_or_default();
        text.lines()
            .filter_map(required_name)
            .for_each(|package| manifest.list(package, names_development(stem)));
    }
    manifest
}

fn read_project(project: &Value, manifest: &mut Manifest) {
    let name = toml_at(project, "project.name").or_else(|| toml_at(project, "tool.poetry.name"));
    manifest.name = name.and_then(Value::as_str).map(Into::into);

    let mut lists = vec![
        (toml_at(project, "project.dependencies"), false),
        (toml_at(project, "tool.poetry.dependencies"), false),
        (toml_at(project, "tool.poetry.dev-dependencies"), true),
        (toml_at(project, "tool.uv.dev-dependencies"), true),
    ];
    let extras = toml_entries(project, "project.optional-dependencies");
    lists.extend(extras.map(|(extra, list)| (Some(list), names_development(extra))));
    let groups = toml_entries(project, "dependency-groups")
        .chain(toml_entries(project, "tool.pdm.dev-dependencies"));
    lists.extend(groups.map(|(_, list)| (Some(list), true)));
    let poetry_groups = toml_entries(project, "tool.poetry.group");
    lists.extend(poetry_groups.map(|(name, group)| (group.get("dependencies"), name != "main")));

    for (list, dev) in lists {
        let keys =
            list.and_then(Value::as_table).into_iter().flat_map(Table::keys).map(String::as_str);
        let packages =
            toml_items(list).filter_map(Value::as_str).chain(keys).filter_map(required_name);
        packages.for_each(|package| manifest.list(package, dev));
    }
}

pub(super) fn lock(folder: Folder) -> Option<Lock> {
    let document = read_toml(folder, "uv.lock").or_else(|| read_toml(folder, "poetry.lock"))?;
    let name_of = |package: &Value| package.get("name")?.as_str().map(normalise);
    let mut lock = Lock::default();
    let mut needs = Vec::new();
    let mut roots = Vec::new();
    for package in toml_items(document.get("package")) {
        let Some(name) = name_of(package) else { continue };
        let required = || toml_items(package.get("dependencies")).filter_map(name_of);
        let names_in = |key| {
            toml_entries(package, key)
                .flat_map(|(_, list)| toml_items(Some(list)))
                .filter_map(name_of)
        };
        if toml_at(package, "source.editable")
            .or_else(|| toml_at(package, "source.virtual"))
            .is_some()
        {
            // A member of the workspace: its own manifest may be in another folder.
            roots.extend(required().map(|needed| (needed, false)));
            roots.extend(names_in("dev-dependencies").map(|needed| (needed, true)));
        } else {
            let keyed = toml_entries(package, "dependencies").map(|(needed, _)| normalise(needed));
            let needed = required().chain(keyed).chain(names_in("optional-dependencies"));
            needs.extend(needed.map(|needed| (name.clone(), needed)));
        }
        lock.hold(name, stated_dev(package));
    }
    let roots = roots.iter().map(|(package, dev)| (package.as_str(), *dev));
    lock.settle_by_reach(&needs, roots.chain(folder.manifest().roots()));
    Some(lock)
}

/// Poetry 2 writes `groups`, and Poetry before 1.5 wrote `category`.
fn stated_dev(package: &Value) -> Option<bool> {
    match package.get("groups").or_else(|| package.get("category"))? {
        Value::Array(groups) => Some(!groups.iter().any(|group| group.as_str() == Some("main"))),
        category => Some(category.as_str()? != "main"),
    }
}

/// The distribution that a requirement names. Options, comments, paths and bare URLs name none.
fn required_name(requirement: &str) -> Option<String> {
    let requirement = requirement.trim();
    let named = requirement.split_once("#egg=").filter(|_| !requirement.starts_with('#'));
    let requirement = named.map_or(requirement, |(_, name)| name);
    let end = requirement.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !rest.starts_with([':', '+', '/']);
    is_name.then(|| normalise(name))
}

fn names_development(name: &str) -> bool {
    const WORDS: [&str; 12] = [
        "dev",
        "develop",
        "development",
        "test",
        "tests",
        "testing",
        "lint",
        "linting",
        "doc",
        "docs",
        "typing",
        "types",
    ];
    normalise(name).split('-').any(|word| WORDS.contains(&word))
}

fn read_toml(folder: Folder, name: &str) -> Option<Value> {
    folder.parse(folder.file(name)?, |text| toml::from_str(text))
}
