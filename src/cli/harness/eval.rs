//! `assay eval`.

use std::path::PathBuf;

use super::{
    options::{FloorsArgs, RunArgs},
    reporting::ReportArgs,
};
use crate::{
    cli::{Verdict, output},
    eval::Results,
    files,
    floors::{self, Floors},
    report::{eval as report, html},
    text::counted,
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
    /// Raise each floor to what was measured, if the whole run passes
    #[arg(long, conflicts_with = "tight")]
    ratchet: bool,
    /// Fail when a floor could be raised
    #[arg(long)]
    tight: bool,
    /// Fail when floors or labels ask for less than at this git revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Check the floors file and its labels, and scan nothing
    #[arg(long, conflicts_with_all = ["ratchet", "tight"])]
    validate: bool,
    /// Also write the results as a page, with source lines and the history of the floors
    #[arg(long, value_name = "FILE", conflicts_with = "validate")]
    html: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check()?;
    let floors = args.floors.load()?;
    let suites = floors.select(&args.floors.only)?;
    let history = args.against.as_deref().map(|revision| floors.against(revision)).transpose()?;

    let mut results = if args.validate { Results::default() } else { args.run.run(&suites) };
    if args.tight {
        results.require_tight();
    }
    if let Some(history) = history {
        results.add_history(history);
    }
    let ratcheted = args.ratchet.then(|| ratchet(&floors, &results, suites.len())).transpose()?;

    let page = if args.validate {
        report::validation(&results, suites.len())
    } else {
        report::results(&results, args.report.style())
    };
    let root = args.floors.root.folder();
    if let Some(path) = &args.html {
        files::write_atomically(
            path,
            html::eval_page(&root, &results, &floors::timeline(&floors)),
        )?;
    }
    let verdict = args.report.results(&results, &page, &root);
    ratcheted.into_iter().for_each(output::note);
    verdict
}

/// Says what it did.
fn ratchet(floors: &Floors, results: &Results, suites_run: usize) -> anyhow::Result<String> {
    if !results.ok {
        return Ok("No floor was raised, because the run did not pass.".to_owned());
    }
    if suites_run < floors.suites.len() {
        return Ok("No floor was raised, because --only left suites out.".to_owned());
    }
    let raises = results.scorers.values().flat_map(|suite| &suite.raises);
    floors.record(raises.clone())?;
    Ok(format!("Raised {}.", counted(raises.count(), "floor")))
}
