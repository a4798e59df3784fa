//! Resolves names between files into one symbol graph.

mod evaluator;
mod file_links;
mod go;
mod index;
mod js;
mod model;
mod php;
mod python;
mod resolver;
#[cfg(test)]
mod tests;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

pub use self::model::*;
pub(super) use self::resolver::paths_in_common;
use self::{file_links::FileLinks, index::Index, resolver::Resolvers};
use super::{analyses::Analyses, modules::Modules, packages::Packages, workspace::Workspace};

pub fn link(
    workspace: &Workspace,
    analyses: &Analyses,
    modules: &Modules,
    packages: &Packages,
) -> Graph {
    let mut index = Index::new(workspace, analyses);
    let go = go::Go::new(&index, packages);
    go.attach_methods(&mut index);
    index.index_members();
    let php = php::Php::new(&index, packages);
    let python = python::Python::new(&index, packages);
    let js = js::Js::new(modules, packages);

    let resolvers = Resolvers::new(&index, [&php, &python, &go, &js]);
    let link_file = |(file, summary)| file_links::link_file(&resolvers, file, summary);
    let files: Vec<_> = index.par_summaries().map(link_file).collect();

    let mut graph = Graph {
        paths: workspace.paths().to_vec(),
        packages: go.into_packages(),
        symbols: index.symbols,
        ..Graph::default()
    };
    merge(&mut graph, files);
    name_bases(&mut graph);
    go::mark_test_only_modules(&mut graph);
    graph
}

fn merge(graph: &mut Graph, files: Vec<FileLinks>) {
    let mut externals = IndexSet::<_, FxBuildHasher>::default();
    graph.edges.reserve_exact(files.iter().map(|file| file.edges.len()).sum());
    for file in files {
        let intern = |external| ExternalId(externals.insert_full(external).0 as u32);
        let ids: Vec<_> = file.externals.into_iter().map(intern).collect();
        let renumber = |node| match node {
            Node::External(id) => Node::External(ids[id.0 as usize]),
            _ => node,
        };
        let edges = file.edges.into_iter();
        graph.edges.extend(edges.map(|edge| Edge { target: renumber(edge.target), ..edge }));
        let dependencies = file.dependencies.into_iter();
        graph.dependencies.extend(dependencies.map(|it| Dependency { to: renumber(it.to), ..it }));
        for (symbol, details) in file.details {
            graph.symbols[symbol.0 as usize].details = Some(details);
        }
        graph.namespaces.extend(file.namespaces);
        graph.diagnostics.extend(file.diagnostics);
    }
    graph.externals = externals.into_iter().collect();
}

/// Gives the bases that the workspace declares their qualified names.
fn name_bases(graph: &mut Graph) {
    for index in 0..graph.symbols.len() {
        let Some(mut details) = graph.symbols[index].details.take() else { continue };
        for base in &mut details.bases {
            if let Some(symbol) = base.symbol {
                base.name = graph.qualified_name(symbol).into();
            }
        }
        graph.symbols[index].details = Some(details);
    }
}
