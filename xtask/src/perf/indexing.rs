//! Extraction and queries, beside tessera.

use std::{fs, path::Path};

use assay::{
    bench::speed::add_function,
    extract::workspace::{CLOCK_TICK, Language},
};

use super::{
    Bench, heading, peer,
    race::{Runner, race},
};
use crate::{repository, shell};

const KOEL: &str = "koel/koel";
const FRAMEWORK: &str = "laravel/framework";

fn cold_tessera(tree: &Path) -> anyhow::Result<Runner<'_>> {
    let forget = |_| {
        let index = tree.join(".tessera");
        if index.exists() {
            fs::remove_dir_all(index)?;
        }
        Ok(())
    };
    Ok(Runner::new(tree, peer("tessera")?, &["index", "."]).after(forget))
}

pub fn cold(bench: &Bench) -> anyhow::Result<()> {
    let parse = shell::build("release", "--bench=parse")?;
    heading(
        "Cold extraction",
        &[
            "repository",
            "assay",
            "tessera",
            "as fast",
            "memory",
            "tessera's",
            "share",
            "times bare parsing",
        ],
    );
    let mut ratios = Vec::new();
    for name in [KOEL, FRAMEWORK, "django/django", "gohugoio/hugo", "vuejs/core"] {
        let tree = bench.copy_of(name)?;
        let runners = [
            bench.assay(&tree, &["extract", "--no-cache", "--json"]),
            cold_tessera(&tree)?,
            Runner::new(&tree, &parse, &["."]),
        ];
        let [ours, theirs, bare] = race(bench.rounds, runners)?;
        ratios.push(theirs.ms / ours.ms);
        println!(
            "| {name} | {:.0} ms | {:.0} ms | {:.1}x | {:.0} MB | {:.0} MB | {:.2} | {:.1} |",
            ours.ms,
            theirs.ms,
            theirs.ms / ours.ms,
            ours.megabytes,
            theirs.megabytes,
            ours.megabytes / theirs.megabytes,
            ours.ms / bare.ms,
        );
    }
    println!(
        "\nGeometric mean: {:.1}x.",
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
    );
    Ok(())
}

pub fn warm(bench: &Bench) -> anyhow::Result<()> {
    heading("Warm queries", &["repository", "query", "assay", "tessera", "as fast"]);
    let tessera = peer("tessera")?;
    let subjects: [(_, _, &[&str]); 2] = [
        (
            KOEL,
            "SongRepository",
            &["app/Repositories/SongRepository.php", "resources/assets/js/stores/albumStore.ts"],
        ),
        (FRAMEWORK, "RouteRegistrar", &["src/Illuminate/Routing/RouteRegistrar.php"]),
    ];
    for (name, symbol, files) in subjects {
        let (ours, theirs) = (bench.copy_of(name)?, bench.copy_of(name)?);
        shell::output(&mut cold_tessera(&theirs)?.command)?;
        std::thread::sleep(CLOCK_TICK);
        let compare = |query: &str, runners| {
            let [ours, theirs] = race(bench.rounds, runners)?;
            println!(
                "| {name} | {query} | {:.1} ms | {:.1} ms | {:.1}x |",
                ours.ms,
                theirs.ms,
                theirs.ms / ours.ms
            );
            anyhow::Ok(())
        };
        let queries =
            [("find", "find"), ("refs", "refs"), ("impact", "blast"), ("validate", "verify")];
        let runners = |(query, their_query)| {
            [
                bench.assay(&ours, &[query, symbol]),
                Runner::new(&theirs, &tessera, &[their_query, symbol]),
            ]
        };
        for query in queries {
            compare(query.0, runners(query))?;
        }
        let outlines = [
            bench.assay(&ours, &["outline", files[0]]),
            Runner::new(&theirs, &tessera, &["find", "--path", files[0]]),
        ];
        compare("outline", outlines)?;
        for &file in files {
            let language = Language::of(file);
            for query in &queries[..2] {
                let [our_run, their_run] = runners(*query);
                let edit = |tree: &Path| {
                    let file = tree.join(file);
                    move |round| add_function(&file, language, round)
                };
                let label = format!("{} after a {} edit", query.0, language.map_or("", Into::into));
                compare(&label, [our_run.after(edit(&ours)), their_run.after(edit(&theirs))])?;
            }
        }
    }
    Ok(())
}

pub fn commands(bench: &Bench) -> anyhow::Result<()> {
    heading("Other commands, cold", &["tree", "command", "assay", "tessera index", "as fast"]);
    let (koel, fixtures) = (bench.copy_of(KOEL)?, bench.copy(&repository().join("fixtures"))?);
    let commands = [
        (KOEL, &koel, "routes", bench.assay(&koel, &["routes", "--no-cache"])),
        (KOEL, &koel, "calls", bench.assay(&koel, &["calls", "--no-cache"])),
        (KOEL, &koel, "map", bench.assay(&koel, &["map", "--no-cache"])),
        ("fixtures", &fixtures, "eval", bench.assay(&repository(), &["eval"])),
    ];
    for (name, tree, command, runner) in commands {
        let [ours, theirs] = race(bench.rounds, [runner, cold_tessera(tree)?])?;
        println!(
            "| {name} | {command} | {:.0} ms | {:.0} ms | {:.1}x |",
            ours.ms,
            theirs.ms,
            theirs.ms / ours.ms
        );
    }
    Ok(())
}
