//! Go's package-level declarations.

use itertools::Itertools;

use super::{
    Front, MAX_FILE_DOC_BYTES,
    syntax::{Expression, Field, File, Function, Name, TypeSpec, ValueSpec},
    types::USE,
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, Path, PathId, Reference, SymbolKind,
};

impl<'a> Front<'a> {
    /// Every name is declared before any is used, and each type before its methods.
    pub(super) fn declarations(&mut self, file: &File<'a>) {
        let types = file.types.iter().map(|spec| self.declare_type(spec)).collect_vec();
        let values = file.values.iter().map(|spec| self.declare_values(spec)).collect_vec();
        let functions = file.functions.iter().map(|it| self.declare_function(it)).collect_vec();

        for (id, spec) in types.into_iter().zip(&file.types) {
            self.in_scope(|this| this.define_type(id, spec));
        }
        let mut declared = None;
        for (ids, spec) in values.iter().zip(&file.values) {
            // A constant without a value repeats the one before it.
            if !spec.is_constant || !spec.binding.values.is_empty() {
                declared = spec.binding.declared.as_ref();
            }
            self.define_values(ids, declared, &spec.binding.values);
        }
        for (id, function) in functions.into_iter().zip(&file.functions) {
            self.in_scope(|this| this.define_function(id, function));
        }
    }

    fn declare(
        &mut self,
        name: Name,
        kind: SymbolKind,
        end: u32,
        parent: Option<DeclarationId>,
        docs: &[&str],
    ) -> DeclarationId {
        let lines = self.source.line(name.offset)..=self.source.line(end);
        let id = self.out.declare(name.text, kind, lines, parent);
        for comment in docs.iter().filter(|comment| !comment.is_empty()) {
            self.doc_bytes += comment.len();
            if self.doc_bytes > MAX_FILE_DOC_BYTES {
                break;
            }
            self.out.doc_comment(id, comment);
            let lines = comment.lines().map(|line| line.trim_matches(['/', '*', ' ', '\t', '\r']));
            for (before, line) in [""].into_iter().chain(lines).tuple_windows() {
                if let ("", Some(reason)) = (before, line.strip_prefix("Deprecated:")) {
                    self.out.doc_tag(id, "deprecated", reason.trim_start());
                }
            }
        }
        id
    }

    fn declare_in_package(
        &mut self,
        name: Name<'a>,
        kind: SymbolKind,
        end: u32,
        docs: &[&str],
    ) -> DeclarationId {
        let id = self.declare(name, kind, end, None, docs);
        let path = self.out.declared(id);
        self.bind(name.text, Some(path));
        id
    }

    fn declare_member(
        &mut self,
        owner: DeclarationId,
        name: Name,
        kind: SymbolKind,
        field: &Field,
    ) -> DeclarationId {
        self.declare(name, kind, name.offset, Some(owner), &[field.docs])
    }

    fn declare_type(&mut self, spec: &TypeSpec<'a>) -> DeclarationId {
        let kind = match spec.underlying {
            Expression::Struct(_) => SymbolKind::Struct,
            Expression::Interface(_) => SymbolKind::Interface,
            _ => SymbolKind::Type,
        };
        self.declare_in_package(spec.name, kind, spec.end, &spec.docs)
    }

    fn declare_values(&mut self, spec: &ValueSpec<'a>) -> Vec<Option<DeclarationId>> {
        let kind = if spec.is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
        let declare = |&name: &Name<'a>| {
            (name.text != "_").then(|| self.declare_in_package(name, kind, spec.end, &spec.docs))
        };
        spec.binding.names.iter().map(declare).collect()
    }

    fn declare_function(&mut self, function: &Function<'a>) -> DeclarationId {
        let &Function { name, end, docs, .. } = function;
        let Some(owner) = function.receiver.as_ref().and_then(|it| it.written.type_name()) else {
            return self.declare_in_package(name, SymbolKind::Function, end, &[docs]);
        };
        let path = self.names.get(owner.text).copied().flatten();
        let parent = path.and_then(|path| self.as_declared(path));
        let id = self.declare(name, SymbolKind::Method, end, parent, &[docs]);
        if parent.is_none() {
            self.out.receiver(id, owner.text);
        }
        id
    }

    /// The type of this file that a path names.
    fn as_declared(&self, path: PathId) -> Option<DeclarationId> {
        match self.out.path_at(path) {
            Path::Declared(id) if self.out.declaration(id).kind.is_type() => Some(id),
            _ => None,
        }
    }

    fn define_type(&mut self, id: DeclarationId, spec: &TypeSpec<'a>) {
        self.owner = Some(id);
        let bounds = self.type_parameters(Some(id), &spec.parameters);
        if !bounds.is_empty() {
            // A method in another file finds the bounds here.
            self.out.signature(id, bounds.len(), &bounds, false);
        }
        match &spec.underlying {
            Expression::Struct(fields) => {
                for field in fields {
                    let embedded = self.embed(id, field);
                    for name in field.names.iter().copied().chain(embedded) {
                        let member = self.declare_member(id, name, SymbolKind::Field, field);
                        self.owner = Some(member);
                        let value = self.typed(&field.written, embedded.map_or(USE, |_| None));
                        self.out.set_value(member, value);
                    }
                }
            }
            Expression::Interface(methods) => {
                for method in methods {
                    self.embed(id, method);
                    if let (&[name], Expression::Function(signature, _)) =
                        (&method.names[..], &method.written)
                    {
                        let member = self.declare_member(id, name, SymbolKind::Method, method);
                        self.owner = Some(member);
                        self.in_scope(|this| this.declared_signature(member, signature));
                    }
                }
            }
            function @ Expression::Function(..) => {
                let value = self.expression(function);
                self.out.set_value(id, value);
            }
            underlying => {
                let value = self.typed(underlying, USE);
                self.out.set_value(id, value);
            }
        }
    }

    fn without_arguments(&self, path: PathId) -> PathId {
        match self.out.path_at(path) {
            Path::Given(inner, _) | Path::Generic(inner, _) => self.without_arguments(inner),
            _ => path,
        }
    }

    /// An embedded type is a base. Gives its name.
    fn embed(&mut self, owner: DeclarationId, field: &Field<'a>) -> Option<Name<'a>> {
        let name = field.written.type_name().filter(|_| field.names.is_empty())?;
        let value = self.typed(&field.written, None);
        if let Some(Path::Instance(base)) = value.map(|value| self.out.path_at(value)) {
            self.base(owner, Inheritance::Extends, base, name);
        }
        Some(name)
    }

    fn base(&mut self, owner: DeclarationId, relation: Inheritance, base: PathId, name: Name) {
        let full_name = match self.out.imported(self.without_arguments(base)) {
            Some((package, name)) => format!("{package}.{name}"),
            None => name.text.to_owned(),
        };
        self.out.base(owner, relation, base, &full_name, self.source.line(name.offset));
    }

    fn define_values(
        &mut self,
        ids: &[Option<DeclarationId>],
        written: Option<&Expression<'a>>,
        values: &[Expression<'a>],
    ) {
        let mut first = None;
        for (index, &id) in ids.iter().enumerate() {
            self.owner = id;
            let declared = written.and_then(|written| self.typed(written, id.and(USE)));
            let own = values.get(index).and_then(|value| self.expression(value));
            let value = match values {
                [only] => self.share(only, *first.get_or_insert(own), index, ids.len()),
                _ => own,
            };
            match (id, written.and_then(Expression::type_name), declared.zip(value)) {
                (Some(id), ..) => self.out.set_value(id, declared.or(value)),
                (None, Some(name), Some((declared, value))) => {
                    self.assertion(name, declared, value)
                }
                _ => {}
            }
        }
    }

    /// `var _ I = (*T)(nil)` is how Go states that a type implements an interface.
    fn assertion(&mut self, name: Name, declared: PathId, value: PathId) {
        let (Path::Instance(interface), Path::Instance(class) | Path::Call(class)) =
            (self.out.path_at(declared), self.out.path_at(value))
        else {
            return;
        };
        let class = self.without_arguments(class);
        if let Some(id) = self.as_declared(class) {
            self.base(id, Inheritance::Implements, interface, name);
        } else if let Path::Global(_) = self.out.path_at(class) {
            let (edge_type, line) = (EdgeType::Implements, self.source.line(name.offset));
            self.out.link(class, Reference { owner: None, path: interface, edge_type, line });
        }
    }

    fn define_function(&mut self, id: DeclarationId, function: &Function<'a>) {
        self.owner = Some(id);
        let receiver = function.receiver.as_ref().map(|it| (it, self.receiver(&it.written)));
        self.declared_signature(id, &function.signature);
        if let Some((receiver, value)) = receiver {
            self.bind_field(receiver, value);
        }
        if self.reads_bodies {
            self.block(&function.body);
        }
    }
}
