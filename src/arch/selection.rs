//! Evaluates a selector on all elements at once.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ancestry,
    config::selector::{FileTest, Selector, Side, SymbolTest, TypeName, TypeTest},
    elements::Elements,
    externals, roles,
};
use crate::extract::{
    graph::{Base, Naming, Node, SymbolId},
    workspace::{FileId, paths},
};

/// The elements for which a selector says yes, and no. For the rest it does not apply.
struct Answers {
    yes: FixedBitSet,
    no: FixedBitSet,
}

/// The elements in scope for which `selector` says yes. `members` holds the layers that it names.
pub fn select(elements: &Elements, selector: &Selector, members: &[FixedBitSet]) -> FixedBitSet {
    let mut selected = answer(elements, selector, members).yes;
    selected.intersect_with(&elements.present);
    selected
}

fn answer(elements: &Elements, selector: &Selector, members: &[FixedBitSet]) -> Answers {
    let (symbols, externals) = (elements.file_count(), elements.first_external());
    let (yes, applies) = match selector {
        Selector::Not(inner) => return answer(elements, inner, members).negated(),
        Selector::All(inner) => {
            return all(elements, inner.iter().map(|inner| answer(elements, inner, members)));
        }
        Selector::Any(inner) => {
            let denials = inner.iter().map(|inner| answer(elements, inner, members).negated());
            return all(elements, denials).negated();
        }
        Selector::Layer(layers) => {
            let mut yes = elements.empty_set();
            layers.iter().for_each(|&layer| yes.union_with(&members[layer]));
            (yes, 0..elements.first_package())
        }
        Selector::File(test) => (files(elements, test), 0..externals),
        Selector::Symbol(test) => (
            symbols_where(elements, |symbol| symbol_fits(elements, test, symbol)),
            symbols..externals,
        ),
        Selector::Type(test) => (types_and_members(elements, test), symbols..externals),
        Selector::External(test) => {
            let mut yes = elements.empty_set();
            let all = (externals..).zip(&elements.graph.externals);
            yes.extend(
                all.filter(|(_, external)| externals::fits(test, external)).map(|(index, _)| index),
            );
            (yes, externals..elements.first_package())
        }
    };
    let mut no = elements.empty_set();
    no.insert_range(applies);
    no.difference_with(&yes);
    Answers { yes, no }
}

impl Answers {
    fn negated(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

fn all(elements: &Elements, parts: impl Iterator<Item = Answers>) -> Answers {
    let mut all = Answers { yes: elements.present.clone(), no: elements.empty_set() };
    for part in parts {
        all.yes.intersect_with(&part.yes);
        all.no.union_with(&part.no);
    }
    all
}

/// The files that pass a test, with their symbols.
fn files(elements: &Elements, test: &FileTest) -> FixedBitSet {
    let Elements { graph, workspace, .. } = elements;
    let mut players = FxHashSet::default();
    if let FileTest::Framework(side, types) = test {
        let edges = graph.edges.iter().filter(|edge| types.contains(&edge.edge_type));
        players.extend(edges.filter_map(|edge| match side {
            Side::Source => graph.file_of(edge.source),
            Side::Target => graph.file_of(edge.target),
        }));
    }
    let fits = |&file: &FileId| {
        let path = workspace.path(file);
        match test {
            FileTest::Path(pattern) => pattern.fits(path),
            FileTest::Language(language) => workspace.language(file) == Some(*language),
            FileTest::Repo(name) => elements
                .repo(Node::File(file))
                .is_some_and(|repo| name.fits(paths::file_name(repo))),
            FileTest::WorkspacePackage(name) => {
                elements.packages.manifest_name(file).is_some_and(|package| name.fits(&package))
            }
            FileTest::Role(role) => roles::role(path) == Some(*role),
            FileTest::Cluster(name) => paths::ancestors(path)
                .any(|folder| !folder.is_empty() && name.fits(&folder.replace('/', "."))),
            FileTest::Framework(..) => players.contains(&file),
        }
    };
    let mut yes = elements.empty_set();
    for file in elements.files().filter(fits) {
        yes.insert(file.index());
        yes.insert_range(elements.symbol_range(file));
    }
    yes
}

fn symbols_where(elements: &Elements, fits: impl Fn(SymbolId) -> bool + Sync) -> FixedBitSet {
    let symbols = (0..elements.graph.symbols.len() as u32).into_par_iter().map(SymbolId);
    let index = |symbol| elements.index(Node::Symbol(symbol));
    let chosen = symbols.filter(|&symbol| elements.present.contains(index(symbol)) && fits(symbol));
    let mut yes = elements.empty_set();
    yes.extend(chosen.map(index).collect::<Vec<_>>());
    yes
}

fn symbol_fits(elements: &Elements, test: &SymbolTest, id: SymbolId) -> bool {
    let symbol = elements.graph.symbol(id);
    match test {
        SymbolTest::Name(name, kinds) => {
            kinds.as_ref().is_none_or(|kinds| kinds.contains(&symbol.kind))
                && name.fits(&elements.graph.qualified_name(id))
        }
        SymbolTest::DocTag(wanted, value) => elements.has_tag(id, |tag, text| {
            tag == wanted && value.as_ref().is_none_or(|value| value.fits(text))
        }),
        SymbolTest::Decorator(wanted) => (symbol.details.iter())
            .flat_map(|details| &details.decorators)
            .any(|decorator| ends_in(decorator, wanted)),
    }
}

fn types_and_members(elements: &Elements, test: &TypeTest) -> FixedBitSet {
    let graph = elements.graph;
    let is_type = |&symbol: &SymbolId| graph.symbol(symbol).kind.is_type();
    let types = (0..graph.symbols.len() as u32).map(SymbolId).filter(is_type);
    let chosen: FxHashSet<SymbolId> = match test {
        TypeTest::Ancestor(descent, name) => {
            let fits = |text: &str| match name {
                TypeName::FinalSegments(wanted) => ends_in(&text.to_lowercase(), wanted),
                TypeName::Regex(pattern) => pattern.fits(text),
            };
            let named = |base: &Base| fits(&base.name);
            types.filter(|&symbol| ancestry::has_ancestor(graph, symbol, *descent, named)).collect()
        }
        TypeTest::Depth(links) => {
            let mut known = FxHashMap::default();
            types.filter(|&symbol| ancestry::depth(graph, symbol, &mut known) >= *links).collect()
        }
        TypeTest::Member(name) => (graph.symbols.iter())
            .filter_map(|member| member.parent.filter(|_| name.fits(&member.name)))
            .collect(),
    };
    symbols_where(elements, |symbol| {
        elements.lineage(symbol).filter(is_type).any(|owner| chosen.contains(&owner))
    })
}

/// Whether `name` is `end`, or ends in it at a namespace boundary.
fn ends_in(name: &str, end: &str) -> bool {
    let rest = name.strip_suffix(end);
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['\\', '.', '/', '#', ':']))
}
