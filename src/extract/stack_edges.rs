//! Edges that cross the stack: from a route or an HTTP call to the PHP that handles it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::StrExt;

use super::{
    frameworks::laravel::RouteTable,
    graph::{Edge, EdgeType, Graph, Naming, Node, SymbolId, SymbolKind, paths_in_common},
    lang::php::syntax::last_segment,
    workspace::{Language, Workspace},
};
use crate::facts::Call;

pub(super) fn add(graph: &mut Graph, workspace: &Workspace, table: &RouteTable, calls: &[Call]) {
    let routes = table.facts();
    if routes.is_empty() {
        return;
    }
    let middleware_names = routes.iter().flat_map(|route| &route.middleware).unique();
    let middleware_classes: FxHashMap<_, _> =
        middleware_names.map(|name| (name, table.middleware_classes(name))).collect();
    let handler_classes =
        routes.iter().filter_map(|it| Some(it.handler.as_ref()?.split_once('@')?.0));
    let classes = Classes::new(
        graph,
        handler_classes.chain(middleware_classes.values().flatten().map(|it| &**it)),
    );
    let mut edges = Vec::new();
    let mut handlers = FxHashMap::default();
    let mut middleware = FxHashMap::default();
    for route in &routes {
        let (Some(path), Some(line)) = (&route.file, route.line) else { continue };
        let Some(file) = workspace.find(path) else { continue };
        let mut add = |target, edge_type| {
            edges.push(Edge::new(Node::File(file), Node::Symbol(target), edge_type, line));
        };
        if let Some(name) = &route.handler
            && let Some(handler) = classes.handler(name, path)
        {
            handlers.entry(name).or_insert(handler);
            add(handler, EdgeType::Route);
        }
        for name in &route.middleware {
            let found = middleware.entry((file, name)).or_insert_with(|| {
                middleware_classes[name]
                    .iter()
                    .filter_map(|name| classes.find(name, path))
                    .collect::<Vec<_>>()
            });
            found.iter().for_each(|&class| add(class, EdgeType::Middleware));
        }
    }
    edges.extend(calls.iter().filter_map(|call| {
        let handler = Node::Symbol(*handlers.get(call.handler.as_ref()?)?);
        let caller = graph.node_at(workspace.find(&call.file)?, call.line);
        Some(Edge::new(caller, handler, EdgeType::Http, call.line))
    }));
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

    /// The method of `Class@method`, or the class when the workspace does not declare the method.
    fn handler(&self, handler: &str, near: &str) -> Option<SymbolId> {
        let (class, method) = handler.split_once('@')?;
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
