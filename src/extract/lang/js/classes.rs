//! Declares classes, with their members, bases and decorators.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::{
    collector::{Collector, Surroundings},
    declarations::Named,
    functions::wrapped_function,
    objects::member_name,
    terms::{Fact, Term, TypeArguments},
    values::member_key,
};
use crate::extract::lang::summary::{DeclarationId, Inheritance, SymbolKind};

/// The members that a class has declared so far.
type Members<'a> = FxHashMap<&'a str, DeclarationId>;

impl<'a> Collector<'a, '_> {
    /// Declares a class as `named`, else by its own name.
    pub(super) fn class(
        &mut self,
        class: &'a Class<'a>,
        named: Option<Named<'a>>,
    ) -> DeclarationId {
        let own = class.id.as_ref().map(|name| self.named(name, class.span));
        let mut named = named.or(own).unwrap_or(Named {
            name: "class",
            span: class.span,
            start: class.span.start,
        });
        // Decorators may stand before `export`.
        named.start =
            class.decorators.first().map_or(named.start, |it| it.span.start.min(named.start));
        let declaration = self.declare(named, SymbolKind::Class);
        self.class_body(class, declaration);
        declaration
    }

    pub(super) fn class_body(&mut self, class: &'a Class<'a>, declaration: DeclarationId) {
        self.declared.insert(class.span, declaration);
        if let Some(name) = &class.id {
            self.terms.set(name.symbol_id(), Term::Declared(declaration));
            self.terms.types.insert(name.symbol_id(), declaration);
        }
        let inside = Some(declaration);
        let place = Surroundings { parent: inside, owner: inside, class: inside, ..self.place };
        self.within(place, |this| {
            this.decorators(declaration, &class.decorators);
            let count = this.type_parameters(class.type_parameters.as_deref(), inside);
            this.place.class_type_parameters = count;
            if let Some(heritage) = &class.heritage {
                this.extends(declaration, &heritage.expression, heritage.type_arguments.as_deref());
                this.visit_class_heritage(heritage);
            }
            for it in &class.implements {
                this.base(
                    declaration,
                    Inheritance::Implements,
                    &it.expression,
                    it.type_arguments.as_deref(),
                );
            }
            this.class_elements(&class.body.body, declaration);
            this.sign_type(declaration, count);
        });
    }

    /// A class that extends `mixins(A, B)` has the members of both.
    fn extends(
        &mut self,
        owner: DeclarationId,
        base: &'a Expression<'a>,
        types: TypeArguments<'a>,
    ) {
        if let Expression::CallExpression(call) = base.get_inner_expression() {
            let mixed = call.arguments.iter().filter_map(Argument::as_expression);
            let is_class =
                |it: &&Expression| it.is_entity_name_expression() || it.is_call_expression();
            return mixed.filter(is_class).for_each(|base| self.extends(owner, base, None));
        }
        let fact = Fact::Base { owner, relation: Inheritance::Extends, name: base.span() };
        let base = self.terms.add(Term::Expression(base));
        self.terms.state(fact, Term::Applied(base, types));
    }

    fn class_elements(&mut self, elements: &'a [ClassElement<'a>], class: DeclarationId) {
        let instance = self.terms.add(Term::Instance(class));
        let statics = self.terms.add(Term::Declared(class));
        let mut members = Members::default();
        for (index, element) in elements.iter().enumerate() {
            let is_static = element.r#static() || element.is_static_block();
            self.place.this = Some(if is_static { statics } else { instance });
            let named = element.property_key().and_then(|key| member_name(key, element.span()));
            let declared = match (element, named) {
                (ClassElement::MethodDefinition(method), Some(named)) => {
                    let next = elements.get(index + 1).and_then(ClassElement::static_name);
                    if method.value.body.is_none() && next.is_some_and(|it| it == named.name) {
                        self.overloads.push((&method.value, named.start));
                        continue;
                    }
                    self.method(method, named, &mut members)
                }
                (ClassElement::PropertyDefinition(it), Some(named)) => {
                    let annotation = it.type_annotation.as_deref();
                    self.property(named, annotation, it.value.as_ref(), &it.decorators)
                }
                (ClassElement::AccessorProperty(it), Some(named)) => {
                    let annotation = it.type_annotation.as_deref();
                    self.property(named, annotation, it.value.as_ref(), &it.decorators)
                }
                _ => {
                    self.visit_class_element(element);
                    continue;
                }
            };
            if is_static && named.is_none_or(|it| members.get(it.name) != Some(&declared)) {
                self.out.mark_static(declared);
            }
            members.extend(named.map(|named| (named.name, declared)));
        }
        for element in elements {
            if let ClassElement::MethodDefinition(method) = element
                && method.kind.is_constructor()
                && let Some(body) = &method.value.body
            {
                self.assigned_properties(body, &mut members);
            }
        }
    }

    fn method(
        &mut self,
        method: &'a MethodDefinition<'a>,
        named: Named<'a>,
        members: &mut Members<'a>,
    ) -> DeclarationId {
        for parameter in method.value.params.items.iter().filter(|it| it.has_modifier()) {
            if let Some(name) = parameter.pattern.get_identifier_name() {
                let (name, span) = (name.as_str(), parameter.span);
                let property =
                    self.declare(Named { name, span, start: span.start }, SymbolKind::Property);
                self.hold(
                    property,
                    parameter.type_annotation.as_deref(),
                    parameter.initializer.as_deref(),
                );
                self.decorator_names(property, &parameter.decorators);
                members.insert(name, property);
            }
        }
        let declaration = match members.get(named.name) {
            Some(&other_accessor) if method.kind.is_accessor() => other_accessor,
            _ if method.kind.is_accessor() => self.declare(named, SymbolKind::Property),
            _ => self.declare_overloaded(named, SymbolKind::Method),
        };
        self.decorators(declaration, &method.decorators);
        self.function((&*method.value).into(), Some(declaration), self.place.this);
        declaration
    }

    pub(super) fn property(
        &mut self,
        named: Named<'a>,
        annotation: Option<&'a TSTypeAnnotation<'a>>,
        value: Option<&'a Expression<'a>>,
        decorators: &'a [Decorator<'a>],
    ) -> DeclarationId {
        let function = value.and_then(wrapped_function);
        let kind = if function.is_some() { SymbolKind::Method } else { SymbolKind::Property };
        let declaration = self.declare(named, kind);
        self.decorators(declaration, decorators);
        if let Some(annotation) = annotation {
            let place = Surroundings { parent: Some(declaration), ..self.place };
            self.within(place, |this| this.visit_ts_type_annotation(annotation));
            value.inspect(|value| self.expect(value, Term::Type(&annotation.type_annotation)));
        }
        if let Some((value, function)) = value.zip(function) {
            self.wrapped(value, function, Some(declaration), self.place.this);
            return declaration;
        }
        self.hold(declaration, annotation, value);
        if let Some(class) = self.place.class.filter(|_| value.is_none() && !decorators.is_empty())
        {
            let this = self.out.this(class);
            self.terms.supplied.insert(self.out.member(this, named.name));
        }
        if let Some(value) = value {
            let place =
                Surroundings { parent: Some(declaration), owner: Some(declaration), ..self.place };
            self.within(place, |this| this.visit_expression(value));
        }
        declaration
    }

    pub(super) fn hold(
        &mut self,
        property: DeclarationId,
        annotation: Option<&'a TSTypeAnnotation<'a>>,
        value: Option<&'a Expression<'a>>,
    ) {
        let value = value.map(|value| self.terms.add(Term::Expression(value)));
        if let Some(value) = self.terms.typed(annotation, value) {
            self.terms.state(Fact::Value(property), Term::Same(value));
        }
    }

    /// `this.name = value` in a constructor gives a property its value, and may declare it.
    fn assigned_properties(&mut self, body: &'a FunctionBody<'a>, members: &mut Members<'a>) {
        for statement in &body.statements {
            if let Statement::ExpressionStatement(statement) = statement
                && let Expression::AssignmentExpression(assignment) = &statement.expression
                && let Some(target) = assignment.left.as_member_expression()
                && matches!(target.object(), Expression::ThisExpression(_))
                && let Some(name) = member_key(target)
            {
                let named = Named { name, span: statement.span, start: statement.span.start };
                let declare = || self.declare(named, SymbolKind::Property);
                let property = *members.entry(name).or_insert_with(declare);
                if self.out.declaration(property).kind == SymbolKind::Property {
                    self.hold(property, None, Some(&assignment.right));
                }
            }
        }
    }

    fn decorators(&mut self, owner: DeclarationId, decorators: &'a [Decorator<'a>]) {
        self.decorator_names(owner, decorators);
        let place = Surroundings { owner: Some(owner), ..self.place };
        self.within(place, |this| decorators.iter().for_each(|it| this.visit_decorator(it)));
    }

    fn decorator_names(&mut self, owner: DeclarationId, decorators: &'a [Decorator<'a>]) {
        for decorator in decorators {
            let name = match &decorator.expression {
                Expression::CallExpression(call) => &call.callee,
                name => name,
            };
            self.terms.state(Fact::Decorator { owner, name: name.span() }, Term::Expression(name));
        }
    }
}
