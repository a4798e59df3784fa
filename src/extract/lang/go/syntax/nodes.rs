//! The nodes of Go's grammar that names, types and scopes need.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

use crate::{
    extract::lang::{
        Source,
        flat_tree::{FlatNode, Grammar, NodeKind},
    },
    facts::Diagnostic,
};

/// The grammar's nodes that are kept. The children of any other take its place and its field.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    SourceFile,
    PackageClause,
    ImportSpec,
    #[strum(serialize = "function_declaration", serialize = "method_declaration")]
    Function,
    #[strum(
        serialize = "type_declaration",
        serialize = "var_declaration",
        serialize = "const_declaration"
    )]
    Group,
    #[strum(serialize = "type_spec", serialize = "type_alias")]
    TypeSpec,
    VarSpec,
    ConstSpec,
    #[strum(
        serialize = "parameter_declaration",
        serialize = "type_parameter_declaration",
        serialize = "field_declaration"
    )]
    Field,
    VariadicParameterDeclaration,
    MethodElem,
    #[strum(
        serialize = "block",
        serialize = "if_statement",
        serialize = "for_statement",
        serialize = "expression_switch_statement",
        serialize = "expression_case",
        serialize = "default_case",
        serialize = "communication_case"
    )]
    Scope,
    TypeSwitchStatement,
    TypeCase,
    #[strum(serialize = "short_var_declaration", serialize = "receive_statement")]
    Assignment,
    RangeClause,
    #[strum(serialize = ":=")]
    Define,
    #[strum(serialize = "<-")]
    Arrow,
    #[strum(
        serialize = "identifier",
        serialize = "type_identifier",
        serialize = "field_identifier",
        serialize = "package_identifier",
        serialize = "blank_identifier",
        serialize = "dot"
    )]
    Name,
    #[strum(
        serialize = "interpreted_string_literal",
        serialize = "raw_string_literal",
        serialize = "int_literal",
        serialize = "float_literal",
        serialize = "imaginary_literal",
        serialize = "rune_literal",
        serialize = "nil",
        serialize = "true",
        serialize = "false",
        serialize = "iota"
    )]
    Literal,
    #[strum(serialize = "selector_expression", serialize = "qualified_type")]
    Selector,
    #[strum(serialize = "call_expression", serialize = "type_conversion_expression")]
    Call,
    #[strum(
        serialize = "index_expression",
        serialize = "generic_type",
        serialize = "type_instantiation_expression"
    )]
    Index,
    SliceExpression,
    TypeAssertionExpression,
    CompositeLiteral,
    LiteralValue,
    KeyedElement,
    #[strum(serialize = "func_literal", serialize = "function_type")]
    FunctionValue,
    #[strum(serialize = "parenthesized_expression", serialize = "parenthesized_type")]
    Bracketed,
    #[strum(serialize = "unary_expression", serialize = "pointer_type")]
    Unary,
    BinaryExpression,
    #[strum(
        serialize = "array_type",
        serialize = "implicit_length_array_type",
        serialize = "slice_type",
        serialize = "map_type"
    )]
    Collection,
    ChannelType,
    StructType,
    InterfaceType,
}

/// The grammar's fields that are looked for.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Role {
    Alias,
    Body,
    Key,
    Left,
    Name,
    Parameters,
    Path,
    Receiver,
    Result,
    Right,
    Type,
    TypeArguments,
    TypeParameters,
    Value,
}

pub(super) type Entry = FlatNode<Kind, Role>;

impl NodeKind for Kind {
    const ROOT: Self = Self::SourceFile;
    const CHAIN: Self = Self::BinaryExpression;

    fn is_leaf(self) -> bool {
        matches!(self, Self::Name | Self::Literal)
    }
}

pub(super) fn entries(source: &Source) -> (Vec<Entry>, Option<Diagnostic>) {
    static GRAMMAR: LazyLock<Grammar<Kind, Role>> =
        LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE.into(), in_older_syntax));
    GRAMMAR.flatten(source)
}

/// The grammar lacks `new(value)` (Go 1.26) and generic methods (Go 1.27). This turns the one into
/// a plain call and blanks the other's type parameters, keeping every offset.
pub fn in_older_syntax(text: &str) -> Cow<'_, str> {
    static NEWER: LazyLock<Regex> = LazyLock::new(|| {
        let new = r"\bnew\((?<type>\**(?:\[|(?:map|chan|func|struct|interface)\b))?";
        let method = r"(?m:^)func \([^()]*\) \w+(?<parameters>\[.*?\])\(";
        Regex::new(&format!("{new}|{method}")).expect("the pattern is valid")
    });
    let rewrite = |found: &Captures| match (found.name("type"), found.name("parameters")) {
        (Some(_), _) => found[0].to_owned(),
        (_, Some(list)) => {
            let before = &text[found.get_match().start()..list.start()];
            format!("{before}{}(", " ".repeat(list.len()))
        }
        _ => "neW(".to_owned(),
    };
    NEWER.replace_all(text, rewrite)
}
