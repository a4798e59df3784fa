//! Resolves names between files into one symbol graph.

mod calls;
mod evaluator;
mod file_links;
mod go;
mod go_modules;
mod go_values;
mod index;
mod java;
mod js;
mod js_values;
mod members;
mod model;
mod naming;
mod narrowing;
mod offers;
mod php;
mod php_classes;
mod python;
mod python_classes;
mod python_layout;
mod python_values;
mod relink;
mod relisting;
mod resolver;
mod stars;
#[cfg(test)]
mod tests;
mod uses;
mod value;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

pub(super) use self::java::{AnnotatedClasses, Annotation, Constant, with_annotated_classes};
use self::{
    file_links::FileLinks,
    index::{Index, symbols_of},
    offers::{Offers, offers_of},
    resolver::Resolvers,
};
pub(super) use self::{
    go_modules::GoModules,
    python::PythonModules,
    relink::{Renumbering, Traces, relink},
    resolver::paths_in_common,
    uses::order_sites,
};
pub use self::{model::*, naming::Naming, php_classes::PhpClasses};
use super::{
    analyses::Analyses,
    modules::Modules,
    packages::Packages,
    workspace::{FileId, Workspace},
};

/// What a graph is made from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub workspace: &'a Workspace,
    pub analyses: &'a Analyses,
    pub modules: &'a Modules<'a>,
    pub packages: &'a Packages<'a>,
}

pub(super) fn link(sources: Sources, notes_unresolved: bool) -> Graph {
    let Sources { workspace, analyses, .. } = sources;
    let files: Vec<_> = analyses.files().collect();
    let mut graph = Graph { paths: workspace.paths().to_vec(), ..Graph::default() };
    graph.symbols.reserve_exact(analyses.iter().map(|it| it.1.summary.declarations.len()).sum());
    for &file in &files {
        graph.symbols.extend(symbols_of(sources, file, graph.symbols.len()));
    }
    let offers: Vec<_> = workspace.files().map(|file| offers_of(sources, file)).collect();
    let links = link_files(&mut graph, sources, &offers, &files, notes_unresolved);
    merge(&mut graph, links);
    name_bases(&mut graph);
    go::mark_test_only_modules(&mut graph);
    graph
}

/// Links some files of a graph that has the symbols of all. Go methods get their parents here.
fn link_files(
    graph: &mut Graph,
    sources: Sources,
    offers: &[Offers],
    files: &[FileId],
    notes_unresolved: bool,
) -> Vec<FileLinks> {
    let Sources { modules, packages, .. } = sources;
    let mut index = Index::new(sources, std::mem::take(&mut graph.symbols));
    let go = go::Go::new(&index, packages);
    go.attach_methods(&mut index);
    let php = php::Php::new(&index, offers, packages);
    let python = python::Python::new(&index, packages);
    let js = js::Js::new(&index, offers, modules, packages);
    let java = java::Java::new(&index, offers, packages);

    let resolvers = Resolvers::new(&index, [&php, &python, &go, &java, &js]);
    let links = files
        .par_iter()
        .map(|&file| file_links::link_file(&resolvers, file, notes_unresolved))
        .collect();
    graph.packages = go.into_packages();
    graph.symbols = index.symbols;
    links
}

fn merge(graph: &mut Graph, files: Vec<FileLinks>) {
    let mut externals: IndexSet<_, FxBuildHasher> = graph.externals.drain(..).collect();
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
        let implied = file.implied_imports.into_iter();
        graph.implied_imports.extend(implied.map(|it| Edge { target: renumber(it.target), ..it }));
        graph.missing_imports.extend(file.missing_imports);
        let dependencies = file.dependencies.into_iter();
        graph.dependencies.extend(dependencies.map(|it| Dependency { to: renumber(it.to), ..it }));
        for (symbol, details) in file.details {
            graph.symbols[symbol.0 as usize].details = Some(details);
        }
        graph.namespaces.extend(file.namespaces);
        graph.unresolved.extend(file.unresolved);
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
