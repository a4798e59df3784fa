//! The `assay` command.

use std::process::ExitCode;

// The parsers make many small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    assay::cli::main(std::env::args_os())
}
