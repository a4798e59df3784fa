//! The smells that concern any file in scope, whether it has a layer or not.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Evidence, smell};
use crate::{
    arch::roles,
    extract::{
        graph::{Edge, EdgeType, Node, SymbolId},
        workspace::{FileId, paths},
    },
    facts::{Smell, SmellType},
};

pub fn deprecated_usage(&Evidence { elements, .. }: &Evidence) -> Vec<Smell> {
    let is_deprecated = |&symbol: &SymbolId| elements.has_tag(symbol, |tag, _| tag == "deprecated");
    let deprecated_around = |node| match node {
        Node::Symbol(symbol) => {
            elements.lineage(symbol).filter(is_deprecated).last().map(Node::Symbol)
        }
        _ => None,
    };
    let usage = |edge: &Edge| {
        let (used, user) = (deprecated_around(edge.target)?, elements.shown(edge.source));
        let is_excused = elements.shown(used) == user
            || deprecated_around(edge.source).or(deprecated_around(user)).is_some();
        (!is_excused).then_some((user, used))
    };
    let usages: BTreeSet<(Node, Node)> = elements.edges.iter().filter_map(usage).collect();
    let describe = |(user, used)| {
        let description =
            format!("{} uses {}, which is deprecated", elements.name(user), elements.name(used));
        smell(
            SmellType::DeprecatedUsage,
            description,
            &[elements.path(user), elements.path(used)],
            Vec::new(),
        )
    };
    usages.into_iter().map(describe).collect()
}

/// `undeclared-dependency` and `dev-dependency-in-prod`.
pub fn packages(&Evidence { elements, .. }: &Evidence) -> Vec<Smell> {
    let mut found = BTreeSet::new();
    for edge in &elements.graph.edges {
        let Node::External(external) = edge.target else { continue };
        let (external, file) = (elements.graph.external(external), elements.path(edge.source));
        let Some(package) = &external.package else { continue };
        if !elements.in_scope(edge.source)
            || (edge.type_only && !elements.config.settings.type_only)
        {
            continue;
        }
        let mut note = |smell_type, fault| {
            found.insert((smell_type, file, package, external.ecosystem, fault));
        };
        if external.direct == Some(false) {
            note(SmellType::UndeclaredDependency, "no manifest lists it");
        }
        if external.dev == Some(true) && !roles::is_tooling(file) {
            note(SmellType::DevDependencyInProd, "it is for development only");
        }
    }
    let describe = |(smell_type, file, package, ecosystem, fault)| {
        let description = format!("{file} uses {package} ({ecosystem}), but {fault}");
        smell(smell_type, description, &[file], Vec::new())
    };
    found.into_iter().map(describe).collect()
}

pub fn orphans(&Evidence { elements, membership, .. }: &Evidence) -> Vec<Smell> {
    let graph = elements.graph;
    // Go code is reached by folder, the rest by file.
    let unit = |node| match (node, elements.path(node)) {
        (Node::Package(package), _) => graph.package(package).folder.as_str(),
        (_, path) if path.ends_with(".go") => paths::parent(path),
        (_, path) => path,
    };
    let is_java = |node| elements.path(node).ends_with(".java");
    let internal = graph.edges.iter().filter(|edge| {
        // A Java class needs no import to use the constants of its neighbours.
        !matches!(edge.target, Node::External(_))
            && (edge.edge_type != EdgeType::Reference || is_java(edge.target))
    });
    let crossings =
        internal.map(|edge| (unit(edge.source), unit(edge.target))).filter(|(from, to)| from != to);
    let mains = graph.symbols.iter().filter(|symbol| {
        // Frameworks find Java classes by their annotations.
        let mut annotations = symbol.details.iter().flat_map(|details| &details.decorators);
        (symbol.name == "main" && symbol.kind.is_function())
            || (is_java(Node::File(symbol.file))
                && symbol.parent.is_none()
                && annotations
                    .any(|it| !it.starts_with("java.lang.") && !it.starts_with("lombok.")))
    });
    let reached: FxHashSet<&str> =
        crossings.map(|(_, to)| to).chain(mains.map(|main| unit(Node::File(main.file)))).collect();
    let is_orphan = |&file: &FileId| {
        membership.of(file.index()).layers.is_empty()
            && elements.top_level(file).next().is_some()
            && !reached.contains(unit(Node::File(file)))
            && !roles::needs_no_importer(elements.workspace.path(file))
    };
    let describe = |file| {
        let path = elements.workspace.path(file);
        smell(
            SmellType::OrphanElement,
            format!("{path} is in no layer, and nothing depends on it"),
            &[path],
            Vec::new(),
        )
    };
    elements.files().filter(is_orphan).map(describe).collect()
}
