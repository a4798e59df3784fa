//! `deps`: what a file needs, and which files need it.

use itertools::Itertools;
use serde::Serialize;
use smol_str::{SmolStr, ToSmolStr};

use super::Queries;
use crate::extract::{
    graph::{Node, PackageId},
    workspace::{FileId, UnreadLanguages},
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dependencies {
    pub file: SmolStr,
    /// Files, and for Go the folders of packages.
    pub dependencies: Vec<SmolStr>,
    pub externals: Vec<SmolStr>,
    pub dependents: Vec<SmolStr>,
    /// Given when nothing needs the file.
    #[serde(skip_serializing_if = "UnreadLanguages::is_empty")]
    pub unread_languages: UnreadLanguages,
}

impl Queries<'_> {
    pub fn dependencies(&self, file: FileId) -> anyhow::Result<Dependencies> {
        let graph = self.graph;
        let package = |id: PackageId| &graph.packages[id.0 as usize];
        let needed = || graph.dependencies().filter(|it| it.from == file).map(|it| it.to);
        let dependencies = needed().filter_map(|to| match to {
            Node::Package(id) => Some(package(id).folder.clone()),
            _ => Some(graph.path(graph.file_of(to)?).clone()),
        });
        let all_externals = graph.externals();
        let externals = needed().filter_map(|to| match to {
            Node::External(id) => Some(all_externals[id.0 as usize].to_smolstr()),
            _ => None,
        });
        let dependents = graph.dependencies().filter(|it| match it.to {
            _ if it.from == file => false,
            Node::Package(id) => package(id).files.contains(&file),
            to => to == Node::File(file),
        });
        let dependents = dependents.map(|it| graph.path(it.from).clone()).dedup().collect_vec();
        self.ensure_read(file, !dependents.is_empty() || needed().next().is_some())?;
        Ok(Dependencies {
            file: graph.path(file).clone(),
            dependencies: dependencies.sorted().dedup().collect(),
            externals: externals.sorted().dedup().collect(),
            unread_languages: self.unread_languages(dependents.len()),
            dependents,
        })
    }
}
