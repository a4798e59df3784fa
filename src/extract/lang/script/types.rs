//! Lowers as much of TypeScript's types as names the members of an object or the class of a value.

use oxc_ast::ast::{self, TSType as T};
use oxc_span::{GetSpan, Span};

use super::{lower::Lowering, *};

impl<'a> Lowering<'a> {
    pub fn interface(&mut self, interface: &'a ast::TSInterfaceDeclaration<'a>) -> NodeId {
        let parts = self.collect(|this| {
            for parent in &interface.extends {
                let parent = this.type_name(&parent.type_name, parent.type_arguments.as_deref());
                this.push(parent);
            }
            let own = this.object_type(interface.span, &interface.body.body);
            this.push(own);
        });
        let node = match self.script[parts] {
            [own] => own,
            _ => self.add(interface.span, Node::Intersection(parts)),
        };
        self.declare_type(&interface.id, interface.type_parameters.as_deref(), node)
    }

    pub fn alias(&mut self, alias: &'a ast::TSTypeAliasDeclaration<'a>) -> NodeId {
        let node = self.type_node(&alias.type_annotation);
        self.declare_type(&alias.id, alias.type_parameters.as_deref(), node)
    }

    fn declare_type(
        &mut self,
        name: &'a ast::BindingIdentifier<'a>,
        parameters: Option<&'a ast::TSTypeParameterDeclaration<'a>>,
        node: NodeId,
    ) -> NodeId {
        let parameters = parameters.into_iter().flat_map(|parameters| &parameters.params);
        let parameters = self.list(parameters, |this, parameter| {
            let binding = this.binding_of(&parameter.name);
            this.add(parameter.span, Node::Local(binding))
        });
        let (binding, is_global) = (self.binding_of(name), self.in_global);
        self.script.types.push(TypeDeclaration { binding, parameters, node, is_global });
        NodeId::NONE
    }

    pub fn annotate(&mut self, target: NodeId, declared: Option<&'a ast::TSTypeAnnotation<'a>>) {
        if let Node::Local(binding) = self.script[target]
            && let Some(declared @ T::TSTypeReference(_)) = declared.map(|it| &it.type_annotation)
        {
            self.binding(binding).annotation = self.type_node(declared);
        }
    }

    pub fn type_list(&mut self, types: Option<&'a ast::TSTypeParameterInstantiation<'a>>) -> List {
        self.list(types.into_iter().flat_map(|types| &types.params), Self::type_node)
    }

    fn annotation(&mut self, declared: Option<&'a ast::TSTypeAnnotation<'a>>) -> NodeId {
        declared.map_or(NodeId::NONE, |declared| self.type_node(&declared.type_annotation))
    }

    /// A type that names nothing, such as `string`, is [`NodeId::NONE`].
    fn type_node(&mut self, declared: &'a T<'a>) -> NodeId {
        let span = declared.span();
        self.nested(span, |this| {
            let node = match declared {
                T::TSTypeReference(it) => {
                    return this.type_name(&it.type_name, it.type_arguments.as_deref());
                }
                T::TSTypeLiteral(literal) => return this.object_type(span, &literal.members),
                T::TSParenthesizedType(inner) => return this.type_node(&inner.type_annotation),
                T::TSFunctionType(function) => return this.signature(&function.params),
                T::TSUnionType(union) => Node::Union(this.list(&union.types, Self::type_node)),
                T::TSIntersectionType(it) => {
                    Node::Intersection(this.list(&it.types, Self::type_node))
                }
                T::TSLiteralType(it) => match &it.literal {
                    ast::TSLiteral::StringLiteral(text) => {
                        return this.string(span, text.value.as_str());
                    }
                    ast::TSLiteral::TemplateLiteral(template) => return this.template(template),
                    _ => return NodeId::NONE,
                },
                T::TSTemplateLiteralType(template) => Node::Template(this.collect(|this| {
                    for (index, quasi) in template.quasis.iter().enumerate() {
                        let text = this.string(span, quasi.value.raw.as_str());
                        this.push(text);
                        if let Some(part) = template.types.get(index) {
                            let part = this.type_node(part);
                            this.push(part);
                        }
                    }
                })),
                T::TSIndexedAccessType(it) => Node::Index {
                    object: this.type_node(&it.object_type),
                    key: this.type_node(&it.index_type),
                },
                T::TSTypeOperatorType(it) if it.operator == ast::TSTypeOperatorOperator::Keyof => {
                    Node::KeyOf(this.type_node(&it.type_annotation))
                }
                T::TSMappedType(mapped) => {
                    Node::Mapped { keys: this.type_node(&mapped.constraint) }
                }
                T::TSTypeQuery(query) => match query.expr_name.as_ts_type_name() {
                    Some(name) => Node::TypeOf(this.qualified_name(name)),
                    None => return NodeId::NONE,
                },
                T::TSImportType(import) => {
                    let Some(ast::TSImportTypeQualifier::Identifier(name)) = &import.qualifier
                    else {
                        return NodeId::NONE;
                    };
                    let specifier = this.string(span, import.source.value.as_str());
                    let module = this.add(span, Node::Import(specifier));
                    Node::TypeName {
                        name: this.member_named(module, span, name.name.as_str()),
                        arguments: this.type_list(import.type_arguments.as_deref()),
                    }
                }
                _ => return NodeId::NONE,
            };
            this.add(span, node)
        })
    }

    fn type_name(
        &mut self,
        name: &'a ast::TSTypeName<'a>,
        arguments: Option<&'a ast::TSTypeParameterInstantiation<'a>>,
    ) -> NodeId {
        let node = Node::TypeName {
            name: self.qualified_name(name),
            arguments: self.type_list(arguments),
        };
        self.add(name.span(), node)
    }

    fn qualified_name(&mut self, name: &'a ast::TSTypeName<'a>) -> NodeId {
        match name {
            ast::TSTypeName::IdentifierReference(identifier) => self.reference(identifier),
            ast::TSTypeName::QualifiedName(name) => {
                let object = self.nested(name.span, |this| this.qualified_name(&name.left));
                self.member_named(object, name.right.span, name.right.name.as_str())
            }
            ast::TSTypeName::ThisExpression(this) => self.add(this.span, Node::This),
        }
    }

    fn object_type(&mut self, span: Span, members: &'a [ast::TSSignature<'a>]) -> NodeId {
        let members = self.collect(|this| {
            for member in members {
                let node = match member {
                    ast::TSSignature::TSPropertySignature(property) => {
                        let key = this.key(&property.key);
                        let value = this.annotation(property.type_annotation.as_deref());
                        this.property(key, value)
                    }
                    ast::TSSignature::TSMethodSignature(method) => {
                        let key = this.key(&method.key);
                        this.property(key, NodeId::NONE)
                    }
                    ast::TSSignature::TSCallSignatureDeclaration(it) => this.signature(&it.params),
                    _ => continue,
                };
                this.push(node);
            }
        });
        self.add(span, Node::Object(members))
    }

    fn signature(&mut self, parameters: &'a ast::FormalParameters<'a>) -> NodeId {
        let types = self.list(&parameters.items, |this, parameter| {
            this.annotation(parameter.type_annotation.as_deref())
        });
        self.add(parameters.span, Node::Signature(types))
    }
}
