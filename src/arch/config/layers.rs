//! Reads the layers of a configuration, and expands each family to one layer per folder.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use smol_str::SmolStr;

use super::{
    cursor::Cursor,
    parameters::Parameters,
    pattern::{self, GaveUp},
    selector::{Reader, Selector},
};

/// A layer's place in the configuration.
pub type LayerId = usize;

pub const KEYS: [&str; 7] =
    ["name", "selectors", "private", "overlay", "description", "group", "color"];

pub struct Layer {
    pub name: SmolStr,
    pub overlay: bool,
    pub selectors: Vec<Written>,
    pub private: Vec<Written>,
    pub description: Option<String>,
    pub group: Option<String>,
    pub color: Option<String>,
}

/// A selector, with its text and place for explanations.
pub struct Written {
    pub selector: Selector,
    pub text: String,
    pub file: String,
    pub pointer: String,
}

/// Which of its family a layer is.
#[derive(Clone)]
pub struct Member {
    /// Such as `<m>`.
    pub placeholder: String,
    pub folder: String,
}

/// What the name of a layer or family stands for.
#[derive(Default)]
pub struct Names {
    layers: IndexMap<String, LayerId>,
    /// By the family's name with `*` for its placeholder; then by folder.
    families: IndexMap<String, IndexMap<String, LayerId>>,
    /// The paths of the families, with `*` for the placeholder.
    pub family_paths: Vec<String>,
}

impl Names {
    /// The layers that `name` means where `member` is in force; an unknown name is a fault.
    pub fn find(&self, name: &str, member: Option<&Member>, at: &Cursor) -> Option<Vec<LayerId>> {
        let name = name.trim();
        let placeholder = placeholder(name);
        if let Some(family) = self.families.get(&family_key(name)) {
            return Some(match member.filter(|member| placeholder == Some(&member.placeholder)) {
                Some(member) => family.get(&member.folder).copied().into_iter().collect(),
                None => family.values().copied().collect(),
            });
        }
        let layer = self.layers.get(name);
        if layer.is_none() {
            let known = self.layers.keys().chain(self.families.keys()).map(String::as_str);
            at.unknown("layer", name, &known.collect_vec());
        }
        Some(vec![*layer?])
    }

    /// The layers that a key of `rules` means, each with the member that is in force under it.
    pub fn sources(&self, key: &str, at: &Cursor) -> Vec<(LayerId, Option<Member>)> {
        match (placeholder(key), self.families.get(&family_key(key))) {
            (Some(placeholder), Some(family)) => {
                let member = |folder: &String| Member {
                    placeholder: placeholder.to_owned(),
                    folder: folder.clone(),
                };
                family.iter().map(|(folder, &layer)| (layer, Some(member(folder)))).collect()
            }
            _ => self.find(key, None, at).into_iter().flatten().map(|id| (id, None)).collect(),
        }
    }

    pub fn is_family(&self, name: &str) -> bool {
        self.families.contains_key(&family_key(name))
    }
}

/// `sources` are the paths in which families look for their folders.
pub fn read<'p>(
    written: &IndexMap<&str, Cursor>,
    parameters: &Parameters,
    sources: impl Iterator<Item = &'p str> + Clone,
    gave_up: &GaveUp,
) -> (Vec<Layer>, Names) {
    let mut slots: IndexMap<String, (&Cursor, Option<Member>)> = IndexMap::new();
    let mut names = Names::default();
    for (&name, at) in written {
        let Some(placeholder) = placeholder(name) else {
            slots.insert(name.to_owned(), (at, None));
            continue;
        };
        let family = names.families.entry(family_key(name)).or_default();
        let paths = family_paths(at, placeholder, parameters);
        names.family_paths.extend(paths.iter().map(|(text, _)| text.replace(placeholder, "*")));
        let folders: BTreeSet<&str> = (paths.iter())
            .flat_map(|(text, at)| pattern::captures(text, placeholder, at, sources.clone()))
            .collect();
        if folders.is_empty() {
            // It stays as one layer, which is reported as empty.
            slots.insert(name.to_owned(), (at, None));
        }
        for folder in folders {
            let member = Member { placeholder: placeholder.to_owned(), folder: folder.to_owned() };
            // A layer written under the member's own name takes its place.
            let slot = slots.entry(name.replace(placeholder, folder));
            family.insert(folder.to_owned(), slot.index());
            slot.or_insert((at, Some(member)));
        }
    }
    names.layers = slots.keys().cloned().zip(0..).collect();
    let layers = slots.into_iter().map(|(name, (at, member))| {
        let reader = Reader { parameters, names: &names, member: member.as_ref(), gave_up };
        let mut layer = layer(&name, at, &reader);
        if member.is_none() && placeholder(&name).is_some() {
            layer.selectors.clear();
        }
        (layer, at)
    });
    let (layers, places): (Vec<_>, Vec<_>) = layers.unzip();
    for group in groups(&layers) {
        let first = group.iter().copied().min().unwrap_or_default();
        if group.len() > 1 || referred_to(&layers[first]).contains(&first) {
            let names = group.iter().sorted().map(|&id| &layers[id].name).join(", ");
            places[first].fault(format!("\"layer\" selectors form a loop through {names}"));
        }
    }
    (layers, names)
}

/// The layers, each after those that its `layer` selectors name. A loop makes a group of several.
pub fn groups(layers: &[Layer]) -> Vec<Vec<LayerId>> {
    let mut graph = DiGraphMap::<LayerId, ()>::new();
    for (id, layer) in layers.iter().enumerate() {
        graph.add_node(id);
        graph.extend(referred_to(layer).into_iter().map(|other| (id, other)));
    }
    tarjan_scc(&graph)
}

fn referred_to(layer: &Layer) -> Vec<LayerId> {
    let tests = layer.selectors.iter().flat_map(|written| written.selector.tests());
    let named = tests.filter_map(|(test, _)| match test {
        Selector::Layer(layers) => Some(layers),
        _ => None,
    });
    named.flatten().copied().collect()
}

fn layer(name: &str, at: &Cursor, reader: &Reader) -> Layer {
    let written = |item: Cursor| {
        let selector = reader.selector(&item)?;
        let (text, file) = (item.value.to_string(), item.file.to_owned());
        Some(Written { selector, text, file, pointer: item.pointer })
    };
    let list =
        |list: Option<Cursor>| list.iter().flat_map(Cursor::items).filter_map(written).collect();
    let text = |key| Some(at.get(key)?.text()?.to_owned());
    Layer {
        name: name.into(),
        overlay: at.get("overlay").and_then(|overlay| overlay.flag()).unwrap_or(false),
        selectors: list(at.required("selectors")),
        private: list(at.get("private")),
        description: text("description"),
        group: text("group"),
        color: text("color"),
    }
}

/// The `path` selectors that hold the placeholder.
fn family_paths<'d>(
    layer: &Cursor<'d>,
    placeholder: &str,
    parameters: &Parameters,
) -> Vec<(String, Cursor<'d>)> {
    let mut paths = Vec::new();
    let mut selectors = layer.get("selectors").map(|list| list.items()).unwrap_or_default();
    while let Some(selector) = selectors.pop() {
        let lists = ["all", "any"].into_iter().filter_map(|key| selector.get(key));
        selectors.extend(lists.flat_map(|list| list.items()));
        let path = selector.get("path").and_then(|at| Some((parameters.lenient(at.text()?), at)));
        paths.extend(path.filter(|(text, _)| text.contains(placeholder)));
    }
    if paths.is_empty() {
        layer.fault(format!("a layer family needs a \"path\" selector that holds {placeholder}"));
    }
    paths
}

/// The `<m>` of a family's name.
fn placeholder(name: &str) -> Option<&str> {
    let start = name.find('<')?;
    Some(&name[start..=start + name[start..].find('>')?])
}

fn family_key(name: &str) -> String {
    placeholder(name).map_or_else(|| name.to_owned(), |placeholder| name.replace(placeholder, "*"))
}
