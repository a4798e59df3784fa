//! `assay mcp`.

use std::path::PathBuf;

use super::{Verdict, tree::TreeArgs};
use crate::mcp::{self, Toolbox};

/// Serve the queries, routes, calls and check to a coding agent, over standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  assay mcp . --log calls.jsonl")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Append each call, with its time and tokens, to a file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    mcp::serve(Toolbox::new(&args.tree.dir, args.tree.options()?)?, args.log.as_deref())?;
    Ok(Verdict::Holds)
}
