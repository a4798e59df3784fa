//! Under `scope.indirect`, the violations that lie at the end of a chain of files in no layer.

use std::collections::{VecDeque, hash_map::Entry};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    config::LayerId,
    judge::{Judge, Judgement},
};
use crate::{
    extract::graph::{Edge, EdgeType, Node},
    facts::FindingKind,
};

/// One for each layer, file and forbidden target, unless the `direct` ones have that pair.
pub fn violations(judge: &Judge, direct: &[Judgement]) -> Vec<Judgement> {
    let chains = Chains::new(judge);
    let (elements, mut found) = (judge.elements, Vec::new());
    let direct = direct.iter().filter(|it| it.kind == FindingKind::Violation);
    let mut pairs: FxHashSet<_> = direct
        .map(|it| (it.layer, elements.unit(it.edge.source), elements.unit(it.edge.target)))
        .collect();
    let entries = elements.edges.iter().filter(|edge| !chains.passages(edge).is_empty());
    let by_layer =
        entries.flat_map(|edge| judge.layers(edge.source).iter().map(move |&it| (it, edge)));
    for (layer, entries) in by_layer.into_group_map() {
        let leading = chains.leading_to_violation(layer);
        let by_file = entries
            .into_iter()
            .sorted_by_key(|it| it.line)
            .into_group_map_by(|it| elements.unit(it.source));
        for (file, entries) in by_file {
            let reached = chains.from(layer, file, &entries, &leading).into_iter();
            found.extend(reached.filter(|it| pairs.insert((layer, file, it.edge.target))));
        }
    }
    found
}

struct Chains<'j, 'a> {
    judge: &'j Judge<'a>,
    /// The edges that leave each file in no layer.
    onward: FxHashMap<Node, Vec<&'a Edge>>,
    /// For each such file, the others that use it.
    users: FxHashMap<Node, Vec<Node>>,
}

impl<'j, 'a> Chains<'j, 'a> {
    fn new(judge: &'j Judge<'a>) -> Self {
        let mut chains = Self { judge, onward: FxHashMap::default(), users: FxHashMap::default() };
        for edge in &judge.elements.edges {
            let file = judge.elements.unit(edge.source);
            if judge.layers(file).is_empty() {
                chains.onward.entry(file).or_default().push(edge);
                for used in chains.passages(edge) {
                    chains.users.entry(used).or_default().push(file);
                }
            }
        }
        chains
    }

    /// The files in no layer that an edge surely leads into.
    fn passages(&self, edge: &Edge) -> Vec<Node> {
        let elements = self.judge.elements;
        match elements.unit(edge.target) {
            unit if edge.inferred || !self.judge.layers(unit).is_empty() => Vec::new(),
            Node::Package(package) => elements.package_files(package).map(Node::File).collect(),
            file @ Node::File(_) => vec![file],
            _ => Vec::new(),
        }
    }

    /// The files from which some chain offends the rules of `layer`. No search goes beyond them.
    fn leading_to_violation(&self, layer: LayerId) -> FxHashSet<Node> {
        let offends = |edge: &&Edge| self.judge.violation(edge, layer).is_some();
        let offending = self.onward.iter().filter(|(_, edges)| edges.iter().any(offends));
        let users = |file: &Node| self.users.get(file).into_iter().flatten().copied();
        let next = |at: &Option<Node>| match at {
            Some(file) => users(file).map(Some).collect_vec(),
            None => offending.clone().map(|(&file, _)| Some(file)).collect(),
        };
        pathfinding::prelude::bfs_reach(None, next).flatten().collect()
    }

    /// The violations that `source` reaches, the most severe and then the nearest first.
    fn from(
        &self,
        layer: LayerId,
        source: Node,
        entries: &[&Edge],
        leading: &FxHashSet<Node>,
    ) -> Vec<Judgement> {
        let elements = self.judge.elements;
        let (mut came_from, mut found) = (FxHashMap::default(), Vec::new());
        let first = entries
            .iter()
            .flat_map(|edge| self.passages(edge).into_iter().map(|it| (it, None, edge.line)));
        let mut open: VecDeque<_> = first.collect();
        while let Some((file, before, line)) = open.pop_front() {
            match came_from.entry(file) {
                Entry::Vacant(slot) if leading.contains(&file) => slot.insert(before),
                _ => continue,
            };
            for &edge in self.onward.get(&file).into_iter().flatten() {
                open.extend(self.passages(edge).into_iter().map(|next| (next, Some(file), line)));
                let target = elements.unit(edge.target);
                if let Some(last_step) =
                    self.judge.violation(edge, layer).filter(|_| target != source)
                {
                    let mut via =
                        std::iter::successors(Some(file), |it| came_from[it]).collect_vec();
                    via.reverse();
                    let edge = Edge::new(source, target, EdgeType::Import, line);
                    let (source, target) = (elements.shown(source), elements.shown(target));
                    found.push(Judgement { source, target, edge, via, uses: 1, ..last_step });
                }
            }
        }
        found.sort_by_key(|it| std::cmp::Reverse(it.severity));
        found
    }
}
