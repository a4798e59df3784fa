//! Declares functions, variables, types and namespaces.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use super::{
    collector::{Collector, Place},
    terms::{Fact, Local, Term, TermId, key_name},
    types::PARAMETERS,
};
use crate::extract::{
    graph::{EdgeType, SymbolKind},
    lang::summary::DeclarationId,
};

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

/// A name to declare.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    /// From the name to the end of the declaration.
    pub span: Span,
    /// Where the code starts that a doc comment would precede.
    pub start: u32,
}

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
    pub(super) fn declare(&mut self, named: Named, kind: SymbolKind) -> DeclarationId {
        let lines = self.lines(named.span.start, named.span.end);
        let declaration = self.out.declare(named.name, kind, lines, self.place.parent);
        let above = self.comments.partition_point(|comment| comment.span.start < named.start);
        let attached = self.comments[..above].iter().rev();
        let mut attached = attached.take_while(|comment| comment.attached_to == named.start);
        if let Some(comment) = attached.find(|comment| comment.is_jsdoc()) {
            self.out.doc_comment(declaration, comment.span.source_text(self.source.text));
        }
        declaration
    }

    /// The name of a declaration that is a statement.
    pub(super) fn named(&self, name: &BindingIdentifier<'a>, whole: Span) -> Named<'a> {
        let span = Span::new(name.span.start, whole.end);
        Named { name: name.name.as_str(), span, start: self.statement_start }
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::FunctionDeclaration(function) => {
                self.function_declaration(function, None);
            }
            Declaration::ClassDeclaration(class) => {
                self.class(class, None);
            }
            Declaration::TSInterfaceDeclaration(interface) => {
                self.interface(interface);
            }
            Declaration::TSTypeAliasDeclaration(alias) => {
                let declaration = self.declare_type(&alias.id, alias.span, SymbolKind::Type);
                self.terms.state(Fact::Value(declaration), Term::Type(&alias.type_annotation));
                walk::walk_ts_type_alias_declaration(self, alias);
            }
            Declaration::TSEnumDeclaration(it) => {
                let declaration = self.declare_type(&it.id, it.span, SymbolKind::Enum);
                self.terms.set(it.id.symbol_id(), Term::Declared(declaration));
                walk::walk_ts_enum_declaration(self, it);
            }
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            Declaration::TSImportEqualsDeclaration(import) => self.import_equals(import),
            Declaration::TSGlobalDeclaration(global) => {
                let place = Place { in_namespace: true, ..self.place };
                self.within(place, |this| this.visit_ts_module_block(&global.body));
                self.export_global_types(&global.body.body);
            }
            Declaration::TSExternalModuleDeclaration(module) => {
                let (name, start) = (module.id.value.as_str(), self.statement_start);
                let named = Named { name, span: module.span, start };
                let parent = Some(self.declare(named, SymbolKind::Module));
                let place = Place { parent, in_namespace: true, ..self.place };
                self.within(place, |this| walk::walk_ts_external_module_declaration(this, module));
            }
        }
    }

    pub(super) fn declare_type(
        &mut self,
        name: &BindingIdentifier<'a>,
        whole: Span,
        kind: SymbolKind,
    ) -> DeclarationId {
        let declaration = self.declare(self.named(name, whole), kind);
        self.terms.types.entry(name.symbol_id()).or_insert(declaration);
        declaration
    }

    fn namespace(&mut self, namespace: &'a TSNamespaceDeclaration<'a>) {
        let declaration = self.declare_type(&namespace.id, namespace.span, SymbolKind::Namespace);
        if matches!(self.terms.locals[namespace.id.symbol_id().index()], Local::Unbound) {
            self.terms.set(namespace.id.symbol_id(), Term::Declared(declaration));
        }
        let place = Place { parent: Some(declaration), in_namespace: true, ..self.place };
        self.within(place, |this| match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => this.namespace(inner),
            TSNamespaceDeclarationBody::TSModuleBlock(block) => this.visit_ts_module_block(block),
        });
    }

    pub(super) fn variables(&mut self, variables: &'a VariableDeclaration<'a>) {
        let start = self.statement_start;
        let kind =
            if variables.kind.is_const() { SymbolKind::Constant } else { SymbolKind::Variable };
        for variable in &variables.declarations {
            self.statement_start = start;
            match &variable.id {
                BindingPattern::BindingIdentifier(name) => self.variable(variable, name, kind),
                pattern => {
                    if let (BindingPattern::ObjectPattern(pattern), Some(init)) =
                        (pattern, &variable.init)
                    {
                        for key in pattern.properties.iter().filter_map(|it| key_name(&it.key)) {
                            self.process_state(init, key, variable.span);
                        }
                    }
                    if let Some(value) = self.variable_value(variable) {
                        self.bind(pattern, value);
                    }
                    walk::walk_variable_declarator(self, variable);
                }
            }
        }
    }

    fn variable(
        &mut self,
        variable: &'a VariableDeclarator<'a>,
        name: &'a BindingIdentifier<'a>,
        kind: SymbolKind,
    ) {
        let (symbol, named) = (name.symbol_id(), self.named(name, variable.span));
        let init = variable.init.as_ref();
        if let Some(annotation) = &variable.type_annotation {
            self.visit_ts_type_annotation(annotation);
        }
        if let Some((init, function)) = init.and_then(|it| Some((it, wrapped_function(it)?))) {
            let declaration = self.declare(named, SymbolKind::Function);
            self.terms.set(symbol, Term::Declared(declaration));
            if let Some(declared) = self.terms.typed(variable.type_annotation.as_deref(), None) {
                for (parameter, name) in function.signature.parameters.items.iter().zip(PARAMETERS) {
                    let value = self.terms.add(Term::Member(declared, name));
                    self.bind(&parameter.pattern, value);
                }
            }
            let place = Place { parent: Some(declaration), ..self.place };
            self.within(place, |this| this.store_state(named.name, init));
            return self.wrapped(init, function, Some(declaration), None);
        }
        if let Some(Expression::ClassExpression(class)) = init {
            let declaration = self.class(class, Some(named));
            return self.terms.set(symbol, Term::Declared(declaration));
        }
        let value = self.variable_value(variable);
        let mut place = self.place;
        if self.is_symbol(name, init) {
            let declaration = self.declare(named, kind);
            self.declared.insert(name.span, declaration);
            self.terms.set(symbol, Term::Declared(declaration));
            if let Some(value) = value {
                self.terms.state(Fact::Value(declaration), Term::Same(value));
            }
            place.parent = Some(declaration);
        } else if let Some(value) = value {
            self.bind(&variable.id, value);
        } else if matches!(self.terms.locals[symbol.index()], Local::Unbound) {
            self.terms.locals[symbol.index()] = Local::Settled(None);
        }
        if let Some(init) = init {
            self.within(place, |this| {
                this.store_state(named.name, init);
                this.visit_expression(init);
            });
        }
    }

    fn variable_value(&mut self, variable: &'a VariableDeclarator<'a>) -> Option<TermId> {
        let init = variable.init.as_ref().filter(|it| !it.is_literal() && !it.is_undefined());
        let init = init.map(|init| self.terms.add(Term::Expression(init)));
        self.terms.typed(variable.type_annotation.as_deref(), init)
    }

    /// A module's own variables are symbols. Of a component's, only those that are called are.
    fn is_symbol(&self, name: &BindingIdentifier, init: Option<&Expression>) -> bool {
        let flags = self.scoping.scope_flags(self.scoping.symbol_scope_id(name.symbol_id()));
        let mut root = init.map(Expression::get_inner_expression);
        while let Some(Expression::StaticMemberExpression(member)) = root {
            root = Some(&member.object);
        }
        let is_call_of = |function| matches!(root, Some(Expression::CallExpression(it)) if it.callee.is_specific_id(function));
        (flags.is_top() || flags.is_ts_module_block())
            && match self.component {
                Some(_) => is_call_of("defineEmits") || is_call_of("defineStore"),
                None => !is_call_of("require"),
            }
    }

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
