//! Proposes a rule file from a tree: its main folders as layers, today's dependencies as rules.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use anyhow::ensure;
use itertools::Itertools;
use petgraph::{algo::has_path_connecting, graphmap::DiGraphMap};
use rustc_hash::FxHashSet;
use serde_json::json;
use smol_str::SmolStr;

use super::{
    Outcome,
    config::EdgeTypes,
    roles::{self, Role},
};
use crate::{
    extract::{
        graph::EdgeType,
        manifests::TEST_GLOBS,
        workspace::{Language, Workspace, paths},
    },
    facts::{FindingKind, Rule},
    text::{counted, printable},
};

/// No folder is split once there would be more layers than this.
const MAX_LAYERS: usize = 80;

/// Folders that hold the parts of a program and are not one themselves.
const CONTAINERS: [&str; 12] = [
    "src", "js", "app", "apps", "lib", "libs", "packages", "internal", "pkg", "modules", "Modules",
    "features",
];

/// Folders whose sub-folders are topics, and no layers, however large they are.
const UNDIVIDED: [&str; 3] = ["components", "pages", "views"];

/// A folder with two of these is the root of a frontend.
const FRONTEND_PARTS: [&str; 12] = [
    "components",
    "pages",
    "views",
    "layouts",
    "router",
    "store",
    "stores",
    "composables",
    "hooks",
    "services",
    "api",
    "utils",
];

/// Where a Laravel app keeps its frontend, whatever that holds.
const FRONTEND_ROOTS: [&str; 5] =
    ["resources/js", "resources/ts", "resources/scripts", "assets/js", "resources/frontend"];

/// The files that make a folder a project, beside which `config` and `scripts` serve its tools.
const MANIFESTS: [&str; 5] =
    ["package.json", "composer.json", "go.mod", "pyproject.toml", "pom.xml"];

/// Samples for tests, which the Go tools skip too.
const TEST_DATA: &str = "**/testdata/**";

const IGNORED_TAGS: &str = r#"
  // Layers use each other's @internal symbols today. Remove this key to forbid that.
  "visibility": { "internalTags": [] },"#;

pub struct Proposal<'w> {
    /// The folders that hold a layer, at any depth.
    layered_folders: FxHashSet<&'w str>,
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

impl<'w> Proposal<'w> {
    pub fn new(workspace: &'w Workspace) -> anyhow::Result<Self> {
        let paths = workspace.paths().iter().map(|path| path.as_str());
        let files = paths.filter(|path| is_product(workspace, path)).collect_vec();
        ensure!(
            !files.is_empty(),
            "found no PHP, JavaScript, TypeScript, Vue, Python, Go or Java code to make layers of"
        );
        let judges_renders = files.iter().any(|path| Language::of(path) == Some(Language::Vue));
        let layered_folders = files.iter().flat_map(|file| paths::ancestors(file)).collect();
        Ok(Self { layered_folders, layers: names_and_globs(&main_folders(files)), judges_renders })
    }

    /// A rule file that grants everything, so that checking it shows what each layer uses.
    pub fn survey_text(&self) -> String {
        self.document(&Outcome::default(), r#""*": ["*"]"#)
    }

    /// `survey` is the outcome of checking [`Self::survey_text`].
    pub fn text(&self, survey: &Outcome) -> String {
        self.document(survey, &rules(&self.layers, survey).join("\n    "))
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
        let excluded = tests.map(|&glob| glob.to_owned()).chain(self.leftovers(survey));
        let excluded = excluded.map(|glob| json!(glob)).join(",\n      ");
        let count = |rule| survey.findings.iter().filter(|it| it.rule == Some(rule)).count();
        let policy = [
            ("cycles", Rule::FileCycle, "in cycles"),
            ("unresolved", Rule::UnresolvedImport, "leading nowhere"),
        ];
        let policy = policy.map(|(key, rule, sort)| match count(rule) {
            0 => (format!("\"{key}\": \"error\""), String::new()),
            count => (
                format!("\"{key}\": \"ignore\""),
                format!(
                    " // {} {sort}; to allow no more, set \"error\" and generate a baseline",
                    counted(count, "import")
                ),
            ),
        });
        let [(cycles, cycles_note), (unresolved, unresolved_note)] = policy;
        let layer = |(name, glob): &(String, String)| {
            let (name, glob) = (json!(name), json!(glob));
            format!(r#"{{ "name": {name}, "selectors": [{{ "path": {glob} }}] }}"#)
        };
        let layers = self.layers.iter().map(layer).join(",\n    ");
        let visibility = if count(Rule::InternalElement) > 0 { IGNORED_TAGS } else { "" };
        format!(
            r#"// Proposed by `assay check --init`. Merge, rename and remove layers until they say what you intend.
{{
  "scope": {{{types}
    "exclude": [
      {unparsed}{excluded}
    ]
  }},
  "layers": [
    {layers}
  ],{visibility}
  "policy": {{
    {cycles},{cycles_note}
    {unresolved}{unresolved_note}
  }},
  // What each layer uses today. Take out what you do not want, and generate a baseline.
  "rules": {{
    {rules}
  }}
}}
"#
        )
    }

    /// What is in no layer, such as tools and images, each as the outermost folder without layers.
    fn leftovers(&self, survey: &Outcome) -> BTreeSet<String> {
        let uncovered = survey.findings.iter().filter(|it| it.kind == FindingKind::Uncovered);
        let used = uncovered.filter_map(|it| Some(&it.target.as_ref()?.file));
        let glob = |path: &SmolStr| {
            let outside =
                paths::ancestors(path).take_while(|it| !self.layered_folders.contains(it));
            globset::escape(outside.last().unwrap_or(path)).replace('%', "%%")
        };
        survey.unlayered_files.iter().chain(used).map(glob).collect()
    }
}

fn is_product(workspace: &Workspace, path: &str) -> bool {
    let Some(language) = Language::of(path) else { return false };
    let is_hidden = path.split('/').any(|part| part.starts_with('.') || part == "testdata");
    // Deeper in, `config` and `scripts` are parts of the program.
    let is_beside_manifest = |folder: &str| {
        let project = paths::parent(folder);
        project.is_empty()
            || MANIFESTS.iter().any(|name| workspace.find_in(project, name).is_some())
    };
    let serves_tools = |folder: &str| match paths::file_name(folder) {
        "config" | "configs"
            if matches!(language, Language::Go | Language::Python | Language::Java) =>
        {
            false
        }
        name => {
            matches!(name, "config" | "configs" | "scripts" | "docs") && is_beside_manifest(folder)
        }
    };
    !is_hidden
        && roles::role(path) != Some(Role::Test)
        && !roles::is_tooling(paths::file_name(path))
        && !paths::ancestors(path).any(serves_tools)
}

/// The roots of the frontends that hold a fair share of the code, and the folders around them.
fn frontend_folders<'w>(files: &[&'w str]) -> FxHashSet<&'w str> {
    let scripts = files.iter().filter(|file| Language::of(file).is_some_and(Language::is_script));
    let sizes = scripts.flat_map(|file| paths::ancestors(file)).counts();
    let is_named = |folder: &str, names: &[&str]| {
        names.iter().any(|it| it.eq_ignore_ascii_case(paths::file_name(folder)))
    };
    let parts =
        sizes.keys().filter(|it| is_named(it, &FRONTEND_PARTS)).counts_by(|it| paths::parent(it));
    let is_root = |folder: &str| {
        (parts.get(folder).is_some_and(|&count| count >= 2) && !is_named(folder, &FRONTEND_PARTS))
            || FRONTEND_ROOTS.iter().any(|it| folder.ends_with(it))
    };
    let roots = sizes.iter().filter(|&(folder, size)| is_root(folder) && size * 25 >= files.len());
    roots.flat_map(|(&root, _)| paths::ancestors(root).chain([root])).collect()
}

/// Splits the frontends, and then the largest folders that only hold others, while there is room.
fn main_folders(files: Vec<&str>) -> Vec<Part<'_>> {
    let (total, frontends) = (files.len(), frontend_folders(&files));
    let priority = |part: &Part| (frontends.contains(part.folder), part.files.len());
    let mut open = vec![Part { folder: "", files, is_whole: true }];
    let mut parts = Vec::new();
    while let Some(largest) = open.iter().map(priority).position_max() {
        let part = open.remove(largest);
        let children = split(&part);
        let is_large = part.files.len() * 3 > total;
        // Such as `resources/assets`: it has no code of its own, and one folder holds most of it.
        let is_corridor = part.files.len() * 10 > total
            && children.iter().all(|child| child.is_whole)
            && children.iter().any(|child| child.files.len() * 4 > part.files.len() * 3);
        let name = paths::file_name(part.folder);
        let is_wrapper = (is_large
            || is_corridor
            || CONTAINERS.contains(&name)
            || frontends.contains(part.folder))
            && !UNDIVIDED.iter().any(|it| it.eq_ignore_ascii_case(name));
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
    let rule = |(index, (name, _)): (usize, &(String, String))| {
        let comma = if index + 1 < layers.len() { "," } else { "" };
        let targets = granted.neighbors(name).chain(closing.neighbors(name)).sorted();
        let note = match closing.neighbors(name).sorted().join(", ") {
            closing if closing.is_empty() => closing,
            closing => format!(" // closes a cycle: {}", printable(&closing)),
        };
        format!("{}: [{}]{comma}{note}", json!(name), targets.map(|it| json!(it)).join(", "))
    };
    layers.iter().enumerate().map(rule).collect()
}
