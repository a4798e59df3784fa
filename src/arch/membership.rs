//! Which layers each element is in, worked out once.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    config::{
        LayerId,
        layers::{self, Written},
    },
    elements::Elements,
    selection,
};
use crate::extract::graph::{Node, PackageId};

pub struct Membership {
    /// The elements of each layer.
    pub members: Vec<FixedBitSet>,
    /// The members that are private to each layer.
    private: Vec<FixedBitSet>,
    /// Each element's entry in `standings`. Few combinations of layers occur.
    standing_ids: Vec<u32>,
    standings: Vec<Standing>,
}

/// The layers of an element, in the order of the configuration.
#[derive(Clone, Default)]
pub struct Standing {
    pub layers: Vec<LayerId>,
    pub overlays: Vec<LayerId>,
}

impl Membership {
    pub fn new(elements: &Elements) -> Self {
        let layers = &elements.config.layers;
        let mut members = vec![FixedBitSet::new(); layers.len()];
        for layer in layers::groups(layers).concat() {
            members[layer] = chosen(elements, &layers[layer].selectors, &members);
        }
        let mut private: Vec<_> = (layers.iter().zip(&members))
            .map(|(layer, own)| &chosen(elements, &layer.private, &members) & own)
            .collect();
        add_packages(elements, &mut members, &mut private);

        let mut standing_ids = vec![0; elements.empty_set().len()];
        let mut standings = vec![Standing::default()];
        for (layer, members) in members.iter().enumerate() {
            let mut joined = FxHashMap::default();
            for element in members.ones() {
                let before = standing_ids[element];
                standing_ids[element] = *joined.entry(before).or_insert_with(|| {
                    let mut standing = standings[before as usize].clone();
                    match layers[layer].overlay {
                        true => standing.overlays.push(layer),
                        false => standing.layers.push(layer),
                    }
                    standings.push(standing);
                    standings.len() as u32 - 1
                });
            }
        }
        Self { members, private, standing_ids, standings }
    }

    pub fn of(&self, element: usize) -> &Standing {
        &self.standings[self.standing_ids[element] as usize]
    }

    pub fn is_private(&self, element: usize, layer: LayerId) -> bool {
        self.private[layer].contains(element)
    }
}

/// What any of the selectors chooses, and the files of the top-level symbols among that.
fn chosen(elements: &Elements, selectors: &[Written], members: &[FixedBitSet]) -> FixedBitSet {
    let mut chosen = elements.empty_set();
    for written in selectors {
        chosen.union_with(&selection::select(elements, &written.selector, members));
    }
    let file = |index| match elements.node(index) {
        Node::Symbol(symbol) => {
            let symbol = elements.graph.symbol(symbol);
            symbol.parent.is_none().then_some(symbol.file.index())
        }
        _ => None,
    };
    let files: Vec<usize> = chosen.ones().filter_map(file).collect();
    chosen.extend(files);
    chosen
}

/// A Go package is in the layers of its files, and private where all of those are.
fn add_packages(elements: &Elements, members: &mut [FixedBitSet], private: &mut [FixedBitSet]) {
    for package in (0..elements.graph.packages.len() as u32).map(PackageId) {
        let files: Vec<usize> = elements.package_files(package).map(|file| file.index()).collect();
        let index = elements.index(Node::Package(package));
        for (members, private) in members.iter_mut().zip(&mut *private) {
            if files.iter().any(|&file| members[file]) {
                private.set(index, files.iter().all(|&file| private[file] || !members[file]));
                members.insert(index);
            }
        }
    }
}
