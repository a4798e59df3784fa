//! `assay bench scale`: the real pipeline in stages, with figures and digests that runs can be compared by.

mod batches;
mod machine;
mod model;
mod recorder;

use std::{collections::BTreeMap, fs, path::Path};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

pub use self::model::*;
use self::recorder::{Made, Recorder};
use crate::{
    extract::{
        self, Needs, Options, Project,
        workspace::{FileId, Language, MAX_FILE_BYTES, Workspace},
    },
    facts::{Diagnostic, DiagnosticKind, Facts, List},
};

const OTHER: &str = "other";

#[derive(Serialize)]
struct ScannedFile {
    path: SmolStr,
    language: &'static str,
    bytes: u64,
    lines: usize,
    /// Null for a file that is unreadable or over the size limit.
    sha256: Option<String>,
}

/// Runs the stages on `root`. A failed stage is part of the report, and the rest are skipped.
pub fn run(root: &Path, label: &str, concurrency: usize, artifacts: Option<&Path>) -> Report {
    let mut report = Report {
        version: super::VERSION,
        label: label.to_owned(),
        status: Status::Ok,
        input_digest: None,
        output_digest: None,
        concurrency,
        tool: machine::tool(),
        subject: machine::revision(root),
        hardware: machine::hardware(),
        stages: Vec::new(),
        batches: None,
        coverage: BTreeMap::new(),
        integrity: None,
    };
    let mut recorder = Recorder::new(root, artifacts);
    extract::on_threads(concurrency, || run_stages(root, &mut recorder, &mut report));
    (report.stages, report.output_digest) = recorder.finish();
    let broke_integrity =
        report.integrity.as_ref().is_some_and(|integrity| !integrity.ok).then_some(Status::Failed);
    report.status = report
        .stages
        .iter()
        .map(|stage| stage.status)
        .chain(broke_integrity)
        .max()
        .unwrap_or(Status::Ok);
    report
}

fn run_stages(root: &Path, recorder: &mut Recorder, report: &mut Report) -> Option<()> {
    let (project, scanned) = recorder.stage(|| scan(root))?;
    let workspace = &project.workspace;
    report.input_digest = Some(hex::encode(Sha256::digest(serde_json::to_vec(&scanned).ok()?)));
    for file in &scanned {
        let coverage = report.coverage.entry(file.language.to_owned()).or_default();
        coverage.files += 1;
        coverage.lines += file.lines;
    }

    let (imports, _) = recorder.stage(|| import_map(&project))?;
    let (batches, _) = recorder.stage(|| {
        let batches = batches::group(workspace, &imports);
        let output: Vec<Vec<_>> = batches
            .iter()
            .map(|files| files.iter().map(|&file| workspace.path(file)).collect())
            .collect();
        Ok(Made { kept: batches, output, diagnostics: Vec::new() })
    })?;
    report.batches = Some(batches::statistics(&batches, &imports));

    let ((), facts) = recorder.stage(|| {
        let facts = project
            .run(Needs::ALL)?
            .facts(&[List::Routes, List::Calls, List::Symbols, List::Edges], None);
        Ok(Made { kept: (), diagnostics: facts.diagnostics.clone(), output: facts })
    })?;
    report.integrity = Some(account(workspace, &batches, &facts, &mut report.coverage));
    Some(())
}

fn scan(root: &Path) -> anyhow::Result<Made<Project, Vec<ScannedFile>>> {
    let project = Project::open(root, Options::default())?;
    let describe = |path: &SmolStr| {
        let bytes = fs::metadata(root.join(path)).map_or(0, |metadata| metadata.len());
        let content = (bytes <= MAX_FILE_BYTES).then(|| fs::read(root.join(path)).ok()).flatten();
        let text = content.as_deref().filter(|content| !content.contains(&0)).unwrap_or_default();
        let lines = text.split_inclusive(|&byte| byte == b'\n').count();
        let sha256 = content.map(|content| hex::encode(Sha256::digest(content)));
        ScannedFile { path: path.clone(), language: language_name(path), bytes, lines, sha256 }
    };
    let output: Vec<_> = project.workspace.paths().par_iter().map(describe).collect();
    let unread = output.iter().filter(|file| file.sha256.is_none() && file.language != OTHER);
    let unread = unread.map(|file| {
        Diagnostic::unparsed(file.path.clone(), None, "unreadable, or over the size limit")
    });
    let diagnostics = project.workspace.diagnostics().iter().cloned().chain(unread).collect();
    Ok(Made { kept: project, output, diagnostics })
}

type Imports = Vec<(FileId, FileId)>;

fn import_map(project: &Project) -> anyhow::Result<Made<Imports, BTreeMap<SmolStr, Vec<SmolStr>>>> {
    let graph = project.graph(Needs::IMPORTS)?;
    let imports: Imports = graph.file_dependencies().sorted().dedup().collect();
    let by_path =
        imports.iter().map(|&(from, to)| (graph.path(from).clone(), graph.path(to).clone()));
    let output = by_path.into_group_map().into_iter().collect();
    Ok(Made { kept: imports, output, diagnostics: graph.diagnostics })
}

/// Goes through the batches, and finds what became of each file.
fn account(
    workspace: &Workspace,
    batches: &[Vec<FileId>],
    facts: &Facts,
    coverage: &mut BTreeMap<String, Coverage>,
) -> Integrity {
    let unparsed: FxHashSet<&SmolStr> =
        unparsed(&facts.diagnostics).map(|diagnostic| &diagnostic.file).collect();
    let symbols = facts.symbols.iter().flatten().counts_by(|symbol| &symbol.file);
    let (mut analysed, mut degraded, mut unsupported) = (0, 0, 0);
    for path in batches.iter().flatten().map(|&file| workspace.path(file)) {
        let language = coverage.entry(language_name(path).to_owned()).or_default();
        language.symbols += symbols.get(path).unwrap_or(&0);
        if unparsed.contains(path) {
            degraded += 1;
        } else if Language::of(path).is_some() {
            analysed += 1;
            language.analysed += 1;
        } else {
            unsupported += 1;
        }
    }
    let (scanned, batched) = (workspace.paths().len(), analysed + degraded + unsupported);
    let distinct = batches.iter().flatten().unique().count();
    let (missing, duplicated) = (scanned - distinct, batched - distinct);
    Integrity {
        ok: missing == 0 && duplicated == 0,
        scanned,
        batched,
        missing,
        duplicated,
        analysed,
        degraded,
        unsupported,
    }
}

fn unparsed(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unparsed)
}

fn language_name(path: &str) -> &'static str {
    Language::of(path).map_or(OTHER, Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrity_fails_when_a_file_is_in_no_batch_or_in_two() {
        let workspace = Workspace::from_text("//- a.ts\n//- b.ts\n//- c.md\n");
        let check = |batches: &[Vec<FileId>]| {
            let found = account(&workspace, batches, &Facts::default(), &mut BTreeMap::new());
            (found.ok, found.missing, found.duplicated)
        };
        assert_eq!(check(&[vec![FileId(0), FileId(2)], vec![FileId(1)]]), (true, 0, 0));
        assert_eq!(check(&[vec![FileId(0), FileId(1)], vec![FileId(1)]]), (false, 1, 1));
    }
}
