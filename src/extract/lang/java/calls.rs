//! Calls, `new`, lambdas and method references.

use std::mem;

use super::{
    Exits, Front,
    nodes::{Kind, Node, Role},
    some,
};
use crate::extract::lang::summary::{
    EdgeType, Path, PathId,
    java::{Gives, Step},
};

/// How many calls deep a lambda still learns its type from the outermost one.
const MAX_TARGET_DEPTH: u32 = 4;
/// How many lambdas of one call learn from the results of those before them.
const MAX_ORDERED_LAMBDAS: usize = 8;

impl<'a> Front<'a> {
    pub(super) fn invocation(&mut self, node: Node<'a>, expected: Option<PathId>) -> PathId {
        let Some(name) = node.child(Role::Name) else { return self.unknown };
        let object = node.child(Role::Object);
        let mut callee = match object {
            Some(_) => {
                let receiver = self.qualifier(object, node);
                self.out.member(receiver, name.text())
            }
            None => self.unbound(name.text()),
        };
        if let Some(written) = node.find(Kind::TypeArguments) {
            let type_arguments = self.values_of(written.children(), EdgeType::Reference);
            callee = self.out.generic(callee, &some(&type_arguments));
        }
        if self.wants_references
            && name.text() == "getenv"
            && object.is_some_and(|it| it.text() == "System")
        {
            self.out.ambient(self.within.owner, "env", self.source.line(name.start()));
        }
        let chosen = self.given(callee, node, expected);
        self.refer(EdgeType::Call, chosen, name);
        self.out.call(chosen)
    }

    /// `this(..)` or `super(..)`.
    pub(super) fn constructor_call(&mut self, node: Node<'a>) -> PathId {
        self.expression(node.child(Role::Object), None);
        let Some(keyword) = node.child(Role::Constructor) else { return self.unknown };
        let class = self.expression(Some(keyword), None);
        let constructor = self.step(Step::Constructor(class));
        let chosen = self.given(constructor, node, None);
        self.refer(EdgeType::Call, chosen, keyword);
        self.unknown
    }

    pub(super) fn creation(&mut self, node: Node<'a>, expected: Option<PathId>) -> PathId {
        let Some(written) = node.child(Role::Type) else { return self.unknown };
        self.annotations(node.children(), None);
        let name = written.raw_type();
        let class = match node.first().filter(|&it| is_outer_instance(it)) {
            Some(outer) => {
                let outer = self.expression(Some(outer), None);
                let class = self.nested(outer, name.text(), name);
                self.refer(EdgeType::Instantiation, class, name);
                class
            }
            None => self.class_of(written, Some(EdgeType::Instantiation), EdgeType::Reference),
        };
        let value = self.out.instance(class);
        let is_diamond = written.find(Kind::TypeArguments).is_some_and(|it| it.first().is_none());
        let constructor =
            self.step(if is_diamond { Step::Diamond(value) } else { Step::Constructor(value) });
        let chosen = self.given(constructor, node, expected);
        self.refer(EdgeType::Reference, chosen, name);
        match node.find(Kind::Body) {
            Some(body) => self.anonymous_class(class, &self.full_name(name), body),
            None if is_diamond => self.out.call(chosen),
            None => value,
        }
    }

    /// The callee as chosen for the arguments of `call`. A lambda's parameters come from the
    /// callee as chosen for the other arguments, so those are read first.
    pub(super) fn given(
        &mut self,
        mut callee: PathId,
        call: Node<'a>,
        expected: Option<PathId>,
    ) -> PathId {
        let (mut arguments, mut waiting) = (Vec::new(), Vec::new());
        for (position, argument) in call.each(Role::Arguments).enumerate() {
            let value = if needs_target(argument, MAX_TARGET_DEPTH) {
                waiting.push((position, argument));
                self.outline(argument)
            } else {
                self.expression(Some(argument), None)
            };
            arguments.push(Some(value));
        }
        if let Some(expected) = expected.filter(|_| !waiting.is_empty()) {
            callee = self.step(Step::Expecting(callee, expected));
        }
        let mut so_far = self.unknown;
        for (count, (position, argument)) in waiting.into_iter().enumerate() {
            if count < MAX_ORDERED_LAMBDAS {
                so_far = self.out.given(callee, &arguments);
            }
            let target = self.out.parameter(so_far, position);
            arguments[position] = Some(self.expression(Some(argument), Some(target)));
        }
        self.out.given(callee, &arguments)
    }

    /// What is known of an argument before it is read: how many parameters a lambda has.
    fn outline(&mut self, argument: Node<'a>) -> PathId {
        if argument.kind() != Kind::LambdaExpression {
            return self.unknown;
        }
        let parts = self.out.paths(&vec![None; argument.each(Role::Parameters).count() + 1]);
        self.step(Step::Lambda(parts, Gives::Either))
    }

    pub(super) fn lambda(&mut self, node: Node<'a>, expected: Option<PathId>) -> PathId {
        let target = expected.unwrap_or(self.unknown);
        self.in_scope(|this| {
            let mut parts = vec![this.unknown];
            for (position, parameter) in node.each(Role::Parameters).enumerate() {
                this.annotations(parameter.modifiers(), None);
                let value = match this.declared_type(parameter.child(Role::Type)) {
                    Some(written) => this.with_dimensions(written, parameter),
                    None => this.out.parameter(target, position),
                };
                let spread = || parameter.find(Kind::VariableDeclarator)?.first();
                this.bind_variable(
                    parameter.child(Role::Name).or_else(spread).or(Some(parameter)),
                    value,
                );
                parts.push(value);
            }
            let expected = expected.map(|function| this.out.call(function));
            let outer = mem::replace(&mut this.returns, Exits { expected, values: Vec::new() });
            let body = node.child(Role::Body);
            let value = this.expression(body, expected);
            let returned = mem::replace(&mut this.returns, outer).values;
            let gives = body.map_or(Gives::Either, |body| gives(body, !returned.is_empty()));
            parts[0] = if returned.is_empty() { value } else { this.common(returned) };
            let parts = this.paths(&parts);
            this.step(Step::Lambda(parts, gives))
        })
    }

    pub(super) fn method_reference(&mut self, node: Node<'a>, expected: Option<PathId>) -> PathId {
        let receiver = self.qualifier(node.first(), node);
        self.values_of(
            node.find(Kind::TypeArguments).into_iter().flat_map(Node::children),
            EdgeType::Reference,
        );
        let callee = match node.children().skip(1).find(|it| it.kind() == Kind::Name) {
            Some(name) => self.out.member(receiver, name.text()),
            None if matches!(self.out.path_at(receiver), Path::List(_)) => {
                return self.out.function(Some(receiver), &[None]);
            }
            None => self.step(Step::Diamond(receiver)),
        };
        let chosen = self.step(Step::MethodReference(callee, expected.unwrap_or(self.unknown)));
        self.refer(EdgeType::Reference, chosen, node);
        chosen
    }
}

/// Whether the first child of `new` is the `outer` of `outer.new Inner()`.
fn is_outer_instance(first: Node) -> bool {
    first.role().is_none() && !matches!(first.kind(), Kind::Annotation | Kind::TypeArguments)
}

/// Whether an argument holds a function whose parameters may depend on where it is passed.
fn needs_target(argument: Node, depth: u32) -> bool {
    let inner = |it| depth > 0 && needs_target(it, depth - 1);
    match argument.kind() {
        Kind::LambdaExpression | Kind::MethodReference => true,
        Kind::MethodInvocation | Kind::ObjectCreationExpression => {
            argument.each(Role::Arguments).any(inner)
        }
        Kind::ParenthesizedExpression => argument.children().any(inner),
        Kind::TernaryExpression => argument.children().skip(1).any(inner),
        _ => false,
    }
}

fn gives(body: Node, returns_value: bool) -> Gives {
    match body.kind() {
        Kind::Block if returns_value => Gives::Value,
        Kind::Block if body.last().is_some_and(|it| it.kind() == Kind::ThrowStatement) => {
            Gives::Either
        }
        Kind::Block => Gives::Nothing,
        Kind::MethodInvocation
        | Kind::ObjectCreationExpression
        | Kind::AssignmentExpression
        | Kind::UpdateExpression => Gives::Either,
        _ => Gives::Value,
    }
}
