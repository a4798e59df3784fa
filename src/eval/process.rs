//! Runs an extractor's command within limits, and leaves none of its children behind.

use std::{
    ffi::OsStr,
    fmt::Display,
    io::{self, Read},
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, ensure};
use command_group::{CommandGroup, GroupChild};
use itertools::Itertools;

use crate::files::{self, interrupt};

/// A command that prints more than this on either stream is taken to be endless.
const MAX_OUTPUT_BYTES: usize = 512 << 20;
const STDERR_BYTES_KEPT: usize = 4096;
const STDERR_LINES_SHOWN: usize = 15;
const POLL: Duration = Duration::from_millis(2);
/// How long a process that left the group may hold the pipes open.
const DRAIN: Duration = Duration::from_secs(2);

/// When a run of a command has failed.
#[derive(Debug, Clone)]
pub struct Limits {
    pub timeout: Duration,
    /// The exit codes beside 0 that are no failure, as when a linter has found something.
    pub accepted_exits: Vec<u8>,
}

impl Limits {
    pub(super) fn accept(&self, code: Option<i32>) -> bool {
        self.accepted_exits.iter().any(|&accepted| code == Some(accepted.into()))
    }
}

pub(super) struct Output {
    pub stdout: Vec<u8>,
    pub stderr: StderrEnd,
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
}

pub(super) struct StderrEnd(Vec<u8>);

pub(super) fn run(mut command: Command, limits: &Limits) -> anyhow::Result<Output> {
    // The command has a process group of its own, which an interrupt does not reach.
    let _deferral = interrupt::defer();
    let start = Instant::now();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().display().to_string();
    let mut group = command.group_spawn().with_context(|| format!("cannot start `{program}`"))?;
    let pipes = [
        Pipe::read(group.inner().stdout.take(), MAX_OUTPUT_BYTES),
        Pipe::read(group.inner().stderr.take(), STDERR_BYTES_KEPT),
    ];
    let ended = wait(&mut group, &pipes, limits.timeout);
    let seconds = start.elapsed().as_secs_f64();
    // This fails only when no process of the group is left.
    let _ = group.kill();
    if ended.is_err() {
        let _ = group.wait();
    }
    let [stdout, stderr] = pipes.map(Pipe::finish);
    let stderr = StderrEnd(stderr);
    let status = ended.map_err(|error| stderr.explain(error))?;
    match failure(command.get_program(), status).filter(|_| !limits.accept(status.code())) {
        Some(failure) => Err(explain_failure(failure, status.code(), &stdout, &stderr)),
        None => Ok(Output { stdout, stderr, seconds, peak_bytes: None }),
    }
}

/// A command that printed something may only have meant that it found something.
pub(super) fn explain_failure(
    failure: String,
    code: Option<i32>,
    stdout: &[u8],
    stderr: &StderrEnd,
) -> anyhow::Error {
    let cure = code.filter(|_| !stdout.trim_ascii().is_empty());
    let cure = cure.map(|code| {
        format!("; if that only means that it found something, add --accept-exit {code}")
    });
    stderr.explain(failure + &cure.unwrap_or_default())
}

pub(super) fn failure(program: &OsStr, status: ExitStatus) -> Option<String> {
    (!status.success()).then(|| format!("`{}` failed ({status})", program.display()))
}

fn wait(group: &mut GroupChild, pipes: &[Pipe], timeout: Duration) -> anyhow::Result<ExitStatus> {
    let start = Instant::now();
    loop {
        ensure!(
            !pipes.iter().any(|pipe| pipe.captured().total > MAX_OUTPUT_BYTES),
            "the command printed more than {} MiB",
            MAX_OUTPUT_BYTES >> 20
        );
        if let Some(ended) = group.inner().try_wait()? {
            return Ok(ended);
        }
        interrupt::check()?;
        ensure!(
            start.elapsed() < timeout,
            "the command timed out after {timeout:?}; see --timeout"
        );
        thread::sleep(POLL);
    }
}

impl StderrEnd {
    pub fn explain(&self, problem: impl Display) -> anyhow::Error {
        let text = files::decode(&self.0).text;
        let lines =
            text.trim_end().lines().tail(STDERR_LINES_SHOWN).map(|line| format!("\n  | {line}"));
        let end = lines.collect::<String>();
        let lead = if end.is_empty() { "" } else { "; its standard error ends:" };
        anyhow!("{problem:#}{lead}{end}")
    }
}

/// A stream of the command, read on a thread of its own.
struct Pipe {
    captured: Arc<Mutex<Captured>>,
    reader: JoinHandle<io::Result<()>>,
}

#[derive(Default)]
struct Captured {
    end: Vec<u8>,
    total: usize,
}

impl Pipe {
    /// Keeps at least the last `kept` bytes.
    fn read(stream: Option<impl Read + Send + 'static>, kept: usize) -> Self {
        let captured = Arc::<Mutex<Captured>>::default();
        let shared = Arc::clone(&captured);
        let reader = thread::spawn(move || {
            let Some(mut stream) = stream else { return Ok(()) };
            let mut buffer = vec![0; 1 << 16];
            loop {
                let count = stream.read(&mut buffer)?;
                let mut captured = shared.lock().unwrap_or_else(PoisonError::into_inner);
                captured.total += count;
                if count == 0 || captured.total > MAX_OUTPUT_BYTES {
                    return Ok(());
                }
                let surplus = captured.end.len().saturating_sub(kept);
                captured.end.drain(..surplus);
                captured.end.extend_from_slice(&buffer[..count]);
            }
        });
        Self { captured, reader }
    }

    fn captured(&self) -> std::sync::MutexGuard<'_, Captured> {
        self.captured.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(self) -> Vec<u8> {
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < DRAIN {
            thread::sleep(POLL);
        }
        std::mem::take(&mut self.captured().end)
    }
}
