//! Lowers JSX.

use oxc_ast::ast;
use oxc_span::{GetSpan, Span};

use super::{lower::Lowering, *};

impl<'a> Lowering<'a> {
    pub(super) fn element(&mut self, element: &'a ast::JSXElement<'a>) -> NodeId {
        self.nested(element.span, |this| {
            let opening = &element.opening_element;
            let tag = match &opening.name {
                ast::JSXElementName::Identifier(name) => this.string(name.span, name.name.as_str()),
                ast::JSXElementName::IdentifierReference(name) => this.reference(name),
                ast::JSXElementName::MemberExpression(member) => this.jsx_member(member),
                other => this.opaque(other.span(), &[]),
            };
            let props = this.list(&opening.attributes, Self::attribute);
            let props = this.add(opening.span, Node::Object(props));
            let children = this.jsx_children(element.span, &element.children);
            this.add(element.span, Node::Element { tag, props, children })
        })
    }

    fn jsx_member(&mut self, member: &'a ast::JSXMemberExpression<'a>) -> NodeId {
        let object = self.nested(member.span, |this| match &member.object {
            ast::JSXMemberExpressionObject::IdentifierReference(name) => this.reference(name),
            ast::JSXMemberExpressionObject::MemberExpression(inner) => this.jsx_member(inner),
            ast::JSXMemberExpressionObject::ThisExpression(it) => this.add(it.span, Node::This),
        });
        self.member_named(object, member.property.span, member.property.name.as_str())
    }

    fn attribute(&mut self, item: &'a ast::JSXAttributeItem<'a>) -> NodeId {
        let attribute = match item {
            ast::JSXAttributeItem::SpreadAttribute(rest) => return self.spread(&rest.argument),
            ast::JSXAttributeItem::Attribute(attribute) => attribute,
        };
        let span = attribute.span;
        let key = self.string(span, attribute.name.get_identifier().name.as_str());
        let value = match &attribute.value {
            None => self.add(span, Node::Bool(true)),
            Some(ast::JSXAttributeValue::StringLiteral(text)) => {
                self.string(span, text.value.as_str())
            }
            Some(ast::JSXAttributeValue::ExpressionContainer(container)) => {
                self.optional(container.expression.as_expression())
            }
            Some(ast::JSXAttributeValue::Element(element)) => self.element(element),
            Some(ast::JSXAttributeValue::Fragment(it)) => self.jsx_children(span, &it.children),
        };
        self.property(key, value)
    }

    pub(super) fn jsx_children(&mut self, span: Span, children: &'a [ast::JSXChild<'a>]) -> NodeId {
        self.nested(span, |this| {
            let code = children.iter().filter(|child| !matches!(child, ast::JSXChild::Text(_)));
            let parts = this.list(code, |this, child| match child {
                ast::JSXChild::Element(element) => this.element(element),
                ast::JSXChild::Fragment(inner) => this.jsx_children(inner.span, &inner.children),
                ast::JSXChild::ExpressionContainer(container) => {
                    this.optional(container.expression.as_expression())
                }
                ast::JSXChild::Spread(spread) => this.expression(&spread.expression),
                ast::JSXChild::Text(_) => NodeId::NONE,
            });
            this.add(span, Node::Opaque(parts))
        })
    }
}
