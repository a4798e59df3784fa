//! Parses PHP, and resolves the names in a file through its `namespace` and `use` statements.

use bumpalo::Bump;
use mago_database::file::FileId;
use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        Access, ArrayElement, ClassLikeConstantSelector, Construct, DirectVariable, Expression,
        Identifier, Literal, Namespace, Program, Use, UseItem, UseItems, UseType, Variable,
    },
    parser::parse_file_content,
};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt, format_smolstr};

use super::limits;
use crate::{extract::lang::Source, facts::Diagnostic};

/// A file's tree. After a syntax error it holds the statements that could be recovered.
pub struct Parsed<'a> {
    pub program: &'a Program<'a>,
    /// The first syntax error.
    pub error: Option<Diagnostic>,
}

/// The tree borrows from the arena alone, which gets a copy of the text.
pub fn parse<'a>(arena: &'a Bump, source: &Source) -> Parsed<'a> {
    let refuse = |error| Parsed {
        program: parse_file_content(arena, FileId::zero(), b""),
        error: Some(error),
    };
    if let Err(error) = limits::check_text(source) {
        return refuse(error);
    }
    let mut program = parse_file_content(arena, FileId::zero(), source.text.as_bytes());
    if let Some(flat) = limits::with_flat_branches(source, program) {
        program = parse_file_content(arena, FileId::zero(), &flat);
    }
    if let Err(error) = limits::check_tree(source, program) {
        return refuse(error);
    }
    let error = (program.errors.iter().min_by_key(|error| error.span().start.offset))
        .map(|error| source.syntax_error(error.span().start.offset, error));
    Parsed { program, error }
}

/// The text of a name or keyword in the tree.
pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

/// A variable's name without its `$`.
pub fn bare_name<'a>(variable: &DirectVariable<'a>) -> &'a str {
    text(variable.name).trim_start_matches('$')
}

/// The keyword and the path of a `require` or one of its kin.
pub fn inclusion<'a>(construct: &Construct<'a>) -> Option<(Span, &'a Expression<'a>)> {
    Some(match construct {
        Construct::Include(it) => (it.include.span, it.value),
        Construct::IncludeOnce(it) => (it.include_once.span, it.value),
        Construct::Require(it) => (it.require.span, it.value),
        Construct::RequireOnce(it) => (it.require_once.span, it.value),
        _ => return None,
    })
}

/// A name without its namespace. The tree's own method cuts at the first backslash instead.
pub fn last_segment(name: &str) -> &str {
    name.rsplit_once('\\').map_or(name, |(_, last)| last)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameKind {
    /// A class, interface, trait, enum or namespace.
    Class,
    Function,
    Constant,
}

/// One name that a `use` statement brings in.
#[derive(Debug, Clone)]
pub struct Import<'a> {
    pub kind: NameKind,
    /// In full, without a leading backslash.
    pub name: SmolStr,
    pub alias: &'a str,
    pub offset: u32,
}

/// The imports of a `use` statement, with groups expanded.
pub fn imports<'a>(statement: &Use<'a>) -> Vec<Import<'a>> {
    let import = |kind: Option<&UseType>, group: Option<&Identifier>, item: &UseItem<'a>| {
        let written = |name: &Identifier| SmolStr::new(text(name.value()).trim_matches('\\'));
        let alias = item.alias.as_ref().map(|alias| alias.identifier.value);
        Import {
            kind: match kind {
                None => NameKind::Class,
                Some(UseType::Function(_)) => NameKind::Function,
                Some(UseType::Const(_)) => NameKind::Constant,
            },
            name: match group {
                Some(group) => join(&written(group), &written(&item.name)),
                None => written(&item.name),
            },
            alias: last_segment(text(alias.unwrap_or(item.name.value()))),
            offset: item.name.span().start.offset,
        }
    };
    match &statement.items {
        UseItems::Sequence(list) => {
            list.items.iter().map(|item| import(None, None, item)).collect()
        }
        UseItems::TypedSequence(list) => {
            list.items.iter().map(|item| import(Some(&list.r#type), None, item)).collect()
        }
        UseItems::TypedList(list) => (list.items.iter())
            .map(|item| import(Some(&list.r#type), Some(&list.namespace), item))
            .collect(),
        UseItems::MixedList(list) => (list.items.iter())
            .map(|typed| import(typed.r#type.as_ref(), Some(&list.namespace), &typed.item))
            .collect(),
    }
}

/// The namespace and imports in force at a place. Full names have no leading backslash.
#[derive(Debug, Clone, Default)]
pub struct Names<'a> {
    namespace: &'a str,
    /// By kind and alias, the alias in lower case unless it is a constant's.
    imports: FxHashMap<(NameKind, SmolStr), SmolStr>,
}

impl<'a> Names<'a> {
    /// The names at the start of a `namespace` statement; `default()` is those of a file.
    pub fn inside(namespace: &Namespace<'a>) -> Self {
        let name = namespace.name.as_ref().map_or("", |name| text(name.value()));
        Self { namespace: name, ..Self::default() }
    }

    pub fn add(&mut self, import: &Import) {
        self.imports.insert(import_key(import.kind, import.alias), import.name.clone());
    }

    pub fn namespace(&self) -> &'a str {
        self.namespace
    }

    /// The full name of something declared here.
    pub fn declared(&self, name: &str) -> SmolStr {
        join(self.namespace, name)
    }

    /// The full name of a class as written. The caller deals with `self`, `static` and `parent`.
    pub fn class(&self, written: &str) -> SmolStr {
        self.resolve(NameKind::Class, written).0
    }

    /// The full name of a function or constant as written, and the global name that PHP tries next.
    pub fn resolve<'w>(&self, kind: NameKind, written: &'w str) -> (SmolStr, Option<&'w str>) {
        match written.split_once('\\') {
            Some(("", rest)) => (rest.into(), None),
            Some((first, rest)) if first.eq_ignore_ascii_case("namespace") => {
                (self.declared(rest), None)
            }
            Some((first, rest)) => match self.imports.get(&import_key(NameKind::Class, first)) {
                Some(imported) => (join(imported, rest), None),
                None => (self.declared(written), None),
            },
            None => match self.imports.get(&import_key(kind, written)) {
                Some(imported) => (imported.clone(), None),
                None => {
                    let falls_back = kind != NameKind::Class && !self.namespace.is_empty();
                    (self.declared(written), falls_back.then_some(written))
                }
            },
        }
    }
}

fn import_key(kind: NameKind, alias: &str) -> (NameKind, SmolStr) {
    let alias = match kind {
        NameKind::Constant => alias.into(),
        _ => alias.to_ascii_lowercase_smolstr(),
    };
    (kind, alias)
}

fn join(namespace: &str, name: &str) -> SmolStr {
    if namespace.is_empty() { name.into() } else { format_smolstr!("{namespace}\\{name}") }
}

pub fn is_this(expression: &Expression) -> bool {
    matches!(expression, Expression::Variable(Variable::Direct(it)) if it.name == b"$this")
}

pub fn is_class_constant(expression: &Expression) -> bool {
    matches!(expression, Expression::Access(Access::ClassConstant(it))
        if matches!(&it.constant, ClassLikeConstantSelector::Identifier(name) if name.value.eq_ignore_ascii_case(b"class")))
}

/// The text of a string literal.
pub fn string<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::Literal(Literal::String(literal)) => Some(text(literal.value?)),
        _ => None,
    }
}

/// The elements of an array literal; anything else has none.
pub fn elements<'a>(array: &'a Expression<'a>) -> &'a [ArrayElement<'a>] {
    match array {
        Expression::Array(it) => it.elements.as_slice(),
        Expression::LegacyArray(it) => it.elements.as_slice(),
        Expression::List(it) => it.elements.as_slice(),
        _ => &[],
    }
}

/// Their keys and values.
pub fn entries<'a>(
    array: &'a Expression<'a>,
) -> impl Iterator<Item = (Option<&'a Expression<'a>>, &'a Expression<'a>)> {
    elements(array).iter().filter_map(|element| Some((element.get_key(), element.get_value()?)))
}
