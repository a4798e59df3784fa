//! The packages of the tree: their manifests, and the workspaces that list them.

use rustc_hash::FxHashMap;
use serde_json::Value;
use smol_str::SmolStr;

use super::{Modules, files::is_relative};
use crate::{
    extract::{
        manifests::{PackageJson, split_package, strings},
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
    files::yaml::parse_yaml,
};

/// The folder of each package, by name.
pub(super) type Members = FxHashMap<SmolStr, SmolStr>;

pub(super) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

impl Modules<'_> {
    pub(super) fn add_manifest(&mut self, file: FileId) {
        match PackageJson::read(self.workspace, file) {
            Ok(manifest) => {
                let folder = paths::parent(self.workspace.path(file));
                self.folder_mut(folder).manifest = Some(manifest);
            }
            // It may be a template or test data that no code depends on.
            Err(error) => {
                self.diagnostics.push(Diagnostic::unknown(error.file, None, error.message))
            }
        }
    }

    pub(super) fn add_workspace_members(&mut self) {
        let workspace = self.workspace;
        let manifests = self.folders.values().filter_map(|folder| folder.manifest.as_ref());
        let lists = manifests.map(|it| it.file).chain(workspace.files_named(PNPM_WORKSPACE));
        let mut roots: Vec<_> = lists.map(|file| paths::parent(workspace.path(file))).collect();
        roots.sort_unstable();
        roots.dedup();
        for root in roots {
            let mut patterns = self.member_patterns(root);
            match workspace.find_in(root, PNPM_WORKSPACE).map(|file| pnpm_patterns(workspace, file))
            {
                Some(Ok(listed)) => patterns.extend(listed),
                Some(Err(diagnostic)) => self.diagnostics.push(diagnostic),
                None => {}
            }
            let patterns =
                patterns.iter().map(|it| format!("{}/package.json", it.trim_end_matches('/')));
            let mut members = Members::default();
            // These are manifests, which the index watches anyway.
            for file in super::matching(workspace.unwatched(), root, patterns) {
                let folder = paths::parent(workspace.path(file));
                if let Some(name) = self.manifest(folder).and_then(|it| it.name()) {
                    members.entry(name.into()).or_insert(folder.into());
                }
            }
            self.folder_mut(root).members = members;
        }
    }

    fn member_patterns(&self, root: &str) -> Vec<String> {
        let workspace = self.workspace;
        let listed = self.manifest(root).map_or(&Value::Null, |it| &it.json["workspaces"]);
        let lerna =
            workspace.find_in(root, "lerna.json").and_then(|it| workspace.read_json(it).ok());
        let lerna: Value = lerna.unwrap_or_default();
        ([listed, &listed["packages"], &lerna["packages"]].into_iter().flat_map(strings))
            .map(str::to_owned)
            .collect()
    }

    pub(super) fn manifest(&self, folder: &str) -> Option<&PackageJson> {
        self.folders.get(folder)?.manifest.as_ref()
    }

    /// The manifests around a file, closest first.
    pub fn manifests_above(&self, file: FileId) -> impl Iterator<Item = &PackageJson> {
        self.folders_above(file).filter_map(|(_, folder)| folder.manifest.as_ref())
    }

    /// The version range of a package in the closest manifest that lists it.
    pub(super) fn dependency(&self, from: FileId, package: &str) -> Option<&str> {
        self.manifests_above(from).find_map(|manifest| manifest.dependency(package))
    }

    /// The folder of the package that a specifier names, if it is in the tree, and the sub-path.
    pub(super) fn local_package<'s>(
        &self,
        from: FileId,
        specifier: &'s str,
    ) -> Option<(String, &'s str)> {
        let (name, rest) = split_package(specifier);
        let folder = self.folders_above(from).find_map(|(path, folder)| {
            let own = folder.manifest.as_ref().and_then(|manifest| {
                if manifest.name() == Some(name) && !manifest.json["exports"].is_null() {
                    return Some(path.to_owned());
                }
                let (protocol, target) = manifest.dependency(name)?.split_once(':')?;
                let is_path = matches!(protocol, "file" | "link" | "portal") || is_relative(target);
                paths::join(path, target).filter(|it| is_path && self.workspace.is_folder(it))
            });
            own.or_else(|| Some(folder.members.get(name)?.to_string()))
        })?;
        Some((folder, rest))
    }
}

fn pnpm_patterns(workspace: &Workspace, file: FileId) -> Result<Vec<String>, Diagnostic> {
    let yaml = parse_yaml(&workspace.read(file)?).map_err(|error| {
        Diagnostic::unparsed(workspace.path(file).clone(), None, format!("not valid: {error}"))
    })?;
    let patterns = yaml.documents().iter().filter_map(|it| it["packages"].as_vec()).flatten();
    Ok(patterns.filter_map(|pattern| pattern.as_str()).map(str::to_owned).collect())
}
