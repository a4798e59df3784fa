//! Parses Go with tree-sitter, and copies the nodes that matter into one flat list.

use std::{borrow::Cow, cell::RefCell, ops::ControlFlow, sync::LazyLock};

use regex::{Captures, Regex};
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use crate::{
    extract::lang::{
        Source,
        summary::{MAX_NESTING, too_deep},
    },
    facts::Diagnostic,
};

/// About ten megabytes of dense code. Each step takes up to some hundred bytes.
const MAX_PARSER_STEPS: usize = 10_000_000;
/// A comment is one step, but takes about 500 bytes.
const MAX_COMMENTS: usize = 500_000;
/// How often tree-sitter reports its progress.
const STEPS_PER_REPORT: usize = 100;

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
        serialize = "channel_type",
        serialize = "map_type"
    )]
    Collection,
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

pub(super) struct Entry {
    pub kind: Kind,
    pub role: Option<Role>,
    pub start: u32,
    pub end: u32,
    /// How many entries it and its descendants take.
    pub size: u32,
}

struct Grammar {
    language: Language,
    kinds: Vec<Option<Kind>>,
    roles: Vec<Option<Role>>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_go::LANGUAGE);
    let kind = |id| language.node_kind_for_id(id as u16)?.parse().ok();
    let role = |id| language.field_name_for_id(id as u16)?.parse().ok();
    let kinds = (0..language.node_kind_count()).map(kind).collect();
    let roles = (0..=language.field_count()).map(role).collect();
    Grammar { language, kinds, roles }
});

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the grammar fits the library");
        RefCell::new(parser)
    };
}

/// The nodes, each before its descendants, and the first error.
pub(super) fn entries(source: &Source) -> (Vec<Entry>, Option<Diagnostic>) {
    let end = source.text.len() as u32;
    let mut entries = vec![Entry { kind: Kind::SourceFile, role: None, start: 0, end, size: 0 }];
    let tree = match parse(source.text) {
        Ok(tree) => tree,
        Err(cause) => {
            return (
                entries,
                Some(Diagnostic::unparsed(source.path, None, format!("not read: {cause}"))),
            );
        }
    };
    let mut error =
        first_error(&tree).map(|at| source.syntax_error(end.min(at), "unexpected or missing text"));
    // For each node above the cursor: the closest entry, whether it is its own, and its field.
    let mut open = vec![(0, true, None)];
    let mut depth = 0;
    let mut cursor = tree.walk();
    let mut has_node = cursor.goto_first_child();
    while let Some(&(parent, is_own, inherited)) = open.last() {
        if !has_node {
            if is_own {
                entries[parent].size = (entries.len() - parent) as u32;
                depth -= 1;
            }
            open.pop();
            has_node = cursor.goto_parent() && cursor.goto_next_sibling();
            continue;
        }
        let node = cursor.node();
        let kind = GRAMMAR.kinds.get(usize::from(node.kind_id())).copied().flatten();
        // Generated code joins thousands of strings with `+`.
        let kind =
            kind.filter(|&kind| kind != Kind::BinaryExpression || entries[parent].kind != kind);
        let is_leaf = matches!(kind, Some(Kind::Name | Kind::Literal)) || node.child_count() == 0;
        if kind.is_some() || !is_leaf {
            let own_role = || GRAMMAR.roles[usize::from(cursor.field_id()?.get())];
            let role = inherited.or_else(own_role);
            if let Some(kind) = kind {
                let [start, end] =
                    [node.start_byte(), node.end_byte()].map(|at| end.min(at as u32));
                entries.push(Entry { kind, role, start, end, size: 1 });
            }
            if depth >= MAX_NESTING as i32 {
                error.get_or_insert_with(|| too_deep(source, node.start_byte() as u32));
            } else if !is_leaf && cursor.goto_first_child() {
                depth += i32::from(kind.is_some());
                open.push(kind.map_or((parent, false, role), |_| (entries.len() - 1, true, None)));
                continue;
            }
        }
        has_node = cursor.goto_next_sibling();
    }
    (entries, error)
}

fn parse(text: &str) -> Result<Tree, &'static str> {
    // Go forbids the byte, and recovering from one error after another is slow.
    if text.contains('\0') {
        return Err("it is a binary file");
    }
    if has_too_many_comments(text) {
        return Err("it holds too many comments for one file; split it up");
    }
    let tree = run_parser(text)?;
    if tree.root_node().has_error()
        && let Cow::Owned(older) = in_older_syntax(text)
    {
        drop(tree);
        return run_parser(&older);
    }
    Ok(tree)
}

/// Counts what looks like a comment, inside strings too.
fn has_too_many_comments(text: &str) -> bool {
    let line_comments = || text.lines().filter(|line| line.contains("//")).count();
    text.len() > MAX_COMMENTS * "//\n".len()
        && line_comments() + text.matches("/*").count() > MAX_COMMENTS
}

fn run_parser(text: &str) -> Result<Tree, &'static str> {
    let mut steps = 0;
    let mut report = |_: &ParseState| {
        steps += STEPS_PER_REPORT;
        if steps > MAX_PARSER_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    // Go lets a file end without a line break; the grammar does not.
    let ending: &[u8] = if text.ends_with('\n') { b"" } else { b"\n" };
    let mut read = |offset, _| match text.as_bytes().get(offset..) {
        Some([]) => ending,
        rest => rest.unwrap_or_default(),
    };
    PARSER.with_borrow_mut(|parser| {
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // A parser that was stopped would go on from there with the next file.
        parser.reset();
        tree.ok_or("it holds too much code for one file; split it up")
    })
}

/// The grammar lacks `new(value)` (Go 1.26) and generic methods (Go 1.27). This turns the one into
/// a plain call and blanks the other's type parameters, keeping every offset.
fn in_older_syntax(text: &str) -> Cow<'_, str> {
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

fn first_error(tree: &Tree) -> Option<u32> {
    let mut node = Some(tree.root_node()).filter(|root| root.has_error())?;
    let mut cursor = tree.walk();
    while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
        node = child;
    }
    Some(node.start_byte() as u32)
}
