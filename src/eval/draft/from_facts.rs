//! Facts as unreviewed labels.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::{Value, json};

use super::with_ids;
use crate::{
    extract::workspace::Language,
    facts::{Call, Edge, Facts, Route, RouteStatus, Symbol},
};

const PROVENANCE: &str = "Drafted by `assay init` from what the extractor reported. Check each label \
    against the code, add what is missing, then remove \"unreviewed\".";

/// Each file after the names of its suite and scorer. With a backend, the routes are not the tree's.
pub(super) fn label_files(facts: &Facts, with_routes: bool) -> Vec<(String, &'static str, Value)> {
    let routes = facts.routes.iter().flatten().filter(|_| with_routes).map(route);
    let edges = facts.edges.iter().flatten().filter(|edge| edge.edge_type == "render");
    let edges = edges.map(edge).unique_by(|(id, _)| id.clone());
    let components = facts.symbols.iter().flatten().filter_map(component);
    let lists = [
        ("routes", with_ids(routes)),
        ("http", with_ids(facts.calls.iter().flatten().map(call))),
        ("edges", with_ids(edges.chain(components))),
    ];
    let mut files = Vec::new();
    for (scorer, labels) in lists.into_iter().filter(|(_, labels)| !labels.is_empty()) {
        let mut file = unreviewed();
        if scorer == "edges" {
            file["scoredTypes"] = json!(["render"]);
            file["exactMetadata"] = json!(true);
        }
        file["labels"] = labels.into();
        files.push((scorer.to_owned(), scorer, file));
    }
    for (language, edges) in dependencies(facts) {
        let mut file = unreviewed();
        file["language"] = json!(language);
        file["edges"] = json!(edges);
        files.push((format!("deps-{language}"), "deps", file));
    }
    files
}

fn unreviewed() -> Value {
    json!({ "provenance": PROVENANCE, "unreviewed": true })
}

fn route(route: &Route) -> (String, Value) {
    let Route { method, uri, handler, status, .. } = route;
    let pattern = match handler {
        _ if *status != RouteStatus::Live => &status.to_string(),
        Some(_) => "controller",
        None => "closure",
    };
    let mut label = json!({
        "pattern": pattern, "method": method, "uri": uri, "handler": handler, "expect": status,
        "name": route.name, "domain": route.domain, "dynamic": route.dynamic.then_some(true),
        "file": route.file, "line": route.line,
    });
    if let Some(fields) = label.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    (format!("{method} {uri}"), label)
}

fn call(Call { file, line, method, url, route, handler, .. }: &Call) -> (String, Value) {
    let pattern = if route.is_some() { "served" } else { "unserved" };
    let label = json!({ "pattern": pattern, "file": file, "line": line, "method": method, "url": url, "route": route, "handler": handler });
    (format!("{file} {method} {}", url.as_deref().unwrap_or("?")), label)
}

fn edge(Edge { source_file, target_file, edge_type, .. }: &Edge) -> (String, Value) {
    let edge =
        json!({ "source_file": source_file, "target_file": target_file, "edge_type": edge_type });
    (format!("{source_file} -> {target_file}"), json!({ "pattern": edge_type, "edge": edge }))
}

fn component(symbol: &Symbol) -> Option<(String, Value)> {
    let claim = json!({ "file": symbol.file, "metadata": symbol.metadata.as_ref()? });
    Some((symbol.file.to_string(), json!({ "pattern": "component", "symbol": claim })))
}

/// The targets of each file, by language.
fn dependencies(facts: &Facts) -> BTreeMap<&'static str, BTreeMap<&str, BTreeSet<&str>>> {
    let mut languages: BTreeMap<_, BTreeMap<_, BTreeSet<_>>> = BTreeMap::new();
    for dependency in facts.dependencies.iter().flatten() {
        let Some(to) = dependency.to.as_deref() else { continue };
        let language = match Language::of(&dependency.from) {
            Some(language) if language.is_script() => "js",
            Some(language) => language.into(),
            None => "other",
        };
        let files = languages.entry(language).or_default();
        files.entry(dependency.from.as_str()).or_default().insert(to);
        // Only a key can be the target of a wrong dependency.
        if language != "go" {
            files.entry(to).or_default();
        }
    }
    languages
}
