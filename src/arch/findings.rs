//! Puts judgements, and faults of the layers and the baseline, into words.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use smol_str::{SmolStr, ToSmolStr};

use super::{
    ConfigError,
    baseline::{Identity, Repos, Stale},
    config::LayerId,
    elements::Elements,
    judge::Judgement,
    membership::Membership,
};
use crate::{
    extract::graph::Node,
    facts::{End, Finding, FindingKind, Rule, Severity},
};

pub fn identity(elements: &Elements, judgement: &Judgement) -> Identity {
    // A file keeps its fingerprint when it gains a second symbol.
    let hashed =
        |precise, shown| elements.name(if let Node::File(_) = precise { precise } else { shown });
    let repo = |node| elements.repo(node).unwrap_or_default();
    Identity {
        rule: judgement.rule.map_or("allowed", Into::into).into(),
        source: hashed(judgement.edge.source, judgement.source),
        target: hashed(judgement.edge.target, judgement.target),
        edge_type: SmolStr::new_static(judgement.edge.edge_type.into()),
        repos: Repos::new(repo(judgement.source), repo(judgement.target)),
    }
}

pub fn of_judgement(
    elements: &Elements,
    membership: &Membership,
    judgement: &Judgement,
) -> Finding {
    let Judgement { kind, rule, severity, edge, .. } = *judgement;
    let end = |shown, precise, layer: Option<&LayerId>| End {
        layer: layer.map(|&layer| elements.config.layers[layer].name.clone()),
        layers: several_layers(elements, membership, precise),
        ..elements.end(shown)
    };
    let mut source = end(judgement.source, edge.source, Some(&judgement.layer));
    let mut target = end(judgement.target, edge.target, judgement.toward.first());
    let is_inherited = matches!(judgement.via.first(), Some(Node::Symbol(_)));
    if !is_inherited {
        source.line = Some(edge.line).filter(|&line| line > 0);
        source.line_file =
            Some(elements.path(edge.source).into()).filter(|file| *file != source.file);
    }
    target.line = declaration_line(elements, judgement.target);

    let (from, to) = (&source.element, &target.element);
    let layer = &elements.config.layers[judgement.layer].name;
    let toward = layer_names(elements, &judgement.toward).join(", ");
    let mut message = match rule {
        None => format!("{from} depends on {to} ({layer} → {toward})"),
        Some(Rule::Uncovered) => format!("{from} ({layer}) depends on {to}, which is in no layer"),
        Some(Rule::InternalElement) => {
            format!("{from} must not depend on {to} (internal to {toward}, used from {layer})")
        }
        Some(Rule::PrivateLayer) => {
            format!("{from} must not depend on {to} (private to {toward}, used from {layer})")
        }
        Some(_) => format!("{from} must not depend on {to} ({layer} may not use {toward})"),
    };
    let via: Vec<_> = judgement.via.iter().map(|&node| elements.name(node)).collect();
    if !via.is_empty() {
        let how = if is_inherited { "inherited" } else { "reached" };
        message += &format!(", {how} through {}", via.join(" → "));
    }
    Finding {
        source: Some(source),
        target: Some(target),
        edge_type: Some(SmolStr::new_static(edge.edge_type.into())),
        verifiability: Some(if judgement.inferred { "inferred" } else { "exact" }.into()),
        edges: Some(judgement.edges),
        fingerprint: identity(elements, judgement).fingerprint(),
        via,
        ..Finding::new(kind, rule, severity, message)
    }
}

/// One for each top-level symbol, external, or symbol-less file at an edge, that has several layers.
pub fn multi_layer(elements: &Elements, membership: &Membership) -> Vec<Finding> {
    let mut at_edge: FixedBitSet = elements.empty_set();
    let ends = elements.edges.iter().flat_map(|edge| [edge.source, edge.target]);
    at_edge.extend(ends.map(|end| elements.index(end)));
    let is_reported = |&node: &Node| match node {
        Node::File(file) => at_edge[file.index()] && elements.top_level(file).next().is_none(),
        Node::Symbol(symbol) => elements.graph.symbol(symbol).parent.is_none(),
        Node::Package(_) | Node::External(_) => true,
    };
    let shared = elements.present.ones().filter(|&index| membership.of(index).layers.len() > 1);
    let ends = shared.map(|index| elements.node(index)).filter(is_reported).map(|node| End {
        layers: several_layers(elements, membership, node),
        line: declaration_line(elements, node),
        ..elements.end(node)
    });
    let kind = match elements.config.settings.strict_layers {
        true => FindingKind::Error,
        false => FindingKind::Warning,
    };
    let ecosystem = |end: &End| end.external.as_ref().map(|external| external.ecosystem.clone());
    let finding = |end: End| {
        let message = format!("{} is in several layers: {}", end.element, end.layers.join(", "));
        let finding = about(kind, Rule::MultiLayer, &end.element, message);
        Finding { source: Some(end), ..finding }
    };
    ends.unique_by(|end| (end.element.clone(), end.file.clone(), ecosystem(end)))
        .map(finding)
        .collect()
}

pub fn empty_layers(elements: &Elements, membership: &Membership) -> Vec<Finding> {
    let finding = |layer: LayerId| {
        let name = &elements.config.layers[layer].name;
        let message = format!("layer {name} is empty: its selectors match nothing in scope");
        Finding {
            layer: Some(name.clone()),
            ..about(FindingKind::Warning, Rule::EmptyLayer, name, message)
        }
    };
    let layers = elements.config.proper_layers();
    layers.filter(|&layer| membership.members[layer].is_clear()).map(finding).collect()
}

pub fn unlayered_file(path: &SmolStr) -> Finding {
    let message = format!("{path} is in no layer, so nothing that it uses is judged");
    Finding {
        source: Some(End { element: path.clone(), file: path.clone(), ..End::default() }),
        ..about(FindingKind::Uncovered, Rule::UnlayeredFile, path, message)
    }
}

/// `end` gives the end of a finding for the name of an element, which may be gone.
pub fn stale_baseline(
    stale: &[Stale],
    baseline_file: &str,
    end: impl Fn(&SmolStr) -> End,
) -> Vec<Finding> {
    let finding = |Stale { fingerprint, identity }: &Stale| {
        let entry = match identity {
            Some(Identity { source, target, .. }) => format!("{source} → {target}"),
            None => fingerprint.to_string(),
        };
        let message = format!(
            "Stale baseline entry {entry}: no violation matches it; remove it from {baseline_file} with --prune-baseline"
        );
        let edge_type = identity.as_ref().map(|identity| identity.edge_type.clone());
        Finding {
            source: identity.as_ref().map(|identity| end(&identity.source)),
            target: identity.as_ref().map(|identity| end(&identity.target)),
            edge_type: edge_type.filter(|edge_type| !edge_type.is_empty()),
            ..about(FindingKind::Error, Rule::StaleBaseline, fingerprint, message)
        }
    };
    stale.iter().map(finding).collect()
}

pub fn of_config_error(error: &ConfigError) -> Finding {
    let message = error.to_string();
    Finding {
        layer: error.layer.clone(),
        ..about(FindingKind::Error, error.rule, &message, message.clone())
    }
}

/// Orders by kind, rule, source, target and edge type.
pub fn sort(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> impl Ord {
        let [source, target] = [&finding.source, &finding.target].map(Option::as_ref);
        let elements = [source, target].map(|end| end.map(|end| &end.element));
        let places = [source, target]
            .map(|end| end.map(|end| (&end.file, &end.layer, end.line, &end.line_file)));
        (finding.kind, finding.rule, elements, &finding.edge_type, places)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}

pub fn layer_names(elements: &Elements, layers: &[LayerId]) -> Vec<SmolStr> {
    layers.iter().map(|&layer| elements.config.layers[layer].name.clone()).collect()
}

/// A warning or error that is about one thing, and not a dependency.
fn about(kind: FindingKind, rule: Rule, subject: &str, message: String) -> Finding {
    let severity = if kind == FindingKind::Error { Severity::Error } else { Severity::Warn };
    let identity =
        Identity { rule: rule.to_smolstr(), source: subject.into(), ..Identity::default() };
    Finding {
        fingerprint: identity.fingerprint(),
        ..Finding::new(kind, Some(rule), severity, message)
    }
}

fn several_layers(elements: &Elements, membership: &Membership, node: Node) -> Vec<SmolStr> {
    let layers = &membership.of(elements.index(node)).layers;
    if layers.len() > 1 { layer_names(elements, layers) } else { Vec::new() }
}

fn declaration_line(elements: &Elements, node: Node) -> Option<u32> {
    let Node::Symbol(symbol) = node else { return None };
    Some(elements.graph.symbol(symbol).line)
}
