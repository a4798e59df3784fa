//! `assay calls`.

use std::path::Path;

use anyhow::ensure;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Verdict, gate::GateArgs, output, tree::TreeArgs};
use crate::{
    arch::{self, Known, Strictness},
    extract::Project,
    facts::{DiagnosticKind, FindingKind},
    files::pretty_json,
    query::CallSurvey,
    report::{arch::Format, calls::Report},
};

/// List frontend HTTP calls with the routes that serve them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay calls .
  assay calls web --backend api --env VITE_API_URL=/api --unserved
  assay calls --unserved --generate-baseline   # accept today's, in .assay/calls.baseline.json
  assay calls --unserved --against origin/main # fail only on what is new
  assay calls --unserved --format sarif -o calls.sarif")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// List the calls that nothing serves, and exit 1 if there are any, or 2 if a file could not be parsed or no call was verified
    #[arg(long)]
    unserved: bool,
    /// List the routes that no call reaches
    #[arg(long)]
    unused: bool,
    #[command(flatten)]
    gate: GateArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let (gate, format) = (&args.gate, args.gate.format());
    ensure!(
        args.unserved || !gate.needs_verdict(),
        "a baseline, --against or a CI format needs --unserved"
    );
    ensure!(format != Format::Mermaid, "--format mermaid draws layers; it is for `assay check`");
    let project = args.tree.open()?;
    let survey = CallSurvey::new(&project, &args.tree.dir)?;
    let CallSurvey { routes, calls, lack_of_routes } = &survey;
    if let Some(problem) = lack_of_routes {
        ensure!(!args.unserved && !args.unused, "{problem}");
        output::note(format!("warning: {problem}"));
    }
    let mut report = Report::new(calls, args.unserved, args.unused.then(|| calls.unused(routes)));
    let written = |report: &Report| match format {
        Format::Json => pretty_json(report),
        _ => report.to_string(),
    };
    if !args.unserved {
        calls.unread().for_each(|unread| output::note(format!("warning: {unread}")));
        return gate.print(written(&report)).map(|()| Verdict::Holds);
    }

    let (mut known, mut obstacles) = (gate.known()?, survey.obstacles());
    if let Some(revision) = &gate.against {
        let before = project.at_merge_base(revision)?;
        let earlier = CallSurvey::new(&before, Path::new("."))?;
        obstacles.extend(survey.lost_routes(&earlier));
        known.compare = unserved_before(&before, earlier, &known)?;
        report.accepted_by = "The merge base has";
    }
    let (mut outcome, accepted) = arch::check_calls(&project, &calls.rows, obstacles, &known)?;
    if gate.against.is_some() {
        outcome.skip_known(&known);
    }
    outcome.findings.retain(|finding| gate.report_skipped || finding.kind != FindingKind::Skipped);
    report.apply_baseline(&outcome, &accepted);
    let own_report = matches!(format, Format::Table | Format::Json).then(|| written(&report));
    gate.finish(&project, &outcome, Strictness::default(), own_report)
}

/// Where routes were not read, a call may only have seemed unserved, and that excuses nothing.
fn unserved_before(
    before: &Project,
    CallSurvey { routes, calls, lack_of_routes }: CallSurvey,
    known: &Known,
) -> anyhow::Result<FxHashMap<SmolStr, Option<u32>>> {
    let unread = routes.diagnostics.iter().find(|it| it.kind == DiagnosticKind::Unparsed);
    let lack = lack_of_routes.map(|_| "a backend has no routes".to_owned());
    if let Some(cause) = lack.or(unread.map(ToString::to_string)) {
        output::note(format!(
            "note: every unserved call counts as new, since at the merge base {cause}"
        ));
        return Ok(FxHashMap::default());
    }
    Ok(arch::check_calls(before, &calls.rows, Vec::new(), known)?.0.uses())
}
