//! Arguments to calls. This is the one place that picks an exit code.

mod bench;
mod calls;
mod check;
mod completions;
mod extract;
mod gate;
mod harness;
mod mcp;
mod output;
mod query;
mod routes;
mod tree;

use std::{ffi::OsString, process::ExitCode};

use clap::{Parser, Subcommand};

/// Scores static code extractors against labelled code, and extracts routes, calls and architecture.
#[derive(Parser)]
#[command(name = "assay", bin_name = "assay", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Harness(harness::Command),
    Extract(extract::Args),
    Routes(routes::Args),
    Calls(calls::Args),
    Check(check::Args),
    #[command(flatten)]
    Query(query::Command),
    Mcp(mcp::Args),
    /// Measure speed, tokens and scale
    #[command(subcommand)]
    Bench(bench::Command),
    Completions(completions::Args),
}

/// How a command ended. A later variant outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Holds,
    /// A floor was missed or a rule broken.
    Broken,
    /// The run could not be judged.
    Unjudged,
}

/// Runs the command line `arguments`, whose first item is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let wants_json =
        arguments.iter().any(|argument| argument == "--json" || argument == "--format=json")
            || arguments.windows(2).any(|pair| pair[0] == "--format" && pair[1] == "json");
    let verdict = match Cli::try_parse_from(arguments) {
        Ok(cli) => run(cli.command).unwrap_or_else(|error| {
            output::error(&error, wants_json);
            Verdict::Unjudged
        }),
        Err(usage) => {
            output::usage(&usage, wants_json);
            if usage.use_stderr() { Verdict::Unjudged } else { Verdict::Holds }
        }
    };
    ExitCode::from(verdict as u8)
}

fn run(command: Command) -> anyhow::Result<Verdict> {
    match command {
        Command::Harness(command) => harness::run(command),
        Command::Extract(args) => extract::run(args),
        Command::Routes(args) => routes::run(args),
        Command::Calls(args) => calls::run(args),
        Command::Check(args) => check::run(args),
        Command::Query(command) => query::run(command),
        Command::Mcp(args) => mcp::run(args),
        Command::Bench(command) => bench::run(command),
        Command::Completions(args) => completions::run(args),
    }
}
