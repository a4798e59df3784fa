//! Says why a file is in its layers.

use itertools::Itertools;
use serde::Serialize;
use smol_str::{SmolStr, ToSmolStr};

use super::{
    config::{Config, LayerId, layers::Written},
    elements::Elements,
    grants::{Access, Grants},
    membership::Membership,
    needs::{self, Detail},
    selection,
};
use crate::{
    extract::{Project, graph::Node, workspace::FileId},
    facts,
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub version: u32,
    pub file: SmolStr,
    /// Whether it is source code that `scope` admits.
    pub in_scope: bool,
    /// The layers and overlays that hold the file or a symbol in it.
    pub layers: Vec<LayerExplanation>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerExplanation {
    pub name: SmolStr,
    pub overlay: bool,
    /// False when only members of its symbols are in the layer.
    pub holds_file: bool,
    pub reasons: Vec<Reason>,
    pub private: Vec<Reason>,
    /// The layers that it may use, each with its edge types when the grant is limited.
    pub may_use: Vec<String>,
}

/// A selector that says yes.
#[derive(Debug, Serialize)]
pub struct Reason {
    pub selector: String,
    pub file: String,
    pub pointer: String,
    /// The outermost symbols that it selects; empty when it selects the file itself.
    pub symbols: Vec<SmolStr>,
}

pub fn file(project: &Project, config: &Config, file: FileId) -> anyhow::Result<Explanation> {
    let graph = needs::graph(project, config, Detail::Layers)?;
    let elements = &Elements::new(project, &graph, config);
    let membership = Membership::new(elements);
    let grants = Grants::new(&config.rules);
    let reason = |written: &Written| {
        let selected = selection::select(elements, &written.selector, &membership.members);
        let is_selected = |&symbol: &_| selected[elements.index(Node::Symbol(symbol))];
        let symbols: Vec<_> = (elements.symbols(file))
            .filter(|symbol| !selected[file.index()] && is_selected(symbol))
            .filter(|&symbol| !graph.symbol(symbol).parent.as_ref().is_some_and(is_selected))
            .map(|symbol| elements.name(Node::Symbol(symbol)))
            .collect();
        (selected[file.index()] || !symbols.is_empty()).then(|| Reason {
            selector: written.text.clone(),
            file: written.file.clone(),
            pointer: written.pointer.clone(),
            symbols,
        })
    };
    let explain = |id: LayerId| {
        let layer = &config.layers[id];
        let reasons: Vec<_> = layer.selectors.iter().filter_map(reason).collect();
        (!reasons.is_empty()).then(|| LayerExplanation {
            name: layer.name.clone(),
            overlay: layer.overlay,
            holds_file: membership.members[id][file.index()],
            reasons,
            private: layer.private.iter().filter_map(reason).collect(),
            may_use: if layer.overlay { Vec::new() } else { usable(config, &grants, id) },
        })
    };
    Ok(Explanation {
        version: facts::VERSION,
        file: project.workspace.path(file).clone(),
        in_scope: elements.present[file.index()],
        layers: (0..config.layers.len()).filter_map(explain).collect(),
    })
}

fn usable(config: &Config, grants: &Grants, source: LayerId) -> Vec<String> {
    let judged = config.settings.types;
    let describe = |target: LayerId| {
        let granted =
            judged.iter().filter(|&kind| grants.access(source, target, kind) == Access::Granted);
        let (granted, name) =
            (granted.map(|kind| kind.to_smolstr()).collect_vec(), &config.layers[target].name);
        match granted.len() {
            0 => None,
            all if all == judged.iter().count() => Some(name.to_string()),
            _ => Some(format!("{name} ({})", granted.join(", "))),
        }
    };
    config.proper_layers().filter(|&target| target != source).filter_map(describe).collect()
}
