//! Resolves names between files into one symbol graph.

mod model;

pub use self::model::*;
use super::{analyses::Analyses, modules::Modules, packages::Packages, workspace::Workspace};

pub fn link(
    workspace: &Workspace,
    _analyses: &Analyses,
    _modules: &Modules,
    _packages: &Packages,
) -> Graph {
    Graph { paths: workspace.paths().to_vec(), ..Graph::default() }
}
