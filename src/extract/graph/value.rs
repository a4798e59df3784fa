//! What paths lead to, and the tables that keep compound values small.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{PackageId, SymbolId, evaluator::Evaluator};
use crate::extract::{
    lang::summary::{ObjectId, PathId},
    workspace::FileId,
};

/// How many alternatives one value keeps.
const MAX_CHOICES: usize = 32;

/// What a path leads to. A compound value belongs to the evaluator that made it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Value {
    #[default]
    Unknown,
    /// A resolver's answer for a name that leaves the workspace.
    Outside,
    /// Something outside the workspace, with the path that names it in the file being linked.
    External(PathId),
    Module(FileId),
    Package(PackageId),
    /// A Python package without a file, or a PHP namespace, numbered by its resolver.
    Namespace(u32),
    Object(FileId, ObjectId, Scope),
    /// A declaration itself: a class rather than its instance, a variable rather than its value.
    Symbol(SymbolId),
    /// A member with the class that it was looked up on, or a declaration with type arguments.
    Bound {
        member: SymbolId,
        class: SymbolId,
        scope: Scope,
    },
    Instance(SymbolId, Scope),
    Super(SymbolId),
    Receiver,
    /// Its one part is an element.
    List(Values),
    Tuple(Values),
    /// What it gives, then a value of each parameter.
    Function(Values),
    Native(NativeName, Values),
    Either(Values),
    Union(Values),
    /// A declared type's value or member, then that of the literal which supplies it.
    Described(Values),
    /// The type parameter at this position, while it is being inferred.
    Variable(u32),
    /// A value of a type parameter, inside the declaration that has it.
    TypeParameter(SymbolId, u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Values(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NativeName(u32);

/// What the type parameters of some declarations stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope(u32);

impl Scope {
    pub const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    owner: SymbolId,
    type_arguments: Values,
    outer: Scope,
}

#[derive(Default)]
pub(super) struct Compounds {
    lists: IndexSet<Rc<[Value]>, FxBuildHasher>,
    names: IndexSet<SmolStr, FxBuildHasher>,
    frames: IndexSet<Frame, FxBuildHasher>,
}

impl Value {
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Unknown { other() } else { self }
    }

    /// The declaration that it is.
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Self::Symbol(symbol) | Self::Bound { member: symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    pub fn scope(self) -> Scope {
        match self {
            Self::Bound { scope, .. } | Self::Instance(_, scope) => scope,
            _ => Scope::NONE,
        }
    }
}

impl Evaluator<'_> {
    pub fn values(&self, values: Values) -> Rc<[Value]> {
        self.compounds.lists[values.0 as usize].clone()
    }

    pub fn part(&self, values: Values, position: usize) -> Value {
        self.compounds.lists[values.0 as usize].get(position).copied().unwrap_or_default()
    }

    pub fn keep(&mut self, values: &[Value]) -> Values {
        let lists = &mut self.compounds.lists;
        let known = lists.get_index_of(values);
        Values(known.unwrap_or_else(|| lists.insert_full(values.into()).0) as u32)
    }

    pub fn list(&mut self, element: Value) -> Value {
        Value::List(self.keep(&[element]))
    }

    pub fn tuple(&mut self, items: &[Value]) -> Value {
        Value::Tuple(self.keep(items))
    }

    pub fn function(&mut self, result: Value, parameters: &[Value]) -> Value {
        Value::Function(self.keep(&[&[result], parameters].concat()))
    }

    pub fn native(&mut self, name: &str, parts: &[Value]) -> Value {
        let names = &mut self.compounds.names;
        let index = names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0);
        Value::Native(NativeName(index as u32), self.keep(parts))
    }

    pub fn native_name(&self, name: NativeName) -> SmolStr {
        self.compounds.names[name.0 as usize].clone()
    }

    /// The known ones of some values, as a [`Value::Either`] or a [`Value::Union`].
    pub fn choice(&mut self, join: fn(Values) -> Value, values: &[Value]) -> Value {
        let mut known = values.iter().copied().filter(|&value| value != Value::Unknown);
        let first = known.next().unwrap_or_default();
        if known.all(|value| value == first) {
            return first;
        }
        let mut choices = Vec::new();
        for value in values {
            let parts = match *value {
                Value::Either(parts) | Value::Union(parts) if join(parts) == *value => {
                    &self.compounds.lists[parts.0 as usize]
                }
                _ => std::slice::from_ref(value),
            };
            for part in parts {
                if *part != Value::Unknown && choices.len() < MAX_CHOICES && !choices.contains(part)
                {
                    choices.push(*part);
                }
            }
        }
        join(self.keep(&choices))
    }

    /// A scope in which the type parameters of `owner` stand for these values.
    pub fn bind(&mut self, outer: Scope, owner: SymbolId, type_arguments: Values) -> Scope {
        let replaced = self.frame(outer).filter(|frame| frame.owner == owner);
        let frame = Frame { owner, type_arguments, outer: replaced.map_or(outer, |it| it.outer) };
        Scope(self.compounds.frames.insert_full(frame).0 as u32)
    }

    pub fn type_arguments(&self, scope: Scope, owner: SymbolId) -> Option<Values> {
        std::iter::successors(self.frame(scope), |frame| self.frame(frame.outer))
            .find(|frame| frame.owner == owner)
            .map(|frame| frame.type_arguments)
    }

    fn frame(&self, scope: Scope) -> Option<Frame> {
        self.compounds.frames.get_index(scope.0 as usize).copied()
    }
}
