//! `assay calls`.

use anyhow::ensure;

use super::{Verdict, output, tree::TreeArgs};
use crate::report::calls::Report;

/// List frontend HTTP calls with the routes that serve them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay calls .
  assay calls web --backend api --env VITE_API_URL=/api --unserved")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// List the calls that nothing serves, and exit 1 if there are any, or 2 if a file could not be parsed
    #[arg(long)]
    unserved: bool,
    /// List the routes that no call reaches
    #[arg(long)]
    unused: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let (routes, mut calls) = args.tree.open()?.calls()?;
    if !routes.has_routes() {
        let backend = args.tree.backend.as_ref().unwrap_or(&args.tree.dir);
        let problem =
            format!("no routes in {}; name the backend with --backend", backend.display());
        ensure!(!args.unserved && !args.unused, problem);
        output::note(format!("warning: {problem}"));
    }
    calls.diagnostics.extend_from_slice(&routes.diagnostics);
    calls.diagnostics.sort();
    calls.diagnostics.dedup();
    let report = Report::new(&calls, args.unserved, args.unused.then(|| calls.unused(&routes)));
    if args.json {
        output::json(&report)?;
    } else {
        output::text(&report)?;
    }
    let unread = calls.unread().inspect(|it| output::note(format!("warning: {it}"))).count();
    ensure!(
        !args.unserved || unread == 0,
        "some files were not read in full, so calls or routes may be missing; mend them, or list them in .assayignore"
    );
    Ok(if report.ok { Verdict::Holds } else { Verdict::Broken })
}
