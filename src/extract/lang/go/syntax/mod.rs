//! Go's syntax, reduced to what names, types and scopes need.

mod nodes;
mod reduce;

pub(super) use self::{nodes::in_older_syntax, reduce::parse};

#[derive(Default)]
pub(super) struct File<'a> {
    pub package: &'a str,
    pub imports: Vec<Import<'a>>,
    pub types: Vec<TypeSpec<'a>>,
    pub values: Vec<ValueSpec<'a>>,
    pub functions: Vec<Function<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub offset: u32,
}

pub(super) struct Import<'a> {
    /// May be `.` or `_`.
    pub alias: Option<&'a str>,
    /// Without quotes.
    pub path: Name<'a>,
}

/// The comments above a group, and above one line of it.
pub(super) type Docs<'a> = [&'a str; 2];

pub(super) struct TypeSpec<'a> {
    pub docs: Docs<'a>,
    pub name: Name<'a>,
    pub parameters: Vec<Field<'a>>,
    pub underlying: Expression<'a>,
    pub end: u32,
}

pub(super) struct ValueSpec<'a> {
    pub docs: Docs<'a>,
    pub is_constant: bool,
    pub binding: Binding<'a>,
    pub end: u32,
}

/// `var a, b T = x, y` or `a, b := x, y`.
pub(super) struct Binding<'a> {
    pub names: Vec<Name<'a>>,
    pub declared: Option<Expression<'a>>,
    pub values: Vec<Expression<'a>>,
}

pub(super) struct Function<'a> {
    pub docs: &'a str,
    pub receiver: Option<Field<'a>>,
    pub name: Name<'a>,
    pub signature: Signature<'a>,
    pub body: Vec<Statement<'a>>,
    pub end: u32,
}

pub(super) struct Signature<'a> {
    pub type_parameters: Vec<Field<'a>>,
    pub parameters: Vec<Field<'a>>,
    pub results: Vec<Field<'a>>,
    pub is_variadic: bool,
}

/// A parameter, a field or an interface's method. An embedded type has no names.
pub(super) struct Field<'a> {
    pub docs: &'a str,
    pub names: Vec<Name<'a>>,
    pub written: Expression<'a>,
}

/// A value or a type: the grammar does not always tell which.
pub(super) enum Expression<'a> {
    Name(Name<'a>),
    Selector(Box<Self>, Name<'a>),
    /// With the offset at which the callee ends.
    Call(Box<Self>, Vec<Self>, u32),
    /// An index, or type arguments.
    Index(Box<Self>, Vec<Self>),
    /// With its bounds.
    Slice(Box<Self>, Vec<Self>),
    /// `x.(T)`.
    Assertion(Box<Self>, Box<Self>),
    /// The type, unless it is left out, and each value with its key.
    Composite(Option<Box<Self>>, Vec<(Option<Self>, Self)>),
    /// A function type has an empty body.
    Function(Box<Signature<'a>>, Vec<Statement<'a>>),
    Bracketed(Box<Self>),
    /// `*x`, `&x` and the like.
    Unary(Box<Self>),
    Receive(Box<Self>),
    /// The operands of binary operators. A literal has none.
    Operands(Vec<Self>),
    /// An array, slice, channel, `...T` or, with a key, map type.
    Collection {
        key: Option<Box<Self>>,
        element: Box<Self>,
        is_channel: bool,
    },
    Struct(Vec<Field<'a>>),
    Interface(Vec<Field<'a>>),
}

pub(super) enum Statement<'a> {
    Evaluate(Expression<'a>),
    Bind(Binding<'a>),
    /// The key and value that it declares, and the collection.
    Range(Vec<Name<'a>>, Expression<'a>),
    /// A block, a clause, or a control statement with its header.
    Scope(Vec<Self>),
}

impl<'a> Expression<'a> {
    /// The `T` of `*p.T[A]`.
    pub fn type_name(&self) -> Option<Name<'a>> {
        match self {
            Self::Name(name) | Self::Selector(_, name) => Some(*name),
            Self::Index(inner, _) | Self::Unary(inner) | Self::Bracketed(inner) => {
                inner.type_name()
            }
            _ => None,
        }
    }

    pub fn as_name(&self) -> Option<Name<'a>> {
        if let Self::Name(name) = self { Some(*name) } else { None }
    }
}
