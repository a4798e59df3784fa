//! Go's package-level declarations, signatures and types.

use std::rc::Rc;

use gosyn::ast::{
    Comment, Declaration, Expression, Field, FieldList, FuncDecl, FuncType, Ident, TypeSpec,
};

use super::Front;
use crate::extract::{
    graph::{EdgeType, Inheritance, SymbolKind},
    lang::summary::{DeclarationId, Path, PathId, Reference},
};

/// A `var` or `const` line.
struct Values<'a> {
    ids: Vec<Option<DeclarationId>>,
    declared: Option<&'a Expression>,
    values: &'a [Expression],
}

impl<'a> Front<'a> {
    /// Every name is declared before any is used, and each type before its methods.
    pub(super) fn declarations(&mut self, declarations: &'a [Declaration]) {
        let (mut types, mut values, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        for declaration in declarations {
            match declaration {
                Declaration::Type(group) => {
                    let specs = group.specs.iter();
                    types.extend(specs.map(|spec| (self.declare_type(spec, &group.docs), spec)));
                }
                Declaration::Variable(group) => {
                    values.extend(group.specs.iter().map(|spec| Values {
                        ids: self.declare_values(
                            &spec.name,
                            SymbolKind::Variable,
                            [&group.docs, &spec.docs],
                        ),
                        declared: spec.typ.as_ref(),
                        values: &spec.values,
                    }))
                }
                Declaration::Const(group) => {
                    // A constant without a value repeats the one before it.
                    let mut declared = None;
                    for spec in &group.specs {
                        declared =
                            if spec.values.is_empty() { declared } else { spec.typ.as_ref() };
                        let ids = self.declare_values(
                            &spec.name,
                            SymbolKind::Constant,
                            [&group.docs, &spec.docs],
                        );
                        values.push(Values { ids, declared, values: &spec.values });
                    }
                }
                Declaration::Function(function) => functions.push(function),
            }
        }
        let functions: Vec<_> =
            functions.into_iter().map(|it| (self.declare_function(it), it)).collect();

        for (id, spec) in types {
            self.in_scope(|this| this.define_type(id, spec));
        }
        values.iter().for_each(|values| self.define_values(values));
        for (id, function) in functions {
            self.in_scope(|this| this.define_function(id, function));
        }
    }

    fn declare(
        &mut self,
        name: &Ident,
        kind: SymbolKind,
        end: usize,
        parent: Option<DeclarationId>,
    ) -> DeclarationId {
        self.out.declare(&name.name, kind, self.line(name.pos)..=self.line(end), parent)
    }

    fn declare_in_package(
        &mut self,
        name: &'a Ident,
        kind: SymbolKind,
        end: usize,
    ) -> DeclarationId {
        let id = self.declare(name, kind, end, None);
        let path = self.out.declared(id);
        self.bind(&name.name, Some(path));
        id
    }

    fn document(&mut self, id: DeclarationId, comments: &[Rc<Comment>]) {
        let mut opens_paragraph = true;
        for line in comments.iter().flat_map(|comment| comment.text.lines()) {
            self.out.doc_comment(id, line);
            let line = line.trim_start_matches(['/', '*', ' ', '\t']).trim_end();
            if let Some(reason) = line.strip_prefix("Deprecated:").filter(|_| opens_paragraph) {
                self.out.doc_tag(id, "deprecated", reason.trim_start());
            }
            opens_paragraph = line.is_empty();
        }
    }

    fn declare_type(&mut self, spec: &'a TypeSpec, group_docs: &[Rc<Comment>]) -> DeclarationId {
        let (kind, end) = match &spec.typ {
            Expression::TypeStruct(body) => (SymbolKind::Struct, body.pos.1),
            Expression::TypeInterface(body) => {
                (SymbolKind::Interface, body.methods.pos.map_or(body.pos, |(_, end)| end))
            }
            _ => (SymbolKind::Type, spec.name.pos),
        };
        let id = self.declare_in_package(&spec.name, kind, end);
        self.document(id, group_docs);
        self.document(id, &spec.docs);
        id
    }

    fn declare_values(
        &mut self,
        names: &'a [Ident],
        kind: SymbolKind,
        docs: [&[Rc<Comment>]; 2],
    ) -> Vec<Option<DeclarationId>> {
        let declare = |name: &'a Ident| {
            let id = (name.name != "_").then(|| self.declare_in_package(name, kind, name.pos))?;
            docs.iter().for_each(|comments| self.document(id, comments));
            Some(id)
        };
        names.iter().map(declare).collect()
    }

    fn declare_function(&mut self, function: &'a FuncDecl) -> DeclarationId {
        let end = function.body.as_ref().map_or(function.name.pos, |body| body.pos.1);
        let id = match receiver(function).and_then(|receiver| type_name(&receiver.typ)) {
            Some(owner) => {
                let path = self.names.get(&*owner.name).copied().flatten();
                let parent = path.and_then(|path| self.as_declared(path));
                let id = self.declare(&function.name, SymbolKind::Method, end, parent);
                if parent.is_none() {
                    self.out.receiver(id, &owner.name);
                }
                id
            }
            None => self.declare_in_package(&function.name, SymbolKind::Function, end),
        };
        self.document(id, &function.docs);
        id
    }

    /// The type of this file that a path names.
    fn as_declared(&self, path: PathId) -> Option<DeclarationId> {
        match self.out.path_at(path) {
            Path::Declared(id) if self.out.declaration(id).kind.is_type() => Some(id),
            _ => None,
        }
    }

    fn define_type(&mut self, id: DeclarationId, spec: &'a TypeSpec) {
        self.owner = Some(id);
        self.type_parameters(&spec.params);
        match &spec.typ {
            Expression::TypeStruct(body) => {
                for field in &body.fields {
                    let value = self.typed(&field.typ, None);
                    let embedded = self.embed(id, field);
                    for name in field.name.iter().chain(embedded) {
                        let member = self.declare(name, SymbolKind::Field, name.pos, Some(id));
                        self.document(member, &field.comments);
                        self.out.set_value(member, value);
                    }
                }
            }
            Expression::TypeInterface(body) => {
                for method in &body.methods.list {
                    self.embed(id, method);
                    let ([name], Expression::TypeFunction(signature)) =
                        (&method.name[..], &method.typ)
                    else {
                        continue;
                    };
                    let member = self.declare(name, SymbolKind::Method, name.pos, Some(id));
                    self.document(member, &method.comments);
                    self.owner = Some(member);
                    let result = self.in_scope(|this| this.signature(signature));
                    self.out.set_value(member, result);
                }
            }
            underlying => {
                let value = match underlying {
                    Expression::TypeFunction(signature) => {
                        self.signature(signature).map(|it| self.out.path(Path::Function(it)))
                    }
                    _ => self.typed(underlying, None),
                };
                self.out.set_value(id, value);
            }
        }
    }

    /// An embedded type is a base. Gives its name.
    fn embed(&mut self, owner: DeclarationId, field: &'a Field) -> Option<&'a Ident> {
        let name = type_name(&field.typ).filter(|_| field.name.is_empty())?;
        let value = self.typed(&field.typ, None);
        if let Some(Path::Instance(base)) = value.map(|value| self.out.path_at(value)) {
            self.base(owner, Inheritance::Extends, base, name);
        }
        Some(name)
    }

    fn base(&mut self, owner: DeclarationId, relation: Inheritance, base: PathId, name: &Ident) {
        let full_name = match self.out.imported(base) {
            Some((package, name)) => format!("{package}.{name}"),
            None => name.name.clone(),
        };
        self.out.base(owner, relation, base, &full_name, self.line(name.pos));
    }

    fn define_values(&mut self, spec: &Values<'a>) {
        let declared = spec.declared.and_then(|declared| self.typed(declared, None));
        for (index, &id) in spec.ids.iter().enumerate() {
            self.owner = id;
            let value = spec.values.get(index).and_then(|value| self.expression(value));
            match id {
                Some(id) => self.out.set_value(id, declared.or(value)),
                None => _ = self.assertion(spec.declared, declared, value),
            }
        }
    }

    /// `var _ I = (*T)(nil)` is how Go states that a type implements an interface.
    fn assertion(
        &mut self,
        written: Option<&Expression>,
        declared: Option<PathId>,
        value: Option<PathId>,
    ) -> Option<()> {
        let Path::Instance(interface) = self.out.path_at(declared?) else { return None };
        let (Path::Instance(class) | Path::Call(class)) = self.out.path_at(value?) else {
            return None;
        };
        let name = type_name(written?)?;
        match (self.as_declared(class), self.out.path_at(class)) {
            (Some(id), _) => self.base(id, Inheritance::Implements, interface, name),
            (None, Path::Global(_)) => {
                let (edge_type, line) = (EdgeType::Implements, self.line(name.pos));
                self.out.link(class, Reference { owner: None, path: interface, edge_type, line });
            }
            _ => {}
        }
        Some(())
    }

    fn define_function(&mut self, id: DeclarationId, function: &'a FuncDecl) {
        self.owner = Some(id);
        if let Some(receiver) = receiver(function) {
            let value = self.typed(&receiver.typ, None);
            receiver.name.iter().for_each(|name| self.bind(&name.name, value));
        }
        let result = self.signature(&function.typ);
        self.out.set_value(id, result);
        if let (Some(body), true) = (&function.body, self.reads_bodies) {
            self.block(&body.list);
        }
    }

    fn type_parameters(&mut self, parameters: &'a FieldList) {
        for parameter in &parameters.list {
            let constraint = self.typed(&parameter.typ, None);
            parameter.name.iter().for_each(|name| self.bind(&name.name, constraint));
        }
    }

    /// Binds the parameters and named results, and gives the first result.
    pub(super) fn signature(&mut self, signature: &'a FuncType) -> Option<PathId> {
        self.type_parameters(&signature.typ_params);
        let (parameters, results) = (&signature.params.list, &signature.result.list);
        let fields = (parameters.iter().map(|field| (field, EdgeType::ParamType)))
            .chain(results.iter().map(|field| (field, EdgeType::ReturnType)));
        // All types are read first, since a parameter may have the name of a package.
        let typed: Vec<_> =
            fields.map(|(field, edge)| (field, self.typed(&field.typ, Some(edge)))).collect();
        for &(field, value) in &typed {
            field.name.iter().for_each(|name| self.bind(&name.name, value));
        }
        typed.get(parameters.len())?.1
    }

    /// A value of the type. Each named type in it gives an edge of type `edge`.
    pub(super) fn typed(
        &mut self,
        written: &'a Expression,
        edge: Option<EdgeType>,
    ) -> Option<PathId> {
        let element = match written {
            Expression::Ident(_) | Expression::Selector(_) => {
                let class = self.expression(written)?;
                if let (Some(edge_type), Some(name)) = (edge, type_name(written)) {
                    self.refer(edge_type, class, name.pos);
                }
                return Some(self.out.instance(class));
            }
            Expression::Index(generic) => {
                self.typed(&generic.index, edge.filter(|&it| it != EdgeType::Instantiation));
                return self.typed(&generic.left, edge);
            }
            Expression::IndexList(generic) => {
                for argument in &generic.indices {
                    self.typed(argument, edge.filter(|&it| it != EdgeType::Instantiation));
                }
                return self.typed(&generic.left, edge);
            }
            Expression::List(arguments) => {
                arguments.iter().for_each(|argument| _ = self.typed(argument, edge));
                return None;
            }
            Expression::TypeFunction(function) => {
                function.params.list.iter().for_each(|field| _ = self.typed(&field.typ, edge));
                let results: Vec<_> =
                    function.result.list.iter().map(|it| self.typed(&it.typ, edge)).collect();
                return Some(self.out.path(Path::Function((*results.first()?)?)));
            }
            Expression::TypeMap(map) => {
                self.typed(&map.key, edge);
                &map.val
            }
            Expression::TypeArray(array) => &array.typ,
            Expression::TypeSlice(slice) => &slice.typ,
            Expression::TypeChannel(channel) => &channel.typ,
            Expression::Ellipsis(rest) => rest.elt.as_ref()?,
            _ => return self.typed(pointee(written)?, edge),
        };
        let element = self.typed(element, edge)?;
        Some(self.out.path(Path::List(element)))
    }
}

fn receiver(function: &FuncDecl) -> Option<&Field> {
    function.recv.as_ref()?.list.first()
}

/// The `T` of `*T` or `(T)`.
fn pointee(written: &Expression) -> Option<&Expression> {
    match written {
        Expression::TypePointer(pointer) => Some(&pointer.typ),
        Expression::Star(pointer) => Some(&pointer.right),
        Expression::Paren(inner) => Some(&inner.expr),
        Expression::Operation(unary) if unary.y.is_none() => Some(&unary.x),
        _ => None,
    }
}

/// The `T` of `*p.T[A]`.
pub(super) fn type_name(written: &Expression) -> Option<&Ident> {
    match written {
        Expression::Ident(name) => Some(name),
        Expression::Selector(qualified) => Some(&qualified.sel),
        Expression::Index(generic) => type_name(&generic.left),
        Expression::IndexList(generic) => type_name(&generic.left),
        _ => type_name(pointee(written)?),
    }
}
