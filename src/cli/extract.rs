//! `assay extract`.

use strum::VariantArray;

use super::{Verdict, output, tree::TreeArgs};
use crate::facts::List;

/// Extract the facts of one tree
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Print the facts as JSON, in place of a summary
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let facts = args.tree.open()?.facts(List::VARIANTS)?;
    if args.json {
        output::json(&facts)?;
    } else {
        output::text(format_args!("{} diagnostics\n", facts.diagnostics.len()))?;
    }
    Ok(Verdict::Holds)
}
