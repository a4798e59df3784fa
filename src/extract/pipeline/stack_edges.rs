//! Edges that cross the stack: from a route or an HTTP call to the code that handles it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::StrExt;

use crate::{
    extract::{
        graph::{Edge, EdgeType, Graph, Naming, Node, SymbolId, SymbolKind, paths_in_common},
        lang::php::syntax::last_segment,
        routes::{Backend, Handler, Location, RouteTable},
        workspace::{Language, Workspace},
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
    let names = handlers.chain(middleware).filter_map(|it| it.name.as_deref()?.split('@').next());
    let classes = Classes::new(graph, names);
    let node = |handler: &Handler, near: &str| match (&handler.name, &handler.location) {
        (Some(name), place) if name.contains('@') || place.is_none() => {
            classes.handler(name, near).map(Node::Symbol)
        }
        (_, place) => place
            .as_ref()
            .and_then(|it| Some(graph.node_at(workspace.unwatched().find(&it.file)?, it.line))),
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
        let caller = graph.node_at(workspace.unwatched().find(&call.file)?, call.line);
        Some(Edge::new(caller, handler, EdgeType::Http, call.line))
    }));
    edges.retain(|edge| edge.source != edge.target);
    edges.sort_unstable();
    edges.dedup_by_key(|edge| (edge.source, edge.target, edge.edge_type));
    graph.edges.reserve_exact(edges.len());
    graph.edges.append(&mut edges);
}

/// Some PHP classes of a graph.
struct Classes<'g> {
    graph: &'g Graph,
    /// By full name in lower case.
    by_name: FxHashMap<String, Vec<SymbolId>>,
}

impl<'g> Classes<'g> {
    /// At least those that have one of the `wanted` names.
    fn new<'n>(graph: &'g Graph, wanted: impl Iterator<Item = &'n str>) -> Self {
        let wanted: FxHashSet<_> =
            wanted.map(|it| last_segment(it).to_ascii_lowercase_smolstr()).collect();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (id, symbol) in (0..).map(SymbolId).zip(&graph.symbols) {
            if symbol.kind == SymbolKind::Class
                && wanted.contains(&symbol.name.to_ascii_lowercase_smolstr())
                && Language::of(graph.path(symbol.file)) == Some(Language::Php)
            {
                let name = graph.namespace(id).map(|_| graph.qualified_name(id));
                let name = name.as_deref().unwrap_or(&symbol.name).to_ascii_lowercase();
                by_name.entry(name).or_default().push(id);
            }
        }
        Self { graph, by_name }
    }

    /// The class of this name that is closest to the file at `near`.
    fn find(&self, name: &str, near: &str) -> Option<SymbolId> {
        let namesakes = self.by_name.get(&name.trim_start_matches('\\').to_ascii_lowercase())?;
        let path = |id| self.graph.path(self.graph.symbol(id).file);
        namesakes.iter().copied().max_by_key(|&id| paths_in_common(near, path(id)))
    }

    /// The method of `Class@method`, or the class when no method is named or declared.
    fn handler(&self, handler: &str, near: &str) -> Option<SymbolId> {
        let Some((class, method)) = handler.split_once('@') else {
            return self.find(handler, near);
        };
        let class = self.find(class, near)?;
        let (mut pending, mut seen) = (vec![class], FxHashSet::default());
        while let Some(owner) = pending.pop() {
            let is_method = |&id: &SymbolId| {
                let symbol = self.graph.symbol(id);
                (symbol.parent, symbol.kind) == (Some(owner), SymbolKind::Method)
                    && symbol.name.eq_ignore_ascii_case(method)
            };
            let symbol = self.graph.symbol(owner);
            if let Some(found) = self.graph.symbols_in(symbol.file).find(is_method) {
                return Some(found);
            }
            let bases = symbol.details.iter().flat_map(|details| details.bases.iter().rev());
            pending.extend(bases.filter_map(|base| base.symbol).filter(|&base| seen.insert(base)));
        }
        Some(class)
    }
}
