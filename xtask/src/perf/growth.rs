//! How time and memory grow with ten times the input.

use std::{fs, path::Path};

use serde_json::json;

use super::{
    Bench, heading,
    race::{Runner, race},
};

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    heading("Growth", &["input", "small", "ten times that", "time", "memory"]);
    compare(bench, "5,000 generated files", 5_000, |folder, files| {
        assay::bench::generate::write(folder, files)?;
        Ok(bench.assay(folder, &["extract", "--no-cache", "--json"]))
    })?;
    compare(bench, "10,000 route labels", 10_000, |folder, labels| {
        write_routes(folder, labels)?;
        Ok(bench
            .assay(folder, &["score", "routes", ".", "--extractor", "cat facts.json", "--json"]))
    })
}

fn compare<'a>(
    bench: &Bench,
    input: &str,
    size: usize,
    prepare: impl Fn(&Path, usize) -> anyhow::Result<Runner<'a>>,
) -> anyhow::Result<()> {
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let [small, large] =
        race(bench.rounds, [prepare(small.path(), size)?, prepare(large.path(), size * 10)?])?;
    println!(
        "| {input} | {:.0} ms, {:.0} MB | {:.0} ms, {:.0} MB | {:.1}x | {:.1}x |",
        small.ms,
        small.megabytes,
        large.ms,
        large.megabytes,
        large.ms / small.ms,
        large.megabytes / small.megabytes,
    );
    Ok(())
}

/// Labels, and facts that get one in ten of them wrong, so that misses and their hints are timed too.
fn write_routes(folder: &Path, count: usize) -> anyhow::Result<()> {
    let route = |at: usize, noun: &str| {
        let (uri, handler) = (
            format!("api/area{}/{noun}{at}/{{id}}", at % 97),
            format!("Controller{}@show{at}", at % 500),
        );
        json!({ "id": format!("r{at}"), "pattern": format!("p{}", at % 20), "method": "GET", "uri": uri, "handler": handler, "expect": "live" })
    };
    let labels: Vec<_> = (0..count).map(|at| route(at, "item")).collect();
    let routes: Vec<_> =
        (0..count).map(|at| route(at, if at % 10 == 0 { "other" } else { "item" })).collect();
    fs::write(folder.join("labels.json"), json!({ "labels": labels }).to_string())?;
    Ok(fs::write(folder.join("facts.json"), json!({ "version": 1, "routes": routes }).to_string())?)
}
