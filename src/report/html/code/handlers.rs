//! Where the handler of each route is declared, or why it was not found.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{
    extract::{
        graph::{Base, Graph, Inheritance, PhpClasses, SymbolId, SymbolKind},
        routes::RouteTable,
    },
    facts::{DiagnosticKind, Route},
};

/// What Laravel's own base controller is made of. None of it has an action.
const BASES_WITHOUT_ACTIONS: [&str; 4] = [
    r"Illuminate\Routing\Controller",
    r"Illuminate\Foundation\Auth\Access\AuthorizesRequests",
    r"Illuminate\Foundation\Bus\DispatchesJobs",
    r"Illuminate\Foundation\Validation\ValidatesRequests",
];

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Fault {
    /// Its class is known in full, and lacks the method.
    Missing,
    /// It may be in a package, in code that was not read, or under another name.
    Unseen,
}

pub(super) struct Handlers<'a> {
    graph: &'a Graph,
    classes: PhpClasses<'a>,
    unparsed: FxHashSet<&'a str>,
    /// The classes and traits that may give a trait's method another name.
    renaming: FxHashSet<SymbolId>,
}

impl<'a> Handlers<'a> {
    pub fn new(table: &RouteTable, graph: &'a Graph) -> Self {
        let names = table.routes().filter_map(|route| route.handler.name.as_deref());
        let unparsed = graph.diagnostics.iter().filter(|it| it.kind == DiagnosticKind::Unparsed);
        let unparsed = unparsed.map(|it| it.file.as_str()).collect();
        // Only `use T { a as b; }` names a method outside any member.
        let renaming = graph.edges.iter().filter_map(|edge| {
            let (source, target) = edge.source.symbol().zip(edge.target.symbol())?;
            let owner =
                graph.symbol(target).parent.filter(|_| graph.symbol(source).kind.is_type())?;
            (graph.symbol(owner).kind == SymbolKind::Trait).then_some(source)
        });
        Self {
            graph,
            classes: PhpClasses::new(graph, names),
            unparsed,
            renaming: renaming.collect(),
        }
    }

    /// Gives a PHP handler the place of its method, which may be inherited, or else of its class.
    pub fn locate(&self, route: &mut Route, is_of_other_tree: bool) -> Option<Fault> {
        let name = route.handler.as_deref()?;
        let names_class = name.contains('@') || route.handler_file.is_none();
        let found = (names_class && !is_of_other_tree)
            .then(|| self.classes.handler(name, route.file.as_deref().unwrap_or_default()));
        let Some(id) = found.flatten() else {
            return route.handler_file.is_none().then_some(Fault::Unseen);
        };
        let symbol = self.graph.symbol(id);
        route.handler_file = Some(self.graph.path(symbol.file).clone());
        route.handler_line = Some(symbol.line);
        let lacks_method = name.contains('@') && symbol.kind == SymbolKind::Class;
        lacks_method.then(|| if self.is_known_in_full(id) { Fault::Missing } else { Fault::Unseen })
    }

    fn is_known_in_full(&self, class: SymbolId) -> bool {
        let is_known = |base: &Base| {
            base.symbol.is_some()
                || base.relation == Inheritance::Implements
                || BASES_WITHOUT_ACTIONS.contains(&base.name.as_str())
        };
        self.classes.method(class, "__call").is_none()
            && self.graph.ancestry(class).all(|id| {
                let owner = self.graph.symbol(id);
                owner.bases().iter().all(is_known)
                    && !self.renaming.contains(&id)
                    && !self.unparsed.contains(self.graph.path(owner.file).as_str())
            })
    }
}
