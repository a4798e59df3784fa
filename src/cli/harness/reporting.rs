//! Sends a report to standard output, a file and the job summary, each in its format.

use std::{
    fs::OpenOptions,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};
use serde::Serialize;

use crate::{
    cli::{Verdict, output},
    eval::Results,
    files,
    report::eval::{self as report, Page, Style},
    text::uncoloured,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Markdown,
    Junit,
    Github,
}

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// The format of the report [default: table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the report to this file; the table or JSON is still printed
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show each ratio's counts and its 95% Wilson interval
    #[arg(long)]
    intervals: bool,
}

impl ReportArgs {
    pub fn style(&self) -> Style {
        Style { intervals: self.intervals, ..Style::default() }
    }

    /// Refuses flags that contradict each other, before the work is done.
    pub fn check(&self) -> anyhow::Result<()> {
        let competes =
            self.json && self.output.is_none() && self.format.is_some_and(|it| it != Format::Json);
        ensure!(!competes, "--json and --format both want standard output; add --output FILE");
        Ok(())
    }

    /// As [`Self::check`], for a command that has no floors to report to a CI system.
    pub fn check_without_ci_formats(&self) -> anyhow::Result<()> {
        let is_for_ci = matches!(self.format, Some(Format::Junit | Format::Github));
        ensure!(!is_for_ci, "this command has the formats table, json and markdown");
        self.check()
    }

    pub fn results(&self, results: &Results, page: &Page, root: &Path) -> anyhow::Result<Verdict> {
        self.send(results, page, |format| match format {
            Format::Junit => Ok(report::junit(results)?),
            _ => Ok(report::annotations(results, root) + &page.terminal()),
        })?;
        Ok(match (results.is_judged(), results.ok) {
            (true, true) => Verdict::Holds,
            (true, false) => Verdict::Broken,
            (false, _) => Verdict::Unjudged,
        })
    }

    pub fn document(&self, document: &impl Serialize, page: &Page) -> anyhow::Result<()> {
        self.send(document, page, |_| bail!("this command has no format for CI systems"))
    }

    fn send(
        &self,
        document: &impl Serialize,
        page: &Page,
        for_ci: impl Fn(Format) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        let render = |format| match format {
            Format::Table => Ok(page.terminal()),
            Format::Json => Ok(files::pretty_json(document)),
            Format::Markdown => Ok(page.markdown()),
            Format::Junit | Format::Github => for_ci(format),
        };
        let plain = if self.json { Format::Json } else { Format::Table };
        let chosen = self.format.unwrap_or(plain);
        if let Some(path) = &self.output {
            files::write_atomically(path, uncoloured(&render(chosen)?))?;
        }
        append_job_summary(page);
        match if self.output.is_some() { plain } else { chosen } {
            Format::Json => output::json(document),
            format => output::text(render(format)?),
        }
    }
}

/// GitHub drops the whole summary of a step if it is larger.
const MAX_SUMMARY_BYTES: usize = 1 << 20;

/// The verdict does not depend on the summary, so a fault here is only noted.
fn append_job_summary(page: &Page) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    let appended = file.and_then(|mut file| {
        let room = MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize + "\n".len());
        writeln!(file, "{}", page.markdown_within(room))
    });
    if let Err(error) = appended {
        output::note(format_args!("warning: cannot append to {}: {error}", path.display()));
    }
}
