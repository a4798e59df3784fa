//! Turns expressions into paths.

use oxc_ast::ast::*;
use oxc_span::Span;

use super::{
    collector::Collector,
    terms::{Fact, Term, constant_text, key_name},
};
use crate::extract::lang::summary::{Path, PathId};

impl<'a> Collector<'a, '_> {
    pub(super) fn expression_path(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Identifier(name) => {
                self.narrowed_or(name.span, |this| this.name_path(name))
            }
            Expression::StaticMemberExpression(it) => self.narrowed_or(it.span, |this| {
                this.value(&it.object).map(|object| this.out.member(object, &it.property.name))
            }),
            Expression::ParenthesizedExpression(inner) => self.value(&inner.expression),
            Expression::ThisExpression(this) => self.receiver_path(this.span),
            Expression::Super(parent) => self.receiver_path(parent.span),
            Expression::CallExpression(call) => self.call_path(expression, call),
            Expression::NewExpression(new) => self.construction_path(new),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call_path(expression, call),
                ChainElement::TSNonNullExpression(inner) => self.value(&inner.expression),
                member => self.member_path(member.as_member_expression()?),
            },
            Expression::ObjectExpression(object) => Some(self.object_path(object)),
            Expression::ArrayExpression(array) => self.array_path(array),
            Expression::FunctionExpression(function) => self.function_path(function.span),
            Expression::ArrowFunctionExpression(function) => self.function_path(function.span),
            Expression::ClassExpression(class) => self.function_path(class.span),
            Expression::ImportExpression(import) => {
                Some(self.out.module(constant_text(&import.source)?))
            }
            Expression::AwaitExpression(inner) => self.value(&inner.argument),
            Expression::AssignmentExpression(assignment) => self.value(&assignment.right),
            Expression::SequenceExpression(sequence) => self.value(sequence.expressions.last()?),
            Expression::LogicalExpression(both) if both.operator.is_and() => {
                self.value(&both.right)
            }
            Expression::LogicalExpression(any) => self.either_path(&any.left, &any.right),
            Expression::ConditionalExpression(choice) => {
                self.either_path(&choice.consequent, &choice.alternate)
            }
            Expression::TSAsExpression(cast) => self.cast(&cast.expression, &cast.type_annotation),
            Expression::TSTypeAssertion(cast) => self.cast(&cast.expression, &cast.type_annotation),
            Expression::TSSatisfiesExpression(inner) => self.value(&inner.expression),
            Expression::TSNonNullExpression(inner) => self.value(&inner.expression),
            Expression::TSInstantiationExpression(inner) => self.value(&inner.expression),
            _ => self.member_path(expression.as_member_expression()?),
        }
    }

    pub(super) fn narrowed_or(
        &mut self,
        written: Span,
        otherwise: impl FnOnce(&mut Self) -> Option<PathId>,
    ) -> Option<PathId> {
        match self.terms.narrowed.get(&written) {
            Some(&value) => self.path_of(value),
            None => otherwise(self),
        }
    }

    /// The members of the language's own objects are no uses of anything in the tree.
    pub(super) fn used_path(&mut self, object: &'a Expression<'a>, name: &str) -> Option<PathId> {
        let path = self.value(object);
        let is_built_in = matches!(object, Expression::Identifier(it) if self.symbol(it).is_none());
        (path.is_some() || !is_built_in).then(|| self.out.member_of_any(path, name))
    }

    pub(super) fn value(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        self.path(Term::Expression(expression))
    }

    pub(super) fn name_path(&mut self, name: &IdentifierReference) -> Option<PathId> {
        match self.symbol(name) {
            Some(symbol) => self.local_path(symbol),
            None => self.global(&name.name),
        }
    }

    /// A name that the file does not bind, unless the language or Vue's compiler does.
    pub(super) fn global(&mut self, name: &str) -> Option<PathId> {
        #[rustfmt::skip]
        let is_built_in = name.starts_with("__") || matches!(name,
            "Array" | "Boolean" | "Date" | "Error" | "Function" | "JSON" | "Map" | "Math" | "Number"
            | "Object" | "Promise" | "Record" | "Reflect" | "RegExp" | "Set" | "String" | "Symbol"
            | "arguments" | "clearTimeout" | "console" | "document" | "exports" | "module"
            | "parseInt" | "process" | "require" | "setTimeout" | "undefined" | "window");
        (!is_built_in).then(|| self.out.global(name))
    }

    fn receiver_path(&mut self, span: Span) -> Option<PathId> {
        self.path_of(*self.terms.receivers.get(&span.start)?)
    }

    fn either_path(
        &mut self,
        one: &'a Expression<'a>,
        other: &'a Expression<'a>,
    ) -> Option<PathId> {
        let (one, other) = (self.value(one), self.value(other));
        self.out.union(one, other)
    }

    fn cast(&mut self, value: &'a Expression<'a>, declared: &'a TSType<'a>) -> Option<PathId> {
        if declared.is_const_type_reference() {
            return self.value(value);
        }
        let value = self.terms.add(Term::Expression(value));
        self.path(Term::Typed(declared, value))
    }

    fn member_path(&mut self, member: &'a MemberExpression<'a>) -> Option<PathId> {
        let object = self.value(member.object())?;
        Some(match member_key(member) {
            Some(name) => self.out.member(object, name),
            None => match member {
                MemberExpression::ComputedMemberExpression(it)
                    if let Expression::NumericLiteral(index) = &it.expression =>
                {
                    self.out.item(object, index.value as usize)
                }
                _ => self.out.element(object),
            },
        })
    }

    pub(super) fn function_path(&mut self, span: Span) -> Option<PathId> {
        if let Some(&declaration) = self.declared.get(&span) {
            return Some(self.out.declared(declaration));
        }
        let result = self.path_of(*self.terms.results.get(&span)?)?;
        Some(self.out.function(Some(result), &[]))
    }

    /// A short array keeps the places of its items, as those that hooks return must.
    fn array_path(&mut self, array: &'a ArrayExpression<'a>) -> Option<PathId> {
        const MAX_ITEMS: usize = 8;
        let item = |element: &'a ArrayExpressionElement<'a>| match element {
            ArrayExpressionElement::SpreadElement(spread) => {
                self.value(&spread.argument).map(|items| self.out.each(items, 0))
            }
            _ => self.value(element.as_expression().filter(|it| !is_plain_data(it))?),
        };
        let items: Vec<_> = array.elements.iter().take(MAX_ITEMS).map(item).collect();
        items.iter().flatten().next()?;
        if array.elements.len() <= MAX_ITEMS && !array.elements.iter().any(|it| it.is_spread()) {
            return Some(self.out.tuple(&items));
        }
        let element = items.into_iter().fold(None, |earlier, item| self.out.union(earlier, item));
        element.map(|element| self.out.list(element))
    }

    pub(super) fn object_path(&mut self, object: &'a ObjectExpression<'a>) -> PathId {
        if let Some(&member) = self.declared.get(&object.span) {
            return self.out.declared(member);
        }
        let members = object.properties.iter().filter_map(|property| match property {
            ObjectPropertyKind::SpreadProperty(spread) => {
                Some((None, Term::Expression(&spread.argument)))
            }
            ObjectPropertyKind::ObjectProperty(property) if property.value.is_literal() => None,
            ObjectPropertyKind::ObjectProperty(property) => {
                Some((Some(key_name(&property.key)?), Term::Expression(&property.value)))
            }
        });
        self.literal_path(object.span, members)
    }

    /// An object with these members; one without a name is spread into it.
    pub(super) fn literal_path(
        &mut self,
        span: Span,
        members: impl Iterator<Item = (Option<&'a str>, Term<'a>)>,
    ) -> PathId {
        if let Some(&path) = self.terms.objects.get(&span) {
            return path;
        }
        let object = self.out.object();
        for (name, term) in members {
            let fact = name.map_or(Fact::Spread(object), |name| Fact::Member(object, name));
            self.terms.state(fact, term);
        }
        let path = self.out.path(Path::Object(object));
        self.terms.objects.insert(span, path);
        path
    }

    pub(super) fn tag_path(&mut self, name: &JSXElementName) -> Option<PathId> {
        match name {
            JSXElementName::IdentifierReference(name) => self.name_path(name),
            JSXElementName::MemberExpression(member) => {
                let JSXMemberExpressionObject::IdentifierReference(object) = &member.object else {
                    return None;
                };
                self.name_path(object).map(|object| self.out.member(object, &member.property.name))
            }
            _ => None,
        }
    }
}

pub(super) fn member_key<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    match member {
        MemberExpression::PrivateFieldExpression(field) => Some(field.field.name.as_str()),
        _ => member.static_property_name(),
    }
}

/// Whether an object literal holds neither a function nor a name, which may be one.
pub(super) fn is_plain_data(expression: &Expression) -> bool {
    let is_data = |it: &ObjectPropertyKind| {
        it.as_property().is_some_and(|it| {
            !it.value.is_function()
                && !it.value.is_identifier_reference()
                && !matches!(it.value, Expression::NewExpression(_))
        })
    };
    matches!(expression, Expression::ObjectExpression(it) if it.properties.iter().all(is_data))
}
