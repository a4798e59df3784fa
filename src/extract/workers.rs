//! The threads that extraction runs on.

use std::{cell::Cell, sync::LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack that parsers and evaluators need at their depth limits. Only the part in use takes memory.
pub const STACK_BYTES: usize = 256 << 20;

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on threads with large stacks: one for each core, or as `RAYON_NUM_THREADS` says.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| pool(0));
    if IS_WORKER.get() { work() } else { WORKERS.install(work) }
}

/// Runs `work`, and all extraction inside it, on `count` threads of its own.
pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    pool(count).install(work)
}

fn pool(count: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
    builder.start_handler(|_| IS_WORKER.set(true)).build().expect("the system can start threads")
}
