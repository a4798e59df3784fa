//! `assay check`.

use super::{Verdict, tree::TreeArgs};

/// Check architecture rules
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.tree.open()?;
    anyhow::bail!("this command is not built yet")
}
