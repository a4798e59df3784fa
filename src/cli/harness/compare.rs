//! `assay compare`.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use itertools::Itertools;

use super::{
    options::{FilterArgs, FloorsArgs, LimitArgs, SavedArgs},
    reporting::ReportArgs,
};
use crate::{
    cli::{Verdict, output},
    eval::{Extractor, Tool, compare::Comparison},
    files,
    report::{eval as report, html},
};

/// Score several extractors on the same suites, side by side
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay compare --extractor assay --extractor mine='python3 routes.py {}'
  assay compare --extractor old='./v1 {}' --extractor new='./v2 {}' --intervals --format markdown")]
pub(in crate::cli) struct Args {
    /// A tool's name and command, or `assay` alone for Assay's own extractor (repeatable)
    #[arg(long = "extractor", value_name = "NAME=COMMAND", required = true, value_parser = tool)]
    tools: Vec<Tool>,
    #[command(flatten)]
    floors: FloorsArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    saved: SavedArgs,
    /// Also write the comparison as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check_without_ci_formats()?;
    if let Some(name) = args.tools.iter().map(|tool| &tool.name).duplicates().next() {
        bail!("two extractors are named `{name}`");
    }
    let mut floors = args.floors.load()?;
    args.filter.narrow(&mut floors, &args.floors.only)?;
    let (suites, tools) = (floors.select(&[])?, args.tools.len());
    let run = |(number, tool): (usize, Tool)| {
        if tools > 1 {
            output::note(format_args!("Scoring {} ({number} of {tools})", tool.name));
        }
        (tool.name.clone(), args.saved.add_to(args.limits.runner(tool, true)).run(&suites))
    };
    let comparison = Comparison::new((1..).zip(args.tools).map(run).collect());
    if let Some(path) = &args.html {
        files::write_atomically(path, html::compare_page(&args.floors.root.folder(), &comparison))?;
    }
    args.report.document(&comparison, &report::comparison(&comparison, args.report.style()))?;
    Ok(if comparison.ok { Verdict::Holds } else { Verdict::Unjudged })
}

fn tool(argument: &str) -> anyhow::Result<Tool> {
    let mut tool = Tool::parse(argument)?;
    ensure!(tool.is_named(), "write it as NAME='COMMAND {{}}'");
    if matches!(tool.extractor, Extractor::Own) {
        tool.extractor = Extractor::OwnProcess;
    }
    Ok(tool)
}
