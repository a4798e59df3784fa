//! Finds the few routes that a question can concern, so that its cost does not grow with their number.

use std::{collections::BTreeMap, sync::OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt};

use super::{
    Backend, Part, RUNTIME_PART, Route, UNKNOWN_PART,
    likeness::Likeness,
    matching::{Constraints, RUNTIME},
};
use crate::facts::RouteStatus;

/// Each part is made when it is first asked for. A route is known by its position.
#[derive(Default)]
pub(super) struct Lookup {
    constraints: OnceLock<Constraints>,
    /// By the text that each segment of a path starts with, in lower case. Each tree ignores the
    /// segment at its own position, where a runtime part would lead into every branch.
    starts: [OnceLock<Tree>; 8],
    /// The routes that serve calls, under each ending of their paths.
    ends: OnceLock<Tree>,
    /// The shapes of the same, in order.
    shapes: OnceLock<Vec<String>>,
    /// A name that is known only in part is also under [`UNKNOWN_PART`].
    names: OnceLock<FxHashMap<SmolStr, Vec<usize>>>,
    like_paths: OnceLock<Likeness>,
    like_names: OnceLock<Likeness>,
}

impl Backend {
    pub(super) fn constraints(&self) -> &Constraints {
        let patterns = self.routes.iter().flat_map(|it| it.host.iter().chain([&it.pattern]));
        self.lookup.constraints.get_or_init(|| Constraints::of(patterns))
    }

    /// In order, the routes that may fit a path whose runtime parts are marked.
    pub(super) fn starting_like(&self, path: &str) -> impl Iterator<Item = &Route> + use<'_> {
        let mut segments = path.split('/').take(self.lookup.starts.len());
        let ignored = segments.position(|segment| segment.starts_with(RUNTIME)).unwrap_or(0);
        let tree = self.lookup.starts[ignored].get_or_init(|| {
            let mut tree = Tree::default();
            let routes = self.routes.iter().enumerate();
            for (index, route) in routes.filter(|it| it.1.status != RouteStatus::Overridden) {
                let mut starts = segment_starts(route.pattern.parts());
                starts.get_mut(ignored).map(std::mem::take);
                let node = starts.iter().fold(Tree::ROOT, |node, start| tree.add(node, start));
                tree.routes[node].push(index);
            }
            tree
        });
        let (mut nodes, mut found) = (vec![Tree::ROOT], Vec::<usize>::new());
        for segment in path.to_ascii_lowercase().split('/') {
            let open = segment.split_once(RUNTIME).map(|(known, _)| known);
            let known = open.unwrap_or(segment);
            let mut next = Vec::new();
            for &node in &nodes {
                let shorter = known.char_indices().map(|(end, _)| &known[..end]);
                next.extend(shorter.filter_map(|start| tree.child(node, start)));
                let keys = tree.children.range((node, SmolStr::new(known))..);
                let may_be = |key: &str| key == known || (open.is_some() && key.starts_with(known));
                next.extend(
                    keys.take_while(|(it, _)| it.0 == node && may_be(&it.1)).map(|it| *it.1),
                );
            }
            found.extend(next.iter().flat_map(|&node| &tree.routes[node]));
            nodes = next;
        }
        self.at(found.into_iter().sorted_unstable())
    }

    /// In order, the routes that serve calls and may end in a path, with some of its text.
    pub fn ending_like(&self, path: &str) -> impl Iterator<Item = &Route> + use<'_> {
        fn key(segment: &str) -> &str {
            if segment.starts_with('{') { RUNTIME_PART } else { segment }
        }
        let tree = self.lookup.ends.get_or_init(|| {
            let mut tree = Tree::default();
            for (index, route) in self.serving_calls() {
                let mut node = Tree::ROOT;
                for segment in route.uri().trim_end_matches('/').rsplit('/') {
                    node = tree.add(node, key(segment));
                    tree.routes[node].push(index);
                }
            }
            tree
        });
        // Each node with whether some text led to it.
        let mut nodes = vec![(Tree::ROOT, false)];
        for segment in path.rsplit('/') {
            let steps = [(key(segment), segment != RUNTIME_PART), (RUNTIME_PART, false)];
            let steps = &steps[..if key(segment) == RUNTIME_PART { 1 } else { 2 }];
            nodes = (nodes.iter().cartesian_product(steps))
                .filter_map(|(from, step)| Some((tree.child(from.0, step.0)?, from.1 || step.1)))
                .collect();
        }
        let with_text = nodes.into_iter().filter(|&(_, has_text)| has_text);
        self.at(with_text.map(|(node, _)| tree.routes[node].iter().copied()).kmerge())
    }

    /// Whether a route that serves calls has this shape, or more segments after it.
    pub fn has_shape(&self, start: &str) -> bool {
        let shapes = self.lookup.shapes.get_or_init(|| {
            self.serving_calls().map(|(_, it)| it.pattern.shape() + "/").sorted_unstable().collect()
        });
        let start = format!("{start}/");
        shapes
            .get(shapes.partition_point(|it| *it < start))
            .is_some_and(|it| it.starts_with(&start))
    }

    /// In order, those of packages included.
    pub(super) fn with_name(&self, name: &str) -> impl Iterator<Item = &Route> + use<'_> {
        let names = self.lookup.names.get_or_init(|| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for (index, route) in self.routes.iter().enumerate() {
                let Some(name) = &route.name else { continue };
                let in_part = name.contains(UNKNOWN_PART).then(|| UNKNOWN_PART.into());
                for name in in_part.into_iter().chain([name.clone()]).dedup() {
                    names.entry(name).or_default().push(index);
                }
            }
            names
        });
        self.at(names.get(name).into_iter().flatten().copied())
    }

    /// In order, the routes whose names are known only in part, those of packages included.
    pub fn named_in_part(&self) -> impl Iterator<Item = &Route> {
        self.with_name(UNKNOWN_PART)
    }

    /// In order, routes that serve calls and may be one slip away from a path.
    pub fn near_path(&self, path: &str) -> impl Iterator<Item = &Route> + use<'_> {
        let paths = self.serving_calls().map(|(index, route)| (index, route.pattern.as_str()));
        self.at(self.lookup.like_paths.get_or_init(|| Likeness::of(paths, '/')).near(path))
    }

    /// The same for a name.
    pub fn near_name(&self, name: &str) -> impl Iterator<Item = &Route> + use<'_> {
        let names =
            self.serving_calls().filter_map(|(index, it)| Some((index, it.name.as_deref()?)));
        self.at(self.lookup.like_names.get_or_init(|| Likeness::of(names, '.')).near(name))
    }

    fn serving_calls(&self) -> impl Iterator<Item = (usize, &Route)> {
        self.routes.iter().enumerate().filter(|(_, it)| it.package.is_none() && it.serves_calls())
    }

    fn at(&self, positions: impl Iterator<Item = usize>) -> impl Iterator<Item = &Route> {
        positions.map(|position| &self.routes[position])
    }
}

/// The text that each segment of a fitting path starts with, as far as segments can be counted.
fn segment_starts(parts: &[Part]) -> Vec<SmolStr> {
    let mut known = String::new();
    for part in parts {
        match part {
            Part::Text(text) => known.push_str(text),
            Part::Parameter { accepts, .. } if accepts.stays_in_segment() => known.push(RUNTIME),
            _ => break,
        }
    }
    let starts = known.split('/').map(|segment| segment.split(RUNTIME).next().unwrap_or(segment));
    starts.map(StrExt::to_ascii_lowercase_smolstr).collect()
}

/// Routes by a series of keys.
struct Tree {
    children: BTreeMap<(usize, SmolStr), usize>,
    /// For each node, in order.
    routes: Vec<Vec<usize>>,
}

impl Default for Tree {
    fn default() -> Self {
        Self { children: BTreeMap::new(), routes: vec![Vec::new()] }
    }
}

impl Tree {
    const ROOT: usize = 0;

    fn add(&mut self, parent: usize, key: &str) -> usize {
        *self.children.entry((parent, key.into())).or_insert_with(|| {
            self.routes.push(Vec::new());
            self.routes.len() - 1
        })
    }

    fn child(&self, parent: usize, key: &str) -> Option<usize> {
        self.children.get(&(parent, key.into())).copied()
    }
}
