//! The commands that score an extractor.

use super::Verdict;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run every suite in the floors file, and check every floor
    Eval,
}

pub(super) fn run(_command: Command) -> anyhow::Result<Verdict> {
    anyhow::bail!("this command is not built yet")
}
