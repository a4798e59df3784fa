//! Facts as labels: true ones from a tool that the user trusts, or a draft from the one under test.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, bail};
use itertools::Itertools;
use relative_path::RelativePath;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{LabelFile, with_ids};
use crate::{
    facts::{Call, Dependency, Edge, Facts, Mark, Route, RouteStatus, Symbol},
    score::{CALL_TYPES, spelling},
};

const DRAFT: &str = "Drafted by `assay init` from what the extractor reported. Check each label \
    against the code, add what is missing, then remove \"unreviewed\".";

/// One file for the named scorer, or for all that the facts have something for.
pub fn import(facts: &Facts, scorer: Option<&str>) -> anyhow::Result<LabelFile> {
    let all_edges = facts.edges.iter().flatten();
    let deps = deps(facts.dependencies.iter().flatten(), std::iter::empty());
    let files =
        [routes(facts), http(facts), edges(facts, all_edges), marks(facts), refs(facts), deps];
    let files = files.into_iter().flatten().collect_vec();
    let offered = files.iter().flat_map(|file| &file.scorers).join(", ");
    let wanted = |file: &LabelFile| scorer.is_none_or(|scorer| file.scorers.contains(&scorer));
    let files = files.into_iter().filter(wanted).collect_vec();
    if files.iter().filter(|file| file.members.contains_key("labels")).count() > 1 {
        bail!("the facts give labels for {offered}; choose one with --scorer");
    }
    let file = files.into_iter().reduce(LabelFile::joined).with_context(|| match &*offered {
        "" => "the facts hold nothing to label".to_owned(),
        _ => format!("the facts give labels only for {offered}"),
    })?;
    Ok(file.headed("provenance", "Imported from the facts of another tool."))
}

/// A file for each kind of fact, after the name of its suite.
pub fn drafts(facts: &Facts) -> Vec<(String, LabelFile)> {
    let refs = refs(facts);
    // No fact needs a label in two suites.
    let other_edges = facts.edges.iter().flatten().filter(|edge| match edge.edge_type.as_str() {
        "import" | "require" => facts.dependencies.is_none(),
        "reference" => refs.is_none(),
        other => refs.is_none() || !CALL_TYPES.contains(&other),
    });
    let edges = edges(facts, other_edges);
    let files = [routes(facts), http(facts), edges, refs, marks(facts)].into_iter().flatten();
    let by_language =
        facts.dependencies.iter().flatten().into_group_map_by(|it| language(&it.from));
    let deps = by_language.into_iter().sorted().filter_map(|(language, dependencies)| {
        Some((format!("deps-{language}"), deps(dependencies.into_iter(), std::iter::empty())?))
    });
    let named = files.map(|file| (file.scorers.concat(), file)).chain(deps);
    named
        .map(|(name, file)| (name, file.headed("unreviewed", true).headed("provenance", DRAFT)))
        .collect()
}

fn listing(
    scorer: &'static str,
    labels: impl Iterator<Item = (String, Value)>,
) -> Option<LabelFile> {
    let labels = with_ids(labels);
    (!labels.is_empty()).then(|| LabelFile::new(scorer, json!({ "labels": labels })))
}

fn without_nulls(mut label: Value) -> Value {
    if let Some(fields) = label.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    label
}

fn routes(facts: &Facts) -> Option<LabelFile> {
    let routes = facts.routes.as_ref()?;
    let file = listing("routes", routes.iter().map(route))?;
    let has_slashes = routes.iter().any(|route| spelling::has_trailing_slash(&route.uri));
    Some(if has_slashes { file.headed("trailingSlashes", true) } else { file })
}

fn route(route: &Route) -> (String, Value) {
    let Route { method, uri, handler, status, .. } = route;
    let pattern = match handler {
        _ if *status != RouteStatus::Live => &status.to_string(),
        Some(_) => "controller",
        None => "closure",
    };
    let label = json!({
        "pattern": pattern, "method": method, "uri": uri, "handler": handler, "expect": status,
        "name": route.name, "domain": route.domain, "dynamic": route.dynamic.then_some(true),
        "file": route.file, "line": route.line,
    });
    (format!("{method} {uri}"), without_nulls(label))
}

fn http(facts: &Facts) -> Option<LabelFile> {
    let call = |Call { file, line, method, url, route, handler, .. }: &Call| {
        let pattern = if route.is_some() { "served" } else { "unserved" };
        let mut label = json!({
            "pattern": pattern, "file": file, "line": line, "method": method, "url": url, "route": route,
        });
        if let Some(handler) = handler {
            label["handler"] = json!(handler);
        }
        (format!("{file} {method} {}", url.as_deref().unwrap_or("?")), label)
    };
    listing("http", facts.calls.as_ref()?.iter().map(call))
}

fn marks(facts: &Facts) -> Option<LabelFile> {
    let mark = |mark: &Mark| {
        let words = [&mark.file, &mark.kind].into_iter().chain(&mark.key);
        (words.format(" ").to_string(), json!(mark))
    };
    listing("marks", facts.marks.as_ref()?.iter().sorted_by_key(|it| (&it.file, it.line)).map(mark))
}

/// The given edges, and every symbol.
fn edges<'a>(facts: &Facts, edges: impl Iterator<Item = &'a Edge> + Clone) -> Option<LabelFile> {
    let types: BTreeSet<&str> = edges.clone().map(|edge| edge.edge_type.as_str()).collect();
    let labels = edges.map(edge).unique_by(|(id, _)| id.clone());
    let file = listing("edges", labels.chain(facts.symbols.iter().flatten().map(symbol)))?;
    Some(file.headed("exactMetadata", true).headed("scoredTypes", json!(types)))
}

fn edge(edge: &Edge) -> (String, Value) {
    let Edge { source_file, source_symbol, target_file, target_symbol, edge_type, .. } = edge;
    let mut claim =
        json!({ "source_file": source_file, "target_file": target_file, "edge_type": edge_type });
    // A component is its file.
    let id = if edge_type == "render" {
        format!("{source_file} -> {target_file}")
    } else {
        (claim["source_symbol"], claim["target_symbol"]) =
            (json!(source_symbol), json!(target_symbol));
        let [source, target] = [(source_file, source_symbol), (target_file, target_symbol)]
            .map(|(file, symbol)| [file].into_iter().chain(symbol).join("#"));
        format!("{edge_type} {source} -> {target}")
    };
    (id, json!({ "pattern": edge_type, "edge": claim }))
}

fn symbol(Symbol { file, name, kind, metadata, .. }: &Symbol) -> (String, Value) {
    let (id, pattern, claim) = match metadata {
        Some(it) => (file.to_string(), "component", json!({ "file": file, "metadata": it })),
        None => (
            format!("{file}#{name}"),
            "symbol",
            json!({ "file": file, "name": name, "kind": kind }),
        ),
    };
    (id, json!({ "pattern": pattern, "symbol": claim }))
}

/// The calls whose sites and targets have lines or, from a tool that gives none, its references.
pub(super) fn refs(facts: &Facts) -> Option<LabelFile> {
    let kinds = facts.symbols.iter().flatten().map(|it| ((&it.file, it.line, &*it.name), &it.kind));
    let kinds: FxHashMap<_, _> = kinds.collect();
    let rows_of = |key: &str, types: &[&str]| {
        let (mut rows, mut unresolved) = (BTreeMap::new(), BTreeMap::new());
        for edge in facts.edges.iter().flatten().filter(|it| types.contains(&&*it.edge_type)) {
            let (file, target) = (&edge.source_file, &edge.target_file);
            let name = edge.target_symbol.as_deref().map_or("", spelling::short_name);
            let pattern =
                kinds.get(&(target, edge.target_line, name)).copied().unwrap_or(&edge.edge_type);
            for line in edge.lines.iter().copied().chain(edge.line) {
                // An import is a dependency, and only some tools also call it a use.
                match edge.target_line.filter(|_| edge.edge_type != "import") {
                    Some(at) => set_of(&mut rows, file).insert((line, target, at, name, pattern)),
                    None => set_of(&mut unresolved, file).insert(line),
                };
            }
        }
        let file = json!({ key: rows, "unresolved": unresolved, "functions": functions(facts) });
        (!rows.is_empty()).then(|| LabelFile::new("refs", file))
    };
    let has_calls = facts.edges.iter().flatten().any(|it| CALL_TYPES.contains(&&*it.edge_type));
    if has_calls {
        rows_of("calls", &CALL_TYPES)
    } else {
        rows_of("references", &["reference", "import"])
    }
}

fn set_of<K: Ord, T>(map: &mut BTreeMap<K, BTreeSet<T>>, key: K) -> &mut BTreeSet<T> {
    map.entry(key).or_default()
}

/// The outermost functions of each file.
fn functions(facts: &Facts) -> BTreeMap<&str, Vec<(u32, u32, &str)>> {
    let symbols = facts.symbols.iter().flatten();
    let ranges = symbols.filter(|it| matches!(&*it.kind, "function" | "method")).filter_map(|it| {
        let name = it.qualified_name.as_ref().unwrap_or(&it.name);
        Some((it.file.as_str(), (it.line?, it.end_line?, name.as_str())))
    });
    let mut functions: BTreeMap<_, Vec<(u32, u32, &str)>> = BTreeMap::new();
    for (file, range) in ranges.sorted_by_key(|&(_, (first, last, _))| (first, u32::MAX - last)) {
        let outermost = functions.entry(file).or_default();
        if outermost.last().is_none_or(|&(_, last, _)| last < range.1) {
            outermost.push(range);
        }
    }
    functions
}

/// `files` are judged too, though they may need nothing.
pub(super) fn deps<'a>(
    dependencies: impl Iterator<Item = &'a Dependency>,
    files: impl Iterator<Item = &'a str>,
) -> Option<LabelFile> {
    let mut edges: BTreeMap<&str, BTreeSet<&str>> = files.map(|it| (it, BTreeSet::new())).collect();
    for Dependency { from, to, .. } in dependencies {
        set_of(&mut edges, from).extend(to.as_deref());
        // Only a key can be the target of a wrong dependency.
        if let Some(to) = to.as_deref().filter(|_| language(from) != "go") {
            set_of(&mut edges, to);
        }
    }
    let sources = edges.iter().filter(|(_, targets)| !targets.is_empty());
    let languages: BTreeSet<&str> = sources.map(|(file, _)| language(file)).collect();
    let file = json!({ "language": languages.iter().join("+"), "edges": edges });
    (!languages.is_empty()).then(|| LabelFile::new("deps", file))
}

/// A name that can be part of a file's name.
fn language(file: &str) -> &str {
    match RelativePath::new(file).extension().unwrap_or_default() {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" => "js",
        "py" | "pyi" => "python",
        other if !other.is_empty() && other.chars().all(|it| it.is_ascii_lowercase()) => other,
        _ => "other",
    }
}
