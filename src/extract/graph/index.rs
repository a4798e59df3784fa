//! Every declaration of the workspace as a symbol, with the means to find members by name.

use std::{hash::Hasher, sync::OnceLock};

use rustc_hash::FxHasher;

use super::{Sources, Symbol, SymbolId, SymbolKind};
use crate::extract::{
    analyses::Analyses,
    lang::page::is_view,
    lang::summary::{Declaration, DeclarationId, Signature, Summary},
    workspace::{FileId, Language, Workspace},
};

pub(super) struct Index<'a> {
    pub workspace: &'a Workspace,
    pub symbols: Vec<Symbol>,
    analyses: &'a Analyses,
    files: Vec<IndexedFile>,
}

#[derive(Default)]
struct IndexedFile {
    language: Option<Language>,
    first_symbol: u32,
    /// The members of its types that other files declare, as Go allows.
    attached: Vec<SymbolId>,
    /// The members of its symbols, ordered by owner and the [`caseless_hash`] of their name.
    members: OnceLock<Box<[(MemberKey, SymbolId)]>>,
}

type MemberKey = (SymbolId, u32);

/// The symbols of a file, for a graph in which `before` others come first.
pub(super) fn symbols_of(
    sources: Sources,
    file: FileId,
    before: usize,
) -> impl Iterator<Item = Symbol> {
    let is_php = sources.workspace.language(file) == Some(Language::Php);
    let summary = sources.analyses.summary(file);
    summary.into_iter().flat_map(move |summary| {
        summary.declarations.iter().map(move |declaration| {
            // PHP properties keep their `$` until here, to tell them from methods.
            let name = summary.name(declaration.name);
            Symbol {
                file,
                name: if is_php { name.trim_start_matches('$') } else { name }.into(),
                kind: declaration.kind,
                line: declaration.line,
                end_line: declaration.end_line,
                parent: declaration.parent.map(|parent| SymbolId(before as u32 + parent.0)),
                details: None,
            }
        })
    })
}

impl<'a> Index<'a> {
    pub fn new(sources: Sources<'a>, symbols: Vec<Symbol>) -> Self {
        let Sources { workspace, analyses, .. } = sources;
        let mut count = 0;
        let index_file = |file| {
            let first_symbol = count as u32;
            count += symbols[count..].iter().take_while(|symbol| symbol.file == file).count();
            IndexedFile {
                language: workspace
                    .language(file)
                    .or_else(|| is_view(workspace.path(file)).then_some(Language::Php)),
                first_symbol,
                ..IndexedFile::default()
            }
        };
        let files = workspace.unwatched().files().map(index_file).collect();
        Self { workspace, symbols, analyses, files }
    }

    /// Makes a symbol a member of `owner`, in any file.
    pub fn attach(&mut self, member: SymbolId, owner: Option<SymbolId>) {
        self.symbols[member.0 as usize].parent = owner;
        let home = owner.map(|owner| self.symbol(owner).file);
        if let Some(home) = home.filter(|&home| home != self.symbol(member).file) {
            self.files[home.index()].attached.push(member);
        }
    }

    /// The first member of this name that `owner` itself declares.
    pub fn member(&self, owner: SymbolId, name: &str) -> Option<SymbolId> {
        self.members_named(owner, name).next()
    }

    /// The same, but of a static member and its namesake, the one that is asked for.
    pub fn member_on_side(&self, owner: SymbolId, name: &str, is_static: bool) -> Option<SymbolId> {
        let mut namesakes = self.members_named(owner, name);
        let first = namesakes.next()?;
        let fits = |&member: &SymbolId| {
            let (_, summary, declaration) = self.origin(member);
            summary.statics.binary_search(&declaration).is_ok() == is_static
        };
        Some(first).filter(fits).or_else(|| namesakes.find(fits)).or(Some(first))
    }

    /// All of them, as overloads are.
    pub fn members_named(&self, owner: SymbolId, name: &str) -> impl Iterator<Item = SymbolId> {
        self.members_like(owner, name).filter(move |&member| self.declared_name(member) == name)
    }

    /// The first method whose name may be written in any case.
    pub fn method_in_any_case(&self, owner: SymbolId, name: &str) -> Option<SymbolId> {
        self.members_like(owner, name)
            .filter(|&member| self.symbol(member).kind == SymbolKind::Method)
            .find(|&member| self.declared_name(member).eq_ignore_ascii_case(name))
    }

    /// All that `owner` itself declares, in order.
    pub fn members_of(&self, owner: SymbolId) -> Vec<SymbolId> {
        let members = self.members_beside(owner);
        let from_own = members[members.partition_point(|member| member.0.0 < owner)..].iter();
        let mut own: Vec<_> = from_own.take_while(|it| it.0.0 == owner).map(|it| it.1).collect();
        own.sort_unstable();
        own
    }

    fn members_beside(&self, owner: SymbolId) -> &[(MemberKey, SymbolId)] {
        let file = self.symbol(owner).file;
        self.files[file.index()].members.get_or_init(|| self.members_in(file))
    }

    fn members_like(&self, owner: SymbolId, name: &str) -> impl Iterator<Item = SymbolId> {
        let members = self.members_beside(owner);
        let key = (owner, caseless_hash(name));
        let from_key = &members[members.partition_point(|member| member.0 < key)..];
        from_key.iter().take_while(move |member| member.0 == key).map(|member| member.1)
    }

    fn members_in(&self, file: FileId) -> Box<[(MemberKey, SymbolId)]> {
        let declared = self.summary(file).into_iter().flat_map(Summary::declarations);
        let declared = declared.map(|(declaration, _)| self.symbol_id(file, declaration));
        let keyed = |member| {
            let owner = self.symbol(member).parent?;
            let is_local = self.symbol(owner).kind.is_function();
            (!is_local).then(|| ((owner, caseless_hash(self.declared_name(member))), member))
        };
        let attached = self.files[file.index()].attached.iter().copied();
        let mut members: Box<[_]> = declared.chain(attached).filter_map(keyed).collect();
        let is_variant = |member| self.origin(member).1.is_variant;
        members.sort_unstable_by(|one, other| {
            let rank = |&(_, member): &(MemberKey, SymbolId)| (is_variant(member), member);
            one.0.cmp(&other.0).then_with(|| rank(one).cmp(&rank(other)))
        });
        members
    }

    pub fn language(&self, file: FileId) -> Option<Language> {
        self.files[file.index()].language
    }

    /// `None` for a file that was not analysed.
    pub fn summary(&self, file: FileId) -> Option<&'a Summary> {
        self.analyses.summary(file)
    }

    /// Every file of one language, analysed or not. `relink` knows what it means if one comes or goes.
    pub fn files_in(&self, language: Language) -> impl Iterator<Item = FileId> {
        self.workspace
            .unwatched()
            .files()
            .filter(move |&file| self.language(file) == Some(language))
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
        let summary = self.summary(file).expect("symbols come from summaries");
        (file, summary, DeclarationId(id.0 - self.files[file.index()].first_symbol))
    }

    pub fn declaration(&self, id: SymbolId) -> &'a Declaration {
        let (_, summary, declaration) = self.origin(id);
        summary.declaration(declaration)
    }

    pub fn signature(&self, id: SymbolId) -> Option<&'a Signature> {
        let (_, summary, declaration) = self.origin(id);
        summary.signature(declaration)
    }

    pub fn declared_name(&self, id: SymbolId) -> &'a str {
        let (_, summary, declaration) = self.origin(id);
        summary.name(summary.declaration(declaration).name)
    }
}

fn caseless_hash(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    name.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish() as u32
}
