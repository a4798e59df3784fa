//! The smells that come from judged dependencies.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use smol_str::{SmolStr, ToSmolStr};

use super::{Evidence, smell};
use crate::{
    arch::{baseline::Skipper, config::LayerId, findings::layer_names, judge::Judgement, profile},
    extract::graph::Node,
    facts::{FindingKind, Rule, Severity, Smell, SmellSeverity, SmellType},
};

/// A source file with a target file or external.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair<'a> {
    source: &'a str,
    /// Empty for an external.
    target_file: &'a str,
    target: SmolStr,
}

fn pair<'a>(evidence: &Evidence<'a>, judgement: &Judgement) -> Pair<'a> {
    let elements = evidence.elements;
    let target_file = elements.path(judgement.target);
    let target = match judgement.target {
        Node::External(_) => elements.name(judgement.target),
        _ => target_file.into(),
    };
    Pair { source: elements.path(judgement.source), target_file, target }
}

fn of_kind<'a>(evidence: &Evidence<'a>, kind: FindingKind) -> impl Iterator<Item = &'a Judgement> {
    evidence.judgements.iter().filter(move |judgement| judgement.kind == kind)
}

pub fn violations(evidence: &Evidence) -> Vec<Smell> {
    let mut groups: BTreeMap<Pair, Vec<&Judgement>> = BTreeMap::new();
    for judgement in of_kind(evidence, FindingKind::Violation) {
        groups.entry(pair(evidence, judgement)).or_default().push(judgement);
    }
    let reason = |judgement: &&Judgement| {
        let toward = layer_names(evidence.elements, &judgement.toward).join(", ");
        let rule = judgement.rule.map(|rule| rule.to_smolstr()).unwrap_or_default();
        format!("{} → {toward}: {rule}", evidence.layers[judgement.layer].name)
    };
    let group_smell = |(Pair { source, target_file, target }, group): (Pair, Vec<&Judgement>)| {
        let leaks = target_file.is_empty()
            && group.iter().all(|judgement| judgement.rule == Some(Rule::PrivateLayer));
        let smell_type = if leaks { SmellType::VendorLeak } else { SmellType::LayerViolation };
        let reasons = group.iter().map(reason).sorted().dedup().join("; ");
        let description = format!("{source} must not depend on {target} ({reasons})");
        let mut smell = smell(smell_type, description, &[source, target_file], Vec::new());
        if group.iter().all(|judgement| judgement.severity != Severity::Error) {
            smell.severity = SmellSeverity::Warning;
        }
        smell
    };
    groups.into_iter().map(group_smell).collect()
}

/// The arcs of the layer graph.
pub fn layer_graph(evidence: &Evidence) -> BTreeSet<(LayerId, LayerId)> {
    evidence
        .judgements
        .iter()
        .flat_map(|judgement| profile::arcs(evidence.elements, judgement))
        .collect()
}

pub fn cycles(evidence: &Evidence) -> Vec<Smell> {
    let graph: DiGraphMap<LayerId, ()> = layer_graph(evidence).into_iter().collect();
    let cycle = |mut knot: Vec<LayerId>| {
        knot.sort_unstable();
        let layers = layer_names(evidence.elements, &knot);
        let description = format!("Layers {} depend on each other in a cycle", layers.join(", "));
        smell(SmellType::LayerCycle, description, &[], layers)
    };
    tarjan_scc(&graph).into_iter().filter(|knot| knot.len() > 1).map(cycle).collect()
}

pub fn skipped_layers(evidence: &Evidence) -> Vec<Smell> {
    let rules = &evidence.elements.config.rules;
    // A loop of `+` entries is a fault of the configuration, so every chain ends.
    let next = |&layer: &LayerId| rules.plus_targets(layer).exactly_one().ok();
    let route = |&(from, to): &(LayerId, LayerId)| {
        let chain: Vec<LayerId> = std::iter::successors(next(&from), next).collect();
        let before = &chain[..chain.iter().position(|&layer| layer == to)?];
        let passed: Vec<_> =
            before.iter().copied().filter(|&layer| evidence.layers[layer].elements > 0).collect();
        let is_named =
            rules.own[from].iter().chain(&rules.shared).any(|entry| entry.named() == Some(to));
        (!is_named && !passed.is_empty())
            .then(|| ((from, to), [&[from], &passed[..], &[to]].concat()))
    };
    let routes: BTreeMap<_, _> = layer_graph(evidence).iter().filter_map(route).collect();
    let skips = of_kind(evidence, FindingKind::Allowed).flat_map(|judgement| {
        let taken = judgement.toward.iter().filter_map(|&to| routes.get(&(judgement.layer, to)));
        taken.map(|route| (pair(evidence, judgement), route))
    });
    let skip = |(Pair { source, target_file, target }, route): (Pair, &Vec<LayerId>)| {
        let layers = layer_names(evidence.elements, route);
        let passed = layers[1..layers.len() - 1].join(", ");
        let description =
            format!("{source} skips {passed} to reach {target} ({})", layers.join(" → "));
        smell(SmellType::LayerSkip, description, &[source, target_file], layers)
    };
    skips.sorted().dedup_by(|a, b| a.0 == b.0).map(skip).collect()
}

pub fn baseline_debt(evidence: &Evidence) -> Vec<Smell> {
    let baselined = evidence
        .judgements
        .iter()
        .filter(|judgement| judgement.skipped_by == Some(Skipper::Baseline));
    let debt = |(layer, count): (LayerId, usize)| {
        let name = &evidence.layers[layer].name;
        let noun = if count == 1 { "violation" } else { "violations" };
        smell(
            SmellType::BaselineDebt,
            format!("Layer {name} has {count} baselined {noun}"),
            &[],
            vec![name.clone()],
        )
    };
    baselined.counts_by(|judgement| judgement.layer).into_iter().map(debt).collect()
}
