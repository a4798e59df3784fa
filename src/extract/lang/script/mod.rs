//! Code in the form that the evaluator runs: flat, owned, with names bound.

mod declarations;
mod expressions;
mod ids;
mod jsx;
mod lower;
mod node;
mod patterns;
mod statements;
mod syntax;
mod types;

use serde::{Deserialize, Serialize};

use self::ids::U24;
pub use self::{
    declarations::declared_names,
    ids::{BindingId, FunctionId, List, Name, NodeId, SlotId, Unaligned},
    lower::{Lowering, lower},
    node::*,
    syntax::CallSite,
};

/// The label of a template's expression that calls nothing. Only its names are of interest.
pub const READ: &str = "__read__";

/// The global called with the template's code, as a function.
pub const TEMPLATE: &str = "__template__";

/// In a Blade view's code, each echo is a name: its number with this letter on both sides.
pub(super) const ECHO_MARK: char = 'ǂ';

/// The code of one file. Index it with a [`NodeId`], [`List`], [`Name`], [`BindingId`] or [`FunctionId`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Script {
    /// Children come before their parent.
    nodes: Vec<Node>,
    lines: Vec<U24>,
    lists: Vec<NodeId>,
    text: String,
    name_ends: Vec<U24>,
    bindings: Vec<Binding>,
    /// A function comes before those inside it. The first is the module's own code.
    functions: Vec<Function>,
    /// The type arguments of calls and the decorators of classes and members, in node order.
    attachments: Vec<(NodeId, List)>,
    /// The specifier of each static import and re-export that loads code, in order.
    pub imports: Vec<Name>,
    pub exports: Vec<Export>,
    /// The same, in the order of their names.
    sorted_exports: Vec<Export>,
    /// The specifiers of `export * from`.
    pub star_exports: Vec<Name>,
    /// Interfaces and aliases. A merged interface has several.
    pub types: Vec<TypeDeclaration>,
    /// The function that holds the expressions of a Vue template.
    pub template: Option<FunctionId>,
    /// The first line of code that is left out, for being nested too deeply or for its size.
    pub too_deep: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    pub name: Name,
    /// The function whose variables hold it, at `slot`. Imports and ambient names have none.
    pub function: FunctionId,
    pub slot: SlotId,
    pub origin: Origin,
    /// Its declared type, when that is a [`Node::TypeName`].
    pub annotation: NodeId,
    /// It is assigned after its declaration.
    pub reassigned: bool,
}

/// Where a binding gets its first value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A parameter, loop variable or caught error.
    Given,
    /// A [`Node::Declare`]: a variable, class, enum or namespace.
    Declared(NodeId),
    Function(FunctionId),
    Import(Import),
    /// Declared with `declare`, or a type.
    Ambient,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub specifier: Name,
    /// The exported name, which may be `default`; `None` for the whole module.
    pub name: Option<Name>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Export {
    pub name: Name,
    /// A re-export and `export default EXPRESSION` get a binding of their own.
    pub binding: BindingId,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Function {
    /// Its own name, or that of the variable or member that it directly initialises.
    pub name: Option<Name>,
    pub parent: Option<FunctionId>,
    /// Its [`Node::Function`]. The nodes inside it are those from `first_node` up to here.
    pub node: NodeId,
    pub first_node: NodeId,
    /// Patterns.
    pub parameters: List,
    pub body: NodeId,
    slots: U24,
    pub is_arrow: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TypeDeclaration {
    pub binding: BindingId,
    /// The type parameters, each a [`Node::Local`].
    pub parameters: List,
    /// An interface that extends others is a [`Node::Intersection`].
    pub node: NodeId,
    /// It stands in `declare global`.
    pub is_global: bool,
}

impl Function {
    pub fn slot_count(&self) -> usize {
        self.slots.get()
    }

    /// The nodes inside it, those of inner functions included.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        self.first_node.until(self.node)
    }
}

impl Script {
    /// For a call or a member, the line of the member's name.
    pub fn line(&self, node: NodeId) -> u32 {
        self.lines[node.index()].get() as u32
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, Node)> {
        (0..).map(NodeId::new).zip(self.nodes.iter().copied())
    }

    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        (0..).map(FunctionId::new).zip(&self.functions)
    }

    /// The functions directly inside one.
    pub fn functions_in(&self, outer: FunctionId) -> impl Iterator<Item = FunctionId> {
        let later = (outer.index() + 1..self.functions.len()).map(FunctionId::new);
        let inside = later.take_while(move |&it| self[it].node < self[outer].node);
        inside.filter(move |&it| self[it].parent == Some(outer))
    }

    pub fn bindings(&self) -> impl Iterator<Item = (BindingId, &Binding)> {
        (0..).map(BindingId::new).zip(&self.bindings)
    }

    /// Every distinct identifier, member name and string of the file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.name_ends.len()).map(|name| &self[Name::new(name)])
    }

    pub fn export(&self, name: &str) -> Option<BindingId> {
        let first = self.sorted_exports.partition_point(|export| &self[export.name] < name);
        let export = self.sorted_exports.get(first).filter(|export| &self[export.name] == name)?;
        Some(export.binding)
    }

    /// The type arguments of a call, or the decorators of a class or of its member.
    pub fn attachments(&self, node: NodeId) -> &[NodeId] {
        let found = self.attachments.binary_search_by_key(&node, |&(node, _)| node);
        found.map_or(&[], |index| &self[self.attachments[index].1])
    }

    /// The innermost function around a node.
    pub fn function_of(&self, node: NodeId) -> FunctionId {
        let started = self.functions.partition_point(|function| function.first_node <= node);
        let mut function = FunctionId::new(started.saturating_sub(1));
        while let Some(parent) = self[function].parent.filter(|_| self[function].node <= node) {
            function = parent;
        }
        function
    }

    /// The parent of each node, by [`NodeId::index`]; [`NodeId::NONE`] where there is none.
    pub fn parents(&self) -> Box<[NodeId]> {
        let mut parents = vec![NodeId::NONE; self.nodes.len()];
        for (parent, _) in self.nodes() {
            self.each_child(parent, |child| parents[child.index()] = parent);
        }
        parents.into()
    }

    /// Visits the children of a node in source order, a function's parameters and body included.
    pub fn each_child(&self, node: NodeId, visit: impl FnMut(NodeId)) {
        let (before, list, after) = match self[node] {
            Node::Function(function) => {
                ([NodeId::NONE; 3], self[function].parameters, self[function].body)
            }
            other => {
                let (before, list) = other.children();
                (before, list, NodeId::NONE)
            }
        };
        let children = before.into_iter().chain(self[list].iter().copied()).chain([after]);
        children.filter(|child| child.is_some()).for_each(visit);
    }
}

impl std::ops::Index<NodeId> for Script {
    type Output = Node;
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}

impl std::ops::Index<List> for Script {
    type Output = [NodeId];
    fn index(&self, list: List) -> &[NodeId] {
        &self.lists[list.start.get()..][..list.len.get()]
    }
}

impl std::ops::Index<Name> for Script {
    type Output = str;
    fn index(&self, name: Name) -> &str {
        let start =
            name.index().checked_sub(1).map_or(0, |previous| self.name_ends[previous].get());
        &self.text[start..self.name_ends[name.index()].get()]
    }
}

impl std::ops::Index<BindingId> for Script {
    type Output = Binding;
    fn index(&self, binding: BindingId) -> &Binding {
        &self.bindings[binding.index()]
    }
}

impl std::ops::Index<FunctionId> for Script {
    type Output = Function;
    fn index(&self, function: FunctionId) -> &Function {
        &self.functions[function.index()]
    }
}
