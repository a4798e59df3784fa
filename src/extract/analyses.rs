//! The analyses of a workspace's source files, each made or loaded when it is first needed.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{
    cache::{Cache, PerFile},
    lang::{self, Analysis, Source, Wanted, page},
    workspace::{FileId, Language, Stamp, Workspace},
};
use crate::{facts::Diagnostic, files::Decoded};

pub struct Analyses {
    workspace: Workspace,
    wanted: Wanted,
    stored: Option<PerFile>,
    /// By [`FileId`]; `None` for a file that is left out.
    files: Vec<Option<OnceLock<Box<Loaded>>>>,
}

struct Loaded {
    analysis: Analysis,
    /// The file's stamp, if the cache lacks it.
    new_stamp: Option<Stamp>,
}

impl Analyses {
    /// Analyses the source files that `keep` accepts.
    pub fn new(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool,
    ) -> Self {
        Self::cached(workspace, wanted, keep, None)
    }

    /// The same, taking from `cache` the analyses of files that have not changed.
    pub fn cached(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool,
        cache: Option<&Cache>,
    ) -> Self {
        let mut analyses = Self::on_demand(workspace, wanted, keep, cache);
        analyses.load(|_| true);
        analyses.store();
        analyses.stored = None;
        analyses
    }

    /// The same, with no file analysed yet.
    pub fn on_demand(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool,
        cache: Option<&Cache>,
    ) -> Self {
        let is_kept = |file| {
            let path = workspace.path(file);
            let of_page =
                || (wanted.scripts && page::is_page(path)).then_some(Language::JavaScript);
            workspace.language(file).or_else(of_page).is_some_and(|language| keep(path, language))
        };
        Self {
            workspace: workspace.clone(),
            wanted,
            stored: cache.map(|cache| cache.per_file(&format!("{wanted:?}"), workspace)),
            files: workspace.files().map(|file| is_kept(file).then(OnceLock::new)).collect(),
        }
    }

    /// Analyses some of the files, in parallel.
    pub fn load(&self, is_asked: impl Fn(FileId) -> bool) {
        let files: Vec<_> = self.files().filter(|&file| is_asked(file)).collect();
        files.par_iter().with_max_len(8).for_each(|&file| {
            self.get(file);
        });
    }

    /// Gives the cache the analyses that it lacks.
    pub fn store(&self) {
        let Some(stored) = &self.stored else { return };
        let new = self.loaded().filter_map(|(file, it)| Some((file, it.new_stamp?, &it.analysis)));
        stored.renew(&self.workspace, &new.collect::<Vec<_>>(), self.files().count());
    }

    /// Frees the scripts of some files.
    pub fn drop_scripts(&mut self, files: &[FileId]) {
        for file in files {
            if let Some(loaded) = self.files[file.index()].as_mut().and_then(OnceLock::get_mut) {
                loaded.analysis.script = None;
            }
        }
    }

    /// The files that have an analysis or can be given one.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.workspace.files().filter(|file| self.files[file.index()].is_some())
    }

    pub fn get(&self, file: FileId) -> Option<&Analysis> {
        Some(&self.files[file.index()].as_ref()?.get_or_init(|| self.fetch(file).into()).analysis)
    }

    /// The files analysed so far.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Analysis)> {
        self.loaded().map(|(file, loaded)| (file, &loaded.analysis))
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().flat_map(|(_, analysis)| &analysis.diagnostics)
    }

    fn loaded(&self) -> impl Iterator<Item = (FileId, &Loaded)> {
        let slots = self.workspace.files().zip(&self.files);
        slots.filter_map(|(file, slot)| Some((file, &**slot.as_ref()?.get()?)))
    }

    fn fetch(&self, file: FileId) -> Loaded {
        let workspace = &self.workspace;
        let analyse = |read| analyse_file(workspace.path(file), read, self.wanted);
        let (analysis, new_stamp) = match &self.stored {
            None => (analyse(workspace.read_decoded(file)), None),
            Some(stored) => stored.get(workspace, file).unwrap_or_else(|| {
                let (read, stamp) = workspace.read_stamped(file);
                (analyse(read), Some(stamp))
            }),
        };
        Loaded { analysis, new_stamp }
    }
}

/// Whether a file's analysis can hold a script for the evaluator.
pub fn has_script(workspace: &Workspace, file: FileId) -> bool {
    workspace.language(file).is_some_and(Language::is_script) || page::is_page(workspace.path(file))
}

fn analyse_file(path: &str, read: Result<Decoded, Diagnostic>, wanted: Wanted) -> Analysis {
    let decoded = match read {
        Ok(decoded) => decoded,
        Err(diagnostic) => {
            return Analysis { diagnostics: vec![diagnostic], ..Analysis::default() };
        }
    };
    let Some(language) = Language::of(path) else { return page::analyse(path, &decoded.text) };
    let mut analysis = lang::analyse(&Source::new(path, language, &decoded.text), wanted);
    if decoded.lossy {
        let message = "not UTF-8, so names and text outside ASCII may be wrong; save it as UTF-8";
        analysis.diagnostics.push(Diagnostic::unknown(path, None, message));
    }
    analysis
}
