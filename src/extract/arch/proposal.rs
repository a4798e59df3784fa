//! Proposes a rule file from a tree: its main folders as layers, today's dependencies as rules.

use std::collections::BTreeMap;

use anyhow::ensure;
use itertools::Itertools;
use petgraph::{algo::has_path_connecting, graphmap::DiGraphMap};
use serde_json::json;

use super::{Outcome, roles};
use crate::extract::workspace::{Language, Workspace, paths};

/// No folder is split once there would be more layers than this.
const MAX_LAYERS: usize = 60;

/// Folders that hold the parts of a program and are not one themselves.
const CONTAINERS: [&str; 12] = [
    "src", "js", "app", "apps", "lib", "libs", "packages", "internal", "pkg", "modules", "Modules",
    "features",
];

/// A folder with all below it, or with only the files directly in it.
struct Part<'w> {
    folder: &'w str,
    files: Vec<&'w str>,
    is_whole: bool,
}

/// Each proposed layer's name and glob.
pub fn layers(workspace: &Workspace) -> anyhow::Result<Vec<(String, String)>> {
    let is_product = |path: &&str| {
        Language::of(path).is_some()
            && !path.starts_with('.')
            && matches!(roles::role(path), None | Some(roles::Role::Entry))
            && !roles::is_tooling(path)
    };
    let files: Vec<&str> =
        workspace.paths().iter().map(|path| path.as_str()).filter(is_product).collect();
    ensure!(
        !files.is_empty(),
        "found no PHP, JavaScript, TypeScript, Vue, Python or Go code to make layers of"
    );
    let total = files.len();
    let mut open = vec![Part { folder: "", files, is_whole: true }];
    let mut parts = Vec::new();
    while let Some(largest) = open.iter().position_max_by_key(|part| part.files.len()) {
        let part = open.remove(largest);
        let children = split(&part);
        let is_large = part.files.len() * 3 > total;
        // Such as `resources/assets`: it has no code of its own, and one folder holds most of it.
        let is_corridor = part.files.len() * 10 > total
            && children.iter().all(|child| child.is_whole)
            && children.iter().any(|child| child.files.len() * 4 > part.files.len() * 3);
        let is_wrapper =
            is_large || is_corridor || CONTAINERS.contains(&paths::file_name(part.folder));
        let has_room =
            part.folder.is_empty() || parts.len() + open.len() + children.len() <= MAX_LAYERS;
        if part.is_whole && is_wrapper && has_room && children.iter().any(|child| child.is_whole) {
            open.extend(children);
        } else {
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| part.folder);
    let short_names = parts.iter().counts_by(|part| paths::file_name(part.folder));
    let layer = |part: &Part| {
        let short = paths::file_name(part.folder);
        let name = if short_names[short] > 1 { part.folder } else { short };
        // These characters have a meaning in the name of a layer.
        let name = if name.is_empty() {
            "(root)".to_owned()
        } else {
            name.replace(['+', '!', '*', '<'], "_")
        };
        let glob =
            format!("{}/{}", globset::escape(part.folder), if part.is_whole { "**" } else { "*" });
        (name, glob.trim_start_matches('/').replace('%', "%%"))
    };
    Ok(parts.iter().map(layer).collect())
}

fn split<'w>(part: &Part<'w>) -> Vec<Part<'w>> {
    let mut children: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for &file in &part.files {
        let child = paths::ancestors(file).take_while(|&folder| folder != part.folder).last();
        children.entry(child.unwrap_or(part.folder)).or_default().push(file);
    }
    children
        .into_iter()
        .map(|(folder, files)| Part { folder, files, is_whole: folder != part.folder })
        .collect()
}

/// The rule file. `survey` is the outcome of checking `layers` with no rules.
pub fn text(layers: &[(String, String)], survey: &Outcome) -> String {
    let edges = &survey.layer_edges;
    // Without this, the first check would end unjudged.
    let unparsed = survey.obstacles.iter().map(|obstacle| &obstacle.file).dedup();
    let unparsed = unparsed
        .map(|file| format!("      {}, // cannot be parsed\n", json!(globset::escape(file))));
    // The heaviest dependencies are granted first, so the light one that closes a cycle is marked.
    let mut granted = DiGraphMap::<&str, ()>::new();
    let mut closing = Vec::new();
    for edge in
        edges.iter().sorted_by_key(|edge| std::cmp::Reverse(edge.violations + edge.warnings))
    {
        let (from, to) = (granted.add_node(&edge.from), granted.add_node(&edge.to));
        match has_path_connecting(&granted, to, from, None) {
            true => closing.push((from, to)),
            false => drop(granted.add_edge(from, to, ())),
        }
    }
    let rule = |(name, _): &(String, String)| {
        let quoted = |target: &str| json!(target).to_string();
        let mut entries = granted.neighbors(name).sorted().map(quoted).collect_vec();
        let advisory = closing.iter().filter(|(from, _)| from == name).map(|&(_, to)| to).sorted();
        let advisory = advisory.map(quoted).join(", ");
        if !advisory.is_empty() {
            entries.push(format!("{{ \"allow\": [{advisory}], \"severity\": \"warn\" }}"));
        }
        format!("    {}: [{}]", quoted(name), entries.join(", "))
    };
    let layer = |(name, glob): &(String, String)| {
        format!(
            "    {{ \"name\": {}, \"selectors\": [{{ \"path\": {} }}] }}",
            json!(name),
            json!(glob)
        )
    };
    format!(
        r#"// Proposed by `assay check --init`. Merge, rename and remove layers until they say what you intend.
{{
  "scope": {{
    "exclude": [
{}{}
    ]
  }},
  "layers": [
{}
  ],
  // What each layer uses today. An entry with "warn" closes a cycle between layers.
  "rules": {{
{}
  }}
}}
"#,
        unparsed.collect::<String>(),
        roles::TEST_GLOBS.iter().map(|glob| format!("      {}", json!(glob))).join(",\n"),
        layers.iter().map(layer).join(",\n"),
        layers.iter().map(rule).join(",\n"),
    )
}
