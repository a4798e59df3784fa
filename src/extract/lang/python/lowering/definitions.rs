//! Functions and classes.

use oxc_span::Span;
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashMap;

use super::{
    Front, Intrinsic,
    names::{Bound, Scope},
    span,
};
use crate::extract::lang::{
    python::definitions::head,
    script::{List, Lowering, Node, NodeId},
};

impl<'a> Lowering<'a, Front<'a>> {
    /// A method is named `Class.method`.
    pub(super) fn function_definition(&mut self, it: &'a ast::StmtFunctionDef) -> NodeId {
        let (at, own_name) = (span(&it.name), it.name.as_str());
        let name = match self.front.scopes.last() {
            Some(Scope::Class { name, .. }) => self.joined(&[name, ".", own_name]),
            _ => own_name,
        };
        let body = |this: &mut Self| this.function_body(&it.body);
        let function = self.callable(at, name, Some(&it.parameters), Bound::by(&it.body), body);
        let decorated = self.decorated(function, &it.decorator_list);
        self.store(at, own_name, decorated)
    }

    /// A `raise` ends a function only as its last word. Elsewhere it guards against what does not
    /// happen in an app that starts.
    fn function_body(&mut self, body: &'a [Stmt]) -> NodeId {
        let statements = self.suite(body);
        let Some(Stmt::Raise(raise)) = body.last() else { return statements };
        let throw = self.add(span(raise), Node::Throw(NodeId::NONE));
        self.sequence(span(raise), &[statements, throw])
    }

    /// The bindings of `*args` and `**kwargs` keep their stars, and a bare `*` is a parameter.
    pub(super) fn callable(
        &mut self,
        at: Span,
        name: &'a str,
        parameters: Option<&'a ast::Parameters>,
        bound: Bound<'a>,
        body: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let name = self.name(name);
        let catching = self.front.catching.take();
        let function = self.function(at, Some(name), false, |this| {
            let mut locals = FxHashMap::default();
            let mut first_parameter = None;
            let mut add =
                |this: &mut Self, stars: &'a str, name: &'a str, default: Option<&'a Expr>| {
                    let binding = this.new_local(if stars.is_empty() {
                        name
                    } else {
                        this.joined(&[stars, name])
                    });
                    locals.insert(name, binding);
                    first_parameter.get_or_insert(binding);
                    let mut target = this.add(at, Node::Local(binding));
                    if let Some(value) = default.map(|it| this.value(it)) {
                        target = this.add(at, Node::Default { target, value });
                    }
                    this.push(target);
                };
            let parameters = parameters.map_or_else(List::default, |it| {
                this.collect(|this| {
                    for plain in it.posonlyargs.iter().chain(&it.args) {
                        add(this, "", plain.name().as_str(), plain.default());
                    }
                    if it.vararg.is_some() || !it.kwonlyargs.is_empty() {
                        add(
                            this,
                            "*",
                            it.vararg.as_ref().map_or("", |rest| rest.name.as_str()),
                            None,
                        );
                    }
                    for named in &it.kwonlyargs {
                        add(this, "", named.name().as_str(), named.default());
                    }
                    if let Some(rest) = &it.kwarg {
                        add(this, "**", rest.name.as_str(), None);
                    }
                })
            });
            for &name in &bound.names {
                locals.entry(name).or_insert_with(|| this.new_local(name));
            }
            let yielded = bound.yields.then(|| this.temporary(at));
            this.front.scopes.push(Scope::Function { locals, bound, first_parameter, yielded });
            let mut body = body(this);
            this.front.scopes.pop();
            if let Some(list) = yielded {
                let empty = this.add(at, Node::Array(List::default()));
                let parts = [this.set(at, list, empty), body, this.add(at, Node::Return(list))];
                body = this.sequence(at, &parts);
            }
            (parameters, body)
        });
        self.front.catching = catching;
        function
    }

    /// The list that the present function gives in place of a generator.
    pub(super) fn yielded(&self) -> Option<NodeId> {
        self.front.scopes.iter().rev().find_map(|scope| match scope {
            Scope::Function { yielded, .. } => Some(*yielded),
            _ => None,
        })?
    }

    fn decorated(&mut self, subject: NodeId, decorators: &'a [ast::Decorator]) -> NodeId {
        decorators.iter().rev().fold(subject, |subject, it| {
            let decorator = self.value(&it.expression);
            self.intrinsic(span(it), Intrinsic::Decorate, &[decorator, subject])
        })
    }

    pub(super) fn class_definition(&mut self, it: &'a ast::StmtClassDef) -> NodeId {
        let (at, name) = (span(&it.name), it.name.as_str());
        let mut parts = vec![self.string(at, name)];
        for base in it.arguments.iter().flat_map(|arguments| &arguments.args) {
            parts.push(self.value(head(base)));
        }
        let (holder, class) = (self.temporary(at), self.intrinsic(at, Intrinsic::Class, &parts));
        let start = self.set(at, holder, class);
        let catching = self.front.catching.take();
        self.front.scopes.push(Scope::Class { name, holder, bound: Bound::by(&it.body) });
        let body = self.suite(&it.body);
        self.front.scopes.pop();
        self.front.catching = catching;
        let keywords = it.arguments.as_ref().and_then(|arguments| self.keywords(arguments));
        let done =
            self.intrinsic(at, Intrinsic::ClassDone, &[holder, keywords.unwrap_or(NodeId::NONE)]);
        let decorated = self.decorated(done, &it.decorator_list);
        let bind = self.store(at, name, decorated);
        self.sequence(at, &[start, body, bind])
    }

    /// The value for `name = value`. Most attributes of a class are never read, and working them
    /// out would load the files that they name.
    pub(super) fn assigned_value(&mut self, target: &'a Expr, value: &'a Expr) -> NodeId {
        let is_once = |bound: &Bound| {
            let name = target.as_name_expr().map(|it| it.id.as_str());
            bound.names.iter().filter(|&&it| Some(it) == name).count() == 1
        };
        let is_deferred = self.front.loops == 0
            && !value.is_literal_expr()
            && value.as_name_expr().is_none_or(|it| self.class_binding(&it.id).is_none())
            && matches!(&self.front.scopes[..], [Scope::Class { bound, .. }] | [Scope::Class { .. }, Scope::Class { bound, .. }] if is_once(bound));
        if !is_deferred {
            return self.value(value);
        }
        let at = span(value);
        let function = self.function(at, None, false, |this| {
            let value = this.value(value);
            (List::default(), this.add(at, Node::Return(value)))
        });
        self.intrinsic(at, Intrinsic::Deferred, &[function])
    }

    /// `super()`, with the class and the first parameter that it implies.
    pub(super) fn implied_super(&mut self, at: Span) -> Option<NodeId> {
        let (class, receiver) = self.front.scopes.windows(2).rev().find_map(|pair| match pair {
            [Scope::Class { holder, .. }, Scope::Function { first_parameter, .. }] => {
                Some((*holder, (*first_parameter)?))
            }
            _ => None,
        })?;
        let receiver = self.add(at, Node::Local(receiver));
        Some(self.intrinsic(at, Intrinsic::Super, &[class, receiver]))
    }
}
