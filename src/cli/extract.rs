//! `assay extract`.

use strum::VariantArray;

use super::{Verdict, output, tree::TreeArgs};
use crate::facts::List;

/// Extract the facts of one tree
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  assay extract .\n  assay extract web --backend api --json > facts.json"
)]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Print the facts as JSON, in place of a summary
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let facts = args.tree.open()?.facts(List::VARIANTS)?;
    output::json_or_text(args.json, &facts)?;
    Ok(Verdict::Holds)
}
