//! Every declaration of the workspace as a symbol, with the means to find members by name.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Symbol, SymbolId, SymbolKind};
use crate::extract::{
    analyses::Analyses,
    lang::summary::{Declaration, DeclarationId, Summary},
    workspace::{FileId, Language, Workspace},
};

pub(super) struct Index<'a> {
    pub workspace: &'a Workspace,
    pub symbols: Vec<Symbol>,
    files: Vec<IndexedFile<'a>>,
    /// Filled in by [`Self::index_members`], once Go methods have their parents.
    members: FxHashMap<(SymbolId, &'a str), SymbolId>,
}

struct IndexedFile<'a> {
    language: Option<Language>,
    summary: Option<&'a Summary>,
    first_symbol: u32,
}

impl<'a> Index<'a> {
    pub fn new(workspace: &'a Workspace, analyses: &'a Analyses) -> Self {
        let mut count = 0;
        let index_file = |file| {
            let summary = analyses.get(file).map(|analysis| &analysis.summary);
            let first_symbol = count;
            count += summary.map_or(0, |summary| summary.declarations.len() as u32);
            IndexedFile { language: workspace.language(file), summary, first_symbol }
        };
        let files: Vec<_> = workspace.files().map(index_file).collect();
        let mut index = Self {
            workspace,
            symbols: Vec::with_capacity(count as usize),
            files,
            members: FxHashMap::default(),
        };
        for (file, analysis) in analyses.iter() {
            for declaration in &analysis.summary.declarations {
                // PHP properties keep their `$` until here, to tell them from methods.
                let name = analysis.summary.name(declaration.name);
                let is_php = index.language(file) == Some(Language::Php);
                index.symbols.push(Symbol {
                    file,
                    name: if is_php { name.trim_start_matches('$') } else { name }.into(),
                    kind: declaration.kind,
                    line: declaration.line,
                    end_line: declaration.end_line,
                    parent: declaration.parent.map(|parent| index.symbol_id(file, parent)),
                    details: None,
                });
            }
        }
        index
    }

    pub fn index_members(&mut self) {
        let mut members = FxHashMap::with_capacity_and_hasher(self.symbols.len(), <_>::default());
        for (id, symbol) in (0..).map(SymbolId).zip(&self.symbols) {
            let Some(parent) = symbol.parent else { continue };
            if !matches!(self.symbol(parent).kind, SymbolKind::Function | SymbolKind::Method) {
                members.entry((parent, self.declared_name(id))).or_insert(id);
            }
        }
        self.members = members;
    }

    /// A member that `owner` itself declares.
    pub fn member(&self, owner: SymbolId, name: &str) -> Option<SymbolId> {
        self.members.get(&(owner, name)).copied()
    }

    pub fn language(&self, file: FileId) -> Option<Language> {
        self.files[file.index()].language
    }

    /// `None` for a file that was not analysed.
    pub fn summary(&self, file: FileId) -> Option<&'a Summary> {
        self.files[file.index()].summary
    }

    /// Every file of one language, analysed or not.
    pub fn files_in(&self, language: Language) -> impl Iterator<Item = FileId> {
        self.workspace.files().filter(move |&file| self.language(file) == Some(language))
    }

    /// The analysed files.
    pub fn par_summaries(&self) -> impl ParallelIterator<Item = (FileId, &'a Summary)> {
        (self.files.par_iter().enumerate())
            .filter_map(|(index, file)| Some((FileId(index as u32), file.summary?)))
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    pub fn symbol_id(&self, file: FileId, declaration: DeclarationId) -> SymbolId {
        SymbolId(self.files[file.index()].first_symbol + declaration.0)
    }

    /// Where a symbol is declared.
    pub fn origin(&self, id: SymbolId) -> (FileId, &'a Summary, DeclarationId) {
        let file = self.symbol(id).file;
        let IndexedFile { summary, first_symbol, .. } = self.files[file.index()];
        (file, summary.expect("symbols come from summaries"), DeclarationId(id.0 - first_symbol))
    }

    pub fn declaration(&self, id: SymbolId) -> &'a Declaration {
        let (_, summary, declaration) = self.origin(id);
        summary.declaration(declaration)
    }

    pub fn declared_name(&self, id: SymbolId) -> &'a str {
        let (_, summary, declaration) = self.origin(id);
        summary.name(summary.declaration(declaration).name)
    }
}
