//! Measures the layers, and the dependencies between them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    LayerEdge, LayerProfile, config::LayerId, elements::Elements, judge::Judgement,
    membership::Membership,
};
use crate::{
    extract::graph::{Node, SymbolKind},
    facts::{FindingKind, Severity},
};

/// The arcs that a finding adds to the layer graph.
pub fn arcs(
    elements: &Elements,
    judgement: &Judgement,
) -> impl Iterator<Item = (LayerId, LayerId)> {
    let connects = matches!(judgement.kind, FindingKind::Allowed | FindingKind::Violation);
    let targets =
        judgement.toward.iter().filter(move |&&to| connects && !elements.config.layers[to].overlay);
    targets.map(|&to| (judgement.layer, to))
}

pub fn layers(
    elements: &Elements,
    membership: &Membership,
    judgements: &[Judgement],
) -> Vec<LayerProfile> {
    let count = elements.config.layers.len();
    let (mut afferent, mut efferent) =
        (vec![FxHashSet::default(); count], vec![FxHashSet::default(); count]);
    let mut uncovered = vec![0; count];
    for judgement in judgements {
        uncovered[judgement.layer] += usize::from(judgement.kind == FindingKind::Uncovered);
        let file = elements.graph.file_of(judgement.source);
        for (from, to) in arcs(elements, judgement) {
            efferent[from].insert(file);
            afferent[to].insert(file);
        }
    }
    let ratio =
        |part: usize, whole: usize| if whole == 0 { 0.0 } else { part as f64 / whole as f64 };
    let profile = |id: LayerId| {
        let (layer, members) = (&elements.config.layers[id], &membership.members[id]);
        let kinds: Vec<SymbolKind> = (members.ones())
            .filter_map(|index| match elements.node(index) {
                Node::Symbol(symbol) => Some(elements.graph.symbol(symbol)),
                _ => None,
            })
            .filter_map(|symbol| symbol.parent.is_none().then_some(symbol.kind))
            .collect();
        let among =
            |wanted: &[SymbolKind]| kinds.iter().filter(|kind| wanted.contains(kind)).count();
        let abstract_types = among(&[SymbolKind::Interface, SymbolKind::Trait]);
        let types =
            abstract_types + among(&[SymbolKind::Class, SymbolKind::Struct, SymbolKind::Enum]);
        let files = members.count_ones(..elements.file_count());
        let externals = members.count_ones(elements.first_external()..elements.first_package());
        let (afferent, efferent) = (afferent[id].len(), efferent[id].len());
        LayerProfile {
            name: layer.name.clone(),
            elements: files + kinds.len() + externals,
            files,
            overlay: layer.overlay,
            uncovered: uncovered[id],
            afferent,
            efferent,
            instability: ratio(efferent, afferent + efferent),
            types,
            abstract_types,
            abstractness: ratio(abstract_types, types),
            description: layer.description.clone(),
            group: layer.group.clone(),
            color: layer.color.clone(),
        }
    };
    (0..count).map(profile).collect()
}

pub fn layer_edges(elements: &Elements, judgements: &[Judgement]) -> Vec<LayerEdge> {
    let name = |layer: LayerId| elements.config.layers[layer].name.clone();
    let mut edges = BTreeMap::new();
    for judgement in judgements {
        for &to in &judgement.toward {
            let new =
                || LayerEdge { from: name(judgement.layer), to: name(to), ..LayerEdge::default() };
            let edge = edges.entry((judgement.layer, to)).or_insert_with(new);
            *match (judgement.kind, judgement.severity) {
                (FindingKind::Skipped, _) => &mut edge.skipped,
                (_, Severity::Info) => &mut edge.allowed,
                (_, Severity::Warn) => &mut edge.warnings,
                (_, Severity::Error) => &mut edge.violations,
            } += 1;
        }
    }
    edges.into_values().collect()
}
