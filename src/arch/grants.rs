//! Resolves allowances to what each layer may do with each other one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::config::{
    EdgeTypes, LayerId,
    rules::{Allowance, Effect, Rules},
};
use crate::extract::graph::EdgeType;

/// What a layer may do with a target, over one edge type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Granted,
    /// Granted, or denied, with `"severity": "warn"`.
    Advisory,
    /// Nothing grants it.
    Missing,
    Denied,
}

/// What each layer may use.
pub struct Grants(Vec<LayerGrants>);

/// One map for each rank, highest first.
#[derive(Default)]
struct LayerGrants {
    denied: FxHashMap<LayerId, Cover>,
    named: FxHashMap<LayerId, Cover>,
    received: FxHashMap<LayerId, Cover>,
    any: Cover,
}

/// The edge types that the entries of one rank cover.
#[derive(Default)]
struct Cover {
    full: EdgeTypes,
    advisory: EdgeTypes,
}

impl Grants {
    pub fn new(rules: &Rules) -> Self {
        Self((0..rules.own.len()).map(|layer| LayerGrants::new(rules, layer)).collect())
    }

    pub fn access(&self, source: LayerId, target: LayerId, edge_type: EdgeType) -> Access {
        let grants = &self.0[source];
        self.denial(source, target, edge_type).unwrap_or_else(|| {
            let named = grants.named.get(&target).or_else(|| grants.received.get(&target));
            named.unwrap_or(&grants.any).says(edge_type, Access::Granted).unwrap_or(Access::Missing)
        })
    }

    pub fn denial(&self, source: LayerId, target: LayerId, edge_type: EdgeType) -> Option<Access> {
        self.0[source].denied.get(&target)?.says(edge_type, Access::Denied)
    }
}

impl LayerGrants {
    fn new(rules: &Rules, layer: LayerId) -> Self {
        let mut grants = Self::default();
        // Each entry, and whether it is the layer's own.
        let own = rules.own[layer].iter().chain(&rules.shared);
        let mut open: Vec<(Allowance, bool)> = own.map(|&entry| (entry, true)).collect();
        let mut followed = FxHashSet::default();
        while let Some((entry, is_own)) = open.pop() {
            let cover = match entry.effect {
                Effect::Deny(_) if !is_own => continue,
                Effect::Deny(target) => grants.denied.entry(target).or_default(),
                Effect::Any => &mut grants.any,
                Effect::Use(target) | Effect::Plus(target) => {
                    let rank = if is_own { &mut grants.named } else { &mut grants.received };
                    rank.entry(target).or_default()
                }
            };
            let types = if entry.advisory { &mut cover.advisory } else { &mut cover.full };
            *types = types.or(entry.types);
            if let Effect::Plus(target) = entry.effect
                && followed.insert((target, entry.types, entry.advisory))
            {
                open.extend(rules.own[target].iter().map(|next| {
                    let (types, advisory) =
                        (next.types.and(entry.types), next.advisory || entry.advisory);
                    (Allowance { types, advisory, ..*next }, false)
                }));
            }
        }
        grants
    }
}

impl Cover {
    fn says(&self, edge_type: EdgeType, in_full: Access) -> Option<Access> {
        match self.full.has(edge_type) {
            true => Some(in_full),
            false => self.advisory.has(edge_type).then_some(Access::Advisory),
        }
    }
}
