//! One symbol, and the scripted ways of asking about it without and with Assay.

use anyhow::Context;
use itertools::Itertools;
use smol_str::SmolStr;

use super::baseline::{Shell, Tally};
use crate::{
    extract::{
        graph::{Graph, Symbol, SymbolId},
        workspace::FileId,
    },
    query::{DEFAULT_LIMIT, Queries},
};

pub(super) struct Probe<'p> {
    /// A name that Assay finds the symbol by.
    pub name: String,
    pub symbol: &'p Symbol,
    pub path: &'p SmolStr,
    shell: &'p Shell<'p>,
    queries: &'p Queries<'p>,
}

/// The tallies without and with Assay.
pub(super) type Sides = [Tally; 2];

/// The `count` most called symbols, or the symbol with the given name.
pub(super) fn choose<'p>(
    graph: &'p Graph,
    queries: &'p Queries<'p>,
    shell: &'p Shell<'p>,
    name: Option<&str>,
    count: usize,
) -> anyhow::Result<Vec<Probe<'p>>> {
    let chosen: Vec<(String, SymbolId)> = match name {
        Some(name) => {
            let id = queries.named(name).into_iter().next();
            vec![(name.to_owned(), id.with_context(|| queries.find(name, 0).to_string())?)]
        }
        None => queries.most_called().take(count).collect(),
    };
    anyhow::ensure!(
        !chosen.is_empty(),
        "nothing to measure: no function of this tree is called in it"
    );
    let probe = |(name, id)| Probe {
        name,
        symbol: graph.symbol(id),
        path: graph.path(graph.symbol(id).file),
        shell,
        queries,
    };
    Ok(chosen.into_iter().map(probe).collect())
}

impl Probe<'_> {
    /// grep and three files, against `find` and the lines that it names.
    pub fn definition(&self) -> Sides {
        let [without, mut with] = self.definition_but_find();
        with.assay("find", &self.name, self.queries.find(&self.name, DEFAULT_LIMIT));
        [without, with]
    }

    /// The same, for a caller that asks `find` in its own way.
    pub fn definition_but_find(&self) -> Sides {
        let [mut without, mut with] = self.shell.sides();
        let others = self.grep_others(&mut without);
        self.shell.read(&mut without, self.own_file_and(others, 2));
        self.shell.read_lines(&mut with, self.symbol.file, self.symbol.line, self.symbol.end_line);
        [without, with]
    }

    /// grep and three files, against all of `refs`.
    pub fn callers(&self) -> Sides {
        let [mut without, mut with] = self.shell.sides();
        let others = self.grep_others(&mut without);
        self.shell.read(&mut without, others.into_iter().take(3));
        with.assay("refs", &self.name, self.queries.references(&self.name, usize::MAX));
        [without, with]
    }

    /// The files, other than its own, that hold the symbol's name.
    pub fn grep_others(&self, tally: &mut Tally) -> Vec<FileId> {
        self.shell
            .grep(tally, &self.symbol.name)
            .into_iter()
            .filter(|&file| file != self.symbol.file)
            .collect()
    }

    pub fn own_file_and(
        &self,
        others: impl IntoIterator<Item = FileId>,
        count: usize,
    ) -> Vec<FileId> {
        [self.symbol.file].into_iter().chain(others).unique().take(count + 1).collect()
    }
}
