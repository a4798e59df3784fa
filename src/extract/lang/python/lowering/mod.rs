//! Lowers Python to a [`Script`](crate::extract::lang::script::Script).
//!
//! Control flow, closures and attributes use the nodes that all languages share. Whatever else is
//! particular to Python becomes a call of an [`Intrinsic`]. A module's variables are `Global`s, since
//! its namespace is an object that other code reads and changes.

mod definitions;
mod expressions;
mod names;
mod statements;

use bumpalo::Bump;
use oxc_span::Span;
use ruff_text_size::Ranged;

use self::names::Scope;
use super::limits;
use crate::extract::lang::{
    Analysis, Source, Wanted,
    script::{List, Lowering, Node, NodeId},
};
use crate::facts::Diagnostic;

/// The name of the function that holds the code under `if __name__ == "__main__"`.
pub const MAIN: &str = "__main__";

/// An operation, written as a method of `undefined` that has the variant's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub enum Intrinsic {
    /// `import a.b`: the whole name, and the part of it that is bound.
    Import,
    /// `from module import name`.
    ImportName,
    ImportAll,
    /// Reads a local variable that an import has bound.
    Imported,
    /// Starts a `try` block or its handler.
    Attempt,
    /// Whether one of these errors has surely been raised since.
    Caught,
    /// A class with this name and these bases, and no members yet.
    Class,
    /// Ends a class statement: the class, and its keywords.
    ClassDone,
    /// In a class's body: whether it has bound a name, and to what.
    ClassHas,
    ClassGet,
    /// A class attribute, as a function that computes it when it is first read.
    Deferred,
    Super,
    Decorate,
    Enter,
    SetAttribute,
    GetItem,
    SetItem,
    DeleteItem,
    Slice,
    /// Keys and values in turn. An undefined key spreads its value.
    Dict,
    Tuple,
    /// What `*x` and `**x` spread.
    Items,
    Keywords,
    Format,
    Not,
    Add,
    AddInPlace,
    Subtract,
    Modulo,
    Divide,
    Union,
    Equal,
    Is,
    In,
    Less,
}

pub fn lower(source: &Source, _: Wanted) -> Analysis {
    let (parsed, error) = match limits::parse(source) {
        Ok(parsed) => parsed,
        Err(cause) => return Analysis::refused(cause),
    };
    let (arena, line_of) = (Bump::new(), |offset| source.line(offset));
    let front = Front { arena: &arena, scopes: Vec::new(), catching: None, loops: 0 };
    let script = Lowering::build(front, &line_of, |this| {
        this.function(Span::default(), None, false, |this| {
            (List::default(), this.suite(parsed.suite()))
        });
    });

    limits::free(parsed);
    let too_deep = script.too_deep.map(|line| {
        Diagnostic::unparsed(source.path, line, "this code is nested too deeply to follow")
    });
    let diagnostics = Vec::from_iter(error.or(too_deep));
    Analysis { script: Some(script.into()), diagnostics, ..Analysis::default() }
}

struct Front<'a> {
    /// Holds the names that are not in the source.
    arena: &'a Bump,
    /// The functions, classes and comprehensions around the present code.
    scopes: Vec<Scope<'a>>,
    /// The errors that the `try` around the present statement catches, with spaces between.
    catching: Option<&'a str>,
    loops: u32,
}

fn span(node: &impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}

impl<'a> Lowering<'a, Front<'a>> {
    fn intrinsic(&mut self, at: Span, intrinsic: Intrinsic, arguments: &[NodeId]) -> NodeId {
        self.call_method(at, NodeId::NONE, intrinsic.into(), arguments)
    }

    fn set(&mut self, at: Span, target: NodeId, value: NodeId) -> NodeId {
        self.add(at, Node::Assign { target, value })
    }

    fn joined(&self, parts: &[&str]) -> &'a str {
        self.front.arena.alloc_str(&parts.concat())
    }
}
