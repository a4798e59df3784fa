//! Parses PHP, and resolves the names in a file through its `namespace` and `use` statements.

use bumpalo::Bump;
use mago_database::file::FileId;
use mago_span::HasSpan;
use mago_syntax::{
    ast::{Identifier, Namespace, Node, Program, Use, UseItem, UseItems, UseType},
    error::ParseError,
    parser::parse_file_content,
};
use smol_str::{SmolStr, format_smolstr};

use crate::{extract::lang::Source, facts::Diagnostic};

/// The deepest tree that [`parse`] returns, so that walkers may recurse on a worker's stack.
pub const MAX_TREE_DEPTH: usize = 40_000;

/// A file's tree. After a syntax error it holds the statements that could be recovered.
pub struct Parsed<'a> {
    pub program: &'a Program<'a>,
    /// The first syntax error.
    pub error: Option<Diagnostic>,
}

/// The tree borrows from the arena alone, which gets a copy of the text.
pub fn parse<'a>(arena: &'a Bump, source: &Source) -> Parsed<'a> {
    let refuse = |offset| Parsed {
        program: parse_file_content(arena, FileId::zero(), b""),
        error: Some(source.syntax_error(offset, "the code is nested too deeply; split it up")),
    };
    // A level of the tree takes about a byte of text, so most files need no check.
    let may_be_deep = source.text.len() > MAX_TREE_DEPTH;
    if may_be_deep && let Some(offset) = endless_type_or_variable(source.text) {
        return refuse(offset);
    }
    let program = parse_file_content(arena, FileId::zero(), source.text.as_bytes());
    let too_deep =
        program.errors.iter().find(|error| matches!(error, ParseError::RecursionLimitExceeded(_)));
    if let Some(error) = too_deep {
        return refuse(error.span().start.offset);
    }
    if may_be_deep && let Some(offset) = too_deep_statement(program) {
        return refuse(offset);
    }
    let error = (program.errors.iter().min_by_key(|error| error.span().start.offset))
        .map(|error| source.syntax_error(error.span().start.offset, error));
    Parsed { program, error }
}

/// The parser limits its own recursion, except in types (`?(A|B&C)`) and `$$name`.
fn endless_type_or_variable(text: &str) -> Option<u32> {
    let mut run = 0;
    let offset = text.bytes().position(|byte| {
        match byte {
            b'?' | b'(' | b'|' | b'&' | b'$' => run += 1,
            b';' | b',' | b'{' => run = 0,
            _ => {}
        }
        run > MAX_TREE_DEPTH
    })?;
    Some(offset as u32)
}

/// Chains such as `a . b . c` are parsed in a loop, but make a tree as deep as they are long.
fn too_deep_statement(program: &Program) -> Option<u32> {
    let mut pending = vec![(Node::Program(program), 0)];
    let mut offset = 0;
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_TREE_DEPTH {
            return Some(offset);
        }
        // The span of an inner node is itself found by recursion.
        if let Node::Terminator(terminator) = node {
            offset = terminator.span().start.offset;
        }
        node.visit_children(|child| pending.push((child, depth + 1)));
    }
    None
}

/// The text of a name or keyword in the tree.
pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

/// A name without its namespace. The tree's own method cuts at the first backslash instead.
pub fn last_segment(name: &str) -> &str {
    name.rsplit_once('\\').map_or(name, |(_, last)| last)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    imports: rustc_hash::FxHashMap<(u8, SmolStr), SmolStr>,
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

fn import_key(kind: NameKind, alias: &str) -> (u8, SmolStr) {
    let alias = match kind {
        NameKind::Constant => alias.into(),
        _ => smol_str::StrExt::to_ascii_lowercase_smolstr(alias),
    };
    (kind as u8, alias)
}

fn join(namespace: &str, name: &str) -> SmolStr {
    if namespace.is_empty() { name.into() } else { format_smolstr!("{namespace}\\{name}") }
}
