//! The Go front.

mod constraints;
mod declarations;
mod expressions;
mod library;
pub mod lowering;
pub mod outline;
mod syntax;
mod types;

use self::syntax::Import;
use super::{
    Analysis, Source, Wanted,
    scoped::Scoped,
    summary::{DeclarationId, EdgeType, ObjectId, PathId, SummaryBuilder},
};
use crate::facts::Diagnostic;

/// The native values: a map with its key and value, a channel and an `atomic.Pointer` with their one type.
pub const MAP: &str = "map";
pub const CHANNEL: &str = "chan";
pub const ATOMIC_POINTER: &str = "atomic.Pointer";

/// How much doc text is read in one file. A comment counts once for each name that shares it.
const MAX_FILE_DOC_BYTES: usize = 16 << 20;

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    let (file, error) = syntax::parse(source);
    let mut front = Front {
        source,
        out: SummaryBuilder::default(),
        reads_bodies: wanted.references(),
        names: Scoped::new(),
        owner: None,
        doc_bytes: 0,
    };
    front.out.namespace(file.package);
    file.imports.iter().for_each(|import| front.import(import));
    front.declarations(&file);
    if !wanted.references() {
        front.out.drop_references();
    }
    let mut diagnostics = Vec::from_iter(error);
    if front.doc_bytes > MAX_FILE_DOC_BYTES {
        let message = "some doc tags were not read: too many names share a long comment";
        diagnostics.push(Diagnostic::unparsed(source.path, None, message));
    }
    let mut summary = front.out.finish();
    summary.is_variant = !constraints::is_built_by_default(source.path, source.text);
    Analysis { summary, diagnostics, ..Analysis::default() }
}

struct Front<'a> {
    source: &'a Source<'a>,
    out: SummaryBuilder,
    reads_bodies: bool,
    /// The names in scope that the file binds; `None` is one whose value is not known.
    names: Scoped<&'a str, Option<PathId>>,
    owner: Option<DeclarationId>,
    doc_bytes: usize,
}

impl<'a> Front<'a> {
    fn import(&mut self, import: &Import<'a>) {
        let (specifier, alias) = (import.path.text, import.alias);
        let (member, line) =
            (alias.map(|alias| self.out.name(alias)), self.source.line(import.path.offset));
        self.out.import(specifier, EdgeType::Import, line).member = member;
        let package = self.out.module(specifier);
        match alias.unwrap_or_else(|| usual_name(specifier)) {
            "." => self.out.spread(ObjectId::EXPORTS, package),
            // A name that was written beats one that was guessed.
            name if alias.is_none() && self.names.contains_key(name) => {}
            name => self.bind(name, Some(package)),
        }
    }

    fn bind(&mut self, name: &'a str, value: Option<PathId>) {
        if name != "_" {
            self.names.bind(name, value);
        }
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.names.mark();
        let result = work(self);
        self.names.undo_since(mark);
        result
    }

    fn refer(&mut self, edge_type: EdgeType, path: PathId, offset: u32) {
        if self.reads_bodies {
            self.out.refer(self.owner, edge_type, path, self.source.line(offset));
        }
    }
}

/// The name that a package most likely has: `yaml` for `gopkg.in/yaml.v3` or `x/go-yaml/v2`.
fn usual_name(import_path: &str) -> &str {
    let is_major =
        |it: &str| it.strip_prefix('v').is_some_and(|it| it.parse().is_ok_and(|it: u32| it > 1));
    let last = import_path.rsplit('/').find(|segment| !is_major(segment)).unwrap_or(import_path);
    let is_name = |word: &&str| !matches!(*word, "go" | "golang") && !is_major(word);
    last.split(['.', '-']).find(is_name).unwrap_or(last)
}
