//! Edges that cross the stack: from a route or an HTTP call to the code that handles it.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    extract::{
        graph::{Edge, EdgeType, Graph, Node, PhpClasses},
        routes::{Backend, Handler, Location, RouteTable},
        workspace::Workspace,
    },
    facts::Call,
};

/// Each of the `calls` comes with the place of its route.
pub(super) fn add(
    graph: &mut Graph,
    workspace: &Workspace,
    table: &RouteTable,
    calls: &[(Call, Location)],
) {
    let backends = || table.backends.iter().filter(|backend| backend.tree == 0);
    if backends().next().is_none() {
        return;
    }
    let handlers = backends().flat_map(Backend::routes).map(|route| &route.handler);
    let middleware = backends().flat_map(|backend| backend.middleware.values().flatten());
    let names = handlers.chain(middleware).filter_map(|it| it.name.as_deref());
    let classes = PhpClasses::new(graph, names);
    let by_line: Vec<_> = workspace.unwatched().files().map(|_| OnceCell::new()).collect();
    let node_at = |path: &str, line: u32| {
        let file = workspace.unwatched().find(path)?;
        let nodes = by_line[file.index()].get_or_init(|| graph.nodes_by_line(file));
        Some(nodes.get(line as usize).copied().unwrap_or(Node::File(file)))
    };
    let node = |handler: &Handler, near: &str| match (&handler.name, &handler.location) {
        (Some(name), place) if name.contains('@') || place.is_none() => {
            classes.handler(name, near).map(Node::Symbol)
        }
        (_, place) => place.as_ref().and_then(|it| node_at(&it.file, it.line)),
    };
    let mut edges = Vec::new();
    let mut handlers = FxHashMap::default();
    for backend in backends() {
        let mut middleware = FxHashMap::default();
        for route in backend.routes() {
            let Location { file: path, line } = &route.location;
            let Some(file) = workspace.unwatched().find(path).map(Node::File) else { continue };
            let mut add = |target, edge_type| edges.push(Edge::new(file, target, edge_type, *line));
            if let Some(handler) = node(&route.handler, path) {
                handlers.insert((&route.location, &route.handler.name), handler);
                add(handler, EdgeType::Route);
            }
            for name in &route.middleware {
                let found = middleware.entry((file, name)).or_insert_with(|| {
                    let code = backend.middleware.get(name).into_iter().flatten();
                    code.filter_map(|it| node(it, path)).collect_vec()
                });
                found.iter().for_each(|&target| add(target, EdgeType::Middleware));
            }
        }
    }
    edges.extend(calls.iter().filter_map(|(call, route_at)| {
        let handler = *handlers.get(&(route_at, &call.handler))?;
        let caller = node_at(&call.file, call.line)?;
        Some(Edge::new(caller, handler, EdgeType::Http, call.line))
    }));
    edges.retain(|edge| edge.source != edge.target);
    edges.sort_unstable();
    edges.dedup_by_key(|edge| (edge.source, edge.target, edge.edge_type));
    graph.edges.reserve_exact(edges.len());
    graph.edges.append(&mut edges);
}
