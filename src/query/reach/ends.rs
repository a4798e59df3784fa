//! The routes, pages and tests among what a walk reached.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Walk;
use crate::{
    extract::{
        Project,
        graph::{EdgeType, Node},
        manifests::is_test,
        workspace::{FileId, Language, paths},
    },
    facts::Route,
    query::{Queries, route_changes::difference},
};

impl Queries<'_> {
    /// As `METHOD /uri`: those whose handler, middleware or registration is reached.
    pub(super) fn routes_reached(
        &self,
        routes: &[Route],
        walk: &Walk,
        gaps: &[(FileId, u32)],
    ) -> Vec<String> {
        let placed =
            routes.iter().filter_map(|it| Some((self.workspace.find(it.file.as_ref()?)?, it)));
        let by_file = placed.sorted_by_key(|(_, route)| route.line).into_group_map();
        // The routes of a file, and those of them that were last registered at a line or above it.
        let around = |file: FileId, line: u32| {
            let all = by_file.get(&file).map_or(&[][..], Vec::as_slice);
            let above = &all[..all.partition_point(|it| it.line <= Some(line))];
            let last = above.last().and_then(|it| it.line);
            (all, &above[above.partition_point(|it| it.line < last)..])
        };
        let mut found: Vec<&Route> = Vec::new();
        for &(file, line) in walk.lines.iter().unique() {
            // The lines of a closure follow that of its route.
            let here = around(file, line).1.iter();
            found.extend(here.filter(|it| it.line == Some(line) || it.handler.is_none()));
        }
        let above_gaps = gaps.iter().flat_map(|&(file, line)| around(file, line).1);
        found.extend(above_gaps.filter(|it| it.handler.is_none()));
        // The fields of a class bear on each of its handlers.
        let is_reached = |handler: Node| {
            let class = handler.symbol().and_then(|id| self.graph.parent(id)).map(Node::Symbol);
            walk.reached.contains(&handler) || class.is_some_and(|it| walk.reached.contains(&it))
        };
        // A file has one edge to a handler or a middleware, at the first route that has it.
        for edge in self.graph.edges().filter(|edge| {
            matches!(edge.edge_type, EdgeType::Route | EdgeType::Middleware)
                && is_reached(edge.target)
        }) {
            let Some(file) = self.graph.file_of(edge.source) else { continue };
            let (all, here) = around(file, edge.line);
            let here = here.iter().copied().filter(|it| it.line == Some(edge.line)).collect_vec();
            if edge.edge_type == EdgeType::Middleware {
                let earlier = all.iter().take_while(|it| it.line < Some(edge.line));
                let earlier: FxHashSet<_> = earlier.flat_map(|it| &it.middleware).collect();
                let names = here
                    .iter()
                    .flat_map(|it| &it.middleware)
                    .filter(|it| !earlier.contains(it))
                    .collect_vec();
                found.extend(
                    all.iter().filter(|it| it.middleware.iter().any(|it| names.contains(&it))),
                );
                continue;
            }
            // A resource registers several handlers on one line.
            let name = edge.target.symbol().map(|id| self.graph.symbol(id).name);
            let is_named = |it: &&Route| {
                it.handler.as_ref().and_then(|it| it.rsplit(['@', '.']).next()) == name
            };
            let own = if here.iter().any(is_named) {
                here.into_iter().filter(is_named).collect()
            } else {
                here
            };
            let handlers = own.iter().filter_map(|it| it.handler.as_ref()).collect_vec();
            found.extend(
                all.iter()
                    .filter(|it| it.handler.as_ref().is_some_and(|it| handlers.contains(&it))),
            );
            found.extend(own);
        }
        found.into_iter().map(Route::spelled).collect()
    }

    /// The components that a router shows, and those that lie where frameworks look for pages.
    pub(super) fn pages(&self) -> Vec<FileId> {
        let routed = self.graph.route_edges().filter_map(|edge| self.graph.file_of(edge.target));
        let routed: FxHashSet<_> =
            routed.filter(|&it| self.workspace.language(it) == Some(Language::Vue)).collect();
        let is_page = |file: &FileId| {
            let path = self.graph.path(*file);
            let is_component = [".vue", ".jsx", ".tsx"].iter().any(|it| path.ends_with(it));
            let has_place = paths::stem(path) == "page"
                || paths::parent(path).split('/').any(|it| it.eq_ignore_ascii_case("pages"));
            routed.contains(file) || (is_component && has_place && !is_test(path))
        };
        self.workspace.files().filter(is_page).collect()
    }

    pub(super) fn tests(&self) -> Vec<FileId> {
        let sources = self.workspace.files().filter(|&it| self.workspace.language(it).is_some());
        sources.filter(|&file| is_test(self.graph.path(file))).collect()
    }

    pub(super) fn files_reached(&self, walk: &Walk, among: &[FileId]) -> Vec<SmolStr> {
        let reached: FxHashSet<_> =
            walk.reached.iter().filter_map(|&node| self.graph.file_of(node)).collect();
        let files = among.iter().filter(|file| reached.contains(file));
        files.map(|&file| self.graph.path(file).clone()).collect()
    }
}

pub(super) fn routes_changed_since(before: &Project, routes: &[Route]) -> Vec<String> {
    let earlier = before.routes().facts().into_iter().filter(|it| it.status.serves());
    let changes = difference(earlier.collect(), routes.to_vec());
    changes.iter().map(|it| it.route.spelled()).collect()
}
