//! The analyses of a workspace's source files, each made or loaded when it is first needed.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{
    cache::{Cache, PerFile},
    lang::{self, Analysis, Depth, Source, Summary, Wanted, page},
    workspace::{FileId, Language, Stamp, Workspace},
};
use crate::{facts::Diagnostic, files::Decoded};

pub struct Analyses {
    workspace: Workspace,
    wanted: Wanted,
    cache: Option<Cache>,
    /// The cache's entry for each [`Half`].
    stored: [OnceLock<PerFile>; 2],
    /// Those of the runs that want all, which hold the references too.
    stored_in_full: [OnceLock<PerFile>; 2],
    /// By [`FileId`]; `None` for a file that is left out.
    files: Vec<Option<OnceLock<Box<Loaded>>>>,
    /// What stands in for [`lang::analyse`].
    analyse: fn(&Source, Wanted) -> Analysis,
    /// The paths and texts of files that Assay brings along. Their ids follow the workspace's.
    prelude: Vec<(&'static str, &'static str)>,
}

struct Loaded {
    analysis: Analysis,
    /// The file's stamp, if the cache lacks it.
    new_stamp: Option<Box<Stamp>>,
}

/// The files of the two halves are analysed and cached apart, as much work needs only one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    /// The files whose analysis can hold a script for the evaluator.
    Scripts,
    Others,
}

impl Half {
    pub const BOTH: [Self; 2] = [Self::Scripts, Self::Others];

    pub fn of(workspace: &Workspace, file: FileId) -> Self {
        Self::at(workspace.path(file))
    }

    pub fn at(path: &str) -> Self {
        let is_script = Language::of(path).is_some_and(Language::is_script);
        if is_script || page::is_page(path) { Self::Scripts } else { Self::Others }
    }
}

impl Analyses {
    /// Analyses the source files that `keep` accepts.
    pub fn new(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool,
    ) -> Self {
        let analyses = Self::on_demand(workspace, wanted, keep, None);
        analyses.load_files(&analyses.files().collect::<Vec<_>>());
        analyses
    }

    /// The same, with no file analysed yet. Those that have not changed will come from `cache`.
    pub fn on_demand(
        workspace: &Workspace,
        wanted: Wanted,
        keep: impl Fn(&str, Language) -> bool,
        cache: Option<&Cache>,
    ) -> Self {
        let is_kept = |file| {
            let path = workspace.path(file);
            let of_page = || {
                let is_read = (wanted.scripts && page::is_page(path))
                    || (wanted.views() && page::is_view(path));
                is_read.then_some(Language::JavaScript)
            };
            workspace.language(file).or_else(of_page).is_some_and(|language| keep(path, language))
        };
        Self {
            workspace: workspace.clone(),
            wanted,
            cache: cache.cloned(),
            stored: Default::default(),
            stored_in_full: Default::default(),
            files: workspace
                .unwatched()
                .files()
                .map(|file| is_kept(file).then(OnceLock::new))
                .collect(),
            analyse: lang::analyse,
            prelude: Vec::new(),
        }
    }

    /// The scripts of a language whose ordinary analysis has none, each lowered when it is reached.
    pub fn lowered(
        workspace: &Workspace,
        language: Language,
        lower: fn(&Source, Wanted) -> Analysis,
        prelude: Vec<(&'static str, &'static str)>,
    ) -> Self {
        let wanted = Wanted::DECLARATIONS;
        let mut analyses = Self::on_demand(workspace, wanted, |_, it| it == language, None);
        analyses.files.extend(prelude.iter().map(|_| Some(OnceLock::new())));
        Self { analyse: lower, prelude, ..analyses }
    }

    /// Analyses the files of one half, in parallel.
    pub fn load(&self, half: Half) {
        self.load_files(&self.files_in(half).collect::<Vec<_>>());
    }

    /// The same, for as long as `condition` holds.
    pub fn load_while(&self, half: Half, condition: impl Fn() -> bool + Sync) {
        let files: Vec<_> = self.files_in(half).collect();
        files.par_iter().with_max_len(8).take_any_while(|_| condition()).for_each(|&file| {
            self.get(file);
        });
    }

    pub fn load_files(&self, files: &[FileId]) {
        files.par_iter().with_max_len(8).for_each(|&file| {
            self.get(file);
        });
    }

    /// Gives the cache the analyses of one half that it lacks.
    pub fn store(&self, half: Half) {
        let Some(stored) = self.stored[half as usize].get() else { return };
        let new = self
            .loaded()
            .filter_map(|(file, it)| Some((file, **it.new_stamp.as_ref()?, &it.analysis)));
        let new: Vec<_> = new.filter(|it| Half::of(&self.workspace, it.0) == half).collect();
        stored.renew(&self.workspace, &new, self.files_in(half).count());
    }

    /// Frees the scripts of some files.
    pub fn drop_scripts(&mut self, files: &[FileId]) {
        for file in files {
            if let Some(loaded) = self.files[file.index()].as_mut().and_then(OnceLock::get_mut) {
                // What is left of the analysis must not reach the cache.
                (loaded.analysis.script, loaded.new_stamp) = (None, None);
            }
        }
    }

    /// The files that have an analysis or can be given one.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.workspace.unwatched().files().filter(|file| self.files[file.index()].is_some())
    }

    pub fn get(&self, file: FileId) -> Option<&Analysis> {
        Some(&self.files[file.index()].as_ref()?.get_or_init(|| self.fetch(file).into()).analysis)
    }

    pub fn summary(&self, file: FileId) -> Option<&Summary> {
        self.get(file).map(|analysis| &analysis.summary)
    }

    /// The files analysed so far.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Analysis)> {
        self.loaded().map(|(file, loaded)| (file, &loaded.analysis))
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().flat_map(|(_, analysis)| &analysis.diagnostics)
    }

    fn files_in(&self, half: Half) -> impl Iterator<Item = FileId> {
        self.files().filter(move |&file| Half::of(&self.workspace, file) == half)
    }

    fn loaded(&self) -> impl Iterator<Item = (FileId, &Loaded)> {
        let slots = self.workspace.unwatched().files().zip(&self.files);
        slots.filter_map(|(file, slot)| Some((file, &**slot.as_ref()?.get()?)))
    }

    fn fetch(&self, file: FileId) -> Loaded {
        let workspace = &self.workspace;
        if let Some(index) = file.index().checked_sub(workspace.unwatched().files().len()) {
            let (path, text) = self.prelude[index];
            let analysis = self.analyse_file(path, Ok(crate::files::decode(text.as_bytes())));
            return Loaded { analysis, new_stamp: None };
        }
        let analyse = |read| self.analyse_file(workspace.path(file), read);
        let stored = self.entry(&self.stored, self.wanted, file);
        if stored.is_some_and(|stored| !stored.has(file))
            && let Some(analysis) = self.part_of_full(file)
        {
            return Loaded { analysis, new_stamp: None };
        }
        let (analysis, new_stamp) = match stored {
            None => (analyse(workspace.read_decoded(file)), None),
            Some(stored) => stored.get(workspace, file).unwrap_or_else(|| {
                let (read, stamp) = workspace.read_stamped(file);
                (analyse(read), Some(stamp))
            }),
        };
        Loaded { analysis, new_stamp: new_stamp.map(Box::new) }
    }

    /// The one of the cache's `entries` for `wanted` that would hold a file.
    fn entry<'e>(
        &self,
        entries: &'e [OnceLock<PerFile>; 2],
        wanted: Wanted,
        file: FileId,
    ) -> Option<&'e PerFile> {
        let (cache, half) = (self.cache.as_ref()?, Half::of(&self.workspace, file));
        let load = || cache.per_file(&format!("{half:?} {wanted:?}"), &self.workspace);
        Some(entries[half as usize].get_or_init(load))
    }

    /// The references alone, from a stored analysis that has the scripts too. That of a page will
    /// not do, as its diagnostics include those of its scripts.
    fn part_of_full(&self, file: FileId) -> Option<Analysis> {
        self.workspace
            .language(file)
            .filter(|_| self.wanted == Wanted::summary(Depth::References))?;
        let stored = self.entry(&self.stored_in_full, Wanted::ALL, file)?;
        let ((summary, diagnostics), _) = stored.get(&self.workspace, file)?;
        Some(Analysis { summary, diagnostics, ..Analysis::default() })
    }

    fn analyse_file(&self, path: &str, read: Result<Decoded, Diagnostic>) -> Analysis {
        let decoded = match read {
            Ok(decoded) => decoded,
            Err(diagnostic) => {
                return Analysis { diagnostics: vec![diagnostic], ..Analysis::default() };
            }
        };
        let Some(language) = Language::of(path) else {
            return page::analyse(path, &decoded.text, self.wanted);
        };
        let mut analysis = (self.analyse)(&Source::new(path, language, &decoded.text), self.wanted);
        if decoded.lossy {
            let message =
                "not UTF-8, so names and text outside ASCII may be wrong; save it as UTF-8";
            analysis.diagnostics.push(Diagnostic::unknown(path, None, message));
        }
        analysis
    }
}
