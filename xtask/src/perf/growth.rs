//! How time and memory grow with ten times the input.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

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
    // Row by row, since a child's peak memory starts at that of this process.
    let write = |name: &str, list: &str, noun: fn(usize) -> &'static str| {
        let mut file = BufWriter::new(File::create(folder.join(name))?);
        write!(file, "{{\"{list}\": [")?;
        for at in 0..count {
            write!(file, "{}{}", if at == 0 { "" } else { "," }, route(at, noun(at)))?;
        }
        write!(file, "]}}")?;
        file.flush()
    };
    write("labels.json", "labels", |_| "item")?;
    Ok(write("facts.json", "routes", |at| if at % 10 == 0 { "other" } else { "item" })?)
}
