//! Functions, methods and closures: their parameters and what they give.

use std::mem;

use mago_span::{HasSpan, Span};
use mago_syntax::ast::{
    Expression, Function, FunctionLikeParameterList, FunctionLikeReturnTypeHint, Method,
    MethodBody, Statement,
};

use super::{Front, doc_types::tagged};
use crate::extract::lang::summary::{DeclarationId, EdgeType, Path, PathId, SymbolKind};

/// What a function declares, apart from its name.
struct Header<'a> {
    /// Its docblock is the one before this.
    span: Span,
    parameters: &'a FunctionLikeParameterList<'a>,
    returns: &'a Option<FunctionLikeReturnTypeHint<'a>>,
    /// A function whose parameters are given what this one's are.
    expected: Option<PathId>,
}

impl<'a> Front<'a> {
    pub(super) fn method(&mut self, method: &'a Method<'a>) {
        let span = method.span();
        let id = self.member(method.name.value, method.name.span, SymbolKind::Method, span);
        self.in_function(id, |this| {
            this.attributes(id, &method.attribute_lists);
            let (parameters, returns) = (&method.parameter_list, &method.return_type_hint);
            let header =
                Header { span, parameters, returns, expected: this.scope_function(method) };
            let body = match &method.body {
                MethodBody::Concrete(body) => body.statements.as_slice(),
                MethodBody::Abstract(_) => &[],
            };
            let value = this.callable_body(id, header, body);
            this.laravel_listener(method);
            this.laravel_method(method, body);
            let is_fluent = this.this().is_some_and(|own| this.result == Some(own));
            // `self` is what a fluent method was declared to give before PHP had `static`.
            let is_own = is_fluent && value == this.result;
            let value = if is_own { Some(this.out.path(Path::Receiver)) } else { value };
            this.set_value(id, value);
        });
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>) {
        let (name, span) = (&function.name, function.span());
        let id = Some(self.declare(name.value, name.span, SymbolKind::Function, span, None));
        self.in_function(id, |this| {
            this.attributes(id, &function.attribute_lists);
            let (parameters, returns) = (&function.parameter_list, &function.return_type_hint);
            let header = Header { span, parameters, returns, expected: None };
            let value = this.callable_body(id, header, function.body.statements.as_slice());
            this.set_value(id, value);
        });
    }

    /// A closure or an arrow function.
    pub(super) fn closure(
        &mut self,
        closure: &'a Expression<'a>,
        expected: Option<PathId>,
    ) -> Option<PathId> {
        let mut result = None;
        match closure {
            Expression::Closure(it) => {
                let used = it.use_clause.iter().flat_map(|clause| clause.variables.iter());
                let names = used.map(|used| used.variable.name);
                let captured: Vec<_> = names.map(|name| (name, self.variables.get(name))).collect();
                self.in_function(None, |this| {
                    captured.into_iter().for_each(|(name, value)| this.variables.set(name, value));
                    this.attributes(None, &it.attribute_lists);
                    let (parameters, returns) = (&it.parameter_list, &it.return_type_hint);
                    let header = Header { span: it.function.span, parameters, returns, expected };
                    result = this.callable_body(None, header, it.body.statements.as_slice());
                });
            }
            Expression::ArrowFunction(it) => {
                _ = self.branch(|this| {
                    this.attributes(None, &it.attribute_lists);
                    this.parameters(&it.parameter_list, this.docblock(it.r#fn.span), expected);
                    let declared = it.return_type_hint.as_ref();
                    let declared =
                        declared.and_then(|it| this.hint(&it.hint, Some(EdgeType::ReturnType)));
                    let returned = this.expression(it.expression);
                    result = this.out.either(returned, declared);
                })
            }
            _ => {}
        }
        Some(self.out.function(Some(result?), &[]))
    }

    /// Runs `work` with variables of its own.
    pub(super) fn in_function(&mut self, id: Option<DeclarationId>, work: impl FnOnce(&mut Self)) {
        let outer = (self.owner, mem::take(&mut self.variables), self.result.take());
        let templates = self.templates.len();
        self.owner = id.or(self.owner);
        work(self);
        self.templates.truncate(templates);
        (self.owner, self.variables, self.result) = outer;
    }

    /// Reads a function, and gives its result.
    fn callable_body(
        &mut self,
        id: Option<DeclarationId>,
        header: Header<'a>,
        body: &'a [Statement<'a>],
    ) -> Option<PathId> {
        let docblock = self.docblock(header.span);
        let templates = self.declare_templates(id, docblock);
        let parameters = self.parameters(header.parameters, docblock, header.expected);
        if let Some(id) = id {
            self.signature(id, templates, &parameters, header.parameters);
        }
        let hint = header.returns.as_ref().map(|it| &it.hint);
        let declared = hint.and_then(|hint| self.hint(hint, Some(EdgeType::ReturnType)));
        let declared =
            self.with_documented(declared, tagged(docblock, "return").next().map(|it| it.0));
        self.skip_docblocks(header.parameters.right_parenthesis);
        self.block(body);
        if self.is_vague(declared) { self.out.either(self.result, declared) } else { declared }
    }

    /// Parameters are kept only where a call can learn something from them.
    fn signature(
        &mut self,
        id: DeclarationId,
        templates: usize,
        values: &[Option<PathId>],
        list: &FunctionLikeParameterList,
    ) {
        let is_variadic = list.parameters.iter().any(|it| it.is_variadic());
        let is_constructor = self.out.text(self.out.declaration(id).name) == "__construct";
        let is_callback =
            |&it: &PathId| matches!(self.out.path_at(self.first_choice(it)), Path::Function(_));
        let (owner, templates) = match self.class.id.filter(|_| is_constructor) {
            Some(class) => (class, self.class.templates),
            None => (id, templates),
        };
        if templates > 0 || values.iter().flatten().any(is_callback) {
            self.out.signature(owner, templates, values, is_variadic);
        }
    }

    /// Binds the parameters, and gives a value of each.
    pub(super) fn parameters(
        &mut self,
        list: &'a FunctionLikeParameterList<'a>,
        docblock: &'a str,
        expected: Option<PathId>,
    ) -> Vec<Option<PathId>> {
        let documented: Vec<_> = tagged(docblock, "param").take(64).collect();
        let bind =
            |(position, parameter): (usize, &'a mago_syntax::ast::FunctionLikeParameter<'a>)| {
                let name = parameter.variable.name;
                let declared =
                    parameter.hint.as_ref().and_then(|it| self.hint(it, Some(EdgeType::ParamType)));
                let mut written =
                    documented.iter().find(|(_, it)| it.as_bytes() == name).map(|it| it.0);
                if written.is_none() && parameter.is_promoted_property() {
                    written = tagged(self.docblock(parameter.span()), "var").next().map(|it| it.0);
                }
                let mut one = self.with_documented(declared, written);
                if let Some(expected) = expected.filter(|_| self.is_vague(one)) {
                    let given = self.out.parameter(expected, position);
                    one = self.out.either(Some(given), one);
                }
                let value =
                    if parameter.is_variadic() { one.map(|each| self.out.list(each)) } else { one };
                self.variables.set(name, value);
                let property = self.promote(parameter, value);
                self.attributes(property, &parameter.attribute_lists);
                self.hooks(property, parameter.hooks.as_ref());
                parameter
                    .default_value
                    .iter()
                    .for_each(|default| _ = self.expression(default.value));
                one
            };
        list.parameters.iter().enumerate().map(bind).collect()
    }
}
