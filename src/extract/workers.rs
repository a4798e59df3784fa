//! The threads that extraction runs on.

use std::{cell::Cell, env, num::NonZeroUsize, sync::LazyLock, thread};

use anyhow::anyhow;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The stack that parsers and evaluators need at their depth limits. Only the part in use takes memory.
pub const STACK_BYTES: usize = 256 << 20;
/// Under a cap on address space, stacks get one part in this many. The allocator sets room aside
/// for each thread too, and the rest is for the work.
const PARTS_OF_CAP: u64 = 4;

type Pool = Result<ThreadPool, ThreadPoolBuildError>;

static WORKERS: LazyLock<Pool> = LazyLock::new(|| pool(wanted_threads()));

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Fails if the system grants not even one thread. It comes before any work on a tree.
pub fn start_workers() -> anyhow::Result<()> {
    if !IS_WORKER.get()
        && let Err(cause) = &*WORKERS
    {
        let size = STACK_BYTES >> 20;
        return Err(anyhow!(
            "cannot start a thread with a stack of {size} MiB: {cause}; raise the limit on memory or processes (ulimit -v, -d or -u)"
        ));
    }
    Ok(())
}

/// Runs `work` on threads with large stacks: one for each core, or as `RAYON_NUM_THREADS` says, and
/// fewer where the system has no room for that many.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if IS_WORKER.get() { work() } else { install(&WORKERS, work) }
}

/// Runs `work`, and all extraction inside it, on up to `count` threads of its own.
pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    install(&pool(count), work)
}

/// With no pool, the work gets as far as [`start_workers`].
fn install<T: Send>(pool: &Pool, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

fn wanted_threads() -> usize {
    let given = env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    given.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

fn pool(wanted: usize) -> Pool {
    let fitting = address_space().map_or(u64::MAX, |cap| cap / PARTS_OF_CAP / STACK_BYTES as u64);
    let mut count = fitting.min(wanted as u64).max(1) as usize;
    loop {
        let mut started = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            started.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
                IS_WORKER.set(true);
                worker.run();
            })?);
            Ok(())
        });
        let pool = builder.build();
        if pool.is_ok() || started.is_empty() {
            return pool;
        }
        // Those that did start used up what the system grants, so half of them leave room.
        count = started.len().div_ceil(2);
        started.into_iter().for_each(|thread| _ = thread.join());
    }
}

/// The lower of the caps that stacks count towards.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};
    let caps = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter();
    caps.filter_map(|resource| Some(getrlimit(resource).ok()?.0)).min()
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}
