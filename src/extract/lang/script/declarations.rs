//! Lowers variables, functions, classes, enums and namespaces.

use oxc_ast::ast::{self, Declaration as D};
use oxc_span::{GetSpan, Span};

use super::{lower::Lowering, *};

impl<'a> Lowering<'a> {
    pub fn declaration(&mut self, declaration: &'a D<'a>) -> NodeId {
        match declaration {
            D::TSInterfaceDeclaration(interface) => self.interface(interface),
            D::TSTypeAliasDeclaration(alias) => self.alias(alias),
            D::TSGlobalDeclaration(global) => {
                self.in_global = true;
                self.block(global.span, &global.body.body);
                self.in_global = false;
                NodeId::NONE
            }
            D::TSEnumDeclaration(declaration) => self.enumeration(declaration),
            _ if declaration.declare() || self.in_global => NodeId::NONE,
            D::VariableDeclaration(variables) => self.variables(variables),
            D::FunctionDeclaration(function) if function.body.is_some() => {
                self.plain_function(function)
            }
            D::ClassDeclaration(class) => self.class_declaration(class),
            D::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            D::TSImportEqualsDeclaration(import) => {
                if let ast::TSModuleReference::ExternalModuleReference(it) =
                    &import.module_reference
                {
                    let specifier = self.name(it.expression.value.as_str());
                    let binding = self.binding_of(&import.id);
                    self.declare(binding, Origin::Import(Import { specifier, name: None }));
                }
                NodeId::NONE
            }
            _ => NodeId::NONE,
        }
    }

    pub fn variables(&mut self, variables: &'a ast::VariableDeclaration<'a>) -> NodeId {
        let list = self.list(&variables.declarations, |this, variable| {
            let target = this.pattern(&variable.id);
            this.annotate(target, variable.type_annotation.as_deref());
            let value = this.optional(variable.init.as_ref());
            this.name_function(value, target);
            let node = this.add(variable.span, Node::Declare { target, value });
            this.set_origin(target, node);
            node
        });
        self.block_of(variables.span, list)
    }

    fn set_origin(&mut self, pattern: NodeId, declaration: NodeId) {
        match self.script[pattern] {
            Node::Local(binding) if self.script[binding].origin == Origin::Given => {
                self.binding(binding).origin = Origin::Declared(declaration);
            }
            Node::Property { value: inner, .. }
            | Node::Spread(inner)
            | Node::Default { target: inner, .. } => self.set_origin(inner, declaration),
            Node::Array(items) | Node::Object(items) => {
                for index in 0..items.len.get() {
                    self.set_origin(self.script[items][index], declaration);
                }
            }
            _ => {}
        }
    }

    pub fn declare_value(&mut self, span: Span, binding: BindingId, value: NodeId) -> NodeId {
        let target = self.add(span, Node::Local(binding));
        let node = self.add(span, Node::Declare { target, value });
        self.declare(binding, Origin::Declared(node));
        node
    }

    fn parameters(&mut self, parameters: &'a ast::FormalParameters<'a>) -> List {
        self.collect(|this| {
            for parameter in &parameters.items {
                let target = this.pattern(&parameter.pattern);
                this.annotate(target, parameter.type_annotation.as_deref());
                let node = this.with_default(target, parameter.initializer.as_deref());
                this.push(node);
            }
            this.push_rest(parameters.rest.as_ref().map(|rest| &rest.rest));
        })
    }

    pub fn arrow(&mut self, arrow: &'a ast::ArrowFunctionExpression<'a>) -> NodeId {
        self.function(arrow.span, None, true, |this| {
            let parameters = this.parameters(&arrow.params);
            let body = match &arrow.body {
                ast::ArrowFunctionBody::FunctionBody(body) => {
                    this.block(body.span, &body.statements)
                }
                expression => this.returning(arrow.span, expression.as_expression()),
            };
            (parameters, body)
        })
    }

    fn returning(&mut self, span: Span, value: Option<&'a ast::Expression<'a>>) -> NodeId {
        let value = self.optional(value);
        self.add(span, Node::Return(value))
    }

    pub fn plain_function(&mut self, function: &'a ast::Function<'a>) -> NodeId {
        let name = function.id.as_ref().map(|identifier| {
            let binding = self.binding_of(identifier);
            self.declare(binding, Origin::Function(self.next_function()));
            self.script[binding].name
        });
        self.function(function.span, name, false, |this| {
            let parameters = this.parameters(&function.params);
            let body = this.collect(|this| {
                function.params.items.iter().for_each(|it| this.push_parameter_property(it));
                function.body.iter().for_each(|body| this.push_statements(&body.statements));
            });
            (parameters, this.block_of(function.span, body))
        })
    }

    /// `constructor(private client)` assigns `this.client`.
    fn push_parameter_property(&mut self, parameter: &'a ast::FormalParameter<'a>) {
        let identifier = parameter.pattern.get_binding_identifier();
        let Some(identifier) = identifier.filter(|_| parameter.has_modifier()) else { return };
        let (span, binding) = (identifier.span, self.binding_of(identifier));
        let this = self.add(span, Node::This);
        let target = self.member_named(this, span, identifier.name.as_str());
        let value = self.add(span, Node::Local(binding));
        let node = self.add(span, Node::Assign { target, value });
        self.push(node);
    }

    pub fn class_declaration(&mut self, class: &'a ast::Class<'a>) -> NodeId {
        let parent = self.optional(class.heritage.as_ref().map(|heritage| &heritage.expression));
        let members = self.collect(|this| {
            for element in &class.body.body {
                let decorators = this.decorators(match element {
                    ast::ClassElement::MethodDefinition(method) => &method.decorators,
                    ast::ClassElement::PropertyDefinition(field) => &field.decorators,
                    _ => &[],
                });
                if let Some(member) = this.class_member(element) {
                    this.attach(member, decorators);
                    this.push(member);
                }
            }
        });
        let decorators = self.decorators(&class.decorators);
        let node = self.add(class.span, Node::Class { parent, members });
        self.attach(node, decorators);
        let Some(identifier) = &class.id else { return node };
        let binding = self.binding_of(identifier);
        self.declare_value(class.span, binding, node)
    }

    fn decorators(&mut self, decorators: &'a [ast::Decorator<'a>]) -> List {
        self.list(decorators, |this, decorator| this.expression(&decorator.expression))
    }

    pub fn class_expression(&mut self, class: &'a ast::Class<'a>) -> NodeId {
        let node = self.class_declaration(class);
        let Node::Declare { target, .. } = self.script[node] else { return node };
        self.sequence(class.span, &[node, target])
    }

    fn class_member(&mut self, element: &'a ast::ClassElement<'a>) -> Option<NodeId> {
        let (key, value, is_static) = match element {
            ast::ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                let (key, value) = (self.key(&method.key), self.plain_function(&method.value));
                self.name_function(value, key);
                let kind = match method.kind {
                    ast::MethodDefinitionKind::Get => PropertyKind::Getter,
                    ast::MethodDefinitionKind::Set => PropertyKind::Setter,
                    _ => PropertyKind::Value,
                };
                return Some(self.property_of_kind(key, value, kind, method.r#static));
            }
            ast::ClassElement::StaticBlock(block) => {
                let key = self.string(block.span, "");
                let value = self.function(block.span, None, false, |this| {
                    (List::default(), this.block(block.span, &block.body))
                });
                return Some(self.property_of_kind(key, value, PropertyKind::Field, true));
            }
            ast::ClassElement::PropertyDefinition(it) => (&it.key, &it.value, it.r#static),
            ast::ClassElement::AccessorProperty(it) => (&it.key, &it.value, it.r#static),
            _ => return None,
        };
        let key = self.key(key);
        let value = value.as_ref().map_or(NodeId::NONE, |value| {
            self.function(value.span(), None, false, |this| {
                let inner = this.expression(value);
                this.name_function(inner, key);
                (List::default(), this.add(value.span(), Node::Return(inner)))
            })
        });
        Some(self.property_of_kind(key, value, PropertyKind::Field, is_static))
    }

    fn enumeration(&mut self, declaration: &'a ast::TSEnumDeclaration<'a>) -> NodeId {
        let mut next = Some(0);
        let members = self.list(&declaration.body.members, |this, member| {
            let key = this.string(member.span, member.id.static_name().as_str());
            let value = match (&member.initializer, next) {
                (Some(initializer), _) => this.expression(initializer),
                (None, Some(number)) => this.integer(member.span, number),
                (None, None) => this.opaque(member.span, &[]),
            };
            next = match this.script[value] {
                Node::Integer(Unaligned(number)) => number.checked_add(1),
                _ => None,
            };
            this.property(key, value)
        });
        let value = self.add(declaration.span, Node::Object(members));
        let binding = self.binding_of(&declaration.id);
        self.declare_value(declaration.span, binding, value)
    }

    /// A namespace is its statements, then an object of what they export.
    fn namespace(&mut self, namespace: &'a ast::TSNamespaceDeclaration<'a>) -> NodeId {
        let ast::TSNamespaceDeclarationBody::TSModuleBlock(block) = &namespace.body else {
            return NodeId::NONE;
        };
        let span = namespace.span;
        let outer_exports = self.script.exports.len();
        let body = self.block(span, &block.body);
        let exports = self.script.exports.split_off(outer_exports);
        let members = self.list(exports, |this, export| {
            let key = this.add(span, Node::String(export.name));
            let value = this.add(span, Node::Local(export.binding));
            this.property(key, value)
        });
        let object = self.add(span, Node::Object(members));
        let value = self.sequence(span, &[body, object]);
        let binding = self.binding_of(&namespace.id);
        self.declare_value(span, binding, value)
    }
}

pub fn declared_names<'d, 'a>(declaration: &'d D<'a>) -> Vec<&'d ast::BindingIdentifier<'a>> {
    match declaration {
        D::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
        }
        _ => declaration.id().into_iter().collect(),
    }
}
