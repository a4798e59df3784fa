//! Measures each stage, digests its output, and keeps that output if asked.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    time::Instant,
};

use itertools::Itertools;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{
    machine,
    model::{Stage, Status, Warnings},
};
use crate::{bench::milliseconds, facts::Diagnostic, files};

const STAGES: [&str; 4] = ["scan", "importMap", "batches", "structure"];
const MAX_MESSAGES: usize = 5;
const MAX_MESSAGE_BYTES: usize = 300;

pub(super) struct Recorder<'a> {
    root: &'a Path,
    artifacts: Option<&'a Path>,
    stages: Vec<Stage>,
    digest: Sha256,
}

/// What a stage made: `kept` for later stages, and `output` for the digest and the artifact.
pub(super) struct Made<K, O> {
    pub kept: K,
    pub output: O,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Recorder<'a> {
    pub fn new(root: &'a Path, artifacts: Option<&'a Path>) -> Self {
        Self { root, artifacts, stages: Vec::new(), digest: Sha256::new() }
    }

    /// Runs the next stage; `None` when it failed.
    pub fn stage<K, O: Serialize>(
        &mut self,
        work: impl FnOnce() -> anyhow::Result<Made<K, O>>,
    ) -> Option<(K, O)> {
        let mut stage = unstarted(STAGES[self.stages.len()]);
        let (start, before) = (Instant::now(), machine::usage());
        let made = work().and_then(|made| {
            stage.output_bytes = self.keep(stage.name, &made.output)?;
            Ok(made)
        });
        let after = machine::usage();
        stage.wall_ms = milliseconds(start.elapsed());
        stage.cpu_ms =
            before.zip(after).map(|(before, after)| milliseconds(after.0.saturating_sub(before.0)));
        stage.peak_memory_bytes = after.map(|(_, peak)| peak);
        match &made {
            Ok(made) => {
                stage.warnings = warnings(&made.diagnostics);
                stage.status =
                    if stage.warnings.count == 0 { Status::Ok } else { Status::Degraded };
            }
            Err(error) => {
                (stage.status, stage.error) =
                    (Status::Failed, Some(self.without_paths(&format!("{error:#}"))))
            }
        }
        self.stages.push(stage);
        made.ok().map(|made| (made.kept, made.output))
    }

    /// Every stage, and the digest of their outputs if all succeeded.
    pub fn finish(mut self) -> (Vec<Stage>, Option<String>) {
        self.stages.extend(STAGES[self.stages.len()..].iter().copied().map(unstarted));
        let succeeded = self.stages.iter().all(|stage| stage.status <= Status::Degraded);
        (self.stages, succeeded.then(|| hex::encode(self.digest.finalize())))
    }

    fn keep(&mut self, name: &str, output: &impl Serialize) -> anyhow::Result<u64> {
        let mut sink = BufWriter::new(Digesting { digest: &mut self.digest, bytes: 0 });
        serde_json::to_writer(&mut sink, output)?;
        sink.flush()?;
        if let Some(folder) = self.artifacts {
            files::write_atomically(
                &folder.join(format!("{name}.json")),
                serde_json::to_vec(output)?,
            )?;
        }
        Ok(sink.get_ref().bytes)
    }

    fn without_paths(&self, message: &str) -> String {
        let folders = [Some(self.root), self.artifacts].into_iter().flatten();
        folders.fold(message.to_owned(), |message, folder| {
            message.replace(&*folder.to_string_lossy(), ".")
        })
    }
}

fn unstarted(name: &'static str) -> Stage {
    let (status, warnings) = (Status::Skipped, Warnings::default());
    Stage {
        name,
        status,
        wall_ms: 0.0,
        cpu_ms: None,
        peak_memory_bytes: None,
        output_bytes: 0,
        warnings,
        error: None,
    }
}

fn warnings(diagnostics: &[Diagnostic]) -> Warnings {
    let unparsed: Vec<_> = super::unparsed(diagnostics).sorted().dedup().collect();
    let shorten =
        |message: String| message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned();
    let messages =
        unparsed.iter().take(MAX_MESSAGES).map(ToString::to_string).map(shorten).collect();
    Warnings { count: unparsed.len(), messages, truncated: unparsed.len() > MAX_MESSAGES }
}

struct Digesting<'d> {
    digest: &'d mut Sha256,
    bytes: u64,
}

impl Write for Digesting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.digest.update(bytes);
        self.bytes += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
