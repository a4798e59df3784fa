//! The `assay` command.

use std::process::ExitCode;

use mimalloc::{MiMalloc, option_set, sys};

/// Parsing spends a tenth of its time in the system's allocator. This one serves tree-sitter's C too.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// The runtime allocates before `main`, which would be too late for the first setting.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[allow(unsafe_code)]
#[used]
static BEFORE_MAIN: extern "C" fn() = set_up_allocator;

extern "C" fn set_up_allocator() {
    // In KiB. The default of 1 GiB would leave no room for stacks under a cap on memory.
    option_set(sys::mi_option_arena_reserve, 64 << 10);
    // In milliseconds. With the default, a whole scan would give no freed memory back.
    option_set(sys::mi_option_purge_delay, 10);
}

fn main() -> ExitCode {
    assay::cli::main(std::env::args_os())
}
