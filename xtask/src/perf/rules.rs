//! The same layers checked by Assay and by each language's usual tools. Each finds violations.

use std::{fs, path::Path};

use super::{
    Bench, heading, peers,
    race::{Cost, Runner, race},
};
use crate::repository;

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    heading("Layer checks, cold", &["repository", "assay", "peer", "its time", "as fast"]);
    let row = |name: &str, ours: Cost, peer: &str, theirs: Cost| {
        println!("| {name} | {ours} | {peer} | {} |", theirs.beside(ours));
    };
    if bench.times(DJANGO) {
        let tree = bench.part_of(DJANGO, is_django_package)?;
        fs::copy(layers("tach.toml"), tree.join("tach.toml"))?;
        let contracts = layers("importlinter.ini");
        let runners = [
            check(bench, &tree, "django.jsonc"),
            peers::run(&tree, "lint-imports", &["--no-cache", "--config", &contracts])?.exiting(1),
            peers::run(&tree, "tach", &["check"])?.exiting(1),
        ];
        let [ours, import_linter, tach] = race(bench.rounds, runners)?;
        row(DJANGO, ours, "import-linter", import_linter);
        row(DJANGO, ours, "tach", tach);
    }
    if bench.times(VUE) {
        let tree = bench.part_of(VUE, is_vue_source)?;
        fs::copy(layers("fallow.json"), tree.join(".fallowrc.json"))?;
        let forbidden = layers("depcruise.json");
        let runners = [
            check(bench, &tree, "vue.jsonc"),
            // Its exit code is the number of violations.
            peers::run(&tree, "depcruise", &["--no-cache", "-c", &forbidden, "packages"])?
                .exiting(2),
            peers::run(&tree, "fallow", &["architecture", "--boundaries", "--no-cache"])?
                .exiting(1),
        ];
        let [ours, cruiser, fallow] = race(bench.rounds, runners)?;
        row(VUE, ours, "dependency-cruiser", cruiser);
        row(VUE, ours, "fallow", fallow);
    }
    Ok(())
}

pub const DJANGO: &str = "django/django";
pub const VUE: &str = "vuejs/core";

pub fn is_django_package(path: &str) -> bool {
    path.starts_with("django/")
}

/// The sources and manifests, without the workspace file: all tools then resolve by `tsconfig.json`.
pub fn is_vue_source(path: &str) -> bool {
    matches!(
        path.split('/').collect::<Vec<_>>()[..],
        ["package.json" | "tsconfig.json"] | ["packages", _, "src" | "package.json", ..]
    )
}

pub fn check<'a>(bench: &Bench, tree: &Path, rules: &str) -> Runner<'a> {
    bench.assay(tree, &["check", "--no-cache", "--config", &layers(rules)]).exiting(1)
}

/// The path of a rule file, Assay's or a peer's.
pub fn layers(name: &str) -> String {
    repository().join("xtask/src/perf/layers").join(name).to_string_lossy().into_owned()
}
