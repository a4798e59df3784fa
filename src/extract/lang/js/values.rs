//! Turns expressions into paths.

use oxc_ast::ast::*;
use oxc_span::Span;

use super::{
    collector::Collector,
    functions::wrapped_function,
    terms::{Fact, POSITIONS, Term, constant_text, key_name},
};
use crate::extract::lang::summary::{Path, PathId};

impl<'a> Collector<'a, '_> {
    pub(super) fn expression_path(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Identifier(name) => self.name_path(name),
            Expression::ThisExpression(this) => self.receiver_path(this.span),
            Expression::Super(parent) => self.receiver_path(parent.span),
            Expression::CallExpression(call) => self.call_path(expression, call),
            Expression::NewExpression(new) => self
                .collection_path(new)
                .or_else(|| self.value(&new.callee).map(|class| self.out.instance(class))),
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

    fn value(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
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
        self.out.either(one, other)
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
            None => self.out.path(Path::Element(object)),
        })
    }

    fn call_path(
        &mut self,
        whole: &'a Expression<'a>,
        call: &'a CallExpression<'a>,
    ) -> Option<PathId> {
        let first = call.arguments.first().and_then(Argument::as_expression);
        if self.is_global(&call.callee, "require") {
            return Some(self.required_path(constant_text(first?)?));
        }
        if let Some(function) = wrapped_function(whole) {
            return self.function_path(function.span);
        }
        if let Some(member) = call.callee.as_member_expression() {
            match member.static_property_name() {
                Some("bind") => return self.value(member.object()),
                Some(method) if self.is_global(member.object(), "Object") => {
                    return self.object_method_path(method, call);
                }
                _ => {}
            }
        }
        let callee = self.value(&call.callee)?;
        let type_argument = call.type_arguments.as_ref().and_then(|types| types.params.first());
        let held = type_argument.map(Term::Type).or(first.map(Term::Expression));
        match self.vue_function(callee) {
            "reactive" | "shallowReactive" | "readonly" | "markRaw" | "toRaw" | "toRefs" => {
                self.path(held?)
            }
            "inject" => self.path(Term::Type(type_argument?)),
            "ref" | "shallowRef" => self.path(held?).map(|held| self.ref_path(held)),
            _ => {
                let (result, items) = (self.out.call(callee), self.same_items(callee));
                self.out.either(Some(result), items)
            }
        }
    }

    /// What `filter` and the like give, should they be called on a list.
    fn same_items(&mut self, callee: PathId) -> Option<PathId> {
        let Path::Member(list, method) = self.out.path_at(callee) else { return None };
        let methods = ["concat", "filter", "reverse", "slice", "sort", "toSorted", "values"];
        methods.contains(&self.out.text(method)).then(|| {
            let item = self.out.path(Path::Element(list));
            self.out.path(Path::List(item))
        })
    }

    fn object_method_path(&mut self, method: &str, call: &'a CallExpression<'a>) -> Option<PathId> {
        let mut arguments = call.arguments.iter().filter_map(Argument::as_expression);
        match method {
            "freeze" | "seal" | "create" => self.value(arguments.next()?),
            "assign" => arguments.fold(None, |earlier, argument| {
                let later = self.value(argument);
                self.out.either(later, earlier)
            }),
            "values" => self.value(arguments.next()?),
            _ => None,
        }
    }

    /// The name of a function that Vue supplies, by import or auto-import; else nothing.
    fn vue_function(&self, callee: PathId) -> &str {
        match self.out.path_at(callee) {
            Path::Global(name) => self.out.text(name),
            Path::Member(module, name) => match self.out.path_at(module) {
                Path::Module(module) if self.out.text(module) == "vue" => self.out.text(name),
                _ => "",
            },
            _ => "",
        }
    }

    pub(super) fn ref_path(&mut self, held: PathId) -> PathId {
        let object = self.out.object();
        self.out.bind(object, "value", held);
        self.out.path(Path::Object(object))
    }

    /// `new Map<string, Loan>()` and the like.
    fn collection_path(&mut self, new: &'a NewExpression<'a>) -> Option<PathId> {
        let item = new.type_arguments.as_ref()?.params.last()?;
        let is_collection = |name: &&str| self.is_global(&new.callee, name);
        ["Map", "WeakMap", "Set", "Array"].into_iter().find(is_collection)?;
        self.list_of(item)
    }

    fn function_path(&mut self, span: Span) -> Option<PathId> {
        if let Some(&declaration) = self.declared.get(&span) {
            return Some(self.out.declared(declaration));
        }
        let result = self.path_of(*self.terms.results.get(&span)?)?;
        Some(self.out.function(Some(result), &[]))
    }

    /// Only short arrays of names and functions are followed: those that hooks return.
    fn array_path(&mut self, array: &'a ArrayExpression<'a>) -> Option<PathId> {
        let items = || array.elements.iter().map(ArrayExpressionElement::as_expression);
        let may_be_function = |it: &Expression| it.is_identifier_reference() || it.is_function();
        if items().len() > POSITIONS.len() || !items().flatten().any(may_be_function) {
            return None;
        }
        let members = items().zip(POSITIONS).map_while(|(item, position)| Some((position, item?)));
        Some(
            self.literal_path(array.span, members.map(|(at, it)| (Some(at), Term::Expression(it)))),
        )
    }

    pub(super) fn object_path(&mut self, object: &'a ObjectExpression<'a>) -> PathId {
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
