//! Lowers Go to a [`Script`](crate::extract::lang::script::Script).
//!
//! A package's names are `Global`s, and each file exports those that it declares. A method is the
//! function `Type.method`, whose first parameter is the receiver. `nil` and every other zero that is
//! no struct is `Undefined`. What the shared nodes cannot say is a call of an [`Intrinsic`].

mod declarations;
mod expressions;
mod nodes;
mod statements;

use bumpalo::Bump;
use oxc_span::Span;

use self::nodes::{GRAMMAR, Syntax};
use crate::extract::lang::{
    Analysis, Source, Wanted,
    scoped::Scoped,
    script::{BindingId, List, Lowering, Node, NodeId, Origin},
};

/// The name of the functions that run before `main`.
pub const INIT: &str = "init";

/// An operation, written as a method of `null` that has the variant's name. A type among its
/// arguments is a `TypeName`, which is read from the script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub enum Intrinsic {
    /// A declared type: its name, and what it stands for.
    Type,
    Alias,
    /// A type, then keys and values in turn. A value with no key has `null`.
    Literal,
    /// The same, where the literal around it gives the type.
    Elided,
    /// A name that is a field or a constant, as the type decides, and the local variable of that name.
    Key,
    Zero,
    Make,
    /// The first value of a package's variable that has only a type.
    Unset,
    /// A value that other code may change.
    Setting,
    Tuple,
    Equal,
    NotEqual,
    Index,
    /// An item, and whether it is there.
    Lookup,
    Slice,
    Length,
    Append,
    /// For each round of a loop: the key, the value, and whether the round takes place.
    Range,
    /// The items of a slice that is spread.
    Items,
    /// A type and a value: the value as one of that type, and whether it is one.
    Assert,
    Is,
    /// The struct that has a field, which may be an embedded one.
    Holder,
    /// `*pointer`, and an assignment to it.
    Copy,
    Store,
}

/// A type with no name is a `TypeName` whose name is the `String` of a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub enum Constructor {
    Pointer,
    Slice,
    Map,
    /// Its arguments are `Property` nodes, with their tags attached. An embedded one `is_static`.
    Struct,
    Interface,
    Other,
}

pub fn lower(source: &Source, _: Wanted) -> Analysis {
    let (entries, error) = GRAMMAR.flatten(source);
    let (arena, line_of) = (Bump::new(), |offset| source.line(offset));
    let root = Syntax { text: source.text, entries: &entries };
    let front =
        Names { arena: &arena, bound: Scoped::new(), depth: 0, results: Vec::new(), iota: 0 };
    let script = Lowering::build(front, &line_of, |this| {
        this.function(root.span(), None, false, |this| {
            let body = this.list(root.parts(), Lower::top_level);
            (List::default(), this.add(root.span(), Node::Block(body)))
        });
    });
    Analysis {
        script: Some(script.into()),
        diagnostics: Vec::from_iter(error),
        ..Analysis::default()
    }
}

type Lower<'a> = Lowering<'a, Names<'a>>;

struct Names<'a> {
    arena: &'a Bump,
    /// The imports and local names in scope, each with the depth of its block.
    bound: Scoped<&'a str, (BindingId, u32)>,
    depth: u32,
    /// The named results of the present function.
    results: Vec<BindingId>,
    iota: i32,
}

impl<'a> Lower<'a> {
    fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.front.bound.mark();
        self.front.depth += 1;
        let result = work(self);
        self.front.depth -= 1;
        self.front.bound.undo_since(mark);
        result
    }

    fn bind_name(&mut self, name: &'a str, origin: Origin) -> BindingId {
        let binding = self.new_binding(name);
        self.declare(binding, origin);
        if name != "_" {
            self.front.bound.bind(name, (binding, self.front.depth));
        }
        binding
    }

    /// The target that declares a name in the present block, unless that has it already.
    fn local(&mut self, span: Span, name: &'a str) -> NodeId {
        let known = self.front.bound.get(name).filter(|it| it.1 == self.front.depth).map(|it| it.0);
        if let Some(known) = known {
            self.binding(known).reassigned = true;
        }
        let binding = known.unwrap_or_else(|| self.bind_name(name, Origin::Given));
        self.add(span, Node::Local(binding))
    }

    fn intrinsic(&mut self, span: Span, intrinsic: Intrinsic, arguments: &[NodeId]) -> NodeId {
        let null = self.add(span, Node::Null);
        self.call_method(span, null, intrinsic.into(), arguments)
    }

    /// One target, or the pattern that takes several results.
    fn pattern_of(&mut self, span: Span, targets: &[NodeId]) -> NodeId {
        if let [only] = targets {
            return *only;
        }
        let targets = self.list_of(targets);
        self.add(span, Node::Array(targets))
    }

    fn tuple_of(&mut self, span: Span, values: &[NodeId]) -> NodeId {
        match values {
            [] => NodeId::NONE,
            [only] => *only,
            _ => self.intrinsic(span, Intrinsic::Tuple, values),
        }
    }
}
