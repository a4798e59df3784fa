//! Why a file is in its layers, in words.

use itertools::Itertools;

use crate::{
    arch::{Explanation, LayerExplanation, Reason},
    text::printable,
};

pub fn explanation(explanation: &Explanation) -> String {
    let file = &explanation.file;
    let layers = explanation.layers.iter().filter(|layer| layer.holds_file && !layer.overlay);
    let verdict = match layers.map(|layer| &layer.name).join(", ") {
        _ if !explanation.in_scope => {
            format!("{file} is not checked: \"scope\" leaves it out, or it is not source code")
        }
        names if names.is_empty() => {
            format!("{file} is in no layer: no selector matches it or a top-level symbol in it")
        }
        names => format!("{file} is in {names}"),
    };
    let lines = [verdict].into_iter().chain(explanation.layers.iter().flat_map(layer_lines));
    lines.map(|line| printable(&line).into_owned() + "\n").collect()
}

fn layer_lines(layer: &LayerExplanation) -> Vec<String> {
    let overlay = if layer.overlay { " (overlay)" } else { "" };
    let mut lines = vec![String::new(), format!("{}{overlay}", layer.name)];
    lines.extend(layer.reasons.iter().flat_map(|reason| reason_lines("is selected", reason)));
    lines.extend(layer.private.iter().flat_map(|reason| reason_lines("is made private", reason)));
    if !layer.overlay {
        let usable = if layer.may_use.is_empty() {
            "no other layer".to_owned()
        } else {
            layer.may_use.join(", ")
        };
        lines.push(format!("  may use {usable}"));
    }
    lines
}

fn reason_lines(effect: &str, reason: &Reason) -> [String; 2] {
    let subject =
        if reason.symbols.is_empty() { "the file".to_owned() } else { reason.symbols.join(", ") };
    [
        format!("  {subject} {effect} by {}", reason.selector),
        format!("    in {} at {}", reason.file, reason.pointer),
    ]
}
