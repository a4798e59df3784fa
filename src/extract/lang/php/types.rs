//! PHP's class names and types, declared or in docblocks.

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{Expression, Hint, Identifier, Variable},
    comments::docblock::get_docblock_before_position,
};

use super::{Front, syntax::text};
use crate::extract::lang::summary::{EdgeType, ObjectId, Path, PathId, doc_tags};

/// The longest type in a docblock that is read.
const MAX_DOC_TYPE_BYTES: usize = 512;

impl<'a> Front<'a> {
    /// A class named in code, which the file therefore depends on.
    pub(super) fn class_name(&mut self, name: &Identifier<'a>) -> PathId {
        let path = self.written_class(text(name.value()));
        self.out.mention(path, self.line(name.span()));
        path
    }

    /// A qualified name does the work of a `use`. Where it gives no other edge, as in a `catch`
    /// or `A\B::class`, it counts as an import, so that rules still see it.
    pub(super) fn import_in_place(&mut self, name: &Identifier<'a>) {
        let written = text(name.value());
        if written.trim_start_matches('\\').contains('\\') {
            let specifier = format!("\\{}", self.names.class(written));
            self.out.import(&specifier, EdgeType::Import, self.line(name.span()));
        }
    }

    fn written_class(&mut self, written: &'a str) -> PathId {
        *self.classes.entry(written).or_insert_with(|| self.out.global(&self.names.class(written)))
    }

    pub(super) fn this(&mut self) -> Option<PathId> {
        self.class.own.map(|class| self.out.instance(class))
    }

    /// A value of the type. Each class in it gives an edge of type `edge`.
    pub(super) fn hint(&mut self, hint: &Hint<'a>, edge: Option<EdgeType>) -> Option<PathId> {
        let (left, right) = match hint {
            Hint::Identifier(name) => {
                let class = self.class_name(name);
                match edge {
                    Some(edge_type) => self.refer(edge_type, class, name.span()),
                    None => self.import_in_place(name),
                }
                return Some(self.out.instance(class));
            }
            Hint::Parenthesized(inner) => return self.hint(inner.hint, edge),
            Hint::Nullable(inner) => return self.hint(inner.hint, edge),
            Hint::Self_(_) => return self.this(),
            Hint::Static(_) => return Some(self.out.path(Path::Receiver)),
            Hint::Union(both) => (both.left, both.right),
            Hint::Intersection(both) => (both.left, both.right),
            _ => return None,
        };
        let (left, right) = (self.hint(left, edge), self.hint(right, edge));
        self.out.either(left, right)
    }

    /// The docblock before a node, or `""`.
    pub(super) fn docblock(&self, node: Span) -> &'a str {
        get_docblock_before_position(self.trivia, node.start.offset).map_or("", |it| text(it.value))
    }

    /// A value of a docblock's type. It helps to resolve calls, but is no dependency.
    pub(super) fn doc_type(&mut self, written: &'a str) -> Option<PathId> {
        let is_union = |it| matches!(it, '|' | '&');
        split_outside_brackets(written, is_union).fold(None, |earlier, part| {
            let value = self.single_doc_type(part.trim().trim_start_matches('?'));
            self.out.either(earlier, value)
        })
    }

    fn single_doc_type(&mut self, written: &'a str) -> Option<PathId> {
        if let Some(element) = written.strip_suffix("[]") {
            let element = self.single_doc_type(element)?;
            return Some(self.out.path(Path::List(element)));
        }
        if let Some((head, arguments)) = written.strip_suffix('>').and_then(|it| it.split_once('<'))
        {
            let is_list = matches!(head, "array" | "list" | "iterable" | "non-empty-list")
                || head.ends_with("Collection");
            let last = split_outside_brackets(arguments, |it| it == ',').last().filter(|_| is_list);
            let element = last.and_then(|last| self.doc_type(last));
            let list = element.map(|element| self.out.path(Path::List(element)));
            let head = self.single_doc_type(head);
            return self.out.either(list, head);
        }
        match written {
            "$this" | "static" => Some(self.out.path(Path::Receiver)),
            "self" => self.this(),
            _ if is_class_name(written) => {
                let class = self.written_class(written);
                Some(self.out.instance(class))
            }
            _ => None,
        }
    }

    /// Applies the `@var` before a statement that assigns `target`.
    pub(super) fn documented_variable(&mut self, statement: Span, target: &Expression<'a>) {
        for (written, name) in tagged(self.docblock(statement), "var") {
            let name = match target {
                _ if name.starts_with('$') => name.as_bytes(),
                Expression::Variable(Variable::Direct(variable)) => variable.name,
                _ => continue,
            };
            if let Some(value) = self.doc_type(written) {
                self.variables.insert(name, value);
            }
        }
    }

    /// Applies the `@property` and `@mixin` of a class.
    pub(super) fn documented_members(&mut self, class: Span) {
        let docblock = self.docblock(class);
        for (written, name) in tagged(docblock, "property").chain(tagged(docblock, "property-read"))
        {
            if let (Some(value), Some(magic)) = (self.doc_type(written), self.magic_members()) {
                self.out.bind(magic, name, value);
            }
        }
        for (written, _) in tagged(docblock, "mixin") {
            if let (Some(value), Some(magic)) = (self.doc_type(written), self.magic_members()) {
                self.out.spread(magic, value);
            }
        }
    }

    pub(super) fn magic_members(&mut self) -> Option<ObjectId> {
        let class = self.class.id?;
        Some(*self.class.magic.get_or_insert_with(|| {
            let object = self.out.object();
            let members = self.out.path(Path::Object(object));
            self.out.set_value(class, Some(members));
            object
        }))
    }
}

/// The type and the word after it, for each line of a docblock with this tag.
pub(super) fn tagged<'d>(
    docblock: &'d str,
    wanted: &str,
) -> impl Iterator<Item = (&'d str, &'d str)> {
    doc_tags(docblock).filter(move |(tag, _)| *tag == wanted).filter_map(|(_, text)| {
        let written = split_outside_brackets(text, char::is_whitespace).next()?;
        let name = text[written.len()..].split_whitespace().next().unwrap_or_default();
        (written.len() <= MAX_DOC_TYPE_BYTES)
            .then(|| (written, name.trim_start_matches(['.', '&'])))
    })
}

fn split_outside_brackets(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |it| {
        depth +=
            i32::from(matches!(it, '<' | '(' | '{')) - i32::from(matches!(it, '>' | ')' | '}'));
        depth == 0 && is_separator(it)
    })
}

/// Keywords are in lower case, and template parameters are named `T` or as `TValue` is.
pub(super) fn is_class_name(written: &str) -> bool {
    let is_template = match written.as_bytes() {
        [_] => true,
        [b'T', second, third, ..] => second.is_ascii_uppercase() && third.is_ascii_lowercase(),
        _ => false,
    };
    written.starts_with(|it: char| it.is_uppercase() || it == '\\')
        && written.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '\\'))
        && !is_template
}
