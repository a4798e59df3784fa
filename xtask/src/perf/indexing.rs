//! Extraction and queries, beside the tools that index a whole tree.

use std::path::Path;

use assay::{
    bench::speed::add_function,
    extract::workspace::{CLOCK_TICK, Language, paths::file_name},
};

use super::{
    Bench, heading, peers,
    race::{Runner, race},
};
use crate::{repository, shell};

const KOEL: &str = "koel/koel";
const FRAMEWORK: &str = "laravel/framework";

pub fn cold(bench: &Bench) -> anyhow::Result<()> {
    let parse = bench.bare_parser()?;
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
            "codingest",
            "as fast",
            "bare parsing",
        ],
    );
    let mut ratios = Vec::new();
    let names = [KOEL, FRAMEWORK, "django/django", "gohugoio/hugo", "vuejs/core"];
    for name in names.into_iter().filter(|name| bench.times(name)) {
        let tree = bench.copy_of(name)?;
        let runners = [
            bench.assay(&tree, &["extract", "--no-cache", "--json"]),
            peers::cold_tessera(&tree)?,
            peers::codingest(&tree)?,
            Runner::new(&tree, &parse, &["."]),
        ];
        let [ours, theirs, codingest, bare] = race(bench.rounds, runners)?;
        ratios.push(theirs.ms / ours.ms);
        println!(
            "| {name} | {ours} | {} | {:.0} MB | {:.0} MB | {:.2} | {} | {bare} |",
            theirs.beside(ours),
            ours.megabytes,
            theirs.megabytes,
            ours.megabytes / theirs.megabytes,
            codingest.beside(ours),
        );
    }
    if ratios.len() > 1 {
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        println!("\nGeometric mean beside tessera: {mean:.1}x.");
    }
    Ok(())
}

/// A repository, the symbol to ask for, and the edits to time: each a file and a symbol to ask for then.
type Questions = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const QUESTIONS: [Questions; 2] = [
    (
        KOEL,
        "SongRepository",
        &[
            ("app/Repositories/SongRepository.php", "SongRepository"),
            ("resources/assets/js/stores/albumStore.ts", "albumStore"),
            ("resources/assets/js/stores/albumStore.ts", "SongRepository"),
        ],
    ),
    (
        FRAMEWORK,
        "RouteRegistrar",
        &[
            ("src/Illuminate/Routing/RouteRegistrar.php", "RouteRegistrar"),
            ("src/Illuminate/Database/Query/Builder.php", "Builder"),
            ("src/Illuminate/Mail/Mailer.php", "Mailer"),
        ],
    ),
];

/// Each query with tessera's nearest command.
const QUERIES: [(&str, &str); 4] =
    [("find", "find"), ("refs", "refs"), ("impact", "blast"), ("validate", "verify")];

pub fn warm(bench: &Bench) -> anyhow::Result<()> {
    let queries = QUERIES.map(|(query, _)| query);
    heading(
        "Warm queries",
        &[&["repository", "edited", "symbol"], &queries[..], &["outline"]].concat(),
    );
    for (name, symbol, edits) in QUESTIONS.into_iter().filter(|it| bench.times(it.0)) {
        let (ours, theirs) = (bench.copy_of(name)?, bench.copy_of(name)?);
        shell::output(&mut peers::cold_tessera(&theirs)?.command)?;
        std::thread::sleep(CLOCK_TICK);
        let after_edits = edits.iter().map(|&(file, symbol)| (Some(file), symbol));
        for (edited, symbol) in [(None, symbol)].into_iter().chain(after_edits) {
            let edit = |tree: &Path| {
                let file = edited.map(|file| (tree.join(file), Language::of(file)));
                move |round| file.iter().try_for_each(|(file, it)| add_function(file, *it, round))
            };
            let compare = |query: &[&str], their_query: &[&str]| {
                let our_run = bench.assay(&ours, query).after(edit(&ours));
                let their_run = peers::run(&theirs, "tessera", their_query)?.after(edit(&theirs));
                let [ours, theirs] = race(bench.rounds, [our_run, their_run])?;
                anyhow::Ok(format!("{ours}, {:.1}x", theirs.ms / ours.ms))
            };
            let mut cells =
                vec![name.to_owned(), edited.map_or("nothing", file_name).into(), symbol.into()];
            for (query, their_query) in QUERIES {
                cells.push(compare(&[query, symbol], &[their_query, symbol])?);
            }
            let file = edited.unwrap_or(edits[0].0);
            cells.push(compare(&["outline", file], &["find", "--path", file])?);
            println!("| {} |", cells.join(" | "));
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
    for (name, tree, command, runner) in commands.into_iter().filter(|it| bench.times(it.0)) {
        let [ours, theirs] = race(bench.rounds, [runner, peers::cold_tessera(tree)?])?;
        println!("| {name} | {command} | {ours} | {} |", theirs.beside(ours));
    }
    Ok(())
}

const BACKENDS: [&str; 14] = [
    "advplyr/audiobookshelf",
    "NginxProxyManager/nginx-proxy-manager",
    "ghostfolio/ghostfolio",
    "outline/outline",
    "healthchecks/healthchecks",
    "paperless-ngx/paperless-ngx",
    "mealie-recipes/mealie",
    "fastapi/full-stack-fastapi-template",
    "CTFd/CTFd",
    "flaskbb/flaskbb",
    "gotify/server",
    "knadh/listmonk",
    "harness/drone",
    "yangzongzhuan/RuoYi-Vue",
];

pub fn routes(bench: &Bench) -> anyhow::Result<()> {
    heading("Routes outside Laravel", &["repository", "assay routes", "tessera index", "as fast"]);
    for name in BACKENDS.into_iter().filter(|name| bench.times(name)) {
        let tree = bench.copy_of(name)?;
        let runners = [bench.assay(&tree, &["routes", "--no-cache"]), peers::cold_tessera(&tree)?];
        let [ours, theirs] = race(bench.rounds, runners)?;
        println!("| {name} | {ours} | {} |", theirs.beside(ours));
    }
    Ok(())
}
