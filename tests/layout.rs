//! Holds the order of the modules in `src/`, as `docs/code-map.md` gives it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use itertools::Itertools;
use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use regex::Regex;

/// A row may use only itself and the rows above it, and its modules form no cycle. `x/*` is each
/// module in `x`, and what `x/mod.rs` holds.
const ROWS: [&str; 15] = [
    "facts files text",
    "score floors intake labels",
    "extract/workers extract/workspace extract/cache extract/manifests",
    "extract/lang/* extract/analyses",
    "extract/interpret/*",
    "extract/modules extract/packages extract/graph",
    "extract/routes extract/needs",
    "extract/frameworks/*",
    "extract/frontend/*",
    "extract/pairing",
    "extract/pipeline extract/index extract/export",
    "arch query",
    "eval bench report",
    "cli mcp gate",
    "lib main",
];

#[test]
fn modules_use_only_the_rows_above_and_form_no_cycle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().filter_map(|entry| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().iter().map(|it| it.display()).join("/");
        Some((name.strip_suffix(".rs")?.to_owned(), fs::read_to_string(path).unwrap()))
    });
    let files: BTreeMap<_, _> = files.collect();
    assert!(files.len() > 200);
    let faults = faults(&files);
    assert!(faults.is_empty(), "{}", faults.iter().join("\n"));
}

#[test]
fn each_way_to_break_the_order_is_found() {
    let faults_of = |files: &[(&str, &str)]| {
        let files = files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned()));
        faults(&files.collect()).iter().join("; ")
    };
    let upward = "score/a.rs uses cli, which is in a later row";
    for text in ["use crate::{facts::A, cli::{self, B}};", "fn f() { super::super::cli::run() }"] {
        assert_eq!(faults_of(&[("score/a", text)]), upward);
    }
    let exempt =
        "// crate::cli\nconst A: &str = \"crate::cli\";\n#[cfg(test)]\nmod t { use crate::cli; }";
    assert_eq!(faults_of(&[("score/a", exempt), ("score/tests", "use crate::cli;")]), "");
    assert_eq!(
        faults_of(&[
            ("extract/mod", "pub use self::pipeline::Project;"),
            ("extract/graph/mod", "use super::Project;"),
        ]),
        "extract/graph/mod.rs uses extract/pipeline, which is in a later row"
    );
    assert_eq!(
        faults_of(&[("score/a", "use crate::extract::Options;")]),
        "score/a.rs uses extract, which is in a later row"
    );
    assert_eq!(
        faults_of(&[("arch/a", "use crate::query;"), ("query/mod", "use super::arch::a;")]),
        "a cycle holds arch, query"
    );
    assert_eq!(faults_of(&[("new", "")]), "new.rs is in no row of tests/layout.rs");
}

/// `files` holds the text of each path in `src/`, which has no extension.
fn faults(files: &BTreeMap<String, String>) -> BTreeSet<String> {
    let is_test = |name: &str| name.split('/').any(|part| part == "tests");
    let files = files.iter().filter(|(name, _)| !is_test(name));
    let files = files.map(|(name, text)| (name, module_of(name), code(text))).collect_vec();

    // What the `mod.rs` of a folder of rows imports is reached through that folder too.
    let mut origins = BTreeMap::new();
    for (_, module, code) in files.iter().filter(|it| is_folder_of_units(it.1)) {
        for path in paths(module, code, true) {
            origins.insert(format!("{module}/{}", path.rsplit('/').next().unwrap()), path);
        }
    }

    let (mut faults, mut uses) = (BTreeSet::new(), BTreeSet::new());
    for (name, module, code) in files.iter().filter(|it| it.1 != "extract") {
        let Some((own_row, own)) = place(module) else {
            faults.insert(format!("{name}.rs is in no row of tests/layout.rs"));
            continue;
        };
        for path in paths(module, code, false) {
            let origin = origins.iter().find(|(alias, _)| is_within(&path, alias));
            let Some((row, used)) = place(origin.map_or(&path, |it| it.1)) else { continue };
            if row > own_row {
                faults.insert(format!("{name}.rs uses {used}, which is in a later row"));
            } else if row == own_row && !is_folder_of_units(&used) {
                uses.insert((own.clone(), used));
            }
        }
    }
    let graph: DiGraphMap<&str, ()> = uses.iter().map(|(from, to)| (&**from, &**to)).collect();
    let cycles = tarjan_scc(&graph).into_iter().filter(|cycle| cycle.len() > 1);
    faults.extend(cycles.map(|it| format!("a cycle holds {}", it.iter().sorted().join(", "))));
    faults
}

fn module_of(file: &str) -> &str {
    file.strip_suffix("/mod").unwrap_or(file)
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn units() -> impl Iterator<Item = (usize, &'static str)> {
    ROWS.iter().enumerate().flat_map(|(row, units)| units.split(' ').map(move |unit| (row, unit)))
}

fn is_folder_of_units(module: &str) -> bool {
    module == "extract" || units().any(|(_, unit)| unit.strip_suffix("/*") == Some(module))
}

/// The row and the module of the layout that hold a module or an item.
fn place(path: &str) -> Option<(usize, String)> {
    let is_module = |name: &&str| name.starts_with(char::is_lowercase);
    let listed = units().find_map(|(row, unit)| {
        let folder = unit.trim_end_matches("/*");
        let depth = unit.split('/').count();
        is_within(path, folder)
            .then(|| (row, path.split('/').take(depth).take_while(is_module).join("/")))
    });
    // The types that `extract/mod.rs` declares serve the whole extractor.
    let is_own_type =
        path.strip_prefix("extract").is_some_and(|rest| !is_module(&rest.trim_start_matches('/')));
    listed.or_else(|| is_own_type.then(|| (2, "extract".to_owned())))
}

/// A file without its comments, literals and closing module of tests.
fn code(text: &str) -> String {
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        let literals = r##"\br#"(?s:.*?)"#|\br"[^"]*"|"(?s:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"##;
        Regex::new(&format!(r"//.*|{literals}|#\[cfg\(test\)\]\s*mod \w+ \{{(?s:.*)")).unwrap()
    });
    SKIPPED.replace_all(text, "").into_owned()
}

/// The paths into the crate that a module writes, from its root and with `/`.
fn paths(module: &str, code: &str, only_imports: bool) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|::|\S").unwrap());
    let tokens = TOKEN.find_iter(code).map(|token| token.as_str()).collect_vec();
    let (mut found, mut at) = (Vec::new(), 0);
    while at + 1 < tokens.len() {
        let is_start = matches!(tokens[at], "crate" | "super" | "self") && tokens[at + 1] == "::";
        if is_start && (!only_imports || tokens[..at].ends_with(&["use"])) {
            read_tree(&tokens, &mut at, module.split('/').collect(), &mut found);
        } else {
            at += 1;
        }
    }
    found
}

/// Reads `a::b` or `a::{b, c::d as e}`, which goes on from `path`.
fn read_tree<'t>(
    tokens: &[&'t str],
    at: &mut usize,
    mut path: Vec<&'t str>,
    found: &mut Vec<String>,
) {
    loop {
        *at += 1;
        match tokens[*at - 1] {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            "{" => {
                while tokens[*at] != "}" {
                    read_tree(tokens, at, path.clone(), found);
                    *at += if tokens[*at] == "as" { 2 } else { 0 };
                    *at += usize::from(tokens[*at] == ",");
                }
                return *at += 1;
            }
            name => path.push(name),
        }
        if tokens[*at] != "::" {
            return found.push(path.join("/"));
        }
        *at += 1;
    }
}
