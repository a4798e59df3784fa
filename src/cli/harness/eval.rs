//! `assay eval`.

use std::path::PathBuf;

use super::{
    options::{FloorsArgs, RunArgs},
    reporting::ReportArgs,
};
use crate::{
    cli::{Verdict, output},
    eval::{self, Gate, Results},
    files, floors,
    report::{
        eval::{self as report, Style},
        html,
    },
};

/// Run every suite in the floors file, and check every floor
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay eval --html scores.html
  assay eval --extractor 'python3 routes.py {}' --only routes
  assay eval --tight --against origin/main --format junit --output assay.xml")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    floors: FloorsArgs,
    #[command(flatten)]
    run: RunArgs,
    /// Raise each floor to what was measured and write the record of known faults, if the whole run passes
    #[arg(long, conflicts_with_all = ["tight", "app", "pattern"])]
    ratchet: bool,
    /// Let the ratchet add new faults to the record
    #[arg(long, requires = "ratchet")]
    accept_faults: bool,
    /// Fail when a floor could be raised, or a known fault is fixed
    #[arg(long, conflicts_with_all = ["app", "pattern"])]
    tight: bool,
    /// Fail when floors, labels or the record ask for less than at the merge base with this git revision
    #[arg(long, value_name = "REV", conflicts_with_all = ["app", "pattern"])]
    against: Option<String>,
    /// Check the floors file and its labels, and scan nothing
    #[arg(long, conflicts_with_all = ["ratchet", "tight", "perturb"])]
    validate: bool,
    /// Show the table of every suite, and list the known faults too
    #[arg(long)]
    verbose: bool,
    /// Also write the results as a page, with source lines and the history of the floors
    #[arg(long, value_name = "FILE", conflicts_with = "validate")]
    html: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check()?;
    let mut floors = args.floors.load()?;
    let is_filtered = args.run.filter.is_given();
    if is_filtered {
        args.run.filter.narrow(&mut floors, &args.floors.only)?;
    }
    let suites = floors.select(if is_filtered { &[] } else { &args.floors.only })?;
    let results = if args.validate {
        let mut results = Results::default();
        if let Some(revision) = &args.against {
            results.add_history(floors.against(revision)?);
        }
        results
    } else {
        let Args { tight, ratchet, accept_faults, .. } = args;
        let gate = Gate {
            tight,
            ratchet,
            accept_faults,
            perturb: args.run.perturb,
            against: args.against,
        };
        gate.run(&args.run.runner(), &floors, &suites)?
    };
    let ratcheted = args.ratchet.then(|| eval::ratchet(&floors, &results)).transpose()?;

    let page = if args.validate {
        report::validation(&results, suites.len())
    } else {
        let every_table = args.verbose || is_filtered || !args.floors.only.is_empty();
        report::results(
            &results,
            Style { every_table, known_faults: args.verbose, ..args.report.style() },
        )
    };
    let root = args.floors.root.folder();
    if let Some(path) = &args.html {
        files::write_atomically(path, html::eval_page(&root, &results, floors::timeline(&floors)))?;
    }
    let verdict = args.report.results(&results, &page, &root);
    ratcheted.iter().flat_map(|it| it.lines()).for_each(output::note);
    verdict
}
