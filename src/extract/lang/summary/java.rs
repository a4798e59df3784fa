//! What a summary holds for Java alone, whose names and calls follow rules of their own.

use serde::{Deserialize, Serialize};

use super::{DeclarationId, Name, PathId, Paths};

pub const OBJECT: &str = "java.lang.Object";
pub const STRING: &str = "java.lang.String";
/// The native types that stand for `?`, and for `? super T` with `T` as its part. `? extends T` is `T`.
pub const ANY_TYPE: &str = "?";
pub const SUPERTYPE_OF: &str = "? super";

/// A step of a path. An unqualified name comes with the class that it is written in, since what
/// that class inherits hides the imports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    TypeName(Option<DeclarationId>, Name),
    /// A field or else a type. As a callee, a method.
    Name(Option<DeclarationId>, Name),
    /// A type inside a type or a package.
    Nested(PathId, Name),
    /// As a callee, the constructors of a type.
    Constructor(PathId),
    /// The same for `new T<>()`, which infers the type's own parameters.
    Diamond(PathId),
    /// A callee, and a value of the type that its result must have.
    Expecting(PathId, PathId),
    /// `super` in a class, or `T.super`.
    Super(PathId),
    /// What a switch tests, and the [`Self::Name`] of a label, which may be a constant of its enum.
    Case(PathId, PathId),
    /// What arithmetic, bitwise operators or concatenation make of some operands.
    Operation(Paths),
    /// The closest type that all of these have.
    Common(Paths),
    /// What it gives, then a value of each parameter.
    Lambda(Paths, Gives),
    /// A callee, and a value of the functional interface that it stands for.
    MethodReference(PathId, PathId),
    /// These three make up constants: a literal's text, a concatenation and an array.
    Text(Name),
    Joined(Paths),
    Items(Paths),
}

/// The results that a lambda's body allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gives {
    Nothing,
    Value,
    Either,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Private,
    #[default]
    Package,
    /// Public or protected.
    Open,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Modifiers {
    pub access: Access,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_constructor: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// By declaration.
    pub modifiers: Vec<Modifiers>,
    /// A value of each type parameter's bound, ordered by owner.
    pub bounds: Vec<(DeclarationId, Paths)>,
    /// Ordered by owner. Those of `java.lang` are left out.
    pub annotations: Vec<Annotation>,
    /// The value of each constant, and the default of each annotation's element, ordered by owner.
    pub constants: Vec<(DeclarationId, PathId)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub owner: DeclarationId,
    pub class: PathId,
    pub arguments: Box<[(Name, PathId)]>,
    pub line: u32,
}

impl Step {
    /// The name that it looks for.
    pub fn name(self) -> Option<Name> {
        match self {
            Self::TypeName(_, name) | Self::Name(_, name) | Self::Nested(_, name) => Some(name),
            _ => None,
        }
    }
}
