//! The repository's chores: `cargo xtask COMMAND`.

use std::process::ExitCode;

fn main() -> ExitCode {
    assay::cli::main(std::env::args_os())
}
