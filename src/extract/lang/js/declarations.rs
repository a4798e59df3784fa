//! Declares variables, types and namespaces.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use super::{
    collector::{Collector, Surroundings},
    functions::wrapped_function,
    terms::{Fact, Local, Term, TermId, key_name},
};
use crate::{
    extract::lang::summary::{DeclarationId, SymbolKind},
    facts::Diagnostic,
};

/// As deep as braces may nest. Each part of `a.b.c` is a namespace, whose full name has all before it.
const MAX_NAMESPACE_DEPTH: usize = 2_000;

/// Functions whose results are targets of calls, as if the file had declared them.
const CALLABLE_MAKERS: [&str; 2] = ["defineEmits", "defineStore"];

/// A name to declare.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    /// From the name to the end of the declaration.
    pub span: Span,
    /// Where the code starts that a doc comment would precede.
    pub start: u32,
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
            Declaration::TSTypeAliasDeclaration(alias) => self.alias(alias),
            Declaration::TSEnumDeclaration(it) => self.enumeration(it),
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            Declaration::TSImportEqualsDeclaration(import) => self.import_equals(import),
            Declaration::TSGlobalDeclaration(global) => {
                let place = Surroundings { in_namespace: true, ..self.place };
                self.within(place, |this| this.visit_ts_module_block(&global.body));
                self.export_global_types(&global.body.body);
            }
            Declaration::TSExternalModuleDeclaration(module) => {
                let (name, start) = (module.id.value.as_str(), self.statement_start);
                let named = Named { name, span: module.span, start };
                let parent = Some(self.declare(named, SymbolKind::Module));
                let place = Surroundings { parent, in_namespace: true, ..self.place };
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
        let around =
            std::iter::successors(self.place.parent, |&it| self.out.declaration(it).parent);
        if around.count() >= MAX_NAMESPACE_DEPTH {
            let message = "not read: this namespace is nested too deeply; split it up";
            let line = self.source.line(namespace.span.start);
            return self.diagnostics.push(Diagnostic::unparsed(self.source.path, line, message));
        }
        let declaration = self.declare_type(&namespace.id, namespace.span, SymbolKind::Namespace);
        if matches!(self.terms.locals[namespace.id.symbol_id().index()], Local::Unbound) {
            self.terms.set(namespace.id.symbol_id(), Term::Declared(declaration));
        }
        let place = Surroundings { parent: Some(declaration), in_namespace: true, ..self.place };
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
        let annotation = variable.type_annotation.as_deref();
        if let Some((init, annotation)) = init.zip(annotation) {
            let function = wrapped_function(init);
            let expected = Term::Type(&annotation.type_annotation);
            match function {
                Some(function) => {
                    let expected = self.terms.add(expected);
                    self.terms.expected.insert(function.span, expected);
                }
                None => self.expect(init, expected),
            }
        }
        let read_type =
            |this: &mut Self| _ = annotation.inspect(|it| this.visit_ts_type_annotation(it));
        if let Some((init, function)) = init.and_then(|it| Some((it, wrapped_function(it)?))) {
            let declaration = self.declare(named, SymbolKind::Function);
            self.terms.set(symbol, Term::Declared(declaration));
            let place = Surroundings { parent: Some(declaration), ..self.place };
            self.within(place, |this| {
                read_type(this);
                this.store_state(named.name, init);
            });
            return self.wrapped(init, function, Some(declaration), None);
        }
        if let Some(Expression::ClassExpression(class)) = init {
            read_type(self);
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
            if let Some(Expression::CallExpression(call)) = init
                && call.callee.is_specific_member_access("require", "context")
            {
                self.terms.supplied.insert(self.out.declared(declaration));
            }
            place.parent = Some(declaration);
        } else if let Some(value) = value {
            match init.filter(|init| is_call_of(init, "require")) {
                Some(_) => self.terms.set(symbol, Term::Same(value)),
                None => self.bind(&variable.id, value),
            }
        } else if matches!(self.terms.locals[symbol.index()], Local::Unbound) {
            self.terms.evolving.insert(symbol);
        }
        self.within(place, |this| {
            read_type(this);
            if let Some(init) = init {
                this.store_state(named.name, init);
                this.visit_expression(init);
            }
        });
    }

    fn variable_value(&mut self, variable: &'a VariableDeclarator<'a>) -> Option<TermId> {
        let init = variable.init.as_ref().filter(|it| !it.is_literal() && !it.is_undefined());
        let init = init.map(|init| self.terms.add(Term::Expression(init)));
        self.terms.typed(variable.type_annotation.as_deref(), init)
    }

    /// A module's own variables are symbols. Of a component's, only those that are called are.
    fn is_symbol(&self, name: &BindingIdentifier, init: Option<&Expression>) -> bool {
        let flags = self.scoping.scope_flags(self.scoping.symbol_scope_id(name.symbol_id()));
        let is_call_of = |function| init.is_some_and(|init| is_call_of(init, function));
        (flags.is_top() || flags.is_ts_module_block())
            && match self.component {
                Some(_) => CALLABLE_MAKERS.into_iter().any(is_call_of),
                None => !is_call_of("require"),
            }
    }
}

/// Whether an expression is a call of a function, or a member of one.
fn is_call_of(expression: &Expression, function: &str) -> bool {
    let mut root = expression.get_inner_expression();
    while let Expression::StaticMemberExpression(member) = root {
        root = &member.object;
    }
    matches!(root, Expression::CallExpression(it) if it.callee.is_specific_id(function))
}
