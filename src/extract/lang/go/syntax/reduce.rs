//! Turns the parser's nodes into declarations, statements and expressions.

use std::mem;

use itertools::Itertools;

use super::{
    Binding, Expression, Field, File, Function, Import, Name, Signature, Statement, TypeSpec,
    ValueSpec,
    nodes::{Entry, Kind, Role, entries},
};
use crate::{
    extract::lang::{Source, flat_tree::Subtree},
    facts::Diagnostic,
};

/// How much of the end of a doc comment is read.
const MAX_DOC_BYTES: usize = 16 << 10;

/// The declarations that could be read, and the first error.
pub fn parse<'a>(source: &Source<'a>) -> (File<'a>, Option<Diagnostic>) {
    let (entries, error) = entries(source);
    let mut file = File::default();
    for node in (Node { text: source.text, entries: &entries }).children() {
        match node.kind() {
            Kind::PackageClause => {
                file.package = node.children().next().map_or("", |it| it.name().text)
            }
            Kind::ImportSpec => file.imports.extend(node.import()),
            Kind::Function => file.functions.extend(node.function()),
            Kind::Group => {
                let docs = node.docs();
                node.children().for_each(|spec| file.add_spec(docs, spec));
            }
            _ => {}
        }
    }
    (file, error)
}

impl<'a> File<'a> {
    /// One line of a `type`, `var` or `const` declaration.
    fn add_spec(&mut self, group_docs: &'a str, spec: Node<'a, '_>) {
        let (docs, end) = ([group_docs, spec.docs()], spec.last_offset());
        if spec.kind() != Kind::TypeSpec {
            let is_constant = spec.kind() == Kind::ConstSpec;
            self.values.push(ValueSpec { docs, is_constant, binding: spec.binding(), end });
        } else if let Some(name) = spec.child(Role::Name).map(Node::name) {
            let parameters = spec.fields(Role::TypeParameters);
            let underlying = expression(spec.child(Role::Type));
            self.types.push(TypeSpec { docs, name, parameters, underlying, end });
        }
    }
}

type Node<'a, 'e> = Subtree<'a, 'e, Kind, Role>;

/// A part that is missing after an error refers to nothing.
fn expression<'a>(node: Option<Node<'a, '_>>) -> Expression<'a> {
    node.map_or(Expression::Operands(Vec::new()), Node::expression)
}

fn boxed<'a>(node: Option<Node<'a, '_>>) -> Box<Expression<'a>> {
    Box::new(expression(node))
}

impl<'a> Node<'a, '_> {
    fn name(self) -> Name<'a> {
        Name { text: self.written(), offset: self.entries[0].start }
    }

    fn names(self, role: Role) -> Vec<Name<'a>> {
        self.all(role).map(Self::name).collect()
    }

    /// The comments on the lines just above, if the node opens its line.
    fn docs(self) -> &'a str {
        let before = self.text.get(..self.entries[0].start as usize).unwrap_or_default();
        let before =
            &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_DOC_BYTES))..];
        let Some(above) = before.trim_end_matches([' ', '\t']).strip_suffix('\n') else {
            return "";
        };
        if above.trim_end_matches([' ', '\t', '\r']).ends_with("*/") {
            return above.rfind("/*").map_or("", |start| &above[start..]);
        }
        let comments = above.rsplit('\n').take_while(|line| line.trim_start().starts_with("//"));
        let length: usize = comments.map(|line| line.len() + 1).sum();
        &above[above.len() - length.saturating_sub(1)..]
    }

    fn import(self) -> Option<Import<'a>> {
        let Name { text, offset } = self.child(Role::Path)?.name();
        let alias = self.child(Role::Name).map(|alias| alias.name().text);
        Some(Import { alias, path: Name { text: text.trim_matches(['"', '`']), offset } })
    }

    fn function(self) -> Option<Function<'a>> {
        Some(Function {
            docs: self.docs(),
            receiver: self.fields(Role::Receiver).pop(),
            name: self.child(Role::Name)?.name(),
            signature: self.signature(),
            body: self.body(),
            end: self.last_offset(),
        })
    }

    fn signature(self) -> Signature<'a> {
        Signature {
            type_parameters: self.fields(Role::TypeParameters),
            parameters: self.fields(Role::Parameters),
            results: self.fields(Role::Result),
            is_variadic: self.has(Kind::VariadicParameterDeclaration),
        }
    }

    fn fields(self, role: Role) -> Vec<Field<'a>> {
        let mut fields = self.all(role).map(Self::field).collect_vec();
        // In a long `a, b, c T`, the parser takes the first names for types.
        if fields.iter().any(|field| !field.names.is_empty()) {
            for field in fields.iter_mut().filter(|field| field.names.is_empty()) {
                field.names.extend(mem::replace(&mut field.written, expression(None)).as_name());
            }
        }
        fields
    }

    fn field(self) -> Field<'a> {
        let written = match self.kind() {
            Kind::Field => expression(self.child(Role::Type)),
            Kind::VariadicParameterDeclaration => Expression::Collection {
                key: None,
                element: boxed(self.child(Role::Type)),
                is_channel: false,
            },
            Kind::MethodElem => Expression::Function(Box::new(self.signature()), Vec::new()),
            _ => return Field { docs: "", names: Vec::new(), written: self.expression() },
        };
        Field { docs: self.docs(), names: self.names(Role::Name), written }
    }

    fn binding(self) -> Binding<'a> {
        Binding {
            names: self.names(Role::Name),
            declared: self.child(Role::Type).map(Self::expression),
            values: self.all(Role::Value).map(Self::expression).collect(),
        }
    }

    fn body(self) -> Vec<Statement<'a>> {
        self.child(Role::Body).map(Self::statements).unwrap_or_default()
    }

    fn statements(self) -> Vec<Statement<'a>> {
        let mut statements = Vec::new();
        self.children().for_each(|child| child.statement(&mut statements));
        statements
    }

    fn statement(self, out: &mut Vec<Statement<'a>>) {
        match self.kind() {
            Kind::Scope => out.push(Statement::Scope(self.statements())),
            Kind::Group => out.extend(self.children().map(|spec| Statement::Bind(spec.binding()))),
            Kind::Assignment if self.has(Kind::Define) => {
                let values = self.all(Role::Right).map(Self::expression).collect();
                out.push(Statement::Bind(Binding {
                    names: self.names(Role::Left),
                    declared: None,
                    values,
                }));
            }
            Kind::RangeClause if self.has(Kind::Define) => {
                out.push(Statement::Range(
                    self.names(Role::Left),
                    expression(self.child(Role::Right)),
                ));
            }
            Kind::Assignment | Kind::RangeClause => out.append(&mut self.statements()),
            Kind::TypeSwitchStatement => out.push(self.type_switch()),
            Kind::Literal | Kind::Define | Kind::Arrow => {}
            _ => out.push(Statement::Evaluate(self.expression())),
        }
    }

    fn type_switch(self) -> Statement<'a> {
        let (alias, mut scope) = (self.names(Role::Alias), Vec::new());
        for child in self.children() {
            if child.is(Role::Value) {
                let (names, values) = (alias.clone(), vec![child.expression()]);
                scope.push(Statement::Bind(Binding { names, declared: None, values }));
            } else if child.kind() == Kind::TypeCase {
                let mut clause = Vec::new();
                if let Ok(only) = child.all(Role::Type).exactly_one() {
                    let (names, declared) = (alias.clone(), Some(only.expression()));
                    clause.push(Statement::Bind(Binding { names, declared, values: Vec::new() }));
                }
                let is_bound = !clause.is_empty();
                child
                    .children()
                    .filter(|it| !(is_bound && it.is(Role::Type)))
                    .for_each(|it| it.statement(&mut clause));
                scope.push(Statement::Scope(clause));
            } else if !child.is(Role::Alias) {
                child.statement(&mut scope);
            }
        }
        Statement::Scope(scope)
    }

    fn expression(self) -> Expression<'a> {
        let mut parts = self.children().filter(|part| part.kind() != Kind::Arrow);
        match self.kind() {
            Kind::Name => Expression::Name(self.name()),
            Kind::Selector => match (parts.next(), parts.next()) {
                (owner, Some(name)) => Expression::Selector(boxed(owner), name.name()),
                _ => expression(None),
            },
            Kind::Call => {
                let named = parts.next();
                let (mut callee, offset) = (boxed(named), named.map_or(0, Self::last_offset));
                let type_arguments =
                    self.all(Role::TypeArguments).map(Self::expression).collect_vec();
                if !type_arguments.is_empty() {
                    callee = Box::new(Expression::Index(callee, type_arguments));
                }
                let arguments = parts.filter(|part| !part.is(Role::TypeArguments));
                Expression::Call(callee, arguments.map(Self::expression).collect(), offset)
            }
            Kind::Index => {
                Expression::Index(boxed(parts.next()), parts.map(Self::expression).collect())
            }
            Kind::SliceExpression => {
                Expression::Slice(boxed(parts.next()), parts.map(Self::expression).collect())
            }
            Kind::TypeAssertionExpression => {
                Expression::Assertion(boxed(parts.next()), boxed(parts.next()))
            }
            Kind::CompositeLiteral => {
                let written = Some(boxed(parts.next()));
                Expression::Composite(written, parts.next().map(Self::elements).unwrap_or_default())
            }
            Kind::LiteralValue => Expression::Composite(None, self.elements()),
            Kind::FunctionValue => Expression::Function(Box::new(self.signature()), self.body()),
            Kind::Bracketed => Expression::Bracketed(boxed(parts.next())),
            Kind::Unary if self.has(Kind::Arrow) => Expression::Receive(boxed(parts.next())),
            Kind::Unary => Expression::Unary(boxed(parts.next())),
            kind @ (Kind::Collection | Kind::ChannelType) => {
                let key = self.child(Role::Key).map(|key| boxed(Some(key)));
                let is_channel = kind == Kind::ChannelType;
                Expression::Collection { key, element: boxed(parts.last()), is_channel }
            }
            Kind::StructType => Expression::Struct(parts.map(Self::field).collect()),
            Kind::InterfaceType => {
                // The members of a union are not embedded.
                let is_in_union = |part: &Self| {
                    let Entry { start, end, .. } = part.entries[0];
                    self.text[..start as usize].trim_end().ends_with(['|', '~'])
                        || self.text[end as usize..].trim_start().starts_with('|')
                };
                Expression::Interface(
                    parts.filter(|part| !is_in_union(part)).map(Self::field).collect(),
                )
            }
            _ => Expression::Operands(parts.map(Self::expression).collect()),
        }
    }

    fn elements(self) -> Vec<(Option<Expression<'a>>, Expression<'a>)> {
        let element = |node: Self| match node.kind() {
            Kind::KeyedElement => {
                (node.child(Role::Key).map(Self::expression), expression(node.child(Role::Value)))
            }
            _ => (None, node.expression()),
        };
        self.children().map(element).collect()
    }
}
