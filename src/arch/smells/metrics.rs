//! The smells that come from counting. Ratios are compared in integers.

use std::collections::BTreeSet;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Evidence, dependencies::layer_graph, smell};
use crate::{
    arch::{
        LayerProfile,
        config::{LayerId, rules::Allowance},
    },
    facts::{Smell, SmellType},
};

/// The most uses that still make an allowance weak.
const WEAK_USES: usize = 2;
/// The distance from the main sequence, in tenths, above which a layer smells.
const MAX_DISTANCE_TENTHS: usize = 7;

/// `dead-allowance` and `weak-allowance`.
pub fn idle_allowances(&Evidence { elements, uses, layers, .. }: &Evidence) -> Vec<Smell> {
    let config = elements.config;
    let counts = uses.iter().counts_by(|&(from, to, ..)| (from, to));
    let count = |from, to| counts.get(&(from, to)).copied().unwrap_or(0);
    let written = |entries: &[Allowance]| -> BTreeSet<LayerId> {
        let named = entries.iter().filter(|entry| !entry.by_family).filter_map(Allowance::named);
        named.filter(|&layer| !layers[layer].overlay).collect()
    };
    let own: Vec<_> = config.rules.own.iter().map(|entries| written(entries)).collect();
    let mut allowances: Vec<(SmolStr, LayerId, usize)> = Vec::new();
    for from in config.proper_layers() {
        allowances
            .extend(own[from].iter().map(|&to| (layers[from].name.clone(), to, count(from, to))));
    }
    for to in written(&config.rules.shared) {
        let relying = config.proper_layers().filter(|&from| !own[from].contains(&to));
        allowances.push(("*".into(), to, relying.map(|from| count(from, to)).sum()));
    }
    let judge = |(from, to, uses): (SmolStr, LayerId, usize)| {
        let (smell_type, how) = match uses {
            0 => (SmellType::DeadAllowance, "never used".to_owned()),
            1 => (SmellType::WeakAllowance, "used only once".to_owned()),
            _ if uses <= WEAK_USES => (SmellType::WeakAllowance, format!("used only {uses} times")),
            _ => return None,
        };
        let to = layers[to].name.clone();
        Some(smell(
            smell_type,
            format!("The allowance {from} → {to} is {how}"),
            &[],
            vec![from, to],
        ))
    };
    allowances.into_iter().filter_map(judge).collect()
}

pub fn unstable_dependencies(evidence: &Evidence) -> Vec<Smell> {
    let judge = |(from, to): (LayerId, LayerId)| {
        let (from, to) = (&evidence.layers[from], &evidence.layers[to]);
        (from.efferent * coupling(to) < to.efferent * coupling(from)).then(|| {
            let description = format!(
                "{} → {} depends on a less stable layer (instability {:.2} → {:.2})",
                from.name, to.name, from.instability, to.instability
            );
            smell(
                SmellType::UnstableLayerDependency,
                description,
                &[],
                vec![from.name.clone(), to.name.clone()],
            )
        })
    };
    layer_graph(evidence).into_iter().filter_map(judge).collect()
}

pub fn abstractness_distance(evidence: &Evidence) -> Vec<Smell> {
    let judge = |layer: &LayerProfile| {
        // A + I and 1, over their common denominator. It is 0 without types or coupling.
        let sum = layer.abstract_types * coupling(layer) + layer.efferent * layer.types;
        let one = layer.types * coupling(layer);
        (sum.abs_diff(one) * 10 > one * MAX_DISTANCE_TENTHS).then(|| {
            let zone = if sum < one { "pain" } else { "uselessness" };
            let description = format!(
                "Layer {} is in the zone of {zone} (abstractness {:.2}, instability {:.2})",
                layer.name, layer.abstractness, layer.instability
            );
            smell(SmellType::AbstractnessDistance, description, &[], vec![layer.name.clone()])
        })
    };
    evidence.layers.iter().filter_map(judge).collect()
}

fn coupling(layer: &LayerProfile) -> usize {
    layer.afferent + layer.efferent
}
