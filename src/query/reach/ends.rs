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
    query::{Queries, route_changes::difference, route_places::RoutePlaces},
};

impl Queries<'_> {
    /// As `METHOD /uri`: those whose handler, middleware or registration is reached.
    pub(super) fn routes_reached(
        &self,
        routes: &[Route],
        walk: &Walk,
        gaps: &[(FileId, u32)],
    ) -> Vec<String> {
        let places = RoutePlaces::new(self, routes);
        let mut found: Vec<&Route> = Vec::new();
        for &(file, line) in walk.lines.iter().unique() {
            // The lines of a closure follow that of its route.
            let here = places.last_at(file, line).iter();
            found.extend(here.filter(|it| it.line == Some(line) || it.handler.is_none()));
        }
        let above_gaps = gaps.iter().flat_map(|&(file, line)| places.last_at(file, line));
        found.extend(above_gaps.filter(|it| it.handler.is_none()));
        // The fields of a class bear on each of its handlers.
        let is_reached = |handler: Node| {
            let class = handler.symbol().and_then(|id| self.graph.parent(id)).map(Node::Symbol);
            walk.reached.contains(&handler) || class.is_some_and(|it| walk.reached.contains(&it))
        };

        for edge in self.graph.edges().filter(|edge| {
            matches!(edge.edge_type, EdgeType::Route | EdgeType::Middleware)
                && is_reached(edge.target)
        }) {
            if edge.edge_type == EdgeType::Middleware {
                found.extend(places.with_middleware_of(&edge));
            } else {
                let named = places.named_by(&edge);
                let own = if named.is_empty() { places.at(&edge) } else { named };
                found.extend(places.with_same_handlers(&edge, own));
            }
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
