//! Lowers expressions.

use oxc_ast::ast::{self, Expression as E};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, LogicalOperator, UnaryOperator};

use super::{lower::Lowering, *};
use crate::extract::lang::Level;

impl<'a> Lowering<'a> {
    pub fn optional(&mut self, expression: Option<&'a E<'a>>) -> NodeId {
        expression.map_or(NodeId::NONE, |expression| self.expression(expression))
    }

    pub fn expression(&mut self, expression: &'a E<'a>) -> NodeId {
        let expression = expression.get_inner_expression();
        let level = match expression {
            E::CallExpression(_) | E::BinaryExpression(_) | E::LogicalExpression(_) => Level::Link,
            E::ConditionalExpression(_) => Level::Branch,
            other if other.is_member_expression() => Level::Link,
            _ => Level::Nested,
        };
        self.descend(expression.span(), level, |this| this.bare_expression(expression))
    }

    fn bare_expression(&mut self, expression: &'a E<'a>) -> NodeId {
        let span = expression.span();
        let node = match expression {
            E::BooleanLiteral(literal) => Node::Bool(literal.value),
            E::NullLiteral(_) => Node::Null,
            E::NumericLiteral(number) if f64::from(number.value as i32) == number.value => {
                Node::Integer(Unaligned(number.value as i32))
            }
            E::StringLiteral(literal) => return self.string(span, literal.value.as_str()),
            E::RegExpLiteral(literal) => Node::Regex {
                pattern: self.name(literal.regex.pattern.text.as_str()),
                global: literal.regex.flags.contains(ast::RegExpFlags::G),
                ignore_case: literal.regex.flags.contains(ast::RegExpFlags::I),
            },
            E::TemplateLiteral(template) => return self.template(template),
            E::TaggedTemplateExpression(tagged) => self.tagged(tagged),
            E::Identifier(identifier) => return self.reference(identifier),
            E::ThisExpression(_) => Node::This,
            E::Super(_) => Node::Super,
            E::ImportMeta(_) => Node::ImportMeta,
            E::ArrayExpression(array) => {
                Node::Array(self.list(&array.elements, |this, element| match element {
                    ast::ArrayExpressionElement::SpreadElement(rest) => this.spread(&rest.argument),
                    other => this.optional(other.as_expression()),
                }))
            }
            E::ObjectExpression(object) => {
                Node::Object(self.list(&object.properties, Self::object_member))
            }
            E::ArrowFunctionExpression(arrow) => return self.arrow(arrow),
            E::FunctionExpression(function) => return self.plain_function(function),
            E::ClassExpression(class) => return self.class_expression(class),
            E::AssignmentExpression(assignment) => self.assignment(assignment),
            E::UpdateExpression(update) if update.prefix => self.update(update),
            // `n++` gives what `n` was.
            E::UpdateExpression(update) => {
                let (assignment, one) = (self.update(update), self.integer(span, 1));
                let operator = if update.operator.as_str() == "++" {
                    Operator::Subtract
                } else {
                    Operator::Add
                };
                Node::Binary { operator, left: self.add(span, assignment), right: one }
            }
            E::AwaitExpression(awaited) => return self.expression(&awaited.argument),
            E::YieldExpression(yielded) => return self.optional(yielded.argument.as_ref()),
            E::BinaryExpression(binary) => {
                let (left, right) = (self.expression(&binary.left), self.expression(&binary.right));
                return self.binary(span, binary.operator, left, right);
            }
            E::LogicalExpression(logical) => Node::Binary {
                operator: logical_operator(logical.operator),
                left: self.expression(&logical.left),
                right: self.expression(&logical.right),
            },
            E::UnaryExpression(unary) => self.unary(unary),
            E::ConditionalExpression(conditional) => Node::If {
                test: self.expression(&conditional.test),
                then: self.expression(&conditional.consequent),
                otherwise: self.expression(&conditional.alternate),
            },
            E::SequenceExpression(sequence) => {
                Node::Block(self.list(&sequence.expressions, Self::expression))
            }
            E::CallExpression(call) => return self.call(call),
            E::NewExpression(new) => Node::New {
                callee: self.expression(&new.callee),
                arguments: self.arguments(&new.arguments),
            },
            E::ChainExpression(chain) => match &chain.expression {
                ast::ChainElement::CallExpression(call) => return self.call(call),
                ast::ChainElement::TSNonNullExpression(inner) => {
                    return self.expression(&inner.expression);
                }
                member => return self.member(member.to_member_expression()),
            },
            E::ImportExpression(import) => Node::Import(self.expression(&import.source)),
            E::JSXElement(element) => return self.element(element),
            E::JSXFragment(fragment) => return self.jsx_children(span, &fragment.children),
            other => match other.as_member_expression() {
                Some(member) => return self.member(member),
                None => Node::Opaque(List::default()),
            },
        };
        self.add(span, node)
    }

    /// An expression whose value is dropped.
    pub fn effect(&mut self, expression: &'a E<'a>) -> NodeId {
        let E::UpdateExpression(update) = expression else { return self.expression(expression) };
        let node = self.update(update);
        self.add(update.span, node)
    }

    fn update(&mut self, update: &'a ast::UpdateExpression<'a>) -> Node {
        let (target, one) = (self.simple_target(&update.argument), self.integer(update.span, 1));
        let operator =
            if update.operator.as_str() == "++" { Operator::Add } else { Operator::Subtract };
        Node::Assign {
            target,
            value: self.add(update.span, Node::Binary { operator, left: target, right: one }),
        }
    }

    pub fn template(&mut self, template: &'a ast::TemplateLiteral<'a>) -> NodeId {
        let text =
            |quasi: &'a ast::TemplateElement<'a>| quasi.value.cooked.unwrap_or(quasi.value.raw);
        if let [only] = template.quasis.as_slice() {
            return self.string(template.span, text(only).as_str());
        }
        let parts = self.collect(|this| {
            for (index, quasi) in template.quasis.iter().enumerate() {
                if !text(quasi).is_empty() {
                    let part = this.string(quasi.span, text(quasi).as_str());
                    this.push(part);
                }
                if let Some(expression) = template.expressions.get(index) {
                    let part = this.expression(expression);
                    this.push(part);
                }
            }
        });
        self.add(template.span, Node::Template(parts))
    }

    /// A tag is called with the list of texts, and then the values between them.
    fn tagged(&mut self, tagged: &'a ast::TaggedTemplateExpression<'a>) -> Node {
        let callee = self.expression(&tagged.tag);
        let arguments = self.collect(|this| {
            let texts = this
                .list(&tagged.quasi.quasis, |this, it| this.string(it.span, it.value.raw.as_str()));
            let texts = this.add(tagged.span, Node::Array(texts));
            this.push(texts);
            for expression in &tagged.quasi.expressions {
                let value = this.expression(expression);
                this.push(value);
            }
        });
        Node::Call { callee, arguments }
    }

    pub(super) fn spread(&mut self, argument: &'a E<'a>) -> NodeId {
        let inner = self.expression(argument);
        self.add(argument.span(), Node::Spread(inner))
    }

    pub fn key(&mut self, key: &'a ast::PropertyKey<'a>) -> NodeId {
        match key {
            ast::PropertyKey::StaticIdentifier(name) => self.string(name.span, name.name.as_str()),
            ast::PropertyKey::PrivateIdentifier(name) => self.string(name.span, name.name.as_str()),
            computed => self.optional(computed.as_expression()),
        }
    }

    fn object_member(&mut self, member: &'a ast::ObjectPropertyKind<'a>) -> NodeId {
        let property = match member {
            ast::ObjectPropertyKind::SpreadProperty(rest) => return self.spread(&rest.argument),
            ast::ObjectPropertyKind::ObjectProperty(property) => property,
        };
        let (key, value) = (self.key(&property.key), self.expression(&property.value));
        self.name_function(value, key);
        let kind = match property.kind {
            ast::PropertyKind::Init => PropertyKind::Value,
            ast::PropertyKind::Get => PropertyKind::Getter,
            ast::PropertyKind::Set => PropertyKind::Setter,
        };
        self.property_of_kind(key, value, kind, false)
    }

    pub(super) fn member(&mut self, member: &'a ast::MemberExpression<'a>) -> NodeId {
        let object = self.expression(member.object());
        match member {
            ast::MemberExpression::StaticMemberExpression(member) => {
                self.member_named(object, member.property.span, member.property.name.as_str())
            }
            ast::MemberExpression::PrivateFieldExpression(member) => {
                self.member_named(object, member.field.span, member.field.name.as_str())
            }
            ast::MemberExpression::ComputedMemberExpression(member) => match &member.expression {
                E::StringLiteral(key) => self.member_named(object, key.span, key.value.as_str()),
                computed => {
                    let key = self.expression(computed);
                    self.add(computed.span(), Node::Index { object, key })
                }
            },
        }
    }

    fn arguments(&mut self, arguments: &'a [ast::Argument<'a>]) -> List {
        self.list(arguments, |this, argument| match argument {
            ast::Argument::SpreadElement(rest) => this.spread(&rest.argument),
            other => this.optional(other.as_expression()),
        })
    }

    fn call(&mut self, call: &'a ast::CallExpression<'a>) -> NodeId {
        let callee = self.expression(&call.callee);
        let types = self.type_list(call.type_arguments.as_deref());
        if call.callee.is_specific_id(TEMPLATE) {
            self.script.template = Some(self.next_function());
        }
        let arguments = self.arguments(&call.arguments);
        let node = self.add_at(self.script.line(callee), Node::Call { callee, arguments });
        self.attach(node, types)
    }

    fn unary(&mut self, unary: &'a ast::UnaryExpression<'a>) -> Node {
        let argument = self.expression(&unary.argument);
        match (unary.operator, self.script[argument]) {
            (UnaryOperator::LogicalNot, _) => Node::Not(argument),
            (UnaryOperator::Typeof, _) => Node::TypeOf(argument),
            (UnaryOperator::UnaryNegation, Node::Integer(Unaligned(number))) => {
                Node::Integer(Unaligned(number.saturating_neg()))
            }
            (UnaryOperator::Delete, Node::Member { .. } | Node::Index { .. }) => {
                Node::Assign { target: argument, value: NodeId::NONE }
            }
            (UnaryOperator::BitwiseNot, _) => Node::Binary {
                operator: Operator::Subtract,
                left: self.integer(unary.span, -1),
                right: argument,
            },
            (UnaryOperator::Void, _) => Node::Block(self.list_of(&[argument, NodeId::NONE])),
            _ => Node::Opaque(self.list_of(&[argument])),
        }
    }

    fn binary(&mut self, span: Span, operator: BinaryOperator, a: NodeId, b: NodeId) -> NodeId {
        let (operator, left, right, negated) = match operator {
            BinaryOperator::Addition => (Operator::Add, a, b, false),
            BinaryOperator::Subtraction => (Operator::Subtract, a, b, false),
            BinaryOperator::Equality => (Operator::Equal, a, b, false),
            BinaryOperator::Inequality => (Operator::Equal, a, b, true),
            BinaryOperator::StrictEquality => (Operator::StrictEqual, a, b, false),
            BinaryOperator::StrictInequality => (Operator::StrictEqual, a, b, true),
            BinaryOperator::LessThan => (Operator::Less, a, b, false),
            BinaryOperator::GreaterEqualThan => (Operator::Less, a, b, true),
            BinaryOperator::GreaterThan => (Operator::Less, b, a, false),
            BinaryOperator::LessEqualThan => (Operator::Less, b, a, true),
            BinaryOperator::In => (Operator::In, a, b, false),
            BinaryOperator::Instanceof => (Operator::InstanceOf, a, b, false),
            _ => return self.opaque(span, &[a, b]),
        };
        let node = self.add(span, Node::Binary { operator, left, right });
        if negated { self.add(span, Node::Not(node)) } else { node }
    }

    fn assignment(&mut self, assignment: &'a ast::AssignmentExpression<'a>) -> Node {
        let target = self.target(&assignment.left);
        let mut value = self.expression(&assignment.right);
        self.name_function(value, target);
        if let Some(operator) = assignment.operator.to_binary_operator() {
            value = self.binary(assignment.span, operator, target, value);
        } else if let Some(operator) = assignment.operator.to_logical_operator() {
            let operator = logical_operator(operator);
            value =
                self.add(assignment.span, Node::Binary { operator, left: target, right: value });
        }
        Node::Assign { target, value }
    }
}

fn logical_operator(operator: LogicalOperator) -> Operator {
    match operator {
        LogicalOperator::And => Operator::And,
        LogicalOperator::Or => Operator::Or,
        LogicalOperator::Coalesce => Operator::Coalesce,
    }
}
