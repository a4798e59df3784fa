//! The repository's chores: `cargo xtask COMMAND`.

mod corpus;
mod dist;
mod perf;
mod shell;
mod subjects;
mod ui;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Score the extractor on the fixtures: `assay eval` on this repository
    #[command(disable_help_flag = true)]
    Eval {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    Corpus(corpus::Args),
    Dist(dist::Args),
    #[command(hide = true)]
    Measure(perf::race::Measure),
    Perf(perf::Args),
    TestUi(ui::Args),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Eval { arguments } => Ok(eval(arguments)),
        Chore::Corpus(args) => corpus::run(args),
        Chore::Dist(args) => dist::run(args),
        Chore::Measure(args) => perf::race::measure(args),
        Chore::Perf(args) => perf::run(args),
        Chore::TestUi(args) => ui::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn eval(mut arguments: Vec<OsString>) -> ExitCode {
    if !arguments.iter().any(|argument| argument.to_string_lossy().starts_with("--root")) {
        arguments.extend(["--root".into(), repository().into()]);
    }
    assay::cli::main(["assay".into(), "eval".into()].into_iter().chain(arguments))
}

/// Cargo sets the variable at run time too, which stays right when a build folder is moved.
fn repository() -> PathBuf {
    let xtask =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().expect("xtask is a folder of the repository").to_owned()
}
