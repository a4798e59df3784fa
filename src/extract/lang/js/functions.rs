//! Reads functions: their signatures, their bodies and what they return.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::{
    collector::{Collector, Place},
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
            signature: Signature { type_parameters, parameters: &it.params, result },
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
            signature: Signature { type_parameters, parameters: &it.params, result },
            block: it.get_function_body(),
            expression: it.get_expression(),
        }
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
            let place = Place { owner: Some(declaration), ..self.place };
            self.within(place, |this| this.signature(Callable::from(overload).signature));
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
        let place = Place {
            parent: declaration.or(self.place.parent),
            owner: declaration.or(self.place.owner),
            function: Some(function.span),
            this: if function.is_arrow { self.place.this } else { this },
            signature: None,
            ..self.place
        };
        self.within(place, |this| {
            this.signature(function.signature);
            function.block.inspect(|block| this.visit_function_body(block));
            function.expression.inspect(|expression| this.returned(expression));
        });
        let returned = self.terms.results.get(&function.span).copied();
        if let Some(result) = self.terms.typed(function.signature.result, returned) {
            self.terms.results.insert(function.span, result);
            if let Some(declaration) = declaration {
                self.terms.state(Fact::Value(declaration), Term::Same(result));
            }
        }
    }

    pub(super) fn signature(&mut self, signature: Signature<'a>) {
        signature.type_parameters.inspect(|it| self.visit_ts_type_parameter_declaration(it));
        let Signature { parameters, result, .. } = signature;
        for parameter in &parameters.items {
            let annotation = parameter.type_annotation.as_deref();
            if let Some(value) = self.terms.typed(annotation, None) {
                self.bind(&parameter.pattern, value);
            }
            self.visit_decorators(&parameter.decorators);
            self.visit_binding_pattern(&parameter.pattern);
            self.annotation(annotation, EdgeType::ParamType);
            parameter.initializer.as_ref().inspect(|value| self.visit_expression(value));
        }
        if let Some(rest) = &parameters.rest {
            self.annotation(rest.type_annotation.as_deref(), EdgeType::ParamType);
        }
        self.annotation(result, EdgeType::ReturnType);
    }

    fn annotation(&mut self, annotation: Option<&TSTypeAnnotation<'a>>, edge_type: EdgeType) {
        if let Some(annotation) = annotation {
            let place = Place { signature: Some(edge_type), ..self.place };
            self.within(place, |this| this.visit_ts_type_annotation(annotation));
        }
    }

    pub(super) fn returned(&mut self, value: &'a Expression<'a>) {
        if let Some(function) = self.place.function.filter(|_| !value.is_literal()) {
            let earlier = self.terms.results.get(&function).copied();
            let result = self.terms.either(earlier, Term::Expression(value));
            self.terms.results.insert(function, result);
        }
        self.visit_expression(value);
    }
}
