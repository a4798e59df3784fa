//! Reads the allowances under `rules`.

use itertools::Itertools;
use petgraph::{
    algo::{astar, tarjan_scc},
    graphmap::DiGraphMap,
};

use super::{
    EdgeTypes, Layer, LayerId,
    cursor::Cursor,
    layers::{Member, Names},
};
use crate::facts::Rule;

pub struct Rules {
    /// The entries under each layer's name.
    pub own: Vec<Vec<Allowance>>,
    /// The entries under the key `"*"`.
    pub shared: Vec<Allowance>,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub effect: Effect,
    pub types: EdgeTypes,
    pub advisory: bool,
    /// It comes from naming a whole family, and not this layer.
    pub by_family: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// `"T"`
    Use(LayerId),
    /// `"+T"`
    Plus(LayerId),
    /// `"!T"`
    Deny(LayerId),
    /// `"*"`
    Any,
}

impl Allowance {
    /// The layer that it grants by name.
    pub fn named(&self) -> Option<LayerId> {
        match self.effect {
            Effect::Use(layer) | Effect::Plus(layer) => Some(layer),
            Effect::Deny(_) | Effect::Any => None,
        }
    }
}

impl Rules {
    pub fn plus_targets(&self, layer: LayerId) -> impl Iterator<Item = LayerId> {
        let target = |allowance: &Allowance| match allowance.effect {
            Effect::Plus(target) => Some(target),
            _ => None,
        };
        self.own[layer].iter().filter_map(target).unique()
    }
}

/// `written` holds each key with its list, from every document.
pub fn read(written: &[(&str, Cursor)], layers: &[Layer], names: &Names) -> Rules {
    let mut rules = Rules { own: vec![Vec::new(); layers.len()], shared: Vec::new() };
    let mut places = vec![None; layers.len()];
    for (key, list) in written {
        // This also checks the list of a key that stands for no layer.
        let unbound = allowances(list, names, None);
        if *key == "*" {
            rules.shared.extend(unbound);
            continue;
        }
        for (source, member) in names.sources(key, list) {
            if layers[source].overlay {
                list.fault(format!(
                    "\"{key}\" is an overlay, which can only be denied with \"!{key}\""
                ));
            }
            rules.own[source].extend(match member {
                Some(member) => allowances(list, names, Some(&member)),
                None => unbound.clone(),
            });
            places[source] = Some(list);
        }
    }
    for cycle in plus_cycles(&rules) {
        let path = cycle.iter().map(|&layer| &layers[layer].name).join(" → ");
        let message = format!("\"+\" allowances form a cycle: {path}");
        places[cycle[0]].inspect(|at| at.breaks(Rule::PlusCycle, &layers[cycle[0]].name, message));
    }
    rules
}

fn allowances(list: &Cursor, names: &Names, member: Option<&Member>) -> Vec<Allowance> {
    let mut allowances = Vec::new();
    for entry in list.items() {
        let (targets, types, advisory) = match entry.value.is_object() {
            true => limited(&entry),
            false => (vec![entry], EdgeTypes::ALL, false),
        };
        for at in &targets {
            let Some(text) = at.text().map(str::trim) else { continue };
            let (effect, name): (fn(LayerId) -> Effect, _) = match text.split_at_checked(1) {
                Some(("*", "")) => {
                    let effect = Effect::Any;
                    allowances.push(Allowance { effect, types, advisory, by_family: false });
                    continue;
                }
                Some(("+", name)) => (Effect::Plus, name),
                Some(("!", name)) => (Effect::Deny, name),
                _ => (Effect::Use, text),
            };
            let is_bound = member.is_some_and(|member| name.contains(&member.placeholder));
            let by_family = names.is_family(name) && !is_bound;
            let layers = names.find(name, member, at).into_iter().flatten();
            allowances.extend(layers.map(|layer| Allowance {
                effect: effect(layer),
                types,
                advisory,
                by_family,
            }));
        }
    }
    allowances
}

/// The targets, edge types and advisory mark of an entry that is an object.
fn limited<'d>(entry: &Cursor<'d>) -> (Vec<Cursor<'d>>, EdgeTypes, bool) {
    entry.known_fields(&["allow", "to", "types", "severity"]);
    let targets = match (entry.get("allow"), entry.get("to")) {
        (Some(list), None) => list.items(),
        (None, Some(target)) => vec![target],
        _ => {
            entry.fault("an allowance needs either \"allow\" or \"to\"");
            Vec::new()
        }
    };
    let types = entry.get("types").map_or(EdgeTypes::ALL, |types| EdgeTypes::read(&types));
    let severity = entry.get("severity").and_then(|severity| {
        let known = severity.value.as_str().filter(|text| matches!(*text, "warn" | "error"));
        severity.expect("\"warn\" or \"error\"", known)
    });
    (targets, types, severity == Some("warn"))
}

/// One loop for each knot of `+` entries, from its first layer back to it.
fn plus_cycles(rules: &Rules) -> Vec<Vec<LayerId>> {
    let arcs =
        (0..rules.own.len()).flat_map(|from| rules.plus_targets(from).map(move |to| (from, to)));
    let graph: DiGraphMap<LayerId, ()> = arcs.collect();
    let cycle = |knot: Vec<LayerId>| {
        let first = knot.into_iter().min()?;
        let closes = |layer| graph.contains_edge(layer, first);
        let (_, path) = astar(&graph, first, closes, |_| 1, |_| 0)?;
        Some([path, vec![first]].concat())
    };
    tarjan_scc(&graph).into_iter().filter_map(cycle).sorted().collect()
}
