//! PHP's class names and declared types.

use mago_span::HasSpan;
use mago_syntax::ast::{Hint, Identifier};

use super::{Front, syntax::text};
use crate::extract::lang::summary::{EdgeType, ObjectId, Path, PathId};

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

    pub(super) fn written_class(&mut self, written: &'a str) -> PathId {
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
                self.refer(edge.unwrap_or(EdgeType::Reference), class, name.span());
                if edge.is_none() {
                    self.import_in_place(name);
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
        if matches!(hint, Hint::Union(_)) {
            self.out.union(left, right)
        } else {
            self.out.either(left, right)
        }
    }

    pub(super) fn global_name(&self, path: PathId) -> Option<&str> {
        if let Path::Global(name) = self.out.path_at(path) {
            Some(self.out.text(name))
        } else {
            None
        }
    }

    pub(super) fn first_choice(&self, mut path: PathId) -> PathId {
        while let Path::Either(first, _) | Path::Union(first, _) = self.out.path_at(path) {
            path = first;
        }
        path
    }

    /// Whether a declared type says less than the code can: none, or a container of a library.
    pub(super) fn is_vague(&self, declared: Option<PathId>) -> bool {
        let Some(declared) = declared else { return true };
        let Path::Instance(class) = self.out.path_at(self.first_choice(declared)) else {
            return false;
        };
        self.global_name(class).is_some_and(|name| {
            name.starts_with("Illuminate\\")
                || matches!(name, "Closure" | "Generator" | "Iterator" | "Traversable")
        })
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
