//! From code and values to the symbols that the graph holds for them.

use rustc_hash::FxHashMap;

use super::Vue;
use crate::extract::{
    graph::{self, Graph, SymbolId},
    interpret::{Place, Value},
    lang::script::{Node, PropertyKind},
    workspace::{FileId, Language},
};

pub(super) struct Symbols<'p> {
    graph: &'p Graph,
    by_name_and_line: FxHashMap<FileId, FxHashMap<(&'p str, u32), SymbolId>>,
}

impl<'p> Symbols<'p> {
    pub fn new(graph: &'p Graph) -> Self {
        Self { graph, by_name_and_line: FxHashMap::default() }
    }

    /// The symbol that stands for a `.vue` file.
    pub fn component(&self, file: FileId) -> Option<SymbolId> {
        let is_component = Language::of(self.graph.path(file)) == Some(Language::Vue);
        is_component.then(|| self.graph.symbols_in(file).next())?
    }

    pub fn find(&mut self, file: FileId, name: &'p str, line: u32) -> Option<SymbolId> {
        let graph = self.graph;
        let key = |id| (graph.symbol(id).name.as_str(), graph.symbol(id).line);
        let index = || graph.symbols_in(file).map(|id| (key(id), id)).collect();
        self.by_name_and_line.entry(file).or_insert_with(index).get(&(name, line)).copied()
    }
}

impl Vue<'_> {
    /// The innermost named function or member around some code, else its component or file.
    pub(super) fn owner(&mut self, place: Place) -> graph::Node {
        let symbol = self.named_around(place, usize::MAX);
        let symbol = symbol.or_else(|| self.symbols.component(place.file));
        symbol.map_or(graph::Node::File(place.file), graph::Node::Symbol)
    }

    /// The symbol of a function, or of a computed property with a `get`.
    pub(super) fn symbol_of(&mut self, value: &Value) -> Option<SymbolId> {
        let object = value.as_object()?;
        let function = object.function().or_else(|| object.own("get")?.function())?;
        self.named_around(self.scripts.place_of(function)?, 1)
    }

    /// The symbol of a key of an object literal, whatever its value.
    pub(super) fn symbol_of_key(&mut self, object: &Value, name: &str) -> Option<SymbolId> {
        let Place { file, node } = object.place()?;
        let script = self.scripts.get(file)?;
        let Node::Object(members) = script[node] else { return None };
        let member = *script[members].iter().find(|&&it| script.key(it) == Some(name))?;
        self.symbols.find(file, script.key(member)?, script.line(member))
    }

    /// Looks outwards from a place, through at most so many functions.
    fn named_around(&mut self, place: Place, mut functions: usize) -> Option<SymbolId> {
        let (file, script) = (place.file, self.scripts.get(place.file)?);
        let mut node = place.node;
        loop {
            let named = |node| Some((script.word(node)?, script.line(node)));
            let candidate = match script[node] {
                Node::Function(function) => {
                    functions = functions.checked_sub(1)?;
                    script[function].name.map(|name| (&script[name], script.line(node)))
                }
                Node::Property { key: target, .. }
                | Node::Declare { target, .. }
                | Node::Assign { target, .. } => named(target),
                _ => None,
            };
            if let Some(symbol) = candidate.and_then(|(name, at)| self.symbols.find(file, name, at))
            {
                let is_accessor = matches!(
                    script[node],
                    Node::Property { kind: PropertyKind::Getter | PropertyKind::Setter, .. }
                );
                let kind = self.symbols.graph.symbol(symbol).kind;
                if is_accessor || kind.is_function() {
                    return Some(symbol);
                }
            }
            node = self.evaluator.parent(file, node)?;
        }
    }
}
