//! The layers and their dependencies as a Mermaid flowchart.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::{
    arch::{LayerEdge, Outcome},
    text::{counted, printable},
};

pub(super) fn render(outcome: &Outcome) -> String {
    let ids: IndexMap<&str, usize> =
        outcome.layers.iter().map(|layer| layer.name.as_str()).zip(0..).collect();
    let mut groups: IndexMap<Option<&str>, Vec<String>> = IndexMap::new();
    let mut styles = Vec::new();
    for (id, layer) in outcome.layers.iter().enumerate() {
        let label = format!("{}<br>{}", label(&layer.name), counted(layer.files, "file"));
        let node = if layer.overlay {
            format!("L{id}([\"{label}\"])")
        } else {
            format!("L{id}[\"{label}\"]")
        };
        groups.entry(layer.group.as_deref()).or_default().push(node);
        let is_colour = |text: &&String| {
            text.trim_start_matches('#').chars().all(|c| c.is_ascii_alphanumeric())
        };
        let colour = layer.color.as_ref().filter(|text| !text.is_empty()).filter(is_colour);
        styles.extend(colour.map(|colour| format!("style L{id} fill:{colour}")));
    }
    let mut lines = Vec::new();
    for (id, (group, nodes)) in groups.into_iter().enumerate() {
        match group {
            None => lines.extend(nodes),
            Some(group) => {
                lines.push(format!("subgraph G{id}[\"{}\"]", label(group)));
                lines.extend(nodes.iter().map(|node| format!("  {node}")));
                lines.push("end".to_owned());
            }
        }
    }
    for (id, edge) in outcome.layer_edges.iter().enumerate() {
        let (arrow, colour) = match edge {
            LayerEdge { violations: 1.., .. } => ("==>", Some("#d1242f")),
            LayerEdge { warnings: 1.., .. } | LayerEdge { skipped: 1.., .. } => {
                ("-.->", Some("#bf8700"))
            }
            _ => ("-->", None),
        };
        lines.push(format!(
            "L{} {arrow}|\"{}\"| L{}",
            ids[&*edge.from],
            tally(edge),
            ids[&*edge.to]
        ));
        styles.extend(colour.map(|colour| format!("linkStyle {id} stroke:{colour}")));
    }
    let body = lines.iter().chain(&styles).map(|line| format!("  {line}\n"));
    ["flowchart TD\n".to_owned()].into_iter().chain(body).collect()
}

fn tally(edge: &LayerEdge) -> String {
    let parts = [
        (edge.allowed, format!("{} allowed", edge.allowed)),
        (edge.violations, counted(edge.violations, "violation")),
        (edge.warnings, counted(edge.warnings, "warning")),
        (edge.skipped, format!("{} skipped", edge.skipped)),
    ];
    parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).join(", ")
}

/// Writes what Mermaid or HTML could take for markup as an entity.
fn label(text: &str) -> String {
    let escape = |c: char| match c.is_alphanumeric() || " ./-_".contains(c) {
        true => c.to_string(),
        false => format!("#{};", u32::from(c)),
    };
    printable(text).chars().map(escape).collect()
}
