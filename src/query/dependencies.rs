//! `deps`: what a file needs, and which files need it.

use itertools::Itertools;
use serde::Serialize;
use smol_str::{SmolStr, ToSmolStr};

use super::Queries;
use crate::extract::{graph::Node, workspace::FileId};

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
        let (mut dependencies, mut externals, mut dependents) =
            (Vec::new(), Vec::new(), Vec::new());
        for dependency in &graph.dependencies {
            match dependency.to {
                Node::External(id) if dependency.from == file => {
                    externals.push(graph.external(id).to_smolstr())
                }
                Node::Package(id) if dependency.from == file => {
                    dependencies.push(graph.package(id).folder.clone())
                }
                Node::File(to) if dependency.from == file => {
                    dependencies.push(graph.path(to).clone())
                }
                Node::Package(id) if graph.package(id).files.contains(&file) => {
                    dependents.push(graph.path(dependency.from).clone())
                }
                Node::File(to) if to == file => {
                    dependents.push(graph.path(dependency.from).clone())
                }
                _ => {}
            }
        }
        let [dependencies, externals, dependents] = [dependencies, externals, dependents]
            .map(|names| names.into_iter().sorted().dedup().collect());
        Dependencies { file: graph.path(file).clone(), dependencies, externals, dependents }
    }
}
