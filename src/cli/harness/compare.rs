//! `assay compare`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use itertools::Itertools;

use super::{
    options::{FloorsArgs, LimitArgs},
    reporting::ReportArgs,
};
use crate::{
    cli::Verdict,
    eval::{Extractor, compare::Comparison},
    files,
    report::{eval as report, html},
};

/// The name that stands for Assay's own extractor.
const OWN: &str = "assay";

/// Score several extractors on the same suites, side by side
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay compare --extractor assay --extractor mine='python3 routes.py {}'
  assay compare --extractor old='./v1 {}' --extractor new='./v2 {}' --intervals --format markdown")]
pub(in crate::cli) struct Args {
    /// A tool's name and command, or `assay` alone for Assay's own extractor (repeatable)
    #[arg(long = "extractor", value_name = "NAME=COMMAND", required = true, value_parser = tool)]
    tools: Vec<(String, Extractor)>,
    #[command(flatten)]
    floors: FloorsArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Also write the comparison as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check_without_ci_formats()?;
    if let Some(name) = args.tools.iter().map(|(name, _)| name).duplicates().next() {
        bail!("two extractors are named `{name}`");
    }
    let floors = args.floors.load()?;
    let suites = floors.select(&args.floors.only)?;
    let run = |(name, extractor)| (name, args.limits.runner(extractor, true).run(&suites));
    let comparison = Comparison::new(args.tools.into_iter().map(run).collect());
    if let Some(path) = &args.html {
        files::write_atomically(path, html::compare_page(&args.floors.root.folder(), &comparison))?;
    }
    args.report.document(&comparison, &report::comparison(&comparison, args.report.style()))?;
    Ok(if comparison.ok { Verdict::Holds } else { Verdict::Unjudged })
}

fn tool(argument: &str) -> anyhow::Result<(String, Extractor)> {
    if argument == OWN {
        return Ok((OWN.to_owned(), Extractor::OwnProcess));
    }
    let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
    let named = argument.split_once('=').filter(|(name, _)| is_name(name));
    let (name, command) = named.context("write it as NAME='COMMAND {}'")?;
    Ok((name.to_owned(), Extractor::command(command)?))
}
