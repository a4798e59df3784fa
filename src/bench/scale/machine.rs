//! What a run is measured on: the hardware, the two revisions, and the process's own use of them.

use std::{path::Path, time::Duration};

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::model::{Hardware, Revision, Tool};
use crate::files::git;

pub(super) fn hardware() -> Hardware {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted).ok();
    Hardware {
        os: std::env::consts::OS,
        architecture: std::env::consts::ARCH,
        cpu: system.as_ref().and_then(|system| Some(system.cpus().first()?.brand().to_owned())),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        memory_bytes: system.as_ref().map_or(0, System::total_memory),
    }
}

pub(super) fn tool() -> Tool {
    let commit = option_env!("ASSAY_BUILD_COMMIT").map(str::to_owned);
    let dirty = option_env!("ASSAY_BUILD_DIRTY").map(|dirty| dirty == "true");
    Tool { version: env!("CARGO_PKG_VERSION"), revision: Revision { commit, dirty } }
}

pub(super) fn revision(root: &Path) -> Revision {
    let git = |arguments: &[&str]| Some(git::output(root, arguments).ok()?.trim().to_owned());
    let Some(commit) = git(&["rev-parse", "--verify", "HEAD"]) else { return Revision::default() };
    // A repository's own settings can name programs for `git status` to run, so those are switched off.
    let filters =
        git(&["config", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$"]);
    let settings: Vec<String> =
        filters.iter().flat_map(|keys| keys.lines()).map(|key| format!("{key}=")).collect();
    let mut arguments = vec!["-c", "core.fsmonitor=false"];
    arguments.extend(settings.iter().flat_map(|setting| ["-c", setting]));
    arguments.extend(["status", "--porcelain", "--ignore-submodules=dirty", "."]);
    Revision { commit: Some(commit), dirty: git(&arguments).map(|changes| !changes.is_empty()) }
}

/// The CPU time and the peak memory in bytes of this process so far.
#[cfg(unix)]
pub(super) fn usage() -> Option<(Duration, u64)> {
    use nix::sys::{resource, time::TimeValLike};
    let usage = resource::getrusage(resource::UsageWho::RUSAGE_SELF).ok()?;
    let cpu =
        Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64);
    Some((cpu, usage.max_rss() as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }))
}

#[cfg(not(unix))]
pub(super) fn usage() -> Option<(Duration, u64)> {
    None
}
