//! File dependencies, beside the tools that work out nothing else, and whether the answers agree.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Bench, heading, peers,
    race::{Runner, race},
    rules::{self, DJANGO, VUE},
};
use crate::shell;

struct Tree {
    name: &'static str,
    keeps: fn(&str) -> bool,
    /// Where imports start from.
    root: &'static str,
    /// The file that `deps` is asked about.
    file: &'static str,
    rules: &'static str,
    peer: Peer,
}

#[derive(Clone, Copy)]
enum Peer {
    Ruff,
    RevDep { rules: &'static str },
}

const TREES: [Tree; 4] = [
    Tree {
        name: DJANGO,
        keeps: rules::is_django_package,
        root: "",
        file: "django/utils/text.py",
        rules: "django.jsonc",
        peer: Peer::Ruff,
    },
    Tree {
        name: "netbox-community/netbox",
        keeps: |path| path.starts_with("netbox/"),
        root: "netbox",
        file: "utilities/querysets.py",
        rules: "netbox.jsonc",
        peer: Peer::Ruff,
    },
    Tree {
        name: VUE,
        keeps: rules::is_vue_source,
        root: "",
        file: "packages/shared/src/index.ts",
        rules: "vue.jsonc",
        peer: Peer::RevDep { rules: "vue.rev-dep.jsonc" },
    },
    Tree {
        name: "outline/outline",
        keeps: |_| true,
        root: "",
        file: "shared/utils/urls.ts",
        rules: "outline.jsonc",
        peer: Peer::RevDep { rules: "outline.rev-dep.jsonc" },
    },
];

const EXTRACT: [&str; 5] = ["extract", "--only", "dependencies", "--no-cache", "--json"];

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    let parse = bench.bare_parser()?;
    heading(
        "File dependencies, cold",
        &["repository", "command", "assay", "peer", "its time", "as fast", "bare parsing"],
    );
    let mut agreements = Vec::new();
    for tree in TREES.iter().filter(|tree| bench.times(tree.name)) {
        let (name, peer) = (tree.name, tree.peer.program());
        let folder = bench.part_of(name, tree.keeps)?.join(tree.root).canonicalize()?;
        let ours = [
            ("extract --only dependencies", bench.assay(&folder, &EXTRACT)),
            ("deps", bench.assay(&folder, &["deps", "--no-cache", tree.file])),
            ("check", rules::check(bench, &folder, tree.rules)),
        ];
        for ((command, ours), theirs) in ours.into_iter().zip(tree.peer.rivals(&folder, tree.file)?)
        {
            let runners = [ours, theirs, Runner::new(&folder, &parse, &["."])];
            let [ours, theirs, bare] = race(bench.rounds, runners)?;
            println!("| {name} | {command} | {ours} | {peer} | {} | {bare} |", theirs.beside(ours));
        }
        let (ours, theirs) = (our_edges(bench, &folder, tree.peer)?, tree.peer.edges(&folder)?);
        agreements.push(format!("| {name} | {peer} | {} |", agreement(&ours, &theirs)?));
    }
    heading(
        "File dependencies, compared",
        &["repository", "peer", "both", "only Assay", "only the peer", "the files that differ"],
    );
    agreements.iter().for_each(|row| println!("{row}"));
    Ok(())
}

/// Each importing file with a file that it imports.
type Edges = BTreeSet<(PathBuf, PathBuf)>;

impl Peer {
    fn program(self) -> &'static str {
        match self {
            Self::Ruff => "ruff",
            Self::RevDep { .. } => "rev-dep",
        }
    }

    fn graph<'a>(self, folder: &Path) -> anyhow::Result<Runner<'a>> {
        let arguments: &[&str] = match self {
            Self::Ruff => &["analyze", "graph", "--isolated"],
            Self::RevDep { .. } => &["debug", "get-tree-for-cwd"],
        };
        peers::run(folder, self.program(), arguments)
    }

    /// Its nearest commands to `extract`, `deps` and `check`.
    fn rivals<'a>(self, folder: &Path, file: &str) -> anyhow::Result<[Runner<'a>; 3]> {
        let graph = || self.graph(folder);
        match self {
            // It checks no layers, so a check is held to the time of its graph alone.
            Self::Ruff => {
                let mut dependents = graph()?;
                dependents.command.args(["--direction", "dependents"]);
                Ok([graph()?, dependents, graph()?])
            }
            Self::RevDep { rules } => {
                fs::copy(rules::layers(rules), folder.join(".rev-dep.config.jsonc"))?;
                let run = |arguments: &[&str]| peers::run(folder, self.program(), arguments);
                let dependents = run(&["imported-by", "--file", file])?;
                Ok([graph()?, dependents, run(&["config", "run"])?.exiting(1)])
            }
        }
    }

    fn edges(self, folder: &Path) -> anyhow::Result<Edges> {
        /// ruff gives paths from the folder. rev-dep gives absolute ones, or the names of packages.
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Import {
            Ruff(PathBuf),
            RevDep { id: Option<PathBuf> },
        }
        let inside = |path: &Path| path.strip_prefix(folder).ok().map(Path::to_owned);
        let graph: BTreeMap<PathBuf, Option<Vec<Import>>> = answer(self.graph(folder)?)?;
        let mut edges = Edges::new();
        for (from, imports) in graph {
            let from = inside(&from).unwrap_or(from);
            let targets = imports.into_iter().flatten().filter_map(|import| match import {
                Import::Ruff(path) => Some(path),
                Import::RevDep { id } => inside(&id?),
            });
            edges.extend(targets.map(|to| (from.clone(), to)));
        }
        Ok(edges)
    }
}

/// Those that start in the peer's language.
fn our_edges(bench: &Bench, folder: &Path, peer: Peer) -> anyhow::Result<Edges> {
    #[derive(Deserialize)]
    struct Facts {
        dependencies: Vec<Dependency>,
    }
    #[derive(Deserialize)]
    struct Dependency {
        from: PathBuf,
        to: Option<PathBuf>,
    }
    let is_python = |path: &Path| path.extension().is_some_and(|it| it == "py" || it == "pyi");
    let facts: Facts = answer(bench.assay(folder, &EXTRACT))?;
    let edges = facts.dependencies.into_iter().filter_map(|it| Some((it.from, it.to?)));
    Ok(edges.filter(|(from, _)| is_python(from) == matches!(peer, Peer::Ruff)).collect())
}

fn answer<T: DeserializeOwned>(mut runner: Runner) -> anyhow::Result<T> {
    Ok(serde_json::from_str(&shell::output(&mut runner.command)?)?)
}

/// The last four cells of a row.
fn agreement(ours: &Edges, theirs: &Edges) -> anyhow::Result<String> {
    const SHOWN: usize = 4;
    let both = ours.intersection(theirs).count();
    ensure!(both > 0, "the two answers have no dependency in common, so they cannot be compared");
    let differing: BTreeSet<_> = ours.symmetric_difference(theirs).map(|(from, _)| from).collect();
    let mut files: Vec<_> =
        differing.iter().take(SHOWN).map(|file| format!("`{}`", file.display())).collect();
    if differing.len() > SHOWN {
        files.push(format!("and {} more", differing.len() - SHOWN));
    }
    Ok(format!("{both} | {} | {} | {}", ours.len() - both, theirs.len() - both, files.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(pairs: &[(&str, &str)]) -> Edges {
        pairs.iter().map(|&(from, to)| (from.into(), to.into())).collect()
    }

    #[test]
    fn counts_each_side_and_takes_no_empty_answers_for_equal() {
        let ours = edges(&[("a", "b"), ("b", "c"), ("b", "d")]);
        let theirs = edges(&[("a", "b"), ("c", "b")]);
        assert_eq!(agreement(&ours, &theirs).unwrap(), "1 | 2 | 1 | `b`, `c`");
        assert!(agreement(&edges(&[]), &edges(&[])).is_err());
    }
}
