//! Access paths: what an expression or a type stands for, as far as one file can tell.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{DeclarationId, Name, ObjectId, PathId, SummaryBuilder, java};

/// The member of a type guard's answer that holds a value of the type.
pub const GUARDED: &str = "(is)";

/// How to reach a value or a type: a root, or one step from other paths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Path {
    /// Holds the place of a value that the file cannot name.
    Unknown,
    Declared(DeclarationId),
    /// The module that a specifier names. It makes no dependency; an import does.
    Module(Name),
    /// A name that the file does not bind. The language says where to look for it.
    Global(Name),
    /// Process-wide state, such as `env` or `window`.
    Ambient(Name),
    Object(ObjectId),
    /// `super` or `parent` inside a class.
    Super(DeclarationId),
    /// As a function's result: an instance of the class that it was called on.
    Receiver,
    /// A member of a module, object, class or instance.
    Member(PathId, Name),
    /// A callee as chosen for these arguments: one overload, with its type parameters inferred.
    Given(PathId, Paths),
    /// What a call gives. Calling a class gives an instance.
    Call(PathId),
    /// A value of the type that a callee declares for the argument at this position.
    Parameter(PathId, u32),
    /// A value of a type: `new T`, a parameter declared `T`, or `this` inside `T`.
    Instance(PathId),
    /// A generic type or function, with a value of each type argument.
    Generic(PathId, Paths),
    /// A value of the type parameter that a generic type or function has at this position.
    TypeParameter(PathId, u32),
    /// A collection of such values.
    List(PathId),
    /// What indexing a collection gives.
    Element(PathId),
    /// What a loop over a value binds at this position.
    Each(PathId, u32),
    Tuple(Paths),
    /// What a tuple has at this position, or a list at any.
    Item(PathId, u32),
    /// A function without a declaration: what it gives, then a value of each parameter.
    Function(Paths),
    /// A value of a library's type that the language's resolver models, with its type arguments.
    Native(Name, Paths),
    /// The first of two values, or the second when the first is not known or lacks a member.
    Either(PathId, PathId),
    /// A value that may be the one or the other, so that the members of both count.
    Union(PathId, PathId),
    Java(java::Step),
    /// A value of a declared type, and the literal that supplies the members which that describes.
    Described(PathId, PathId),
    /// A value that a test has shown to be of the same type as the second.
    Is(PathId, PathId),
    /// A value that a test has shown not to be.
    IsNot(PathId, PathId),
    /// The alternatives of a value whose member of this name may be this literal or enum case.
    Tagged(PathId, Name, PathId),
}

/// Some paths of one summary, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Paths {
    start: u32,
    length: u32,
}

impl Paths {
    pub(super) fn new(start: usize, length: usize) -> Self {
        Self { start: start as u32, length: length as u32 }
    }

    pub fn count(self) -> usize {
        self.length as usize
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

impl SummaryBuilder {
    pub fn unknown(&mut self) -> PathId {
        self.path(Path::Unknown)
    }

    pub fn declared(&mut self, declaration: DeclarationId) -> PathId {
        self.path(Path::Declared(declaration))
    }

    pub fn module(&mut self, specifier: &str) -> PathId {
        let name = self.name(specifier);
        self.path(Path::Module(name))
    }

    pub fn global(&mut self, name: &str) -> PathId {
        let name = self.name(name);
        self.path(Path::Global(name))
    }

    pub fn member(&mut self, of: PathId, name: &str) -> PathId {
        let name = self.name(name);
        self.path(Path::Member(of, name))
    }

    /// A member of a value that may be unknown. A use of it then counts as not resolved.
    pub fn member_of_any(&mut self, of: Option<PathId>, name: &str) -> PathId {
        let of = of.unwrap_or_else(|| self.unknown());
        self.member(of, name)
    }

    pub fn call(&mut self, callee: PathId) -> PathId {
        self.path(Path::Call(callee))
    }

    pub fn instance(&mut self, of: PathId) -> PathId {
        self.path(Path::Instance(of))
    }

    /// `this` inside a class.
    pub fn this(&mut self, class: DeclarationId) -> PathId {
        let class = self.declared(class);
        self.instance(class)
    }

    pub fn given(&mut self, callee: PathId, arguments: &[Option<PathId>]) -> PathId {
        let arguments = self.paths(arguments);
        self.path(Path::Given(callee, arguments))
    }

    pub fn parameter(&mut self, callee: PathId, position: usize) -> PathId {
        self.path(Path::Parameter(callee, position as u32))
    }

    pub fn generic(&mut self, of: PathId, type_arguments: &[Option<PathId>]) -> PathId {
        let type_arguments = self.paths(type_arguments);
        self.path(Path::Generic(of, type_arguments))
    }

    /// A value of its bound stands in where the type parameter is not known.
    pub fn type_parameter(&mut self, of: PathId, position: usize, bound: Option<PathId>) -> PathId {
        let parameter = self.path(Path::TypeParameter(of, position as u32));
        bound.map_or(parameter, |bound| self.path(Path::Either(parameter, bound)))
    }

    pub fn list(&mut self, element: PathId) -> PathId {
        self.path(Path::List(element))
    }

    pub fn element(&mut self, collection: PathId) -> PathId {
        self.path(Path::Element(collection))
    }

    pub fn each(&mut self, iterable: PathId, position: usize) -> PathId {
        self.path(Path::Each(iterable, position as u32))
    }

    /// A list of what a loop over a value binds first.
    pub fn collected(&mut self, iterable: PathId) -> PathId {
        let element = self.each(iterable, 0);
        self.list(element)
    }

    /// What a test for a type, given as one of its values, leaves of a value.
    pub fn narrowed(&mut self, value: Option<PathId>, to: PathId, holds: bool) -> Option<PathId> {
        match (value, holds) {
            (None, _) => holds.then_some(to),
            (Some(value), true) => Some(self.path(Path::Is(value, to))),
            (Some(value), false) => Some(self.path(Path::IsNot(value, to))),
        }
    }

    /// An object that has this one member.
    pub fn holder(&mut self, member: &str, value: PathId) -> PathId {
        let object = self.object();
        self.bind(object, member, value);
        self.path(Path::Object(object))
    }

    /// What a type guard gives: an answer that tells its argument to be such a value.
    pub fn guard(&mut self, value: PathId) -> PathId {
        self.holder(GUARDED, value)
    }

    /// That value, should a function be a guard.
    pub fn guarded_by(&mut self, function: PathId) -> PathId {
        let answer = self.call(function);
        self.member(answer, GUARDED)
    }

    pub fn tuple(&mut self, items: &[Option<PathId>]) -> PathId {
        let items = self.paths(items);
        self.path(Path::Tuple(items))
    }

    pub fn item(&mut self, tuple: PathId, position: usize) -> PathId {
        self.path(Path::Item(tuple, position as u32))
    }

    pub fn function(&mut self, result: Option<PathId>, parameters: &[Option<PathId>]) -> PathId {
        let parts = self.paths(&[&[result], parameters].concat());
        self.path(Path::Function(parts))
    }

    pub fn native(&mut self, name: &str, parts: &[Option<PathId>]) -> PathId {
        let (name, parts) = (self.name(name), self.paths(parts));
        self.path(Path::Native(name, parts))
    }

    /// One of two values, either of which may be unknown.
    pub fn either(&mut self, first: Option<PathId>, second: Option<PathId>) -> Option<PathId> {
        self.pair(Path::Either, first, second)
    }

    pub fn union(&mut self, first: Option<PathId>, second: Option<PathId>) -> Option<PathId> {
        self.pair(Path::Union, first, second)
    }

    fn pair(
        &mut self,
        join: fn(PathId, PathId) -> Path,
        first: Option<PathId>,
        second: Option<PathId>,
    ) -> Option<PathId> {
        match (first, second) {
            (Some(first), Some(second)) if first != second => Some(self.path(join(first, second))),
            _ => first.or(second),
        }
    }
}
