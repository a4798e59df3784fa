//! Extracts the part of the graph that a configuration needs, and no more.

use rustc_hash::FxHashSet;

use super::{
    config::{
        Config, EdgeTypes,
        selector::{FileTest, Selector},
    },
    elements::Elements,
    membership::Membership,
};
use crate::extract::{
    Needs, Project,
    graph::{EdgeType, Graph},
    manifests::PackageJson,
    packages::Ecosystem,
    workspace::{FileId, Language, Workspace},
};

/// How much the caller wants to know. Each level includes the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The findings between layers, and the number of the others.
    Layers,
    /// The names of elements without a layer.
    Scope,
    /// Every edge into a file, from anywhere.
    Everything,
}

pub fn graph(project: &Project, config: &Config, detail: Detail) -> anyhow::Result<Graph> {
    let (workspace, settings) = (&project.workspace, &config.settings);
    if detail == Detail::Everything || needs_backends(config) {
        return project.graph(Needs::ALL);
    }
    if needs_components(workspace, config) {
        return project.graph(Needs::COMPONENTS);
    }
    let references = settings.types.exceeds(EdgeTypes::IMPORTS)
        || settings.inherit_dependencies
        || has_auto_imports(workspace)
        || config.has_test(|test| matches!(test, Selector::Type(_)));

    // The files whose edges can be judged.
    let mut sources = config.scope.clone();
    if detail == Detail::Layers && !references && !config.has_test(depends_on_graph) {
        let no_graph = Graph::default();
        let membership = Membership::new(&Elements::new(project, &no_graph, config));
        for file in config.scope.ones().filter(|&file| membership.of(file).layers.is_empty()) {
            sources.remove(file);
        }
    }
    let languages = sources.ones().filter_map(|file| workspace.language(FileId(file as u32)));
    let ecosystems: FxHashSet<Ecosystem> = languages.map(Ecosystem::of).collect();
    let is_needed = |path: &str| {
        if workspace.find(path).is_some_and(|file| sources[file.index()]) {
            return true;
        }
        // Other files of the language take part in resolving names, and imports in PHP, Go and Java.
        Language::of(path).is_some_and(|language| {
            ecosystems.contains(&Ecosystem::of(language))
                && (references || matches!(language, Language::Php | Language::Go | Language::Java))
        })
    };
    let selects_symbols = config.has_test(|test| matches!(test, Selector::Symbol(_)));
    let needs =
        Needs::OUTLINES | Needs::IMPORTS.when(selects_symbols) | Needs::REFERENCES.when(references);
    Ok(project.run_on_files(needs, &is_needed)?.graph)
}

fn needs_backends(config: &Config) -> bool {
    let across_the_stack = [EdgeType::Http, EdgeType::Route, EdgeType::Middleware];
    across_the_stack.into_iter().any(|edge_type| config.settings.types.has(edge_type))
        || config.has_test(|test| matches!(test, Selector::File(FileTest::Framework(..))))
}

fn needs_components(workspace: &Workspace, config: &Config) -> bool {
    let types = config.settings.types;
    let is_vue = |file| workspace.language(file) == Some(Language::Vue);
    let is_judged_script = |file: FileId| {
        config.scope[file.index()] && workspace.language(file).is_some_and(Language::is_script)
    };
    // Some calls take Vue's model to resolve, and the verdict must not depend on the detail.
    let judges_vue_calls = types.exceeds(EdgeTypes::IMPORTS)
        && workspace.files().any(is_vue)
        && workspace.files().any(is_judged_script);
    judges_vue_calls || types.exceeds(EdgeTypes::DEFAULT)
}

/// Finding what a file uses by auto-import takes its references.
fn has_auto_imports(workspace: &Workspace) -> bool {
    let mut manifests =
        workspace.files_named("package.json").flat_map(|it| PackageJson::read(workspace, it));
    manifests
        .any(|it| ["nuxt", "unplugin-auto-import"].iter().any(|tool| it.dependency(tool).is_some()))
}

fn depends_on_graph(test: &Selector) -> bool {
    matches!(test, Selector::Symbol(_) | Selector::External(_))
}
