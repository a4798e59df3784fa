//! Whether the target of an edge is internal: by a doc tag, or by its language's own markers.

use super::{config::EdgeTypes, elements::Elements};
use crate::extract::{
    graph::{Edge, Node},
    workspace::{Language, paths},
};

pub fn is_internal(elements: &Elements, edge: &Edge) -> bool {
    let settings = &elements.config.settings;
    is_tagged(elements, edge.target, |tag| settings.internal_tags.iter().any(|known| known == tag))
        || (settings.native_markers && is_natively_hidden(elements, edge))
}

/// A tagged symbol, its members, or a file or Go package that holds only tagged symbols.
fn is_tagged(elements: &Elements, node: Node, hides: impl Fn(&str) -> bool) -> bool {
    let tagged = |symbol| elements.has_tag(symbol, |tag, _| hides(tag));
    let only_tagged = |symbols: &mut dyn Iterator<Item = _>| {
        let mut symbols = symbols.peekable();
        symbols.peek().is_some() && symbols.all(tagged)
    };
    match node {
        Node::Symbol(symbol) => elements.lineage(symbol).any(tagged),
        Node::File(file) => only_tagged(&mut elements.top_level(file)),
        Node::Package(package) => only_tagged(
            &mut elements.package_files(package).flat_map(|file| elements.top_level(file)),
        ),
        Node::External(_) => false,
    }
}

fn is_natively_hidden(elements: &Elements, edge: &Edge) -> bool {
    let Elements { graph, packages, .. } = elements;
    let (source, target) = (elements.path(edge.source), elements.path(edge.target));
    // Whether a part of the target's path hides it from outside the folder that holds that part.
    let is_fenced = |hides: fn(&str) -> bool| {
        let parts = std::iter::once(target).chain(paths::ancestors(target));
        (parts.filter(|part| hides(paths::file_name(part))))
            .any(|part| paths::below(paths::parent(part), source).is_none())
    };
    let language = match edge.target {
        Node::Package(_) => Some(Language::Go),
        _ => Language::of(target),
    };
    match (language, edge.target) {
        (Some(Language::Go), _) => is_fenced(|name| name == "internal"),
        (Some(Language::Python), Node::Symbol(symbol)) => {
            source != target
                && elements.lineage(symbol).any(|symbol| is_underscored(&graph.symbol(symbol).name))
        }
        (Some(Language::Python), _) => {
            EdgeTypes::IMPORTS.has(edge.edge_type)
                && is_fenced(|name| is_underscored(paths::stem(name)))
        }
        (Some(language), _) if language.is_script() => {
            let package = |node| graph.file_of(node).and_then(|file| packages.manifest_name(file));
            is_tagged(elements, edge.target, |tag| tag == "internal")
                && package(edge.source) != package(edge.target)
        }
        _ => false,
    }
}

fn is_underscored(name: &str) -> bool {
    name.starts_with('_') && !(name.starts_with("__") && name.ends_with("__"))
}
