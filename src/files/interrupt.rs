//! Holds an interrupt back until scratch files are removed and commands are ended.

use std::{
    ffi::c_int,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use anyhow::ensure;
use signal_hook::{consts, flag, low_level};

/// While one lives, an interrupt waits. When the last is dropped, the signal ends the process.
/// So declare it before what needs cleaning up, or as the last field beside it.
#[must_use]
pub struct Deferral(());

struct State {
    deferrals: Mutex<usize>,
    /// There is no deferral, so a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that came, or 0.
    signal: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let (is_idle, signal) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for number in signals() {
        // Where this fails, the signal keeps its usual effect.
        let _ = flag::register_usize(number, Arc::clone(&signal), number as usize);
        let _ = flag::register_conditional_default(number, Arc::clone(&is_idle));
    }
    State { deferrals: Mutex::new(0), is_idle, signal }
});

pub fn defer() -> Deferral {
    let mut deferrals = deferrals();
    *deferrals += 1;
    STATE.is_idle.store(false, SeqCst);
    Deferral(())
}

/// Fails when an interrupt is waiting. Long work under a deferral calls it now and then.
pub fn check() -> anyhow::Result<()> {
    ensure!(STATE.signal.load(SeqCst) == 0, "interrupted");
    Ok(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut deferrals = deferrals();
        *deferrals -= 1;
        if *deferrals > 0 {
            return;
        }
        STATE.is_idle.store(true, SeqCst);
        if let signal @ 1.. = STATE.signal.load(SeqCst) {
            // It returns only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}

fn deferrals() -> MutexGuard<'static, usize> {
    STATE.deferrals.lock().unwrap_or_else(PoisonError::into_inner)
}

fn signals() -> Vec<c_int> {
    // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
    #[cfg(unix)]
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        return vec![consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
    }
    vec![consts::SIGINT, consts::SIGTERM]
}
