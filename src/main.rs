//! The `assay` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    assay::cli::main(std::env::args_os())
}
