//! `map`: the project's most central files and symbols, within a token budget.

use std::{cmp::Reverse, fmt};

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Queries, rank::page_rank, tokens};
use crate::{
    extract::{
        graph::{Edge, EdgeType, Node},
        workspace::{FileId, paths},
    },
    text::printable,
};

const SYMBOLS_PER_FILE: usize = 5;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Map {
    pub source_files: usize,
    pub symbols: usize,
    pub routes: usize,
    /// The most central files that fit, in path order.
    pub files: Vec<MappedFile>,
}

#[derive(Debug, Clone, Serialize)]
pub struct MappedFile {
    pub file: SmolStr,
    /// Its most used symbols.
    pub symbols: Vec<SmolStr>,
}

impl Queries<'_> {
    /// The largest map whose text has at most `budget` tokens. The first line is there at any budget.
    pub fn map(&self, budget: usize) -> Map {
        let graph = self.graph;
        let mut uses = vec![0_u32; graph.symbol_ids().len()];
        // A class that reads its own property does not make that central.
        let parent = |node: Node| graph.parent(node.symbol()?);
        let is_internal = |edge: &Edge| {
            edge.edge_type == EdgeType::Reference
                && parent(edge.source).is_some_and(|class| parent(edge.target) == Some(class))
        };
        graph
            .edges()
            .filter(|edge| !edge.is_repeat && !is_internal(edge))
            .filter_map(|edge| edge.target.symbol())
            .for_each(|id| uses[id.0 as usize] += 1);
        let describe = |&file: &FileId| {
            let symbols = graph
                .symbols_in(file)
                .filter(|id| graph.symbol(*id).parent.is_none() || uses[id.0 as usize] > 0);
            let most_used = symbols.sorted_by_key(|id| {
                (graph.symbol(*id).parent.is_some(), Reverse(uses[id.0 as usize]))
            });
            let symbols = most_used
                .map(|id| SmolStr::new(graph.symbol(id).name))
                .unique()
                .take(SYMBOLS_PER_FILE)
                .collect();
            MappedFile { file: graph.path(file).clone(), symbols }
        };
        let central = self.central_files();
        // No file's line takes less than a token.
        let candidates: Vec<MappedFile> = central.iter().take(budget).map(describe).collect();
        let routes = graph.served_routes().len();
        let first = |count: usize| Map {
            source_files: central.len(),
            symbols: uses.len(),
            routes,
            files: candidates[..count]
                .iter()
                .cloned()
                .sorted_by_key(|mapped| {
                    (paths::parent(&mapped.file).to_owned(), mapped.file.clone())
                })
                .collect(),
        };
        let counts: Vec<usize> = (1..=candidates.len()).collect();
        first(counts.partition_point(|&count| tokens::count(&first(count).to_string()) <= budget))
    }

    /// Source files by falling PageRank over the edges between them.
    fn central_files(&self) -> Vec<FileId> {
        let graph = self.graph;
        let ends = graph.edges().filter_map(|edge| {
            Some((graph.file_of(edge.source)?.index(), graph.file_of(edge.target)?.index()))
        });
        let arcs: Vec<_> = ends.filter(|(from, to)| from != to).sorted_unstable().dedup().collect();
        let ranks = page_rank(graph.paths.len(), &arcs, graph.paths.len());
        let sources =
            self.workspace.files().filter(|&file| self.workspace.language(file).is_some());
        sources.sorted_by(|a, b| ranks[b.index()].total_cmp(&ranks[a.index()])).collect()
    }
}

// The budget is counted on this text, so it stands here and not with the other reports.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source_files, symbols, routes, files } = self;
        writeln!(
            f,
            "{} of {source_files} source files; {symbols} symbols, {routes} routes",
            files.len()
        )?;
        for (folder, files) in &files.iter().chunk_by(|mapped| paths::parent(&mapped.file)) {
            writeln!(f, "{}/", printable(if folder.is_empty() { "." } else { folder }))?;
            for mapped in files {
                let line =
                    format!("{} {}", paths::file_name(&mapped.file), mapped.symbols.join(" "));
                writeln!(f, " {}", printable(line.trim_end()))?;
            }
        }
        Ok(())
    }
}
