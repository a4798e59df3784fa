//! Fields, methods and constructors.

use std::mem;

use super::{
    Exits, Front, Local,
    nodes::{Kind, Node, Role},
    some,
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, PathId, SymbolKind, doc_tags,
    java::{Access, Modifiers, Step},
};

/// Nearly every method has these, and they say nothing about its design.
const ROUTINE_TAGS: [&str; 4] = ["param", "return", "throws", "exception"];

/// What a class declares, for the members that a compiler adds to it.
#[derive(Default)]
pub(super) struct Members<'a> {
    pub superclass: Option<(PathId, Node<'a>)>,
    pub fields: Vec<Variable<'a>>,
    pub methods: Vec<Method<'a>>,
    pub classes: Vec<(DeclarationId, Node<'a>)>,
}

/// A field or a parameter.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    /// The node that holds its modifiers.
    pub declaration: Node<'a>,
    pub name: Node<'a>,
    pub value: PathId,
    pub is_initialised: bool,
    pub field: Option<DeclarationId>,
}

pub(super) struct Method<'a> {
    pub node: Node<'a>,
    pub name: Node<'a>,
    pub parameters: Vec<Variable<'a>>,
    pub result: PathId,
}

impl<'a> Front<'a> {
    /// Reads a class's body, or a whole file.
    pub(super) fn members(&mut self, body: Node<'a>, members: &mut Members<'a>) {
        let mut docs = "";
        for node in body.all_children() {
            match node.kind() {
                Kind::Comment => {
                    docs = Some(node.text()).filter(|it| it.starts_with("/**")).unwrap_or(docs);
                    continue;
                }
                Kind::PackageDeclaration => {
                    self.package = node.last().map(Node::dotted).unwrap_or_default().into();
                    self.out.namespace(&self.package);
                }
                Kind::ImportDeclaration => self.import(node),
                Kind::ClassDeclaration
                | Kind::RecordDeclaration
                | Kind::EnumDeclaration
                | Kind::Interface => members.classes.extend(self.class(node, docs).zip(Some(node))),
                Kind::Field => self.fields(node, docs, members),
                Kind::EnumConstant => self.enum_constant(node, docs),
                Kind::Method
                | Kind::ConstructorDeclaration
                | Kind::CompactConstructorDeclaration => {
                    let method = self.method(node, docs, members);
                    members.methods.extend(method);
                }
                _ => self.visit(node),
            }
            docs = "";
        }
        // A package's annotations come before the imports that they need.
        if let Some(package) = body.find(Kind::PackageDeclaration) {
            self.annotations(package.children(), None);
        }
    }

    pub(super) fn doc_tags(&mut self, owner: DeclarationId, comment: &str) {
        for (tag, text) in doc_tags(comment).filter(|(tag, _)| !ROUTINE_TAGS.contains(tag)) {
            self.out.doc_tag(owner, &tag.to_lowercase(), text);
        }
    }

    fn fields(&mut self, node: Node<'a>, mut docs: &str, members: &mut Members<'a>) {
        let mut modifiers = self.modifiers(node);
        modifiers.is_static |= self.within.is_interface;
        let is_constant =
            self.within.is_interface || (modifiers.is_static && node.has(Kind::Final));
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Field };
        // In `@A T a, b`, what the names share is read once, as the first one's.
        let mut shared = None;
        for declarator in node.each(Role::Declarator) {
            let Some(name) = declarator.first() else { continue };
            let field = self.declare(name.text(), kind, self.lines(name, declarator), modifiers);
            self.doc_tags(field, mem::take(&mut docs));
            let initial = declarator.child(Role::Value);
            let value = self.inside(field, |this| {
                let written = *shared.get_or_insert_with(|| {
                    this.annotations(node.modifiers(), Some(field));
                    this.value_of(node.child(Role::Type), EdgeType::Reference)
                });
                let value = this.with_dimensions(written, declarator);
                this.expression(initial, Some(value));
                value
            });
            self.out.set_value(field, Some(value));
            if let Some(initial) = initial.filter(|_| is_constant) {
                self.keep_constant(field, initial);
            }
            let (is_initialised, field) = (initial.is_some(), Some(field));
            members.fields.push(Variable { declaration: node, name, value, is_initialised, field });
        }
    }

    fn enum_constant(&mut self, node: Node<'a>, docs: &str) {
        let (Some(name), Some(class)) = (node.child(Role::Name), self.within.class) else { return };
        let modifiers = Modifiers { access: Access::Open, is_static: true, ..Modifiers::default() };
        let lines = self.lines(name, node);
        let constant = self.declare(name.text(), SymbolKind::Constant, lines, modifiers);
        self.doc_tags(constant, docs);
        let value = self.out.this(class);
        self.out.set_value(constant, Some(value));
        self.inside(constant, |this| {
            this.annotations(node.modifiers(), Some(constant));
            let constructor = this.step(Step::Constructor(value));
            let chosen = this.given(constructor, node, None);
            this.refer(EdgeType::Reference, chosen, name);
            if let Some(body) = node.child(Role::Body) {
                let enum_name = this.out.text(this.out.declaration(class).name).to_owned();
                let base = this.out.declared(class);
                this.anonymous_class(base, &enum_name, body);
            }
        });
    }

    fn method(&mut self, node: Node<'a>, docs: &str, members: &Members<'a>) -> Option<Method<'a>> {
        let (name, body) = (node.child(Role::Name)?, node.child(Role::Body));
        let is_constructor = node.kind() != Kind::Method;
        let modifiers =
            Modifiers { is_abstract: body.is_none(), is_constructor, ..self.modifiers(node) };
        let kind = self.within.class.map_or(SymbolKind::Function, |_| SymbolKind::Method);
        let method = self.declare(name.text(), kind, self.lines(name, node), modifiers);
        self.doc_tags(method, docs);
        self.inside(method, |this| {
            this.annotations(node.modifiers(), Some(method));
            let type_parameters = this.type_parameters(method, node);
            let result = if is_constructor {
                this.own_type()
            } else {
                let written = this.value_of(node.child(Role::Type), EdgeType::ReturnType);
                this.with_dimensions(written, node)
            };
            this.out.set_value(method, Some(result));
            let parameters = match node.kind() {
                Kind::CompactConstructorDeclaration => members.fields_of_record().collect(),
                _ => this.parameters(node, EdgeType::ParamType),
            };
            this.signature(method, type_parameters, &parameters);
            for parameter in &parameters {
                let value = this.value_inside(parameter);
                this.bound.bind(Local::Variable(parameter.name.text()), value);
            }
            // What is left without a role is its modifiers, its annotations and what it throws.
            for rest in node.children().filter(|it| it.role().is_none()) {
                match rest.kind() {
                    Kind::Annotation => this.visit(rest),
                    _ => drop(this.value_of(Some(rest), EdgeType::Reference)),
                }
            }
            let exits = Exits { expected: Some(result), values: Vec::new() };
            let outer = mem::replace(&mut this.returns, exits);
            this.expression(body.or(node.child(Role::Value)), None);
            this.returns = outer;
            if let Some(default) = node.child(Role::Value) {
                this.keep_constant(method, default);
            }
            Some(Method { node, name, parameters, result })
        })
    }

    /// Each parameter's value is that of one argument.
    pub(super) fn parameters(&mut self, node: Node<'a>, edge_type: EdgeType) -> Vec<Variable<'a>> {
        let parameter = |declaration: Node<'a>| {
            self.annotations(declaration.modifiers().chain(declaration.children()), None);
            let (written, name) = match declaration.kind() {
                Kind::SpreadParameter => (
                    declaration.children().find(|it| it.kind() != Kind::Modifiers),
                    declaration.find(Kind::VariableDeclarator)?.first()?,
                ),
                _ => (declaration.child(Role::Type), declaration.child(Role::Name)?),
            };
            let value = self.value_of(written, edge_type);
            let value = self.with_dimensions(value, declaration);
            Some(Variable { declaration, name, value, is_initialised: false, field: None })
        };
        node.each(Role::Parameters).filter_map(parameter).collect()
    }

    /// What a parameter holds in the body: an array, if it is variadic.
    pub(super) fn value_inside(&mut self, parameter: &Variable) -> PathId {
        if parameter.is_variadic() { self.out.list(parameter.value) } else { parameter.value }
    }

    pub(super) fn signature(&mut self, method: DeclarationId, generics: usize, takes: &[Variable]) {
        let values: Vec<_> = takes.iter().map(|it| it.value).collect();
        let is_variadic = takes.last().is_some_and(Variable::is_variadic);
        self.out.signature(method, generics, &some(&values), is_variadic);
    }

    /// A value of the class being read, with its own type parameters as its arguments.
    pub(super) fn own_type(&mut self) -> PathId {
        let Some(class) = self.within.class else { return self.unknown };
        let declared = self.out.declared(class);
        let bounds = &self.unit.bounds;
        let found = bounds[bounds.partition_point(|it| it.0 < class)..].first();
        let Some(&(_, bounds)) = found.filter(|it| it.0 == class) else {
            return self.out.instance(declared);
        };
        let own = |position| Some(self.out.type_parameter(declared, position, None));
        let arguments: Vec<_> = (0..bounds.count()).map(own).collect();
        let generic = self.out.generic(declared, &arguments);
        self.out.instance(generic)
    }
}

impl<'a> Members<'a> {
    pub fn fields_of_record(&self) -> impl Iterator<Item = Variable<'a>> {
        self.fields.iter().copied().filter(|field| field.declaration.kind() != Kind::Field)
    }
}

impl Variable<'_> {
    fn is_variadic(&self) -> bool {
        // After an annotation, the dots were parsed as brackets.
        self.declaration.kind() == Kind::SpreadParameter
            || self.declaration.child(Role::Type).is_some_and(|it| it.text().ends_with(".."))
    }
}
