//! The same layers checked by Assay and by each language's usual tool. Each finds violations.

use std::fs;

use super::{
    Bench, heading, peer,
    race::{Cost, Runner, race},
};
use crate::repository;

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    heading("Layer checks, cold", &["tree", "assay", "peer", "its time", "as fast"]);
    let layers = |name: &str| {
        repository().join("xtask/src/perf/layers").join(name).to_string_lossy().into_owned()
    };
    let row = |tree: &str, ours: Cost, peer: &str, theirs: Cost| {
        println!(
            "| {tree} | {:.0} ms | {peer} | {:.0} ms | {:.1}x |",
            ours.ms,
            theirs.ms,
            theirs.ms / ours.ms
        );
    };

    // tach reads every file below its root, so all three get the package alone.
    let django = tempfile::tempdir()?;
    fs::rename(bench.copy_of("django/django")?.join("django"), django.path().join("django"))?;
    fs::copy(layers("tach.toml"), django.path().join("tach.toml"))?;
    let runners = [
        bench.assay(django.path(), &["check", "--no-cache", "--config", &layers("django.jsonc")]),
        Runner::new(
            django.path(),
            peer("lint-imports")?,
            &["--no-cache", "--config", &layers("importlinter.ini")],
        ),
        Runner::new(django.path(), peer("tach")?, &["check"]),
    ];
    let [ours, import_linter, tach] = race(bench.rounds, runners.map(|runner| runner.exiting(1)))?;
    row("django/", ours, "import-linter", import_linter);
    row("django/", ours, "tach", tach);

    let vue = bench.copy_of("vuejs/core")?;
    let runners = [
        bench.assay(&vue, &["check", "--no-cache", "--config", &layers("vue.jsonc")]).exiting(1),
        // Its exit code is the number of violations.
        Runner::new(
            &vue,
            peer("depcruise")?,
            &["--no-cache", "-c", &layers("depcruise.json"), "packages"],
        )
        .exiting(2),
    ];
    let [ours, cruiser] = race(bench.rounds, runners)?;
    row("vuejs/core", ours, "dependency-cruiser", cruiser);
    Ok(())
}
