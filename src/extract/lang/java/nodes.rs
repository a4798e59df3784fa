//! The nodes of Java's grammar that names, types and scopes need.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

use crate::{
    extract::lang::{
        Source,
        flat_tree::{FlatNode, Grammar, NodeKind, Subtree},
    },
    facts::Diagnostic,
};

/// How much of one pattern is rewritten for the grammar.
const MAX_PATTERN_BYTES: usize = 4_096;

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    Program,
    PackageDeclaration,
    ImportDeclaration,
    Asterisk,
    UsesModuleDirective,
    ProvidesModuleDirective,
    ModuleDeclaration,
    #[strum(serialize = "block_comment", serialize = "line_comment")]
    Comment,
    #[strum(
        serialize = "break_statement",
        serialize = "continue_statement",
        serialize = "receiver_parameter",
        serialize = "requires_module_directive",
        serialize = "exports_module_directive",
        serialize = "opens_module_directive"
    )]
    Inert,

    ClassDeclaration,
    RecordDeclaration,
    EnumDeclaration,
    #[strum(serialize = "interface_declaration", serialize = "annotation_type_declaration")]
    Interface,
    ExtendsInterfaces,
    #[strum(
        serialize = "class_body",
        serialize = "enum_body",
        serialize = "interface_body",
        serialize = "annotation_type_body"
    )]
    Body,
    EnumConstant,
    #[strum(serialize = "field_declaration", serialize = "constant_declaration")]
    Field,
    #[strum(serialize = "method_declaration", serialize = "annotation_type_element_declaration")]
    Method,
    ConstructorDeclaration,
    CompactConstructorDeclaration,
    #[strum(
        serialize = "formal_parameter",
        serialize = "catch_formal_parameter",
        serialize = "resource"
    )]
    Parameter,
    SpreadParameter,
    VariableDeclarator,
    TypeParameter,
    Modifiers,
    #[strum(serialize = "public", serialize = "protected")]
    Public,
    Private,
    Static,
    Final,
    Abstract,
    #[strum(serialize = "annotation", serialize = "marker_annotation")]
    Annotation,
    ElementValuePair,

    #[strum(serialize = "identifier", serialize = "type_identifier")]
    Name,
    #[strum(
        serialize = "scoped_identifier",
        serialize = "scoped_type_identifier",
        serialize = "field_access"
    )]
    Qualified,
    #[strum(
        serialize = "void_type",
        serialize = "integral_type",
        serialize = "floating_point_type",
        serialize = "boolean_type"
    )]
    Primitive,
    GenericType,
    TypeArguments,
    Wildcard,
    ArrayType,
    Dimensions,
    DimensionsExpr,
    AnnotatedType,
    CatchType,

    #[strum(
        serialize = "block",
        serialize = "constructor_body",
        serialize = "for_statement",
        serialize = "catch_clause",
        serialize = "try_with_resources_statement"
    )]
    Block,
    LocalVariableDeclaration,
    IfStatement,
    EnhancedForStatement,
    LabeledStatement,
    ReturnStatement,
    YieldStatement,
    ThrowStatement,
    ExplicitConstructorInvocation,
    SwitchExpression,
    SwitchRule,
    SwitchLabel,
    #[strum(serialize = "type_pattern", serialize = "record_pattern_component")]
    TypePattern,
    RecordPattern,

    #[strum(
        serialize = "decimal_integer_literal",
        serialize = "hex_integer_literal",
        serialize = "octal_integer_literal",
        serialize = "binary_integer_literal"
    )]
    Integer,
    #[strum(serialize = "decimal_floating_point_literal", serialize = "hex_floating_point_literal")]
    Fraction,
    #[strum(serialize = "true", serialize = "false")]
    Truth,
    CharacterLiteral,
    StringLiteral,
    NullLiteral,
    ClassLiteral,
    This,
    Super,
    ParenthesizedExpression,
    CastExpression,
    AssignmentExpression,
    BinaryExpression,
    InstanceofExpression,
    TernaryExpression,
    UnaryExpression,
    UpdateExpression,
    LambdaExpression,
    MethodReference,
    MethodInvocation,
    ObjectCreationExpression,
    ArrayCreationExpression,
    #[strum(serialize = "array_initializer", serialize = "element_value_array_initializer")]
    ArrayInitializer,
    ArrayAccess,
    /// An operator that gives a boolean, or an angle bracket.
    #[strum(
        serialize = "<",
        serialize = ">",
        serialize = "<=",
        serialize = ">=",
        serialize = "==",
        serialize = "!=",
        serialize = "&&",
        serialize = "||"
    )]
    Test,
    #[strum(serialize = "<<", serialize = ">>", serialize = ">>>")]
    Shift,
    #[strum(serialize = "+")]
    Plus,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Role {
    Alternative,
    Arguments,
    Body,
    Condition,
    Consequence,
    Constructor,
    Declarator,
    Dimensions,
    Interfaces,
    Name,
    Object,
    Parameters,
    Pattern,
    Permits,
    Right,
    Superclass,
    Type,
    TypeParameters,
    Value,
}

impl NodeKind for Kind {
    const ROOT: Self = Self::Program;
    const CHAIN: Self = Self::BinaryExpression;

    fn is_leaf(self) -> bool {
        matches!(self, Self::Inert | Self::Name | Self::Primitive | Self::StringLiteral)
    }
}

pub(super) fn parse(source: &Source) -> (Vec<FlatNode<Kind, Role>>, Option<Diagnostic>) {
    static GRAMMAR: LazyLock<Grammar<Kind, Role>> =
        LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE.into(), in_known_syntax));
    // A NUL marks a binary file, unless it comes late enough to be in a literal.
    match source.text.find('\0') {
        Some(first) if source.text[..first].contains("class ") => GRAMMAR.flatten(&Source::new(
            source.path,
            source.language,
            &source.text.replace('\0', " "),
        )),
        _ => GRAMMAR.flatten(source),
    }
}

/// The grammar lacks annotations before `...`, and qualified names and `final` in patterns. This
/// makes an array of the one and joins or blanks the others, keeping every offset. All nodes take
/// their text from the file as it was written.
fn in_known_syntax(text: &str) -> Cow<'_, str> {
    static LACKING: LazyLock<Regex> = LazyLock::new(|| {
        let spread = r"@[\w.]*\w\s*(?<dots>\.\.\.)";
        let modifier = r"(?:\bcase|[(,])\s*(?<modifier>final)\s";
        let record = r"\b(?:case|instanceof)\s+(?<record>[\w.]+(?:<[\w\s.,?]*>)?\s*\()";
        Regex::new(&format!("(?-u){spread}|{modifier}|{record}")).expect("the pattern is valid")
    });
    let mut bytes = Cow::Borrowed(text.as_bytes());
    for found in LACKING.captures_iter(text) {
        if let Some(dots) = found.name("dots") {
            bytes.to_mut()[dots.range()].copy_from_slice(b"[] ");
        } else if let Some(blank) = found.name("modifier") {
            bytes.to_mut()[blank.range()].fill(b' ');
        } else if let Some(record) = found.name("record") {
            let mut depth = 0;
            for byte in bytes.to_mut()[record.start()..].iter_mut().take(MAX_PATTERN_BYTES) {
                match *byte {
                    b'.' => *byte = b'_',
                    b'(' => depth += 1,
                    b')' if depth == 1 => break,
                    b')' => depth -= 1,
                    _ => {}
                }
            }
        }
    }
    match bytes {
        Cow::Borrowed(_) => Cow::Borrowed(text),
        Cow::Owned(bytes) => Cow::Owned(String::from_utf8(bytes).expect("only ASCII was replaced")),
    }
}

/// A [`Subtree`] whose children leave out comments and operators.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub Subtree<'a, 'a, Kind, Role>);

impl<'a> Node<'a> {
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    pub fn role(self) -> Option<Role> {
        self.0.entries[0].role
    }

    pub fn start(self) -> u32 {
        self.0.entries[0].start
    }

    pub fn last_offset(self) -> u32 {
        self.0.last_offset()
    }

    pub fn text(self) -> &'a str {
        self.0.written()
    }

    /// With comments and operators.
    pub fn all_children(self) -> impl Iterator<Item = Self> + Clone {
        self.0.children().map(Self)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.all_children()
            .filter(|it| !matches!(it.kind(), Kind::Comment | Kind::Test | Kind::Plus))
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn last(self) -> Option<Self> {
        self.children().last()
    }

    pub fn each(self, role: Role) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == Some(role))
    }

    pub fn child(self, role: Role) -> Option<Self> {
        self.each(role).next()
    }

    pub fn find(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The keywords and annotations before a declaration.
    pub fn modifiers(self) -> impl Iterator<Item = Self> {
        self.first().filter(|it| it.kind() == Kind::Modifiers).into_iter().flat_map(Self::children)
    }

    pub fn has(self, modifier: Kind) -> bool {
        self.modifiers().any(|it| it.kind() == modifier)
    }

    /// A dotted name, without the spaces, comments and annotations inside it.
    pub fn dotted(self) -> Cow<'a, str> {
        let (mut names, mut rest) = (Vec::new(), self);
        while let (Kind::Qualified, Some(first), Some(last)) =
            (rest.kind(), rest.first(), rest.last())
        {
            names.push(last.text());
            rest = first;
        }
        if names.is_empty() {
            return self.text().into();
        }
        names.push(rest.text());
        names.reverse();
        names.join(".").into()
    }

    /// The `T` of `@A p.T<U>`, with its qualifier.
    pub fn raw_type(self) -> Self {
        let inner = match self.kind() {
            Kind::GenericType => self.first(),
            Kind::AnnotatedType => self.last(),
            _ => None,
        };
        inner.map_or(self, Self::raw_type)
    }
}
