//! From a place in a file, or an edge that starts there, to the routes that are registered at it.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Queries;
use crate::{
    extract::{graph::Edge, index::Tables, workspace::FileId},
    facts::Route,
};

/// A file has one edge to a handler or a middleware, at the first route that has it. So an edge
/// also stands for the later routes of its file.
pub(super) struct RoutePlaces<'r> {
    graph: &'r Tables<'r>,
    /// In the order of their lines.
    by_file: HashMap<FileId, Vec<&'r Route>>,
}

impl<'r> RoutePlaces<'r> {
    pub fn new(queries: &Queries<'r>, routes: &'r [Route]) -> Self {
        let placed =
            routes.iter().filter_map(|it| Some((queries.workspace.find(it.file.as_ref()?)?, it)));
        let by_file = placed.sorted_by_key(|(_, route)| route.line).into_group_map();
        Self { graph: queries.graph, by_file }
    }

    /// The routes that were last registered at a line or above it.
    pub fn last_at(&self, file: FileId, line: u32) -> &[&'r Route] {
        let all = self.in_file(Some(file));
        let above = &all[..all.partition_point(|it| it.line <= Some(line))];
        let last = above.last().and_then(|it| it.line);
        &above[above.partition_point(|it| it.line < last)..]
    }

    /// The routes on the line of an edge.
    pub fn at(&self, edge: &Edge) -> Vec<&'r Route> {
        let last = self.graph.file_of(edge.source).map(|file| self.last_at(file, edge.line));
        last.into_iter().flatten().copied().filter(|it| it.line == Some(edge.line)).collect()
    }

    /// Those whose handler has the name of its target. A resource registers several on one line.
    pub fn named_by(&self, edge: &Edge) -> Vec<&'r Route> {
        let name = edge.target.symbol().map(|id| self.graph.symbol(id).name);
        let is_named =
            |it: &&Route| it.handler.as_ref().and_then(|it| it.rsplit(['@', '.']).next()) == name;
        self.at(edge).into_iter().filter(is_named).collect()
    }

    /// Some routes of an edge, then those of its file that have one of their handlers.
    pub fn with_same_handlers(&self, edge: &Edge, mut routes: Vec<&'r Route>) -> Vec<&'r Route> {
        let handler = |it: &'r Route| Some((it.handler.as_ref()?, &it.handler_file));
        let handlers = routes.iter().filter_map(|it| handler(it)).collect_vec();
        let all = self.in_file(self.graph.file_of(edge.source)).iter();
        routes.extend(all.filter(|it| handler(it).is_some_and(|it| handlers.contains(&it))));
        routes
    }

    /// The routes of an edge's file that have a middleware which first appears on its line.
    pub fn with_middleware_of(&self, edge: &Edge) -> Vec<&'r Route> {
        let all = self.in_file(self.graph.file_of(edge.source)).iter().copied();
        let earlier = all.clone().take_while(|it| it.line < Some(edge.line));
        let earlier: FxHashSet<_> = earlier.flat_map(|it| &it.middleware).collect();
        let here = self.at(edge).into_iter().flat_map(|it| &it.middleware);
        let names = here.filter(|it| !earlier.contains(it)).collect_vec();
        all.filter(|it| it.middleware.iter().any(|it| names.contains(&it))).collect()
    }

    fn in_file(&self, file: Option<FileId>) -> &[&'r Route] {
        file.and_then(|file| self.by_file.get(&file)).map_or(&[], Vec::as_slice)
    }
}
