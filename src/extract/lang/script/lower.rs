//! Builds a [`Script`] from oxc's tree.

use oxc_ast::ast;
use oxc_semantic::Scoping;
use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::*;
use crate::extract::lang::{Level, Nesting};

/// The deepest nesting of expressions, statements and types that is kept.
const MAX_NESTING: u32 = 600;
/// Longer strings are markup or data, never a name or a URL.
const MAX_STRING_BYTES: usize = 1024;

/// `line_of` turns an offset in the program's text into a line of the file.
pub fn lower<'a>(
    program: &'a ast::Program<'a>,
    scoping: &'a Scoping,
    line_of: &'a dyn Fn(u32) -> u32,
) -> Script {
    Lowering::build(scoping, line_of, |lowering| {
        for symbol in scoping.symbol_ids() {
            let name = scoping.symbol_name(symbol);
            let binding = lowering.new_binding(name);
            if name.starts_with(ECHO_MARK) {
                lowering.echoes.insert(name.trim_matches(ECHO_MARK), binding);
            }
            lowering.binding(binding).reassigned =
                scoping.get_resolved_references(symbol).any(|reference| reference.is_write());
        }
        lowering.function(program.span, None, false, |this| {
            (List::default(), this.block(program.span, &program.body))
        });
    })
}

/// A script that is being built. `F` is what its language needs to bind names.
pub struct Lowering<'a, F = &'a Scoping> {
    pub script: Script,
    pub front: F,
    line_of: &'a dyn Fn(u32) -> u32,
    names: FxHashMap<&'a str, Name>,
    /// By number, the constants that stand for the echoes of a Blade view.
    echoes: FxHashMap<&'a str, BindingId>,
    /// The items of the lists that are being built.
    pending: Vec<NodeId>,
    function: Option<FunctionId>,
    depth: Nesting<MAX_NESTING>,
    pub in_global: bool,
}

impl<'a, F> Lowering<'a, F> {
    /// `fill` adds the module's own function.
    pub fn build(
        front: F,
        line_of: &'a dyn Fn(u32) -> u32,
        fill: impl FnOnce(&mut Self),
    ) -> Script {
        let mut lowering = Self::new(front, line_of);
        fill(&mut lowering);
        let mut script = lowering.script;
        let sizes =
            [script.nodes.len(), script.lists.len(), script.text.len(), script.bindings.len()];
        if sizes.iter().any(|&size| size > U24::MAX) {
            let mut blank = Self::new(lowering.front, line_of);
            blank.function(Span::default(), None, false, |_| Default::default());
            return Script { too_deep: Some(1), ..blank.script };
        }
        let mut exports = script.exports.clone();
        exports.sort_by_key(|export| &script[export.name]);
        script.sorted_exports = exports;
        // A copy has no spare capacity, and leaves whole buffers for the next file to reuse.
        script.clone()
    }

    fn new(front: F, line_of: &'a dyn Fn(u32) -> u32) -> Self {
        let mut lowering = Self {
            script: Script::default(),
            front,
            line_of,
            names: FxHashMap::default(),
            echoes: FxHashMap::default(),
            pending: Vec::new(),
            function: None,
            depth: Nesting::default(),
            in_global: false,
        };
        lowering.add(Span::default(), Node::Undefined);
        lowering
    }

    pub fn add(&mut self, span: Span, node: Node) -> NodeId {
        self.add_at((self.line_of)(span.start), node)
    }

    pub fn add_at(&mut self, line: u32, node: Node) -> NodeId {
        self.script.nodes.push(node);
        self.script.lines.push(U24::new(line as usize));
        NodeId::new(self.script.nodes.len() - 1)
    }

    /// `node` is the one added last.
    pub fn attach(&mut self, node: NodeId, attachments: List) -> NodeId {
        if attachments.len.get() > 0 {
            self.script.attachments.push((node, attachments));
        }
        node
    }

    pub fn opaque(&mut self, span: Span, parts: &[NodeId]) -> NodeId {
        let parts = self.list_of(parts);
        self.add(span, Node::Opaque(parts))
    }

    pub fn integer(&mut self, span: Span, number: i32) -> NodeId {
        self.add(span, Node::Integer(Unaligned(number)))
    }

    pub fn sequence(&mut self, span: Span, nodes: &[NodeId]) -> NodeId {
        let nodes = self.list_of(nodes);
        self.add(span, Node::Block(nodes))
    }

    pub fn when(&mut self, span: Span, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        self.add(span, Node::If { test, then, otherwise })
    }

    pub fn call_method(
        &mut self,
        span: Span,
        of: NodeId,
        name: &'a str,
        arguments: &[NodeId],
    ) -> NodeId {
        let (callee, arguments) = (self.member_named(of, span, name), self.list_of(arguments));
        self.add(span, Node::Call { callee, arguments })
    }

    pub fn name(&mut self, text: &'a str) -> Name {
        *self.names.entry(text).or_insert_with(|| {
            self.script.text.push_str(text);
            self.script.name_ends.push(U24::new(self.script.text.len()));
            Name::new(self.script.name_ends.len() - 1)
        })
    }

    pub fn string(&mut self, span: Span, text: &'a str) -> NodeId {
        if text.len() > MAX_STRING_BYTES {
            return self.opaque(span, &[]);
        }
        if !self.echoes.is_empty() && text.contains(ECHO_MARK) {
            return self.with_echoes(span, text);
        }
        let name = self.name(text);
        self.add(span, Node::String(name))
    }

    fn with_echoes(&mut self, span: Span, text: &'a str) -> NodeId {
        let pieces = text.split(ECHO_MARK).enumerate().filter(|(_, piece)| !piece.is_empty());
        let parts = self.list(pieces, |this, (index, piece)| match this.echoes.get(piece) {
            Some(&echo) if index % 2 == 1 => this.add(span, Node::Local(echo)),
            _ => this.string(span, piece),
        });
        self.add(span, Node::Template(parts))
    }

    /// The list of the nodes that `fill` pushes.
    pub fn collect(&mut self, fill: impl FnOnce(&mut Self)) -> List {
        let first = self.pending.len();
        fill(self);
        let start = self.script.lists.len();
        self.script.lists.extend(self.pending.drain(first..));
        List { start: U24::new(start), len: U24::new(self.script.lists.len() - start) }
    }

    pub fn push(&mut self, node: NodeId) {
        self.pending.push(node);
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut lower: impl FnMut(&mut Self, T) -> NodeId,
    ) -> List {
        self.collect(|this| {
            for item in items {
                let node = lower(this, item);
                this.push(node);
            }
        })
    }

    pub fn list_of(&mut self, nodes: &[NodeId]) -> List {
        self.list(nodes, |_, &node| node)
    }

    /// Lowers one level deeper, unless that is too deep.
    pub fn nested(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        self.descend(span, Level::Nested, lower)
    }

    /// The same, where the level may be a mere link of a chain.
    pub fn descend(
        &mut self,
        span: Span,
        level: Level,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let Some(depth) = self.depth.deeper(level) else {
            self.script.too_deep.get_or_insert((self.line_of)(span.start));
            return self.opaque(span, &[]);
        };
        let outer = std::mem::replace(&mut self.depth, depth);
        let node = lower(self);
        self.depth = outer;
        node
    }

    /// `inside` gives the parameters and the body.
    pub fn function(
        &mut self,
        span: Span,
        name: Option<Name>,
        is_arrow: bool,
        inside: impl FnOnce(&mut Self) -> (List, NodeId),
    ) -> NodeId {
        let id = self.next_function();
        let parent = self.function.replace(id);
        self.script.functions.push(Function {
            name,
            parent,
            node: NodeId::NONE,
            first_node: NodeId::new(self.script.nodes.len()),
            parameters: List::default(),
            body: NodeId::NONE,
            slots: U24::default(),
            is_arrow,
        });
        let (parameters, body) = inside(self);
        self.function = parent;
        let node = self.add(span, Node::Function(id));
        let function = &mut self.script.functions[id.index()];
        (function.node, function.parameters, function.body) = (node, parameters, body);
        node
    }

    pub fn next_function(&self) -> FunctionId {
        FunctionId::new(self.script.functions.len())
    }

    /// Names an anonymous function after the variable or member that it initialises.
    pub fn name_function(&mut self, value: NodeId, target: NodeId) {
        let name = match self.script[target] {
            Node::String(name) => Some(name),
            _ => self.script.last_name(target),
        };
        if let (Node::Function(function), Some(name)) = (self.script[value], name) {
            self.script.functions[function.index()].name.get_or_insert(name);
        }
    }

    pub fn new_binding(&mut self, name: &'a str) -> BindingId {
        let name = self.name(name);
        self.script.bindings.push(Binding {
            name,
            function: FunctionId::MODULE,
            slot: SlotId::default(),
            origin: Origin::Ambient,
            annotation: NodeId::NONE,
            reassigned: false,
        });
        BindingId::new(self.script.bindings.len() - 1)
    }

    pub fn binding(&mut self, binding: BindingId) -> &mut Binding {
        &mut self.script.bindings[binding.index()]
    }

    /// Gives a binding a slot in the current function. A second `var` keeps the first one's.
    pub fn declare(&mut self, binding: BindingId, origin: Origin) {
        if self.script[binding].origin != Origin::Ambient {
            self.binding(binding).reassigned = true;
            return;
        }
        let function = self.function.unwrap_or_default();
        let slot = self.script[function].slot_count();
        if !matches!(origin, Origin::Import(_)) {
            self.script.functions[function.index()].slots = U24::new(slot + 1);
        }
        let binding = self.binding(binding);
        (binding.function, binding.slot, binding.origin) = (function, SlotId::new(slot), origin);
    }

    pub fn member_named(&mut self, object: NodeId, span: Span, name: &'a str) -> NodeId {
        let name = self.name(name);
        self.add(span, Node::Member { object, name })
    }

    pub fn property(&mut self, key: NodeId, value: NodeId) -> NodeId {
        self.property_of_kind(key, value, PropertyKind::Value, false)
    }

    pub fn property_of_kind(
        &mut self,
        key: NodeId,
        value: NodeId,
        kind: PropertyKind,
        is_static: bool,
    ) -> NodeId {
        self.add_at(self.script.line(key), Node::Property { key, value, kind, is_static })
    }
}

impl<'a> Lowering<'a> {
    pub fn binding_of(&mut self, identifier: &'a ast::BindingIdentifier<'a>) -> BindingId {
        match identifier.symbol_id.get() {
            Some(symbol) => BindingId::new(symbol.index()),
            None => self.new_binding(identifier.name.as_str()),
        }
    }

    pub fn resolve(&self, identifier: &ast::IdentifierReference) -> Option<BindingId> {
        let symbol = self.front.get_reference(identifier.reference_id.get()?).symbol_id()?;
        Some(BindingId::new(symbol.index()))
    }

    pub fn reference(&mut self, identifier: &'a ast::IdentifierReference<'a>) -> NodeId {
        let node = match self.resolve(identifier) {
            Some(binding) => Node::Local(binding),
            None if identifier.name == "undefined" => Node::Undefined,
            None => Node::Global(self.name(identifier.name.as_str())),
        };
        self.add(identifier.span, node)
    }
}
