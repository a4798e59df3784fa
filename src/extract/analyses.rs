//! Analyses the source files of a workspace, in parallel.

use rayon::prelude::*;

use super::{
    cache::Cache,
    lang::{self, Analysis, Source, Wanted},
    workspace::{FileId, Language, Workspace},
};
use crate::{facts::Diagnostic, files::Decoded};

/// The analysis of each source file, by [`FileId`].
pub struct Analyses {
    files: Vec<Option<Box<Analysis>>>,
}

impl Analyses {
    /// Analyses the source files that `keep` accepts.
    pub fn new(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool + Sync,
    ) -> Self {
        Self::cached(workspace, wanted, keep, None)
    }

    /// The same, taking from `cache` the analyses of files that have not changed.
    pub fn cached(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool + Sync,
        cache: Option<&Cache>,
    ) -> Self {
        let is_kept = |&file: &FileId| {
            workspace.language(file).is_some_and(|language| keep(workspace.path(file), language))
        };
        let sources: Vec<FileId> = workspace.files().filter(is_kept).collect();
        let analyse = |file, read| Box::new(analyse_file(workspace.path(file), read, wanted));
        let analyses = match cache {
            Some(cache) => cache.per_file(&format!("{wanted:?}"), workspace, &sources, analyse),
            None => sources
                .par_iter()
                .with_max_len(8)
                .map(|&file| analyse(file, workspace.read_decoded(file)))
                .collect(),
        };
        let mut files: Vec<_> = workspace.files().map(|_| None).collect();
        for (file, analysis) in sources.into_iter().zip(analyses) {
            files[file.index()] = Some(analysis);
        }
        Self { files }
    }

    pub fn get(&self, file: FileId) -> Option<&Analysis> {
        self.files[file.index()].as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Analysis)> {
        (0..)
            .map(FileId)
            .zip(&self.files)
            .filter_map(|(file, analysis)| Some((file, analysis.as_deref()?)))
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().flat_map(|(_, analysis)| &analysis.diagnostics)
    }
}

fn analyse_file(path: &str, read: Result<Decoded, Diagnostic>, wanted: Wanted) -> Analysis {
    let language = Language::of(path).expect("only source files are analysed");
    let decoded = match read {
        Ok(decoded) => decoded,
        Err(diagnostic) => {
            return Analysis { diagnostics: vec![diagnostic], ..Analysis::default() };
        }
    };
    let mut analysis = lang::analyse(&Source::new(path, language, &decoded.text), wanted);
    if decoded.lossy {
        let message = "not UTF-8, so names and text outside ASCII may be wrong; save it as UTF-8";
        analysis.diagnostics.push(Diagnostic::unknown(path, None, message));
    }
    analysis
}
