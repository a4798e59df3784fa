//! Expressions, patterns, statements and types, as one kind of node.

use serde::{Deserialize, Serialize};

use super::{BindingId, FunctionId, List, Name, NodeId, Unaligned};
use crate::extract::lang::Level;

/// Casts, parentheses, `await` and `?.` leave no node. `a += b` is `a = a + b`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[rustfmt::skip]
pub enum Node {
    /// Something whose value is not modelled, with the parts that still run.
    Opaque(List),
    Undefined,
    Null,
    Bool(bool),
    Integer(Unaligned),
    String(Name),
    Regex { pattern: Name, global: bool, ignore_case: bool },
    /// The parts to join.
    Template(List),
    Local(BindingId),
    /// A name that the file does not declare.
    Global(Name),
    This,
    Super,
    ImportMeta,
    /// Also a pattern.
    Array(List),
    /// `Property` and `Spread` nodes. Also a pattern, and an object type, which can hold `Signature`s.
    Object(List),
    /// A plain key is a `String`.
    Property { key: NodeId, value: NodeId, kind: PropertyKind, is_static: bool },
    /// Also a rest pattern.
    Spread(NodeId),
    Function(FunctionId),
    /// The members are `Property` nodes, `constructor` among them.
    Class { parent: NodeId, members: List },
    Member { object: NodeId, name: Name },
    /// Also an indexed access type.
    Index { object: NodeId, key: NodeId },
    Call { callee: NodeId, arguments: List },
    New { callee: NodeId, arguments: List },
    /// `import(specifier)`.
    Import(NodeId),
    Not(NodeId),
    /// Also the type `typeof x`.
    TypeOf(NodeId),
    Binary { operator: Operator, left: NodeId, right: NodeId },
    /// Both `if` and `?:`.
    If { test: NodeId, then: NodeId, otherwise: NodeId },
    Assign { target: NodeId, value: NodeId },
    /// JSX. The props are an `Object`; a native tag is a `String`.
    Element { tag: NodeId, props: NodeId, children: NodeId },
    /// A pattern with a default.
    Default { target: NodeId, value: NodeId },

    Declare { target: NodeId, value: NodeId },
    /// Statements, or a comma expression.
    Block(List),
    Switch { subject: NodeId, cases: List },
    /// `default` has no test.
    Case { test: NodeId, body: NodeId },
    /// `for … of`, or with `keys`, `for … in`.
    ForEach { target: NodeId, source: NodeId, body: NodeId, keys: bool },
    Loop { test: NodeId, body: NodeId, update: NodeId },
    Try { body: NodeId, handler: NodeId, finalizer: NodeId },
    Return(NodeId),
    Throw(NodeId),
    Break,
    Continue,

    /// The name is a `Local`, a `Global`, or a `Member` of those or of an `Import`.
    TypeName { name: NodeId, arguments: List },
    Union(List),
    Intersection(List),
    /// A call signature or function type, with the type of each parameter.
    Signature(List),
    KeyOf(NodeId),
    /// `{ [K in keys]: … }`.
    Mapped { keys: NodeId },
}

const _: () = assert!(size_of::<Node>() <= 10);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PropertyKind {
    Value,
    Getter,
    Setter,
    /// A class field. Its value is a function that computes it, unless it is left out.
    Field,
}

/// `a != b` is `!(a == b)`, and `a > b` is `b < a`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Equal,
    StrictEqual,
    Less,
    In,
    InstanceOf,
    And,
    Or,
    Coalesce,
}

impl Node {
    pub fn level(self) -> Level {
        match self {
            Self::Member { .. } | Self::Index { .. } | Self::Call { .. } | Self::Binary { .. } => {
                Level::Link
            }
            Self::If { .. } => Level::Branch,
            _ => Level::Nested,
        }
    }

    pub(super) fn children(self) -> ([NodeId; 3], List) {
        const NONE: NodeId = NodeId::NONE;
        match self {
            Self::Opaque(list)
            | Self::Template(list)
            | Self::Array(list)
            | Self::Object(list)
            | Self::Block(list)
            | Self::Union(list)
            | Self::Intersection(list)
            | Self::Signature(list) => ([NONE; 3], list),
            Self::Class { parent: first, members: list }
            | Self::Call { callee: first, arguments: list }
            | Self::New { callee: first, arguments: list }
            | Self::Switch { subject: first, cases: list }
            | Self::TypeName { name: first, arguments: list } => ([first, NONE, NONE], list),
            Self::Spread(only)
            | Self::Member { object: only, .. }
            | Self::Import(only)
            | Self::Not(only)
            | Self::TypeOf(only)
            | Self::Return(only)
            | Self::Throw(only)
            | Self::KeyOf(only)
            | Self::Mapped { keys: only } => ([only, NONE, NONE], List::default()),
            Self::Property { key: first, value: second, .. }
            | Self::Index { object: first, key: second }
            | Self::Binary { left: first, right: second, .. }
            | Self::Assign { target: first, value: second }
            | Self::Default { target: first, value: second }
            | Self::Declare { target: first, value: second }
            | Self::Case { test: first, body: second } => ([first, second, NONE], List::default()),
            Self::If { test: first, then: second, otherwise: third }
            | Self::Element { tag: first, props: second, children: third }
            | Self::ForEach { target: first, source: second, body: third, .. }
            | Self::Loop { test: first, body: second, update: third }
            | Self::Try { body: first, handler: second, finalizer: third } => {
                ([first, second, third], List::default())
            }
            Self::Undefined
            | Self::Null
            | Self::Bool(_)
            | Self::Integer(_)
            | Self::String(_)
            | Self::Regex { .. }
            | Self::Local(_)
            | Self::Global(_)
            | Self::This
            | Self::Super
            | Self::ImportMeta
            | Self::Function(_)
            | Self::Break
            | Self::Continue => ([NONE; 3], List::default()),
        }
    }
}
