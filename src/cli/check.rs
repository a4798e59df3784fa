//! `assay check`.

use std::path::{PathBuf, absolute};

use anyhow::ensure;

use super::{Verdict, gate::GateArgs, output, tree::TreeArgs};
use crate::{
    arch::{self, Request, Strictness},
    extract::Project,
    facts, files,
    report::arch::explanation,
};

const EXAMPLES: &str = "\
Examples:
  assay check --init                  # propose .assay/architecture.jsonc
  assay check --explain src/cart.ts   # say why a file is in its layers
  assay check --generate-baseline     # accept today's violations
  assay check --against origin/main   # fail only on what is new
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
    #[arg(long, value_name = "NAME", conflicts_with = "config", value_parser = arch::view_name)]
    view: Option<String>,
    /// Write a rule file that fits the tree; with -o -, print it
    #[arg(long, group = "action", conflicts_with_all = ["format", "baseline", "compare"])]
    init: bool,
    /// Say why a file is in its layers
    #[arg(long, value_name = "PATH", group = "action", conflicts_with_all = ["format", "output"])]
    explain: Option<String>,

    #[command(flatten)]
    gate: GateArgs,
    /// List smells too, in the table or JSON; this reads the whole graph
    #[arg(long, alias = "report-smells", help_heading = "Report")]
    smells: bool,
    /// List the files that have no layer, and the dependencies on such elements
    #[arg(long, help_heading = "Report")]
    report_uncovered: bool,
    /// List allowed dependencies
    #[arg(long, help_heading = "Report")]
    report_allowed: bool,
    /// The lowest severity that fails the check
    #[arg(long, value_name = "SEVERITY", value_parser = ["error", "warn"], default_value = "error", help_heading = "Report")]
    fail_on: String,
    /// Fail on, and list, the files that have no layer and the dependencies on such elements
    #[arg(long, help_heading = "Report")]
    fail_on_uncovered: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let request = args.request()?;
    let project = args.tree.open()?;
    if args.init {
        return init(&args, &project, &request);
    }
    if let Some(path) = &args.explain {
        let explained = arch::explain(&project, &request, path)?;
        if args.gate.json {
            output::json(&explained)
        } else {
            output::text(explanation(&explained))
        }?;
        return Ok(Verdict::Holds);
    }
    let outcome = match &args.gate.against {
        Some(revision) => {
            arch::check_against(&project, &project.at_merge_base(revision)?, &request)
        }
        None => arch::check(&project, &request),
    }?;
    let strictness =
        Strictness { warnings: args.fail_on == "warn", uncovered: args.fail_on_uncovered };
    args.gate.finish(&project, &outcome, strictness, None)
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        Ok(Request {
            config: self.config.as_ref().map(absolute).transpose()?,
            view: self.view.clone(),
            known: self.gate.known()?,
            list_unlayered: self.fail_on_uncovered,
            list_uncovered: self.report_uncovered || self.fail_on_uncovered,
            list_skipped: self.gate.report_skipped,
            list_allowed: self.report_allowed,
            smells: self.smells,
            files: false,
        })
    }
}

fn init(args: &Args, project: &Project, request: &Request) -> anyhow::Result<Verdict> {
    let own_place = args.gate.output.is_none().then(|| args.tree.dir.join(request.config_path()));
    let file = own_place.as_deref().or(args.gate.output_file());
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
    if args.gate.json {
        output::json(
            &serde_json::json!({ "version": facts::VERSION, "file": file, "config": text }),
        )?;
    } else if file.is_none() {
        output::text(text)?;
    }
    Ok(Verdict::Holds)
}
