//! The `assay` command.

use std::process::ExitCode;

/// Parsing spends a tenth of its time in the system's allocator. This one serves tree-sitter's C too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory goes back to the system after this many milliseconds. A whole scan takes less
/// than the default.
const PURGE_DELAY: std::ffi::c_long = 10;

fn main() -> ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY);
    assay::cli::main(std::env::args_os())
}
