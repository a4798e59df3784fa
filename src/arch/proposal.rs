//! Proposes a rule file from a tree: its main folders as layers, today's dependencies as rules.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::ensure;
use itertools::Itertools;
use petgraph::{algo::has_path_connecting, graphmap::DiGraphMap};
use serde_json::json;

use super::{
    Outcome,
    config::EdgeTypes,
    roles::{self, Role},
};
use crate::extract::{
    graph::EdgeType,
    manifests::TEST_GLOBS,
    workspace::{Language, Workspace, paths},
};

/// No folder is split once there would be more layers than this.
const MAX_LAYERS: usize = 60;

/// Folders that hold the parts of a program and are not one themselves.
const CONTAINERS: [&str; 12] = [
    "src", "js", "app", "apps", "lib", "libs", "packages", "internal", "pkg", "modules", "Modules",
    "features",
];

/// Folders whose sub-folders are topics, and no layers, however large they are.
const UNDIVIDED: [&str; 3] = ["components", "pages", "views"];

/// Samples for tests, which the Go tools skip too.
const TEST_DATA: &str = "**/testdata/**";

const IGNORED_TAGS: &str = r#"
  // Layers use each other's @internal symbols today. Remove this key to forbid that.
  "visibility": { "internalTags": [] },"#;

pub struct Proposal {
    /// Each layer's name and glob.
    layers: Vec<(String, String)>,
    /// A component that is registered or auto-imported is used by its tag alone.
    judges_renders: bool,
}

/// A folder with all below it, or with only the files directly in it.
struct Part<'w> {
    folder: &'w str,
    files: Vec<&'w str>,
    is_whole: bool,
}

impl Proposal {
    pub fn new(workspace: &Workspace) -> anyhow::Result<Self> {
        let paths = workspace.paths().iter().map(|path| path.as_str());
        let files = paths.filter(|path| is_product(path)).collect_vec();
        ensure!(
            !files.is_empty(),
            "found no PHP, JavaScript, TypeScript, Vue, Python or Go code to make layers of"
        );
        let judges_renders = files.iter().any(|path| Language::of(path) == Some(Language::Vue));
        Ok(Self { layers: names_and_globs(&main_folders(files)), judges_renders })
    }

    /// A rule file that grants everything, so that checking it shows what each layer uses.
    pub fn survey_text(&self) -> String {
        self.document(&Outcome::default(), r#""*": ["*"]"#)
    }

    /// `survey` is the outcome of checking [`Self::survey_text`].
    pub fn text(&self, survey: &Outcome) -> String {
        self.document(survey, &rules(&self.layers, survey).join(",\n    "))
    }

    fn document(&self, survey: &Outcome, rules: &str) -> String {
        let mut types = String::new();
        if self.judges_renders {
            let judged = EdgeTypes::DEFAULT.iter().chain([EdgeType::Render]);
            let names = judged.map(|edge_type| format!("\"{edge_type}\"")).join(", ");
            types = format!("\n    \"types\": [{names}],");
        }
        // Without this, the first check would end unjudged.
        let unparsed = survey.obstacles.iter().map(|obstacle| &obstacle.file).dedup();
        let unparsed: String = unparsed
            .map(|file| format!("{}, // cannot be parsed\n      ", json!(globset::escape(file))))
            .collect();
        let tests = TEST_GLOBS.iter().chain([&TEST_DATA]);
        let tests = tests.map(|glob| json!(glob)).join(",\n      ");
        let layer = |(name, glob): &(String, String)| {
            let (name, glob) = (json!(name), json!(glob));
            format!(r#"{{ "name": {name}, "selectors": [{{ "path": {glob} }}] }}"#)
        };
        let layers = self.layers.iter().map(layer).join(",\n    ");
        // With everything granted, only the use of an internal element is a violation.
        let visibility = if survey.counts.violations > 0 { IGNORED_TAGS } else { "" };
        format!(
            r#"// Proposed by `assay check --init`. Merge, rename and remove layers until they say what you intend.
{{
  "scope": {{{types}
    "exclude": [
      {unparsed}{tests}
    ]
  }},
  "layers": [
    {layers}
  ],{visibility}
  // What each layer uses today. An entry with "warn" closes a cycle between layers.
  "rules": {{
    {rules}
  }}
}}
"#
        )
    }
}

fn is_product(path: &str) -> bool {
    let Some(language) = Language::of(path) else { return false };
    let is_hidden = path.starts_with('.') || path.split('/').any(|part| part == "testdata");
    !is_hidden
        && match roles::role(path) {
            // Here `config` is a package like any other.
            Some(Role::Config) => {
                matches!(language, Language::Go | Language::Python | Language::Java)
            }
            None | Some(Role::Entry) => !roles::is_tooling(path),
            Some(Role::Test | Role::Docs | Role::Scripts) => false,
        }
}

/// Splits the largest folders that only hold others, while there is room.
fn main_folders(files: Vec<&str>) -> Vec<Part<'_>> {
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
        let name = paths::file_name(part.folder);
        let is_wrapper =
            (is_large || is_corridor || CONTAINERS.contains(&name)) && !UNDIVIDED.contains(&name);
        let has_room =
            part.folder.is_empty() || parts.len() + open.len() + children.len() <= MAX_LAYERS;
        if part.is_whole && is_wrapper && has_room && children.iter().any(|child| child.is_whole) {
            open.extend(children);
        } else {
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| part.folder);
    parts
}

fn names_and_globs(parts: &[Part]) -> Vec<(String, String)> {
    let short_names = parts.iter().counts_by(|part| paths::file_name(part.folder));
    let layer = |part: &Part| {
        let name = match paths::file_name(part.folder) {
            "" => "(root)",
            short if short_names[short] > 1 => part.folder,
            short => short,
        };
        let glob =
            format!("{}/{}", globset::escape(part.folder), if part.is_whole { "**" } else { "*" });
        // These characters have a meaning in the name of a layer, and in a selector.
        (name.replace(['+', '!', '*', '<'], "_"), glob.trim_start_matches('/').replace('%', "%%"))
    };
    parts.iter().map(layer).collect()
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

/// Each layer's entry under `rules`. The heaviest dependencies are granted first, so that a light
/// one is marked as closing a cycle.
fn rules(layers: &[(String, String)], survey: &Outcome) -> Vec<String> {
    let mut granted = DiGraphMap::<&str, ()>::new();
    let mut closing = DiGraphMap::<&str, ()>::new();
    let edges = survey.layer_edges.iter();
    for edge in edges.sorted_by_key(|edge| Reverse(edge.allowed + edge.violations + edge.warnings))
    {
        let (from, to) = (granted.add_node(&edge.from), granted.add_node(&edge.to));
        let closes_cycle = has_path_connecting(&granted, to, from, None);
        let graph = if closes_cycle { &mut closing } else { &mut granted };
        graph.add_edge(from, to, ());
    }
    let rule = |(name, _): &(String, String)| {
        let [mut entries, advisory] = [&granted, &closing].map(|graph| {
            graph.neighbors(name).sorted().map(|target| json!(target).to_string()).collect_vec()
        });
        if !advisory.is_empty() {
            let advisory = advisory.join(", ");
            entries.push(format!(r#"{{ "allow": [{advisory}], "severity": "warn" }}"#));
        }
        format!("{}: [{}]", json!(name), entries.join(", "))
    };
    layers.iter().map(rule).collect()
}
