//! Every command that reads a tree, on a small tree and on large ones.

use std::{fs, path::Path};

use assay::{
    bench::speed::add_function,
    extract::workspace::{CLOCK_TICK, Language},
};

use super::{
    Bench, heading,
    race::{Cost, Runner, race},
};
use crate::shell;

struct Tree {
    name: &'static str,
    /// What the queries ask about, and its file, which is also the one that is edited.
    symbol: &'static str,
    file: &'static str,
    /// `routes` exits 2 where Assay knows none of the tree's backends.
    has_routes: bool,
}

const TREES: [Tree; 3] = [
    Tree {
        name: "laravelio/laravel.io",
        symbol: "Thread",
        file: "app/Models/Thread.php",
        has_routes: true,
    },
    Tree {
        name: "medusajs/medusa",
        symbol: "CartModuleService",
        file: "packages/modules/cart/src/services/cart-module.ts",
        has_routes: true,
    },
    Tree {
        name: "shopware/shopware",
        symbol: "CartService",
        file: "src/Core/Checkout/Cart/SalesChannel/CartService.php",
        has_routes: false,
    },
];

/// Each row's name, with its cell.
type Column = Vec<(&'static str, String)>;

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    let (mut header, mut columns) = (vec!["command"], Vec::new());
    for tree in TREES.iter().filter(|tree| bench.times(tree.name)) {
        let folder = bench.copy_of(tree.name)?;
        std::thread::sleep(CLOCK_TICK);
        header.push(tree.name);
        columns.push([cold(bench, tree, &folder)?, warm(bench, tree, &folder)?].concat());
    }
    heading("Every command, on small and large trees", &header);
    for (at, (command, _)) in columns.first().into_iter().flatten().enumerate() {
        let cells: Vec<_> = columns.iter().map(|column| column[at].1.as_str()).collect();
        println!("| {command} | {} |", cells.join(" | "));
    }
    Ok(())
}

fn cold(bench: &Bench, tree: &Tree, folder: &Path) -> anyhow::Result<Column> {
    let outside = bench.new_folder()?;
    let [page, rules] =
        ["page.html", "rules.jsonc"].map(|name| outside.join(name).to_string_lossy().into_owned());
    let cold = |arguments: &[&str]| bench.assay(folder, &[arguments, &["--no-cache"]].concat());
    let propose_rules = || cold(&["check", "--init", "-o", "-"]);
    fs::write(&rules, shell::output(&mut propose_rules().command)?)?;
    let commands = [
        ("`extract --json`", cold(&["extract", "--json"])),
        ("`extract --html`", cold(&["extract", "--html", &page])),
        ("`routes`", cold(&["routes"]).exiting(if tree.has_routes { 0 } else { 2 })),
        ("`calls`", cold(&["calls"])),
        ("`check --init`", propose_rules()),
        ("`check`, with those rules", cold(&["check", "--config", &rules])),
        ("`map`", cold(&["map"])),
        ("`deps`", cold(&["deps", tree.file])),
        ("`find`", cold(&["find", tree.symbol])),
        ("`refs`", cold(&["refs", tree.symbol])),
        ("`impact`", cold(&["impact", tree.symbol])),
    ];
    let names = commands.each_ref().map(|(name, _)| *name);
    let costs = race(bench.rounds, commands.map(|(_, runner)| runner))?;
    let cell = |cost: Cost| format!("{cost}, {:.0} MB", cost.megabytes);
    let mut column: Column = names.into_iter().zip(costs.map(cell)).collect();
    column.push(("`--html` over `--json`", format!("{:.1}x", costs[1].ms / costs[0].ms)));
    Ok(column)
}

fn warm(bench: &Bench, tree: &Tree, folder: &Path) -> anyhow::Result<Column> {
    let (file, language) = (folder.join(tree.file), Language::of(tree.file));
    let add_text = |round| Ok(fs::write(folder.join(format!("notes{round}.txt")), "A note.\n")?);
    let add_source = |round| {
        let added = file
            .with_file_name(format!("added{round}"))
            .with_extension(file.extension().unwrap_or_default());
        fs::write(&added, if language == Some(Language::Php) { "<?php" } else { "" })?;
        // The edits have taken the lower numbers.
        add_function(&added, language, bench.rounds + 1 + round)
    };
    let refs = || bench.assay(folder, &["refs", tree.symbol]);
    let changes = [
        ("warm `refs`, unchanged", refs()),
        ("warm `refs`, after an edit", refs().after(|round| add_function(&file, language, round))),
        ("warm `refs`, after a new text file", refs().after(add_text)),
        ("warm `refs`, after a new source file", refs().after(add_source)),
    ];
    // One at a time, so that none pays for another's change.
    let time = |(name, runner): (&'static str, Runner)| {
        let [cost] = race(bench.rounds, [runner])?;
        std::thread::sleep(CLOCK_TICK);
        Ok((name, cost.to_string()))
    };
    changes.into_iter().map(time).collect()
}
