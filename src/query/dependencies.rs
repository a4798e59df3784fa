//! `deps`: what a file needs, and which files need it.

use itertools::Itertools;
use serde::Serialize;
use smol_str::{SmolStr, ToSmolStr};

use super::Queries;
use crate::extract::{
    graph::{Node, PackageId},
    workspace::FileId,
};

#[derive(Debug, Serialize)]
pub struct Dependencies {
    pub file: SmolStr,
    /// Files, and for Go the folders of packages.
    pub dependencies: Vec<SmolStr>,
    pub externals: Vec<SmolStr>,
    pub dependents: Vec<SmolStr>,
}

impl Queries<'_> {
    pub fn dependencies(&self, file: FileId) -> Dependencies {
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
        Dependencies {
            file: graph.path(file).clone(),
            dependencies: dependencies.sorted().dedup().collect(),
            externals: externals.sorted().dedup().collect(),
            dependents: dependents.map(|it| graph.path(it.from).clone()).dedup().collect(),
        }
    }
}
