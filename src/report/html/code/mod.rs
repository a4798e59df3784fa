//! The page of `assay extract --html`. `assets/code/types.d.ts` describes its data.

mod architecture;
mod columns;
mod handlers;
mod sources;
mod uses;

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::VariantNames;

use self::{architecture::Architecture, handlers::Handlers, sources::Sources};
use super::{
    document,
    local_paths::{self, LocalPaths},
};
use crate::{
    arch,
    extract::{
        Extraction,
        graph::{EdgeType, Graph},
        pairing,
        routes::RouteTable,
        workspace::UnreadLanguages,
    },
    facts::{Call, Diagnostic, Route},
    report::tool_log::ToolCall,
    text::Secrets,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    name: &'a str,
    #[serde(flatten)]
    sources: Sources<'a>,
    edge_types: &'static [&'static str],
    unread: &'a UnreadLanguages,
    routes: Vec<ShownRoute>,
    calls: Vec<ShownCall>,
    architecture: Option<Architecture<'a>>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownRoute {
    #[serde(flatten)]
    route: Route,
    #[serde(skip_serializing_if = "Option::is_none")]
    handler_fault: Option<handlers::Fault>,
    /// Its files are in a tree that `--backend` names.
    is_of_other_tree: bool,
}

#[derive(Serialize)]
struct ShownCall {
    #[serde(flatten)]
    call: Call,
    state: pairing::Group,
    /// Why no route serves it.
    reason: Option<String>,
}

/// `root` is the scanned folder, of which only the name is shown.
pub fn extract_page(
    root: &Path,
    extraction: &Extraction,
    rules: Option<&arch::Outcome>,
    unread: &UnreadLanguages,
    mut tool_calls: Option<Vec<ToolCall>>,
    secrets: &Secrets,
) -> String {
    let Extraction { routes, calls, graph } = extraction;
    let (name, local) = (&local_paths::folder_name(root), LocalPaths::new(root));
    let layers: FxHashMap<_, _> = (rules.iter().flat_map(|rules| rules.files.iter().flatten()))
        .map(|it| (it.file.as_str(), it.layers.as_slice()))
        .collect();
    let sources = Sources::new(graph, |path| layers.get(path).copied().unwrap_or_default());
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
        unread,
        routes: routes.iter().flat_map(|routes| shown_routes(routes, graph, secrets)).collect(),
        calls: rows.map(|row| ShownCall::new(row, secrets)).collect(),
        architecture: rules.map(|rules| Architecture::new(rules, &local)),
        diagnostics: diagnostics.sorted().dedup().collect(),
        tool_calls,
    };
    document::render(name, &document::CODE, &data)
}

/// One row for each method, sorted.
fn shown_routes(table: &RouteTable, graph: &Graph, secrets: &Secrets) -> Vec<ShownRoute> {
    let handlers = Handlers::new(table, graph);
    let rows = table.backends.iter().flat_map(|backend| {
        let routes = backend.routes().flat_map(|route| backend.facts_of(route));
        routes.map(|route| (route, backend.tree != 0))
    });
    let shown = rows.sorted().dedup().map(|(mut route, is_of_other_tree)| {
        let handler_fault = handlers.locate(&mut route, is_of_other_tree);
        let texts = [&mut route.uri].into_iter().chain(&mut route.name).chain(&mut route.domain);
        texts.chain(&mut route.middleware).for_each(|text| *text = secrets.hide(text).into());
        ShownRoute { route, handler_fault, is_of_other_tree }
    });
    shown.collect()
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
