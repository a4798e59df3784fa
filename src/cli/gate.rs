//! The baseline and the reporters that `check` and `calls --unserved` share.

use std::{
    env,
    path::{Path, PathBuf, absolute},
};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use smol_str::SmolStr;

use super::{Verdict, output};
use crate::{
    arch::{BaselineAction, BaselineUpdate, Known, Outcome, Strictness},
    extract::Project,
    facts::Finding,
    files::{self, git},
    report::arch::{Format, Report},
    text::uncoloured,
};

#[derive(clap::Args)]
pub(super) struct GateArgs {
    /// [default: table, or github in GitHub Actions]
    #[arg(long, value_enum, help_heading = "Report")]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Report")]
    pub json: bool,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
    /// List the violations that the baseline skips
    #[arg(long, help_heading = "Report")]
    pub report_skipped: bool,

    /// The baseline [default: the command's own in .assay/, when present]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Write every violation to the baseline
    #[arg(long, group = "action", help_heading = "Baseline")]
    generate_baseline: bool,
    /// Remove what no violation needs from the baseline, follow moved files, and add nothing
    #[arg(long, group = "action", help_heading = "Baseline")]
    prune_baseline: bool,
    /// Skip the violations that an earlier JSON report holds
    #[arg(long, value_name = "REPORT", help_heading = "Baseline")]
    compare: Option<PathBuf>,
    /// Skip what was there at the merge base with this git revision
    #[arg(
        long,
        value_name = "REV",
        group = "action",
        conflicts_with = "compare",
        help_heading = "Baseline"
    )]
    pub against: Option<String>,
}

impl GateArgs {
    pub fn known(&self) -> anyhow::Result<Known> {
        Ok(Known {
            baseline: self.baseline.as_ref().map(absolute).transpose()?,
            action: match (self.generate_baseline, self.prune_baseline) {
                (true, _) => BaselineAction::Generate,
                (_, true) => BaselineAction::Prune,
                _ => BaselineAction::Use,
            },
            compare: self.compare.as_deref().map(fingerprints).transpose()?.unwrap_or_default(),
        })
    }

    /// Whether a flag is given that means nothing without a verdict.
    pub fn needs_verdict(&self) -> bool {
        self.changes_baseline()
            || self.report_skipped
            || self.baseline.is_some()
            || self.compare.is_some()
            || self.against.is_some()
            || !matches!(self.format, None | Some(Format::Table | Format::Json))
    }

    /// The file that `-o` names; `-` is standard output.
    pub fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    pub fn format(&self) -> Format {
        let in_github = env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true");
        match self.format {
            Some(format) => format,
            None if self.json => Format::Json,
            None if in_github && self.output_file().is_none() => Format::Github,
            None => Format::Table,
        }
    }

    /// Writes the baseline and the report. `own_report` takes the place of the usual one.
    pub fn finish(
        &self,
        project: &Project,
        outcome: &Outcome,
        strictness: Strictness,
        own_report: Option<String>,
    ) -> anyhow::Result<Verdict> {
        if let Some(BaselineUpdate { path, text, summary }) = &outcome.baseline_update {
            text.iter().try_for_each(|text| files::write_atomically(path, text))?;
            output::note(summary);
        } else if self.changes_baseline() {
            output::note("the baseline is left as it is, because the check is incomplete");
        }
        let (format, root) = (self.format(), project.workspace.root().unwrap_or(Path::new("")));
        // Whoever reads the terminal must learn why the run failed, whatever the report is.
        let shows_problems =
            own_report.is_none() && matches!(format, Format::Table | Format::Github);
        if self.output_file().is_some() || !shows_problems {
            outcome.problems().for_each(|problem| output::note(format!("error: {problem}")));
        }
        let report = Report { outcome, strictness, root, origin: &origin(root, format) };
        self.print(own_report.map_or_else(|| report.render(format), Ok)?)?;
        Ok(if outcome.is_unjudged() {
            Verdict::Unjudged
        } else if outcome.findings.iter().any(|finding| strictness.fails(finding)) {
            Verdict::Broken
        } else {
            Verdict::Holds
        })
    }

    pub fn print(&self, report: String) -> anyhow::Result<()> {
        match self.output_file() {
            Some(file) if self.format() == Format::Table => {
                files::write_atomically(file, uncoloured(&report))
            }
            Some(file) => files::write_atomically(file, report),
            None => output::text(report),
        }
    }

    fn changes_baseline(&self) -> bool {
        self.generate_baseline || self.prune_baseline
    }
}

/// The folder that paths start at: the repository's root for CI systems, and the current folder
/// for people. Where neither holds the scanned `root`, it is that.
fn origin(root: &Path, format: Format) -> PathBuf {
    // A checkout may come without `.git`.
    let named = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].map(env::var_os).into_iter().flatten();
    let checkouts = git::top(root).map(Path::to_owned).into_iter().chain(named.map(PathBuf::from));
    let folders = checkouts.filter(|_| format != Format::Table).chain(env::current_dir());
    let mut folders = folders.filter_map(|folder| folder.canonicalize().ok());
    folders.find(|folder| root.starts_with(folder)).unwrap_or_else(|| root.to_owned())
}

fn fingerprints(report: &Path) -> anyhow::Result<FxHashMap<SmolStr, Option<u32>>> {
    #[derive(Deserialize)]
    struct EarlierReport {
        findings: Vec<Finding>,
    }
    let EarlierReport { findings } = files::read_jsonc(report)?;
    Ok(findings.into_iter().map(|finding| (finding.fingerprint, finding.uses)).collect())
}
