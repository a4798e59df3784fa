//! Analyses the source files of a workspace, in parallel.

use rayon::prelude::*;

use super::{
    lang::{self, Analysis, Source, Wanted},
    workspace::{FileId, Language, Workspace},
};
use crate::facts::Diagnostic;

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
        let analyse = |(index, path): (usize, &smol_str::SmolStr)| {
            let language = Language::of(path).filter(|&language| keep(path, language))?;
            Some(Box::new(analyse_file(workspace, FileId(index as u32), language, wanted)))
        };
        Self {
            files: workspace.paths().par_iter().enumerate().with_max_len(8).map(analyse).collect(),
        }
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

fn analyse_file(
    workspace: &Workspace,
    file: FileId,
    language: Language,
    wanted: Wanted,
) -> Analysis {
    let path = workspace.path(file);
    let decoded = match workspace.read_decoded(file) {
        Ok(decoded) => decoded,
        Err(diagnostic) => {
            return Analysis { diagnostics: vec![diagnostic], ..Analysis::default() };
        }
    };
    let mut analysis = lang::analyse(&Source::new(path, language, &decoded.text), wanted);
    if decoded.lossy {
        let message = "not UTF-8, so names and text outside ASCII may be wrong; save it as UTF-8";
        analysis.diagnostics.push(Diagnostic::unknown(path.clone(), None, message));
    }
    analysis
}
