//! `assay calls`.

use super::{Verdict, tree::TreeArgs};

/// List frontend HTTP calls with the routes that serve them
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.tree.open()?;
    anyhow::bail!("this command is not built yet")
}
