//! `assay diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::reporting::ReportArgs;
use crate::{
    cli::Verdict,
    eval::{Results, diff::Diff},
    files,
    report::eval as report,
};

/// List the labels that broke and those that were fixed between two runs
#[derive(clap::Args)]
#[command(
    after_help = "Example:
  assay eval --json > old.json; assay eval --json > new.json; assay diff old.json new.json",
    mut_arg("intervals", |flag| flag.hide(true))
)]
pub(in crate::cli) struct Args {
    /// What `assay eval --json` or `assay score --json` printed before
    old: PathBuf,
    /// What it prints now
    new: PathBuf,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check_without_ci_formats()?;
    let (old, new) = (read(&args.old)?, read(&args.new)?);
    for (name, new) in &new.scorers {
        let is_alike = old.scorers.get(name).is_none_or(|old| {
            (&old.only_roots, &old.only_patterns) == (&new.only_roots, &new.only_patterns)
        });
        ensure!(is_alike, "the runs scored different parts of `{name}`; give both the same filter");
    }
    let diff = Diff::new(&old, &new);
    ensure!(!diff.suites.is_empty(), "the two runs have no suite in common");
    args.report.document(&diff, &report::diff(&diff))?;
    Ok(if diff.ok { Verdict::Holds } else { Verdict::Broken })
}

fn read(path: &Path) -> anyhow::Result<Results> {
    let results: Results =
        files::read_jsonc(path).context("expected the output of `assay eval --json`")?;
    if let Some(error) = results.scan_errors.first() {
        bail!(
            "{}: the scan of `{}` failed, so the run cannot be compared",
            path.display(),
            error.suite
        );
    }
    Ok(results)
}
