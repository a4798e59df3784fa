//! Questions on the symbol graph. Each answer is plain data, for text or JSON.

mod basis;
mod dependencies;
mod http;
mod impact;
mod lookup;
mod lost_routes;
mod map;
mod needs;
mod rank;
mod reach;
mod references;
mod route_changes;
mod route_places;
mod service;
mod stand_ins;
mod symbol_set;
pub mod tokens;

use std::cell::RefCell;

use anyhow::Context;
use rustc_hash::FxHashMap;
use serde::Serialize;
use smol_str::SmolStr;

pub use self::{
    basis::UnresolvedUses,
    dependencies::Dependencies,
    http::{CallSurvey, RouteFilter},
    impact::{Affected, Impact},
    lookup::{Definitions, Outline, Validation},
    map::Map,
    reach::{Listed, Reach},
    references::{Reference, References},
    route_changes::{Change, RouteChange, RouteChanges},
    service::{Answer, Question, Reply, Service},
};
use crate::extract::{
    graph::{Naming, Node, SymbolId, SymbolKind},
    index::Tables,
    workspace::{FileId, Language, Workspace},
};

/// The most rows of each list in an answer, unless the caller says otherwise.
pub const DEFAULT_LIMIT: usize = 30;
/// The tokens of a map, unless the caller says otherwise.
pub const DEFAULT_BUDGET: usize = 2000;

/// How much of a source line an answer shows.
const MAX_LINE_CHARS: usize = 140;

pub struct Queries<'p> {
    workspace: &'p Workspace,
    graph: &'p Tables<'p>,
    texts: RefCell<FxHashMap<FileId, Vec<String>>>,
}

/// A symbol, as answers show it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    /// The name with those of the declarations around it: `Loan.renew`.
    pub name: String,
    pub qualified_name: String,
    pub kind: SymbolKind,
    pub file: SmolStr,
    pub line: u32,
    pub end_line: u32,
    /// The line that declares it.
    pub signature: String,
}

impl<'p> Queries<'p> {
    pub fn new(workspace: &'p Workspace, graph: &'p Tables<'p>) -> Self {
        Self { workspace, graph, texts: RefCell::default() }
    }

    /// The file at a path relative to the tree, or the one file whose path ends with it.
    pub fn file(&self, written: &str) -> anyhow::Result<FileId> {
        if let Some(file) =
            self.workspace.readings(written).find_map(|path| self.workspace.find(&path))
        {
            return Ok(file);
        }
        let ending = format!("/{}", self.workspace.readings(written).next().unwrap_or_default());
        let fitting: Vec<_> =
            self.workspace.paths().iter().filter(|path| path.ends_with(&ending)).collect();
        anyhow::ensure!(
            fitting.len() < 2,
            "{written} fits several files, such as {} and {}",
            fitting[0],
            fitting[1]
        );
        (fitting.first().and_then(|path| self.workspace.find(path))).with_context(|| {
            format!("no file {written} in the scanned tree; give its path from there")
        })
    }

    fn definition(&self, id: SymbolId) -> Definition {
        let symbol = self.graph.symbol(id);
        // Attributes and decorators may come before the line with the name.
        let mut lines = (symbol.line..=symbol.end_line.min(symbol.line + 8))
            .map(|line| self.source_line(symbol.file, line));
        let signature = lines.find(|line| line.contains(symbol.name)).unwrap_or_default();
        let is_component = self.component_of(symbol.file) == Some(id);
        Definition {
            name: self.member_name(id),
            qualified_name: self.graph.qualified_name(id),
            kind: symbol.kind,
            file: self.graph.path(symbol.file).clone(),
            line: symbol.line,
            end_line: symbol.end_line,
            signature: if is_component {
                String::new()
            } else {
                signature.trim_end_matches([' ', '{']).to_owned()
            },
        }
    }

    /// A Vue file's first symbol is its component.
    fn component_of(&self, file: FileId) -> Option<SymbolId> {
        self.graph
            .symbols_in(file)
            .next()
            .filter(|_| self.workspace.language(file) == Some(Language::Vue))
    }

    fn member_name(&self, id: SymbolId) -> String {
        let symbol = self.graph.symbol(id);
        match symbol.parent {
            Some(parent) => format!("{}.{}", self.member_name(parent), symbol.name),
            None => symbol.name.to_string(),
        }
    }

    /// The file and symbol of an edge's source.
    fn place(&self, node: Node) -> (SmolStr, Option<String>) {
        let file =
            self.graph.file_of(node).map(|file| self.graph.path(file).clone()).unwrap_or_default();
        (file, node.symbol().map(|id| self.member_name(id)))
    }

    fn source_line(&self, file: FileId, line: u32) -> String {
        let mut texts = self.texts.borrow_mut();
        let lines = texts.entry(file).or_insert_with(|| {
            let text = self.workspace.read(file).unwrap_or_default();
            text.lines().map(|line| line.trim().chars().take(MAX_LINE_CHARS).collect()).collect()
        });
        lines.get((line as usize).wrapping_sub(1)).cloned().unwrap_or_default()
    }
}
