//! Finds the PHP classes and methods that routes name as `Class@method`.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, StrExt};

use super::{Graph, Naming, SymbolId, SymbolKind, paths_in_common};
use crate::extract::{
    lang::php::syntax::last_segment,
    workspace::{FileId, Language},
};

/// Some PHP classes of a graph.
pub struct PhpClasses<'g> {
    graph: &'g Graph,
    /// By full name in lower case.
    by_name: FxHashMap<String, Vec<SymbolId>>,
    /// For each file that was asked about.
    methods: Vec<OnceLock<Methods>>,
}

/// By owner and name in lower case.
type Methods = FxHashMap<(Option<SymbolId>, SmolStr), SymbolId>;

impl<'g> PhpClasses<'g> {
    /// At least those that one of the `handlers` names.
    pub fn new<'n>(graph: &'g Graph, handlers: impl Iterator<Item = &'n str>) -> Self {
        let classes = handlers.filter_map(|it| it.split('@').next());
        let wanted: FxHashSet<_> =
            classes.map(|it| last_segment(it).to_ascii_lowercase_smolstr()).collect();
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
        Self { graph, by_name, methods: graph.paths.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The method of `Class@method`, or the class when no method is named or declared.
    pub fn handler(&self, handler: &str, near: &str) -> Option<SymbolId> {
        let Some((class, method)) = handler.split_once('@') else {
            return self.class(handler, near);
        };
        let class = self.class(class, near)?;
        Some(self.method(class, method).unwrap_or(class))
    }

    /// The method that a class declares or inherits inside the workspace.
    pub fn method(&self, class: SymbolId, name: &str) -> Option<SymbolId> {
        let name = name.to_ascii_lowercase_smolstr();
        self.graph.ancestry(class).find_map(|owner| {
            let file = self.graph.symbol(owner).file;
            let methods = self.methods[file.index()].get_or_init(|| self.methods_in(file));
            methods.get(&(Some(owner), name.clone())).copied()
        })
    }

    fn methods_in(&self, file: FileId) -> Methods {
        let mut methods = Methods::default();
        for id in self.graph.symbols_in(file) {
            let symbol = self.graph.symbol(id);
            if symbol.kind == SymbolKind::Method {
                let key = (symbol.parent, symbol.name.to_ascii_lowercase_smolstr());
                methods.entry(key).or_insert(id);
            }
        }
        methods
    }

    /// The class of this name that is closest to the file at `near`.
    fn class(&self, name: &str, near: &str) -> Option<SymbolId> {
        let namesakes = self.by_name.get(&name.trim_start_matches('\\').to_ascii_lowercase())?;
        let path = |id| self.graph.path(self.graph.symbol(id).file);
        namesakes.iter().copied().max_by_key(|&id| paths_in_common(near, path(id)))
    }
}
