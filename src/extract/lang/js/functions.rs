//! Reads functions: their signatures, their bodies and what they return.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::{
    collector::{Collector, Surroundings},
    declarations::Named,
    terms::{Fact, Term, TermId},
};
use crate::extract::lang::summary::{DeclarationId, EdgeType, SymbolKind};

/// Functions that return their first argument, changed only in when or how often it runs.
const WRAPPERS: [&str; 12] = [
    "createGlobalState",
    "createSharedComposable",
    "debounce",
    "forwardRef",
    "memo",
    "memoize",
    "once",
    "throttle",
    "useCallback",
    "useDebounceFn",
    "useMemoize",
    "useThrottleFn",
];

/// A function or an arrow function.
#[derive(Clone, Copy)]
pub(super) struct Callable<'a> {
    pub span: Span,
    pub name: Option<&'a BindingIdentifier<'a>>,
    pub is_arrow: bool,
    pub signature: Signature<'a>,
    block: Option<&'a FunctionBody<'a>>,
    expression: Option<&'a Expression<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Signature<'a> {
    pub type_parameters: Option<&'a TSTypeParameterDeclaration<'a>>,
    pub this: Option<&'a TSThisParameter<'a>>,
    pub parameters: &'a FormalParameters<'a>,
    pub result: Option<&'a TSTypeAnnotation<'a>>,
}

impl<'a> From<&'a Function<'a>> for Callable<'a> {
    fn from(it: &'a Function<'a>) -> Self {
        let (type_parameters, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
        Self {
            span: it.span,
            name: it.id.as_ref(),
            is_arrow: false,
            signature: Signature {
                type_parameters,
                this: it.this_param.as_deref(),
                parameters: &it.params,
                result,
            },
            block: it.body.as_deref(),
            expression: None,
        }
    }
}

impl<'a> From<&'a ArrowFunctionExpression<'a>> for Callable<'a> {
    fn from(it: &'a ArrowFunctionExpression<'a>) -> Self {
        let (type_parameters, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
        Self {
            span: it.span,
            name: None,
            is_arrow: true,
            signature: Signature { type_parameters, this: None, parameters: &it.params, result },
            block: it.get_function_body(),
            expression: it.get_expression(),
        }
    }
}

impl<'a> From<&'a TSFunctionType<'a>> for Signature<'a> {
    fn from(it: &'a TSFunctionType<'a>) -> Self {
        let (type_parameters, result) = (it.type_parameters.as_deref(), Some(&*it.return_type));
        Self { type_parameters, this: None, parameters: &it.params, result }
    }
}

impl<'a> From<&'a TSMethodSignature<'a>> for Signature<'a> {
    fn from(it: &'a TSMethodSignature<'a>) -> Self {
        let (type_parameters, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
        Self { type_parameters, this: None, parameters: &it.params, result }
    }
}

impl<'a> Callable<'a> {
    /// What its last statement returns.
    pub fn result(self) -> Option<&'a Expression<'a>> {
        self.expression.or_else(|| match self.block?.statements.last()? {
            Statement::ReturnStatement(last) => last.argument.as_ref(),
            _ => None,
        })
    }
}

/// The function that an expression is, perhaps bound or inside wrappers such as `debounce`.
pub(super) fn wrapped_function<'a>(expression: &'a Expression<'a>) -> Option<Callable<'a>> {
    match expression.get_inner_expression() {
        Expression::FunctionExpression(function) => Some((&**function).into()),
        Expression::ArrowFunctionExpression(function) => Some((&**function).into()),
        Expression::CallExpression(call) => match call.callee_name()? {
            "bind" => wrapped_function(call.callee.as_member_expression()?.object()),
            name if WRAPPERS.contains(&name.trim_start_matches('_')) => {
                wrapped_function(call.arguments.first()?.as_expression()?)
            }
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Collector<'a, '_> {
    /// Returns `None` for an overload's signature.
    pub(super) fn function_declaration(
        &mut self,
        function: &'a Function<'a>,
        unnamed: Option<Named<'a>>,
    ) -> Option<DeclarationId> {
        let name = function.id.as_ref();
        let named = name.map(|name| self.named(name, function.span)).or(unnamed)?;
        let declared =
            name.map_or(&[][..], |it| self.scoping.symbol_redeclarations(it.symbol_id()));
        let mut namesakes = declared.iter().rev().filter(|it| it.flags.is_function());
        let is_last = namesakes.next().is_none_or(|last| last.span.start < function.span.end);
        if function.body.is_none() && !is_last {
            self.overloads.push((function, named.start));
            return None;
        }
        let declaration = self.declare_overloaded(named, SymbolKind::Function);
        self.function(function.into(), Some(declaration), None);
        Some(declaration)
    }

    /// Declares a function, which takes over the signatures, and doc comment, written before it.
    pub(super) fn declare_overloaded(&mut self, named: Named, kind: SymbolKind) -> DeclarationId {
        let overloads = std::mem::take(&mut self.overloads);
        let is_documented = |start| {
            let above = self.comments.partition_point(|comment| comment.span.start < start);
            self.comments[..above].last().is_some_and(|it| it.attached_to == start && it.is_jsdoc())
        };
        let first = overloads.first().filter(|_| !is_documented(named.start));
        let declaration =
            self.declare(Named { start: first.map_or(named.start, |it| it.1), ..named }, kind);
        for (overload, _) in overloads {
            let signature = Callable::from(overload).signature;
            // The implementation of a generic function seldom tells as much as its first overload.
            let own = signature.type_parameters.map(|_| declaration);
            let place = Surroundings { owner: Some(declaration), ..self.place };
            self.within(place, |this| this.signature(signature, own, None));
            if let Some(result) = self.terms.typed(signature.result.filter(|_| own.is_some()), None)
            {
                self.terms.state(Fact::Value(declaration), Term::Same(result));
            }
        }
        declaration
    }

    /// Reads a function and the wrappers around it.
    pub(super) fn wrapped(
        &mut self,
        whole: &'a Expression<'a>,
        function: Callable<'a>,
        declaration: Option<DeclarationId>,
        this: Option<TermId>,
    ) {
        self.terms.wrapped.insert(function.span, (declaration, this));
        self.visit_expression(whole);
    }

    /// Reads a function. Without a declaration, its references belong to what is around it.
    pub(super) fn function(
        &mut self,
        function: Callable<'a>,
        declaration: Option<DeclarationId>,
        this: Option<TermId>,
    ) {
        let (declaration, this) =
            self.terms.wrapped.remove(&function.span).unwrap_or((declaration, this));
        if let Some(declaration) = declaration {
            self.declared.insert(function.span, declaration);
            if let Some(name) = function.name {
                self.terms.set(name.symbol_id(), Term::Declared(declaration));
            }
        }
        let expected = self.terms.expected.remove(&function.span);
        let expected_result = expected.map(|expected| self.terms.add(Term::Result(expected)));
        let declared_this = function.signature.this.and_then(|it| it.type_annotation.as_deref());
        let this = self.terms.typed(declared_this, None).or(this);
        let place = Surroundings {
            parent: declaration.or(self.place.parent),
            owner: declaration.or(self.place.owner),
            function: Some(function.span),
            result: self.terms.typed(function.signature.result, None).or(expected_result),
            this: if function.is_arrow { self.place.this } else { this },
            signature: None,
            ..self.place
        };
        self.within(place, |this| {
            this.signature(function.signature, declaration, expected);
            function.block.inspect(|block| this.visit_function_body(block));
            function.expression.inspect(|expression| this.returned(expression));
        });
        let returned = self.terms.results.get(&function.span).copied();
        let returned = match (returned, expected_result.filter(|_| declaration.is_some())) {
            (Some(own), Some(expected)) => Some(self.terms.add(Term::Either(own, expected))),
            (own, expected) => own.or(expected),
        };
        if let Some(result) = self.terms.typed(function.signature.result, returned) {
            self.terms.results.insert(function.span, result);
            if let Some(declaration) = declaration {
                self.terms.state(Fact::Value(declaration), Term::Same(result));
            }
        }
    }

    /// Gives the number of type parameters.
    pub(super) fn type_parameters(
        &mut self,
        written: Option<&TSTypeParameterDeclaration<'a>>,
        owner: Option<DeclarationId>,
    ) -> usize {
        let Some(written) = written else { return 0 };
        self.visit_ts_type_parameter_declaration(written);
        let owned = written.params.iter().enumerate().filter_map(|(position, parameter)| {
            Some((parameter.name.symbol_id(), (owner?, position)))
        });
        self.terms.type_parameters.extend(owned);
        written.params.len()
    }

    /// A parameter without a type takes that of a function which is `expected` here.
    pub(super) fn signature(
        &mut self,
        signature: Signature<'a>,
        declaration: Option<DeclarationId>,
        expected: Option<TermId>,
    ) {
        let Signature { type_parameters, this, parameters, result } = signature;
        let count = self.type_parameters(type_parameters, declaration);
        this.inspect(|this| self.visit_ts_this_parameter(this));
        let mut values = Vec::new();
        for (position, parameter) in parameters.items.iter().enumerate() {
            let annotation = parameter.type_annotation.as_deref();
            let default = parameter.initializer.as_deref();
            let made = default.filter(|it| matches!(it, Expression::NewExpression(_)));
            let value = match annotation {
                Some(written) => (!written.type_annotation.is_keyword())
                    .then_some(Term::Type(&written.type_annotation)),
                None => {
                    made.map(Term::Expression).or(expected.map(|it| Term::Parameter(it, position)))
                }
            };
            let value = value.map(|value| self.terms.add(value));
            value.inspect(|&value| self.bind(&parameter.pattern, value));
            values.push(value);
            self.visit_decorators(&parameter.decorators);
            self.visit_binding_pattern(&parameter.pattern);
            self.annotation(annotation, EdgeType::ParamType);
            default.inspect(|value| self.visit_expression(value));
        }
        if let Some(rest) = &parameters.rest {
            let all = self.terms.typed(rest.type_annotation.as_deref(), None);
            all.inspect(|&all| self.bind(&rest.rest.argument, all));
            values.push(all.map(|all| self.terms.add(Term::Element(all))));
            self.annotation(rest.type_annotation.as_deref(), EdgeType::ParamType);
        }
        self.annotation(result, EdgeType::ReturnType);
        if let Some(declaration) =
            declaration.filter(|_| count > 0 || values.iter().any(Option::is_some))
        {
            self.sign(declaration, count, values, parameters.rest.is_some());
        }
    }

    /// What a constructor takes is what its class takes.
    fn sign(
        &mut self,
        function: DeclarationId,
        count: usize,
        values: Vec<Option<TermId>>,
        is_variadic: bool,
    ) {
        let declaration = *self.out.declaration(function);
        if self.out.text(declaration.name) == "constructor"
            && let Some(class) = declaration.parent
        {
            self.terms.signatures.push((
                class,
                self.place.class_type_parameters,
                values.clone(),
                is_variadic,
            ));
        }
        if !declaration.kind.holds_value() {
            self.terms.signatures.push((function, count, values, is_variadic));
        }
    }

    fn annotation(&mut self, annotation: Option<&TSTypeAnnotation<'a>>, edge_type: EdgeType) {
        if let Some(annotation) = annotation {
            let signature = (!self.place.in_alias).then_some(edge_type);
            let place = Surroundings { signature, ..self.place };
            self.within(place, |this| this.visit_ts_type_annotation(annotation));
        }
    }

    pub(super) fn returned(&mut self, value: &'a Expression<'a>) {
        if let Some(function) = self.place.function.filter(|_| !value.is_literal()) {
            let earlier = self.terms.results.get(&function).copied();
            let result = self.terms.union(earlier, Term::Expression(value));
            self.terms.results.insert(function, result);
        }
        self.place.result.inspect(|&result| self.expect(value, Term::Same(result)));
        self.visit_expression(value);
    }
}
