//! The page of `assay extract --html`. `assets/code/types.d.ts` describes its data.

mod folding;
mod layout;
mod sources;

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::VariantNames;

use self::{folding::Folding, sources::Sources};
use super::{
    document,
    local_paths::{self, LocalPaths},
};
use crate::{
    arch,
    extract::{Extraction, graph::EdgeType, pairing},
    facts::{Call, Diagnostic, Finding, FindingKind, Route, Smell},
    report::tool_log::ToolCall,
    text::Secrets,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    name: &'a str,
    #[serde(flatten)]
    sources: &'a Sources<'a>,
    edge_types: &'static [&'static str],
    by_folder: Folding,
    by_layer: Option<Folding>,
    routes: Vec<Route>,
    calls: Vec<ShownCall>,
    architecture: Option<Architecture<'a>>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Serialize)]
struct ShownCall {
    #[serde(flatten)]
    call: Call,
    state: pairing::Group,
    /// Why no route serves it.
    reason: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Architecture<'a> {
    counts: &'a arch::Counts,
    layers: &'a [arch::LayerProfile],
    layer_edges: &'a [arch::LayerEdge],
    findings: Vec<Finding>,
    smells: Vec<Smell>,
    /// Why the rules could not be judged.
    problems: Vec<String>,
}

/// `root` is the scanned folder, of which only the name is shown.
pub fn extract_page(
    root: &Path,
    extraction: &Extraction,
    rules: Option<&arch::Outcome>,
    mut tool_calls: Option<Vec<ToolCall>>,
    secrets: &Secrets,
) -> String {
    let Extraction { routes, calls, graph } = extraction;
    let (name, local) = (&local_paths::folder_name(root), LocalPaths::new(root));
    let layers: FxHashMap<_, _> = (rules.iter().flat_map(|rules| rules.files.iter().flatten()))
        .map(|it| (it.file.as_str(), it.layers.as_slice()))
        .collect();
    let sources = &Sources::new(graph, |path| layers.get(path).copied().unwrap_or_default());
    let rows = calls.iter().flat_map(|calls| &calls.rows).filter(|row| row.outcome.is_call());
    let diagnostics = (graph.diagnostics.iter())
        .chain(routes.iter().flat_map(|routes| &routes.diagnostics))
        .chain(calls.iter().flat_map(|calls| &calls.diagnostics))
        .map(|it| Diagnostic { message: local.hide(&secrets.hide(&it.message)), ..it.clone() });
    for call in tool_calls.iter_mut().flatten() {
        call.arguments = local.hide(&secrets.hide(&call.arguments));
    }
    let data = Data {
        name,
        sources,
        edge_types: EdgeType::VARIANTS,
        by_folder: Folding::by_folder(sources),
        by_layer: Folding::by_layer(sources),
        routes: routes
            .iter()
            .flat_map(|routes| routes.facts())
            .map(|it| shown_route(it, secrets))
            .collect(),
        calls: rows.map(|row| ShownCall::new(row, secrets)).collect(),
        architecture: rules.map(|rules| Architecture::new(rules, &local)),
        diagnostics: diagnostics.sorted().dedup().collect(),
        tool_calls,
    };
    document::render(name, &document::CODE, &data)
}

fn shown_route(mut route: Route, secrets: &Secrets) -> Route {
    let texts = [&mut route.uri].into_iter().chain(&mut route.name).chain(&mut route.domain);
    texts.chain(&mut route.middleware).for_each(|text| *text = secrets.hide(text).into());
    route
}

impl ShownCall {
    fn new(pairing::Row { call, outcome, .. }: &pairing::Row, secrets: &Secrets) -> Self {
        let (mut call, state) = (call.clone(), outcome.group());
        // The path on another host may be a webhook's secret.
        if outcome.may_leave_the_app() {
            call.url = Some("/…".into());
        }
        call.url
            .iter_mut()
            .chain(&mut call.route)
            .for_each(|text| *text = secrets.hide(text).into());
        let reason = (state != pairing::Group::Served).then(|| secrets.hide(&outcome.to_string()));
        Self { call, state, reason }
    }
}

impl<'a> Architecture<'a> {
    fn new(outcome: &'a arch::Outcome, local: &LocalPaths) -> Self {
        let findings = outcome.findings.iter().map(|finding| match finding.kind {
            // These speak of rule files, which may be anywhere.
            FindingKind::Error | FindingKind::Warning => {
                Finding { message: local.hide(&finding.message), ..finding.clone() }
            }
            _ => finding.clone(),
        });
        let smells = (outcome.smells.iter().flatten())
            .map(|it| Smell { description: local.hide(&it.description), ..it.clone() });
        Self {
            counts: &outcome.counts,
            layers: &outcome.layers,
            layer_edges: &outcome.layer_edges,
            findings: findings.collect(),
            smells: smells.collect(),
            problems: outcome.problems().map(|problem| local.hide(&problem)).collect(),
        }
    }
}
