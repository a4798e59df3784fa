//! The commands that score an extractor.

mod compare;
mod diff;
mod eval;
mod init;
mod labels;
mod options;
mod reporting;
mod schema;
mod score;

use std::{ffi::OsString, path::PathBuf};

use super::Verdict;
use crate::eval::weighing;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Eval(eval::Args),
    Score(score::Args),
    Compare(compare::Args),
    Diff(diff::Args),
    Init(init::Args),
    Labels(labels::Args),
    Schema(schema::Args),
    #[command(name = weighing::SUBCOMMAND, hide = true)]
    Weigh {
        receipt: PathBuf,
        #[arg(last = true)]
        words: Vec<OsString>,
    },
}

pub(super) fn run(command: Command) -> anyhow::Result<Verdict> {
    match command {
        Command::Eval(args) => eval::run(args),
        Command::Score(args) => score::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Init(args) => init::run(args),
        Command::Labels(args) => labels::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Weigh { receipt, words } => {
            weighing::weigh(&receipt, &words).map(|()| Verdict::Holds)
        }
    }
}
