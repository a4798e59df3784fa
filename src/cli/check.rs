//! `assay check`.

use std::{
    env,
    path::{Path, PathBuf, absolute},
};

use anyhow::ensure;
use relative_path::{PathExt, RelativePathBuf};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use smol_str::SmolStr;

use super::{Verdict, output, tree::TreeArgs};
use crate::{
    arch::{self, BaselineAction, BaselineUpdate, Outcome, Request, Strictness},
    extract::Project,
    facts::{self, Finding},
    files,
    report::arch::{Format, Report, explanation},
};

const EXAMPLES: &str = "\
Examples:
  assay check --init                  # propose .assay/architecture.jsonc
  assay check --explain src/cart.ts   # say why a file is in its layers
  assay check --generate-baseline     # accept today's violations
  assay check --smells                # list weaknesses of the design too
  assay check --format sarif -o architecture.sarif";

/// Check dependencies against architecture rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// The rule file [default: .assay/architecture.jsonc in the scanned folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use the rule file .assay/architecture/NAME.jsonc
    #[arg(long, value_name = "NAME", conflicts_with = "config", value_parser = view_name)]
    view: Option<String>,
    /// Write a rule file that fits the tree; with -o -, print it
    #[arg(long, group = "action", conflicts_with_all = ["format", "baseline", "compare"])]
    init: bool,
    /// Say why a file is in its layers
    #[arg(long, value_name = "PATH", group = "action", conflicts_with_all = ["format", "output"])]
    explain: Option<String>,

    /// [default: table, or github in GitHub Actions]
    #[arg(long, value_enum, help_heading = "Report")]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Report")]
    json: bool,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    output: Option<PathBuf>,
    /// List smells too, in the table or JSON; this reads the whole graph
    #[arg(long, alias = "report-smells", help_heading = "Report")]
    smells: bool,
    /// List dependencies on elements that have no layer
    #[arg(long, help_heading = "Report")]
    report_uncovered: bool,
    /// List the violations that the baseline skips
    #[arg(long, help_heading = "Report")]
    report_skipped: bool,
    /// List allowed dependencies
    #[arg(long, help_heading = "Report")]
    report_allowed: bool,
    /// The lowest severity that fails the check
    #[arg(long, value_name = "SEVERITY", value_parser = ["error", "warn"], default_value = "error", help_heading = "Report")]
    fail_on: String,
    /// Fail on, and list, dependencies on elements that have no layer
    #[arg(long, help_heading = "Report")]
    fail_on_uncovered: bool,

    /// The baseline [default: .assay/architecture.baseline.json, when present]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Write every violation to the baseline
    #[arg(long, group = "action", help_heading = "Baseline")]
    generate_baseline: bool,
    /// Remove the entries of the baseline that no violation matches, and add none
    #[arg(long, group = "action", help_heading = "Baseline")]
    prune_baseline: bool,
    /// Skip the violations that an earlier JSON report holds
    #[arg(long, value_name = "REPORT", help_heading = "Baseline")]
    compare: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let request = args.request()?;
    let project = args.tree.open()?;
    if args.init {
        return init(&args, &project, &request);
    }
    if let Some(path) = &args.explain {
        let explained = arch::explain(&project, &request, path)?;
        if args.json { output::json(&explained) } else { output::text(explanation(&explained)) }?;
        return Ok(Verdict::Holds);
    }
    let outcome = arch::check(&project, &request)?;
    if let Some(update) = &outcome.baseline_update {
        write_baseline(update, request.baseline_action)?;
    } else if request.baseline_action != BaselineAction::Use {
        output::note("the baseline is left as it is, because the check is incomplete");
    }
    let strictness =
        Strictness { warnings: args.fail_on == "warn", uncovered: args.fail_on_uncovered };
    args.report(&project, &outcome, strictness)?;
    Ok(if outcome.is_unjudged() {
        Verdict::Unjudged
    } else if outcome.findings.iter().any(|finding| strictness.fails(finding)) {
        Verdict::Broken
    } else {
        Verdict::Holds
    })
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        Ok(Request {
            config: self.config.as_ref().map(absolute).transpose()?,
            view: self.view.clone(),
            baseline: self.baseline.as_ref().map(absolute).transpose()?,
            baseline_action: match (self.generate_baseline, self.prune_baseline) {
                (true, _) => BaselineAction::Generate,
                (_, true) => BaselineAction::Prune,
                _ => BaselineAction::Use,
            },
            compare: self.compare.as_deref().map(fingerprints).transpose()?.unwrap_or_default(),
            list_uncovered: self.report_uncovered || self.fail_on_uncovered,
            list_skipped: self.report_skipped,
            list_allowed: self.report_allowed,
            smells: self.smells,
            files: false,
        })
    }

    /// The file that `-o` names; `-` is standard output.
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    fn report(
        &self,
        project: &Project,
        outcome: &Outcome,
        strictness: Strictness,
    ) -> anyhow::Result<()> {
        let in_github = env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true");
        let format = match self.format {
            Some(format) => format,
            None if self.json => Format::Json,
            None if in_github && self.output_file().is_none() => Format::Github,
            None => Format::Table,
        };
        let text =
            Report { outcome, strictness, folder: &folder_from_here(project) }.render(format)?;
        let file = self.output_file();
        // Whoever reads the terminal must learn why the run failed, whatever the report is.
        if file.is_some() || !matches!(format, Format::Table | Format::Github) {
            outcome.problems().for_each(|problem| output::note(format!("error: {problem}")));
        }
        match file {
            Some(file) if format == Format::Table => {
                files::write_atomically(file, anstream::adapter::strip_str(&text).to_string())
            }
            Some(file) => files::write_atomically(file, text),
            None => output::text(text),
        }
    }
}

fn init(args: &Args, project: &Project, request: &Request) -> anyhow::Result<Verdict> {
    let own_place = args.output.is_none().then(|| args.tree.dir.join(request.config_path()));
    let file = own_place.as_deref().or(args.output_file());
    if let Some(file) = file {
        ensure!(
            !file.is_file(),
            "{} exists, and is not overwritten; `--init -o -` prints a proposal",
            file.display()
        );
    }
    let text = arch::propose(project)?;
    if let Some(file) = file {
        files::write_atomically(file, &text)?;
        output::note(format!("wrote {}; review it, then run `assay check`", file.display()));
    }
    if args.json {
        output::json(
            &serde_json::json!({ "version": facts::VERSION, "file": file, "config": text }),
        )?;
    } else if file.is_none() {
        output::text(text)?;
    }
    Ok(Verdict::Holds)
}

fn write_baseline(update: &BaselineUpdate, action: BaselineAction) -> anyhow::Result<()> {
    let BaselineUpdate { name, path, text, entries } = update;
    let is_pruned = action == BaselineAction::Prune;
    if !is_pruned || *entries > 0 {
        files::write_atomically(path, text)?;
    }
    let noun = if *entries == 1 { "entry" } else { "entries" };
    output::note(match is_pruned {
        true => format!("removed {entries} stale {noun} from {name}"),
        false => format!("wrote {entries} {noun} to {name}"),
    });
    Ok(())
}

fn fingerprints(report: &Path) -> anyhow::Result<FxHashSet<SmolStr>> {
    #[derive(Deserialize)]
    struct EarlierReport {
        findings: Vec<Finding>,
    }
    let EarlierReport { findings } = files::read_jsonc(report)?;
    Ok(findings.into_iter().map(|finding| finding.fingerprint).collect())
}

/// The scanned folder as seen from the current one, when it lies inside that.
fn folder_from_here(project: &Project) -> RelativePathBuf {
    let here = env::current_dir().and_then(|here| here.canonicalize()).ok();
    let inside = here.zip(project.workspace.root()).filter(|(here, root)| root.starts_with(here));
    inside.and_then(|(here, root)| root.relative_to(here).ok()).unwrap_or_default()
}

fn view_name(name: &str) -> Result<String, &'static str> {
    match name.is_empty() || name.contains(['/', '\\']) {
        true => Err("give the name of a file in .assay/architecture/; for a path, use --config"),
        false => Ok(name.trim_end_matches(".jsonc").to_owned()),
    }
}
