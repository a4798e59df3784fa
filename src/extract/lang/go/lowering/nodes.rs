//! The nodes of Go's grammar that running code needs.

use std::sync::LazyLock;

use oxc_span::Span;

use crate::extract::lang::{
    flat_tree::{Grammar, NodeKind, Subtree},
    go::syntax::in_older_syntax,
};

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub(super) enum Kind {
    SourceFile, ImportSpec, FunctionDeclaration, MethodDeclaration,
    ConstDeclaration, ConstSpec, VarSpec, TypeSpec, TypeAlias,
    ParameterDeclaration, VariadicParameterDeclaration, FieldDeclaration, MethodElem,

    Block, ExpressionStatement, ReturnStatement, DeferStatement, IfStatement, ForStatement, ForClause,
    RangeClause, ExpressionSwitchStatement, TypeSwitchStatement, SelectStatement, DefaultCase,
    FallthroughStatement, BreakStatement, ContinueStatement, IncStatement, DecStatement, SendStatement,
    #[strum(serialize = "expression_case", serialize = "type_case", serialize = "communication_case")]
    Case,
    #[strum(serialize = "assignment_statement", serialize = "short_var_declaration", serialize = "receive_statement")]
    Assignment,

    #[strum(serialize = "identifier", serialize = "type_identifier", serialize = "field_identifier")]
    #[strum(serialize = "package_identifier", serialize = "blank_identifier", serialize = "dot")]
    Name,
    #[strum(serialize = "interpreted_string_literal", serialize = "raw_string_literal", serialize = "rune_literal")]
    Text,
    #[strum(serialize = "int_literal", serialize = "float_literal", serialize = "imaginary_literal")]
    Number,
    Nil, True, False, Iota,
    #[strum(serialize = "selector_expression", serialize = "qualified_type")]
    Selector,
    #[strum(serialize = "call_expression", serialize = "type_conversion_expression")]
    Call,
    #[strum(serialize = "generic_type", serialize = "type_instantiation_expression")]
    Generic,
    #[strum(serialize = "parenthesized_expression", serialize = "parenthesized_type")]
    Bracketed,
    #[strum(serialize = "unary_expression", serialize = "pointer_type")]
    Unary,
    IndexExpression, SliceExpression, TypeAssertionExpression, BinaryExpression, VariadicArgument,
    CompositeLiteral, LiteralValue, KeyedElement, FuncLiteral,

    #[strum(serialize = "array_type", serialize = "implicit_length_array_type", serialize = "slice_type")]
    SliceType,
    MapType, StructType, InterfaceType, FunctionType, ChannelType,

    #[strum(serialize = "+", serialize = "-", serialize = "*", serialize = "/", serialize = "%", serialize = "&")]
    #[strum(serialize = "|", serialize = "^", serialize = "<<", serialize = ">>", serialize = "&^", serialize = "&&")]
    #[strum(serialize = "||", serialize = "==", serialize = "!=", serialize = "<", serialize = "<=", serialize = ">")]
    #[strum(serialize = ">=", serialize = "=", serialize = ":=", serialize = "+=", serialize = "-=")]
    Operator,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub(super) enum Role {
    Alias, Alternative, Body, Condition, Consequence, End, Initializer, Left, Name, Parameters, Path,
    Receiver, Result, Right, Start, Tag, Type, TypeArguments, Update, Value,
}

impl NodeKind for Kind {
    const ROOT: Self = Self::SourceFile;
    const CHAIN: Self = Self::BinaryExpression;

    fn is_leaf(self) -> bool {
        matches!(self, Self::Name | Self::Text | Self::FunctionType | Self::ChannelType)
    }
}

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Role>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE.into(), in_older_syntax));

pub(super) type Syntax<'a> = Subtree<'a, 'a, Kind, Role>;

impl<'a> Syntax<'a> {
    pub(super) fn span(self) -> Span {
        Span::new(self.entries[0].start, self.entries[0].end)
    }

    /// Its children, less the operators.
    pub(super) fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|it| it.kind() != Kind::Operator)
    }

    pub(super) fn first(self) -> Option<Self> {
        self.parts().next()
    }

    pub(super) fn operator(self) -> &'a str {
        self.children().find(|it| it.kind() == Kind::Operator).map_or("", Self::written)
    }

    /// The `x` of `&x` or `*x`.
    pub(super) fn operand_of(self, operator: char) -> Option<Self> {
        self.first().filter(|_| self.kind() == Kind::Unary && self.written().starts_with(operator))
    }

    /// The `T` of `*p.T[A]`, and the `f` of `p.f(x)`.
    pub(super) fn last_name(self) -> &'a str {
        match self.kind() {
            Kind::Name => self.written(),
            Kind::Selector => self.parts().last().map_or("", Self::written),
            Kind::Call if self.first().is_some_and(|callee| callee.kind() == Kind::Call) => "",
            Kind::Unary | Kind::Generic | Kind::Bracketed | Kind::Call => {
                self.first().map_or("", Self::last_name)
            }
            _ => "",
        }
    }
}
